import { singleCell } from "../core/cells";
import { UserError } from "../core/errors";
import type { SheetEdit } from "../core/sheet/plan";
import { findArea } from "../core/sheet/reading";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import { counted } from "../core/wording";
import type { Workbook } from "../hosts/workbook";
import { previousSheet } from "../lesson/chain";
import { hasDataSheet, isIterationSheet, type LessonSheet, readDesign } from "../lesson/design";
import type { Runner } from "../workers/runner";
import { isState, openSheet, readWholeSheet } from "./open-sheet";

export interface Repaired {
  /** What was done, in a few sentences. */
  message: string;
  /** The defined name of the list of what was replaced, if anything of the user's was. */
  replacedList?: string;
}

const MOST_NOTES = 4;

/** Whether the sheet's number of rows has changed while a later sheet of its chain links to them. */
async function hasFollowedRows(workbook: Workbook, sheet: SheetSnapshot): Promise<boolean> {
  const design = readDesign(sheet);
  if (hasDataSheet(design)) return false;
  const { rows, heldOutRows } = design;
  const rowsIn = (name: string): number => findArea(sheet, name)?.rows ?? 0;
  if (rowsIn("input") === rows && rowsIn("test_input") === heldOutRows) return false;
  for (const { id, names } of await workbook.listSheets()) {
    if (id === sheet.id || !isIterationSheet(names)) continue;
    const other = await openSheet(workbook, id, isState).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
    });
    if (other && previousSheet(other.sheet, other.design) === sheet.name) return true;
  }
  return false;
}

/**
 * Mends the fault that the check found in a block, and lists what that replaces at the foot of the sheet. With a
 * runner, a lost weight is found by training again from the starting ones.
 */
export async function repair(workbook: Workbook, sheetId: string, name: string, runner?: Runner): Promise<Repaired> {
  const { planRepair } = await import("../sheets/repair/plan-repair");
  const { spelledInData } = await import("../lesson/check/data-sheet");
  const read = (): Promise<LessonSheet> => readWholeSheet(workbook, sheetId);
  const sheet = await read();
  const spelled = name === "data_rows" ? spelledInData(sheet, readDesign(sheet)) : [];
  if (sheet.data && spelled.length > 0) {
    const edits = spelled.map(({ cell, value }): SheetEdit => ({
      kind: "write",
      area: singleCell(cell),
      content: { values: [[value]] },
    }));
    await workbook.editSheet(sheet.data.id, edits);
    return {
      message: `On the sheet ${sheet.data.name}, each number that was stored as text is a number again (${counted(spelled.length, "cell")}).`,
    };
  }
  const isFollowed = await hasFollowedRows(workbook, sheet);
  let plan = planRepair(sheet, name, { isFollowed });
  if (plan.retraining && runner) {
    const retrained = await runner.run("macro", plan.retraining);
    // The sheet may have been edited meanwhile.
    plan = planRepair(await read(), name, { isFollowed, retrained });
  }
  if (plan.edits.length === 0)
    throw new UserError(
      "broken-sheet",
      `Repair can't tell what belongs in ${name}. Undo the change, or type the number.`,
      { sheet: sheet.name, block: name },
    );
  await workbook.editSheet(sheetId, plan.edits);
  const notes = plan.notes.length > 0 ? plan.notes.slice(0, MOST_NOTES) : [`${name} has its shape again.`];
  if (plan.notes.length > MOST_NOTES)
    notes.push(`There were ${plan.notes.length - MOST_NOTES} more changes like these.`);
  if (plan.replacedList) notes.push("What was replaced is listed at the foot of the sheet.");
  return { message: notes.join(" "), replacedList: plan.replacedList };
}
