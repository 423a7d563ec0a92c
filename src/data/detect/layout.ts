// Where the table lies in a grid: its header, its columns and its data rows.
import { areaAddress, type CellGrid, columnLetters } from "../../core/cells";
import { UserError } from "../../core/errors";
import { indices } from "../../core/statistics";
import { counted, quoted } from "../../core/wording";
import { isBlank, keyOf, labelOf } from "../parse/labels";
import { findHeader, type HeaderHints, headerKey, isQuantity } from "./header";
import { type Header, readHeader } from "./header-names";
import { type Judgement, JudgementLog, type Overruling } from "./judgements";
import { mergedAreasIn, withAreasFilled } from "./merged-cells";
import { countDropped, type DroppedRows, type DropReason } from "./row-numbers";
import { sideNoteColumns, withoutColumns } from "./side-notes";
import { isSubtotal, SUM_LABEL, trailingExtras } from "./totals";

export interface TableLayout {
  /** The grid to read the data from: its merged cells are filled in. */
  grid: CellGrid;
  headerRow: number | undefined;
  /** That row, and any others that the names come from. */
  headerRows: number[];
  /** By position in the grid; "" where there is none. */
  headers: string[];
  /** Positions in the grid. */
  columns: number[];
  rows: Uint32Array;
  dropped: DroppedRows[];
  judgements: Judgement[];
}

export interface LayoutOptions extends HeaderHints {
  overrule?: readonly Overruling[];
}

const EXAMPLES = 5;
const MOST_HEADER_ROWS = 3;
const MAX_COLUMNS = 2500;

export function assertNotTooWide({ source, columns }: Pick<CellGrid, "source" | "columns">): void {
  if (columns > MAX_COLUMNS) {
    throw new UserError(
      "over-limit",
      `${source} is over the limit of ${counted(MAX_COLUMNS, "column")}. Choose fewer.`,
    );
  }
}

function firstFilled(grid: CellGrid, row: number): number {
  for (let column = 0; column < grid.columns; column++) if (!isBlank(grid.value(row, column))) return column;
  return -1;
}

function filledRows(grid: CellGrid): Uint32Array {
  return indices(grid.rows).filter((row) => firstFilled(grid, row) >= 0);
}

function repeats(grid: CellGrid, row: number, header: string[]): boolean {
  return header.every((key, column) => {
    const value = grid.value(row, column);
    // A length check spares most rows the cost of a key.
    return labelOf(value).length === key.length && keyOf(labelOf(value)) === key;
  });
}

function firstText(grid: CellGrid, row: number): string {
  return labelOf(grid.value(row, firstFilled(grid, row)));
}

function sideNotesOf(grid: CellGrid, expected: ReadonlySet<string>, judge: JudgementLog): number[] {
  const columns = sideNoteColumns(grid, expected);
  if (columns.length === 0) return [];
  const letters = columns.slice(0, EXAMPLES).map((column) => columnLetters(grid.origin.column + column));
  const subject = `${columns.length > 1 ? "Columns" : "Column"} ${letters.join(", ")}${columns.length > EXAMPLES ? " …" : ""}, beside the table`;
  return judge.decide("sideNotes", subject, true) ? columns : [];
}

function locateHeader(
  grid: CellGrid,
  filled: Uint32Array,
  hints: HeaderHints,
): Header & { headerRow?: number; firstRow: number } {
  // Filled across as well, a merged title would look like a row of names.
  const downwards = mergedAreasIn(grid)
    .filter(({ rows }) => rows > 1)
    .map((area) => ({ ...area, columns: 1 }));
  const { headerRow, firstRow } = findHeader(withAreasFilled(grid, downwards), filled, hints);
  if (headerRow === undefined) return { rows: [], names: [], firstRow };
  // A name that is merged down shows how deep the header is.
  const end = downwards.reduce(
    (last, { row, rows }) => (row === headerRow && rows <= MOST_HEADER_ROWS ? Math.max(last, row + rows) : last),
    firstRow,
  );
  const below = Math.min(end, grid.rows);
  return { ...readHeader(grid, headerRow, below, hints.names), headerRow, firstRow: below };
}

/** The rows that are not examples, each with its reason. */
function extraRows(grid: CellGrid, filled: Uint32Array, header: Header, firstRow: number): Map<number, DropReason> {
  const everyColumn = [...indices(grid.columns)];
  const headings = header.rows.map((row) => everyColumn.map((column) => keyOf(labelOf(grid.value(row, column)))));
  const mergedAcross = new Set(
    mergedAreasIn(grid)
      .filter(({ columns }) => columns > 1)
      .map(({ row }) => row),
  );
  const isBanner = (row: number): boolean =>
    mergedAcross.has(row) &&
    !isQuantity(firstText(grid, row)) &&
    everyColumn.filter((column) => !isBlank(grid.value(row, column))).length === 1;

  const reasons = new Map<number, DropReason>();
  let sectionStart = 0;
  filled.forEach((row, i) => {
    if (row < firstRow) {
      if (!header.rows.includes(row)) reasons.set(row, "title or note");
    } else if (headings.some((keys) => repeats(grid, row, keys))) reasons.set(row, "repeated header");
    else if (isBanner(row)) reasons.set(row, "title or note");
    else if (!SUM_LABEL.test(firstText(grid, row))) return;
    else if (isSubtotal(grid, row, filled.subarray(sectionStart, i))) reasons.set(row, "totals");
    sectionStart = i + 1;
  });
  const body = filled.filter((row) => row >= firstRow && !reasons.has(row));
  for (const [row, reason] of trailingExtras(grid, body)) reasons.set(row, reason);
  return reasons;
}

/** Records the totals and notes that are dropped from among the data, and spares those that the user keeps. */
function judgeExtras(
  grid: CellGrid,
  reasons: Map<number, DropReason>,
  headerRow: number | undefined,
  judge: JudgementLog,
): void {
  for (const [question, reason] of [
    ["totals", "totals"],
    ["notes", "title or note"],
  ] as const) {
    const rows = [...reasons.keys()]
      .filter((row) => reasons.get(row) === reason && row > (headerRow ?? -1))
      .sort((a, b) => a - b);
    if (rows.length === 0) continue;
    const more = rows.length > 1 ? ` and ${rows.length - 1} more` : "";
    const subject = `Row ${grid.origin.row + rows[0] + 1} (${quoted(firstText(grid, rows[0]))})${more}`;
    if (!judge.decide(question, subject, true)) for (const row of rows) reasons.delete(row);
  }
}

function droppedRows({ origin }: CellGrid, filled: Uint32Array, reasons: Map<number, DropReason>): DroppedRows[] {
  const dropped: DroppedRows[] = [];
  filled.forEach((row, i) => {
    for (let gap = i > 0 ? filled[i - 1] + 1 : row; gap < row; gap++)
      countDropped(dropped, "blank", origin.row + gap + 1);
    const reason = reasons.get(row);
    if (reason) countDropped(dropped, reason, origin.row + row + 1);
  });
  return dropped;
}

function withDataMerges(grid: CellGrid, rows: Uint32Array, judge: JudgementLog): CellGrid {
  const isData = new Uint8Array(grid.merged?.length ? grid.rows : 0);
  if (isData.length > 0) for (const row of rows) isData[row] = 1;
  const areas = mergedAreasIn(grid).filter(({ row, column }) => isData[row] && !isBlank(grid.value(row, column)));
  if (areas.length === 0) return grid;
  const [first] = areas;
  const address = areaAddress({
    ...first,
    row: grid.origin.row + first.row,
    column: grid.origin.column + first.column,
  });
  return judge.decide("merged", `Merged cells such as ${address}`, true) ? withAreasFilled(grid, areas) : grid;
}

export function findLayout(whole: CellGrid, options: LayoutOptions): TableLayout {
  assertNotTooWide(whole);
  const judge = new JudgementLog((options.overrule ?? []).map(({ reading }) => reading));
  // New rows may fill a column only here and there, so it is no note if the model asks for it, by name or by position.
  const expected = new Set(options.names?.map(headerKey));
  const grid = withoutColumns(whole, options.headerless ? [] : sideNotesOf(whole, expected, judge));
  const filled = filledRows(grid);
  if (filled.length === 0)
    throw new UserError("invalid-table", `${grid.source} is empty. Choose a table with a row for each example.`);
  const { headerRow, firstRow, ...header } = locateHeader(grid, filled, options);
  const reasons = extraRows(grid, filled, header, firstRow);
  judgeExtras(grid, reasons, headerRow, judge);
  const rows = filled.filter((row) => !reasons.has(row) && !header.rows.includes(row));
  if (rows.length === 0)
    throw new UserError("invalid-table", `${grid.source} has no data rows. Add a row for each example.`);

  const data = withDataMerges(grid, rows, judge);
  const everyColumn = [...indices(grid.columns)];
  const used = (column: number): boolean =>
    !!header.names[column] || rows.some((row) => !isBlank(data.value(row, column)));
  const columns = everyColumn.slice(everyColumn.findIndex(used), everyColumn.findLastIndex(used) + 1);
  const everyRow = grid === whole ? filled : filledRows(whole);
  if (grid !== whole) for (const row of everyRow) if (firstFilled(grid, row) < 0) reasons.set(row, "title or note");
  const dropped = droppedRows(grid, everyRow, reasons);
  return {
    grid: data,
    headerRow,
    headerRows: header.rows,
    headers: header.names,
    columns,
    rows,
    dropped,
    judgements: judge.judgements,
  };
}
