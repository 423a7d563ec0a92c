// What can be predicted without a model: a guess, and for rows in time, a repeat of what came before.
import { mostCommon } from "../../core/statistics";
import type { Table } from "../../data/detect/table";
import type { Target } from "../../data/prepare/target";
import { keysOf, rowsByKey } from "../validation/column-keys";
import { DAYS_IN_A_YEAR } from "../validation/find-time";
import type { Fold, Timeline } from "../validation/splitter";
import { joined, type Outputs } from "./metrics";

export interface NaiveForecast {
  name: string;
  seasonal: boolean;
  outputs: Outputs;
}

/** A year of days is counted as 52 weeks, to land on the same weekday. */
const SEASONS = [
  { name: "day", days: 1, longestStep: 0.5 },
  { name: "week", days: 7, longestStep: 3.5 },
  { name: "year", days: 364, longestStep: 14 },
  { name: "year", days: DAYS_IN_A_YEAR, longestStep: 100 },
];

/** The rows' mean, or their share of each class. */
function average({ task, labels, values }: Target, rows: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(task === "multiclass" ? labels.length : 1);
  for (let i = 0; i < rows.length; i++) {
    if (task === "multiclass") totals[values[rows[i]]]++;
    else totals[0] += values[rows[i]];
  }
  return totals.map((total) => total / rows.length);
}

function outputsBy(rows: Uint32Array, answer: (row: number) => Float64Array): Outputs {
  return joined(Array.from(rows, answer).map((values) => ({ values, width: values.length })));
}

/**
 * The baseline: the training rows' mean, or the class shares. Shares come from all rows, since a class that is
 * over-represented in a fold's training rows is under-represented in its test rows.
 */
export function guesses(target: Target, folds: readonly Fold[]): Outputs {
  return joined(
    folds.map(({ training, validation }) => {
      const guess = average(target, target.task === "regression" ? training : target.rows);
      return outputsBy(validation, () => guess);
    }),
  );
}

/** Which series each row is of, where several share the same times: its labels in the columns that tell them apart. */
function seriesOf(table: Table, target: Target, times: Float64Array): Float64Array {
  const moments = rowsByKey(times, target.rows).slice(0, 200);
  const distinct = (keys: Float64Array): number =>
    moments.reduce((total, rows) => total + new Set(rows.map((row) => keys[row])).size, 0);
  const categories = table.columns.filter(
    (column) => column.role === "category" && !column.isText && column.name !== target.name,
  );
  const ranked = categories.map(keysOf).sort((a, b) => distinct(b) - distinct(a));
  const rows = moments.reduce((total, one) => total + one.length, 0);
  let series = new Float64Array(table.rows);
  for (const keys of ranked.slice(0, 3)) {
    if (distinct(series) >= 0.95 * rows) break;
    series = series.map((key, row) => key * 2 ** 17 + (keys[row] + 1 || 0));
  }
  return series;
}

interface History {
  /** Ascending. */
  times: number[];
  answers: Float64Array[];
}

function historyOf(target: Target, times: Float64Array, rows: Uint32Array): History {
  const moments = rowsByKey(times, rows).sort((a, b) => times[a[0]] - times[b[0]]);
  return { times: moments.map(([row]) => times[row]), answers: moments.map((same) => average(target, same)) };
}

/**
 * The seasonal naive forecast: the latest known value a whole number of seasons before `time`, or else the last value.
 */
function seasonBefore({ times, answers }: History, time: number, season: number, slack: number): Float64Array {
  let at = times.length - 1;
  const first = time - season * Math.max(1, Math.ceil((time - times[at] - slack) / season));
  for (let wanted = first; at >= 0 && wanted > first - 3 * season; wanted -= season) {
    while (at >= 0 && times[at] > wanted + slack) at--;
    if (at >= 0 && times[at] >= wanted - slack) return answers[at];
  }
  return answers[answers.length - 1];
}

export function usualStep({ times }: Timeline, target: Target): number {
  const moments = rowsByKey(times, target.rows).map(([row]) => times[row]);
  const sorted = Float64Array.from(moments).sort();
  return mostCommon(sorted.subarray(1).map((time, i) => Number((time - sorted[i]).toPrecision(3)))) ?? 1;
}

/** The naive and seasonal naive forecasts. Like the model, they know nothing later than each fold's training rows. */
export function naiveForecasts(
  table: Table,
  target: Target,
  timeline: Timeline,
  folds: readonly Fold[],
): NaiveForecast[] {
  const { times } = timeline;
  const series = seriesOf(table, target, times);
  const known = folds.map(({ training }) => {
    const each = rowsByKey(
      series,
      training.filter((row) => !Number.isNaN(times[row])),
    );
    const own = new Map(each.map((rows) => [series[rows[0]], historyOf(target, times, Uint32Array.from(rows))]));
    const all = historyOf(target, times, training);
    return { all, of: (row: number): History => own.get(series[row]) ?? all };
  });
  if (known.some(({ all }) => all.times.length === 0)) return [];
  const forecast = (answer: (history: History, time: number) => Float64Array): Outputs =>
    joined(folds.map(({ validation }, i) => outputsBy(validation, (row) => answer(known[i].of(row), times[row]))));

  const step = usualStep(timeline, target);
  const span = Math.max(...known.map(({ all }) => all.times[all.times.length - 1] - all.times[0]));
  const seasons = SEASONS.filter(
    ({ days, longestStep }) => timeline.inDays && step <= longestStep && days <= span + step,
  );
  return [
    { name: "The last value", seasonal: false, outputs: forecast(({ answers }) => answers[answers.length - 1]) },
    ...seasons.map(({ name, days }) => ({
      name: `The same time last ${name}`,
      seasonal: true,
      outputs: forecast((history, time) => seasonBefore(history, time, days, step / 2)),
    })),
  ];
}
