import { addModelLesson } from "../../src/actions/background-model";
import { checkIteration } from "../../src/actions/iteration";
import { addOneColumnWithModel, addPredictions, addPredictionsWithModel, loadModel } from "../../src/actions/model";
import { valuesOf } from "../../src/data/detect/grid-values";
import { predictTable } from "../../src/model/predict";
import { modelPlan } from "../../src/sheets/model/model-sheet";
import { localRunner } from "../../src/workers/runner";
import { BLEND_TASKS, blendModel, blendRows, NARROW_ROWS, narrowModel, NEW_BLEND_ROWS } from "../support/blends";
import { createEmbedded, HOSTS } from "../support/hosts";
import { expectedResults, expectSameResults } from "../support/models";
import { gridOf, handle } from "../support/sheets";

async function saved(task, create = createEmbedded) {
  const [host, model] = [await create(), blendModel(task)];
  const [modelId] = await host.workbook.addSheets(() => [modelPlan(model, "Model")]);
  return { ...host, model, modelId };
}

describe.each(HOSTS)("on the $name host", ({ create }) => {
  test.each(BLEND_TASKS)("a %s blend reads back exactly, and its formulas predict as it does", async (task) => {
    const { workbook, model, modelId } = await saved(task, create);
    expect(await loadModel(workbook, modelId)).toEqual(model);
    const { predictions, live } = await addPredictions(workbook, modelId, gridOf(NEW_BLEND_ROWS));
    const [header, ...rows] = valuesOf(await workbook.readTable({ kind: "sheet", name: "Predictions" }));
    expect(live).toBe(true);
    expectSameResults(
      rows.map((row) => row.slice(4, header.indexOf("flags"))),
      expectedResults(predictions),
    );
  });
});

test.each(Object.entries(NARROW_ROWS))("a blend on one %s has formulas that agree with it", async (role, rows) => {
  const [{ workbook }, model] = [await createEmbedded(), narrowModel(role)];
  const { predictions } = await addPredictionsWithModel(workbook, model, gridOf(rows));
  const [, ...shown] = valuesOf(await workbook.readTable({ kind: "sheet", name: "Predictions" }));
  expectSameResults(
    shown.map((row) => row.slice(1, 4)),
    expectedResults(predictions),
  );
  expect((await addOneColumnWithModel((await createEmbedded()).workbook, model, gridOf(rows))).notes).toEqual([]);
});

test.each(["binary", "multiclass"])(
  "%s class weights or a threshold change some predictions and no probability",
  (task) => {
    const model = blendModel(task);
    const plain = { ...model, target: { ...model.target, classWeights: undefined, threshold: 0.5 } };
    const [weighted, unweighted] = [model, plain].map((one) =>
      expectedResults(predictTable(gridOf(blendRows(task)), one)),
    );
    expect(weighted.map((row) => row.slice(1))).toEqual(unweighted.map((row) => row.slice(1)));
    expect(weighted.map(([label]) => label)).not.toEqual(unweighted.map(([label]) => label));
  },
);

test("a blend's main network opens as a lesson", async () => {
  const { workbook, modelId } = await saved("binary");
  await addModelLesson(workbook, localRunner, { modelId, grid: gridOf(blendRows("binary")) });
  expect((await checkIteration(workbook)).findings).toEqual([]);
});

test.each([
  ["tree_inputs", 99, 2, 1, /in tree_inputs cannot be 99/],
  ["tree_leaves", 7, 3, 0, /in tree_leaves cannot be 7/],
  ["network_2_pieces", -1000, 2, 0, /in network_2_pieces cannot be -1000/],
  ["shares", "half", 1, 0, /in shares holds the text "half"/],
])("a damaged %s is named", async (block, text, row, column, message) => {
  const host = await saved("regression");
  await handle(host, host.modelId).type(block, text, row, column);
  await expect(loadModel(host.workbook, host.modelId)).rejects.toThrow(message);
});
