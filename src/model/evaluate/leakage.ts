// Columns that predict the target suspiciously well alone, or that repeat another column.
import { centred, residualsOf } from "../../core/least-squares";
import { sum } from "../../core/matrix";
import { deviation, mean, mostCommon } from "../../core/statistics";
import type { UsableColumn } from "../../data/detect/table";
import { tellsOfTarget } from "../../data/prepare/association";
import type { Target } from "../../data/prepare/target";

/** A column is a suspected leak if it leaves at most this share of the error made with no column. */
const TELLTALE_ERROR = 0.03;
const FEWEST_TELLING_ROWS = 8;
const REDUNDANT_CORRELATION = 0.99;

export interface Sampled {
  name: string;
  category: boolean;
  /** Numbers or label codes; a blank is Infinity. */
  values: number[];
}

export function sampleColumn(column: UsableColumn, rows: readonly number[]): Sampled {
  const values = rows.map((row) => (column.role === "category" ? column.codes[row] : column.values[row]));
  const isBlank = (value: number): boolean => (column.role === "category" ? value < 0 : Number.isNaN(value));
  return {
    name: column.name,
    category: column.role === "category",
    values: values.map((v) => (isBlank(v) ? Infinity : v)),
  };
}

/**
 * Sorts the rows by the column and predicts each from its neighbour, which finds any smooth or one-to-one relation.
 * The rows must be in random order, or ties would be sorted by something else.
 */
export function givesAway({ values }: Sampled, target: Target, rows: readonly number[]): boolean {
  const errors = (order: number[]): number => {
    let total = 0;
    for (let i = 1; i < order.length; i++) {
      const gap = target.values[rows[order[i]]] - target.values[rows[order[i - 1]]];
      total += target.task === "regression" ? gap * gap : Number(gap !== 0);
    }
    return total;
  };
  const unsorted = [...rows.keys()];
  const sortedBy = (keys: number[]): number[] => unsorted.toSorted((a, b) => keys[a] - keys[b] || 0);
  // Subtract the error that remains even when the rows are sorted by the target itself.
  const unavoidable = errors(sortedBy(rows.map((row) => target.values[row])));
  const blind = errors(unsorted) - unavoidable;
  if (blind <= 0) return false;
  if (errors(sortedBy(values)) - unavoidable <= TELLTALE_ERROR * blind) return true;

  // A category can decide the target without sorting it, so also test whether equal values have equal targets.
  const seen = new Map<number, number>();
  let [repeats, clashes] = [0, 0];
  values.forEach((value, i) => {
    const earlier = seen.get(value);
    if (earlier !== undefined) [repeats, clashes] = [repeats + 1, clashes + Number(earlier !== target.values[rows[i]])];
    seen.set(value, target.values[rows[i]]);
  });
  return target.task !== "regression" && repeats >= 0.75 * rows.length && clashes <= TELLTALE_ERROR * blind;
}

/** The column in a canonical form, so that two redundant columns come out equal or opposite. */
export function signature({ category, values }: Sampled): Float64Array {
  if (category) {
    const firstSeen = new Map<number, number>();
    return Float64Array.from(values, (code) => firstSeen.get(code) ?? firstSeen.set(code, firstSeen.size).size - 1);
  }
  const known = values.filter(Number.isFinite);
  const centre = mean(known);
  const spread = deviation(known, centre) * Math.sqrt(known.length / values.length);
  return Float64Array.from(values, (value) => (Number.isFinite(value) ? (value - centre) / spread : 0));
}

/** For standardised columns, the squared distance is 2n(1 − r), so most pairs are told apart within a few rows. */
export function areRedundant(a: Float64Array, b: Float64Array, category: boolean): boolean {
  const limit = category ? 0 : 2 * a.length * (1 - REDUNDANT_CORRELATION);
  let [apart, opposite] = [0, 0];
  for (let i = 0; i < a.length; i++) {
    apart += (a[i] - b[i]) ** 2;
    opposite += (a[i] + b[i]) ** 2;
    if (!(apart <= limit || opposite <= limit)) return false;
  }
  return true;
}

/** Two numbers that move together, such as a start and an end, may hold the signal in the little that parts them. */
export function differenceTells(a: Sampled, b: Sampled, target: Target, rows: readonly number[]): boolean {
  const known = [...rows.keys()].filter((i) => Number.isFinite(a.values[i] + b.values[i]));
  const [ours, theirs] = [a, b].map(({ values }) => centred(Float64Array.from(known, (i) => values[i])));
  const residuals = residualsOf(ours, [theirs]);
  // What rounding leaves between two units of one measure is no difference.
  if (deviation(residuals) < 1e-6 * deviation(ours)) return false;
  return tellsOfTarget(
    residuals,
    target,
    known.map((i) => rows[i]),
  );
}

/**
 * Whether being blank, or being filled in, all but settles the target: the rows on one side share a value, and they are
 * at least a third of the rows that have it.
 */
export function blanknessGivesAway({ values }: Sampled, target: Target, rows: readonly number[]): boolean {
  const targets = rows.map((row) => target.values[row]);
  const sides = [true, false].map((blank) => targets.filter((_, i) => (values[i] === Infinity) === blank));
  if (sides.some((side) => side.length < FEWEST_TELLING_ROWS)) return false;
  const within = sum(sides.map((side) => side.length * deviation(side) ** 2)) / targets.length;
  if (target.task === "regression" && within <= TELLTALE_ERROR * deviation(targets) ** 2) return true;
  return sides.some((side) => {
    const usual = mostCommon(side);
    const [here, anywhere] = [side, targets].map((some) => some.filter((value) => value === usual).length);
    const [exceptions, expected] = [side.length - here, side.length * (1 - anywhere / targets.length)];
    return exceptions <= TELLTALE_ERROR * expected && expected >= FEWEST_TELLING_ROWS && here >= anywhere / 3;
  });
}
