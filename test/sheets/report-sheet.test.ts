import { saveModel } from "../../src/actions/model";
import { outlineOf } from "../../src/sheets/model/formula-columns";
import { modelPlan } from "../../src/sheets/model/model-sheet";
import { amountFormat, axisFormat } from "../../src/sheets/model/report-formats";
import { reportPlan } from "../../src/sheets/model/report-sheet";
import { generated, rings, train } from "../model/tables";
import { createExcel } from "../support/hosts";

const settings = { hidden: [] };

test("Excel is told to end the ROC's axes at 1", async () => {
  const { workbook, office } = await createExcel();
  await saveModel(workbook, train(rings(60), { settings }));
  expect(
    JSON.stringify(office.charts.find((chart) => JSON.stringify(chart).includes("ROC curve"))).match(/Maximum":1\b/g),
  ).toHaveLength(2);
});

test("each of a number's scores is formatted by its own size, and a stopped run claims no repeat", () => {
  const prices = generated(["a", "Price"], 60, (random) => ((a) => [a, 3e5 * a + 1e5 * random()])(random()));
  const { report, model } = train(prices, { settings });
  const { names, regions } = reportPlan(
    { ...report, stoppedWhile: "searching" },
    "Report",
    outlineOf(modelPlan(model, "Model")),
  );
  const { row, column } = names.find(({ name }) => name === "scores").area;
  const scores = regions.filter(({ area }) => area.column === column && area.row >= row && area.row < row + 4);
  expect(scores.map(({ numberFormat }) => numberFormat)).toEqual(["#,##0", "0.00E+00", "#,##0", "#,##0.0000"]);
  expect(JSON.stringify(regions)).toContain("will not give the same model");
});

test("formats keep small amounts visible, and ticks apart", () => {
  expect([[0.00123], [159.19, 77.5], [3, 40]].map(amountFormat)).toEqual(["#,##0.000000", "#,##0.0", "#,##0"]);
  expect([axisFormat([0, 1]), axisFormat([0.69, 0.695]), axisFormat([0, 5e4])]).toEqual([
    "#,##0.0",
    "#,##0.0000",
    "#,##0",
  ]);
});
