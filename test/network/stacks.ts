import fc from "fast-check";
import { build } from "../../src/core/matrix";
import { seededRandom } from "../../src/core/random";
import { shapesOf } from "../../src/network/forward-graph";
import { configOf, LAYER_KINDS } from "../../src/network/layers/kinds";
import { sizeOf } from "../../src/network/layers/shape";

/**
 * A spec with layers of any kinds, and a function that draws rows for it. A layer's fields are drawn from its kind's
 * own list, so a new kind is tested as soon as it is listed. `widest` is the most units in a layer.
 */
export function randomStack(seed, widest = 6) {
  const random = seededRandom(seed);
  const upTo = (most) => 1 + Math.floor(random() * most);
  const pick = (choices) => choices[upTo(choices.length) - 1];
  const vocabulary = random() < 0.3 ? 1 + upTo(widest) : undefined;
  const inputShape = vocabulary
    ? [upTo(5)]
    : pick([
        [1 + upTo(4), upTo(5), upTo(2)],
        [upTo(5), upTo(widest)],
      ]);

  const draws = {
    units: () => upTo(widest),
    keyUnits: () => upTo(widest),
    activation: () => pick(["tanh", "sigmoid", "linear", "relu", "leaky-relu", "gelu"]),
    bias: () => random() < 0.8,
    size: () => [upTo(3), upTo(3)],
    padding: () => upTo(2) - 1,
    stride: () => upTo(2),
    eachStep: () => random() < 0.6,
    heads: () => upTo(2),
    projection: () => random() < 0.5,
    causal: () => random() < 0.5,
    layers: (kinds) => Array.from({ length: upTo(2) }, () => anyLayer(pick(kinds))),
  };
  const hidden = Object.keys(LAYER_KINDS).filter((kind) => kind !== "embedding");
  const inner = hidden.filter((kind) => !LAYER_KINDS[kind].fields.includes("layers"));
  const anyLayer = (kind) => ({
    kind,
    ...Object.fromEntries(LAYER_KINDS[kind].fields.filter((f) => f in draws).map((f) => [f, draws[f](inner)])),
    ...(random() < 0.2 && { dropout: 0.25 }),
  });
  const shapeAfter = (stack) => {
    try {
      return shapesOf(stack.map(configOf), inputShape).at(-1);
    } catch {
      return undefined;
    }
  };

  const layers = vocabulary ? [{ kind: "embedding", vocabulary, units: upTo(widest), positions: random() < 0.6 }] : [];
  for (let left = upTo(3); left > 0; left--) {
    const kind = pick(hidden);
    for (let tries = 0; tries < 20; tries++) {
      const layer = anyLayer(kind);
      if (!shapeAfter([...layers, layer])) continue;
      layers.push(layer);
      break;
    }
  }
  const shape = shapeAfter(layers);
  const steps = shape.length === 2 && random() < 0.6 ? shape[0] : 0;
  const [units, activation] = [1 + upTo(widest), pick(["softmax", "softmax", "sigmoid", "linear", "gelu"])];
  const rowsOf = (count) => ({
    input: build(count, sizeOf(inputShape), (_, column) =>
      vocabulary ? upTo(vocabulary + Number(column > 0)) - Number(column > 0) : 2 * random() - 1,
    ),
    target:
      steps && activation === "softmax"
        ? build(count, steps, (_, column) => upTo(units + Number(column > 0)) - Number(column > 0))
        : build(count, (steps || 1) * units, (row, column) => Number(column === row % units)),
  });
  const spec = {
    ...rowsOf(3),
    ...(!vocabulary && { inputShape }),
    layers: [...layers, { activation, units, eachStep: steps > 0 }],
    loss: activation === "softmax" || activation === "sigmoid" ? "cross-entropy" : "squared",
    reduction: pick(["sum", "mean"]),
    optimizer: pick(["sgd", "momentum", "adam"]),
    weightDecay: pick([undefined, 0.1]),
    batchSize: pick([undefined, upTo(3)]),
    seed,
  };
  return { spec, rowsOf };
}

export const anyStack = (widest?) => fc.nat(1e6).map((seed) => randomStack(seed, widest));

/** A small one's spec. With `isSmooth`, it has no corner at which a finite difference would fail. */
export function smallSpec(seed, isSmooth = false) {
  const { spec } = randomStack(seed, 3);
  return isSmooth ? JSON.parse(JSON.stringify(spec).replace(/"(leaky-)?relu"/g, '"tanh"')) : spec;
}
