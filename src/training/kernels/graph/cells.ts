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

// Operators and families of functions are types, so that a loop is compiled with only its own. Inlining a choice among
// all of them into every loop would take the compiler minutes.

// @unmanaged
class Add {
  // @inline
  of(a: v128, b: v128): v128 {
    return add(a, b);
  }
}

// @unmanaged
class Subtract {
  // @inline
  of(a: v128, b: v128): v128 {
    return subtract(a, b);
  }
}

// @unmanaged
class Multiply {
  // @inline
  of(a: v128, b: v128): v128 {
    return multiply(a, b);
  }
}

// @unmanaged
class Divide {
  // @inline
  of(a: v128, b: v128): v128 {
    return divide(a, b);
  }
}

// @unmanaged
class Mask {
  // @inline
  of(a: v128, b: v128): v128 {
    return v128.and(a, v128.eq<Real>(b, splat(1)));
  }
}

// @inline
function valueAt<Kind>(spread: usize, a: usize, b: usize, number: v128, offset: usize): v128 {
  const x = spread == 1 ? number : v128.load(a + offset);
  return changetype<Kind>(0).of(x, spread == 2 ? number : v128.load(b + offset));
}

/**
 * `spread` is a constant, and says which operand has a single number for each row: 1 for a, 2 for b. A vector takes a
 * cycle or so, which is less than the loop's own work, so it is unrolled.
 */
// @inline
function combine<Kind>(spread: usize, step: Instruction): void {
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
    if (lines) {
      do {
        const first = valueAt<Kind>(spread, a + at, b + at, number, 0);
        const second = valueAt<Kind>(spread, a + at, b + at, number, VECTOR);
        const third = valueAt<Kind>(spread, a + at, b + at, number, 2 * VECTOR);
        const fourth = valueAt<Kind>(spread, a + at, b + at, number, 3 * VECTOR);
        v128.store(result + at, first);
        v128.store(result + at, second, 16);
        v128.store(result + at, third, 32);
        v128.store(result + at, fourth, 48);
      } while ((at += 4 * VECTOR) < lines);
    }
    if (at < bytes) {
      do storePart(result + at, valueAt<Kind>(spread, a, b, number, at), bytes - at);
      while ((at += VECTOR) < bytes);
    }
    result += resultStride;
    a += aStride;
    b += bStride;
  } while (--rows);
}

/** `depth` says which operand is spread. */
function spreading<Kind>(step: Instruction): void {
  if (step.depth == 0) combine<Kind>(0, step);
  else if (step.depth == 1) combine<Kind>(1, step);
  else combine<Kind>(2, step);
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
  if (form == Operator.Multiply) spreading<Multiply>(step);
  else if (form == Operator.Add) spreading<Add>(step);
  else if (form == Operator.Subtract) spreading<Subtract>(step);
  else if (form == Operator.Divide) spreading<Divide>(step);
  else if (form == Operator.Mask) spreading<Mask>(step);
  else power(step);
}

// @inline
function functionOf(name: i32, x: v128): v128 {
  if (name == Unary.Negate) return v128.neg<Real>(x);
  if (name == Unary.Square) return multiply(x, x);
  if (name == Unary.Sqrt) return v128.sqrt<Real>(x);
  if (name == Unary.Flush) return flushTiny(x);
  return name == Activation.Relu ? maximum(x, splat(0)) : x;
}

// @inline
function logarithmicOf(name: i32, x: v128): v128 {
  if (name == Unary.Exp) return exp(v128.pmin<Real>(x, splat(HIGHEST)));
  return name == Unary.Log ? log(x) : add(maximum(x, splat(0)), log1p(exp(v128.or(x, splat(-0.0)))));
}

// @unmanaged
class Simple {
  // @inline
  of(name: i32, a: v128): v128 {
    return functionOf(name, a);
  }
}

// @unmanaged
class Logarithmic {
  // @inline
  of(name: i32, a: v128): v128 {
    return logarithmicOf(name, a);
  }
}

// @unmanaged
class Activating {
  // @inline
  of(name: i32, a: v128): v128 {
    return activationOf(name, a);
  }
}

// @unmanaged
class Derivative {
  // @inline
  of(name: i32, a: v128): v128 {
    return derivativeOf(name, a);
  }
}

/** `name` and `timesB` are constants, so each call compiles to a loop of its own. */
// @inline
function applyIf<Family>(name: i32, step: Instruction, timesB: bool = false): void {
  if (step.form != name) return;
  const bytes = step.columns * SIZE;
  for (let row: usize = 0; row < step.rows; row++) {
    const a = step.a + row * step.aStride;
    const b = step.b + row * step.bStride;
    const result = step.result + row * step.resultStride;
    let at: usize = 0;
    do {
      const value = changetype<Family>(0).of(name, v128.load(a + at));
      storePart(result + at, timesB ? multiply(value, v128.load(b + at)) : value, bytes - at);
    } while ((at += VECTOR) < bytes);
  }
}

export function applyFunction(step: Instruction): void {
  applyIf<Simple>(Activation.Linear, step);
  applyIf<Simple>(Activation.Relu, step);
  applyIf<Simple>(Unary.Negate, step);
  applyIf<Simple>(Unary.Square, step);
  applyIf<Simple>(Unary.Sqrt, step);
  applyIf<Simple>(Unary.Flush, step);
  applyIf<Logarithmic>(Unary.Exp, step);
  applyIf<Logarithmic>(Unary.Log, step);
  applyIf<Logarithmic>(Unary.Softplus, step);
  applyIf<Activating>(Activation.Sigmoid, step);
  applyIf<Activating>(Activation.Tanh, step);
  applyIf<Activating>(Activation.LeakyRelu, step);
  applyIf<Activating>(Activation.Gelu, step);
  applyIf<Activating>(Activation.Step, step);
}

export function timesDerivative(step: Instruction): void {
  applyIf<Derivative>(Activation.Sigmoid, step, true);
  applyIf<Derivative>(Activation.Tanh, step, true);
  applyIf<Derivative>(Activation.Relu, step, true);
  applyIf<Derivative>(Activation.LeakyRelu, step, true);
  applyIf<Derivative>(Activation.Gelu, step, true);
}

export function zeros(step: Instruction): void {
  const bytes = step.columns * SIZE;
  for (let row: usize = 0, to = step.result; row < step.rows; row++, to += step.resultStride) {
    if (bytes >= 512) memory.fill(to, 0, bytes);
    else for (let at: usize = 0; at < bytes; at += VECTOR) storePart(to + at, splat(0), bytes - at);
  }
}
