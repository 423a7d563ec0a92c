// From a column of numbers to rows with a 1 at that place. A number that is no place, such as 0, gives a row of zeros.
import type { Axis } from "../axis";
import { type Node, node, type Operation } from "../node";
import { bracketed, indexes, moduleOf } from "../text";

/** A longer list of the places would crowd a formula, which Excel limits to 8,192 characters. */
const LONGEST_LIST = 1000;

export const ONE_HOT: Operation = {
  name: "oneHot",
  value: ([numbers], { columns }) =>
    numbers.map(([number]) => indexes(columns.size).map((i) => Number(number === i + 1))),
  magnitude: ([numbers], { columns }) => numbers.map(() => indexes(columns.size).map(() => 1)),
  text({ notation, text }, { operands: [numbers], columns: { size } }) {
    if (notation === "maths") return `one-hot(${text(numbers)})`;
    if (notation === "formula")
      return size > LONGEST_LIST ? undefined : `IF(${text(numbers)}={${indexes(size).map((i) => i + 1)}},1,0)`;
    const module = moduleOf(notation);
    return `${module}.where(${bracketed(text(numbers))} == ${module}.arange(1, ${size + 1}), 1.0, 0.0)`;
  },
  cell(print, { operands: [numbers] }, row, column) {
    const number = print.cell(numbers, row, 0);
    return print.notation === "maths" ? `1 if ${number} = ${column + 1}, else 0` : `IF(${number}=${column + 1},1,0)`;
  },
};

/** The places count from 1. */
export function oneHot(numbers: Node, places: Axis): Node {
  return node(ONE_HOT, [numbers], { rows: numbers.rows, columns: places }, undefined);
}
