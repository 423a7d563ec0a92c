// Totals and maxima, along each row or over a whole matrix.
import type { Area } from "../../../core/cells";
import { asColumn, maximum, sum } from "../../../core/matrix";
import { ONE } from "../axis";
import { type CellPrinter, type Node, node, type Operation } from "../node";
import { bracketed, indexes, moduleOf, PRECEDENCE, seriesText } from "../text";
import { apply, derivativeOf, isApplied, isOperator, multiply } from "./elementwise";
import { oneHot } from "./one-hot";

function cellsIn(print: CellPrinter, x: Node, { row, column, rows, columns }: Area): string[] {
  return indexes(rows * columns).map((k) => print.cell(x, row + Math.floor(k / columns), column + (k % columns)));
}

/** Excel's function for the total of `x`, and its arguments. */
function totalCall(x: Node): [string, readonly Node[]] {
  if (!x.label && isApplied(x, "square")) return ["SUMSQ", x.operands];
  const isPairwise =
    !x.label && isOperator(x, "multiply") && x.operands.every((y) => y.label && y.columns.size === x.columns.size);
  return isPairwise ? ["SUMPRODUCT", x.operands] : ["SUM", [x]];
}

export const TOTAL: Operation<{ over: "row" | "all" }> = {
  name: "total",
  value: ([x], { attributes: { over } }) => (over === "row" ? asColumn(x.map(sum)) : [[sum(x.map(sum))]]),
  gradient: (error, { operands: [x] }) => multiply(error, derivativeOf(apply("linear", x))),
  text({ notation, text }, { operands: [x], attributes: { over }, rows }) {
    if (notation === "maths") return `Σ ${bracketed(text(x), PRECEDENCE.product)}`;
    if (notation !== "formula") return `${bracketed(text(x))}.sum(${over === "row" ? "axis=1, keepdims=True" : ""})`;
    const [name, parts] = totalCall(x);
    return rows.size === 1 ? `${name}(${parts.map(text).join(",")})` : undefined;
  },
  cell(print, { operands: [x], attributes: { over } }, row) {
    const area = {
      column: 0,
      columns: x.columns.size,
      ...(over === "row" ? { row, rows: 1 } : { row: 0, rows: x.rows.size }),
    };
    const [name, parts] = totalCall(x);
    const ranges = parts.map((part) => print.range(part, area));
    if (ranges.every(Boolean)) return `${name}(${ranges.join(",")})`;
    const terms = cellsIn(print, x, area).map((term) => bracketed(term, PRECEDENCE.sum));
    return seriesText(terms, " + ", print.notation);
  },
};

export function rowTotals(x: Node): Node {
  return node(TOTAL, [x], { rows: x.rows, columns: ONE }, { over: "row" });
}

export function total(x: Node): Node {
  return node(TOTAL, [x], { rows: ONE, columns: ONE }, { over: "all" });
}

export interface Maximum {
  /** Its value, or its place from 1. Of equal values, the first wins. */
  gives: "value" | "place";
  /** If set, each row is read only as far as this lower triangle of ones reaches. */
  causalMask?: Node;
  /** The node that holds each maximum's place, for the gradient to use. */
  winners?: Node;
}

function visibleLength({ operands: [x], attributes }: Node<Maximum>, row: number): number {
  return attributes.causalMask ? (row % x.columns.size) + 1 : x.columns.size;
}

export const MAXIMUM: Operation<Maximum> = {
  name: "maximum",
  value: ([x], result) =>
    x.map((whole, row) => {
      const values = whole.slice(0, visibleLength(result, row));
      return [result.attributes.gives === "value" ? maximum(values) : values.indexOf(maximum(values)) + 1];
    }),
  gradient: (error, { operands: [x], attributes }) =>
    multiply(error, oneHot(attributes.winners ?? rowMaxima(x, { ...attributes, gives: "place" }), x.columns)),
  text({ notation, text }, { operands: [x], attributes: { gives, causalMask } }) {
    if (notation === "formula") return undefined;
    if (notation === "maths")
      return `${gives === "value" ? "max" : "argmax"}(${text(x)}${causalMask ? " not masked" : ""})`;
    const module = moduleOf(notation);
    const seen = causalMask
      ? `${module}.where(${text(causalMask)} == 1, ${text(x)}, -${module}.inf)`
      : bracketed(text(x));
    if (gives === "place") return `${seen}.argmax(1)[:, None] + 1`;
    return notation === "torch" ? `${seen}.max(1, keepdim=True).values` : `${seen}.max(axis=1, keepdims=True)`;
  },
  cell(print, result, row) {
    const [x] = result.operands;
    const area = { row, column: 0, rows: 1, columns: visibleLength(result, row) };
    const cells = print.range(x, area) ?? seriesText(cellsIn(print, x, area), ", ", print.notation);
    if (result.attributes.gives === "value") return `${print.notation === "maths" ? "max" : "MAX"}(${cells})`;
    return print.notation === "maths" ? `the place of the largest of ${cells}` : `MATCH(MAX(${cells}),${cells},0)`;
  },
};

export function rowMaxima(x: Node, options: Partial<Maximum> = {}): Node {
  return node(MAXIMUM, [x], { rows: x.rows, columns: ONE }, { gives: "value", ...options });
}
