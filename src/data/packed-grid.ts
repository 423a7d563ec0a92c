// A grid as plain data, so that a Worker can read the table in it.
import type { Task } from "../training/task";
import type { CellGrid, CellValue } from "./cells";

const [BLANK, NUMBER, DATE, OTHER] = [0, 1, 2, 3];
const CELLS_BETWEEN_PAUSES = 20_000;

export interface PackedGrid extends Omit<CellGrid, "value" | "numberKind"> {
  kinds: Uint8Array;
  /** Row after row: each cell's number, or its place in `others`. */
  numbers: Float64Array;
  others: CellValue[];
}

export function* packGrid(grid: CellGrid): Task<never, PackedGrid> {
  const { source, origin, rows, columns, hasHeader, separator } = grid;
  const [kinds, numbers] = [new Uint8Array(rows * columns), new Float64Array(rows * columns)];
  const places = new Map<CellValue, number>();
  for (let index = 0; index < kinds.length; index++) {
    const row = Math.floor(index / columns);
    const value = grid.value(row, index % columns);
    if (typeof value === "number") {
      kinds[index] = grid.numberKind(row, index % columns) === "date" ? DATE : NUMBER;
      numbers[index] = value;
    } else if (value !== null) {
      if (!places.has(value)) places.set(value, places.size);
      kinds[index] = OTHER;
      numbers[index] = places.get(value) ?? 0;
    }
    if (index % CELLS_BETWEEN_PAUSES === 0) yield;
  }
  return { source, origin, rows, columns, hasHeader, separator, kinds, numbers, others: [...places.keys()] };
}

export function unpackGrid({ kinds, numbers, others, ...outline }: PackedGrid): CellGrid {
  const { rows, columns } = outline;
  return {
    ...outline,
    value(row, column) {
      const index = row * columns + column;
      if (row < 0 || row >= rows || column < 0 || column >= columns || kinds[index] === BLANK) return null;
      return kinds[index] === OTHER ? others[numbers[index]] : numbers[index];
    },
    numberKind: (row, column) => (kinds[row * columns + column] === DATE ? "date" : "plain"),
  };
}
