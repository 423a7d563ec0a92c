// A blend of networks and trees, with dates and class weights, predicts alike wherever it runs.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addPredictionsWithModel } from "../../src/actions/model";
import { valuesOf } from "../../src/data/detect/grid-values";
import { EXPORTS } from "../../src/export/formats";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { predictTable, valueRead } from "../../src/model/predict";
import { BLEND_TASKS, blendModel, blendRows, NEW_BLEND_ROWS } from "../support/blends";
import { RUN_NUMPY, RUN_ONNX } from "../support/exports";
import { createEmbedded } from "../support/hosts";
import { recalculate } from "../support/libreoffice";
import { expectedResults, expectSameResults } from "../support/models";
import { python, runScript } from "../support/python";
import { gridOf } from "../support/sheets";

const folder = mkdtempSync(join(tmpdir(), "gridprop-blends-"));
afterAll(() => rmSync(folder, { recursive: true }));

const records = NEW_BLEND_ROWS.slice(1);
const blends = BLEND_TASKS.map((task) => {
  const model = blendModel(task, { hasGap: true });
  const predictions = predictTable(gridOf(NEW_BLEND_ROWS), model);
  return { task, model, predictions, wanted: expectedResults(predictions) };
});

describe.each(blends)("a $task blend", ({ task, model, predictions, wanted }) => {
  const written = (format) => {
    const path = join(folder, `${task}.${format}`);
    writeFileSync(path, EXPORTS[format](model));
    return path;
  };

  test("predicts alike in ONNX Runtime", () => {
    const numbers = records.map(([, , items, size], row) => [valueRead(predictions.inputs[0], row), items, size]);
    const categories = records.map(([, shop]) => [shop ?? ""]);
    expectSameResults(
      runScript(process.execPath, ["-e", RUN_ONNX], { path: written("onnx"), numbers, categories }),
      wanted,
    );
  });

  test("predicts alike in NumPy, and its fit lowers the loss at every epoch", () => {
    const given = { path: written("py"), rows: records, more: blendRows(task, 30).slice(1) };
    const { before, losses } = runScript(python(), ["-c", RUN_NUMPY], given);
    expectSameResults(before, wanted);
    expect(losses.slice(1).filter((loss, i) => !(loss < losses[i]))).toEqual([]);
  });
});

test("LibreOffice calculates the same predictions", async () => {
  const files = [];
  for (const { model } of blends) {
    const { workbook } = await createEmbedded();
    await addPredictionsWithModel(workbook, model, gridOf(NEW_BLEND_ROWS));
    files.push(await workbook.toXlsx());
  }
  for (const [i, bytes] of (await recalculate(files)).entries()) {
    const [header, ...rows] = valuesOf(
      await openXlsx(bytes, "blend.xlsx").readTable({ kind: "sheet", name: "Predictions" }),
    );
    expectSameResults(
      rows.map((row) => row.slice(4, header.indexOf("flags"))),
      blends[i].wanted,
    );
  }
});
