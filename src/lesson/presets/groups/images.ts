import { build } from "../../../core/matrix";
import { seededRandom, shuffled } from "../../../core/random";
import type { Examples } from "../../../network/network";
import { bits } from "../bits";
import type { PresetGroup } from "../recipe";
import { DIGIT_SIDE, writtenDigits } from "../strokes";

const SHAPES = { plus: bits("010", "111", "010"), cross: bits("101", "010", "101"), box: bits("111", "101", "111") };
const DIGITS = [..."0123456789"];
const SIDE = 5;
const PLACES = SIDE - 2;

/** Each shape at some of its nine positions: those from `first` up to `end` of its own shuffled list. */
function placedShapes(first: number, end: number): Examples {
  const random = seededRandom(1);
  const shapes = Object.values(SHAPES);
  const places = shapes.map(() => shuffled([...Array(PLACES * PLACES).keys()], random).slice(first, end));
  const input = places[0].flatMap((_, turn) =>
    shapes.map((shape, kind) => {
      const [top, left] = [Math.floor(places[kind][turn] / PLACES), places[kind][turn] % PLACES];
      return build(SIDE, SIDE, (y, x) => shape[y - top]?.[x - left] ?? 0).flat();
    }),
  );
  return { input, target: build(input.length, shapes.length, (row, kind) => Number(row % shapes.length === kind)) };
}

export const IMAGES = {
  title: "Images",
  presets: {
    "edge-filter": {
      sheetName: "Edge filter",
      title: "A filter finds an edge",
      explanation:
        "One 3 × 3 filter, with 1s down its left and −1s down its right, slides over an image. Its map lights up " +
        "along the bright block's upright edge, and stays at 0 along the flat one. Pooling keeps the strongest " +
        "response in each quarter. Type over a pixel, or turn the filter on its side, and watch the map.",
      iterations: 200,
      labels: { outputs: ["upright edge"] },
      spec: {
        input: [build(6, 6, (y, x) => Number(y < 4 && x < 4)).flat()],
        inputShape: [6, 6],
        target: [[1]],
        layers: [
          { kind: "convolution", size: [3, 3], activation: "relu", weights: [[1, 0, -1, 1, 0, -1, 1, 0, -1]] },
          { kind: "pooling", size: [2, 2] },
          { activation: "sigmoid", weights: [[0.1, 0.1, 0.1, 0.1]], bias: [-0.5] },
        ],
        learningRate: 0.1,
      },
    },
    shapes: {
      sheetName: "Shapes",
      title: "Filters learn to tell shapes apart",
      explanation:
        "Each step takes one 5 × 5 image of a plus, a cross or a box. Three filters start at random, and pooling keeps only each " +
        "one's best match, wherever that is. So once trained, the network also knows nearly all the held-out " +
        "images, which have the shapes in places where it has never seen them.",
      iterations: 1800,
      scoring: "classes",
      labels: { outputs: Object.keys(SHAPES), classes: Object.keys(SHAPES) },
      heldOut: placedShapes(6, 9),
      spec: {
        ...placedShapes(0, 6),
        inputShape: [SIDE, SIDE],
        layers: [
          { kind: "convolution", size: [3, 3], activation: "relu", units: 3, padding: 1 },
          { kind: "pooling", size: [SIDE, SIDE] },
          { activation: "softmax", units: 3 },
        ],
        loss: "cross-entropy",
        batchSize: 1,
        learningRate: 0.1,
      },
    },
    digits: {
      sheetName: "Digits",
      title: "Draw a digit",
      explanation:
        "Eight 3 × 3 filters each make a map of the drawing. Pooling keeps the largest of each four cells, and a " +
        "softmax turns those into ten probabilities. They mean nothing until you train it. Then draw a digit of your " +
        "own, as tall as the frame. Each step learns from one image, which is under the drawing.",
      point: [
        {
          kind: "drawing",
          start: ["..###...", ".##.##..", "....##..", "....##..", "...##...", "..##....", ".##.....", ".######."],
        },
      ],
      iterations: 20000,
      scoring: "classes",
      readsImages: true,
      labels: { outputs: DIGITS, classes: DIGITS },
      generateRows: () => ({ examples: writtenDigits(500, 1), heldOut: writtenDigits(100, 2) }),
      spec: {
        inputShape: [DIGIT_SIDE, DIGIT_SIDE],
        layers: [
          { kind: "convolution", size: [3, 3], activation: "tanh", units: 8 },
          { kind: "pooling", size: [2, 2] },
          { activation: "softmax", units: DIGITS.length },
        ],
        loss: "cross-entropy",
        batchSize: 1,
        learningRate: 0.03,
      },
    },
  },
} satisfies PresetGroup;
