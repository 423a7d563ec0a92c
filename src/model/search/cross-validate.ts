// Fits every candidate on every fold, and gathers each one's output sums for the rows that its fit did not see.
import { UserError } from "../../core/errors";
import { MAX_SEED } from "../../core/random";
import { thinned } from "../../core/statistics";
import { estimatorOf, type Fitted, type Recipe } from "../estimators";
import type { DataShape } from "../estimators/estimator";
import { encoded, inTargetUnits } from "../outputs";
import { enoughScoredRows } from "../validation/class-counts";
import type { Validation } from "../validation/plan";
import { type Fold, FOLDS } from "../validation/splitter";
import type { Scored } from "./blend";
import type { Candidate } from "./candidates";
import { type EncodedRows, encodeRows, learnEncoding, type LearningProblem } from "./datasets";
import type { Run, Step } from "./progress";
import { runTrials, type TrialResults } from "./run-trials";
import type { TrialJob, TrialResult } from "./trial";

const MOST_SCORED_ROWS = 20_000;
const MOST_TRAINING_ROWS = 40_000;
/** The limit on rows × (inputs + outputs), over all the folds. */
const MOST_TRAINING_VALUES = 24_000_000;
const MOST_SCORED_VALUES = 4_000_000;

/** A candidate at one of its checkpoints. */
export interface Option extends Scored {
  candidate: Candidate;
  /** Both from the first fold. The fit may go on past the recipe's checkpoint. */
  recipe: Recipe;
  fitted: Fitted;
}

export interface EncodedFold extends EncodedRows {
  validation: Float64Array;
}

export interface CrossValidation {
  /** After a stop, only the folds that were finished, or else the first. */
  folds: Fold[];
  options: Option[];
  /** The first fold's encoded rows, keyed by whether skewed columns were transformed. */
  firstFold: Map<boolean, EncodedFold>;
}

export function drawSeed({ random }: Run): number {
  return Math.floor(random() * MAX_SEED);
}

/** Groups and periods differ from each other however many rows they have, so those splits always use every fold. */
export function drawFolds(run: Run, { splitter, rows, groupColumn }: Validation): Step<Fold[]> {
  const isRandom = groupColumn === undefined && !splitter.timeline;
  const enough = Math.min(MOST_SCORED_ROWS, enoughScoredRows(run.target));
  const count = isRandom ? Math.min(FOLDS, Math.ceil((FOLDS * enough) / rows.length)) : FOLDS;
  return splitter.folds(rows, count, run.random);
}

/** A large table is searched on a sample. */
export function sampledFolds(folds: Fold[], { inputs, outputs }: DataShape): Fold[] {
  const rowsOf = (values: number): number => Math.floor(values / (inputs + outputs) / folds.length);
  const scoredRows = Math.min(Math.floor(MOST_SCORED_ROWS / folds.length), rowsOf(MOST_SCORED_VALUES));
  return folds.map(({ training, validation }) => ({
    training: thinned(training, Math.min(MOST_TRAINING_ROWS, rowsOf(MOST_TRAINING_VALUES))),
    validation: thinned(validation, scoredRows),
  }));
}

function* encodeFold(problem: LearningProblem, fold: Fold, candidates: Candidate[]): Step<Map<boolean, EncodedFold>> {
  const versions = new Map<boolean, EncodedFold>();
  for (const transform of new Set(candidates.map((candidate) => candidate.transform))) {
    const encoding = yield* learnEncoding(problem, fold.training, transform);
    const validation = yield* encoded(encoding, problem.table.columns, fold.validation);
    versions.set(transform, { ...(yield* encodeRows(problem, encoding, fold.training)), validation });
  }
  return versions;
}

/** `results` and `folds` have one entry for each fold. None if the candidate failed on any. */
function* optionsOf(candidate: Candidate, results: (TrialResult | undefined)[], folds: EncodedFold[]): Step<Option[]> {
  const fitted = results[0]?.fitted;
  if (!fitted || !results.every((result): result is TrialResult => !!result?.fitted)) return [];
  const options: Option[] = [];
  for (const [checkpoint, { recipe }] of results[0].checkpoints.entries()) {
    const parts = results.map(({ checkpoints }, fold) =>
      inTargetUnits(folds[fold].target, checkpoints[checkpoint].sums),
    );
    const sums = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
    parts.reduce((offset, part) => (sums.set(part, offset), offset + part.length), 0);
    options.push({ candidate, recipe, fitted, sums });
    yield;
  }
  return options;
}

/** The candidates' indices. The last fold's long trials go early, so that no worker is left with one at the end. */
function orderOf(
  candidates: Candidate[],
  fold: number,
  folds: number,
  workOf: (candidate: Candidate) => number,
): number[] {
  const order = [...candidates.keys()];
  if (fold < folds - 1) return order;
  if (fold > 0) return order.reverse();
  // A lone fold still starts with what a stopped run needs: the yardsticks and one network.
  const needed =
    1 + Math.max(...["guess", "main"].map((wanted) => candidates.findIndex(({ role }) => role === wanted)));
  return [
    ...order.slice(0, needed),
    ...order.slice(needed).sort((a, b) => workOf(candidates[b]) - workOf(candidates[a])),
  ];
}

export function* crossValidate(
  run: Run,
  problem: LearningProblem,
  folds: Fold[],
  candidates: Candidate[],
): Step<CrossValidation> {
  const encodedFolds: Map<boolean, EncodedFold>[] = [];
  const foldFor = ({ transform }: Candidate, fold: number): EncodedFold =>
    encodedFolds[fold].get(transform) as EncodedFold;
  const order: { fold: number; index: number }[] = [];
  function* trialsOf(fold: number): Step<TrialJob[]> {
    encodedFolds.push(yield* encodeFold(problem, folds[fold], candidates));
    const workOf = (candidate: Candidate): number => {
      const { data } = foldFor(candidate, fold);
      return estimatorOf(candidate.recipe(data)).fitWork(data, candidate.recipe(data));
    };
    return orderOf(candidates, fold, folds.length, workOf).map((index) => {
      const candidate = candidates[index];
      const { data, validation } = foldFor(candidate, fold);
      order.push({ fold, index });
      return { data, validation, recipe: candidate.recipe(data), seed: drawSeed(run) };
    });
  }
  function* laterTrials(): Step<TrialJob[]> {
    const jobs: TrialJob[] = [];
    for (let fold = 1; fold < folds.length && !run.stoppedWhile; fold++) jobs.push(...(yield* trialsOf(fold)));
    return jobs;
  }
  const results = yield* runTrials(run, yield* trialsOf(0), { verb: "Trying", meanwhile: laterTrials() });
  const byFold = encodedFolds.map((): TrialResults => []);
  order.forEach(({ fold, index }, i) => (byFold[fold][index] = results[i]));

  const unfinished = byFold.findIndex((results) => results.some((result) => !result || result.stopped));
  const kept = unfinished < 0 ? byFold : byFold.slice(0, Math.max(1, unfinished));
  const options: Option[] = [];
  for (const [index, candidate] of candidates.entries()) {
    const results = kept.map((trials) => trials[index]);
    options.push(
      ...(yield* optionsOf(
        candidate,
        results,
        kept.map((_, fold) => foldFor(candidate, fold)),
      )),
    );
  }
  // A stop may come before any network of a blend has been tried, but never before the user's own.
  const needsNetwork = !run.stoppedWhile || candidates[0].role === "main";
  if (!options.some(({ candidate }) => candidate.role === "main" || !needsNetwork)) {
    throw new UserError("diverged", "Training ran away instead of settling. Lower the learning rate.", {
      field: "learningRate",
    });
  }
  return { folds: folds.slice(0, kept.length), options, firstFold: encodedFolds[0] };
}
