// Copying cells by a list of indices, and adding the copies back. Each is the other's gradient.
import { build, type Matrix } from "../../../core/matrix";
import { type Axes, cellCount } from "../axis";
import { type CellPrinter, type Node, node, type Operation } from "../node";
import { bracketed, PRECEDENCE, seriesText } from "../text";
import { zeroCell } from "./leaves";

/** Every example is gathered alike. Its cells are counted along its rows. */
export interface Gathering {
  examples: number;
  /** For each cell of one example's copy, the cell that it comes from, or −1 for a 0. It may be long, so it is lazy. */
  indices(): readonly number[];
  /** A Python expression for those indices. */
  python: string;
  /** How many neighbouring copies belong to one pixel. */
  channels: number;
  /** What the copies are called: "patches". */
  noun: string;
}

function cellAt(print: CellPrinter, x: Node, index: number): string {
  return print.cell(x, Math.floor(index / x.columns.size), index % x.columns.size);
}

function filled({ rows, columns }: Axes, values: ArrayLike<number>): Matrix {
  return build(rows.size, columns.size, (row, column) => values[row * columns.size + column]);
}

export const GATHER: Operation<Gathering> = {
  name: "gather",
  value([x], result) {
    const [values, indices] = [x.flat(), result.attributes.indices()];
    const length = values.length / result.attributes.examples;
    const copies = Array.from({ length: result.attributes.examples }, (_, example) =>
      indices.map((index) => (index < 0 ? 0 : values[example * length + index])),
    );
    return filled(result, copies.flat());
  },
  gradient: (error, { operands: [x], attributes }) => node(SCATTER, [error], x, attributes),
  text({ notation, text }, { operands: [x], attributes: { examples, python, noun }, columns }) {
    if (notation === "formula") return undefined;
    if (notation === "maths") return `${noun}(${text(x)})`;
    return `gather(${bracketed(text(x))}.reshape(${examples}, -1), ${python}).reshape(-1, ${columns.size})`;
  },
  cell(print, { operands: [x], attributes, columns }, row, column) {
    const [indices, cell] = [attributes.indices(), row * columns.size + column];
    const index = indices[cell % indices.length];
    if (index < 0) return zeroCell(print, x);
    return cellAt(print, x, (Math.floor(cell / indices.length) * cellCount(x)) / attributes.examples + index);
  },
};

const inverses = new WeakMap<Gathering, Map<number, number[]>>();

/** The cells of one example's copy that come from one of its cells. */
export function copiesOf(gathering: Gathering, index: number): number[] {
  let inverse = inverses.get(gathering);
  if (!inverse) {
    inverses.set(gathering, (inverse = new Map()));
    for (const [copy, source] of gathering.indices().entries())
      inverse.set(source, [...(inverse.get(source) ?? []), copy]);
  }
  return inverse.get(index) ?? [];
}

export const SCATTER: Operation<Gathering> = {
  name: "scatter",
  value([copies], result) {
    const [indices, totals] = [result.attributes.indices(), new Float64Array(cellCount(result))];
    const length = totals.length / result.attributes.examples;
    copies.flat().forEach((value, cell) => {
      const index = indices[cell % indices.length];
      if (index >= 0) totals[Math.floor(cell / indices.length) * length + index] += value;
    });
    return filled(result, totals);
  },
  gradient: (error, { operands: [copies], attributes }) => gather(error, copies, attributes),
  text({ notation, text }, result) {
    const [[copies], { examples, python, noun }] = [result.operands, result.attributes];
    if (notation === "formula") return undefined;
    if (notation === "maths") return `Σ over ${noun}(${text(copies)})`;
    const call = `scatter(${bracketed(text(copies))}.reshape(${examples}, -1), ${python}, ${cellCount(result) / examples})`;
    return `${call}.reshape(-1, ${result.columns.size})`;
  },
  cell(print, result, row, column) {
    const [[copies], gathering] = [result.operands, result.attributes];
    const [cell, length] = [row * result.columns.size + column, cellCount(result) / gathering.examples];
    const first = Math.floor(cell / length) * gathering.indices().length;
    const terms = copiesOf(gathering, cell % length).map((copy) =>
      bracketed(cellAt(print, copies, first + copy), PRECEDENCE.sum),
    );
    return terms.length > 0 ? seriesText(terms, " + ", print.notation) : zeroCell(print, copies);
  },
};

export function gather(x: Node, axes: Axes, gathering: Gathering): Node {
  return node(GATHER, [x], axes, gathering);
}
