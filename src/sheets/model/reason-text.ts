// Reasons in the user's own words and units: "Contract = Monthly: +18 points".
import { format } from "numfmt";
import { type CellGrid, isError } from "../../core/cells";
import { quoted, shortened } from "../../core/wording";
import type { ColumnConventions } from "../../data/parse/column-conventions";
import { isoText } from "../../data/parse/date-serial";
import { unseenWording } from "../../data/prepare/preparation";
import { wordFinder } from "../../data/prepare/words";
import { amountWriter, withUnit } from "../../model/explain/amounts";
import { outputFor, type Reasons } from "../../model/explain/explain";
import type { Model } from "../../model/model";
import { decisionRuleOf } from "../../model/outputs";
import { numberPredicted, type Predictions, valueRead } from "../../model/predict";
import { typicalRow } from "../../model/typical-row";

const NAMED_WORDS = 4;
export const NOT_CAUSES = "Reasons describe the model, not causes";

export function reasonHeaders(count = 0): string[] {
  return Array.from({ length: count }, (_, i) => `reason ${i + 1}`);
}

function oneLine(text: string): string {
  return shortened(text.trim().replace(/\s+/g, " "));
}

/** As the cell shows it. A date is ISO text, since the commonest date format follows the reader's region. */
function cellText(grid: CellGrid, row: number, column: number): string {
  const value = grid.value(row, column);
  if (isError(value)) return value.error;
  if (typeof value === "boolean") return String(value).toUpperCase();
  if (typeof value !== "number") return oneLine(value ?? "") || "(blank)";
  if (grid.numberKind(row, column) === "date") return isoText(value);
  const shown = oneLine(format(grid.numberFormat?.(row, column) ?? "General", value, { throws: false }));
  return /\d/.test(shown) ? shown : String(value);
}

/** For a row, up to the wanted number of reasons, the largest first. */
export function reasonWriter(predictions: Predictions, { preparation, target }: Model): (row: number) => string[] {
  const { reasons, inputs, table, layout } = predictions;
  if (!reasons) return () => [];
  const amountOf = amountWriter(target);
  const names = inputs.map(({ name }) => oneLine(name));
  const known = preparation.inputs.map((input) =>
    input.role === "category" && !input.isText
      ? { labels: new Set([...input.labels, ...(input.rareLabels ?? [])]), input }
      : undefined,
  );
  const valueOf = (row: number, column: number): string => {
    const text = cellText(layout.grid, table.gridRows[row], inputs[column].position);
    const [category, read] = [known[column], valueRead(inputs[column], row)];
    const isUnseen = category && read !== null && !category.labels.has(String(read));
    return isUnseen ? `${text} (${unseenWording(category.input)})` : text;
  };
  const finders = preparation.inputs.map((input) =>
    input.role === "category" && input.isText ? { words: input.labels, find: wordFinder(input.labels) } : undefined,
  );
  const subjectOf = (row: number, column: number): string => {
    const finder = finders[column];
    if (!finder) return `${names[column]} = ${valueOf(row, column)}`;
    // The model lists its words from the most telling down.
    const slots = finder.find(String(valueRead(inputs[column], row) ?? "")).sort((a, b) => a - b);
    const named = slots.slice(0, NAMED_WORDS).map((slot) => quoted(finder.words[slot]));
    const more = slots.length - named.length;
    return `${names[column]} has ${named.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
  };
  return (row) => {
    const start = row * inputs.length;
    const size = (column: number): number => Math.abs(reasons.contributions[start + column]);
    const clear = [...inputs.keys()].filter((column) => size(column) > reasons.margins[start + column]);
    const texts: string[] = [];
    for (const column of clear.sort((a, b) => size(b) - size(a))) {
      const amount = amountOf(reasons.contributions[start + column], reasons.margins[start + column]);
      if (amount && texts.push(`${subjectOf(row, column)}: ${amount}`) === reasons.count) break;
    }
    return texts;
  };
}

function quantityText(value: number, digits: number, { percent, unit }: ColumnConventions = {}): string {
  const size = Math.abs(percent ? 100 * value : value);
  // Without a unit it may be a year or a code, which takes no commas. No whole digit is rounded away.
  const maximumSignificantDigits = Math.min(15, Math.max(digits, Math.ceil(Math.log10(size + 1))));
  const text = size.toLocaleString("en-US", { maximumSignificantDigits, useGrouping: unit !== undefined });
  return (value < 0 ? "-" : "") + (percent ? `${text}%` : withUnit(text, unit));
}

/** The name and the value of each of the model's columns. */
export function typicalValues({ inputs }: Predictions, model: Model): [string, string][] {
  return typicalRow(model).map((value, i) => {
    const [input, column] = [model.preparation.inputs[i], inputs[i]];
    if (typeof value !== "number") return [column.name, value ?? "(blank)"];
    if (input.role === "date") return [column.name, isoText(value)];
    const isTruth = column.role !== "category" && column.boolean && (value === 0 || value === 1);
    return [column.name, isTruth ? (value ? "TRUE" : "FALSE") : quantityText(value, 10, input.conventions)];
  });
}

/** The name and the value of the typical row's prediction, or of each of its probabilities. */
export function typicalResults({ typical }: Reasons, { target }: Model): [string, string][] {
  if (target.task !== "regression") {
    return target.labels.map((label, i) => [`p(${label})`, `${(100 * outputFor(target, typical, 0, i)).toFixed(1)}%`]);
  }
  const value = typical.values[0];
  if (target.dates) return [["prediction", isoText(numberPredicted(target, value), target.dates)]];
  // A number far from 0 needs more digits to show its changes.
  const digits = 4 + Math.max(0, Math.floor(Math.log10(Math.abs(value) / target.scale)));
  return [["prediction", quantityText(value, digits, target.conventions)]];
}

/** What a reason's amount is a change in, and from what. */
export function describeAmounts(reasons: Reasons, model: Model): string {
  const { target } = model;
  const results = typicalResults(reasons, model);
  const moved = "Each reason is how far that value moves";
  if (target.task === "regression") return `${moved} the prediction from a typical row's, which is ${results[0][1]}.`;
  if (target.task === "multiclass")
    return `${moved} the probability of the row's predicted class from a typical row's, in percentage points.`;
  const { positive } = decisionRuleOf(target);
  const label = quoted(target.labels[positive]);
  return `${moved} the probability of ${label}, in percentage points, from a typical row's ${results[positive][1]}.`;
}

/** What to tell the user. A sheet states the typical row itself. */
export function reasonNotes(predictions: Predictions, model: Model, isSheet: boolean): string[] {
  const { reasons } = predictions;
  if (!reasons) return [];
  const notes = [`${describeAmounts(reasons, model)} ${NOT_CAUSES}.`];
  if (isSheet) return [...notes, "The header after the reasons links to the typical row."];
  const listed = (pairs: [string, string][]): string =>
    pairs.map(([name, value]) => `${oneLine(name)} = ${oneLine(value)}`).join("; ");
  const probabilities = model.target.task === "multiclass" ? ` It gets ${listed(typicalResults(reasons, model))}.` : "";
  return [...notes, `The typical row has ${listed(typicalValues(predictions, model))}.${probabilities}`];
}
