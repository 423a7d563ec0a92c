// What the report draws of a forecast: the latest history, and the steps that follow it as far as the test reached.
import { mean, quantile } from "../../core/statistics";
import { runToEnd } from "../../core/task";
import { quoted } from "../../core/wording";
import type { NumberColumn } from "../../data/detect/table";
import { isoText } from "../../data/parse/date-serial";
import type { OutOfFold } from "../evaluate/evaluate";
import type { Model } from "../model";
import { outputsOf } from "../outputs";
import { rounded } from "../report/numbers";
import type { OverTime, Warning } from "../report/report";
import type { Run } from "../search/progress";
import { rowsByKey } from "../validation/column-keys";
import { laterTimes, seriesInputOf } from "./horizon";

const MOST_POINTS = 400;
/** Times the median: about four standard deviations. */
const OUTLYING = 6;
const FEWEST_JUMPS = 8;

export function overTime({ table, target }: Run, model: Model, { rows, outputs }: OutOfFold): OverTime | null {
  const input = seriesInputOf(model.preparation);
  if (!input) return null;
  const column = table.columns[input.index] as NumberColumn;
  const line = (some: Uint32Array, valueOf: (row: number) => number): OverTime["actual"] => {
    const timed = some.filter((row) => !Number.isNaN(column.values[row]));
    const moments = rowsByKey(column.values, timed).sort(([a], [b]) => column.values[a] - column.values[b]);
    const latest = moments.slice(-MOST_POINTS);
    return { x: latest.map(([row]) => column.values[row]), y: latest.map((same) => mean(same.map(valueOf))) };
  };
  const predicted = new Map(Array.from(rows, (row, i) => [row, outputs.values[i]]));
  // Other columns' values are unknown for the rows to come.
  const later = model.preparation.inputs.length > 1 ? [] : laterTimes(input);
  const x = later.slice(0, Math.min(input.series.tested, MOST_POINTS / 2));
  const columns = table.columns.with(input.index, { ...column, values: Float64Array.from(x) });
  const y = Array.from(runToEnd(outputsOf(model, columns, Uint32Array.from(x.keys()))).values);
  return {
    column: input.name,
    isDate: input.role === "date",
    actual: line(target.rows, (row) => target.values[row]),
    tested: line(rows, (row) => predicted.get(row) as number),
    forecast: { x, y },
  };
}

/**
 * A forecast starts from the last value, which is often that of a month still under way. It is judged by the jump in its
 * error, as errors that a wandering level has built up are no surprise.
 */
export function lastValueWarnings(series: OverTime | null, target: string): Warning[] {
  if (!series) return [];
  const { actual, tested, column, isDate } = series;
  const last = tested.x.length - 1;
  if (last < FEWEST_JUMPS || tested.x[last] !== actual.x.at(-1)) return [];
  const values = new Map(actual.x.map((time, i) => [time, actual.y[i]]));
  const errors = tested.x.map((time, i) => (values.get(time) ?? NaN) - tested.y[i]);
  const jumps = Float64Array.from(errors.slice(1, last), (error, i) => Math.abs(error - errors[i]));
  const earlier = jumps.filter((jump) => jump >= 0).sort();
  const [value, expected] = [tested.y[last] + errors[last], tested.y[last] + errors[last - 1]];
  const least = Math.max(OUTLYING * quantile(earlier, 0.5), earlier[earlier.length - 1], 0.01 * Math.abs(expected));
  if (!(Math.abs(value - expected) > least)) return [];
  const time = isDate ? isoText(tested.x[last]) : tested.x[last];
  const message =
    `The forecast starts from ${time}, when ${quoted(target)} was out of line: ${rounded(value)} a row, where about ` +
    `${rounded(expected)} was expected. If that period is incomplete or mistyped, leave it out and train again.`;
  return [{ kind: "last value", columns: [column], message }];
}
