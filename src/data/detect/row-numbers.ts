// How a table's rows are named to the user, with those that were dropped.
import type { Cell } from "../../core/cells";
import { counted } from "../../core/wording";

export type DropReason = "title or note" | "blank" | "repeated header" | "totals" | "no target";

export interface DroppedRows {
  reason: DropReason;
  count: number;
  /** The first few, numbered as the sheet or file numbers them. */
  examples: number[];
}

const EXAMPLES = 5;

/** The number that the sheet or file gives one of the table's rows. */
export function rowNumber(table: { origin: Cell; gridRows: ArrayLike<number> }, row: number): number {
  return table.origin.row + table.gridRows[row] + 1;
}

/** "Dropped 2 rows (totals): rows 61, 62." */
export function describeDropped({ reason, count, examples }: DroppedRows): string {
  const rows = `${count === 1 ? "row" : "rows"} ${examples.join(", ")}${count > examples.length ? " …" : "."}`;
  return `Dropped ${counted(count, "row")} (${reason}): ${rows}`;
}

export function countDropped(dropped: DroppedRows[], reason: DropReason, rowNumber: number): void {
  let entry = dropped.find((other) => other.reason === reason);
  if (!entry) dropped.push((entry = { reason, count: 0, examples: [] }));
  if (++entry.count <= EXAMPLES) entry.examples.push(rowNumber);
}
