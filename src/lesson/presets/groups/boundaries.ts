// Examples on generated points, with as many again held out.
import { classifier, onPoints } from "../point-sets";
import type { PresetGroup } from "../recipe";

export const BOUNDARIES = {
  title: "Boundaries in a plane",
  presets: {
    blobs: onPoints(
      {
        sheetName: "Blobs",
        title: "Two clouds and a straight line",
        explanation:
          "One sigmoid unit can draw only a straight line, and here that is enough. Half the points are held out: " +
          "training never sees them, so their loss shows how well the line does on new ones.",
        iterations: 200,
        spec: classifier("tanh", [], { learningRate: 1 }),
      },
      { shape: "blobs", rows: 40, noise: 0.1 },
    ),
    circle: onPoints(
      {
        sheetName: "Circle",
        title: "A class inside a ring",
        explanation:
          "Each hidden unit draws one soft line across the plane. It takes at least three to fence in the middle. " +
          "Train, then look at each unit's own picture in the pane.",
        iterations: 1000,
        spec: classifier("tanh", [4], { learningRate: 1 }),
      },
      { shape: "circle", rows: 40, noise: 0.05 },
    ),
    quadrants: onPoints(
      {
        sheetName: "XOR points",
        title: "XOR, as four clouds",
        explanation:
          "A point is in class 1 when its coordinates have different signs. No straight line gets that right, so " +
          "the hidden units must cut the plane into pieces that the output can put together.",
        iterations: 500,
        spec: classifier("tanh", [4], { learningRate: 1 }),
      },
      { shape: "xor", rows: 40, noise: 0.05 },
    ),
    moons: onPoints(
      {
        sheetName: "Moons",
        title: "Two moons",
        explanation:
          "A straight line gets most of these points right, and training finds one first. The loss then falls " +
          "slowly, until the hidden units bend the line round the two tips.",
        iterations: 1000,
        spec: classifier("tanh", [4], { learningRate: 1 }),
      },
      { shape: "moons", rows: 40, noise: 0.05 },
    ),
    spiral: onPoints(
      {
        sheetName: "Spiral",
        title: "Two spirals",
        explanation:
          "The first hidden layer draws lines, and the second combines them into curved regions, from which the " +
          "output builds the spiral. It is trained with Adam, which is much quicker here than plain descent.",
        iterations: 500,
        spec: classifier("tanh", [8, 6], { learningRate: 0.03, optimizer: "adam" }),
      },
      { shape: "spiral", rows: 80, noise: 0.02 },
    ),
  },
} satisfies PresetGroup;
