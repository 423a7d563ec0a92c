// Whether a column to predict holds classes or amounts. A few small whole numbers may be either.
import { centred, dot } from "../../core/least-squares";
import { sum } from "../../core/matrix";
import { distinctValues, indices, mean, thinned } from "../../core/statistics";
import { isFreeText } from "../detect/free-text";
import { wordsOf } from "../detect/name-hints";
import type { Column, NumberColumn, Table } from "../detect/table";
import { asClasses } from "./answers";

export const TASK_KINDS = ["binary", "multiclass", "regression"] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

const MOST_NUMBERED_CLASSES = 10;
const SAMPLE_ROWS = 2000;
const MOST_COMPARED_COLUMNS = 30;
const CLASS_NAME =
  /\b(class(es)?|label|type|kind|category|species|variety|cultivar|digit|cluster|segment|group|code|id|status|diagnosis|region|origin|klasse)\b/;
const COUNT_NAME =
  /^(n|no|nr|nb|num|number) .|\b(counts?|cnt|qty|quantity|times|children|anzahl|(claim|visit|accident|incident|defect|goal|order|purchase|call|complaint|event|error|failure|return|item|unit|ticket|admission|absence|room|bedroom|day)s)\b/;
const RATING_NAME =
  /\b(ratings?|stars?|score|satisfaction|quality|grade|severity|likert|nps|csat|points|bewertung|note)\b/;

/** Whether there are so few whole numbers, so close together and so often repeated, that they could be codes. */
function couldBeCodes(values: Float64Array, distinct: number[]): boolean {
  const [low, high] = [distinct[0], distinct[distinct.length - 1]];
  const few = distinct.length <= MOST_NUMBERED_CLASSES && distinct.every(Number.isInteger);
  // Codes count from 0 or 1. Scores such as 3 to 9 are amounts.
  return few && Math.abs(low) <= 1 && high - low <= MOST_NUMBERED_CLASSES && values.length >= 4 * distinct.length;
}

/**
 * Of the variance between the classes' means of the inputs, the share that a straight line through the codes explains,
 * less what chance gives to each. Nothing if the inputs barely tell the classes apart.
 */
function orderedShare(codes: Float64Array, inputs: Float64Array[], distinct: number[]): number | undefined {
  const line = centred(codes);
  let [along, between] = [0, 0];
  for (const values of inputs) {
    const centre = mean(values.filter(Number.isFinite));
    const x = values.map((value) => value - centre || 0);
    const variance = dot(x, x) / x.length;
    const classes = distinct.map((code) => x.filter((_, row) => codes[row] === code));
    const explained = sum(classes.map((own) => own.length * mean(own) ** 2 || 0)) / variance;
    if (!(explained > 4 * distinct.length)) continue;
    along += dot(x, line) ** 2 / dot(line, line) / variance - 1;
    between += explained - (distinct.length - 1);
  }
  return between > 0 ? along / between : undefined;
}

/** A count's or a rating's frequencies rise to one peak and thin out from there. */
function thinsOut(counts: number[]): boolean {
  const peak = counts.indexOf(Math.max(...counts));
  const slack = (count: number): number => count + 2 * Math.sqrt(count + 1);
  const hasOnePeak = counts.every((count, i) => i === peak || count <= slack(counts[i < peak ? i + 1 : i - 1]));
  if (counts.length === 3) return peak === 0 && counts[1] < counts[0] / 2 && counts[2] < counts[1] / 3;
  return hasOnePeak && Math.min(...counts) < counts[peak] / 4;
}

function isAmount(column: NumberColumn, { columns, rows }: Table, distinct: number[]): boolean {
  const words = wordsOf(column.name);
  if (/^(n|no|num|number) ./.test(words)) return true;
  if (CLASS_NAME.test(words)) return false;
  if (COUNT_NAME.test(words) || RATING_NAME.test(words)) return true;
  const sample = thinned(indices(rows), SAMPLE_ROWS).filter((row) => !Number.isNaN(column.values[row]));
  const sampled = ({ values }: NumberColumn): Float64Array => Float64Array.from(sample, (row) => values[row]);
  const codes = sampled(column);
  const inputs = columns.filter((other): other is NumberColumn => other !== column && other.role === "number");
  const share = orderedShare(codes, inputs.slice(0, MOST_COMPARED_COLUMNS).map(sampled), distinct);
  const isTapered = thinsOut(distinct.map((code) => codes.filter((value) => value === code).length));
  // Three classes often lie in a row by chance.
  return isTapered ? (share ?? 1) > 0.7 : distinct.length > 3 && (share ?? 0) > 0.9;
}

/** `index` is the target's, among the table's columns. */
export function inferTask(table: Table, index: number): TaskKind {
  const column: Column = table.columns[index];
  if (column.role === "ignored" || column.role === "date" || isFreeText(column)) return "regression";
  if (column.role === "category") return asClasses(column).labels.length > 2 ? "multiclass" : "binary";
  const distinct = [...distinctValues(column.values, MOST_NUMBERED_CLASSES)].sort((a, b) => a - b);
  if (distinct.length <= 2) return "binary";
  return couldBeCodes(column.values, distinct) && !isAmount(column, table, distinct) ? "multiclass" : "regression";
}

/** The ends of a rating's scale, if the numbers are one: a count has no upper end. */
export function ratingScale(name: string, values: Float64Array): [number, number] | undefined {
  const distinct = [...distinctValues(values, 2 * MOST_NUMBERED_CLASSES)];
  const [low, high] = [Math.min(...distinct), Math.max(...distinct)];
  const isScale =
    distinct.length <= 2 * MOST_NUMBERED_CLASSES && distinct.every((value) => Number.isInteger(2 * value));
  const words = wordsOf(name);
  const isRating = RATING_NAME.test(words) || (low === 1 && [5, 7, 10].includes(high) && !COUNT_NAME.test(words));
  return isScale && isRating && high <= MOST_NUMBERED_CLASSES ? [low, high] : undefined;
}
