// Whether a number tells anything about the target, in a straight line or not.
import { deviation, indices, mean, quantile } from "../../core/statistics";
import type { Target } from "./target";

const BINS = 5;
/** An F ratio that chance gives less than once in a thousand times. */
const CLEAR_RATIO = 5;
const LEAST_SHARE = 0.02;

/** A number as it is, or an indicator for each class. */
export function targetColumns({ task, labels, values }: Target, rows: ArrayLike<number>): Float64Array[] {
  const own = Float64Array.from(rows, (row) => values[row]);
  return task === "multiclass" ? labels.map((_, label) => own.map((value) => Number(value === label))) : [own];
}

/** One-way analysis of variance over the values' fifths. There is one value for each of the rows; NaN is blank. */
export function tellsOfTarget(values: Float64Array, target: Target, rows: ArrayLike<number>): boolean {
  const known = indices(values.length).filter((i) => Number.isFinite(values[i]));
  const sorted = Float64Array.from(known, (i) => values[i]).sort();
  const cuts = Array.from({ length: BINS - 1 }, (_, i) => quantile(sorted, (i + 1) / BINS));
  const bins = known.map((i) => cuts.filter((cut) => values[i] > cut).length);
  const knownRows = known.map((i) => rows[i]);
  return targetColumns(target, knownRows).some((column) => {
    const centre = mean(column);
    let between = 0;
    for (const bin of new Set(bins)) {
      const own = column.filter((_, i) => bins[i] === bin);
      between += own.length * (mean(own) - centre) ** 2;
    }
    const share = between / column.length / deviation(column) ** 2;
    return share > Math.max(LEAST_SHARE, (CLEAR_RATIO * (BINS - 1)) / column.length);
  });
}
