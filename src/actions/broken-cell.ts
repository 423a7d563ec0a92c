// Keeps the macro from training on a sheet whose formulas are broken.
import { cellAddress } from "../core/cells";
import { UserError } from "../core/errors";
import { largestSize, type Matrix } from "../core/matrix";
import { ifReadable, requireNumbers } from "../core/sheet/reading";
import type { WorkbookReader } from "../hosts/workbook";
import { blockShape, isCalculated, isCarried } from "../lesson/blocks/block";
import { blocksOf } from "../lesson/blocks/blocks";
import { workedOut } from "../lesson/blocks/reference-values";
import type { Finding } from "../lesson/check/findings";
import { newName } from "../network/layers/names";
import { checkIteration } from "./iteration";
import type { OpenSheet } from "./open-sheet";

/** One update by the reference, from the sheet's own constants, with the loss before and after it. */
export interface ReferenceStep {
  loss: number;
  after: number;
  /** What each `X_new` should hold, by that name. */
  updated: Map<string, Matrix>;
}

export function referenceStep({ sheet, design }: OpenSheet): ReferenceStep {
  const blocks = blocksOf(design);
  const valuesOf = workedOut(design, blocks, (block) =>
    isCalculated(block) ? undefined : requireNumbers(sheet, block.name, blockShape(block)),
  );
  const [loss, after] = ["loss", "loss_new"].map((name) => valuesOf(name)?.[0][0] ?? NaN);
  const names = blocks.filter(isCarried).map(({ name }) => newName(name));
  return { loss, after, updated: new Map(names.map((name) => [name, valuesOf(name) ?? []])) };
}

/** A relative tolerance. It can be stricter than the check's, as exceeding it only triggers the full check. */
const CLOSE = 1e-10;

function agrees({ sheet }: OpenSheet, name: string, expected: Matrix): boolean {
  const found = ifReadable(() => requireNumbers(sheet, name, { rows: expected.length, columns: expected[0].length }));
  const size = largestSize(expected);
  return !!found?.every((row, i) => row.every((value, j) => Math.abs(value - expected[i][j]) <= CLOSE * size));
}

/**
 * Throws if the sheet's formulas are broken. To save reads, the full check runs only if the sheet's updated weights or
 * losses differ from the reference's.
 */
export async function assertCalculatesRightly(
  workbook: WorkbookReader,
  open: OpenSheet,
  { loss, updated, after }: ReferenceStep,
): Promise<void> {
  const results: [string, Matrix][] = [...updated, ["loss", [[loss]]], ["loss_new", [[after]]]];
  if (results.every(([name, expected]) => agrees(open, name, expected))) return;
  const [fault] = (await checkIteration(workbook, open.sheet.id)).findings;
  if (fault) throw brokenSheet(open.sheet.name, fault);
}

export function brokenSheet(sheet: string, fault: Finding): UserError {
  return new UserError(
    "broken-sheet",
    `${fault.message} The weights are unchanged. Check the sheet and repair it first.`,
    { sheet, block: fault.block, cell: fault.cell && cellAddress(fault.cell) },
  );
}
