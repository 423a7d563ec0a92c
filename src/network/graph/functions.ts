// The functions that are applied cell by cell, each with its derivative.
import { bracketed, PRECEDENCE } from "./text";

export const LEAK = 0.01;
/** The two constants of GELU's tanh form: √(2/π) × (x + 0.044715 x³). */
export const GELU = { scale: Math.sqrt(2 / Math.PI), cubic: 0.044715 } as const;

/** Each text takes its argument already in brackets, if it needs any, and then as it stands. */
type Text = (x: string, bare: string) => string;

export interface ScalarFunction {
  value(x: number): number;
  /** The size of what goes into its value, from the size of its argument. By default, the value's own. */
  magnitude?(size: number): number;
  formula: Text;
  /** What a beginner would type, where `formula` guards against overflow. */
  plainFormula?: Text;
  /** Where `formula` has an IF: the same with none, since only an array formula applies IF to a whole array. */
  branchlessFormula?: Text;
  maths: Text;
  /** `module` is np or torch. */
  python(x: string, bare: string, module: string): string;
}

export interface Differentiable extends ScalarFunction {
  /** `of` says whether it is written in terms of the function's argument or of its value. */
  derivative?: ScalarFunction & { of: "argument" | "value" };
  /** Whether the derivative jumps at 0. */
  hasCorner?: boolean;
}

const atMostOne = (size: number): number => Math.min(1, size);
const one = (): number => 1;

/** `high` above 0, and otherwise `low`. */
function stepBetween(low: number, high: number): ScalarFunction {
  return {
    value: (x) => (x > 0 ? high : low),
    magnitude: one,
    formula: (_, x) => `IF(${x}>0,${high},${low})`,
    maths: (_, x) => `${high} if ${x} > 0, else ${low}`,
    python: (_, x, module) => `${module}.where(${x} > 0, ${high.toFixed(1)}, ${low || "0.0"})`,
  };
}

function geluTanh(x: number): number {
  return Math.tanh(GELU.scale * (x + GELU.cubic * x ** 3));
}

const GELU_TANH = {
  formula: (x: string) => `TANH(SQRT(2/PI())*(${x}+${GELU.cubic}*${x}^3))`,
  python: (x: string, module: string) => `${module}.tanh((2 / ${module}.pi) ** 0.5 * (${x} + ${GELU.cubic} * ${x}**3))`,
};
const GELU_SQUARE = Number((3 * GELU.cubic).toPrecision(12));

const RECORDS = {
  sigmoid: {
    value: (x) => 1 / (1 + Math.exp(-x)),
    magnitude: atMostOne,
    // Excel's EXP gives #NUM! above 709.78.
    formula: (x, bare) => `IF(${bare}<-700,0,1/(1+EXP(-${x})))`,
    plainFormula: (x) => `1/(1+EXP(-${x}))`,
    branchlessFormula: (x) => `(1+TANH(${x}/2))/2`,
    maths: (x) => `1 / (1 + exp(−${x}))`,
    python: (x, bare, module) => (module === "torch" ? `torch.sigmoid(${bare})` : `1 / (1 + np.exp(-${x}))`),
    derivative: {
      of: "value",
      value: (y) => y * (1 - y),
      magnitude: one,
      formula: (y) => `${y}*(1-${y})`,
      maths: (y) => `${y} × (1 − ${y})`,
      python: (y) => `${y} * (1 - ${y})`,
    },
  },
  tanh: {
    value: Math.tanh,
    magnitude: atMostOne,
    formula: (_, x) => `TANH(${x})`,
    maths: (_, x) => `tanh(${x})`,
    python: (_, x, module) => `${module}.tanh(${x})`,
    derivative: {
      of: "value",
      value: (y) => 1 - y * y,
      magnitude: one,
      formula: (y) => `1-${y}^2`,
      maths: (y) => `1 − ${y}²`,
      python: (y) => `1 - ${y}**2`,
    },
  },
  relu: {
    value: (x) => Math.max(x, 0),
    formula: (_, x) => `IF(${x}>0,${x},0)`,
    branchlessFormula: (x) => `(${x}>0)*${x}`,
    maths: (_, x) => `max(${x}, 0)`,
    python: (_, x, module) => (module === "torch" ? `torch.relu(${x})` : `np.maximum(${x}, 0)`),
    derivative: { of: "value", ...stepBetween(0, 1) },
    hasCorner: true,
  },
  "leaky-relu": {
    value: (x) => (x > 0 ? x : LEAK * x),
    formula: (x, bare) => `IF(${bare}>0,${bare},${LEAK}*${x})`,
    branchlessFormula: (x) => `(${LEAK}+${1 - LEAK}*(${x}>0))*${x}`,
    maths: (x, bare) => `max(${bare}, ${LEAK} × ${x})`,
    python: (x, bare, module) => `${module}.where(${bare} > 0, ${bare}, ${LEAK} * ${x})`,
    derivative: { of: "value", ...stepBetween(LEAK, 1) },
    hasCorner: true,
  },
  gelu: {
    value: (x) => (x * (1 + geluTanh(x))) / 2,
    magnitude: (size) => size,
    formula: (x) => `${x}*(1+${GELU_TANH.formula(x)})/2`,
    maths: (_, x) => `GELU(${x})`,
    python: (x, _, module) => `${x} * (1 + ${GELU_TANH.python(x, module)}) / 2`,
    derivative: {
      of: "argument",
      value(x) {
        const tanh = geluTanh(x);
        return (1 + tanh + x * (1 - tanh * tanh) * GELU.scale * (1 + 3 * GELU.cubic * x * x)) / 2;
      },
      magnitude: (size) => 1 + size,
      formula(x) {
        const tanh = GELU_TANH.formula(x);
        return `(1+${tanh}+${x}*(1-${tanh}^2)*SQRT(2/PI())*(1+${GELU_SQUARE}*${x}^2))/2`;
      },
      maths: (_, x) => `GELU′(${x})`,
      python(x, _, module) {
        const tanh = GELU_TANH.python(x, module);
        return `(1 + ${tanh} + ${x} * (1 - ${tanh} ** 2) * (2 / ${module}.pi) ** 0.5 * (1 + ${GELU_SQUARE} * ${x}**2)) / 2`;
      },
    },
  },
  linear: {
    value: (x) => x,
    formula: (_, x) => x,
    maths: (_, x) => x,
    python: (_, x) => x,
    derivative: {
      of: "value",
      value: one,
      formula: (y) => `0*${y}+1`,
      maths: () => "1",
      python: (_, y, module) => `${module}.ones_like(${y})`,
    },
  },
  step: {
    ...stepBetween(0, 1),
    // For autograd, the perceptron rule is a step whose derivative is taken to be 1.
    python: (x, bare, module) =>
      module === "torch" ? `(${bare} > 0) + (${bare} - ${x}.detach())` : `np.where(${bare} > 0, 1.0, 0.0)`,
  },
  negate: {
    value: (x) => -x,
    // In Excel, -x^2 is (-x)^2.
    formula: (x, bare) => `-${bare.includes("^") ? x : bracketed(bare, PRECEDENCE.product)}`,
    maths: (_, x) => `−${bracketed(x, PRECEDENCE.product)}`,
    python: (_, x) => `-${bracketed(x, PRECEDENCE.product)}`,
  },
  square: { value: (x) => x * x, formula: (x) => `${x}^2`, maths: (x) => `${x}²`, python: (x) => `${x}**2` },
  sqrt: {
    value: Math.sqrt,
    formula: (_, x) => `SQRT(${x})`,
    maths: (x) => `√${x}`,
    python: (x) => `${x}**0.5`,
  },
  exp: {
    value: Math.exp,
    // It is only ever taken of a number that has been shifted to 0 or below.
    magnitude: one,
    formula: (_, x) => `EXP(${x})`,
    maths: (_, x) => `exp(${x})`,
    python: (_, x, module) => `${module}.exp(${x})`,
  },
  log: {
    value: Math.log,
    magnitude: (size) => 1 + Math.abs(Math.log(size)),
    formula: (_, x) => `LN(${x})`,
    maths: (_, x) => `ln(${x})`,
    python: (_, x, module) => `${module}.log(${x})`,
  },
  /** ln(1 + eˣ), in a form that cannot overflow. */
  softplus: {
    value: (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))),
    formula: (_, x) => `IF(${x}>0,${x},0)+LN(1+EXP(-ABS(${x})))`,
    plainFormula: (_, x) => `LN(1+EXP(${x}))`,
    maths: (_, x) => `ln(1 + exp(${x}))`,
    python: (x, bare, module) => `${module}.logaddexp(0 * ${x}, ${bare})`,
  },
} satisfies Record<string, Differentiable>;

export type FunctionName = keyof typeof RECORDS;
export const FUNCTIONS: Record<FunctionName, Differentiable> = RECORDS;
