// Explaining, pointing at, repairing and gradient-checking the blocks of an iteration sheet.
import { UserError } from "../errors";
import type { Workbook } from "../hosts/workbook";
import { isCalculated, shapeOf } from "../sheets/iteration/block";
import { blocksOf } from "../sheets/iteration/blocks";
import { formulaContents } from "../sheets/iteration/contents";
import { formulaContent } from "../sheets/iteration/formulas";
import { layerNames } from "../sheets/iteration/names";
import { requireArea } from "../sheets/reading";
import { blockAt, blocksToExplain, explain, type Explanation, type Parameter } from "../tutor/explain";
import { gradientCheckPlan } from "../tutor/gradient-check";
import { assertHelpAllowed } from "../tutor/hints";
import { named, openSheet, type OpenSheet } from "./open-sheet";

/** Undefined if the selection starts outside every block. `known`, a sheet that has just been opened, saves a read. */
export async function explainSelection(workbook: Workbook, known?: OpenSheet): Promise<Explanation | undefined> {
  const { sheetId, area } = await workbook.selection();
  const outline = known?.sheet.id === sheetId ? known : await openSheet(workbook, sheetId);
  const block = blockAt(outline.sheet, outline.design, area);
  if (!block) return undefined;
  const { sheet, design } = await openSheet(workbook, sheetId, named(blocksToExplain(block, outline.design)));
  // The blocks may have moved between the two reads.
  return blockAt(sheet, design, area)?.name === block.name ? explain(sheet, design, block, area) : undefined;
}

export async function selectBlock(workbook: Workbook, sheetId: string, name: string): Promise<void> {
  const { sheet } = await openSheet(workbook, sheetId);
  await workbook.select({ sheetId, area: requireArea(sheet, name) });
}

/** Clears the block and writes its textbook formula. */
export async function repair(workbook: Workbook, sheetId: string, name: string): Promise<void> {
  const { design } = await openSheet(workbook, sheetId);
  assertHelpAllowed(design);
  const block = blocksOf(design)
    .filter(isCalculated)
    .find((candidate) => candidate.name === name);
  if (!block) throw new UserError(`${name} has no formula to restore.`);
  const content = design.exercise?.blanks.includes(name)
    ? formulaContent(block, design)
    : formulaContents(design)(block);
  await workbook.writeBlocks(sheetId, [{ name, ...shapeOf(block), content }]);
}

export async function addGradientCheck(workbook: Workbook, sheetId: string, parameter: Parameter): Promise<string> {
  const outline = await openSheet(workbook, sheetId);
  const { sheet, design } = await openSheet(
    workbook,
    sheetId,
    named([layerNames(outline.design, parameter.layer).input]),
  );
  const [id] = await workbook.addSheets((taken) => [gradientCheckPlan(sheet, design, parameter, taken)]);
  return id;
}
