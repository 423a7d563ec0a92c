import type { SheetEdit } from "../../core/sheet/plan";
import { sameName } from "../rules";
import { areaOnSheet } from "../stored/references";
import { Batch, COMMAND_BYTES } from "./batch";
import type { ErrorNames } from "./error-values";
import { ranNothing, sheetProtected, withFailedRollback } from "./errors";
import { formatNumbers, formatRegion } from "./format";
import { AREA_PROPERTIES, areaIfAny, rangeOf, rowsOf, wholeLines } from "./ranges";
import { CellCopy } from "./read-cells";
import { entriesIn, rollBack } from "./rollback";

/** Where a sheet's cells are. Inserting or deleting lines among them changes it. */
interface Positions {
  used: string;
  names: { name: string; formula: string }[];
}

/** The returned function gives them once synced. */
function queuePositions(sheet: Excel.Worksheet): () => Positions {
  const used = sheet.getUsedRangeOrNullObject(true).load(AREA_PROPERTIES);
  const names = sheet.names.load("items/name,items/formula");
  return () => ({
    used: JSON.stringify(areaIfAny(used)),
    names: names.items.map(({ name, formula }) => ({ name, formula })),
  });
}

async function queueEdit(batch: Batch, sheet: Excel.Worksheet, edit: SheetEdit): Promise<void> {
  await batch.makeRoom(COMMAND_BYTES * 3);
  if (edit.kind === "name") {
    sheet.names.getItemOrNullObject(edit.name).delete();
    sheet.names.add(edit.name, rangeOf(sheet, edit.area));
  } else if (edit.kind === "write") {
    const { area, content, style, numberFormat } = edit;
    rangeOf(sheet, area).clear("Contents");
    if (style) rangeOf(sheet, area).clear("Formats");
    if (content) await batch.writeContent(rowsOf(sheet, area), content);
    await formatNumbers(batch, sheet, { area, numberFormat });
    if (style) await formatRegion(batch, sheet, { area, style });
  } else if (edit.kind === "insert") {
    wholeLines(sheet, edit.axis, edit.span).insert(edit.axis === "row" ? "Down" : "Right");
  } else {
    wholeLines(sheet, edit.axis, edit.span).delete(edit.axis === "row" ? "Up" : "Left");
  }
}

/**
 * A failure puts contents and names back, unless lines have been inserted or deleted by then: nothing restores the
 * references to a deleted line.
 */
export async function editSheet(sheet: Excel.Worksheet, errorNames: ErrorNames, edits: SheetEdit[]): Promise<void> {
  const firstShift = edits.findIndex((edit) => "span" in edit);
  const reversible = firstShift < 0 ? edits : edits.slice(0, firstShift);
  const areas = reversible.flatMap((edit) => (edit.kind === "write" ? [edit.area] : []));
  const renamed = reversible.flatMap((edit) => (edit.kind === "name" ? [edit.name] : []));
  sheet.load("id,name").protection.load("protected");
  const positionsBefore = queuePositions(sheet);
  await sheet.context.sync();
  if (sheet.protection.protected) throw sheetProtected(sheet.name);
  const positions = positionsBefore();
  const before = new CellCopy(sheet, "formulas", errorNames);
  await before.read(areas);
  await before.settleSpills(areas);
  await before.errors.translate(sheet);

  async function hasShifted(batch: Batch, same: Excel.Worksheet): Promise<boolean> {
    const positionsNow = queuePositions(same);
    await batch.send();
    const others = ({ names }: Positions): string =>
      JSON.stringify(names.filter(({ name }) => !renamed.some((other) => sameName(other, name))));
    return positionsNow().used !== positions.used || others(positionsNow()) !== others(positions);
  }

  /** Says whether it could. */
  async function restore(batch: Batch, same: Excel.Worksheet): Promise<boolean> {
    if (firstShift >= 0 && (await hasShifted(batch, same))) return false;
    for (const name of renamed) {
      const old = positions.names.find((entry) => sameName(entry.name, name));
      const area = old && areaOnSheet(old.formula.slice(1), sheet.name);
      await batch.makeRoom(COMMAND_BYTES * 3);
      same.names.getItemOrNullObject(name).delete();
      if (area) same.names.add(old.name, rangeOf(same, area));
    }
    for (const area of areas) await batch.write(rowsOf(same, area), entriesIn(before.sheet, area));
    same.calculate(false);
    await batch.send();
    return true;
  }

  const batch = new Batch(sheet.context);
  try {
    for (const edit of edits) await queueEdit(batch, sheet, edit);
    sheet.calculate(false);
    await batch.send();
  } catch (error) {
    if (batch.syncs === 0 && ranNothing(error)) throw error;
    const isRestored = await rollBack(sheet, error, `some cells of "${sheet.name}" may have changed`, restore);
    if (isRestored !== false) throw error;
    throw withFailedRollback(error, `Some cells of "${sheet.name}" had already moved, so check the sheet first.`);
  }
}
