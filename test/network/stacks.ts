import fc from "fast-check";
import { build } from "../../src/core/matrix";
import { seededRandom } from "../../src/core/random";
import { shapesOf } from "../../src/network/forward-graph";
import { configOf } from "../../src/network/layers/kinds";
import { sizeOf } from "../../src/network/layers/shape";

/** A spec with random rows and one to three hidden layers of any kinds that fit together. */
export function randomStack(seed, { activations = ["tanh", "sigmoid", "linear"], rules = false } = {}) {
  const random = seededRandom(seed);
  const upTo = (most) => 1 + Math.floor(random() * most);
  const pick = (choices) => choices[upTo(choices.length) - 1];
  const inputShape = random() < 0.3 ? [1 + upTo(4), upTo(4), upTo(2)] : [upTo(5), upTo(4)];
  const layers = [];
  for (let left = upTo(3); left > 0; left--) {
    const shape = shapesOf(layers.map(configOf), inputShape).at(-1);
    const units = upTo(3);
    const common = { units, activation: pick(activations), bias: random() < 0.8 && build(1, units, random)[0] };
    const size = shape.slice(0, 2).map((length) => upTo(Math.min(length, 3)));
    const forImages = [
      { kind: "convolution", size, ...common },
      { kind: "pooling", size },
    ];
    const query = build(upTo(3), shape[1] ?? 0, () => 2 * random() - 1);
    const forSequences = [
      { kind: "recurrent", ...common },
      { kind: "attention", units, query, causal: random() < 0.5 },
    ];
    const layer = pick([[common], [...forImages, ...forSequences, forSequences[1]], forImages][shape.length - 1]);
    layers.push(rules && random() < 0.3 ? { ...layer, dropout: 0.25 } : layer);
  }
  const [rows, outputs, isClassifier] = [upTo(3), 1 + upTo(2), random() < 0.5];
  return {
    input: build(rows, sizeOf(inputShape), () => 2 * random() - 1),
    inputShape,
    target: build(rows, outputs, (row, column) => Number(column === row % outputs)),
    layers: [...layers, { activation: isClassifier ? "softmax" : "linear", units: outputs }],
    loss: isClassifier ? "cross-entropy" : "squared",
    reduction: pick(["sum", "mean"]),
    seed,
    ...(rules && {
      optimizer: pick(["sgd", "momentum", "adam"]),
      weightDecay: pick([undefined, 0.1]),
      batchSize: pick([undefined, upTo(rows)]),
    }),
  };
}

export const anyStack = (options?) => fc.nat(1e6).map((seed) => randomStack(seed, options));
