// A forecasting model: a linear regression on the other columns, plus a forecast of what those leave unexplained.
// It is saved as a linear network, in which the time column's input is that forecast, with a weight of 1.
import { centred } from "../../core/least-squares";
import { indices, mean, thinned } from "../../core/statistics";
import type { NumberColumn } from "../../data/detect/table";
import { CALENDAR, type CalendarFeature } from "../../data/prepare/calendar";
import { inputCount, type NumberInput } from "../../data/prepare/preparation";
import { type Series, stepAt, type TimeGrid } from "../../data/prepare/series";
import { type NumberCoding, valuesAt } from "../../data/prepare/target";
import type { Model } from "../model";
import { encoded } from "../outputs";
import { learnEncoding, type LearningProblem } from "../search/datasets";
import type { Step } from "../search/progress";
import { findSeason, forecasts, type Method } from "./methods";
import { ridge } from "./ridge";
import { known } from "./smoothing";
import { seasonLengths } from "./time-grid";

const MOST_REGRESSION_ROWS = 5000;
/** The path runs as far ahead as the history runs back, within these limits. */
const STEPS_AHEAD = { fewest: 400, most: 5000 };
/** With fewer rounds of a cycle, it cannot be told from the trend. */
const FEWEST_CYCLES = 1.4;
const FEWEST_RECENT_STEPS = 24;

export interface SeriesProblem extends LearningProblem {
  timeColumn: number;
  grid: TimeGrid;
  daysInAStep?: number;
}

export interface SeriesFit {
  model(method: Method, more?: Partial<Series>): Model;
  last: number;
  /** The mean size of the latest errors one step ahead, in the target's units. */
  recentError: number;
}

export function timesOf({ table, timeColumn }: Pick<SeriesProblem, "table" | "timeColumn">): Float64Array {
  return (table.columns[timeColumn] as NumberColumn).values;
}

/** `steps` has each value's, from 0. A step with no value gets NaN. */
function meansBy(steps: Uint32Array, values: Float64Array, count: number): Float64Array {
  const [totals, sizes] = [new Float64Array(count), new Float64Array(count)];
  steps.forEach((step, i) => {
    totals[step] += values[i];
    sizes[step]++;
  });
  return totals.map((total, step) => total / sizes[step]);
}

/** Fitted to changes since a season before, so that neither the trend nor the season is put down to a column. */
function regressionWeights(
  columns: Float64Array[],
  amounts: Float64Array,
  steps: Uint32Array,
  season: number,
): number[] {
  const count = 1 + steps.reduce((a, b) => Math.max(a, b));
  const present = new Set(steps);
  const places = thinned(
    indices(steps.length).filter((i) => present.has(steps[i] - season)),
    MOST_REGRESSION_ROWS,
  );
  const changes = (values: Float64Array): Float64Array => {
    const means = meansBy(steps, values, count);
    return centred(Float64Array.from(places, (i) => values[i] - means[steps[i] - season]));
  };
  return ridge(columns.map(changes), changes(amounts), 1 / Math.max(1, places.length) ** 0.75);
}

function cycleOf(feature: CalendarFeature): number {
  const rule = CALENDAR[feature];
  return "period" in rule ? rule.period : 7;
}

/** Nothing if the time does not vary in these rows. */
export function* fitSeries(problem: SeriesProblem, given: Uint32Array): Step<SeriesFit | undefined> {
  const { table, timeColumn, grid } = problem;
  const times = timesOf(problem);
  const rows = given.filter((row) => !Number.isNaN(times[row]));
  const encoding = yield* learnEncoding(problem, rows, false);
  const { inputs } = encoding.preparation;
  const place = inputs.findIndex(({ index }) => index === timeColumn);
  if (place < 0) return undefined;
  const [time, target] = [inputs[place] as NumberInput, encoding.target as NumberCoding];
  const steps = rows.map((row) => stepAt(grid, times[row]) - 1);
  const last = stepAt(grid, time.max);
  const amounts = valuesAt(problem.target.values, rows);
  const season = findSeason(meansBy(steps, amounts, last), seasonLengths(problem.daysInAStep));

  // The regression keeps only the cycles that are longer than the season.
  const calendar = time.calendar?.filter(
    (feature) =>
      cycleOf(feature) > 1.01 * season * grid.interval && FEWEST_CYCLES * cycleOf(feature) <= time.max - time.min,
  );
  const withTime = (series?: Series): Model["preparation"] => ({
    ...encoding.preparation,
    inputs: inputs.with(place, {
      ...time,
      ...{ centre: target.centre, scale: target.scale, clamped: undefined, series },
      calendar: calendar?.length ? calendar : undefined,
    }),
  });
  const preparation = withTime();
  const [width, own] = [inputs.length, place].map((end) =>
    inputCount({ ...preparation, inputs: preparation.inputs.slice(0, end) }),
  );
  const input = yield* encoded({ preparation }, table.columns, rows);
  const columns = [...indices(width)]
    .filter((i) => i !== own)
    .map((i) => amounts.map((_, row) => input[row * width + i]));
  const slopes = regressionWeights(columns, amounts, steps, season);
  yield;
  const rest = amounts.map((amount, row) => slopes.reduce((left, slope, i) => left - slope * columns[i][row], amount));
  const ahead = Math.min(Math.max(last, STEPS_AHEAD.fewest), STEPS_AHEAD.most);
  const paths = forecasts(meansBy(steps, rest, last), season, ahead);
  yield;

  const from = last - Math.max(FEWEST_RECENT_STEPS, 2 * season, last / 4);
  const errors = known(rest.map((value, i) => (steps[i] >= from ? Math.abs(value - paths.damped[steps[i]]) : NaN)));
  const weekdays = new Set(Array.from(rows, (row) => Math.floor(times[row]) % 7));
  const isDaily = time.role === "date" && grid.interval <= 1 && time.max - time.min >= 14;
  const closedDays = isDaily ? [...indices(7)].filter((day) => !weekdays.has(day)) : [];
  const weights = [slopes.map((slope) => slope / target.scale).toSpliced(own, 0, 1)];
  return {
    last,
    recentError: Math.max(mean(errors), 1e-6 * target.scale),
    model: (method, more) => ({
      preparation: withTime({
        ...{ ...grid, path: [...paths[method]], last, season, closedDays },
        ...{ tested: 0, widening: 0, ...more },
      }),
      target,
      networks: [{ layers: [{ activation: "linear", weights, bias: [0] }], share: 1 }],
      weightDecay: 0,
    }),
  };
}
