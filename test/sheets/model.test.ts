import { addModelLesson } from "../../src/actions/background-model";
import { checkIteration } from "../../src/actions/iteration";
import { addPredictions, findModel, listModels, loadModel, saveModel } from "../../src/actions/model";
import { valuesOf } from "../../src/data/detect/grid-values";
import { readTable } from "../../src/data/detect/table";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { predictTable } from "../../src/model/predict";
import { predictionPlan } from "../../src/sheets/model/prediction-sheet";
import { readModel } from "../../src/sheets/model/read-model";
import { localRunner } from "../../src/workers/runner";
import { expectClose } from "../support/close";
import { createEmbedded, createExcel, HOSTS } from "../support/hosts";
import { expectedResults, expectSameResults, MODEL_KINDS, NEW_ROWS, trained, trainingRows } from "../support/models";
import { gridOf, handle } from "../support/sheets";

const ACTIVATION_OF = { binary: "sigmoid", numbered: "relu", multiclass: "leaky-relu", regression: "tanh" };
const results = {};
beforeAll(async () => {
  for (const kind of MODEL_KINDS) results[kind] = await trained(kind, ACTIVATION_OF[kind]);
});

async function saved(kind, create = createEmbedded) {
  const host = await create();
  const modelId = await saveModel(host.workbook, results[kind]);
  const reportId = (await host.workbook.listSheets()).find(({ name }) => name === "Report").id;
  return { ...host, ...results[kind], modelId, reportSheet: handle(host, reportId) };
}

const cellsOf = async (workbook, name) => valuesOf(await workbook.readTable({ kind: "sheet", name }));

describe.each(HOSTS)("on the $name host", ({ create }) => {
  describe.each(MODEL_KINDS)("a %s model", (kind) => {
    test("reads back from its sheet exactly", async () => {
      const { workbook, model, modelId } = await saved(kind, create);
      expect(await loadModel(workbook, modelId)).toEqual(model);
      expect((await listModels(workbook)).map(({ id }) => id)).toEqual([modelId]);
    });

    test("predicts by formulas as the trainer does, with flags, and keeps the given text as text", async () => {
      const { workbook, user, modelId } = await saved(kind, create);
      const { predictions, live, sheetId } = await addPredictions(workbook, modelId, gridOf(NEW_ROWS));
      const [header, ...rows] = await cellsOf(workbook, "Predictions");
      const flags = header.indexOf("flags");
      expect([live, header.slice(0, 6), rows[0].slice(0, 5)]).toEqual([
        true,
        [...NEW_ROWS[0], "prediction"],
        NEW_ROWS[1],
      ]);
      expectSameResults(
        rows.map((row) => row.slice(5, flags)),
        expectedResults(predictions),
      );
      expect(rows.map((row) => row[flags] ?? "")).toEqual([
        "",
        "No value that the model can use, so this is only a guess. ",
        "-kind: unseen category. ",
        "",
        "=skewed: far outside the training range. ",
      ]);

      // The second record, typed over as a person would type the fourth, gives the fourth's results.
      ["1", "TRUE", ' A"b*  ', "'80"].forEach((text, i) => user.type(sheetId, { row: 2, column: i + 1 }, text));
      expectSameResults([(await cellsOf(workbook, "Predictions"))[2].slice(5, flags)], [rows[3].slice(5, flags)]);
    });

    test("has a report whose formulas give the scores that were measured", async () => {
      const { report, reportSheet } = await saved(kind, create);
      const { metrics } = report;
      const scores = await reportSheet.values("scores");
      if (metrics.kind === "number")
        return expectClose(scores, [metrics.rmse, metrics.mse, metrics.mae, metrics.r2], 1e-12);
      expect(await reportSheet.values("confusion")).toEqual(metrics.confusion);
      return expectClose(
        scores,
        [metrics.accuracy, metrics.balancedAccuracy, metrics.precision, metrics.recall, metrics.f1],
        1e-12,
      );
    });
  });
});

test("the report's threshold is live", async () => {
  const { report, reportSheet } = await saved("binary");
  await reportSheet.type("threshold", 0);
  expect(await reportSheet.values("confusion")).toEqual(report.metrics.confusion.map(([no, yes]) => [0, no + yes]));
});

test("the report's charts reach Excel", async () => {
  const { office } = await saved("binary", createExcel);
  expect(office.charts).toHaveLength(7);
});

test.each(MODEL_KINDS)("a %s model survives a file, and opens as a lesson with its own outputs", async (kind) => {
  const host = await saved(kind);
  const { workbook, model, modelId } = host;
  expect(await findModel(openXlsx(await workbook.toXlsx(), "model.xlsx"))).toEqual(model);

  const grid = gridOf(trainingRows(kind, 8));
  const lesson = handle(host, await addModelLesson(workbook, localRunner, { modelId, grid }));
  const wanted = expectedResults(predictTable(grid, model)).map(([prediction, ...shares]) =>
    kind === "regression"
      ? (prediction - model.target.centre) / model.target.scale
      : kind === "multiclass"
        ? shares
        : shares[1],
  );
  expectClose(await lesson.values("output"), wanted, 1e-12);
  expect((await checkIteration(workbook)).findings).toEqual([]);
});

test("a large table gets the same probabilities as values, and its class still follows the threshold", async () => {
  const { workbook, model, modelId } = await saved("binary");
  const grid = gridOf([NEW_ROWS[0], ...new Array(7000).fill(NEW_ROWS.slice(1)).flat()]);
  const predictions = predictTable(grid, model);
  const { live, plan } = predictionPlan(predictions, model, await workbook.readSheet(modelId));
  const [classes, ...columns] = plan([])
    .regions.slice(6)
    .map(({ content }) => (content.values ?? content.formulas).slice(0, 5).flat());
  expect(classes[0]).toMatch(/^=CHOOSE\(.*H2>=/);
  expect(live).toBe(false);
  expectSameResults(
    [0, 1, 2, 3, 4].map((row) => columns.slice(0, 2).map((values) => values[row])),
    expectedResults(predictions)
      .slice(0, 5)
      .map(([, ...shares]) => shares),
  );
  expect(columns[2][2]).toMatch(/unseen category "ab"/);
});

test.each([
  ["W_h", "x", 1, 1, /in W_h holds the text "x"/],
  ["preparation", 0, 0, 6, /in preparation holds 0, but it must be above 0/],
  ["preparation", "colour", 0, 0, /must be number, date or category/],
  ["gridprop_model", 7, 0, 1, /format 7, from a newer Gridprop/],
])("a damaged %s is named", async (block, text, row, column, message) => {
  const host = await saved("binary");
  await handle(host, host.modelId).type(block, text, row, column);
  const sheet = await host.workbook.readSheet(host.modelId);
  expect(() => readModel(sheet)).toThrow(message);
});

test("Excel is sent one row of prediction formulas, and fills it down", async () => {
  const { workbook, office, user, modelId } = await saved("binary", createExcel);
  const bytesFor = async (rows) => {
    office.resetCounts();
    const { sheetId } = await addPredictions(workbook, modelId, gridOf(trainingRows("binary", rows)));
    expect(user.formula(sheetId, { row: rows, column: 6 })).toBe(`=1-H${rows + 1}`);
    return office.bytes;
  };
  expect(((await bytesFor(400)) - (await bytesFor(200))) / 200).toBeLessThan(100);
});

test("a class that is neither held out nor predicted stays out of the report's means", async () => {
  const rows = trainingRows("binary");
  rows[1][4] = "rare";
  const settings = { hidden: [], weightDecay: 0.01, split: { kind: "first", rows: 120 } };
  const job = { table: readTable(gridOf(rows)), target: 4, seed: 1, settings };
  const result = await localRunner.run("model", job);
  const { classes, precision, recall, f1 } = result.report.metrics;
  expect(classes.find(({ label }) => label === "rare")).toMatchObject({ heldOutRows: 0, f1: null });
  const host = await createEmbedded();
  await saveModel(host.workbook, result);
  expectClose((await handle(host, undefined).values("scores")).slice(2), [precision, recall, f1], 1e-12);
});
