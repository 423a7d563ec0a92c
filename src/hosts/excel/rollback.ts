// Excel doesn't roll back a batch that fails partway, so a write saves the old contents and puts them back itself.
import type { Area } from "../../core/cells";
import type { StoredSheet } from "../stored/sheet";
import { Batch, type Entry, entryFor } from "./batch";
import { codeOf, withFailedRollback } from "./errors";

/** The entries that would restore an area. Spilled cells are left blank, as their formula refills them. */
export function entriesIn(sheet: StoredSheet, { row, column, rows, columns }: Area): Entry[][] {
  const entryAt = (down: number, across: number): Entry =>
    sheet.formulas.get(down, across)?.text ?? entryFor(sheet.constants.get(down, across) ?? null);
  return Array.from({ length: rows }, (_row, down) =>
    Array.from({ length: columns }, (_cell, across) => entryAt(row + down, column + across)),
  );
}

/**
 * Runs `restore` after `error`, in the same undo step if it can, so that Undo can't reach the state between. If it
 * can't be run at all, this throws an error that ends with `state`.
 */
export async function rollBack<Result>(
  sheet: Excel.Worksheet,
  error: unknown,
  state: string,
  restore: (batch: Batch, sheet: Excel.Worksheet) => Promise<Result>,
): Promise<Result | undefined> {
  const attempt = (context: Excel.RequestContext): Promise<Result> =>
    restore(new Batch(context), context.workbook.worksheets.getItem(sheet.id));
  return attempt(sheet.context)
    .catch(() => Excel.run(attempt))
    .catch(() => {
      if (codeOf(error) === "ItemNotFound") return undefined;
      throw withFailedRollback(error, `But ${state}.`);
    });
}
