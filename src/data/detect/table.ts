import { type Cell, type CellGrid, columnLetters } from "../../core/cells";
import { UserError } from "../../core/errors";
import { distinctValues } from "../../core/statistics";
import { quoted } from "../../core/wording";
import type { ColumnConventions } from "../parse/column-conventions";
import { type Categories, readCategories } from "./categories";
import type { ColumnCells } from "./column-cells";
import {
  type Conventions,
  conventionsOf,
  inconsistencyIn,
  isMostlyQuantities,
  resolveAmbiguities,
} from "./conventions";
import { headerKey } from "./header";
import { type Judgement, JudgementLog, type Overruling } from "./judgements";
import { findLayout, type TableLayout } from "./layout";
import { monthOrderOf } from "./months";
import { type Scan, scanColumn } from "./quantities";
import { type IgnoreReason, inferRole, type Role } from "./roles";
import { type DroppedRows } from "./row-numbers";
import { resolveSpecialValues } from "./special-values";

interface ColumnBase {
  /** Its header, made unique; "Column 3" if it has none. */
  name: string;
  /** Its column in the grid, relative to the grid's origin. */
  position: number;
}

export interface NumberColumn extends ColumnBase {
  role: "number" | "date";
  /** One for each row. NaN is blank, a date is Excel's serial number, and TRUE is 1. */
  values: Float64Array;
  /** Every value was TRUE or FALSE. */
  boolean: boolean;
  /** Why it cannot be read, naming the cell. Using the column throws this; ignoring it does not. */
  problem?: string;
  conventions?: ColumnConventions;
}

export interface CategoryColumn extends ColumnBase, Categories {
  role: "category";
  /** Its cells are numbers that serve as labels, such as store numbers. */
  numeric?: boolean;
  /** Its labels are free text, of which a model takes only the telling words. */
  isText?: boolean;
  /** Its labels are a saved model's classes, so they must stay as they are. */
  hasModelClasses?: boolean;
  conventions?: ColumnConventions;
}

export interface IgnoredColumn extends ColumnBase {
  role: "ignored";
  reason: IgnoreReason;
  /** What it holds, if that could still group the rows or order them in time. */
  content?: UsableColumn;
}

export type UsableColumn = NumberColumn | CategoryColumn;
export type Column = UsableColumn | IgnoredColumn;

/** Plain data, so it can be sent to a Worker. */
export interface Table {
  source: string;
  origin: Cell;
  hasHeader: boolean;
  rows: number;
  /** For each of the table's rows, its row in the grid: `grid.value(table.gridRows[i], column.position)`. */
  gridRows: Uint32Array;
  columns: Column[];
  dropped: DroppedRows[];
  /** The readings that could have gone the other way. `TableOptions.overrule` changes them. */
  judgements?: Judgement[];
}

const LONG_COLUMN = 20_000;

/** For each column of a new table, how it was read in training. */
type Remembered = readonly (ColumnConventions | undefined)[];

/** `decimal` and `dateOrder` settle only cells that their own column leaves ambiguous. */
export interface TableOptions extends Conventions {
  hasHeader?: boolean;
  /** In place of the inferred roles. `column` is a header or a number from 1, as for `findColumn`. */
  roles?: readonly { column: string | number; role: Role }[];
  overrule?: readonly Overruling[];
}

/** The index of a column, given its header or its number from 1. A header wins over a number. */
export function findColumn(table: { source: string; columns: readonly ColumnBase[] }, wanted: string | number): number {
  const names = table.columns.map(({ name }) => name);
  if (typeof wanted === "string") {
    const index = indexOfName(names, wanted);
    if (index >= 0) return index;
  }
  if (/^\d+$/.test(String(wanted).trim()) && names[Number(wanted) - 1] !== undefined) return Number(wanted) - 1;
  const listed = names.slice(0, 20).map(quoted).join(", ") + (names.length > 20 ? " …" : "");
  throw new UserError(
    "not-found",
    `${table.source} has no column ${quoted(String(wanted))}. Give a number from 1 to ${names.length}, or one of ${listed}.`,
    { column: String(wanted) },
  );
}

export function indexOfName(names: readonly string[], wanted: string): number {
  const exact = names.indexOf(wanted);
  return exact >= 0 ? exact : names.map(headerKey).indexOf(headerKey(wanted));
}

export function namedColumns(_grid: CellGrid, { headers, columns }: TableLayout): ColumnBase[] {
  const taken = new Set<string>();
  return columns.map((position, index) => {
    const stem = headers[position] || `Column ${index + 1}`;
    let name = stem;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem} (${copy})`;
    taken.add(name.toLowerCase());
    return { name, position };
  });
}

function readQuantities(
  cells: ColumnCells,
  base: ColumnBase,
  role: NumberColumn["role"],
  scan: Scan,
  table: Conventions,
): NumberColumn {
  const { grid, remembered } = cells;
  const [unit = remembered?.unit] = scan.units.keys();
  const conventions: ColumnConventions = { ...remembered, unit, months: scan.months };
  const boolean = scan.booleans > 0 && scan.numbers + scan.dates === 0;
  const column: NumberColumn = { ...base, role, values: scan.values, boolean, conventions };
  const fault =
    inconsistencyIn(cells, scan) ??
    resolveAmbiguities(cells, scan, table, conventions) ??
    (role === "number" ? resolveSpecialValues(cells, scan, conventions) : undefined);
  const letter = columnLetters(grid.origin.column + base.position);
  return fault
    ? { ...column, problem: `In ${grid.source}, column ${letter} (${quoted(base.name)}): ${fault}.` }
    : column;
}

function ignoredIfUniform(column: Column): Column {
  if (column.role === "ignored" || (column.role !== "category" && column.problem)) return column;
  const distinct = column.role === "category" ? column.labels.length : distinctValues(column.values, 1).size;
  // One label and blanks, as in a column of ticks, still tells rows apart.
  if (distinct > 1 || (distinct === 1 && column.role === "category" && column.codes.includes(-1))) return column;
  return { name: column.name, position: column.position, role: "ignored", reason: distinct ? "constant" : "empty" };
}

/**
 * For each column, how to read its ambiguous cells: as the user chose, else as in training, else as other columns prove.
 * The training table does not count if any column proves that these rows are written another way.
 */
function fallbackConventions(scans: (Scan | undefined)[], given: Conventions, remembered: Remembered): Conventions[] {
  const proven = conventionsOf(scans.filter((scan) => scan !== undefined));
  const presumed = <Key extends keyof Conventions>(key: Key): Conventions[Key][] => {
    const changed = scans.some((scan, i) => {
      const [now, before] = [scan && conventionsOf([scan])[key], remembered[i]?.[key]];
      return now && before && now !== before;
    });
    return scans.map(
      (_, i) =>
        given[key] ??
        (changed ? proven[key] : undefined) ??
        (remembered[i] as Conventions | undefined)?.[key] ??
        proven[key],
    );
  };
  const [decimals, orders] = [presumed("decimal"), presumed("dateOrder")];
  return scans.map((_, i) => ({ decimal: decimals[i], dateOrder: orders[i] }));
}

/**
 * Reads the columns of a known layout. A column with no given role has it inferred. One with `remembered` conventions
 * is read by those, as it was in the training table, and is not judged afresh.
 */
export function readColumns(
  { source, origin }: CellGrid,
  layout: TableLayout,
  roles: (Role | undefined)[],
  options: Omit<TableOptions, "roles">,
  remembered: Remembered = [],
): Table {
  const { grid, rows, dropped } = layout;
  const bases = namedColumns(grid, layout);
  const overruled = (options.overrule ?? []).map(({ column, reading }) => ({
    index: column === undefined ? undefined : findColumn({ source, columns: bases }, column),
    reading,
  }));
  const cells = bases.map(({ name, position }, i): ColumnCells => {
    const chosen = overruled.filter(({ index }) => (index ?? i) === i).map(({ reading }) => reading);
    return { grid, rows, position, judge: new JudgementLog(chosen, name), remembered: remembered[i] };
  });
  const scans = cells.map((column, i) => {
    if (roles[i] === "ignored" || roles[i] === "category") return undefined;
    return scanColumn(
      column,
      roles[i] === "number" ? undefined : monthOrderOf(column, bases[i].name, roles[i] === "date"),
    );
  });
  const presumed = fallbackConventions(scans, options, remembered);
  const naAmongNumbers = scans.some((scan) => scan?.hasNa && isMostlyQuantities(scan));

  const columns = bases.map((base, i): Column => {
    const [role, scan] = [roles[i], scans[i]];
    const name = i === 0 && layout.headers[base.position] === "" ? "" : base.name;
    const verdict = role ?? inferRole(cells[i], scan as Scan, name, bases.length > 2 && i < bases.length - 1);
    let column: Column;
    if (verdict === "category") {
      column = { ...base, role: verdict, ...readCategories(cells[i], naAmongNumbers) };
      if (scan && column.labels.every((label) => /^(0|[1-9]\d{0,14})$/.test(label))) column.numeric = true;
    } else if (verdict === "free text")
      column = { ...base, role: "category", isText: true, ...readCategories(cells[i], naAmongNumbers) };
    else if (verdict === "number" || verdict === "date")
      column = readQuantities(cells[i], base, verdict, scan as Scan, presumed[i]);
    else column = { ...base, role: "ignored", reason: verdict === "ignored" ? "your choice" : verdict };
    return role ? column : ignoredIfUniform(column);
  });
  const judgements = [...layout.judgements, ...cells.flatMap(({ judge }) => judge.judgements)];
  const hasHeader = layout.headerRow !== undefined;
  return { source, origin, hasHeader, rows: rows.length, gridRows: rows, columns, dropped, judgements };
}

/** Finds the table in a grid and types its columns. To change a role, read it again with `roles`. */
export function readTable(
  grid: CellGrid,
  options: TableOptions = {},
  layout: TableLayout = findLayout(grid, options),
): Table {
  const columns = namedColumns(grid, layout);
  const roles: (Role | undefined)[] = [];
  for (const { column, role } of options.roles ?? [])
    roles[findColumn({ source: grid.source, columns }, column)] = role;
  return withIgnoredContent(readColumns(grid, layout, roles, options), grid, layout, options);
}

/** Reading half a million different labels is slow, so a long column is read only if its first rows show a repeat. */
function mayRepeat({ grid, rows }: TableLayout, position: number): boolean {
  if (rows.length <= LONG_COLUMN) return true;
  const first = Array.from(rows.subarray(0, LONG_COLUMN), (row) => grid.value(row, position));
  return new Set(first).size < 0.99 * first.length;
}

/** Reads the ignored columns too, since a patient's number still groups the rows when it is no input. */
export function withIgnoredContent(table: Table, grid: CellGrid, layout: TableLayout, options: TableOptions): Table {
  const read = (roleOf: (column: IgnoredColumn, i: number) => Role | undefined): Column[] => {
    const roles = table.columns.map((column, i) => (column.role === "ignored" ? roleOf(column, i) : "ignored"));
    return readColumns(grid, layout, roles, options).columns;
  };
  const inferred = read(({ reason }) => (reason === "your choice" ? undefined : "ignored"));
  const labels = read((column, i) => {
    const now = column.reason === "your choice" ? inferred[i] : column;
    if (now.role !== "ignored" || ["constant", "empty", "prediction"].includes(now.reason)) return "ignored";
    return mayRepeat(layout, column.position) ? "category" : "ignored";
  });
  const columns = table.columns.map((column, i): Column => {
    const content = [inferred[i], labels[i]].find((one) => one.role !== "ignored");
    return column.role === "ignored" && content ? { ...column, content } : column;
  });
  return { ...table, columns };
}
