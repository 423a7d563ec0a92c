// The matrix product.
import type { Area } from "../../../core/cells";
import { type Matrix, multiply as matrixProduct, transpose } from "../../../core/matrix";
import { type Axis, cellCount } from "../axis";
import { type CellPrinter, type Node, node, type Operation, type Printer } from "../node";
import { bracketed, indexes, isPython, PRECEDENCE, seriesText } from "../text";
import { divide, isOperator } from "./elementwise";

export interface Product {
  transposeLeft: boolean;
  transposeRight: boolean;
  /** Both operands' rows fall into this many equal runs, and each run is multiplied only by its own partner. */
  groups: number;
}

/** Row or column `place` of the run of rows that starts at `first`. */
function line(operand: Node, isDown: boolean, first: number, place: number, length: number): Area {
  return isDown
    ? { row: first, column: place, rows: length, columns: 1 }
    : { row: first + place, column: 0, rows: 1, columns: operand.columns.size };
}

/** The cells of each operand that meet in one cell of the product. */
function linesOf({ operands, attributes, rows }: Node<Product>, row: number, column: number): Area[] {
  const { transposeLeft, transposeRight, groups } = attributes;
  const run = rows.size / groups;
  return operands.map((operand, side) => {
    const length = operand.rows.size / groups;
    const isDown = side === 0 ? transposeLeft : !transposeRight;
    return line(operand, isDown, Math.floor(row / run) * length, side === 0 ? row % run : column, length);
  });
}

function termsOf(print: CellPrinter, [left, right]: readonly Node[], areas: Area[]): string {
  const factor = (operand: Node, { row, column, rows }: Area, k: number): string =>
    bracketed(print.cell(operand, row + (rows > 1 ? k : 0), column + (rows > 1 ? 0 : k)), PRECEDENCE.product);
  const terms = indexes(areas[0].rows * areas[0].columns).map((k) => {
    const factors = [factor(left, areas[0], k), factor(right, areas[1], k)];
    return (right.label?.kind === "ones" ? factors.slice(0, 1) : factors).join(
      print.notation === "maths" ? " × " : "*",
    );
  });
  return seriesText(terms, " + ", print.notation);
}

function pythonText(print: Printer, { operands, attributes, columns }: Node<Product>): string {
  const { transposeLeft, transposeRight, groups } = attributes;
  const [left, right] = operands.map((operand, side) => {
    const [text, isTransposed] = [bracketed(print.text(operand)), side === 0 ? transposeLeft : transposeRight];
    if (groups === 1) return isTransposed ? `${text}.T` : text;
    return `${text}.reshape(${groups}, -1, ${operand.columns.size})${isTransposed ? ".swapaxes(1, 2)" : ""}`;
  });
  return groups === 1 ? `${left} @ ${right}` : `(${left} @ ${right}).reshape(-1, ${columns.size})`;
}

export const PRODUCT: Operation<Product> = {
  name: "product",
  value([left, right], { attributes: { transposeLeft, transposeRight, groups } }) {
    const run = (x: Matrix, group: number, isTransposed: boolean): Matrix => {
      const rows = x.slice((group * x.length) / groups, ((group + 1) * x.length) / groups);
      return isTransposed ? transpose(rows) : rows;
    };
    return indexes(groups).flatMap((group) =>
      matrixProduct(run(left, group, transposeLeft), run(right, group, transposeRight)),
    );
  },
  gradient(error, { operands: [left, right], attributes: { transposeLeft, transposeRight, groups } }, operand) {
    const times = (a: Node, first: boolean, b: Node, second: boolean): Node =>
      product(a, b, { transposeLeft: first, transposeRight: second, groups });
    if (operand === 0)
      return transposeLeft ? times(right, transposeRight, error, true) : times(error, false, right, !transposeRight);
    return transposeRight ? times(error, true, left, transposeLeft) : times(left, !transposeLeft, error, false);
  },
  text(print, result) {
    if (isPython(print.notation)) return pythonText(print, result);
    const { operands, attributes } = result;
    const turns = [attributes.transposeLeft, attributes.transposeRight];
    if (print.notation === "maths") {
      if (operands[1].label?.kind === "ones") return `Σ ${bracketed(print.text(operands[0]), PRECEDENCE.product)}`;
      return operands.map((operand, side) => bracketed(print.text(operand)) + (turns[side] ? "ᵀ" : "")).join(" · ");
    }
    // One MMULT would let the examples see each other.
    if (attributes.groups > 1) return undefined;
    const texts = operands.map((operand, side) =>
      turns[side] ? `TRANSPOSE(${print.text(operand)})` : print.text(operand),
    );
    return `MMULT(${texts.join(",")})`;
  },
  cell(print, result, row, column) {
    const areas = linesOf(result, row, column);
    const [left, right] = result.operands.map((operand, side) => print.range(operand, areas[side]));
    if (!left || !right || areas[0].rows * areas[0].columns === 1) return termsOf(print, result.operands, areas);
    if (areas[0].rows === areas[1].rows) return `SUMPRODUCT(${left},${right})`;
    // SUMPRODUCT makes one number of MMULT's array, in a cell that is not an array formula.
    return `SUMPRODUCT(MMULT(${areas[0].rows === 1 ? `${left},${right}` : `${right},${left}`}))`;
  },
};

export function product(left: Node, right: Node, options: Partial<Product> = {}): Node {
  // A common divisor goes outside, which leaves the operands as ranges.
  const scaled = [left, right].find((x) => !x.label && isOperator(x, "divide") && cellCount(x.operands[1]) === 1);
  if (scaled) {
    const [a, b] = [left, right].map((x) => (x === scaled ? x.operands[0] : x));
    return divide(product(a, b, options), scaled.operands[1]);
  }
  const { transposeLeft = false, transposeRight = false, groups = 1 } = options;
  const counted = (size: number): Axis => ({ of: "positions", size });
  const rows = !transposeLeft ? left.rows : groups === 1 ? left.columns : counted(groups * left.columns.size);
  const columns = !transposeRight ? right.columns : groups === 1 ? right.rows : counted(right.rows.size / groups);
  return node(PRODUCT, [left, right], { rows, columns }, { transposeLeft, transposeRight, groups });
}

/** x · Wᵀ, for weights with a row for each unit. */
export function weighed(x: Node, weights: Node): Node {
  return product(x, weights, { transposeRight: true });
}
