// Explaining and gradient-checking the blocks of an iteration sheet.
import type { Workbook } from "../hosts/workbook";
import { blockAt, blocksToExplain, explainCell, type Explanation, type Parameter } from "../lesson/explain/explain";
import { blocksNamed, type OpenSheet, openSheet } from "./open-sheet";

export { labelOf } from "../lesson/blocks/labels";
export { hintsFor } from "../lesson/explain/hints";
export { walkThrough } from "../lesson/explain/walk";

/** Undefined if the selection starts outside every block. `known`, a sheet that has just been opened, saves a read. */
export async function explainSelection(workbook: Workbook, known?: OpenSheet): Promise<Explanation | undefined> {
  const { sheetId, area } = await workbook.selection();
  const outline = known?.sheet.id === sheetId ? known : await openSheet(workbook, sheetId);
  const block = blockAt(outline.sheet, outline.design, area);
  if (!block) return undefined;
  const { sheet, design } = await openSheet(workbook, sheetId, blocksNamed(blocksToExplain(block, outline.design)));
  // The blocks may have moved between the two reads.
  return blockAt(sheet, design, area)?.name === block.name ? explainCell(sheet, design, block, area) : undefined;
}

export async function addGradientCheck(workbook: Workbook, sheetId: string, parameter: Parameter): Promise<string> {
  const { gradientCheckPlan, locateParameter } = await import("../sheets/gradient-check/gradient-sheet");
  const outline = await openSheet(workbook, sheetId);
  const { input } = locateParameter(outline.design, parameter).source;
  const { sheet, design } = await openSheet(workbook, sheetId, blocksNamed(input ? [input] : []));
  const [id] = await workbook.addSheets((taken) => [gradientCheckPlan(sheet, design, parameter, taken)]);
  return id;
}
