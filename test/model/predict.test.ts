import { runToEnd } from "../../src/core/task";
import { SAMPLES } from "../../src/data/samples";
import type { Model } from "../../src/model/model";
import { jobToTrainFurther, predictTable, valueRead } from "../../src/model/predict";
import { trainModel } from "../../src/model/train";
import { gridOf, textGrid } from "../data/grids";
import { QUICK, rings, train } from "./tables";

const MODEL: Model = {
  preparation: {
    inputs: [
      {
        role: "number",
        name: "Body mass",
        index: 0,
        fill: 3,
        transform: { origin: 1, width: 2 },
        centre: 0.5,
        scale: 2,
        min: 1,
        max: 9,
      },
      { role: "category", name: "code", index: 2, labels: ["1", "007", "Red"] },
    ],
    hasHeader: true,
    tableColumns: 3,
    targetIndex: 1,
  },
  target: { task: "regression", name: "y", centre: 100, scale: 10 },
  networks: [{ share: 1, layers: [{ activation: "linear", weights: [[1, 2, 3, 4]], bias: [0] }] }],
  weightDecay: 0,
};
const HEADERLESS = { ...MODEL, preparation: { ...MODEL.preparation, hasHeader: false } };
const byHand = (logarithm: number, weight: number) => expect.closeTo(100 + 10 * ((logarithm - 0.5) / 2 + weight), 10);

function scored(text: string, model = MODEL) {
  const result = predictTable(textGrid(text), model);
  return Array.from({ length: result.table.rows }, (_, row) => [
    result.prediction(row),
    ...result.inputs.map((column) => valueRead(column, row)),
    ...result.flags(row),
  ]);
}

test("columns match by header, and blanks, unseen labels and far values have their stated effects", () => {
  expect(scored("New rows\nCODE,note,body_mass\n red ,a,5\n7,b,\n,c,-5\n1.0,d,13")).toEqual([
    [byHand(Math.log(3), 4), 5, "Red"],
    [
      byHand(Math.log(2), 0),
      null,
      "7",
      'code: unseen category "7"',
      "No value that the model can use, so this is only a guess",
    ],
    [byHand(-Math.log(4), 0), -5, null, "Body mass: far outside the training range"],
    [byHand(Math.log(7), 2), 13, "1"],
  ]);
});

test("one row is read by the model's roles", () => {
  expect(scored("code,Body mass\n007,05")).toEqual([[byHand(Math.log(3), 3), 5, "007"]]);
  expect(scored("code,Body mass\nRed,")).toEqual([[byHand(Math.log(2), 4), null, "Red"]]);
});

test.each(["5,1", "5,77,1", "5,,1", "a,b\n5,1"])("with no header, %j matches by position", (text) => {
  expect(scored(text, HEADERLESS)).toEqual([[byHand(Math.log(3), 2), 5, "1"]]);
});

test("a missing column or an unreadable cell is refused, and an odd spare column is not", () => {
  expect(() => scored("Body mass,y\n5,1")).toThrow(/missing the column "code"/);
  expect(() => scored("5,1,1,1", HEADERLESS)).toThrow(/has 4 columns.*same 3/);
  expect(() => scored("code,Body mass\nRed,heavy")).toThrow(/B2 \("heavy"\) is not a number/);
  expect(() => scored("code,Body mass\nRed,1\nBlue,heavy")).toThrow(/B3 \("heavy"\) is not a number/);
  expect(scored("code,Body mass,when\nRed,5,01/02/2024")).toHaveLength(1);
});

test("a classifier answers in the user's labels, with probabilities that sum to 1", () => {
  const { model } = train(SAMPLES.iris.values(), { settings: QUICK });
  const result = predictTable(gridOf(SAMPLES.iris.values()), model);
  expect([0, 50, 100].map(result.prediction)).toEqual(["setosa", "versicolor", "virginica"]);
  expect(result.probabilities(70).reduce((a, b) => a + b)).toBeCloseTo(1, 12);
});

describe("training further", () => {
  const saved = train(rings(150), { settings: { ...QUICK, epochs: 3 } });
  const further = (values, settings = {}) =>
    runToEnd(trainModel({ ...jobToTrainFurther(gridOf(values), saved.model, 1), settings }));

  test("keeps the preparation, and scores the saved model on rows that are new to it", () => {
    const { model, report } = further(rings(200, 2).map((row) => row.toReversed()));
    expect(model.preparation).toEqual(saved.model.preparation);
    expect(report.metrics.logLoss).toBeLessThan(saved.report.metrics.logLoss / 2);
    expect(report.further.newRows).toBe(200);
    expect(report.further.after.value).toBeGreaterThan(report.further.before.value);
  });

  test("does not test the saved model on its own rows", () => {
    const { report } = further(rings(150));
    expect([report.warnings[0].kind, report.further.newRows]).toEqual(["seen before", 0]);
    expect(() => further(rings(60))).toThrow(/0 rows that the model has not learned from/);
  });

  test("starts from the saved weights", () => {
    const { model } = further(rings(150), { optimizer: "sgd", learningRate: 1e-9, epochs: 1 });
    expect(model.networks[0].layers[0].weights.flat()).toEqual(
      saved.model.networks[0].layers[0].weights.flat().map((weight) => expect.closeTo(weight, 5)),
    );
  });

  test("refuses a new class", () => {
    expect(() => further(rings(50).with(3, [0, 1, "left", 0, "edge"]))).toThrow(/class that the model lacks, "edge"/);
  });
});
