import { build, type Matrix } from "../../../core/matrix";
import { seededRandom } from "../../../core/random";
import type { Examples } from "../../../network/network";
import type { LayerSpec } from "../../../network/spec";
import { bits } from "../bits";
import { roundedTo } from "../generated-rows";
import type { Preset, PresetGroup } from "../recipe";

const STEPS = 4;

/** Sequences in which each step is a mark and then a number, with one step marked. The target is that step's number. */
function markedNumbers(rows: number, seed: number, [marked, unmarked]: Matrix): Examples {
  const random = seededRandom(seed);
  const numbers = build(rows, STEPS, () => roundedTo(2 * random() - 1, 1));
  return {
    input: numbers.map((row, i) =>
      row.flatMap((number, step) => [...(step === i % STEPS ? marked : unmarked), number]),
    ),
    target: numbers.map((row, i) => [row[i % STEPS]]),
  };
}

function stepLabels(...features: string[]): string[] {
  return build(STEPS, 1, (step) => step + 1).flatMap(([step]) => features.map((name) => `${name} ${step}`));
}

/** One unit has to keep the marked number until the last step. */
function remembering(layer: LayerSpec): Pick<Preset, "iterations" | "scoring" | "labels" | "heldOut" | "spec"> {
  const marks = bits("1", "0");
  return {
    iterations: 5000,
    scoring: "numbers",
    labels: { inputs: stepLabels("mark", "number"), outputs: ["marked number"] },
    heldOut: markedNumbers(16, 2, marks),
    spec: {
      ...markedNumbers(64, 1, marks),
      inputShape: [STEPS, 2],
      layers: [
        { ...layer, units: 1 },
        { activation: "linear", units: 1 },
      ],
      batchSize: 1,
      learningRate: 0.2,
    },
  };
}

const READ = [
  { label: "mark", stem: "input" },
  { label: "number", stem: "input", column: 1 },
];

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
    forgetting: {
      sheetName: "Forgetting",
      title: "A plain recurrent unit can't choose what to keep",
      explanation:
        "This fails on purpose. One recurrent unit reads four numbers, and should end with the one that is marked. " +
        "But every number enters its state by the same weight, marked or not. Train it, and the held-out loss stays " +
        "high. The LSTM example has the same rows.",
      point: [{ kind: "steps", columns: [...READ, { label: "state", stem: "state" }] }, { kind: "curves" }],
      ...remembering({ kind: "recurrent", activation: "tanh" }),
    },
    lstm: {
      sheetName: "LSTM",
      title: "Gates choose what to remember",
      explanation:
        "One LSTM unit reads four numbers, and should end with the one that is marked. At each step, cell = forget gate × " +
        "the cell before + input gate × candidate. Train it: the input gate opens widest at the mark, and the forget gate " +
        "then stays open, so what was written at the mark lasts. The output layer scales and shifts the last state into the " +
        "answer. A plain recurrent unit does not learn this: see Forgetting.",
      point: [
        {
          kind: "steps",
          columns: [
            ...READ,
            ...["input_gate", "candidate", "forget_gate", "cell", "output_gate", "state"].map((stem) => ({
              label: stem.replace("_", " "),
              stem,
            })),
          ],
        },
        { kind: "curves" },
      ],
      // As is usual, the forget gate starts mostly open.
      ...remembering({ kind: "lstm", bias: [0, 1, 0, 0] }),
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
      labels: { inputs: stepLabels("marked", "unmarked", "number"), outputs: ["marked number"] },
      heldOut: markedNumbers(16, 2, bits("10", "01")),
      spec: {
        ...markedNumbers(64, 1, bits("10", "01")),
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
