import fc from "fast-check";
import { build } from "../../src/core/matrix";
import { seededRandom } from "../../src/core/random";
import { ACTIVATION_NAMES, suitsHiddenLayer } from "../../src/network/activations";
import { randomWeights } from "../../src/network/initialise";

export const HIDDEN_ACTIVATIONS = ACTIVATION_NAMES.filter(suitsHiddenLayer);
export const OUTPUTS = [
  ...ACTIVATION_NAMES.filter((name) => name !== "softmax").map((output) => ({ output, loss: "squared" })),
  ...["sigmoid", "softmax"].map((output) => ({ output, loss: "cross-entropy" })),
];

/** Random weights and rows. The targets depend on the inputs, so there is something to learn. */
export function problem({ widths, rows, hidden = "tanh", output = "linear", bias = true, scale = 1, seed = 1 }) {
  const random = seededRandom(seed);
  const layers = widths.slice(1).map((units, i) => {
    const activation = i === widths.length - 2 ? output : hidden;
    const weights = randomWeights({ activation, units }, widths[i], "scaled", random);
    return { activation, weights, bias: bias ? weights.map(() => random() - 0.5) : null };
  });
  const input = build(rows, widths[0], () => scale * (2 * random() - 1));
  const outputs = widths.at(-1);
  const target = build(rows, outputs, (row, unit) =>
    output === "softmax"
      ? Number(unit === Math.floor(((input[row][0] / scale + 1) / 2) * outputs))
      : Number(input[row][unit % widths[0]] > 0),
  );
  return { layers, examples: { input, target }, training: flatten({ input, target }) };
}

export function macroJob(shape, iterations, settings = {}) {
  const { layers, examples } = problem(shape);
  const network = { layers, loss: shape.loss ?? "squared", reduction: "mean", learningRate: 0.1, trainBias: true };
  return { network: { ...network, ...settings }, examples, iterations };
}

export function flatten({ input, target }) {
  return { input: Float64Array.from(input.flat()), target: Float64Array.from(target.flat()) };
}

export function parametersOf(layers) {
  return layers.flatMap(({ weights, bias }) => [...weights.flat(), ...(bias || [])]);
}

/** Every remainder of the widths and rows by the kernels' block sizes, and more rows than one chunk. */
export const anyShape = fc
  .record({
    widths: fc.array(fc.integer({ min: 1, max: 19 }), { minLength: 2, maxLength: 4 }),
    rows: fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 40 }), fc.integer({ min: 60, max: 300 })),
    hidden: fc.constantFrom(...HIDDEN_ACTIVATIONS),
    ending: fc.constantFrom(...OUTPUTS),
    bias: fc.boolean(),
    seed: fc.nat(),
  })
  .map(({ ending, ...shape }) => ({ ...shape, ...ending }));
