// Examples that fail on purpose, and two cures for overfitting.
import { build } from "../../../core/matrix";
import { classifier, onPoints } from "../point-sets";
import type { PointSet, PresetGroup } from "../recipe";

const RING: PointSet = { shape: "circle", rows: 40, noise: 0.05 };
const OVERLAPPING: PointSet = { shape: "blobs", rows: 40, noise: 0.5 };
const TOO_FLEXIBLE = classifier("tanh", [12], { learningRate: 0.05, optimizer: "adam" });

export const FAILURES = {
  title: "Failing on purpose",
  presets: {
    "zero-start": onPoints(
      {
        sheetName: "Zero start",
        title: "Weights that all start at 0",
        explanation:
          "This fails on purpose. With every weight 0, all the hidden units give the same value and get the same " +
          "delta, so they can never come to differ. Here, with as many points in each class, nothing moves at all. " +
          "Random starting weights cure it.",
        iterations: 1000,
        spec: classifier("sigmoid", [4], {
          learningRate: 1,
          layers: [
            { activation: "sigmoid", weights: build(4, 2, () => 0) },
            { activation: "sigmoid", weights: build(1, 4, () => 0) },
          ],
        }),
      },
      RING,
    ),
    "dead-relu": onPoints(
      {
        sheetName: "Dead ReLU",
        title: "ReLU units that never wake",
        explanation:
          "This fails on purpose. Biases of −3 put every hidden sum below 0, where ReLU gives 0 and has a slope of 0. " +
          "No delta gets through, so the hidden weights never change. Type 0 over the biases in b_h to cure it.",
        iterations: 1000,
        spec: classifier("relu", [4], {
          learningRate: 1,
          layers: [
            { activation: "relu", units: 4, bias: [-3, -3, -3, -3] },
            { activation: "sigmoid", units: 1 },
          ],
        }),
      },
      RING,
    ),
    "large-rate": onPoints(
      {
        sheetName: "Large rate",
        title: "Too large a learning rate",
        explanation:
          "This fails on purpose. The gradient says which way is downhill only close to the present weights. At too " +
          "large a rate, such as 30, each step jumps over the valley and lands higher up, so the loss leaps about. Reset, and try 1.",
        iterations: 100,
        spec: classifier("tanh", [4], { learningRate: 30 }),
      },
      RING,
    ),
    memorising: onPoints(
      {
        sheetName: "Memorising",
        title: "A network that memorises noise",
        explanation:
          "This fails on purpose. The two clouds overlap, so the best boundary is a straight line that gets some " +
          "points wrong. Twelve units can bend round every stray point instead. The training loss falls to 0 while " +
          "the held-out loss climbs: that is overfitting.",
        iterations: 1000,
        spec: TOO_FLEXIBLE,
      },
      OVERLAPPING,
    ),
  },
} satisfies PresetGroup;

export const REGULARISATION = {
  title: "Curing overfitting",
  presets: {
    "weight-decay": onPoints(
      {
        sheetName: "Weight decay",
        title: "Weight decay keeps the boundary simple",
        explanation:
          "The network and the points of Memorising, with a cost on the squares of the weights. A sharp bend needs " +
          "large weights, and is no longer worth it for one stray point. The held-out loss stays low.",
        iterations: 1000,
        spec: { ...TOO_FLEXIBLE, weightDecay: 0.01 },
      },
      OVERLAPPING,
    ),
    dropout: onPoints(
      {
        sheetName: "Dropout",
        title: "Dropout stops units leaning on each other",
        explanation:
          "The network and the points of Memorising. In each iteration a mask switches off about half of the hidden " +
          "activations and doubles the rest, so no few units can combine to memorise a point. Held-out rows have no mask.",
        iterations: 1000,
        spec: { ...TOO_FLEXIBLE, layers: TOO_FLEXIBLE.layers.with(0, { activation: "tanh", units: 12, dropout: 0.5 }) },
      },
      OVERLAPPING,
    ),
  },
} satisfies PresetGroup;
