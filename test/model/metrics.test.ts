import { seededRandom } from "../../src/core/random";
import { mean } from "../../src/core/statistics";
import { compare, samplingDesignOf } from "../../src/model/evaluate/intervals";
import {
  areaUnderCurve,
  countedScores,
  logLosses,
  numberMetrics,
  rocCurve,
  scoresFor,
} from "../../src/model/evaluate/metrics";
import { scoreOf } from "../../src/model/evaluate/scores";
import oracle from "./metrics-oracle.json";

const independent = (rows: number) =>
  samplingDesignOf(
    new Float64Array(rows).map((_, i) => i),
    { crossValidated: false, forecast: false },
  );
const scored = (metric: string, actual, values, width = 1) =>
  scoreOf(metric, undefined, Float64Array.from(actual), { values, width }, independent(actual.length));

const near = (scores: object) =>
  Object.fromEntries(Object.entries(scores).map(([key, value]) => [key, expect.closeTo(value, 12)]));

test.each([
  ["binary", 1, [1]],
  ["multiclass", 4, [0, 1, 2, 3]],
])("%s scores are scikit-learn's", (task, width, labels) => {
  const expected = oracle[task];
  const [actual, outputs] = [Float64Array.from(expected.actual), { values: expected.outputs, width }];
  expect({
    ...countedScores(actual, outputs),
    auc: mean(labels.map((label) => areaUnderCurve(scoresFor(actual, outputs, label)))),
    logLoss: mean(logLosses(actual, outputs)),
  }).toMatchObject({ ...near(expected.scores), confusion: expected.confusion });
  expect(scored("accuracy", actual, expected.outputs, width).estimate).toMatchObject({
    low: expect.closeTo(expected.wilson[0], 7),
    high: expect.closeTo(expected.wilson[1], 7),
  });
});

test("the ROC curve is scikit-learn's", () => {
  const { actual, outputs, roc } = oracle.binary;
  const points = rocCurve(scoresFor(Float64Array.from(actual), { values: outputs, width: 1 }, 1));
  expect(points.map((point) => [point.falsePositiveRate, point.truePositiveRate])).toEqual(roc);
});

test("a number's scores are scikit-learn's", () => {
  const { actual, outputs, scores } = oracle.number;
  expect(numberMetrics(Float64Array.from(actual), outputs)).toMatchObject(near(scores));
});

describe("in 1,000 simulated tests", () => {
  const random = seededRandom(1);
  const normals = (count: number, centre = 0) =>
    Float64Array.from(
      { length: count },
      () => centre + Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()),
    );
  const share = (happens: () => boolean) => mean(Array.from({ length: 1000 }, () => Number(happens())));
  const covers = ({ low, high }, truth: number) => low <= truth && truth <= high;
  // Unit normals √2 apart have an AUC of Φ(1).
  const ranked = () =>
    scored("AUC", [...Array(30).fill(1), ...Array(70).fill(0)], [...normals(30, Math.SQRT2), ...normals(70)]);

  test.each([
    ["AUC", () => covers(ranked().estimate, 0.841345)],
    ["RMSE", () => covers(scored("RMSE", normals(80), new Float64Array(80)).estimate, 1)],
    ["a comparison of equals", () => compare(ranked().statistic, ranked().statistic, independent(100)) === "no better"],
  ])("the 95%% interval of %s holds about that often", (_, holds) => {
    expect(Math.abs(share(holds) - 0.95)).toBeLessThan(0.03);
  });
});

test("a perfect score on a few rows keeps a wide interval", () => {
  expect(scored("accuracy", Array(10).fill(1), Array(10).fill(1)).estimate.low).toBeLessThan(0.75);
  expect(scored("AUC", [1, 1, 1, 0, 0, 0], [3, 4, 5, 0, 1, 2]).estimate.low).toBeLessThan(0.6);
});

// Student's t at 97.5%, from printed tables.
test.each([
  [2, 12.706],
  [3, 4.303],
  [31, 2.042],
])("a comparison over %i rows takes %f standard errors", (rows, t) => {
  const influence = new Float64Array(rows).fill(Math.sqrt(rows - 1) / rows);
  const judged = (value) =>
    compare({ value, influence }, { value: 0, influence: influence.map(() => 0) }, independent(rows));
  expect([judged(t - 0.001), judged(t + 0.001)]).toEqual(["no better", "better"]);
});
