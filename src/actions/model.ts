// Saving, finding and using trained models.
import type { CellGrid } from "../core/cells";
import { UserError } from "../core/errors";
import { SETTINGS_NAMES } from "../core/sheet/settings";
import { runToEnd } from "../core/task";
import type { ExportFormat } from "../export/formats";
import { sameName } from "../hosts/rules";
import type { AddOptions, SheetInfo, Workbook, WorkbookReader } from "../hosts/workbook";
import { chooseRange } from "../model/decision/ranges";
import { explainTable, type Explanation, type ExplanationJob } from "../model/explain/explain";
import type { Model } from "../model/model";
import { type PredictionOptions, type Predictions, predictTable } from "../model/predict";
import { horizonGrid } from "../model/series/horizon";
import type { ModelResult } from "../model/train";
import { outlineOf } from "../sheets/model/formula-columns";
import {
  disagreement,
  functionColumns,
  functionSheetPlan,
  misreadColumns,
  rewrittenNote,
  tooLargeForFunction,
} from "../sheets/model/function-columns";
import { modelFunctions, withFunctions } from "../sheets/model/model-functions";
import { modelPlan } from "../sheets/model/model-sheet";
import { assertFitsSheet, predictionPlan } from "../sheets/model/prediction-sheet";
import { isSavedBlock, readModel } from "../sheets/model/read-model";
import { reportPlan } from "../sheets/model/report-sheet";
import { freeSheetNames } from "../sheets/sheet-names";

export { predictionNotes } from "../sheets/model/prediction-notes";

/** Adds the report, and the model with its named functions. Returns the model sheet's id. */
export async function saveModel(workbook: Workbook, { model, report }: ModelResult): Promise<string> {
  const defined = await workbook.listNames();
  const ids = await workbook.addSheets((taken) => {
    const [reportName, modelName] = freeSheetNames(["Report", "Model"], taken);
    const saved = modelPlan(model, modelName);
    return [reportPlan(report, reportName, outlineOf(saved)), withFunctions(saved, model, defined)];
  });
  return ids[1];
}

export function isModelSheet({ names }: SheetInfo): boolean {
  return names.includes(SETTINGS_NAMES.model);
}

export async function listModels(workbook: WorkbookReader): Promise<SheetInfo[]> {
  return (await workbook.listSheets()).filter(isModelSheet);
}

export async function loadModel(workbook: WorkbookReader, sheetId: string): Promise<Model> {
  return readModel(await workbook.readSheet(sheetId, { blocks: isSavedBlock }));
}

/** The next times of a forecast, as a table for it to predict. */
export async function horizonOf(workbook: WorkbookReader, sheetId: string, horizon: number): Promise<CellGrid> {
  return horizonGrid((await loadModel(workbook, sheetId)).preparation, horizon);
}

/** The workbook's only model, or the one on the named sheet. */
export async function findModel(workbook: WorkbookReader, sheetName?: string): Promise<Model> {
  const models = await listModels(workbook);
  const chosen = models.filter(({ name }) => sheetName === undefined || sameName(name, sheetName));
  if (chosen.length === 1) return loadModel(workbook, chosen[0].id);
  if (models.length === 0) throw new UserError("not-found", "The workbook has no model sheet. Train a model first.");
  throw new UserError(
    "not-found",
    `${sheetName === undefined ? "The workbook has several models" : `There is no model on a sheet "${sheetName}". The models are`}: ${models.map(({ name }) => `"${name}"`).join(", ")}.`,
    { field: "modelSheet" },
  );
}

export async function exportedModel(model: Model, format: ExportFormat): Promise<Uint8Array> {
  return (await import("../export/formats")).EXPORTS[format](model);
}

export interface PredictionSummary {
  sheetId: string;
  predictions: Predictions;
  /** Whether the sheet has formulas. A large table gets values. */
  live: boolean;
}

export type Explain = (job: ExplanationJob) => Promise<Explanation>;

const explainHere: Explain = async (job) => runToEnd(explainTable(job));

/** Adds any reasons that were asked for. */
export async function withReasons(
  predictions: Predictions,
  model: Model,
  count: number | undefined,
  explain: Explain = explainHere,
): Promise<Predictions> {
  if (!count) return predictions;
  return { ...predictions, reasons: { ...(await explain({ model, inputs: predictions.inputs })), count } };
}

function predictForSheet(
  grid: CellGrid,
  model: Model,
  options?: PredictionOptions,
  explain?: Explain,
): Promise<Predictions> {
  const predictions = predictTable(grid, model, options, (rows, columns) =>
    assertFitsSheet(model, rows, columns, options),
  );
  return withReasons(predictions, model, options?.reasons, explain);
}

export async function addPredictions(
  workbook: Workbook,
  modelId: string,
  grid: CellGrid,
  options?: PredictionOptions,
  writing?: AddOptions,
): Promise<PredictionSummary> {
  const modelSheet = await workbook.readSheet(modelId, { blocks: isSavedBlock });
  const model = readModel(modelSheet);
  const predictions = await predictForSheet(grid, model, options);
  const { live, plan } = predictionPlan(predictions, model, modelSheet);
  const [sheetId] = await workbook.addSheets((taken) => [plan(taken)], writing);
  return { sheetId, predictions, live };
}

/** For a new workbook: the predictions, then a copy of the model for their formulas to read. */
export async function addPredictionsWithModel(
  workbook: Workbook,
  model: Model,
  grid: CellGrid,
  options?: PredictionOptions,
  explain?: Explain,
): Promise<PredictionSummary> {
  const predictions = await predictForSheet(grid, model, options, explain);
  const copy = modelPlan(model, "Model");
  const { live, plan } = predictionPlan(predictions, model, outlineOf(copy));
  const [sheetId] = await workbook.addSheets((taken) => [plan(taken), copy]);
  return { sheetId, predictions, live };
}

/** The same, with one column that calls the model's named function in place of the working. */
export async function addOneColumnWithModel(
  workbook: Workbook,
  model: Model,
  grid: CellGrid,
  options: PredictionOptions = {},
): Promise<PredictionSummary & { notes: string[] }> {
  const copy = modelPlan(model, "Model");
  const range = options.range === undefined ? undefined : chooseRange(model, options.range);
  const functions = modelFunctions(model, outlineOf(copy), [], range);
  if (!functions) throw tooLargeForFunction(model);
  const predictions = await predictForSheet(grid, model, options);
  const misread = misreadColumns(predictions, model);
  const plan = functionSheetPlan(predictions, model, functionColumns(model, functions, options), misread);
  const [sheetId] = await workbook.addSheets(() => [plan, { ...copy, functions: functions.missing }]);
  const [{ rows, columns }, shown] = [predictions.table, await workbook.readSheet(sheetId)];
  const differences = disagreement(
    Array.from({ length: rows }, (_, row) => predictions.prediction(row)),
    (row) => shown.value({ row: row + 1, column: columns.length }),
    (row) => row + 2,
  );
  return { sheetId, predictions, live: true, notes: [rewrittenNote(misread) ?? [], differences ?? []].flat() };
}
