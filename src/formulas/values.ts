// What a formula works on, and Excel's rules for turning one kind of value into another.
import type { Area, CellError, CellValue } from "../core/cells";
import { nthCell, type SheetArea, type SheetCell } from "./workbook-snapshot";

/** Takes down the operations that are done on traced values. */
export interface Tracer {
  /** `code` is the operation's place in OPERATIONS. */
  record(code: number, operands: readonly Numeric[], kind: Traced["kind"]): Traced;
  /** Whether no values of the inputs can make it an error. */
  isInput(traced: Traced): boolean;
  /** Its present value, for a use that a tape can't follow. It may refuse: `use` completes "The formula …". */
  detach(traced: Traced, use: string): CellValue;
}

/** A value that depends on a tape's inputs. Calculating with it adds to that tape. */
export class Traced {
  constructor(
    readonly tracer: Tracer,
    readonly node: number,
    readonly kind: "number" | "boolean" | "blank",
  ) {}
}

export type Scalar = CellValue | Traced;

/** What arithmetic takes and gives. */
export type Numeric = number | CellError | Traced;

/** An array, row by row. It is never empty. */
export type Grid<Item = CellValue> = readonly (readonly Item[])[];

export interface CellSource {
  valueAt(cell: SheetCell): Scalar;
  read(area: SheetArea): Grid<Scalar>;
  /** What `work` gave for this area and purpose before, so that a filled range doesn't repeat it in every cell. */
  memoized<Result>(area: SheetArea, purpose: string, work: () => Result): Result;
  /** What `memoized` holds for them, if anything. */
  recalled<Result>(area: SheetArea, purpose: string): Result | undefined;
}

/** Cells that are read only when their values are wanted, so that INDEX of a long range costs one cell. */
export class Reference {
  constructor(
    readonly area: SheetArea,
    readonly source: CellSource,
  ) {}

  /** Other cells of the same sheet. */
  movedTo({ row, column, rows, columns }: Area): Reference {
    return new Reference({ sheet: this.area.sheet, row, column, rows, columns }, this.source);
  }
}

export type Lambda = (...values: Value[]) => Value;

/** An argument that is left out is `null`, like a blank. */
export type Value = Scalar | Grid<Scalar> | Reference | Lambda;

/** The graph cannot tell what Excel would give. The message completes "The formula …". */
export class UnsupportedError extends Error {
  /** The cell whose formula it is, once that is known. */
  cell?: SheetCell;
}

/** A #NUM! from a result beyond Excel's largest number. It keeps its cause as it is passed on. */
export interface Overflow extends CellError {
  /** The function or operator that overflowed. */
  operation: string;
  operands: readonly number[];
}

export const ERRORS = {
  division: { error: "#DIV/0!" },
  missing: { error: "#N/A" },
  number: { error: "#NUM!" },
  reference: { error: "#REF!" },
  spill: { error: "#SPILL!" },
  value: { error: "#VALUE!" },
} as const satisfies Record<string, CellError>;

/** As Excel reads it in US English: "-1,250.5", "$3", "5%" or "1e-3". */
const NUMBER_AS_TEXT =
  /^([+-]?)(?:\$(?!.*%))?((?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?) ?(%?)$/i;

const LARGEST_ARRAY = 4_000_000;

/** A traced value is never one here: on a tape, an error is NaN. */
export function isErrorValue(value: Scalar): value is CellError {
  return typeof value === "object" && value !== null && !(value instanceof Traced);
}

export function isNumber(value: Scalar): value is number | Traced {
  return typeof value === "number" || (value instanceof Traced && value.kind === "number");
}

export function isOverflow(value: CellValue): value is Overflow {
  return isErrorValue(value) && "operation" in value;
}

/** Excel has no infinity and no NaN. */
export function finite(
  result: number | CellError,
  operation: string,
  operands: readonly number[] = [],
): number | CellError {
  if (typeof result !== "number" || Number.isFinite(result)) return result;
  const overflow: Overflow = { ...ERRORS.number, operation, operands };
  return Number.isNaN(result) ? ERRORS.number : overflow;
}

/** For keys, positions and sizes, which have no derivative. `use` completes "The formula …". */
export function detached(value: Scalar, use: string): CellValue {
  return value instanceof Traced ? value.tracer.detach(value, use) : value;
}

export function isGrid(value: Value): value is Grid<Scalar> {
  return Array.isArray(value);
}

export function isScalar(value: Value): value is Scalar {
  return !isGrid(value) && !(value instanceof Reference) && typeof value !== "function";
}

export function gridOf(value: Value): Grid<Scalar> {
  if (value instanceof Reference) return value.source.read(value.area);
  if (typeof value === "function") return [[ERRORS.value]];
  return isGrid(value) ? value : [[value]];
}

/** All of an array's items, row by row. */
export function itemsOf(value: Value): Scalar[] {
  const items: Scalar[] = [];
  for (const row of gridOf(value)) for (const item of row) items.push(item);
  return items;
}

export function shapeOf(value: Value): Pick<Area, "rows" | "columns"> {
  if (value instanceof Reference) return value.area;
  return isGrid(value) ? { rows: value.length, columns: value[0].length } : { rows: 1, columns: 1 };
}

export function isSingle(value: Value): boolean {
  if (value instanceof Reference) return value.area.rows * value.area.columns === 1;
  return !isGrid(value) || value.length * value[0].length === 1;
}

export function firstItem(value: Value): Scalar {
  if (value instanceof Reference) return value.source.valueAt(nthCell(value.area, 0));
  return isGrid(value) ? value[0][0] : typeof value === "function" ? ERRORS.value : value;
}

export function buildGrid<Item>(
  rows: number,
  columns: number,
  entry: (row: number, column: number) => Item,
): Grid<Item> {
  if (rows * columns > LARGEST_ARRAY) throw new UnsupportedError("uses millions of cells at once");
  const grid: Item[][] = [];
  for (let row = 0; row < rows; row++) {
    const values = new Array<Item>(columns);
    for (let column = 0; column < columns; column++) values[column] = entry(row, column);
    grid.push(values);
  }
  return grid;
}

export function toNumber(value: CellValue): number | CellError;
export function toNumber(value: Scalar): Numeric;
export function toNumber(value: Scalar): Numeric {
  if (typeof value === "number" || (typeof value === "object" && value)) return value;
  if (typeof value !== "string") return Number(value);
  const [, sign, digits, percent] = NUMBER_AS_TEXT.exec(value.trim().replace(/^\((.*)\)$/, "-$1")) ?? [];
  if (!digits) return ERRORS.value;
  const number = Number(sign + digits.replaceAll(",", "")) / (percent ? 100 : 1);
  return Number.isFinite(number) ? number : ERRORS.value;
}

/** A condition as a number: anything but 0 is true. */
export function toCondition(value: Scalar): Numeric {
  if (typeof value !== "string") return toNumber(value);
  return /^(true|false)$/i.test(value) ? Number(/^true$/i.test(value)) : ERRORS.value;
}

/** A single row or column stands for all of them, and past an array's end is #N/A. */
export function broadcastItem(grid: Grid<Scalar>, row: number, column: number): Scalar {
  const item = grid[grid.length === 1 ? 0 : row]?.[grid[0].length === 1 ? 0 : column];
  return item === undefined ? ERRORS.missing : item;
}

/** Applies `each` cell by cell. It must not keep `cells`, which is reused. */
export function broadcast(values: readonly Value[], each: (cells: readonly Scalar[]) => Scalar): Value {
  if (values.every(isSingle)) return each(values.map(firstItem));
  const grids = values.map(gridOf);
  const rows = Math.max(...grids.map((grid) => grid.length));
  const columns = Math.max(...grids.map((grid) => grid[0].length));
  const cells = grids.map((): Scalar => null);
  return buildGrid(rows, columns, (row, column) => {
    for (let i = 0; i < grids.length; i++) cells[i] = broadcastItem(grids[i], row, column);
    return each(cells);
  });
}
