// The operations that go cell by cell.
import { Activation, activationOf, derivativeOf } from "../activations";
import { exp, HIGHEST, log, log1p } from "../elementary";
import { add, divide, flushTiny, maximum, multiply, SIZE, splat, subtract, VECTOR } from "../vector";
import { Instruction, storePart } from "./instruction";

/** In the order of OPERATORS in ../../graph/instructions.ts. */
enum Operator {
  Add,
  Subtract,
  Multiply,
  Divide,
  Mask,
  Power,
}

/** In the order of FUNCTION_NAMES there, which starts with the activations. */
enum Unary {
  Negate = Activation.Gelu + 1,
  Square,
  Sqrt,
  Exp,
  Log,
  Softplus,
  Flush,
}

enum Family {
  Arithmetic,
  Function,
  /** The derivative at `a`, times `b`. */
  Derivative,
}

// @inline
function arithmeticOf(operator: i32, a: v128, b: v128): v128 {
  if (operator == Operator.Add) return add(a, b);
  if (operator == Operator.Subtract) return subtract(a, b);
  if (operator == Operator.Multiply) return multiply(a, b);
  if (operator == Operator.Divide) return divide(a, b);
  return v128.and(a, v128.eq<Real>(b, splat(1)));
}

// @inline
function functionOf(name: i32, x: v128): v128 {
  if (name == Unary.Negate) return v128.neg<Real>(x);
  if (name == Unary.Square) return multiply(x, x);
  if (name == Unary.Sqrt) return v128.sqrt<Real>(x);
  if (name == Unary.Exp) return exp(v128.pmin<Real>(x, splat(HIGHEST)));
  if (name == Unary.Log) return log(x);
  if (name == Unary.Softplus) return add(maximum(x, splat(0)), log1p(exp(v128.or(x, splat(-0.0)))));
  if (name == Unary.Flush) return flushTiny(x);
  return activationOf(name, x);
}

// @inline
function valueOf(family: Family, code: i32, a: v128, b: v128): v128 {
  if (family == Family.Arithmetic) return arithmeticOf(code, a, b);
  return family == Family.Function ? functionOf(code, a) : multiply(derivativeOf(code, a), b);
}

// @inline
function valueAt(family: Family, code: i32, spread: i32, a: usize, b: usize, number: v128, offset: usize): v128 {
  const x = spread == 1 ? number : v128.load(a + offset);
  return valueOf(family, code, x, spread == 2 ? number : v128.load(b + offset));
}

/**
 * All but `step` are constants, so each call compiles to a loop of its own. `spread` says which operand has a single
 * number for each row: 1 for a, 2 for b.
 */
// @inline
function sweep(family: Family, code: i32, spread: i32, step: Instruction): void {
  // Where a vector takes a cycle or so, the loop's own work would take longer.
  const unrolls = family == Family.Arithmetic || code == Activation.Relu || code == Unary.Square || code == Unary.Flush;
  const bytes = step.columns * SIZE;
  const lines = bytes & ~(4 * VECTOR - 1);
  const resultStride = step.resultStride;
  const aStride = step.aStride;
  const bStride = step.bStride;
  let result = step.result;
  let a = step.a;
  let b = step.b;
  let rows = step.rows;
  do {
    const number = v128.load_splat<Real>(spread == 1 ? a : b);
    let at: usize = 0;
    if (unrolls && lines) {
      do {
        const first = valueAt(family, code, spread, a + at, b + at, number, 0);
        const second = valueAt(family, code, spread, a + at, b + at, number, VECTOR);
        const third = valueAt(family, code, spread, a + at, b + at, number, 2 * VECTOR);
        const fourth = valueAt(family, code, spread, a + at, b + at, number, 3 * VECTOR);
        v128.store(result + at, first);
        v128.store(result + at, second, 16);
        v128.store(result + at, third, 32);
        v128.store(result + at, fourth, 48);
      } while ((at += 4 * VECTOR) < lines);
    }
    if (at < bytes) {
      do storePart(result + at, valueAt(family, code, spread, a, b, number, at), bytes - at);
      while ((at += VECTOR) < bytes);
    }
    result += resultStride;
    a += aStride;
    b += bStride;
  } while (--rows);
}

/** `depth` says which operand is spread. */
// @inline
function spreading(operator: Operator, step: Instruction): void {
  if (step.depth == 0) sweep(Family.Arithmetic, operator, 0, step);
  else if (step.depth == 1) sweep(Family.Arithmetic, operator, 1, step);
  else sweep(Family.Arithmetic, operator, 2, step);
}

/** Only an update rule's few corrections need it, so it goes a number at a time. */
function power(step: Instruction): void {
  for (let row: usize = 0; row < step.rows; row++) {
    for (let at: usize = 0; at < step.columns * SIZE; at += SIZE) {
      const base = load<Real>(step.a + row * step.aStride + (step.depth == 1 ? 0 : at));
      const exponent = load<Real>(step.b + row * step.bStride + (step.depth == 2 ? 0 : at));
      store<Real>(step.result + row * step.resultStride + at, <Real>Math.pow(base, exponent));
    }
  }
}

export function arithmetic(step: Instruction): void {
  const form = step.form;
  if (form == Operator.Multiply) spreading(Operator.Multiply, step);
  else if (form == Operator.Add) spreading(Operator.Add, step);
  else if (form == Operator.Subtract) spreading(Operator.Subtract, step);
  else if (form == Operator.Divide) spreading(Operator.Divide, step);
  else if (form == Operator.Mask) spreading(Operator.Mask, step);
  else power(step);
}

// @inline
function applyIf(family: Family, code: i32, step: Instruction): void {
  if (step.form == code) sweep(family, code, 0, step);
}

// @inline
function applyActivation(family: Family, step: Instruction): void {
  applyIf(family, Activation.Sigmoid, step);
  applyIf(family, Activation.Tanh, step);
  applyIf(family, Activation.Relu, step);
  applyIf(family, Activation.LeakyRelu, step);
  applyIf(family, Activation.Gelu, step);
}

export function applyFunction(step: Instruction): void {
  applyActivation(Family.Function, step);
  applyIf(Family.Function, Activation.Linear, step);
  applyIf(Family.Function, Activation.Step, step);
  applyIf(Family.Function, Unary.Negate, step);
  applyIf(Family.Function, Unary.Square, step);
  applyIf(Family.Function, Unary.Sqrt, step);
  applyIf(Family.Function, Unary.Exp, step);
  applyIf(Family.Function, Unary.Log, step);
  applyIf(Family.Function, Unary.Softplus, step);
  applyIf(Family.Function, Unary.Flush, step);
}

export function timesDerivative(step: Instruction): void {
  applyActivation(Family.Derivative, step);
}

export function zeros(step: Instruction): void {
  const bytes = step.columns * SIZE;
  for (let row: usize = 0, to = step.result; row < step.rows; row++, to += step.resultStride) {
    if (bytes >= 512) memory.fill(to, 0, bytes);
    else for (let at: usize = 0; at < bytes; at += VECTOR) storePart(to + at, splat(0), bytes - at);
  }
}
