// Columns of formulas that are added to the right of a user's own table, and the rules that every host keeps in doing so.
import { type Area, areaAddress, columnLetters, GRID } from "../core/cells";
import { UserError } from "../core/errors";
import type { Span } from "../core/sheet/plan";

/** Each of its cells calls one named function. */
export interface NewColumn {
  header: string;
  call: string;
  numberFormat?: string;
}

/** Rows and columns are the sheet's, from 0. */
export interface NewColumns {
  sheetId: string;
  /** The user's cells. If they are in an Excel table, the columns join it and fill all of its rows. */
  beside: Area;
  headerRow?: number;
  dataRows: Span[];
  /** The columns whose cells are each call's arguments. */
  inputs: number[];
  columns: NewColumn[];
}

export interface AddedColumns {
  firstColumn: number;
  /** Whether Excel will fill them into rows that are added later. */
  grows: boolean;
  /** Takes them out again. It refuses if they are no longer where they were put. */
  remove(): Promise<void>;
}

export function callFormula({ call }: NewColumn, cells: readonly string[]): string {
  return `=${call}(${cells.join()})`;
}

export function callInRow(column: NewColumn, inputs: readonly number[], row: number): string {
  return callFormula(
    column,
    inputs.map((input) => `$${columnLetters(input)}${row + 1}`),
  );
}

export const cellsOf = ({ first, count }: Span, column: number): Area => ({
  row: first,
  rows: count,
  column,
  columns: 1,
});

/** The cells that the new columns need. */
export function areaAfter(table: Area, { columns }: NewColumns): Area {
  const area = { ...table, column: table.column + table.columns, columns: columns.length };
  if (area.column + area.columns <= GRID.columns) return area;
  throw new UserError("over-limit", "The sheet has no columns left after the table.");
}

export const noRoom = (area: Area): UserError =>
  new UserError(
    "not-allowed",
    `The predictions need ${areaAddress(area)}, just right of the table, but some of those cells are in use. ` +
      "Insert empty columns there, then try again.",
  );

export const movedSince = ({ header }: NewColumn): UserError =>
  new UserError(
    "sheet-edited",
    `The column "${header}" is no longer where it was put, so nothing was changed. If it has moved, delete it by hand.`,
  );

/** Consecutive numbers, from a sorted list. */
export function spansOf(sorted: Iterable<number>): Span[] {
  const spans: Span[] = [];
  for (const at of sorted) {
    const last = spans.at(-1);
    if (last && last.first + last.count === at) last.count++;
    else spans.push({ first: at, count: 1 });
  }
  return spans;
}

/**
 * The rows of a sheet's column that hold the new column's header or its call, as far as it has been filled down or pushed
 * down by inserted rows. What was typed over them is the user's, and so is another table's column further down.
 */
export function ownRows(entries: readonly unknown[], { header, call }: NewColumn, request: NewColumns): Span[] {
  const { row, rows } = request.beside;
  const isHeader = (entry: unknown): boolean => entry === call || String(entry).startsWith(`${call} (`);
  // Another column of the same function has been moved into its place.
  if (entries.slice(row, row + rows).some((entry) => isHeader(entry) && entry !== header)) return [];
  const start = `=${call}(`.toLowerCase();
  const isOwn = (entry: unknown): boolean => isHeader(entry) || String(entry).toLowerCase().startsWith(start);
  let unfound = request.dataRows.reduce((cells, { count }) => cells + count, Number(request.headerRow !== undefined));
  const own: Span[] = [];
  for (const span of spansOf([...entries.keys()].filter((at) => isOwn(entries[at])))) {
    if (span.first + span.count <= row) continue;
    const wasPushedDown = own.length > 0 && unfound > 0 && !isHeader(entries[span.first]);
    if (span.first >= row + rows && !wasPushedDown) break;
    own.push(span);
    unfound -= span.count;
  }
  return own;
}
