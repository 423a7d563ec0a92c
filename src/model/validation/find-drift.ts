// Tests what the order of the rows, or the dates that groups share, would give away to a split that ignored them.
import { centred, dot, residualsOf } from "../../core/least-squares";
import { deviation, distinctValues, mean, thinned } from "../../core/statistics";
import type { Column } from "../../data/detect/table";
import { targetColumns } from "../../data/prepare/association";
import { valuesAt } from "../../data/prepare/target";
import { contentOf, keysOf, rowsByKey } from "./column-keys";
import { findTimeColumn, isSorted, timelineOf } from "./find-time";
import type { LabelledTable } from "./splitter";

const SAMPLE_ROWS = 4000;
const FEWEST_ROWS = 40;
const MOST_REGRESSORS = 20;
/** Drift lasts: it shows between rows that are this share of the table apart, where a cluster of like rows does not. */
const LONG_LAG = 1 / 40;
const LEAST_AUTOCORRELATION = 0.25;
/** A long series may forget its past sooner than that, and yet give each row away to its neighbours. */
const [SHORT_LAG, STRONG_AUTOCORRELATION] = [10, 0.6];
/** Of the target's deviation. Residuals that are smaller come from an exact formula. */
const ROUNDING = 0.01;
const LEAST_SHARED_CORRELATION = 0.1;
/** With fewer, a column such as "Week" more likely counts from each individual's own start. */
const FEWEST_NUMBERED_TIMES = 20;

function runsOf(keys: Float64Array): number {
  return keys.filter((key, i) => !Object.is(key, keys[i - 1])).length;
}

/** Whether equal values lie together, in up to this many runs each. */
function liesInBlocks(keys: Float64Array, runsEach: number): boolean {
  const runs = runsOf(keys);
  return runs <= keys.length / 4 && runs <= runsEach * new Set(keys).size;
}

/** Whether the table is sorted by these keys, and then by a target of a few values. */
function isSortedWithin(keys: Float64Array, target: Float64Array): boolean {
  const pairs = Array.from(keys, (key, i) => `${key} ${target[i]}`);
  const runs = pairs.filter((pair, i) => pair !== pairs[i - 1]).length;
  return runs <= keys.length / 4 && runs === new Set(pairs).size && runs >= 1.5 * runsOf(keys);
}

/** Each value less the mean of those with its key. */
function demeaned(values: Float64Array, keys: Float64Array): Float64Array {
  const result = centred(values);
  for (const places of rowsByKey(keys, Uint32Array.from(keys.keys()))) {
    const centre = mean(places.map((place) => values[place]));
    for (const place of places) result[place] = values[place] - centre;
  }
  return result;
}

/** The slopes are fitted to first differences, as unrelated random walks explain each other's levels by chance. */
function residualsOfLevels(target: Float64Array, inputs: Float64Array[]): Float64Array {
  const withDifferences = (values: Float64Array): Float64Array =>
    Float64Array.of(...values.subarray(1).map((value, i) => value - values[i]), ...values);
  const fitted = target.length - 1;
  return residualsOf(withDifferences(target), inputs.map(withDifferences), fitted).subarray(fitted);
}

function autocorrelation(values: Float64Array, longest: number): number {
  const lags = [0.5, 0.75, 1].map((share) => Math.round(share * longest));
  return mean(lags.map((lag) => dot(values.subarray(lag), values))) / dot(values, values);
}

function isPersistent(series: Float64Array): boolean {
  const values = centred(series);
  const least = Math.max(LEAST_AUTOCORRELATION, 3 / Math.sqrt(values.length));
  return (
    autocorrelation(values, Math.max(2, Math.round(LONG_LAG * values.length))) > least ||
    autocorrelation(values, SHORT_LAG) > STRONG_AUTOCORRELATION
  );
}

/**
 * Whether the target wanders down the rows in a way that the inputs do not explain. A table that is sorted by its
 * target or by one of its numbers is no series, and nor is one that only moves from one category's block to the next.
 */
export function driftsDownRows({ table, target, targetIndex }: LabelledTable): boolean {
  const rows = thinned(target.rows, SAMPLE_ROWS);
  const own = valuesAt(target.values, rows);
  const hasOrder = (keys: Float64Array): boolean => distinctValues(keys, 2).size > 2 && isSorted(keys);
  if (rows.length < FEWEST_ROWS || hasOrder(own) || liesInBlocks(own, 3)) return false;
  const others = table.columns.filter((_, index) => index !== targetIndex);
  const sampled = (column: Column): Float64Array => valuesAt(keysOf(column), rows);
  const isNumbers = (column: Column): boolean => (contentOf(column)?.role ?? "category") !== "category";
  const inputs = others
    .filter((column) => column.role !== "ignored" && isNumbers(column))
    .slice(0, Math.min(MOST_REGRESSORS, rows.length / 10))
    .map((column) => {
      const values = sampled(column);
      const centre = mean(values.filter(Number.isFinite)) || 0;
      return values.map((value) => value - centre || 0);
    });
  const drifting = targetColumns(target, rows)
    .slice(0, 3)
    .map((values) => residualsOfLevels(values, inputs))
    .filter((residuals) => deviation(residuals) > ROUNDING * deviation(own))
    .filter(isPersistent);
  if (drifting.length === 0 || others.some((column) => isNumbers(column) && hasOrder(sampled(column)))) return false;
  if (others.some((column) => isSortedWithin(sampled(column), own))) return false;
  const blocks = others.filter(({ role }) => role !== "ignored").map(sampled);
  const sortKeys = blocks.filter((keys) => liesInBlocks(keys, 1.2) || (runsOf(keys) < 30 && liesInBlocks(keys, 4)));
  return drifting.some((residuals) => isPersistent(sortKeys.reduce(demeaned, residuals)));
}

/** The column that orders the rows in time, if different groups' targets move together along it. */
export function findSharedTime(data: LabelledTable, groupColumn: number): number | undefined {
  const { table, target } = data;
  const column = findTimeColumn(data);
  const times = column === undefined ? undefined : timelineOf(table, column)?.times;
  if (column === undefined || !times) return undefined;
  const isDate = contentOf(table.columns[column])?.role === "date";
  if (!isDate && distinctValues(times, FEWEST_NUMBERED_TIMES).size < FEWEST_NUMBERED_TIMES) return undefined;
  // Ties are scrambled, in case the table is sorted by its target.
  const rows = thinned(target.rows, 5 * SAMPLE_ROWS)
    .filter((row) => !Number.isNaN(times[row]))
    .sort((a, b) => times[a] - times[b] || Math.sin(a * a) - Math.sin(b * b));
  const groups = valuesAt(keysOf(table.columns[groupColumn]), rows);
  const pairs = [...rows.keys()].filter((i) => i > 0 && groups[i] !== groups[i - 1]);
  const movesTogether = (values: Float64Array, independent: number): boolean =>
    mean(pairs.map((i) => values[i] * values[i - 1])) / mean(values.map((value) => value ** 2)) >
    Math.max(LEAST_SHARED_CORRELATION, 3.5 / Math.sqrt(independent));
  const groupCount = new Set(groups).size;
  const isShared = targetColumns(target, rows).some(
    (values) => movesTogether(demeaned(values, groups), pairs.length) || movesTogether(centred(values), groupCount),
  );
  return isShared ? column : undefined;
}
