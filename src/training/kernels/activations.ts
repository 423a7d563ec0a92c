import { exp, sigmoid, tanh } from "./elementary";
import { add, addProduct, divide, isPositive, maximum, multiply, splat, subtract, VECTOR } from "./vector";

/** In the order of ACTIVATION_NAMES in network/activations.ts. */
export enum Activation {
  Sigmoid,
  Tanh,
  Relu,
  LeakyRelu,
  Linear,
  Softmax,
  Step,
  Gelu,
}

const LEAK: f64 = 0.01;

/** GELU's tanh form is x × sigmoid(2 √(2/π) × (x + 0.044715 x³)). */
const GELU_LINEAR: f64 = 1.5957691216057308;
const GELU_CUBIC: f64 = GELU_LINEAR * 0.044715;

// @inline
function geluGate(x: v128): v128 {
  return sigmoid(multiply(x, addProduct(splat(GELU_LINEAR), splat(GELU_CUBIC), multiply(x, x))));
}

/** `activation` is a constant, so the compiler keeps one case. */
// @inline
export function activationOf(activation: Activation, x: v128): v128 {
  if (activation == Activation.Sigmoid) return sigmoid(x);
  if (activation == Activation.Tanh) return tanh(x);
  if (activation == Activation.Relu) return maximum(x, splat(0));
  if (activation == Activation.LeakyRelu) return multiply(x, derivativeOf(activation, x));
  if (activation == Activation.Step) return v128.and(isPositive(x), splat(1));
  return activation == Activation.Gelu ? multiply(x, geluGate(x)) : x;
}

/** From the activation's value, or for GELU, from its argument. */
// @inline
export function derivativeOf(activation: Activation, x: v128): v128 {
  if (activation == Activation.Sigmoid) return multiply(x, subtract(splat(1), x));
  if (activation == Activation.Tanh) return subtract(splat(1), multiply(x, x));
  if (activation == Activation.Relu) return v128.and(isPositive(x), splat(1));
  if (activation == Activation.LeakyRelu) return v128.bitselect(splat(1), splat(LEAK), isPositive(x));
  const gate = geluGate(x);
  const inner = multiply(x, addProduct(splat(GELU_LINEAR), splat(3 * GELU_CUBIC), multiply(x, x)));
  return addProduct(gate, multiply(gate, subtract(splat(1), gate)), inner);
}

// @inline
function sweep(activation: Activation, backward: bool, at: usize, end: usize, toDeltas: usize): void {
  do {
    const x = v128.load(at);
    if (backward) v128.store(at + toDeltas, multiply(v128.load(at + toDeltas), derivativeOf(activation, x)));
    else v128.store(at, activationOf(activation, x));
  } while ((at += VECTOR) < end);
}

// @inline
function sweepAny(activation: Activation, backward: bool, at: usize, end: usize, toDeltas: usize): void {
  if (activation == Activation.Relu) sweep(Activation.Relu, backward, at, end, toDeltas);
  else if (activation == Activation.Sigmoid) sweep(Activation.Sigmoid, backward, at, end, toDeltas);
  else if (activation == Activation.Tanh) sweep(Activation.Tanh, backward, at, end, toDeltas);
  else if (activation == Activation.LeakyRelu) sweep(Activation.LeakyRelu, backward, at, end, toDeltas);
  else if (activation == Activation.Gelu) sweep(Activation.Gelu, backward, at, end, toDeltas);
  // The perceptron rule takes the error as it is.
  else if (activation == Activation.Step && !backward) sweep(Activation.Step, false, at, end, 0);
}

/** Turns sums into activations in place. Softmax, which needs a whole row, has its own function. */
export function activate(activation: Activation, values: usize, bytes: usize): void {
  sweepAny(activation, false, values, values + bytes, 0);
}

/** Turns errors into deltas in place. `values` are what `derivativeOf` takes. */
export function multiplyByDerivatives(activation: Activation, values: usize, deltas: usize, bytes: usize): void {
  sweepAny(activation, true, values, values + bytes, deltas - values);
}

// @inline
export function largestOf(first: usize, end: usize, stride: usize): v128 {
  let largest = v128.load(first);
  for (let at = first + stride; at < end; at += stride) largest = maximum(largest, v128.load(at));
  return largest;
}

/** Softmax in place, for one vector of rows. Gives the total of the powers. */
// @inline
export function softmax(first: usize, end: usize, stride: usize, largest: v128): v128 {
  let total = splat(0);
  for (let at = first; at < end; at += stride) {
    const power = exp(subtract(v128.load(at), largest));
    v128.store(at, power);
    total = add(total, power);
  }
  const share = divide(splat(1), total);
  for (let at = first; at < end; at += stride) v128.store(at, multiply(v128.load(at), share));
  return total;
}
