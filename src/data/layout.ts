// Where the table lies in a grid: its header, its columns and its data rows.
import { UserError } from "../errors";
import type { CellGrid } from "./cells";
import { findHeader, type HeaderHints } from "./header";
import { indices } from "./statistics";
import { isSummedUp, trailingExtras, TOTAL_LABEL } from "./totals";
import { isBlank, keyOf, labelOf } from "./text";

export type DropReason = "title or note" | "blank" | "repeated header" | "totals" | "no target";

export interface DroppedRows {
  reason: DropReason;
  count: number;
  /** The first few, numbered as the sheet or file numbers them. */
  examples: number[];
}

export interface Layout {
  headerRow: number | undefined;
  /** Positions in the grid. */
  columns: number[];
  rows: Uint32Array;
  dropped: DroppedRows[];
}

const EXAMPLES = 5;

export function countDropped(dropped: DroppedRows[], reason: DropReason, rowNumber: number): void {
  let entry = dropped.find((other) => other.reason === reason);
  if (!entry) dropped.push((entry = { reason, count: 0, examples: [] }));
  if (++entry.count <= EXAMPLES) entry.examples.push(rowNumber);
}

function firstFilled(grid: CellGrid, row: number): number {
  for (let column = 0; column < grid.columns; column++) if (!isBlank(grid.value(row, column))) return column;
  return -1;
}

function repeats(grid: CellGrid, row: number, header: string[]): boolean {
  return header.every((key, column) => {
    const value = grid.value(row, column);
    // A length check spares most rows the cost of a key.
    return labelOf(value).length === key.length && keyOf(labelOf(value)) === key;
  });
}

export function findLayout(grid: CellGrid, hints: HeaderHints): Layout {
  const filled = indices(grid.rows).filter((row) => firstFilled(grid, row) >= 0);
  if (filled.length === 0) throw new UserError(`${grid.source} is empty. Choose a table with a row for each example.`);
  const { headerRow, firstRow } = findHeader(grid, filled, hints);
  const everyColumn = [...indices(grid.columns)];
  const header = headerRow === undefined ? undefined : everyColumn.map((c) => keyOf(labelOf(grid.value(headerRow, c))));

  const reasons = new Map<number, DropReason>();
  let sectionStart = 0;
  filled.forEach((row, i) => {
    if (row < firstRow) {
      if (row !== headerRow) reasons.set(row, "title or note");
    } else if (header && repeats(grid, row, header)) reasons.set(row, "repeated header");
    else if (!TOTAL_LABEL.test(labelOf(grid.value(row, firstFilled(grid, row))))) return;
    else if (isSummedUp(grid, row, filled.subarray(sectionStart, i), 0.5)) reasons.set(row, "totals");
    sectionStart = i + 1;
  });
  const body = filled.filter((row) => row >= firstRow && !reasons.has(row));
  const extras = trailingExtras(grid, body);
  for (const [row, reason] of extras) reasons.set(row, reason);
  const rows = body.slice(0, body.length - extras.size);
  if (rows.length === 0) throw new UserError(`${grid.source} has no data rows. Add a row for each example.`);

  const dropped: DroppedRows[] = [];
  filled.forEach((row, i) => {
    for (let gap = i > 0 ? filled[i - 1] + 1 : row; gap < row; gap++) {
      countDropped(dropped, "blank", grid.origin.row + gap + 1);
    }
    const reason = reasons.get(row);
    if (reason) countDropped(dropped, reason, grid.origin.row + row + 1);
  });

  const used = (column: number): boolean => !!header?.[column] || rows.some((row) => !isBlank(grid.value(row, column)));
  const columns = everyColumn.slice(everyColumn.findIndex(used), everyColumn.findLastIndex(used) + 1);
  return { headerRow, columns, rows, dropped };
}
