// The same numbers in the same order, in rows of another length.
import { build } from "../../../core/matrix";
import type { Axes } from "../axis";
import { isInline, type Node, node, type Operation } from "../node";
import { bracketed, isPython } from "../text";
import { PRODUCT, product } from "./product";

/** Whether it only turns a column into a row, or a row into a column. */
function isTranspose(from: Axes, to: Axes): boolean {
  return from.rows.size === to.columns.size && (from.rows.size === 1 || from.columns.size === 1);
}

export const RESHAPE: Operation = {
  name: "reshape",
  value([x], { rows, columns }) {
    const values = x.flat();
    return build(rows.size, columns.size, (row, column) => values[row * columns.size + column]);
  },
  gradient(error, result) {
    const [x] = result.operands;
    if (!isTranspose(x, result) || !isInline(error, PRODUCT) || error.attributes.groups > 1) return reshape(error, x);
    // (A · B)ᵀ = Bᵀ · Aᵀ
    const [{ transposeLeft, transposeRight }, [left, right]] = [error.attributes, error.operands];
    return product(right, left, { transposeLeft: !transposeRight, transposeRight: !transposeLeft });
  },
  text({ notation, text }, result) {
    const [x] = result.operands;
    const turns = isTranspose(x, result);
    if (isPython(notation)) return `${bracketed(text(x))}.${turns ? "T" : `reshape(-1, ${result.columns.size})`}`;
    if (notation === "maths") return turns ? `${bracketed(text(x))}ᵀ` : `reshape(${text(x)})`;
    // Excel has no general array form before WRAPROWS.
    return turns ? `TRANSPOSE(${text(x)})` : x.rows.size === result.rows.size ? text(x) : undefined;
  },
  cell(print, { operands: [x], columns }, row, column) {
    const index = row * columns.size + column;
    return print.cell(x, Math.floor(index / x.columns.size), index % x.columns.size);
  },
};

export function reshape(x: Node, axes: Axes): Node {
  return node(RESHAPE, [x], axes, undefined);
}

export function transposed(vector: Node): Node {
  return reshape(vector, { rows: vector.columns, columns: vector.rows });
}
