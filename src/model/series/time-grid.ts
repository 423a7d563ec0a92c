// Whether a table's times are evenly spaced, and which seasons their spacing allows.
import { quantile } from "../../core/statistics";
import { stepAt, type TimeGrid } from "../../data/prepare/series";

/** The Gregorian calendar's mean. */
export const DAYS_IN_A_MONTH = 30.436875;
/** Enough for a trend in a few years, whose months are another column. */
const FEWEST_TIMES = 5;
const MOST_STEPS = 50_000;
/** The share of the steps that must have a row. */
const LEAST_FILLED = 0.3;
/** In steps. */
const MOST_OFFSET = 0.3;
const CYCLES_IN_DAYS = [1, 7, 12 * DAYS_IN_A_MONTH];
const LONGEST_SEASON = 200;
/** For times with no unit. */
const USUAL_SEASONS = [4, 5, 7, 12, 24, 52];

/** `times` are sorted, and all differ. */
export function gridOf(times: Float64Array, isDate: boolean): TimeGrid | undefined {
  if (times.length < FEWEST_TIMES) return undefined;
  const gaps = times.subarray(1).map((time, i) => time - times[i]);
  const usual = gaps.sort()[Math.floor(gaps.length / 4)];
  const middle = quantile(gaps, 0.5);
  const months = Math.round(middle / DAYS_IN_A_MONTH);
  const span = times[times.length - 1] - times[0];
  const isMonthly = isDate && months > 0 && Math.abs(middle - months * DAYS_IN_A_MONTH) < 2;
  const interval = isMonthly ? months * DAYS_IN_A_MONTH : span / Math.round(span / usual);
  const grid = { origin: times[0], interval, months: 0 };
  const steps = span / interval;
  const strays = times.filter((time) => Math.abs((time - times[0]) / interval + 1 - stepAt(grid, time)) > MOST_OFFSET);
  const isEven = strays.length <= 0.02 * times.length && times.length >= LEAST_FILLED * steps;
  if (!isEven || steps >= MOST_STEPS) return undefined;
  // Dates that fall on either side of a month's turn are better left to their nearest step.
  const calendar = { ...grid, months };
  return isMonthly && times.every((time) => stepAt(calendar, time) === stepAt(grid, time)) ? calendar : grid;
}

/** In steps, from the shortest. */
export function seasonLengths(daysInAStep: number | undefined): number[] {
  if (daysInAStep === undefined) return USUAL_SEASONS;
  return CYCLES_IN_DAYS.map((days) => Math.round(days / daysInAStep)).filter(
    (steps) => steps > 1 && steps <= LONGEST_SEASON,
  );
}
