// A model with every kind of member and of input, fitted directly, so that no search can leave one out.
import { seededRandom } from "../../src/core/random";
import { runToEnd } from "../../src/core/task";
import { readTable } from "../../src/data/detect/table";
import { isoText } from "../../src/data/parse/date-serial";
import { readTarget } from "../../src/data/prepare/target";
import { BOOSTED_TREES } from "../../src/model/estimators/boosting";
import { NETWORK } from "../../src/model/estimators/network";
import type { Model } from "../../src/model/model";
import { encodeRows, learnEncoding } from "../../src/model/search/datasets";
import { gridOf } from "./sheets";

export const BLEND_TASKS = ["regression", "binary", "multiclass"];
const SHOPS = ["north", "south", "east", "=west"];
const TARGETS = {
  regression: (score) => 50 + 10 * score,
  binary: (score) => (score > 0.5 ? "yes" : "no"),
  multiclass: (score) => "abcde"[Math.max(0, Math.min(4, Math.floor(score + 2)))],
};

/** The counts are even, so an odd one in a new row lies exactly half way between two that were seen. */
export function blendRows(task, count = 150) {
  const random = seededRandom(3);
  const rows = Array.from({ length: count }, (_, i) => {
    const [day, shop, items, size] = [44927 + 3 * i, i % 4, 2 * Math.floor(5 * random()), Math.exp(4 * random())];
    const score =
      Math.sin(day / 58) + (day % 7 < 2 ? 1 : 0) + (shop - 1.5) / 2 + (items - 4) / 4 + Math.log(size) / 2 - 1;
    return [isoText(day), SHOPS[shop], items, size, TARGETS[task](score)];
  });
  return [["day", "shop", "items", "size", "y"], ...rows];
}

export const NEW_BLEND_ROWS = [
  ["day", "shop", "items", "size"],
  ["2023-06-17", "north", 3, 2.5],
  ["2031-02-28", "=west", 5, 900],
  ["1999-12-31", "unseen", 7, 0],
  [null, "east", null, null],
  ...blendRows("binary", 8)
    .slice(1)
    .map((row) => row.slice(0, 4)),
];

export function blendModel(task, { hasGap = false } = {}): Model {
  const table = readTable(gridOf(blendRows(task)));
  const target = readTarget(table, 4);
  const classWeights = task === "regression" ? undefined : target.labels.map((_, i) => 1 + 9 * i);
  const problem = { table, targetIndex: 4, target, settings: { classWeights } };
  const encoding = runToEnd(learnEncoding(problem, target.rows, true));
  if (hasGap) encoding.preparation.inputs[2].gaps = [{ place: 3, fill: -3, centre: -9, scale: 14 }];
  if (task === "regression") Object.assign(encoding.target, { least: 42, most: 66 });
  const { data } = runToEnd(encodeRows(problem, encoding, target.rows));
  const fit = (estimator, recipe, share) => ({ ...runToEnd(estimator.fit(data, recipe, seededRandom(1))), share });
  const network = (share, activation, widths, pieces?) => {
    const hidden = widths.map((units) => ({ activation, units }));
    return fit(NETWORK, { hidden, pieces, optimizer: "l-bfgs", epochs: 15, weightDecay: 0.01 }, share);
  };
  return {
    ...encoding,
    target: { ...encoding.target, ...(task === "binary" && { positive: 0, threshold: 0.9 }) },
    networks: [network(0.25, "tanh", [3]), network(0.125, "relu", [5, 4], 3), network(0.125, "tanh", [])],
    trees: fit(BOOSTED_TREES, { trees: 25, depth: 3, learningRate: 0.3, l2: 1 }, 0.5),
    weightDecay: 0,
  };
}

/** Every block is as narrow as it can be, so that each array is one cell. */
export function narrowModel(role): Model {
  const column = { name: "x", index: 0, conventions: {} };
  const input =
    role === "category"
      ? { ...column, role, labels: ["a"], rareLabels: ["b"] }
      : { ...column, role, fill: 1, transform: null, centre: 1, scale: 2, min: -3, max: 5 };
  const layers = (activation) => [
    { activation, weights: [[1.5]], bias: [-0.25] },
    { activation: "sigmoid", weights: [[-2]], bias: [0.75] },
  ];
  const categoryScores = role === "category" ? [{ first: 0, scores: [2] }] : [];
  const tree = { depth: 1, outputs: 1, features: [categoryScores.length], thresholds: [0.3], leaves: [-1, 2] };
  return {
    preparation: { inputs: [input], hasHeader: true, tableColumns: 2, targetIndex: 1 },
    target: { task: "binary", name: "y", labels: ["no", "yes"], numeric: false, positive: 1, threshold: 0.6 },
    networks: [
      { share: 0.25, layers: layers("sigmoid") },
      { share: 0.25, layers: layers("gelu"), pieces: [{ input: 0, from: -0.5, to: 1.25 }] },
    ],
    trees: { ...tree, categoryScores, share: 0.5 },
    weightDecay: 0,
  };
}

export const NARROW_ROWS = { number: [["x"], [-2], [0.5], [4]], category: [["x"], ["a"], ["b"], ["c"]] };
