// A target that is a weighted sum or a product of a few columns, or a part of another column's total.
import { centred, dot, project, residualsOf } from "../../core/least-squares";
import { deviation } from "../../core/statistics";
import type { Task } from "../../core/task";

const MOST_TERMS = 12;
const ROWS_FOR_EACH_TERM = 5;
/** The share of the target's variance that an exact formula leaves, given rounding. */
const EXACT = 1e-4;
/** The share of rows that must follow the formula. The rest may be slips. */
const FOLLOWING = 0.9;
const TOTAL_NAME = /total|\bsum|gross|gesamt/i;
const MOST_TOTALS_TRIED = 60;
/** A total gives the target away if it cuts the error that its other parts leave to this share. */
const TELLING = 0.75;

interface Selection {
  chosen: number[];
  residuals: Float64Array;
  exact: boolean;
}

function* select(columns: Float64Array[], target: Float64Array): Task<never, Selection> {
  const [rest, residuals] = [columns.map(centred), centred(target)];
  const sizes = rest.map((column) => dot(column, column));
  const total = dot(residuals, residuals);
  const chosen: number[] = [];
  const isExact = (): boolean => total > 0 && dot(residuals, residuals) <= EXACT * total;
  while (chosen.length < Math.min(MOST_TERMS, target.length / ROWS_FOR_EACH_TERM)) {
    const gains = rest.map((column, i) => {
      const size = dot(column, column);
      return size > 1e-12 * sizes[i] ? dot(column, residuals) ** 2 / size : 0;
    });
    const gain = Math.max(0, ...gains);
    // Once the fit is exact, a further term counts only if it accounts for most of what is left.
    if (gain <= 1e-20 * total || (isExact() && gain < dot(residuals, residuals) / 2)) break;
    const direction = rest[gains.indexOf(gain)].slice();
    chosen.push(gains.indexOf(gain));
    for (const values of [residuals, ...rest]) project(values, direction);
    yield;
  }
  return { chosen, residuals, exact: isExact() };
}

/** The indices of the columns whose weighted sum is the target, or none. */
function* summands(columns: Float64Array[], target: Float64Array): Task<never, number[]> {
  let fit = yield* select(columns, target);
  if (!fit.exact) {
    const { residuals } = fit;
    const closest = [...target.keys()].sort((a, b) => Math.abs(residuals[a]) - Math.abs(residuals[b]));
    const kept = closest.slice(0, Math.ceil(FOLLOWING * target.length));
    [target, ...columns] = [target, ...columns].map((values) => Float64Array.from(kept, (row) => values[row]));
    fit = yield* select(columns, target);
  }
  if (!fit.exact) return [];
  // Backward elimination: a column that was chosen early may be redundant once the later ones are in.
  const allowed = 2 * dot(fit.residuals, fit.residuals) + 1e-20 * dot(target, target);
  let needed = fit.chosen;
  for (const term of fit.chosen) {
    const others = needed.filter((other) => other !== term);
    const { residuals } = yield* select(
      others.map((i) => columns[i]),
      target,
    );
    if (dot(residuals, residuals) <= allowed) needed = others;
  }
  return needed.sort((a, b) => a - b);
}

/** A blank (not finite) counts as 0, as in SUM. */
function blanksAsZero(values: readonly number[]): Float64Array {
  return Float64Array.from(values, (value) => (Number.isFinite(value) ? value : 0));
}

/** A product or a ratio is a sum of logarithms. */
export function* formulaTerms(columns: readonly number[][], target: Float64Array): Task<never, number[]> {
  const filled = columns.map(blanksAsZero);
  const terms = yield* summands(filled, target);
  const positive = [...target.keys()].filter((row) => target[row] > 0);
  if (terms.length > 0 || positive.length < target.length / 2) return terms;
  const logarithms = (values: Float64Array): Float64Array =>
    Float64Array.from(positive, (row) => (values[row] > 0 ? Math.log(values[row]) : 0));
  return yield* summands(filled.map(logarithms), logarithms(target));
}

/** Adds or takes away whole columns, greedily, for as long as that makes the remainder clearly steadier. */
function unlisted(start: Float64Array, columns: Float64Array[]): { remainder: Float64Array; parts: Float64Array[] } {
  const parts: Float64Array[] = [];
  const sizes = columns.map((column) => column.length * deviation(column) ** 2);
  let remainder = start;
  while (parts.length < MOST_TERMS) {
    const spread = centred(remainder);
    const products = columns.map((column) => dot(column, spread));
    const gains = products.map((product, i) => (parts.includes(columns[i]) ? 0 : 2 * Math.abs(product) - sizes[i]));
    const best = gains.indexOf(Math.max(...gains));
    if (!(gains[best] > 0.05 * dot(spread, spread))) break;
    parts.push(columns[best]);
    remainder = remainder.map((value, row) => value - Math.sign(products[best]) * columns[best][row]);
  }
  return { remainder, parts };
}

/**
 * The indices of the columns that are the target plus other columns, plus perhaps a small amount that is not listed.
 * Such an amount keeps one sign, where a regression's noise has both.
 */
export function* totalsIncluding(
  columns: readonly { name: string; values: number[] }[],
  target: Float64Array,
): Task<never, number[]> {
  const filled = columns.map(({ values }) => blanksAsZero(values));
  const mostly = (values: Float64Array, holds: (value: number) => boolean): boolean =>
    values.filter(holds).length >= FOLLOWING * values.length;
  const unexplained = (by: Float64Array[]): number => deviation(residualsOf(centred(target), by.map(centred)));
  const rounding = 0.02 * deviation(target);
  const totals: number[] = [];
  const isNamed = (index: number): boolean => TOTAL_NAME.test(columns[index].name);
  const tried = [...filled.keys()].sort((a, b) => Number(isNamed(b)) - Number(isNamed(a))).slice(0, MOST_TOTALS_TRIED);
  for (const index of tried) {
    const rest = filled[index].map((total, row) => total - target[row]);
    if (!mostly(rest, (value) => value >= -rounding)) continue;
    const { remainder, parts } = unlisted(rest, filled.toSpliced(index, 1));
    const addsUp = isNamed(index) || (parts.length > 0 && deviation(remainder) < deviation(rest) / 2);
    const keepsSign = [1, -1].some((sign) => mostly(remainder, (value) => sign * value >= -rounding));
    const hasUnitSlope = deviation(remainder) < deviation(remainder.map((value, row) => value + target[row]));
    if (addsUp && keepsSign && hasUnitSlope && unexplained([...parts, filled[index]]) < TELLING * unexplained(parts))
      totals.push(index);
    yield;
  }
  return totals;
}
