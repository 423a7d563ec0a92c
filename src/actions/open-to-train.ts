// Opens a sheet for the macro, unless training it would overwrite a formula or learn from the wrong rows.
import { cellAddress } from "../core/cells";
import { UserError } from "../core/errors";
import { findCell, requireArea, requireNumbers } from "../core/sheet/reading";
import type { Workbook } from "../hosts/workbook";
import { blockShape, isCarried, isParameter, readsDataSheet } from "../lesson/blocks/block";
import { blocksOf } from "../lesson/blocks/blocks";
import { judgeDataLink } from "../lesson/check/data-sheet";
import { hasDataSheet, rowsPerStep } from "../lesson/design";
import { readExamples, readIteration } from "../lesson/state";
import { batchRows } from "../network/batches";
import { brokenSheet } from "./broken-cell";
import { isHeldOutRows, isState, isTrainingRows, type OpenSheet, openSheet } from "./open-sheet";

function assertTrainable({ sheet, design }: OpenSheet): void {
  if (design.exercise)
    throw new UserError("not-allowed", "An exercise is one iteration, so the macro does not run on it.", {
      sheet: sheet.name,
    });
  const written = blocksOf(design).filter((block) => isCarried(block) || ["count", "mask"].includes(block.kind.role));
  for (const { name } of written.sort((a, b) => Number(isParameter(b)) - Number(isParameter(a)))) {
    const linked = findCell(
      requireArea(sheet, name),
      (cell) => sheet.formula(cell) !== undefined || sheet.isSpilled(cell),
    );
    if (linked) {
      throw new UserError(
        "broken-sheet",
        `${cellAddress(linked)} in ${name} is a formula, and the macro never overwrites one. ` +
          "In a chain, train on its first sheet; otherwise, type a number there.",
        { sheet: sheet.name, block: name, cell: cellAddress(linked) },
      );
    }
  }
}

/** Step learns from the batch that the sheet shows, and Run from the data sheet, so the two must be the same. */
function assertShowsItsBatch({ sheet, design }: OpenSheet): void {
  if (!hasDataSheet(design)) return;
  readExamples(sheet, design);
  for (const block of blocksOf(design).filter(readsDataSheet)) {
    const { finding } = judgeDataLink(sheet, design, block, requireArea(sheet, block.name, blockShape(block)));
    if (finding) throw brokenSheet(sheet.name, finding);
  }
  const numbers = requireNumbers(sheet, "batch_rows").flat();
  const due = batchRows(readIteration(sheet), rowsPerStep(design), design.rows);
  if (due.every((row, i) => numbers[i] === row + 1)) return;
  const message = "batch_rows does not hold this iteration's rows.";
  throw brokenSheet(sheet.name, { block: "batch_rows", cell: requireArea(sheet, "batch_rows"), message });
}

export async function openToTrain(workbook: Workbook, sheetId?: string): Promise<OpenSheet> {
  const open = await openSheet(workbook, sheetId, isState, isTrainingRows, isHeldOutRows);
  assertTrainable(open);
  assertShowsItsBatch(open);
  return open;
}

/** Starting again needs the rows only to record their scores. */
export async function openToRestart(workbook: Workbook, sheetId?: string): Promise<OpenSheet> {
  const open = await openSheet(workbook, sheetId, isState);
  assertTrainable(open);
  return hasDataSheet(open.design) ? openSheet(workbook, open.sheet.id, isState, isTrainingRows) : open;
}
