// Chooses a network's shape, weight decay and input transform by validation within the training rows.
import { thinned } from "../data/statistics";
import { valuesAt } from "../data/target";
import type { LayerShape } from "../network/initialise";
import type { Rows } from "../training/fit-options";
import { describeCandidate } from "./describe";
import { classWeightsOf, encodeRows, fitRecipe, prepare, type Prepared } from "./fitting";
import { logLosses, squaredErrors } from "./metrics";
import type { Model } from "./model";
import { outputsOf } from "./outputs";
import type { LossCurves, Recipe } from "./report";
import type { Run, Step } from "./run";
import { foldOf, type Parted } from "./splits";
import { type Candidate, FOLDS, type Plan, recipeOf } from "./work";

const PENALTY_STEP = 3;
const PENALTY_RANGE = [0.002, 300];
const CURVE_POINTS = 200;

export interface Tried {
  candidate: Candidate;
  loss: number;
  /** From the first fold: what a run keeps if it is stopped now. */
  model: Model;
  recipe: Recipe;
  rows: number;
}

export interface Search {
  run: Run;
  plan: Plan;
  folds: Parted[];
  /** By fold and transform. */
  prepared: Map<string, Prepared>;
  tried: Tried[];
  /** The search ends when the run has spent this much. */
  limit: number;
}

export function newSearch(run: Run, plan: Plan, training: Uint32Array): Search {
  const rows = thinned(training, plan.searchRows);
  const folds = Array.from({ length: plan.folds }, (_, fold) => foldOf(rows, fold, FOLDS));
  return { run, plan, folds, prepared: new Map(), tried: [], limit: run.spent + plan.searchWork };
}

function* preparedFold({ run, folds, prepared }: Search, fold: number, transform: boolean): Step<Prepared> {
  const key = `${fold} ${transform}`;
  const data = prepared.get(key) ?? (yield* prepare(run, folds[fold].kept, transform));
  prepared.set(key, data);
  return data;
}

/** Log loss, or squared error in the user's units, weighted as training is. */
function* validationLoss(run: Run, model: Model, rows: Uint32Array): Step<number> {
  const outputs = yield* outputsOf(model, run.table.columns, rows);
  const actual = valuesAt(run.target.values, rows);
  const losses = run.target.task === "regression" ? squaredErrors(actual, outputs.values) : logLosses(actual, outputs);
  const byClass = classWeightsOf(run, rows);
  const weights = actual.map((label) => byClass?.[label] ?? 1);
  return losses.reduce((total, loss, i) => total + loss * weights[i], 0) / weights.reduce((a, b) => a + b);
}

/** A candidate's score, or nothing if the search is over. The first of its kind always gets one. */
function* attempt(search: Search, candidate: Candidate): Step<Tried | undefined> {
  const { run, plan, folds, tried } = search;
  const known = tried.find((other) => JSON.stringify(other.candidate) === JSON.stringify(candidate));
  const first = !tried.some((other) => isLinear(other) === (candidate.hidden.length === 0));
  if (known || (run.stoppedWhile && tried.length > 0) || (run.spent >= search.limit && !first)) return known;

  let result: Tried | undefined;
  for (const [fold, { left }] of folds.entries()) {
    const data = yield* preparedFold(search, fold, candidate.transform);
    const recipe = recipeFor(search, candidate, data.count, plan.trialWork);
    if (fold === 0) run.message = `Trying ${describeCandidate(recipe)}`;
    const { model, outcome } = yield* fitRecipe(run, data, recipe);
    if (run.stoppedWhile && tried.length > 0) return undefined;
    const loss = outcome === "diverged" ? Infinity : yield* validationLoss(run, model, left);
    result ??= { candidate, loss: 0, model, recipe, rows: data.count };
    result.loss += (loss - result.loss || 0) / (fold + 1);
    if (run.stoppedWhile || loss === Infinity) break;
  }
  if (result) tried.push(result);
  return result;
}

export function isLinear({ candidate }: Tried): boolean {
  return candidate.hidden.length === 0;
}

/** The linear yardstick is always fitted the same way, whatever the expert set for the network. */
export function recipeFor({ run, plan }: Search, candidate: Candidate, rows: number, work: number): Recipe {
  const yardstick = candidate.hidden.length === 0 && run.settings.hidden?.length !== 0;
  if (yardstick) return recipeOf(candidate, rows, work, { ...plan, optimizer: "l-bfgs" }, {});
  return recipeOf(candidate, rows, work, plan, run.settings);
}

export function bestOf(tried: Tried[]): Tried {
  return tried.reduce((best, other) => (other.loss < best.loss ? other : best));
}

function* better(search: Search, best: Tried, change: Partial<Candidate>): Step<Tried> {
  const other = yield* attempt(search, { ...best.candidate, ...change });
  return other && other.loss < best.loss ? other : best;
}

/** Steps the penalty up or down for as long as that helps. */
function* tunePenalty(search: Search, start: Tried): Step<Tried> {
  let best = start;
  for (const factor of [PENALTY_STEP, 1 / PENALTY_STEP]) {
    for (let previous: Tried | undefined; previous !== best;) {
      previous = best;
      const penalty = Number((best.candidate.penalty * factor).toPrecision(6));
      if (penalty >= PENALTY_RANGE[0] && penalty <= PENALTY_RANGE[1]) best = yield* better(search, best, { penalty });
    }
    if (best !== start) break;
  }
  return best;
}

function* tuneTransform(search: Search, best: Tried): Step<Tried> {
  const { run } = search;
  if (run.settings.transform !== undefined || run.from || run.stoppedWhile) return best;
  const { preparation } = yield* preparedFold(search, 0, true);
  const matters = preparation.inputs.some((input) => input.role !== "category" && input.transform);
  return matters ? yield* better(search, best, { transform: !best.candidate.transform }) : best;
}

export function* searchLinear(search: Search): Step<Tried> {
  yield* attempt(search, { hidden: [], transform: search.run.settings.transform ?? true, penalty: 1 });
  const best = yield* tuneTransform(search, search.tried[0]);
  return yield* tunePenalty(search, best);
}

function shapesFor({ optimizer }: Plan): LayerShape[][] {
  const layers = (activation: LayerShape["activation"], ...widths: number[]): LayerShape[] =>
    widths.map((units) => ({ activation, units }));
  return optimizer === "l-bfgs"
    ? [layers("tanh", 8), layers("relu", 16), layers("relu", 16, 16)]
    : [layers("relu", 64), layers("relu", 64, 64), layers("tanh", 16)];
}

export function* searchNetwork(search: Search, linear: Tried): Step<Tried | undefined> {
  const { hidden: given, weightDecay } = search.run.settings;
  const [first, ...others] = given ? [given] : shapesFor(search.plan);
  let best = yield* attempt(search, { hidden: first, transform: linear.candidate.transform, penalty: 1 });
  if (!best) return undefined;
  if (weightDecay === undefined) best = yield* tunePenalty(search, best);
  for (const hidden of others) best = yield* better(search, best, { hidden });
  best = yield* tuneTransform(search, best);
  return weightDecay === undefined ? yield* tunePenalty(search, best) : best;
}

/** A fit of its own, because watching validation rows also picks the epoch, which no other fit may do. */
export function* lossCurves(search: Search, candidate: Candidate): Step<LossCurves> {
  const { run, plan, folds } = search;
  const measure = run.target.task === "regression" ? "half the squared error, standardised" : "log loss";
  if (run.stoppedWhile) return { measure, epochs: [], training: [], validation: [] };
  const data = yield* preparedFold(search, 0, candidate.transform);
  const validation: Rows = yield* encodeRows(run, data, folds[0].left);
  const recipe = recipeFor(search, candidate, data.count, plan.trialWork);
  const { trainingLoss, validationLoss } = yield* fitRecipe(run, data, recipe, { validation, start: run.from?.layers });
  const finite = Uint32Array.from(trainingLoss.keys()).filter((i) =>
    Number.isFinite(trainingLoss[i] + validationLoss[i]),
  );
  const kept = [...thinned(finite, CURVE_POINTS)];
  const [training, validated] = [trainingLoss, validationLoss].map((losses) => kept.map((i) => losses[i]));
  return { measure, epochs: kept.map((i) => i + 1), training, validation: validated };
}
