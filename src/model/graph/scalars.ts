// The functions of one number at a time that preparation and ranges need, and that training does not.
import { build } from "../../core/matrix";
import { type Node, node, type Printer } from "../../network/graph/node";
import { constant } from "../../network/graph/operations/leaves";
import type { ModelOperation, OnnxPrinter } from "./nodes";

interface Scalar {
  value(...numbers: number[]): number;
  formula(...texts: string[]): string;
  /** The formula for whole rows at once, if there is one. */
  array?(...texts: string[]): string;
  python(...texts: string[]): string;
  onnx(print: OnnxPrinter, ...tensors: string[]): string;
}

const call =
  (name: string) =>
  (...texts: string[]): string =>
    `${name}(${texts.join(name.startsWith("np.") ? ", " : ",")})`;

function plain(value: Scalar["value"], formula: string, python: string, onnx: string): Scalar {
  return { value, formula: call(formula), python: call(python), onnx: (print, ...xs) => print.node(onnx, xs) };
}

function comparison(holds: (a: number, b: number) => boolean, sign: string, onnx: string): Scalar {
  const formula = (a: string, b: string): string => `(${a}${sign}${b})*1`;
  return {
    value: (a, b) => Number(holds(a, b)),
    ...{ formula, array: formula },
    python: (a, b) => `(${a} ${sign === "=" ? "==" : sign} ${b}) * 1.0`,
    onnx: (print, a, b) => print.cast(print.node(onnx, [a, b]), "double"),
  };
}

/** ONNX Runtime's Floor takes only float32. */
function onnxFloor(print: OnnxPrinter, x: string): string {
  const nearest = print.node("Round", [x]);
  return print.node("Sub", [nearest, print.cast(print.node("Greater", [nearest, x]), "double")]);
}

const onnxClamp = (print: OnnxPrinter, x: string, low: string, high: string): string =>
  print.node("Min", [print.node("Max", [x, low]), high]);

const RECORDS = {
  abs: { ...plain(Math.abs, "ABS", "np.abs", "Abs"), array: call("ABS") },
  sign: plain(Math.sign, "SIGN", "np.sign", "Sign"),
  min: plain(Math.min, "MIN", "np.minimum", "Min"),
  max: plain(Math.max, "MAX", "np.maximum", "Max"),
  sin: plain(Math.sin, "SIN", "np.sin", "Sin"),
  cos: {
    ...plain(Math.cos, "COS", "np.cos", "Cos"),
    // ONNX Runtime's Cos takes only float32.
    onnx: (print, x) => print.node("Sin", [print.node("Add", [x, print.scalar(Math.PI / 2)])]),
  },
  floor: { value: Math.floor, formula: call("INT"), python: call("np.floor"), onnx: onnxFloor },
  round: {
    value: Math.round,
    formula: (x) => `ROUND(${x},0)`,
    python: (x) => `np.floor(${x} + 0.5)`,
    onnx: (print, x) => onnxFloor(print, print.node("Add", [x, print.scalar(0.5)])),
  },
  /** Never negative. */
  modulo: {
    value: (x, divisor) => x - divisor * Math.floor(x / divisor),
    formula: call("MOD"),
    python: call("np.mod"),
    onnx: (print, x, divisor) =>
      print.node("Sub", [x, print.node("Mul", [onnxFloor(print, print.node("Div", [x, divisor])), divisor])]),
  },
  /** (x, low, high) */
  clamp: {
    value: (x, low, high) => Math.max(low, Math.min(high, x)),
    formula: (x, low, high) => `MEDIAN(${low},${x},${high})`,
    python: call("np.clip"),
    onnx: onnxClamp,
  },
  /** (x, from, to): −0.5 up to `from`, rising evenly to 0.5 at `to`. */
  ramp: {
    value: (x, from, to) => Math.max(0, Math.min(1, (x - from) / (to - from))) - 0.5,
    formula: (x, from, to) => `MEDIAN(0,(${x}-${from})/(${to}-${from}),1)-0.5`,
    array: (x, from, to) => `(ABS(${x}-${from})-ABS(${x}-${to}))/(${to}-${from})/2`,
    python: (x, from, to) => `np.clip((${x} - ${from}) / (${to} - ${from}), 0, 1) - 0.5`,
    onnx(print, x, from, to) {
      const share = print.node("Div", [print.node("Sub", [x, from]), print.node("Sub", [to, from])]);
      return print.node("Sub", [onnxClamp(print, share, print.scalar(0), print.scalar(1)), print.scalar(0.5)]);
    },
  },
  // Each gives 1 or 0.
  above: comparison((a, b) => a > b, ">", "Greater"),
  atLeast: comparison((a, b) => a >= b, ">=", "GreaterOrEqual"),
  equal: comparison((a, b) => a === b, "=", "Equal"),
  /** (x, fill): `fill` where x is blank, or was calculated from a blank. */
  fill: {
    value: (x, fill) => (Number.isNaN(x) ? fill : x),
    formula: call("IFERROR"),
    python: (x, fill) => `_filled(${x}, ${fill})`,
    onnx: (print, x, fill) => print.node("Where", [print.node("IsNaN", [x]), fill, x]),
  },
  /** 1 where a cell holds something that is no number. Everything but a formula refuses such a cell before this. */
  unreadable: {
    value: () => 0,
    formula: (x) => `ISERR(${x})*1`,
    python: () => "0.0",
    onnx: (print) => print.scalar(0),
  },
  /** x itself. Users type in its cell, so a formula gives #N/A if it is no probability, and not a wrong class. */
  probability: {
    value: (x) => x,
    formula: (x) => `IF(${x}=MEDIAN(0,${x},1),${x},NA())`,
    python: (x) => x,
    onnx: (_, x) => x,
  },
} satisfies Record<string, Scalar>;

type ScalarName = keyof typeof RECORDS;
const SCALARS: Record<ScalarName, Scalar> = RECORDS;

function textOf({ notation, text }: Printer, { operands, attributes }: Node<ScalarName>): string | undefined {
  const { array, python } = SCALARS[attributes];
  return (notation === "formula" ? array : python)?.(...operands.map(text));
}

const SCALAR: ModelOperation<ScalarName> = {
  name: "scalar",
  value(operands, { attributes, columns }) {
    const numbers = operands.map(() => 0);
    return build(Math.max(...operands.map(({ length }) => length)), columns.size, (row, column) => {
      operands.forEach((x, k) => (numbers[k] = x[x.length === 1 ? 0 : row][x[0].length === 1 ? 0 : column]));
      return SCALARS[attributes].value(...numbers);
    });
  },
  text: textOf,
  cell: (print, { operands, attributes }, _, column) =>
    SCALARS[attributes].formula(...operands.map((x) => print.cell(x, 0, x.columns.size === 1 ? 0 : column))),
  lambda(print, { operands, attributes, columns }) {
    if (attributes !== "ramp" || columns.size === 1) return undefined;
    // Unlike the form with ABS, this keeps its precision far outside the ramp.
    const body = "IF(x<=from,-0.5,IF(x>=to,0.5,(x-from)/(to-from)-0.5))";
    return `${print.helper("ramps", ["x", "from", "to"], body)}(${operands.map(print.text).join()})`;
  },
  python: `def _filled(values, fill):
    return np.where(np.isnan(values), fill, values)`,
  onnx: (print, { operands, attributes }) => SCALARS[attributes].onnx(print, ...operands.map(print.of)),
};

/** A single number stands for all of another operand's. */
export function scalar(name: ScalarName, ...given: (Node | number)[]): Node {
  const operands = given.map((x) => (typeof x === "number" ? constant(x) : x));
  const longest = (axis: "rows" | "columns"): Node[typeof axis] =>
    (operands.find((x) => x[axis].of !== "one") ?? operands[0])[axis];
  return node(SCALAR, operands, { rows: longest("rows"), columns: longest("columns") }, name);
}
