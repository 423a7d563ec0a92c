// What the report draws of a forecast: the latest history, and the steps that follow it as far as the test reached.
import { mean } from "../../core/statistics";
import { runToEnd } from "../../core/task";
import type { NumberColumn } from "../../data/detect/table";
import type { OutOfFold } from "../evaluate/evaluate";
import type { Model } from "../model";
import { outputsOf } from "../outputs";
import type { OverTime } from "../report/report";
import type { Run } from "../search/progress";
import { rowsByKey } from "../validation/column-keys";
import { laterTimes, seriesInputOf } from "./horizon";

const MOST_POINTS = 400;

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
