// One small network and the same twelve points, under each update rule.
import { classifier, onPoints } from "../point-sets";
import type { PointSet, PresetGroup } from "../recipe";

const RING: PointSet = { shape: "circle", rows: 12, noise: 0.05 };

export const UPDATE_RULE_EXAMPLES = {
  title: "Update rules",
  presets: {
    momentum: onPoints(
      {
        sheetName: "Momentum",
        title: "Descent with momentum",
        explanation:
          "Each weight has a velocity: nine tenths of its last one, plus the new gradient. Gradients that keep " +
          "their sign add up, so it crosses a flat stretch up to ten times as fast as plain descent at the same rate.",
        iterations: 300,
        spec: classifier("tanh", [4], { learningRate: 0.1, optimizer: "momentum" }),
      },
      RING,
    ),
    adam: onPoints(
      {
        sheetName: "Adam",
        // Its point is the update itself, whose working needs the room.
        point: [],
        title: "Adam gives each weight its own step",
        explanation:
          "Adam keeps running means of each gradient and of its square, and divides the first by the root of the " +
          "second. So in the first iteration every weight moves by about the learning rate, however small its gradient.",
        iterations: 100,
        spec: classifier("tanh", [4], { learningRate: 0.1, optimizer: "adam" }),
      },
      RING,
    ),
    "mini-batches": onPoints(
      {
        sheetName: "Mini-batches",
        title: "Four rows at a time",
        explanation:
          "Each iteration takes the next four of the twelve rows, and starts again at the top. A step costs a third " +
          "as much, but its gradient is only an estimate, and the loss jumps about because each batch has its own.",
        iterations: 600,
        spec: classifier("tanh", [4], { learningRate: 0.5, batchSize: 4 }),
      },
      RING,
    ),
  },
} satisfies PresetGroup;
