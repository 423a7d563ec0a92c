// A new sheet's cells, names and number formats.
import type { Area } from "../../core/cells";
import type { Content, Region, SheetPlan } from "../../core/sheet/plan";
import { cellCount } from "../areas";
import { type Batch, COMMAND_BYTES, entriesOf } from "./batch";
import { formatNumbers } from "./format";
import { CELLS_PER_SYNC, rangeOf, rowsOf } from "./ranges";

const isFilledDown = ({ content }: Region): boolean => !!content && "filledDown" in content && !!content.filledDown;

function cellsIn(content: Content, { columns }: Area): number {
  if ("arrayFormula" in content) return 1;
  const rows: unknown[][] = "values" in content ? content.values : content.formulas;
  return columns === 1 ? rows.length : rows.reduce((sum, row) => sum + row.length, 0);
}

export function cellsToWrite({ regions }: SheetPlan): number {
  return regions.reduce((sum, { content, area }) => sum + (content ? cellsIn(content, area) : 0), 0);
}

/** Fills all the areas together, a band of rows at a time, so that the cells a formula reads in its row exist. */
export async function fillDown(batch: Batch, sheet: Excel.Worksheet, areas: Area[]): Promise<void> {
  const columns = areas.reduce((sum, area) => sum + area.columns, 0);
  const band = Math.max(1, Math.floor(CELLS_PER_SYNC / columns));
  for (let first = 1; areas.some(({ rows }) => rows > first); first += band) {
    const parts = areas
      .filter(({ rows }) => rows > first)
      .map((area) => ({ ...area, row: area.row + first, rows: Math.min(band, area.rows - first) }));
    await batch.makeRoom(
      0,
      parts.reduce((sum, part) => sum + cellCount(part), 0),
    );
    for (const part of parts) {
      await batch.makeRoom(COMMAND_BYTES * 2);
      const source = { ...part, row: part.row - 1, rows: 1 };
      rangeOf(sheet, source).autoFill(rangeOf(sheet, { ...source, rows: part.rows + 1 }), "FillCopy");
    }
  }
}

export async function defineNames(batch: Batch, sheet: Excel.Worksheet, { names }: SheetPlan): Promise<void> {
  for (const { name, area } of names) {
    await batch.makeRoom(COMMAND_BYTES * 2);
    sheet.names.add(name, rangeOf(sheet, area));
  }
}

export async function fillSheet(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  const write = async (region: Region): Promise<void> => {
    if (!region.content) return;
    const rows = rowsOf(sheet, region.area);
    if (isFilledDown(region)) await batch.write(rows, entriesOf(region.content).slice(0, 1));
    else await batch.writeContent(rows, region.content);
  };
  // Constants come first, so that no formula is calculated twice.
  const isConstant = ({ content }: Region): boolean => content !== undefined && "values" in content;
  for (const region of plan.regions.filter(isConstant)) await write(region);
  for (const region of plan.regions.filter((other) => !isConstant(other))) await write(region);
  await fillDown(
    batch,
    sheet,
    plan.regions.filter(isFilledDown).map(({ area }) => area),
  );
  for (const region of plan.regions) await formatNumbers(batch, sheet, region);
}
