// Training and a saved model's other uses, done in a worker so that the pane stays responsive.
import type { CellGrid } from "../core/cells";
import { hasCode } from "../core/errors";
import type { RunOptions } from "../core/task";
import type { Workbook } from "../hosts/workbook";
import type { ModelJob, ModelProgress } from "../model/model";
import type { ModelChecks, NamedModel } from "../model/monitor/check-models";
import type { ReadOptions } from "../model/predict";
import type { ModelResult } from "../model/train";
import { DEFAULT_SEED } from "../network/spec";
import { chainPlans } from "../sheets/iteration/layout";
import { runTask } from "../workers/run-task";
import type { Runner } from "../workers/runner";
import { buffersOfTable, copyOfTable } from "../workers/table-transfer";
import { listModels, loadModel } from "./model";
import { buffersOf, packedForWorker } from "./table";
import type { TrainingChoices } from "./train";

const MOST_OTHER_MODELS = 5;

export interface ModelUse {
  modelId: string;
  grid: CellGrid & { sheetId: string };
  options?: ReadOptions;
  /** Aborting throws a "stopped" error. */
  signal?: AbortSignal;
}

export async function trainOnRunner(
  runner: Runner,
  job: ModelJob,
  options: RunOptions<ModelProgress>,
): Promise<ModelResult> {
  const table = await runTask(copyOfTable(job.table));
  return runner.run("model", { ...job, table }, { ...options, transfer: buffersOfTable(table) });
}

export async function furtherJobOnRunner(
  workbook: Workbook,
  runner: Runner,
  { modelId, grid, options, signal }: ModelUse,
  { seed = DEFAULT_SEED, settings }: TrainingChoices,
): Promise<ModelJob> {
  const job = { model: await loadModel(workbook, modelId), grid: await packedForWorker(grid, signal), options, seed };
  return { ...(await runner.run("furtherJob", job, { cancel: signal, transfer: buffersOf(job.grid) })), settings };
}

/** Checks the chosen model, and then the workbook's others that predict the same column and suit the table. */
export async function checkOnRunner(
  workbook: Workbook,
  runner: Runner,
  { modelId, grid, options, signal }: ModelUse,
): Promise<ModelChecks> {
  const model = await loadModel(workbook, modelId);
  const sheets = await listModels(workbook);
  const models: NamedModel[] = [{ name: sheets.find(({ id }) => id === modelId)?.name ?? "the model", model }];
  for (const { id, name } of sheets.filter((sheet) => sheet.id !== modelId).slice(-MOST_OTHER_MODELS)) {
    const other = await loadModel(workbook, id).catch((error: unknown) => {
      if (!hasCode(error, "broken-sheet")) throw error;
    });
    if (other && other.target.name === model.target.name) models.push({ name, model: other, isOptional: true });
  }
  const job = { models, grid: await packedForWorker(grid, signal), options };
  return runner.run("modelChecks", job, { cancel: signal, transfer: buffersOf(job.grid) });
}

/** Returns the new sheet's id. */
export async function addModelLesson(
  workbook: Workbook,
  runner: Runner,
  { modelId, grid, options, signal }: ModelUse,
): Promise<string> {
  const job = { model: await loadModel(workbook, modelId), grid: await packedForWorker(grid, signal), options };
  const lesson = await runner.run("modelLesson", job, { cancel: signal, transfer: buffersOf(job.grid) });
  const [id] = await workbook.addSheets((taken) => chainPlans(lesson, 1, taken), { signal });
  return id;
}
