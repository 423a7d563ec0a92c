// Puts the headings that a user has typed into the equations that are printed under them.
import type { SheetEdit } from "../core/sheet/plan";
import { cellIn, findArea, requireArea } from "../core/sheet/reading";
import { parseArea } from "../hosts/areas";
import type { Workbook } from "../hosts/workbook";
import { isCalculated } from "../lesson/blocks/block";
import { blocksOf } from "../lesson/blocks/blocks";
import { readDesign } from "../lesson/design";
import { HEADINGS } from "../lesson/presentation";
import { equationsOf } from "../sheets/iteration/block-panel";

/** Returns how many equations changed. */
export async function rewriteEquations(workbook: Workbook, sheetId: string): Promise<number> {
  const sheet = await workbook.readSheet(sheetId, { wholeSheet: true });
  const [design, links] = [readDesign(sheet), requireArea(sheet, HEADINGS)];
  const blocks = blocksOf(design).filter(isCalculated);
  const edits: SheetEdit[] = [];
  for (let row = 0; row < links.rows; row++) {
    const block = blocks.find(({ name }) => name === sheet.value(cellIn(links, row, 0)));
    const heading = /^=([A-Z]+\d+)$/.exec(sheet.formula(cellIn(links, row, links.columns - 1)) ?? "")?.[1];
    const cell = heading && parseArea(heading);
    if (!block || !cell) continue;
    const area = { ...cell, row: cell.row + 1 };
    const [old, equations] = [sheet.value(area), equationsOf(block, design)];
    const isEquation =
      typeof old === "string" && !sheet.formula(area) && area.row < (findArea(sheet, block.name)?.row ?? 0);
    if (!isEquation || equations.includes(old)) continue;
    // The room was made for the old one.
    const text = equations.find(({ length }) => length <= old.length) ?? equations[equations.length - 1];
    edits.push({ kind: "write", area, content: { values: [[text]] } });
  }
  if (edits.length > 0) await workbook.editSheet(sheetId, edits);
  return edits.length;
}
