// Operations that go cell by cell. A single row or column is broadcast, as it is in Excel and NumPy.
import { build, map, type Matrix } from "../../../core/matrix";
import type { Axis } from "../axis";
import { type FunctionName, FUNCTIONS, type ScalarFunction } from "../functions";
import { isInline, type Node, node, type Operation, type Printer } from "../node";
import { bracketed, moduleOf, PRECEDENCE } from "../text";
import { CONSTANT, constant } from "./leaves";

export interface Applied {
  name: FunctionName;
  /** Whether it is that function's derivative that is applied. */
  isDerivative: boolean;
}

export function functionOf({ name, isDerivative }: Applied): ScalarFunction {
  return isDerivative ? FUNCTIONS[name].derivative! : FUNCTIONS[name];
}

function appliedText({ notation, isPlain }: Printer, applied: Applied, bare: string): string {
  const { formula, plainFormula = formula, maths, python } = functionOf(applied);
  if (notation === "formula") return (isPlain ? plainFormula : formula)(bracketed(bare), bare);
  return notation === "maths" ? maths(bracketed(bare), bare) : python(bracketed(bare), bare, moduleOf(notation));
}

export const APPLY: Operation<Applied> = {
  name: "apply",
  value: ([x], { attributes }) => map(x, functionOf(attributes).value),
  gradient(error, applied) {
    if (applied.attributes.name === "negate") return negate(error);
    return applied.attributes.name === "linear" ? error : multiply(error, derivativeOf(applied));
  },
  magnitude([sizes], { attributes }) {
    const { value, magnitude = (size: number) => Math.abs(value(size)) } = functionOf(attributes);
    return map(sizes, magnitude);
  },
  text: (print, { operands: [x], attributes }) => appliedText(print, attributes, print.text(x)),
  cell: (print, { operands: [x], attributes }, row, column) =>
    appliedText(print, attributes, print.cell(x, row, column)),
};

export function apply(name: FunctionName, x: Node): Node<Applied> {
  return node(APPLY, [x], x, { name, isDerivative: false });
}

/** The derivative of an applied function, at each cell. */
export function derivativeOf(applied: Node<Applied>): Node {
  const { name } = applied.attributes;
  const { derivative } = FUNCTIONS[name];
  if (!derivative) throw new Error(`No gradient goes back through ${name}.`);
  return node(APPLY, [derivative.of === "value" ? applied : applied.operands[0]], applied, {
    name,
    isDerivative: true,
  });
}

/** What `x` is the negative of, if it is written as one. */
function negated(x: Node): Node | undefined {
  return isInline(x, APPLY) && x.attributes.name === "negate" ? x.operands[0] : undefined;
}

export function negate(x: Node): Node {
  return negated(x) ?? apply("negate", x);
}

interface Operator {
  value(a: number, b: number): number;
  magnitude?(a: number, b: number): number;
  gradient?(error: Node, result: Node, operand: number): Node;
  /** In a formula, in maths and in Python. */
  signs: [string, string, string];
  precedence: number;
}

const OPERATOR_RECORDS = {
  add: { value: (a, b) => a + b, gradient: (error) => error, signs: ["+", " + ", " + "], precedence: PRECEDENCE.sum },
  subtract: {
    value: (a, b) => a - b,
    magnitude: (a, b) => a + b,
    gradient: (error, _, operand): Node => (operand === 0 ? error : negate(error)),
    signs: ["-", " − ", " - "],
    precedence: PRECEDENCE.sum,
  },
  multiply: {
    value: (a, b) => a * b,
    gradient: (error, { operands }, operand): Node => multiply(error, operands[1 - operand]),
    signs: ["*", " × ", " * "],
    precedence: PRECEDENCE.product,
  },
  divide: {
    value: (a, b) => a / b,
    gradient: (error, result, operand): Node =>
      divide(operand === 0 ? error : negate(multiply(error, result)), result.operands[1]),
    signs: ["/", " / ", " / "],
    precedence: PRECEDENCE.product,
  },
  power: { value: (a, b) => a ** b, signs: ["^", "^", " ** "], precedence: PRECEDENCE.atom },
  /** `a` where the mask `b` is 1, and otherwise 0, even if `a` overflows. */
  mask: {
    value: (a, b) => (b === 1 ? a : 0),
    gradient: (error, { operands }): Node => masked(error, operands[1]),
    signs: ["", "", ""],
    precedence: PRECEDENCE.condition,
  },
} satisfies Record<string, Operator>;

export type OperatorName = keyof typeof OPERATOR_RECORDS;
const OPERATORS: Record<OperatorName, Operator> = OPERATOR_RECORDS;

function broadcast([a, b]: readonly Matrix[], join: (a: number, b: number) => number): Matrix {
  const at = (x: Matrix, row: number, column: number): number =>
    x[x.length === 1 ? 0 : row][x[0].length === 1 ? 0 : column];
  return build(Math.max(a.length, b.length), Math.max(a[0].length, b[0].length), (row, column) =>
    join(at(a, row, column), at(b, row, column)),
  );
}

function joinedText({ notation }: Printer, result: Node<{ operator: OperatorName }>, [a, b]: string[]): string {
  const { operator } = result.attributes;
  if (operator === "mask") {
    if (notation === "maths") return `${a} where ${b} is 1`;
    return notation === "formula" ? `IF(${b}=1,${a},0)` : `${moduleOf(notation)}.where(${b} == 1, ${a}, 0.0)`;
  }
  const { signs, precedence } = OPERATORS[operator];
  const [left, right] = result.operands;
  // Where Excel's power underflows to 0, LibreOffice's is an error. By the cap it is below e⁻¹⁰⁰ already.
  if (notation === "formula" && operator === "power" && Number(a) < 1)
    return `${a}^MIN(${b},${Math.round(100 / (1 - Number(a)))})`;
  if (notation === "maths" && operator === "divide" && isInline(right, CONSTANT) && b === "2" && a.startsWith("Σ"))
    return `½ ${a}`;
  // Outside a formula, a matrix product looks as tight as ×, so it can follow only a single number without brackets.
  const associates = operator === "add" || (operator === "multiply" && (left.rows.of === "one" || !/[·@]/.test(b)));
  const tighter = Math.min(precedence + 1, PRECEDENCE.atom);
  const second = /^[-−]/.test(b) ? `(${b})` : bracketed(b, associates ? precedence : tighter);
  return bracketed(a, precedence) + signs[notation === "formula" ? 0 : notation === "maths" ? 1 : 2] + second;
}

export const ARITHMETIC: Operation<{ operator: OperatorName }> = {
  name: "arithmetic",
  value: (operands, { attributes }) => broadcast(operands, OPERATORS[attributes.operator].value),
  gradient(error, result, operand) {
    const { gradient } = OPERATORS[result.attributes.operator];
    if (!gradient) throw new Error(`No gradient goes back through ${result.attributes.operator}.`);
    return gradient(error, result, operand);
  },
  magnitude(operands, { attributes }) {
    const { value, magnitude = value } = OPERATORS[attributes.operator];
    return broadcast(operands, magnitude);
  },
  text: (print, result) => joinedText(print, result, result.operands.map(print.text)),
  cell: (print, result, row, column) =>
    joinedText(
      print,
      result,
      result.operands.map((x) => print.cell(x, x.rows.size === 1 ? 0 : row, x.columns.size === 1 ? 0 : column)),
    ),
};

function arithmetic(operator: OperatorName, left: Node | number, right: Node | number): Node {
  const [a, b] = [left, right].map((x) => (typeof x === "number" ? constant(x) : x));
  const longer = (first: Axis, second: Axis): Axis => (first.of === "one" ? second : first);
  const axes = { rows: longer(a.rows, b.rows), columns: longer(a.columns, b.columns) };
  return node(ARITHMETIC, [a, b], axes, { operator });
}

// A minus sign moves outwards until it meets a sum, so that W − rate × (−x) reads W + rate × x.

export function add(a: Node | number, b: Node | number): Node {
  const positive = typeof b !== "number" && negated(b);
  return positive ? arithmetic("subtract", a, positive) : arithmetic("add", a, b);
}

export function subtract(a: Node | number, b: Node | number): Node {
  const positive = typeof b !== "number" && negated(b);
  return positive ? arithmetic("add", a, positive) : arithmetic("subtract", a, b);
}

export function multiply(a: Node | number, b: Node | number): Node {
  const positive = typeof b !== "number" && negated(b);
  return positive ? negate(multiply(a, positive)) : arithmetic("multiply", a, b);
}

export function divide(a: Node, b: Node | number): Node {
  const positive = negated(a);
  return positive ? negate(divide(positive, b)) : arithmetic("divide", a, b);
}

export function power(base: number, exponent: Node): Node {
  return arithmetic("power", base, exponent);
}

export function masked(values: Node, mask: Node): Node {
  return arithmetic("mask", values, mask);
}

export function isOperator(x: Node, operator: OperatorName): boolean {
  return x.operation === ARITHMETIC && (x as Node<{ operator: OperatorName }>).attributes.operator === operator;
}

export function isApplied(x: Node, name: FunctionName): boolean {
  if (x.operation !== APPLY) return false;
  const { attributes } = x as Node<Applied>;
  return attributes.name === name && !attributes.isDerivative;
}
