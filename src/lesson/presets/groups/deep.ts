// What lets a network be deep, and what a narrow layer learns.
import { asColumn, build } from "../../../core/matrix";
import type { PresetGroup } from "../recipe";

const SIDE = 3;
/** The pixels on a picture's edge, clockwise. */
const EDGE = [0, 1, 2, 5, 8, 7, 6, 3];
const WORMS = build(EDGE.length, SIDE * SIDE, (row, pixel) =>
  Number([0, 1, 2].some((ahead) => EDGE[(row + ahead) % EDGE.length] === pixel)),
);
const PIXELS = WORMS[0].map((_, pixel) => `p${pixel + 1}`);

export const DEEP = {
  title: "Deeper networks",
  presets: {
    residual: {
      sheetName: "Residual",
      title: "Shortcuts carry the error back",
      explanation:
        "Five sigmoid layers each add their output to their input. The error comes back along those shortcuts, so at " +
        "the start the first layer's delta is no smaller than the last's. Without them, less than a hundredth is left. " +
        "Train it: it learns XOR, so its own deltas end near 0. In that time, the same layers with no shortcuts learn nothing.",
      point: [{ kind: "shortcuts" }],
      iterations: 3000,
      labels: { inputs: ["A", "B", "one"], outputs: ["A XOR B"] },
      spec: {
        input: [
          [-1, -1, 1],
          [-1, 1, 1],
          [1, -1, 1],
          [1, 1, 1],
        ],
        target: asColumn([0, 1, 1, 0]),
        layers: [
          ...Array.from({ length: 5 }, () => ({
            kind: "residual" as const,
            layers: [{ activation: "sigmoid" as const, units: 3, bias: false }],
          })),
          { activation: "sigmoid", units: 1 },
        ],
        loss: "cross-entropy",
        reduction: "mean",
        learningRate: 0.2,
      },
    },
    normalization: {
      sheetName: "Normalization",
      title: "Normalization makes a large rate safe",
      explanation:
        "These inputs are in the tens, so the hidden sums are large. Normalization gives each row of them a mean of 0 " +
        "and a spread of 1. Going back, it takes the mean out of each row's error, and divides by the same spread. " +
        "So a rate of 0.1 trains well. Without it, one step makes the loss over a thousand times worse, and the rate must be nearer 0.00001.",
      point: [
        { kind: "unnormalized" },
        { kind: "heatMap", block: "hidden_activations", title: "Before normalizing" },
        { kind: "heatMap", block: "normalized_h_2", title: "After" },
      ],
      iterations: 300,
      spec: {
        input: [
          [20, 60],
          [35, 20],
          [50, 80],
          [65, 30],
        ],
        target: asColumn([1, -0.5, 0.5, -1]),
        layers: [{ activation: "linear", units: 4 }, { kind: "normalization" }, { activation: "linear", units: 1 }],
        reduction: "mean",
        learningRate: 0.1,
      },
    },
    autoencoder: {
      sheetName: "Autoencoder",
      title: "Nine pixels through two numbers",
      explanation:
        "The target is the input itself: eight pictures of a worm that crawls round the edge. Each must pass through " +
        "two hidden units, its code. Train it: the pictures come back, and their codes form a ring in the worm's own " +
        "order, though nothing tells it that order.",
      point: [{ kind: "reconstructions", shape: [SIDE, SIDE] }, { kind: "codes" }],
      iterations: 1000,
      labels: { inputs: PIXELS, outputs: PIXELS },
      spec: {
        input: WORMS,
        target: WORMS,
        layers: [
          { activation: "linear", units: 2, bias: false },
          { activation: "sigmoid", units: SIDE * SIDE },
        ],
        loss: "cross-entropy",
        reduction: "mean",
        learningRate: 0.3,
      },
    },
  },
} satisfies PresetGroup;
