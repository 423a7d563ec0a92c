// The first-order optimizers, with PyTorch's definitions. Each step uses the negative gradient, then clears it.
import { ParameterVectors } from "./records";
import { add, addProduct, divide, flushTiny, multiply, splat, TINY, VECTOR } from "./vector";

/** In the order of FIT_OPTIMIZERS in ../fit-options.ts. */
enum Optimizer {
  Sgd,
  Momentum,
  Adam,
  AdamW,
}

const MOMENTUM: f64 = 0.9;
const BETA_2: f64 = 0.999;
const EPSILON: f64 = 1e-8;

let optimizer = Optimizer.Sgd;
let firstRate: f64 = 0;
let fallPerStep: f64 = 0;
let weightDecay: f64 = 0;
let velocities: usize = 0;
let squares: usize = 0;
let steps: f64 = 0;
let momentumPower: f64 = 1;
let beta2Power: f64 = 1;

/** The rate loses the share `fall` of its first value at each step. `taken` steps came before this run. */
export function startOptimizer(
  vectors: ParameterVectors,
  kind: Optimizer,
  rate: f64,
  fall: f64,
  decay: f64,
  taken: f64,
): void {
  optimizer = kind;
  firstRate = rate;
  fallPerStep = fall;
  weightDecay = decay;
  velocities = vectors.parameters + vectors.bytes;
  squares = velocities + vectors.bytes;
  steps = 0;
  momentumPower = taken > 0 ? Math.pow(MOMENTUM, taken) : 1;
  beta2Power = taken > 0 ? Math.pow(BETA_2, taken) : 1;
}

// @inline
function update(
  kind: Optimizer,
  vectors: ParameterVectors,
  at: usize,
  end: usize,
  rate: f64,
  share: f64,
  decay: f64,
): void {
  const parameters = vectors.parameters;
  const gradients = vectors.negativeGradient;
  const velocity = velocities;
  const square = squares;
  const decoupled = kind == Optimizer.Sgd || optimizer == Optimizer.AdamW;
  const shrinkage = splat(decoupled ? 1 - rate * decay : 1);
  const penalty = splat(decoupled ? 0 : -decay);
  // Adam's moments are kept without their factors of 1 − β. Those and its bias corrections go into the rate and epsilon.
  const correction = kind == Optimizer.Adam ? Math.sqrt((1 - beta2Power) / (1 - BETA_2)) : 1;
  const adamRate = (rate * correction * (1 - MOMENTUM)) / (1 - momentumPower);
  const stepSize = splat(kind == Optimizer.Adam ? adamRate : kind == Optimizer.Sgd ? rate * share : rate);
  const epsilon = splat(EPSILON * correction);
  const shares = splat(share);
  do {
    const parameter = v128.load(parameters + at);
    let move = v128.load(gradients + at);
    v128.store(gradients + at, splat(0));
    if (kind != Optimizer.Sgd) {
      const descent = addProduct(multiply(move, shares), parameter, penalty);
      move = flushTiny(addProduct(descent, v128.load(velocity + at), splat(MOMENTUM)));
      v128.store(velocity + at, move);
      if (kind == Optimizer.Adam) {
        const size = add(descent, splat(TINY));
        const total = addProduct(multiply(size, size), v128.load(square + at), splat(BETA_2));
        v128.store(square + at, total);
        move = divide(move, add(v128.sqrt<Real>(total), epsilon));
      }
    }
    v128.store(parameters + at, flushTiny(addProduct(multiply(parameter, shrinkage), move, stepSize)));
  } while ((at += VECTOR) < end);
}

function updateRange(vectors: ParameterVectors, from: usize, to: usize, rate: f64, share: f64, decay: f64): void {
  if (optimizer == Optimizer.Sgd) update(Optimizer.Sgd, vectors, from, to, rate, share, decay);
  else if (optimizer == Optimizer.Momentum) update(Optimizer.Momentum, vectors, from, to, rate, share, decay);
  else update(Optimizer.Adam, vectors, from, to, rate, share, decay);
}

/** `divisor` turns the summed gradient into that of the loss: the number of rows for a mean, 1 for a sum. */
export function step(vectors: ParameterVectors, divisor: f64): void {
  const rate = firstRate * (1 - steps * fallPerStep);
  steps++;
  momentumPower = momentumPower < 1e-20 ? 0 : momentumPower * MOMENTUM;
  beta2Power = beta2Power < 1e-20 ? 0 : beta2Power * BETA_2;
  const decayed = weightDecay == 0 ? vectors.bytes : vectors.decayedBytes;
  updateRange(vectors, 0, decayed, rate, 1 / divisor, weightDecay);
  if (decayed < vectors.bytes) updateRange(vectors, decayed, vectors.bytes, rate, 1 / divisor, 0);
}
