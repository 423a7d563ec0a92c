// A saved model as a graph of operations. Its formulas, its named functions, ONNX and NumPy are all printed from this.
import { NOTHING_USABLE } from "../../data/prepare/preparation";
import type { ClassCoding, NumberCoding } from "../../data/prepare/target";
import type { Labelled, Node } from "../../network/graph/node";
import { add, apply, divide, multiply, subtract } from "../../network/graph/operations/elementwise";
import { oneHot } from "../../network/graph/operations/one-hot";
import { rowMaxima, rowTotals } from "../../network/graph/operations/reduce";
import type { RangeChoice } from "../decision/ranges";
import { membersOf } from "../members";
import type { Model } from "../model";
import { decisionRuleOf } from "../outputs";
import { classAt } from "./lookups";
import { type Flag, type LoweredInputs, lowerInputs, sideBySide } from "./lower-inputs";
import type { LoweredMember } from "./lower-members";
import { lowerRange } from "./lower-range";
import { step, stored, storedNumber, widthOf } from "./nodes";
import { scalar } from "./scalars";

/** With more, the formula would be too long. */
const MOST_COLUMNS_IN_A_FLAG = 100;

interface Results {
  /** What the loss is taken of: a standardised number, the second class's probability, or every class's. */
  output: Node;
  /** A class, or a number in the target's units. A date is its serial number. */
  prediction: Node;
  /** Of a number, before any rounding. */
  amount?: Node;
  /** Of each class. */
  probabilities?: Node;
  /** Of the class to act on or, among many, of the predicted one. */
  probability?: Node;
  /** The low and high ends of the range, if one was asked for. */
  bounds: Node[];
}

export interface ModelGraph extends LoweredInputs, Results {
  members: LoweredMember[];
  /** The blend's. */
  sums: Labelled;
  flags: Flag[];
}

function numberResults(
  target: NumberCoding,
  { ranges }: Model,
  { inputs, columns }: LoweredInputs,
  sums: Node,
  range?: RangeChoice,
): Results {
  const [centre, scale] = [target.centre, target.scale].map((value, i) => storedNumber("target_scaling", value, 0, i));
  const { least, most } = target;
  const capped = (x: Node): Node => (most === undefined ? x : scalar("min", x, most));
  const limited = (x: Node): Node => (least === undefined ? capped(x) : scalar("max", capped(x), least));
  const amount = step("amount", limited(add(multiply(sums, scale), centre)), { isWorking: true });
  const standardised = divide(subtract(amount, centre), scale);
  const growth = columns.find((column) => column.growth)?.growth;
  const bounds = range && ranges ? lowerRange(target, ranges, range, { inputs, amount, standardised, growth }) : [];
  const rounded = (exact: Node): Node => (target.dates === "date" ? scalar("round", exact) : exact);
  return { output: sums, amount, prediction: rounded(amount), bounds: bounds.map(limited).map(rounded) };
}

function twoClassResults(target: ClassCoding, sums: Node): Results {
  const { positive, threshold } = decisionRuleOf(target);
  const second = step("p_second_class", apply("sigmoid", sums));
  const both = [step("p_first_class", subtract(1, second)), second];
  // A sheet of format 1 has no cell for it.
  const least = target.threshold === undefined ? threshold : scalar("probability", stored("threshold", [[threshold]]));
  const acts = scalar("atLeast", both[positive], least);
  const prediction = classAt(positive === 1 ? add(1, acts) : subtract(2, acts), target);
  return { output: second, prediction, probabilities: sideBySide(both), probability: both[positive], bounds: [] };
}

function manyClassResults(target: ClassCoding, sums: Node): Results {
  const { labels, classWeights } = target;
  const byClass = (name: string, words: string, of: Node): Node =>
    step(name, of, { heading: (column) => `${words} ${labels[column]}` });
  const powers = byClass("powers", "power of", apply("exp", subtract(sums, rowMaxima(sums))));
  const probabilities = step("probabilities", divide(powers, rowTotals(powers)));
  const claims = classWeights
    ? byClass("weighted", "weighted", multiply(powers, stored("class_weights", [classWeights])))
    : sums;
  const place = step("class_number", rowMaxima(claims, { gives: "place" }), { isWorking: true });
  const probability = rowTotals(multiply(probabilities, oneHot(place, probabilities.columns)));
  return { output: probabilities, prediction: classAt(place, target), probabilities, probability, bounds: [] };
}

function blended(model: Model, from: LoweredInputs): Pick<ModelGraph, "members" | "sums"> {
  const listed = membersOf(model);
  const members = listed.map(({ lower }) => lower(from));
  const named = (name: string, prefix: string, sums: Node): Labelled => {
    const heading = (i: number): string => `${prefix}sum of ${widthOf(sums) === 1 ? "the output" : `output ${i + 1}`}`;
    return step(name, sums, { heading, hasHelper: prefix !== "" });
  };
  if (members.length === 1 && listed[0].share === 1) return { members, sums: named("sums", "", members[0].sums) };
  const terms = listed.map(({ name, share }, i) =>
    multiply(
      storedNumber("shares", share, i, 0),
      named(`${name.replaceAll(" ", "_")}_sums`, `${name}: `, members[i].sums),
    ),
  );
  return {
    members,
    sums: named(
      "sums",
      "",
      terms.reduce((total, term) => add(total, term)),
    ),
  };
}

function emptyRowFlag({ columns }: LoweredInputs): Flag[] {
  if (columns.length > MOST_COLUMNS_IN_A_FLAG) return [];
  const usable = columns.map(({ isUsable }) => isUsable).reduce((total, one) => add(total, one));
  return [{ when: scalar("equal", usable, 0), words: NOTHING_USABLE }];
}

export function lowerModel(model: Model, range?: RangeChoice): ModelGraph {
  const { preparation, target } = model;
  const from = lowerInputs(preparation);
  const { members, sums } = blended(model, from);
  const results =
    target.task === "regression"
      ? numberResults(target, model, from, sums, range)
      : (target.task === "binary" ? twoClassResults : manyClassResults)(target, sums);
  return {
    ...from,
    ...results,
    members,
    sums,
    flags: [...from.columns.flatMap(({ flags }) => flags), ...emptyRowFlag(from)],
  };
}
