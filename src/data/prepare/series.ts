// A time column that stands for a forecast: its input is looked up in a table with one value for each step in time.

/** Evenly spaced times. */
export interface TimeGrid {
  /** The time of step 1. */
  origin: number;
  interval: number;
  /** If the steps are the calendar's months, quarters or years, the months in each. If 0, a time takes its nearest step. */
  months: number;
}

export interface Series extends TimeGrid {
  /** For each step from 1: up to `last`, its forecast from the step before; after that, its forecast from `last`. */
  path: number[];
  /** The last step that was learned from. */
  last: number;
  /** The steps in a season, or 1. Past the end of the path, its last season repeats. */
  season: number;
  /** How many steps ahead the test reached. */
  tested: number;
  /** See `rangeGrowth`. */
  widening: number;
  /** The remainders, on division by 7, of the serial dates that the table never has: 0 and 1 for working days. */
  closedDays: number[];
}

/** The serial date of the first of that month. */
export const MARCH_1900 = 61;
export const PAST_HORIZON = "past the tested horizon";

/** Months since January 1900, until 2100. Years are counted from March, so that a leap day comes last. */
function monthOf(serial: number): number {
  const day = Math.floor(serial) - MARCH_1900;
  const year = Math.floor((4 * day + 3) / 1461);
  return 12 * year + Math.floor((5 * (day - Math.floor(365.25 * year)) + 308) / 153);
}

export function stepAt({ origin, interval, months }: TimeGrid, time: number): number {
  if (months > 0) return Math.floor(monthOf(time) / months) - Math.floor(monthOf(origin) / months) + 1;
  return Math.floor((time - origin) / interval + 1.5);
}

export function pathAt({ path, season }: Pick<Series, "path" | "season">, step: number): number {
  const seasonsPast = Math.max(0, Math.ceil((step - path.length) / season));
  return path[Math.max(1, step - seasonsPast * season) - 1];
}

export function isPastHorizon(series: Series, time: number): boolean {
  return stepAt(series, time) > series.last + series.tested;
}

/** How much wider a range is, so many steps ahead. A wandering level's variance grows in proportion to the steps. */
export function rangeGrowth(widening: number, ahead: number): number {
  return Math.sqrt(1 + widening * Math.max(0, ahead));
}
