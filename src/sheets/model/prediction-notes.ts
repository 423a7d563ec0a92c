import { counted, quoted } from "../../core/wording";
import { describeDropped } from "../../data/detect/row-numbers";
import { rowNumber } from "../../data/detect/row-numbers";
import type { ClassCoding } from "../../data/prepare/target";
import { sharePercent } from "../../model/decision/ranges";
import { roundedProbability } from "../../model/decision/threshold";
import type { Model } from "../../model/model";
import { decisionRuleOf } from "../../model/outputs";
import type { Predictions } from "../../model/predict";
import { followsThreshold } from "./prediction-sheet";
import { reasonNotes } from "./reason-text";

const EXAMPLES = 3;

function describeRule(target: ClassCoding): string {
  const { positive, threshold } = decisionRuleOf(target);
  const shown = roundedProbability(threshold, 4);
  return `${quoted(target.labels[positive])} is predicted from a probability of ${shown === threshold ? "" : "about "}${shown} up.`;
}

/** What to tell the user of a finished prediction. `live` is undefined where there is no sheet. */
export function predictionNotes(predictions: Predictions, model: Model, live?: boolean): string[] {
  const { rows } = predictions.table;
  const form = live
    ? " as live formulas: fill a row down to score a new record"
    : ` as values${followsThreshold(model, rows) ? " that only the threshold changes" : ""}, since the table is too large for formulas`;
  return [
    `Predicted ${counted(rows, "row")}${live === undefined ? "" : form}.`,
    ...resultNotes(predictions, model, live !== undefined),
  ];
}

/** What to say of the rows and their results, wherever those are written. */
export function resultNotes(predictions: Predictions, model: Model, isSheet: boolean): string[] {
  const { target } = model;
  const { table, range } = predictions;
  const examples: string[] = [];
  let flagged = 0;
  for (let row = 0; row < table.rows; row++) {
    const flags = predictions.flags(row);
    if (flags.length > 0 && ++flagged <= EXAMPLES) examples.push(`row ${rowNumber(table, row)} (${flags.join("; ")})`);
  }
  return [
    ...(target.task === "binary" ? [describeRule(target)] : []),
    ...(range
      ? [`About ${sharePercent(range.share)} of rows like those tested should fall between low and high.`]
      : []),
    ...reasonNotes(predictions, model, isSheet),
    ...predictions.notes,
    ...table.dropped.map(describeDropped),
    ...(flagged > 0
      ? [`Flagged ${counted(flagged, "row")}: ${examples.join(", ")}${flagged > EXAMPLES ? " and more" : ""}.`]
      : []),
  ];
}
