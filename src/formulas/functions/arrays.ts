import type { CellError } from "../../core/cells";
import { dot } from "../../core/matrix";
import { fold, operate } from "../operations";
import type { Grid, Numeric, Scalar, Value } from "../values";
import {
  broadcast,
  buildGrid,
  detached,
  ERRORS,
  finite,
  firstItem,
  gridOf,
  isErrorValue,
  isNumber,
  isSingle,
  itemsOf,
  shapeOf,
} from "../values";
import { sumOfSquares } from "./arithmetic";
import { general, MANY, type SheetFunction, wholeNumbers } from "./sheet-function";

const CALC_ERROR = { error: "#CALC!" };

function transposed<Item>(grid: Grid<Item>): Grid<Item> {
  return buildGrid(grid[0].length, grid.length, (row, column) => grid[column][row]);
}

export function firstError(grids: readonly Grid<Scalar>[]): CellError | undefined {
  for (const grid of grids) for (const row of grid) if (row.some(isErrorValue)) return row.find(isErrorValue);
  return undefined;
}

function isMatrix(grid: Grid<Scalar>): grid is Grid<Numeric> {
  return grid.every((row) => row.every(isNumber));
}

function isUntraced(grid: Grid<Numeric>): grid is Grid<number> {
  return grid.every((row) => row.every((value) => typeof value === "number"));
}

/** A blank or a text in either array is an error. */
function matrixProduct(left: Grid<Scalar>, right: Grid<Scalar>): Value {
  if (!isMatrix(left) || !isMatrix(right)) return firstError([left, right]) ?? ERRORS.value;
  if (left[0].length !== right.length) return ERRORS.value;
  const columns = transposed(right);
  if (isUntraced(left) && isUntraced(columns))
    return buildGrid(left.length, columns.length, (row, column) => finite(dot(left[row], columns[column]), "MMULT"));
  return buildGrid(left.length, columns.length, (row, column) =>
    fold(
      "+",
      left[row].map((x, index) => operate("*", x, columns[column][index])),
    ),
  );
}

/** The arrays' items at each position at which they all hold a number. */
export function numberTuples(grids: readonly Grid<Scalar>[]): Numeric[][] {
  const lists = grids.map(itemsOf);
  return lists[0].flatMap((_, index) => {
    const cells = lists.map((list) => list[index]);
    return cells.every(isNumber) ? [cells] : [];
  });
}

/** A fast path for one or two arrays of one size. Undefined unless they hold plain numbers, with a finite result. */
function plainSumProduct([left, right, ...others]: readonly Grid<Scalar>[]): number | undefined {
  if (others.length > 0) return undefined;
  let total = 0;
  for (let row = 0; row < left.length; row++) {
    const [cells, factors] = [left[row], right?.[row]];
    for (let column = 0; column < cells.length; column++) {
      const a = cells[column];
      const b = factors ? factors[column] : 1;
      if (typeof a !== "number" || typeof b !== "number") return undefined;
      total += a * b;
    }
  }
  return Number.isFinite(total) ? total : undefined;
}

function sumProduct(grids: readonly Grid<Scalar>[]): Scalar {
  const fits = grids.every((grid) => grid.length === grids[0].length && grid[0].length === grids[0][0].length);
  if (!fits) return firstError(grids) ?? ERRORS.value;
  return (
    plainSumProduct(grids) ??
    firstError(grids) ??
    fold(
      "+",
      numberTuples(grids).map((numbers) => fold("*", numbers)),
    )
  );
}

function sumOfSquaredDifferences([a, b]: readonly Grid<Scalar>[]): Scalar {
  if (a.length * a[0].length !== b.length * b[0].length) return firstError([a, b]) ?? ERRORS.missing;
  return firstError([a, b]) ?? sumOfSquares(numberTuples([a, b]).map(([x, y]) => operate("-", x, y)));
}

/** The result of a LAMBDA that must give one value. */
function applied(lambda: Value, values: readonly Value[]): Scalar {
  if (typeof lambda !== "function") return ERRORS.value;
  const result = lambda(...values);
  return isSingle(result) ? firstItem(result) : CALC_ERROR;
}

function generated(sizes: readonly Value[], entry: (row: number, column: number, columns: number) => Scalar): Value {
  const numbers = wholeNumbers(sizes.map((size) => size ?? 1));
  if (!Array.isArray(numbers)) return numbers;
  const [rows, columns] = numbers;
  return rows > 0 && columns > 0 ? buildGrid(rows, columns, (i, j) => entry(i, j, columns)) : ERRORS.value;
}

/** Counting from 1, or back from −1. */
function chosenRows(grid: Grid<Scalar>, positions: readonly Value[]): Grid<Scalar> {
  const numbers = wholeNumbers(positions);
  if (!Array.isArray(numbers)) return [[numbers]];
  if (numbers.some((position) => position === 0 || Math.abs(position) > grid.length)) return [[ERRORS.value]];
  return numbers.map((position) => grid[position > 0 ? position - 1 : grid.length + position]);
}

export const ARRAYS: Record<string, SheetFunction> = {
  TRANSPOSE: general(1, 1, ([array]) => transposed(gridOf(array))),
  MMULT: general(2, 2, ([left, right]) => matrixProduct(gridOf(left), gridOf(right))),
  SUMPRODUCT: general(1, MANY, (arrays) => sumProduct(arrays.map(gridOf))),
  SUMXMY2: general(2, 2, (arrays) => sumOfSquaredDifferences(arrays.map(gridOf))),
  ROWS: general(1, 1, ([array]) => shapeOf(array).rows),
  COLUMNS: general(1, 1, ([array]) => shapeOf(array).columns),
  HSTACK: general(1, MANY, (arrays) => {
    const grids = arrays.map(gridOf);
    return Array.from({ length: Math.max(...grids.map(({ length }) => length)) }, (_, row) =>
      grids.flatMap((grid) => grid[row] ?? grid[0].map(() => ERRORS.missing)),
    );
  }),
  TOROW: general(1, 1, ([array]) => [itemsOf(array)]),
  TOCOL: general(1, 1, ([array]) => transposed([itemsOf(array)])),
  CHOOSEROWS: general(2, MANY, ([array, ...positions]) => chosenRows(gridOf(array), positions)),
  CHOOSECOLS: general(2, MANY, ([array, ...positions]) => transposed(chosenRows(transposed(gridOf(array)), positions))),
  SEQUENCE: general(1, 4, ([rows, columns = 1, start = 1, step = 1]) => {
    const [first, by] = [start, step].map((value) =>
      detached(firstItem(value ?? 1), "makes a SEQUENCE from the weights"),
    );
    if (typeof first !== "number" || typeof by !== "number") return ERRORS.value;
    return generated([rows, columns], (row, column, width) => first + by * (row * width + column));
  }),
  MAKEARRAY: general(3, 3, ([rows, columns, lambda]) =>
    generated([rows, columns], (row, column) => applied(lambda, [row + 1, column + 1])),
  ),
  MAP: general(2, MANY, (values) =>
    broadcast(values.slice(0, -1), (cells) => applied(values[values.length - 1], cells)),
  ),
  BYROW: general(2, 2, ([array, lambda]) => gridOf(array).map((row) => [applied(lambda, [[row]])])),
  BYCOL: general(2, 2, ([array, lambda]) => [
    transposed(gridOf(array)).map((column) => applied(lambda, [transposed([column])])),
  ]),
};
