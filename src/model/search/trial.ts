// One fit, as a pure function of (rows, recipe, seed), so that any Worker may run it and give the same bits.
import { seededRandom } from "../../core/random";
import type { Task } from "../../core/task";
import { estimatorOf, type Fitted, type Recipe } from "../estimators";
import type { Dataset } from "../estimators/estimator";
import { fitLayers, type NetworkRecipe, startOf } from "../estimators/network";
import { sliceTrees, treeCount } from "../estimators/trees";
import { rowsBetweenPauses } from "../outputs";

export interface TrialJob {
  data: Dataset;
  recipe: Recipe;
  seed: number;
  /** Encoded rows to predict. */
  validation?: Float64Array;
  /** Their targets. With these, the trial only measures a network's loss curves. */
  curveTarget?: Float32Array;
}

/** A boosting fit contains every fit with fewer trees, so one trial can score several recipes. */
export interface TrialCheckpoint {
  recipe: Recipe;
  /** The output sums of the validation rows. */
  sums: Float64Array;
}

export interface TrialResult {
  /** Nothing if training diverged. */
  fitted?: Fitted;
  checkpoints: TrialCheckpoint[];
  curves?: { training: number[]; validation: number[] };
  stopped: boolean;
}

const WORK_BETWEEN_REPORTS = 1e8;
const CHECKPOINT_SHARES = [0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1];

function* sumsOf({ recipe, data }: TrialJob, fitted: Fitted, input: Float64Array): Task<never, Float64Array> {
  const estimator = estimatorOf(recipe);
  const { inputs, outputs } = data;
  const sums = new Float64Array((input.length / inputs) * outputs);
  const step = rowsBetweenPauses(estimator.rowWork(fitted));
  for (let row = 0; row * inputs < input.length; row += step) {
    sums.set(estimator.predict(fitted, input.subarray(row * inputs, (row + step) * inputs), inputs), row * outputs);
    yield;
  }
  return sums;
}

function* checkpointsOf(job: TrialJob, fitted: Fitted, input: Float64Array): Task<never, TrialCheckpoint[]> {
  const { recipe } = job;
  if (recipe.kind !== "trees" || !("leaves" in fitted)) return [{ recipe, sums: yield* sumsOf(job, fitted, input) }];
  const checkpoints: TrialCheckpoint[] = [];
  let done = 0;
  for (const trees of CHECKPOINT_SHARES.map((share) => Math.ceil(share * recipe.trees))) {
    if (trees > treeCount(fitted)) break;
    const sums = yield* sumsOf(job, sliceTrees(fitted, done, trees), input);
    checkpoints.at(-1)?.sums.forEach((earlier, i) => (sums[i] += earlier));
    checkpoints.push({ recipe: { ...recipe, trees }, sums });
    done = trees;
  }
  return checkpoints;
}

function* trial(job: TrialJob): Task<number, Omit<TrialResult, "stopped">> {
  const { data, recipe, seed, validation, curveTarget } = job;
  if (validation && curveTarget) {
    const start = yield* startOf(data, recipe as NetworkRecipe, seededRandom(seed));
    const watched = { start: start?.layers, validation: { input: validation, target: curveTarget } };
    const result = yield* fitLayers(data, recipe as NetworkRecipe, seededRandom(seed), watched);
    return { checkpoints: [], curves: { training: result.trainingLoss, validation: result.validationLoss } };
  }
  const fitted = yield* estimatorOf(recipe).fit(data, recipe, seededRandom(seed));
  return { fitted, checkpoints: fitted && validation ? yield* checkpointsOf(job, fitted, validation) : [] };
}

/** Yields the share that is done, but not after every epoch, as each is a message from a Worker. */
export function* runTrial(job: TrialJob): Task<number, TrialResult> {
  const steps = trial(job);
  const work = estimatorOf(job.recipe).fitWork(job.data, job.recipe);
  let [stopped, told] = [false, 0];
  for (let step = steps.next(); ; step = steps.next(stopped)) {
    if (step.done) return { ...step.value, stopped };
    const isNews = step.value !== undefined && (told === 0 || (step.value - told) * work >= WORK_BETWEEN_REPORTS);
    if (isNews) told = step.value ?? told;
    if (yield isNews ? told : undefined) stopped = true;
  }
}
