// What a column is for, judged from its cells and its name.
import { distinctValues, extent, thinned } from "../../core/statistics";
import { isMissing, keyOf, labelOf } from "../parse/labels";
import type { ColumnCells } from "./column-cells";
import { endsInLabel, namesCategory, namesIndividual, namesLabel, namesRecord, namesSite } from "./name-hints";
import { MANY_ODD_TEXTS, type Scan } from "./quantities";

export const ROLES = ["number", "category", "date", "ignored"] as const;
export type Role = (typeof ROLES)[number];
export type IgnoreReason = "identifier" | "constant" | "empty" | "prediction" | "your choice" | "groups the rows";
export type InferredRole = Exclude<Role, "ignored"> | "free text" | IgnoreReason;

/** R and pandas leave their row names without a header. */
const IDENTIFIER_NAME = /(^|[^a-z])(id|uuid|guid|key|index|idx|serial|ref|row|no|nr)\.?$|^(id[ _]|#$|unnamed: 0$|$)/i;
const TIME_NAME = /year|month|week|day|hour|time|period|\bage\b/i;
const AMOUNT_NAME =
  /date|stamp|amount|total|price|cost|value|revenue|sales|income|balance|assets|population|gdp|bytes/i;
const LONG_NUMBER_DIGITS = 8;
const TEXT_SAMPLE = 5000;
const FEW_NUMBERS = 12;

/** Limits that name bands, as in "<10", "<20" or 0, 1, 2, ">2", and are not readings at the end of a scale. */
function holdsBands({ bounds, numbers, values, hasDetectionLimit }: Scan): boolean {
  if (bounds.length === 0) return false;
  const distinct = distinctValues(values, FEW_NUMBERS).size;
  return bounds.length === numbers || distinct <= (hasDetectionLimit ? 2 : 5);
}

/** Whether a column is numbers or dates, perhaps with a slip or two, rather than labels such as 1, 2, 3+. */
function holdsQuantities(scan: Scan): boolean {
  const { numbers, dates, booleans, odd, oddTexts, padded, measured, values, hasDetectionLimit } = scan;
  const read = numbers + dates + booleans;
  // "<8" shows that these are measurements, however few different ones there are.
  const few = hasDetectionLimit ? 3 : FEW_NUMBERS;
  const varied = distinctValues(values, few).size > few;
  if (read === 0 || padded >= 0.05 * read || (!varied && (padded > 0 || measured > read / 2))) return false;
  return odd <= 0.02 * read || (varied && odd < read && oddTexts.size <= MANY_ODD_TEXTS);
}

/** Account numbers are all of one length. Amounts so large vary in length, or are rounded. */
function holdsLongNumbers(numbers: Float64Array, name: string): boolean {
  const [shortest, longest] = extent(numbers).map((value) => String(value).length);
  const round = numbers.filter((value) => value % 100 === 0).length;
  const isAmount = round > numbers.length / 5 || AMOUNT_NAME.test(name) || TIME_NAME.test(name);
  return numbers.length >= 20 && shortest >= LONG_NUMBER_DIGITS && shortest === longest && !isAmount;
}

/** Whole numbers that only name things: one for each row, or a label that rows share. */
function numberVerdict({ values }: Scan, name: string, couldBeCounter: boolean): InferredRole {
  if (values.length < 10 || !values.every((value) => Number.isInteger(value) || Number.isNaN(value))) return "number";
  const numbers = values.filter((value) => !Number.isNaN(value));
  const [low, high] = extent(numbers);
  const namesThing = namesCategory(name) || namesSite(name);
  const labelled = endsInLabel(name) && (namesThing || namesIndividual(name) || namesRecord(name));
  const named = labelled || IDENTIFIER_NAME.test(name) || /[a-z](ID|Id)$/.test(name);
  const counter = couldBeCounter && high - low + 1 === values.length && !TIME_NAME.test(name);
  const long = couldBeCounter && low > 0 && holdsLongNumbers(numbers, name);
  const coded = low >= 0 && (labelled || namesThing || namesLabel(name));
  if (!named && !counter && !long && !coded) return "number";
  const distinct = numbers.sort().filter((value, i) => value !== numbers[i - 1]).length;
  if (named ? distinct >= 0.9 * values.length : distinct === (long ? numbers : values).length && (counter || long))
    return "identifier";
  if (!coded || distinct <= 2) return "number";
  return distinct <= numbers.length / 2 ? "category" : labelled || namesLabel(name) ? "identifier" : "number";
}

function textVerdict({ grid, rows, position }: ColumnCells): InferredRole {
  const cells = Array.from(thinned(rows, TEXT_SAMPLE), (row) => grid.value(row, position));
  const keys = cells.filter((value) => !isMissing(value)).map((value) => keyOf(labelOf(value)));
  const distinct = new Set(keys).size;
  const mostlyUnique = distinct > 20 ? distinct > keys.length / 2 : distinct >= 8 && distinct === keys.length;
  if (!mostlyUnique) return "category";
  const words = keys.reduce((total, key) => total + key.split(" ").length, 0);
  return words >= 3 * keys.length ? "free text" : "identifier";
}

/** Whether it is a column that a model has added to the table. That model has seen the target, so it would give it away. */
export function isPrediction(name: string): boolean {
  return name.startsWith("PREDICT_");
}

/** `couldBeCounter` is false where a column of 1, 2, 3 … is more likely the target or the only input. */
export function inferRole(cells: ColumnCells, scan: Scan, name: string, couldBeCounter: boolean): InferredRole {
  if (isPrediction(name)) return "prediction";
  if (!holdsQuantities(scan) || holdsBands(scan)) return textVerdict(cells);
  if (scan.dates > scan.numbers) return "date";
  return numberVerdict(scan, name, couldBeCounter);
}
