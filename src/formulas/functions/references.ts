import { type Area, type Cell, GRID, lastCell, singleCell } from "../../core/cells";
import type { Scalar, Value } from "../values";
import {
  broadcast,
  buildGrid,
  ERRORS,
  firstItem,
  gridOf,
  isErrorValue,
  isScalar,
  isSingle,
  Reference,
  shapeOf,
  toNumber,
} from "../values";
import { general, MANY, type SheetFunction, wholeNumbers } from "./sheet-function";

/** `part` counts from the array's first cell. */
export function partOf(array: Value, part: Area): Value {
  if (!(array instanceof Reference)) {
    const grid = gridOf(array);
    return buildGrid(part.rows, part.columns, (row, column) => grid[part.row + row][part.column + column]);
  }
  const { rows, columns } = part;
  return array.movedTo({ row: array.area.row + part.row, column: array.area.column + part.column, rows, columns });
}

/** Position 0 is the whole row or column. One position alone runs along a single row, or else picks a row. */
function index(array: Value, positions: readonly Value[]): Value {
  const numbers = wholeNumbers(positions);
  if (isScalar(array) && isErrorValue(array)) return array;
  if (!Array.isArray(numbers)) return numbers;
  const { rows, columns } = shapeOf(array);
  if (numbers.length === 1 && rows > 1 && columns > 1 && array instanceof Reference) return ERRORS.reference;
  const [row, column = 0] = numbers.length === 1 && rows === 1 ? [0, numbers[0]] : numbers;
  if (row < 0 || column < 0) return ERRORS.value;
  if (row > rows || column > columns) return ERRORS.reference;
  const first = { row: Math.max(0, row - 1), column: Math.max(0, column - 1) };
  return partOf(array, { ...first, rows: row ? 1 : rows, columns: column ? 1 : columns });
}

/** INDEX at an array of positions. A model's trees ask for thousands in every row, so plain ones skip `index`. */
function indexEach(array: Value, positions: readonly Value[]): Value {
  const { rows, columns } = shapeOf(array);
  const grid = array instanceof Reference ? undefined : gridOf(array);
  const isWithin = (position: Scalar, size: number): position is number =>
    Number.isInteger(position) && (position as number) >= 1 && (position as number) <= size;
  return broadcast(positions, (cells) => {
    const [row, column] = [cells[0], cells[1]];
    if (!isWithin(row, rows) || !isWithin(column, columns)) return firstItem(index(array, cells));
    if (grid) return grid[row - 1][column - 1];
    const { source, area } = array as Reference;
    return source.valueAt({ sheet: area.sheet, row: area.row + row - 1, column: area.column + column - 1 });
  });
}

function offset(start: Reference, moves: readonly Value[]): Value {
  const numbers = wholeNumbers([moves[0], moves[1], moves[2] ?? start.area.rows, moves[3] ?? start.area.columns]);
  if (!Array.isArray(numbers)) return numbers;
  const [down, across, rows, columns] = numbers;
  const area = { row: start.area.row + down, column: start.area.column + across, rows, columns };
  const last = lastCell(area);
  const fits = Math.min(area.row, area.column, rows - 1, columns - 1) >= 0;
  return fits && last.row < GRID.rows && last.column < GRID.columns ? start.movedTo(area) : ERRORS.reference;
}

function spanning(a: Reference, b: Reference): Reference {
  const [row, column] = [Math.min(a.area.row, b.area.row), Math.min(a.area.column, b.area.column)];
  const [endA, endB] = [lastCell(a.area), lastCell(b.area)];
  const [rows, columns] = [Math.max(endA.row, endB.row) - row + 1, Math.max(endA.column, endB.column) - column + 1];
  return a.movedTo({ row, column, rows, columns });
}

/** Implicit intersection: a range's cell in the formula's own row or column, or an array's first. */
export function intersected(value: Value, cell: Cell): Value {
  if (!(value instanceof Reference)) return firstItem(value);
  const { area } = value;
  const row = area.rows === 1 ? 0 : cell.row - area.row;
  const column = area.columns === 1 ? 0 : cell.column - area.column;
  const isInside = row >= 0 && row < area.rows && column >= 0 && column < area.columns;
  return isInside ? partOf(value, singleCell({ row, column })) : ERRORS.value;
}

/** ROW or COLUMN: the numbers of a range's rows or columns, or of the formula's own. */
function numbersAlong(numbered: (area: Area) => Value): SheetFunction {
  return general(0, 1, ([range], cell) => {
    if (range === undefined) return numbered(singleCell(cell));
    return range instanceof Reference ? numbered(range.area) : ERRORS.value;
  });
}

export const REFERENCES: Record<string, SheetFunction> = {
  ":": general(2, 2, ([a, b]) => (a instanceof Reference && b instanceof Reference ? spanning(a, b) : ERRORS.value)),
  "unary +": general(1, 1, ([value]) => value),
  "unary @": general(1, 1, ([value], cell) => intersected(value, cell)),
  INDEX: general(2, 3, ([array, ...positions]) =>
    positions.every(isSingle) ? index(array, positions) : indexEach(array, positions),
  ),
  CHOOSE: {
    arity: [2, MANY],
    needs: (position, index) => Math.trunc(Number(toNumber(position))) === index,
    value: ([position, ...choices]) => {
      const numbers = wholeNumbers([position]);
      if (!Array.isArray(numbers)) return numbers;
      return numbers[0] >= 1 && numbers[0] <= choices.length ? choices[numbers[0] - 1] : ERRORS.value;
    },
  },
  OFFSET: general(3, 5, ([start, ...moves]) => (start instanceof Reference ? offset(start, moves) : ERRORS.value)),
  ROW: numbersAlong(({ row, rows }) => buildGrid(rows, 1, (down) => row + down + 1)),
  COLUMN: numbersAlong(({ column, columns }) => buildGrid(1, columns, (_, across) => column + across + 1)),
};
