// The first-order optimizers, with PyTorch's definitions. Each step uses up the model's pull and clears it.
import { Model } from "./layers";
import { add, addProduct, all, divide, flushTiny, multiply, TINY, VECTOR } from "./vector";

/** In the order of OPTIMIZER_NAMES in ../fit-options.ts. */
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

/** The rate loses the share `fall` of its first value at each step. `state` is zeros, twice the parameters' size. */
export function startOptimizer(model: Model, kind: Optimizer, rate: f64, fall: f64, decay: f64, state: usize): void {
  optimizer = kind;
  firstRate = rate;
  fallPerStep = fall;
  weightDecay = decay;
  velocities = state;
  squares = state + model.bytes;
  steps = 0;
  momentumPower = beta2Power = 1;
}

// @inline
function update(kind: Optimizer, model: Model, at: usize, end: usize, rate: f64, share: f64, decay: f64): void {
  const parameters = model.parameters;
  const pulls = model.pull;
  const velocity = velocities;
  const square = squares;
  const decoupled = kind == Optimizer.Sgd || optimizer == Optimizer.AdamW;
  const kept = all(decoupled ? 1 - rate * decay : 1);
  const penalty = all(decoupled ? 0 : -decay);
  // Adam's corrections for its cold start are folded into the rate and epsilon.
  const warmth = kind == Optimizer.Adam ? Math.sqrt((1 - beta2Power) / (1 - BETA_2)) : 1;
  const adamRate = (rate * warmth * (1 - MOMENTUM)) / (1 - momentumPower);
  const stride = all(kind == Optimizer.Adam ? adamRate : kind == Optimizer.Sgd ? rate * share : rate);
  const epsilon = all(EPSILON * warmth);
  const shares = all(share);
  do {
    const parameter = v128.load(parameters + at);
    let move = v128.load(pulls + at);
    v128.store(pulls + at, all(0));
    if (kind != Optimizer.Sgd) {
      const pull = addProduct(multiply(move, shares), parameter, penalty);
      move = flushTiny(addProduct(pull, v128.load(velocity + at), all(MOMENTUM)));
      v128.store(velocity + at, move);
      if (kind == Optimizer.Adam) {
        const size = add(pull, all(TINY));
        const total = addProduct(multiply(size, size), v128.load(square + at), all(BETA_2));
        v128.store(square + at, total);
        move = divide(move, add(v128.sqrt<Real>(total), epsilon));
      }
    }
    v128.store(parameters + at, flushTiny(addProduct(multiply(parameter, kept), move, stride)));
  } while ((at += VECTOR) < end);
}

function updateRange(model: Model, from: usize, to: usize, rate: f64, share: f64, decay: f64): void {
  if (optimizer == Optimizer.Sgd) update(Optimizer.Sgd, model, from, to, rate, share, decay);
  else if (optimizer == Optimizer.Momentum) update(Optimizer.Momentum, model, from, to, rate, share, decay);
  else update(Optimizer.Adam, model, from, to, rate, share, decay);
}

/** The gradient is minus the pull ÷ `divisor`. */
export function step(model: Model, divisor: f64): void {
  const rate = firstRate * (1 - steps * fallPerStep);
  steps++;
  momentumPower = momentumPower < 1e-20 ? 0 : momentumPower * MOMENTUM;
  beta2Power = beta2Power < 1e-20 ? 0 : beta2Power * BETA_2;
  const decayed = weightDecay == 0 ? model.bytes : model.decayedBytes;
  updateRange(model, 0, decayed, rate, 1 / divisor, weightDecay);
  if (decayed < model.bytes) updateRange(model, decayed, model.bytes, rate, 1 / divisor, 0);
}
