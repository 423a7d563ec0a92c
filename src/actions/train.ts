// Training a model: the job that a user's choices make, and its defaults.
import type { CellGrid } from "../core/cells";
import { ifReadable } from "../core/sheet/reading";
import type { TableOptions } from "../data/detect/table";
import { readTarget } from "../data/prepare/target";
import { defaultPositive } from "../model/decision/positive-class";
import type { Model, ModelJob, Settings } from "../model/model";
import { jobToTrainFurther } from "../model/predict";
import type { ActivationName } from "../network/activations";
import { DEFAULT_SEED } from "../network/spec";
import type { ChosenTable } from "./table";

export { rounded, SHOWN } from "../model/report/numbers";
export { coefficientSentence } from "../model/report/coefficients";
export { atThreshold, decisionSentences, secondLookSentences } from "../model/report/decisions";
export { MAX_MODEL_LAYERS } from "../model/settings";
export { FIT_OPTIMIZERS } from "../training/fit-options";
export { reportCharts } from "../sheets/model/report-charts";
export { comparedModels } from "../sheets/model/report-sheet";

/** The activation of hidden layers whose widths the user sets. */
export const DEFAULT_ACTIVATION: ActivationName = "tanh";

export interface TrainingChoices {
  seed?: number;
  /** What is left out is searched for. */
  settings?: Settings;
}

/** Undefined unless the target has two classes. */
export function twoClassesOf({ table, target, task }: ChosenTable): { labels: string[]; positive: string } | undefined {
  const read = task === "regression" ? undefined : ifReadable(() => readTarget(table, target, task));
  return read?.task === "binary" ? { labels: read.labels, positive: read.labels[defaultPositive(read)] } : undefined;
}

export function trainingJob(
  { table, target, task }: ChosenTable,
  { seed = DEFAULT_SEED, settings }: TrainingChoices,
): ModelJob {
  return { table, target, task, seed, settings };
}

export function furtherTrainingJob(
  grid: CellGrid,
  model: Model,
  options: TableOptions,
  { seed = DEFAULT_SEED, settings }: TrainingChoices,
): ModelJob {
  return { ...jobToTrainFurther(grid, model, seed, options), settings };
}
export { isoText } from "../data/parse/date-serial";
