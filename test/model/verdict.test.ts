import { readFileSync } from "node:fs";
import { seededRandom } from "../../src/core/random";
import { runToEnd } from "../../src/core/task";
import { readDelimited } from "../../src/data/detect/delimited";
import { readTable } from "../../src/data/detect/table";
import { readTarget } from "../../src/data/prepare/target";
import { formulaTerms } from "../../src/model/evaluate/formula-leaks";
import { naiveForecasts } from "../../src/model/evaluate/yardsticks";
import { predictTable } from "../../src/model/predict";
import { trainModel } from "../../src/model/train";
import { timelineOf } from "../../src/model/validation/find-time";
import { gridOf } from "../data/grids";
import { generated, train } from "./tables";

const LINEAR = { hidden: [] };
const gridIn = (name: string) => readDelimited(readFileSync(`test/fixtures/judging/${name}.csv`), name);
function trained(name: string, more = {}) {
  const table = readTable(gridIn(name));
  return runToEnd(trainModel({ table, target: table.columns.length - 1, seed: 1, settings: LINEAR, ...more }));
}
const leaksIn = ({ report }) =>
  report.warnings.filter(({ kind }) => kind === "gives away").map(({ columns }) => columns);

test("a skewed amount is better than guessing on every seed", () => {
  for (const seed of [1, 2, 3, 4])
    expect(trained("skewed-amount", { seed }).report.verdict.versusBaseline).toBe("better");
});

test.each([undefined, "balanced"])(
  "uneven classes with a signal are better than guessing (weights: %s)",
  (classWeights) => {
    const { verdict } = trained("uneven-classes", { settings: { ...LINEAR, classWeights } }).report;
    expect(verdict).toMatchObject({ metric: "AUC", versusBaseline: "better", tone: "good" });
  },
);

test("the report counts the classes that a weighted model would predict", () => {
  const values = generated(["a", "y"], 200, (random) => ((a) => [a, random() < 0.3 * a ? "yes" : "no"])(random()));
  const { model, report } = train(values, { settings: { ...LINEAR, classWeights: [1, 4] } });
  const { predicted, probability } = report.heldOut;
  expect([model.target.threshold, report.decision.threshold]).toEqual([0.2, 0.2]);
  expect(predicted).toEqual(probability.map((chance) => Number(chance >= 0.2)));
  expect(report.metrics.confusion[0][1] + report.metrics.confusion[1][1]).toBe(predicted.filter(Boolean).length);
  expect(predicted).toContain(1);
});

test("uneven classes of noise have a ROC curve near the diagonal", () => {
  const { verdict, metrics } = trained("noise-classes").report;
  expect(verdict.tone).toBe("bad");
  for (const point of metrics.roc) expect(Math.abs(point.truePositiveRate - point.falsePositiveRate)).toBeLessThan(0.2);
});

test("patients' random labels are not learned, and the verdict first says how it split", () => {
  const { verdict } = trained("repeat-visits").report;
  expect([verdict.tone, verdict.sentences[0]]).toEqual(["bad", expect.stringContaining('Split by "Patient"')]);
  const random = trained("repeat-visits", { settings: { ...LINEAR, split: { kind: "random" } } }).report.verdict;
  expect([random.versusBaseline, random.tone]).toEqual(["better", "caution"]);
});

test("a wandering level's error on later days is within its interval", () => {
  const { model, report } = trained("drifting-days");
  const later = gridIn("drifting-days-later");
  const scored = predictTable(later, model);
  const sold = readTable(later).columns[2].values;
  const rmse = Math.sqrt(
    sold.reduce((total, value, i) => total + (scored.prediction(i) - value) ** 2, 0) / sold.length,
  );
  expect([rmse / 4 < report.verdict.network.value, rmse < report.verdict.network.high]).toEqual([true, true]);
  expect([report.verdict.forecasts.length, report.verdict.tone === "good", leaksIn({ report })]).toEqual([
    2,
    false,
    [],
  ]);
});

test("a model that has learned coin flips by heart gains nothing by training further on them", () => {
  const { model } = trained("trained-further", {
    settings: { hidden: [{ units: 32, activation: "tanh" }], weightDecay: 0 },
  });
  expect(trained("trained-further", { from: model, settings: { weightDecay: 0 } }).report.verdict.tone).toBe("bad");
});

test("leaks through blanks and sums are named", () => {
  expect(leaksIn(trained("leak-by-blank"))).toEqual([["Refund"]]);
  const sum = trained("leak-by-sum");
  expect([leaksIn(sum), sum.report.verdict.tone]).toEqual([[["Online", "Counter"]], "caution"]);
  const partly = generated(["a", "Refund", "Left"], 200, (random, i) => [
    random(),
    i % 8 === 0 ? random() : null,
    i % 4 ? "no" : "yes",
  ]);
  expect(leaksIn(train(partly, { settings: LINEAR }))).toEqual([["Refund"]]);
});

test.each([
  ["a difference", ([a, , c]) => a - c, [0, 2]],
  ["a rounded weighted sum", ([a, b, , d]) => Math.round(a + 0.2 * b + d), [0, 1, 3]],
  ["a sum with slips", ([a, b], i) => (i % 25 ? a + b : 0), [0, 1]],
  ["a product", ([, b, c]) => b * c, [1, 2]],
  ["a noisy sum", ([a, b], i) => a + b + 30 * Math.sin(i), []],
])("the terms of %s are found, if it is exact", (_, formula, terms) => {
  const random = seededRandom(1);
  const rows = Array.from({ length: 200 }, () => [1, 2, 3, 4, 5].map(() => 10 + 500 * random()));
  const columns = rows[0].map((_, i) => rows.map((row) => row[i]));
  expect(runToEnd(formulaTerms(columns, Float64Array.from(rows, formula)))).toEqual(terms);
});

test("naive forecasts repeat each series' last known value and weekday", () => {
  const values = generated(["Shop", "Day", "y"], 60, (_, i) => [
    "ab"[i % 2],
    1 + (i >> 1),
    100 * (i % 2) + 1 + (i >> 1),
  ]);
  const table = readTable(gridOf(values));
  const training = Uint32Array.from({ length: 40 }, (_, i) => i);
  // Days 21 (shop a), 22 (b) and 30 (b), when day 20 is the last known.
  const forecasts = naiveForecasts(table, readTarget(table, 2), timelineOf(table, 1), [
    { training, validation: Uint32Array.of(40, 43, 59) },
  ]);
  expect(forecasts.map(({ name, outputs }) => [name, [...outputs.values]])).toEqual([
    ["The last value", [20, 120, 120]],
    ["The same time last week", [14, 115, 116]],
  ]);
});

test("no threshold is advised for a model that has learned nothing", () => {
  const { report } = train(generated(["x", "won"], 200, (random) => [random(), Number(random() < 0.1)]));
  expect([report.verdict.tone, report.metrics.suggestion]).toEqual(["bad", null]);
  expect(report.warnings.map(({ message }) => message)).toEqual([expect.stringMatching(/imbalanced.*Go by/)]);
});
