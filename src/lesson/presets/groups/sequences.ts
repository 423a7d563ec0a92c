import { build } from "../../../core/matrix";
import { seededRandom } from "../../../core/random";
import type { Examples } from "../../../network/network";
import { roundedTo } from "../generated-rows";
import type { PresetGroup } from "../recipe";

const STEPS = 4;

/** Sequences of (marked, unmarked, number), with one step marked. The target is that step's number. */
function markedNumbers(rows: number, seed: number): Examples {
  const random = seededRandom(seed);
  const numbers = build(rows, STEPS, () => roundedTo(2 * random() - 1, 1));
  return {
    input: numbers.map((row, i) => row.flatMap((number, step) => [...(step === i % STEPS ? [1, 0] : [0, 1]), number])),
    target: numbers.map((row, i) => [row[i % STEPS]]),
  };
}

export const SEQUENCES = {
  title: "Sequences",
  presets: {
    "fading-gradient": {
      sheetName: "Fading gradient",
      title: "The gradient fades back through time",
      explanation:
        "A recurrent layer reads six numbers, one at a time, and should then say whether the first was positive. On its way back, the error " +
        "is multiplied at every step by the slope and by U_h, and both are below 1. Look at delta_sizes_h: by step 1, " +
        "the only step that matters, less than a hundredth is left. So training stalls at first. Put 0.9 down U_h's " +
        "diagonal, and it learns far sooner.",
      point: [{ kind: "bars", block: "delta_sizes_h", title: "The size of each step's delta" }],
      iterations: 100,
      labels: { outputs: ["first is positive"] },
      spec: {
        input: [
          [1, 0, 1, 0, 0, 1],
          [-1, 0, 1, 0, 0, 1],
          [1, 1, 0, 0, 1, 0],
          [-1, 1, 0, 0, 1, 0],
        ],
        inputShape: [6, 1],
        target: [[1], [0], [1], [0]],
        layers: [
          {
            kind: "recurrent",
            activation: "tanh",
            weights: [[0.5], [-0.4]],
            recurrentWeights: [
              [0.3, 0.1],
              [-0.1, 0.3],
            ],
          },
          { activation: "sigmoid", weights: [[0.8, -0.6]] },
        ],
        batchSize: 1,
        learningRate: 0.3,
      },
    },
    attention: {
      sheetName: "Attention",
      title: "Attention picks out the marked number",
      explanation:
        "Each row is four steps of three features: marked, unmarked, and a number. The target is the marked step's " +
        "number, wherever that step is. Train it, and watch attention_h gather on the marked step. With 14 " +
        "parameters it then comes close on the held-out rows too. A dense network of that size can't: its weights are tied to " +
        "places, so a mark can't choose which number counts.",
      point: [{ kind: "heatMap", block: "attention_h", title: "Where each step looks" }, { kind: "curves" }],
      iterations: 5000,
      scoring: "numbers",
      labels: {
        inputs: build(STEPS, 1, (step) => step + 1).flatMap(([step]) =>
          ["marked", "unmarked", "number"].map((name) => `${name} ${step}`),
        ),
        outputs: ["marked number"],
      },
      heldOut: markedNumbers(16, 2),
      spec: {
        ...markedNumbers(64, 1),
        inputShape: [STEPS, 3],
        layers: [
          { kind: "attention", query: [[0.5, 0.5, 0.1]], key: [[0.1, 0.1, 0.1]], value: [[0.1, 0.1, 0.5]] },
          { activation: "linear", weights: [[0.3, 0.3, 0.3, 0.3]] },
        ],
        batchSize: 1,
        learningRate: 0.2,
      },
    },
  },
} satisfies PresetGroup;
