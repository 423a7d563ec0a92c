// The networks that go through the compiled graph, each with random rows, trained by Adam on cross-entropy.
import { build } from "../../src/core/matrix";
import { seededRandom } from "../../src/core/random";
import { networkOf } from "../../src/network/from-spec";
import { parseSpec } from "../../src/network/spec";

const BATCHES = 16;

const eachStep = (units, activation) => ({ units, activation, eachStep: true });

/** A pre-norm block, as in GPT-2. */
const block = (units, heads) =>
  [
    [{ kind: "attention", units, heads, projection: true, causal: true }],
    [eachStep(4 * units, "gelu"), eachStep(units, "linear")],
  ].map((layers) => ({ kind: "residual", layers: [{ kind: "normalization" }, ...layers] }));

function languageModel(vocabulary, units, steps, batchSize, layers) {
  return (random) => {
    const tokens = () => build(BATCHES * batchSize, steps, () => 1 + Math.floor(random() * vocabulary));
    const embedding = { kind: "embedding", vocabulary, units, positions: true };
    return {
      input: tokens(),
      target: tokens(),
      batchSize,
      layers: [embedding, ...layers, eachStep(vocabulary, "softmax")],
    };
  };
}

export const GRAPH_WORKLOADS = {
  block: {
    label: "One block, width 8, 8 steps, one sentence a step",
    spec: languageModel(20, 8, 8, 1, block(8, 2)),
  },
  filters: {
    label: "Four 3 × 3 filters on 8 × 8 images, one image a step",
    spec: (random) => ({
      input: build(BATCHES, 64, random),
      target: build(BATCHES, 10, (row, digit) => Number(digit === row % 10)),
      inputShape: [8, 8],
      batchSize: 1,
      layers: [
        { kind: "convolution", size: [3, 3], units: 4, activation: "relu" },
        { kind: "pooling", size: [2, 2] },
        { units: 10, activation: "softmax" },
      ],
    }),
  },
  blocks: {
    label: "Two blocks, width 64, 32 steps, batch 16",
    spec: languageModel(64, 64, 32, 16, [...block(64, 4), ...block(64, 4)]),
  },
  lstm: {
    label: "An LSTM of 64 units, 32 steps, batch 16",
    spec: languageModel(64, 64, 32, 16, [{ kind: "lstm", units: 64, eachStep: true }]),
  },
};

/** Each contender reports the loss after `checkedSteps` steps, and then `count` samples of `seconds` or more. */
export function graphJob(name) {
  const rules = { loss: "cross-entropy", reduction: "mean", optimizer: "adam", learningRate: 0.001 };
  const spec = { ...GRAPH_WORKLOADS[name].spec(seededRandom(1)), ...rules };
  const examples = { input: spec.input, target: spec.target };
  const network = networkOf(parseSpec(spec), examples);
  return { network, examples, checkedSteps: BATCHES, sampling: { seconds: 0.7, count: 3 } };
}
