// The operations that start a graph: given numbers, constants and fixed patterns.
import { build } from "../../../core/matrix";
import { type Axes, type Axis, ONE } from "../axis";
import { type CellPrinter, type Label, type Labelled, type Node, node, type Operation } from "../node";
import { bracketed, isPython, moduleOf } from "../text";

function unprintable({ label }: Node): never {
  throw new Error(`${label?.name} is given, and has no value here.`);
}

/** Numbers from outside: the rows, a parameter, a mask, the rate or an optimizer's state. */
export const GIVEN: Operation = {
  name: "given",
  value: (_, given) => unprintable(given),
  text: (_, given) => unprintable(given),
  cell: (_, given) => unprintable(given),
};

export function given(label: Label, axes: Axes): Labelled {
  return { ...node(GIVEN, [], axes, undefined), label: { ...label, kind: "given" } };
}

interface Constant {
  value: number;
  /** The block whose rows it counts, so that a formula follows when rows are added. */
  rowsOf?: Node;
  /** What an equation calls that count. */
  symbol?: string;
}

function numberText(value: number): string {
  return value !== 0 && Math.abs(value) < 1e-4 ? value.toExponential().toUpperCase() : String(value);
}

export const CONSTANT: Operation<Constant> = {
  name: "constant",
  value: (_, { attributes }) => [[attributes.value]],
  text(print, { attributes: { value, rowsOf, symbol } }) {
    if (!rowsOf) return numberText(value);
    if (print.notation === "maths") return symbol;
    return `${isPython(print.notation) ? "len" : "ROWS"}(${print.text(rowsOf)})`;
  },
  cell: (_, { attributes }) => numberText(attributes.value),
};

export function constant(value: number): Node<Constant> {
  return node(CONSTANT, [], { rows: ONE, columns: ONE }, { value });
}

export function rowCount(block: Node, symbol = "n"): Node<Constant> {
  return { ...constant(block.rows.size), attributes: { value: block.rows.size, rowsOf: block, symbol } };
}

/** Each example's square of rows has 1 on its diagonal, or also below it. `ones` is a column of them. */
type Pattern = "diagonal" | "triangle" | "ones";

export const PATTERN: Operation<{ pattern: Pattern }> = {
  name: "pattern",
  value: (_, { rows, columns, attributes: { pattern } }) =>
    build(rows.size, columns.size, (row, column) =>
      Number(pattern === "diagonal" ? column === row % columns.size : column <= row % columns.size),
    ),
  text({ notation }, { rows, columns, attributes: { pattern } }) {
    if (notation === "formula") return undefined;
    if (notation === "maths")
      return { diagonal: "1 at its own step", triangle: "1 up to its own step", ones: "1" }[pattern];
    const [module, size] = [moduleOf(notation), columns.size];
    if (pattern === "ones") return `${module}.ones((${rows.size}, 1))`;
    const square =
      pattern === "diagonal" ? `${module}.eye(${size})` : `${module}.tril(${module}.ones((${size}, ${size})))`;
    return rows.size === size ? square : `${module}.tile(${square}, (${rows.size / size}, 1))`;
  },
  cell({ notation }, { columns, attributes: { pattern } }, row, column) {
    if (pattern === "ones") return "1";
    const [left, right] = [column + 1, (row % columns.size) + 1];
    if (notation === "maths") return `1 if ${left} ${pattern === "diagonal" ? "=" : "≤"} ${right}, else 0`;
    return `IF(${left}${pattern === "diagonal" ? "=" : "<="}${right},1,0)`;
  },
};

export function pattern(shape: Exclude<Pattern, "ones">, axes: Axes): Node {
  return node(PATTERN, [], axes, { pattern: shape });
}

export function ones(rows: Axis): Node {
  return node(PATTERN, [], { rows, columns: ONE }, { pattern: "ones" });
}

/** A formula gives 0 as 0 × a cell, since the check would take a bare 0 for a typed number. */
export function zeroCell(print: CellPrinter, like: Node): string {
  return print.notation === "maths" ? "0" : `0*${bracketed(print.cell(like, 0, 0))}`;
}
