import fc from "fast-check";
import { seededRandom } from "../../src/core/random";
import { inTurn, runToEnd, type Workers } from "../../src/core/task";
import { isoText } from "../../src/data/parse/date-serial";
import { CALENDAR_FEATURES, calendarFeaturesOf, calendarValue } from "../../src/data/prepare/calendar";
import { BOOSTED_TREES } from "../../src/model/estimators/boosting";
import { quantileCuts } from "../../src/model/estimators/quantile-cuts";
import { radixSorted } from "../../src/model/estimators/radix-sort";
import { hiddenLayersOf, kindOfModel } from "../../src/model/model";
import { outputsOf, rowWork } from "../../src/model/outputs";
import { jobToTrainFurther, predictTable } from "../../src/model/predict";
import { chooseBlend } from "../../src/model/search/blend";
import { outOfFoldOutputs } from "../../src/model/search/out-of-fold";
import { sharedOutputs } from "../../src/model/search/shared-outputs";
import { trainModel } from "../../src/model/train";
import { gridOf } from "../data/grids";
import { generated, jobFor, rings, train } from "./tables";

const steps = generated(["a", "b", "y"], 150, (random) => {
  const [a, b] = [random(), random()];
  return [a, b, 10 * (Math.floor(5 * a) % 2) + b + 0.1 * random()];
});
let blend;
beforeAll(() => (blend = train(steps)));

test("trees take the larger share of a table of steps", () => {
  expect(blend.model.trees.share).toBeGreaterThan(0.5);
  expect(blend.report.verdict.network.value).toBeLessThan(blend.report.verdict.linear.value / 2);
});

test("trials give the same model in any order, each on a copy of its job", () => {
  const backwards: Workers = {
    *map(task, given, _report, meanwhile) {
      const jobs = [...given, ...((meanwhile && (yield* meanwhile)) ?? [])];
      const results = jobs.toReversed().map((job) => runToEnd(task(structuredClone(job))));
      return { results: results.reverse(), stopped: false };
    },
  };
  expect(runToEnd(trainModel(jobFor(steps), backwards))).toEqual(blend);
});

test("outputs that are shared out in parts are those of the whole, or after a stop of its first rows", () => {
  const { table } = jobFor(steps);
  const rows = new Uint32Array(Math.ceil(7e8 / rowWork(blend.model))).map((_, i) => i % 149);
  const whole = runToEnd(outputsOf(blend.model, table.columns, rows)).values;
  const sharing = () => sharedOutputs({ table, workers: inTurn }, blend.model, rows);
  const isStartOfWhole = ({ values }) => values.every((value, i) => value === whole[i]);
  const task = sharing();
  let step = task.next();
  while (!step.done) step = task.next(true);
  const [all, some] = [runToEnd(sharing()), step.value];
  expect([isStartOfWhole(all), isStartOfWhole(some), all.values.length]).toEqual([true, true, whole.length]);
  expect(some.values.length).toBeLessThan(whole.length / 2);
});

test("a blend trains further", () => {
  const { model, report } = runToEnd(trainModel(jobToTrainFurther(gridOf(steps), blend.model, 2)));
  expect([model.preparation, kindOfModel(model), report.rows.final]).toEqual([blend.model.preparation, "blend", 150]);
});

test("a linear model is saved when nothing beats it", () => {
  const line = generated(["a", "b", "c", "y"], 60, (random) => {
    const [a, b, c] = [random(), random(), random()];
    return [a, b, c, 100 * a - 50 * b + 20 * c + random()];
  });
  const { model, report } = train(line);
  expect([kindOfModel(model), report.steps.join(" ")]).toEqual([
    "linear",
    expect.stringContaining("linear model was saved"),
  ]);
});

test("a saved linear model is judged as one, though a fold without the largest rows would choose a blend", () => {
  const verdicts = [1, 2, 3].flatMap((seed) => {
    const row = (random) => [Math.exp(0.7 / (0.1 + random()))].flatMap((units) => [units, units * (24 + 2 * random())]);
    const { model, report } = train(generated(["units", "cost"], 80, row, seed));
    return kindOfModel(model) === "linear" ? [report.verdict] : [];
  });
  expect(verdicts.length).toBeGreaterThan(0);
  expect(verdicts.map(({ network }) => network)).toEqual(verdicts.map(({ linear }) => linear));
});

test("a fold is scored by the choice that the other folds made", () => {
  // Each option is exact on one fold and wrong on the other, so a choice that peeked would have no error.
  const option = (sums) => ({ candidate: { family: "own", role: "main" }, sums: Float64Array.from(sums) });
  const folds = [Uint32Array.of(0, 1), Uint32Array.of(2, 3)].map((validation) => ({
    validation,
    training: Uint32Array.of(),
  }));
  const search = { folds, options: [option([0, 0, 7, 7]), option([9, 9, 0, 0])] };
  const tested = runToEnd(
    outOfFoldOutputs({ task: "regression", name: "y", values: new Float64Array(4) }, search, (evidence) =>
      chooseBlend(search.options, evidence, "network"),
    ),
  );
  expect(tested.flatMap(({ outputs }) => [...outputs.values])).toEqual([9, 9, 7, 7]);
});

test.each([0, 3, 40, 400])("Stop after %i pauses keeps the user's own network", (pauses) => {
  const hidden = [{ activation: "relu", units: 7 }];
  const task = trainModel(jobFor(rings(100), { settings: { hidden } }));
  let step = task.next();
  for (let count = 0; !step.done; count++) step = task.next(count >= pauses);
  expect(step.value.report.stoppedWhile).not.toBeNull();
  expect(step.value.model.networks.map(hiddenLayersOf)).toEqual([hidden]);
});

test("a date gives its weekday, and its trend levels off past the training range", () => {
  const days = generated(["day", "sales"], 140, (random, i) => [
    isoText(45292 + i),
    i + (i % 7 === 5 ? 50 : 0) + random(),
  ]);
  const { model } = train(days, { settings: { hidden: [], weightDecay: 0 } });
  const scored = predictTable(gridOf([["day"], ["2034-01-06"], ["2034-01-07"]]), model);
  expect([0, 1].map(scored.prediction)).toEqual([139.5, 189.5].map((sales) => expect.closeTo(sales, -0.5)));
});

test("a date has the weekday that the calendar gives it", () => {
  const check = (serial) => {
    const weekday = new Date(isoText(serial)).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
    expect(CALENDAR_FEATURES.slice(0, 7).filter((day) => calendarValue(day, serial + 0.7) === 1)).toEqual([weekday]);
  };
  fc.assert(fc.property(fc.integer({ min: 61, max: 80_000 }), check), { seed: 1 });
});

test("monthly dates give a season but no weekday, and a few months give no season", () => {
  const every = (days, count) => calendarFeaturesOf(Float64Array.from({ length: count }, (_, i) => 45292 + days * i));
  expect([every(30, 24), every(1, 90)]).toEqual([CALENDAR_FEATURES.slice(7, 9), CALENDAR_FEATURES.slice(0, 7)]);
});

test("cuts never part equal values, or make too many parts", () => {
  const check = (values, parts) => {
    const sorted = Float32Array.from(values).sort();
    const cuts = quantileCuts(sorted, parts);
    expect([cuts.length < parts, cuts.every((cut) => sorted[cut] > sorted[cut - 1])]).toEqual([true, true]);
  };
  fc.assert(
    fc.property(fc.array(fc.nat(30), { maxLength: 200, size: "max" }), fc.integer({ min: 2, max: 20 }), check),
    { seed: 1 },
  );
});

test("the radix sort agrees with the built-in one", () => {
  const check = (values) => expect(radixSorted(values.slice())).toEqual(values.toSorted());
  const floats = fc.float32Array({ noNaN: true, minLength: 350, maxLength: 600, size: "max" });
  fc.assert(fc.property(floats, check), { seed: 1, numRuns: 20 });
});

test("one unpenalised stump gives each side's mean", () => {
  const input = Float32Array.from({ length: 100 }, (_, i) => i % 2);
  const target = input.map((x, i) => (x ? 5 : -1) + (i % 4 < 2 ? 0.5 : -0.5));
  const data = { task: "regression", rows: 100, inputs: 1, outputs: 1, categories: [], input, target };
  const trees = runToEnd(BOOSTED_TREES.fit(data, { trees: 1, depth: 1, learningRate: 1, l2: 0 }, seededRandom(1)));
  expect([...BOOSTED_TREES.predict(trees, Float64Array.of(0, 1), 1)]).toEqual([-1, 5]);
});
