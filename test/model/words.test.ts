import { withReasons } from "../../src/actions/model";
import { predictTable } from "../../src/model/predict";
import { reasonWriter } from "../../src/sheets/model/reason-text";
import { messageRows, trainOn } from "../support/forecasts";
import { gridOf } from "../support/sheets";

test("free text gives its telling words, and the reasons name them", async () => {
  const { model, report } = trainOn(messageRows());
  expect(model.preparation.inputs[0].labels.slice(0, 3).sort()).toEqual(["broken", "refund", "très"]);
  expect(report.verdict.network.value).toBeGreaterThan(0.9);
  const grid = gridOf([
    ["Message", "Spent"],
    ["I want a REFUND.", 50],
    ["Never heard before", null],
  ]);
  const predictions = await withReasons(predictTable(grid, model), model, 1);
  expect([0, 1].map(predictions.prediction)).toEqual(["yes", "no"]);
  expect([0, 1].flatMap(predictions.flags)).toEqual([]);
  expect(reasonWriter(predictions, model)(0)).toEqual([
    expect.stringMatching(/^Message has "refund".*: \+\d+ points$/),
  ]);
});

test("text that tells nothing is left out or, if it is all there is, scores as a guess", () => {
  const rows = messageRows([]);
  expect(trainOn(rows).report.columns[0].treatment).toBe("Left out (free text with no telling words)");
  expect(trainOn(rows.map((row) => row.toSpliced(1, 1))).report.verdict.tone).toBe("bad");
});
