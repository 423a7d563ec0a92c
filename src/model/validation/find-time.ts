// Finds a column that orders the rows in time, and reads each row's time from it.
import { deviation, distinctValues, mean, thinned } from "../../core/statistics";
import { wordsOf } from "../../data/detect/name-hints";
import type { Column, Table } from "../../data/detect/table";
import { dateStyleOf } from "../../data/parse/date-serial";
import { valuesAt } from "../../data/prepare/target";
import { contentOf, keysOf } from "./column-keys";
import type { LabelledTable, Timeline } from "./splitter";

export const DAYS_IN_A_YEAR = 365.25;
const FEWEST_TIMES = 8;
const MOST_DAYS_IN_A_MONTH = 31;

/** From the longest. `most` is the largest value that it takes as a part of a longer unit. */
const UNITS = [
  { name: /^((fiscal|calendar) )?(year|yr|jahr|ano|annee)$/, days: DAYS_IN_A_YEAR, most: 0 },
  { name: /^(quarter|qtr|quartal)$/, days: DAYS_IN_A_YEAR / 4, most: 4 },
  { name: /^(month|mnth|monat|mes|mois)$/, days: DAYS_IN_A_YEAR / 12, most: 12 },
  { name: /^(week|wk|woche|semana|semaine)( of year)?$/, days: 7, most: 53 },
  { name: /^(day|tag|dia|jour)( of (month|year))?$/, days: 1, most: 366 },
  { name: /^(hour|hr|stunde|hora|heure)$/, days: 1 / 24, most: 24 },
];
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const CLOCK_NAME = /^(t|time|period|step|time ?step|zeit)$|(^| )(date|datum|fecha|time ?stamp|datetime)( key| id)?$/;
/** A date that describes the row's subject, and not when the row was recorded. */
const ATTRIBUTE_NAME =
  /\b(hired?|join(ed)?|sign(ed)? ?up|since|start(ed)?|opened|registered|registration|enrol+ed|last|first|due|end|released?)\b/;
const NEVER_THE_TIME = /birth|\b(born|dob|built|founded|expir\w*|geburt\w*)\b/;

function unitOf({ name }: Column): number {
  const words = wordsOf(name).replace(/ (no|nr|num|number|index)$/, "");
  return UNITS.findIndex((unit) => unit.name.test(words));
}

/** Rows that share a year or a date share a time, and are no individual. */
export function namesTime(column: Column): boolean {
  return unitOf(column) >= 0 || CLOCK_NAME.test(wordsOf(column.name));
}

/** Numbers, with a month's name as its number. */
function numbersIn(column: Column): Float64Array | undefined {
  const content = contentOf(column);
  if (content?.role !== "category") return content?.values;
  const numbers = content.labels.map((label) => MONTHS.indexOf(label.slice(0, 3).toLowerCase()) + 1 || Number(label));
  return numbers.some(Number.isNaN) ? undefined : keysOf(column).map((code) => numbers[code] ?? NaN);
}

/** Adds the shorter units that other columns give: a year's month and day, or a date's hour. */
function withShorterUnits(table: Table, times: Float64Array, unit: number): Float64Array {
  const parts = UNITS.map(({ most }, shorter) => {
    const column = shorter > unit ? table.columns.find((other) => unitOf(other) === shorter) : undefined;
    const values = column && numbersIn(column);
    return values?.some((value) => value < 0 || value > most) ? undefined : values;
  });
  // Avoid counting time twice: drop a unit that a finer one implies, such as the quarter when there is a month.
  const [, , month, week, day] = parts;
  if (month || week) parts[1] = undefined;
  if (week && (month || unit === 2)) parts[day ? 3 : 2] = undefined;
  return parts.reduce<Float64Array>(
    (total, part, i) => (part ? total.map((time, row) => time + (part[row] || 0) * UNITS[i].days) : total),
    times,
  );
}

/** Nothing if the column has no order. */
export function timelineOf(table: Table, index: number): Timeline | undefined {
  const column = table.columns[index];
  const content = contentOf(column);
  if (content?.role === "date") {
    const whole = dateStyleOf(content.values) === "date";
    return { times: whole ? withShorterUnits(table, content.values, 4) : content.values, inDays: true };
  }
  const [numbers, unit] = [numbersIn(column), unitOf(column)];
  if (!numbers || unit < 0) return numbers && { times: numbers, inDays: false };
  const days = numbers.map((value) => value * UNITS[unit].days);
  return { times: withShorterUnits(table, days, unit), inDays: true };
}

/** Whether the table runs forwards or backwards in time, but for a few late entries or the starts of long series. */
export function isSorted(times: Float64Array): boolean {
  let [up, down] = [0, 0];
  for (let i = 1; i < times.length; i++) {
    if (times[i] > times[i - 1]) up++;
    else if (times[i] < times[i - 1]) down++;
  }
  return Math.min(up, down) <= 0.1 * (up + down);
}

/** Whether the target is clearly correlated with its value in the row before, in order of time (lag 1). */
function isAutocorrelated({ target }: LabelledTable, times: Float64Array): boolean {
  const rows = thinned(target.rows, 20_000).filter((row) => !Number.isNaN(times[row]));
  // Ties are scrambled, in case the table is sorted by its target.
  const ordered = rows.sort((a, b) => times[a] - times[b] || Math.sin(a) - Math.sin(b));
  const values = valuesAt(target.values, ordered);
  const centre = mean(values);
  const covariance = mean(values.subarray(1).map((value, i) => (value - centre) * (values[i] - centre)));
  return covariance / deviation(values) ** 2 > Math.max(0.1, 3 / Math.sqrt(values.length));
}

/** How strongly the column calls for a split in time, or 0 if it does not. */
function strength(data: LabelledTable, index: number): number {
  const column = data.table.columns[index];
  const [content, words, unit] = [contentOf(column), wordsOf(column.name), unitOf(column)];
  const isDate = content?.role === "date" && dateStyleOf(content.values) !== "time";
  if (NEVER_THE_TIME.test(words) || !(isDate || namesTime(column))) return 0;
  const all = timelineOf(data.table, index)?.times;
  if (!all) return 0;
  const times = valuesAt(all, data.target.rows).filter((time) => !Number.isNaN(time));
  const distinct = distinctValues(times, times.length).size;
  if (times.length < 0.8 * data.target.rows.length || distinct < FEWEST_TIMES) return 0;
  const sorted = isSorted(times);
  if (isDate) return sorted ? 4 : ATTRIBUTE_NAME.test(words) ? 0 : 3;

  // Months of the year and hours of the day come round again, and a lone "year" is often a car's or a house's.
  const own = distinctValues(numbersIn(column) ?? [], times.length).size;
  const cyclic = unit > 0 && own <= UNITS[unit].most && UNITS[unit].most <= 24 && distinct < times.length;
  if (sorted && !cyclic) return 2;
  const shuffledSeries =
    unit === 0 ? distinct > own : unit > 0 && (distinct === times.length || own > MOST_DAYS_IN_A_MONTH);
  return (shuffledSeries && isAutocorrelated(data, all)) || (unit < 0 && /date|stamp/.test(words)) ? 1 : 0;
}

export function findTimeColumn(data: LabelledTable): number | undefined {
  const { columns } = data.table;
  return columns
    .map((column, index) => ({
      index,
      unit: unitOf(column),
      score: index === data.targetIndex ? 0 : strength(data, index),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => Number(b.score > 2) - Number(a.score > 2) || (a.score > 2 ? b.score - a.score : a.unit - b.unit))[0]
    ?.index;
}
