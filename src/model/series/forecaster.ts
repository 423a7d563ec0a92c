// Tests the forecasting methods on the time split, and puts the best in the blend's place if it does better.
import { sum } from "../../core/matrix";
import { mean } from "../../core/statistics";
import { inputCount } from "../../data/prepare/preparation";
import { stepAt } from "../../data/prepare/series";
import type { Tested, TestedFold } from "../evaluate/evaluate";
import type { Outputs } from "../evaluate/metrics";
import type { Model } from "../model";
import { outputsOf } from "../outputs";
import type { Trial } from "../report/report";
import { learnEncoding, type LearningProblem } from "../search/datasets";
import type { Trained } from "../search/fit-model";
import { outOfFoldOutputs } from "../search/out-of-fold";
import type { Run, Step } from "../search/progress";
import type { Selection } from "../search/select";
import type { Validation } from "../validation/plan";
import type { Fold } from "../validation/splitter";
import { fitSeries, type SeriesFit, type SeriesProblem, timesOf } from "./fit-series";
import { type Method, METHODS } from "./methods";
import { gridOf } from "./time-grid";
import { type ForecastError, wideningRanges } from "./widening-ranges";

const MOST_INPUTS = 150;
const MOST_VALUES = 5_000_000;
/** A few folds are weak evidence, so another method must bring the first's squared error down to this share. */
const CLEARLY_LESS = 0.7;
const NAMES = Object.keys(METHODS) as Method[];

/** A forecast is saved as a linear network, but has no epochs. */
export const FORECAST_RECIPE: Trained["recipes"][number] = {
  recipe: { kind: "network", hidden: [], optimizer: "l-bfgs", epochs: 0, weightDecay: 0 },
  share: 1,
};

export interface Forecaster {
  method: Method;
  trials: Trial[];
  /** The same folds, predicted by a forecast. */
  retest(folds: TestedFold[]): Step<Tested>;
  /** The model to save, with ranges from those tested folds. */
  fit(rows: Uint32Array, folds: TestedFold[]): Step<Model>;
}

/** Nothing unless a number is recorded at even steps in time. */
function* seriesProblem(problem: LearningProblem, { splitter, rows }: Validation): Step<SeriesProblem | undefined> {
  const { table, target, timeColumn, from, settings } = problem;
  if (timeColumn === undefined || target.task !== "regression" || target.dates || from || settings.hidden) return;
  const { role } = table.columns[timeColumn];
  if (role !== "date" && role !== "number") return;
  const inputs = inputCount((yield* learnEncoding(problem, rows, false)).preparation);
  if (inputs > MOST_INPUTS || inputs * target.rows.length > MOST_VALUES) return;
  const times = timesOf({ table, timeColumn });
  const timed = target.rows.filter((row) => !Number.isNaN(times[row]));
  const grid = gridOf(Float64Array.from(new Set(Array.from(timed, (row) => times[row]))).sort(), role === "date");
  if (!grid || !splitter.timeline) return;
  const { times: days, inDays } = splitter.timeline;
  const [first, other] = [timed[0], timed.findLast((row) => times[row] !== times[timed[0]]) as number];
  const daysInAUnit = role === "date" ? 1 : (days[other] - days[first]) / (times[other] - times[first]);
  return { ...problem, timeColumn, grid, daysInAStep: inDays ? daysInAUnit * grid.interval : undefined };
}

/** `losses` has each fold's squared errors, by method. To replace the first, a method may lose to it in one fold at most. */
function bestMethod(losses: number[][]): Method {
  const totals = NAMES.map((_, i) =>
    losses.filter((fold) => fold[i] > fold[0]).length > 1 ? Infinity : sum(losses.map((fold) => fold[i])),
  );
  // A straight trend parts from a damped one mostly beyond the test, so it needs only to do better.
  const handicapped = totals.map((total, i) => (i === 0 || NAMES[i] === "straight" ? total : total / CLEARLY_LESS));
  return NAMES[Math.max(0, handicapped.indexOf(Math.min(...handicapped)))];
}

export function* chooseForecaster(
  run: Run,
  given: LearningProblem,
  validation: Validation,
  { search, chooseFrom }: Selection,
): Step<Forecaster | undefined> {
  const problem = run.stoppedWhile ? undefined : yield* seriesProblem(given, validation);
  if (!problem) return undefined;
  const { table, target, grid } = problem;
  const squaredError = ({ validation: rows }: Fold, { values }: Outputs): number =>
    rows.reduce((total, row, i) => total + (values[i] - target.values[row]) ** 2, 0);
  const fits = new Map<Uint32Array, SeriesFit | undefined>();
  function* fitOn(rows: Uint32Array): Step<SeriesFit> {
    if (!fits.has(rows)) fits.set(rows, yield* fitSeries(problem as SeriesProblem, rows));
    return fits.get(rows) as SeriesFit;
  }
  const losses: number[][] = [];
  for (const fold of search.folds) {
    const [fit, own] = [yield* fitOn(fold.training), [] as number[]];
    if (!fit) return undefined;
    for (const name of NAMES)
      own.push(squaredError(fold, yield* outputsOf(fit.model(name), table.columns, fold.validation)));
    losses.push(own);
  }
  const method = bestMethod(losses);
  const totalOf = (name: Method): number => sum(losses.map((fold) => fold[NAMES.indexOf(name)]));
  const blend = yield* outOfFoldOutputs(target, search, chooseFrom);
  // From the time alone, a blend could only level off.
  const hasOthers = (yield* fitOn(search.folds[0].training)).model(method).preparation.inputs.length > 1;
  const toBeat = hasOthers ? sum(blend.map((fold) => squaredError(fold, fold.outputs))) : Infinity;
  if (!(totalOf(method) < toBeat)) return undefined;

  const count = sum(search.folds.map((fold) => fold.validation.length));
  return {
    method,
    trials: NAMES.map((name) => ({
      description: `a forecast: ${METHODS[name]}`,
      validationLoss: totalOf(name) / count,
    })),
    *retest(folds) {
      const [tested, models]: [TestedFold[], Model[]] = [[], []];
      for (const fold of folds) {
        // No fold has a say in the method that it tests.
        const chosen = bestMethod(losses.filter((_, i) => search.folds[i].validation !== fold.validation));
        models.push((yield* fitOn(fold.training)).model(chosen));
        tested.push({ ...fold, outputs: yield* outputsOf(models[models.length - 1], table.columns, fold.validation) });
      }
      return { folds: tested, model: models[0] };
    },
    *fit(rows, folds) {
      const [times, errors] = [timesOf(problem), [] as ForecastError[]];
      const reaches: number[] = [];
      for (const fold of folds) {
        const { last, recentError } = yield* fitOn(fold.training);
        const own = Array.from(fold.validation, (row, i) => ({
          ahead: Math.max(0, stepAt(grid, times[row]) - last) || 0,
          error: (target.values[row] - fold.outputs.values[i]) / recentError,
        }));
        reaches.push(own.reduce((most, { ahead }) => Math.max(most, ahead), 1));
        for (const one of own) errors.push(one);
      }
      const [fit, tested] = [yield* fitOn(rows), Math.round(mean(reaches))];
      const inputs = inputCount(fit.model(method).preparation);
      const { widening, ...ranges } = wideningRanges(errors, { tested, inputs, recentError: fit.recentError });
      const nonNegative = target.rows.every((row) => target.values[row] >= 0);
      return { ...fit.model(method, { tested, widening }), ranges: { ...ranges, nonNegative } };
    },
  };
}
