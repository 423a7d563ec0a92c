// Taking a matrix apart and putting it together: by runs of columns, or by steps. Each is the other's gradient.
import { build } from "../../../core/matrix";
import type { Axes, Axis } from "../axis";
import { type Node, node, type Operation, type Printer } from "../node";
import { bracketed, moduleOf } from "../text";
import { zeroCell } from "./leaves";

/** Along `steps`, the whole has a row for each example and step, and a part has one step's row for each example. */
export type Direction = "columns" | "steps";

export interface Slice {
  along: Direction;
  /** The first column, or the step. */
  offset: number;
}

export const SLICE: Operation<Slice> = {
  name: "slice",
  value: ([x], { attributes: { along, offset }, rows, columns }) =>
    along === "columns"
      ? x.map((row) => row.slice(offset, offset + columns.size))
      : x.filter((_, row) => row % (x.length / rows.size) === offset),
  gradient: (error, { operands: [x], attributes: { along, offset } }) => concatenate(along, [error], x, [offset]),
  text(print, result) {
    const { operands, attributes, rows, columns } = result;
    const [[x], { along, offset }] = [operands, attributes];
    if (print.notation === "formula")
      return print.range(
        { ...result, label: undefined },
        { row: 0, column: 0, rows: rows.size, columns: columns.size },
      );
    const [whole, end] = [bracketed(print.text(x)), offset + columns.size];
    if (print.notation === "maths")
      return along === "steps"
        ? `step ${offset + 1} of ${whole}`
        : `${whole}[${columns.size > 1 ? `${offset + 1}…` : ""}${end}]`;
    return along === "steps" ? `${whole}[${offset}::${x.rows.size / rows.size}]` : `${whole}[:, ${offset}:${end}]`;
  },
  cell: (print, { operands: [x], attributes: { along, offset }, rows }, row, column) =>
    along === "columns"
      ? print.cell(x, row, column + offset)
      : print.cell(x, (row * x.rows.size) / rows.size + offset, column),
  within(area, { operands: [x], attributes: { along, offset }, rows }) {
    if (along === "columns") return [x, { ...area, column: area.column + offset }];
    return area.rows === 1 ? [x, { ...area, row: (area.row * x.rows.size) / rows.size + offset }] : undefined;
  },
};

export function columnsOf(x: Node, offset: number, columns: Axis): Node {
  return node(SLICE, [x], { rows: x.rows, columns }, { along: "columns", offset });
}

export function stepOf(x: Node, offset: number, examples: Axis): Node {
  return node(SLICE, [x], { rows: examples, columns: x.columns }, { along: "steps", offset });
}

export interface Concatenation {
  along: Direction;
  /** Where each operand goes, in rising order. What none of them covers is 0. */
  offsets: readonly number[];
}

/** How many columns or steps a part covers, and how many the whole has. */
export function extents({ operands, attributes, rows, columns }: Node<Concatenation>): {
  parts: number[];
  whole: number;
} {
  if (attributes.along === "columns") return { parts: operands.map((x) => x.columns.size), whole: columns.size };
  return { parts: operands.map(() => 1), whole: rows.size / operands[0].rows.size };
}

function pythonParts(print: Printer, result: Node<Concatenation>): string[] {
  const { operands, attributes } = result;
  const [{ parts, whole }, texts] = [extents(result), [] as string[]];
  for (let place = 0; place < whole;) {
    const part = attributes.offsets.indexOf(place);
    const gap =
      attributes.along === "steps" ? 1 : (attributes.offsets.find((offset) => offset > place) ?? whole) - place;
    const zeros = `(${operands[0].rows.size}, ${attributes.along === "steps" ? result.columns.size : gap})`;
    texts.push(part < 0 ? `${moduleOf(print.notation)}.zeros(${zeros})` : print.text(operands[part]));
    place += part < 0 ? gap : parts[part];
  }
  return texts;
}

export const CONCATENATE: Operation<Concatenation> = {
  name: "concatenate",
  value(operands, { attributes: { along, offsets }, rows, columns }) {
    const result = build(rows.size, columns.size, () => 0);
    operands.forEach((part, k) =>
      part.forEach((values, row) => {
        if (along === "columns") result[row].splice(offsets[k], values.length, ...values);
        else result[(row * rows.size) / part.length + offsets[k]] = values;
      }),
    );
    return result;
  },
  gradient: (error, { operands, attributes: { along, offsets } }, k) =>
    along === "columns"
      ? columnsOf(error, offsets[k], operands[k].columns)
      : stepOf(error, offsets[k], operands[k].rows),
  text(print, result) {
    const { operands, attributes, columns } = result;
    // Excel has no array form before HSTACK.
    if (print.notation === "formula") return undefined;
    if (print.notation === "maths") {
      const texts = operands.map(print.text);
      const few = texts.length > 2 ? [texts[0], "…", texts[texts.length - 1]] : texts;
      return `[${few.join(attributes.along === "columns" ? ", " : "; ")}]`;
    }
    const [module, parts] = [moduleOf(print.notation), pythonParts(print, result).join(", ")];
    if (attributes.along === "columns") return `${module}.hstack([${parts}])`;
    return `${module}.hstack([${parts}]).reshape(-1, ${columns.size})`;
  },
  cell(print, result, row, column) {
    const { operands, attributes } = result;
    const { parts, whole } = extents(result);
    const place = attributes.along === "columns" ? column : row % whole;
    const k = attributes.offsets.findIndex((offset, i) => place >= offset && place < offset + parts[i]);
    if (k < 0) return zeroCell(print, operands[0]);
    if (attributes.along === "columns") return print.cell(operands[k], row, column - attributes.offsets[k]);
    return print.cell(operands[k], Math.floor(row / whole), column);
  },
};

/** Without `offsets`, the parts follow each other. */
export function concatenate(along: Direction, parts: readonly Node[], axes: Axes, offsets?: readonly number[]): Node {
  let next = 0;
  offsets ??= parts.map(({ columns }) => (along === "steps" ? next++ : (next += columns.size) - columns.size));
  return node(CONCATENATE, parts, axes, { along, offsets });
}
