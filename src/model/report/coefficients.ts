// A linear model's weights, turned back into the user's units.
import { sum } from "../../core/matrix";
import { quoted } from "../../core/wording";
import { type CategoryInput, inputWidth, type NumberInput } from "../../data/prepare/preparation";
import type { Model } from "../model";
import { decisionRuleOf } from "../outputs";
import { rounded } from "./numbers";
import type { Coefficients } from "./report";

type Term = Coefficients["terms"][number];

function numberTerms(input: NumberInput, weights: number[][], { inputs }: Model["preparation"]): Term[] {
  const { name, role, transform, fill, scale, calendar = [], gaps = [], conventions } = input;
  const term = (label: string, offset: number, factor: number): Term => ({
    column: name,
    term: label,
    values: weights.map((row) => factor * row[offset]),
  });
  const isShare = conventions?.percent !== undefined;
  const unit = role === "date" ? "day" : isShare ? "percentage point" : (conventions?.unit ?? "unit");
  // A logarithm's slope changes along the column, so it is given at the median.
  const derivative = transform ? 1 / (transform.width + Math.abs(fill - transform.origin)) : 1;
  const near = transform && role === "number" ? `, near ${rounded(fill)}` : "";
  return [
    term(`${name}, per ${unit}${near}`, 0, (derivative / scale) * (isShare ? 0.01 : 1)),
    ...calendar.map((feature, i) => term(`${name}: ${feature}`, 1 + i, 1)),
    ...gaps.map((gap, i) =>
      term(`${name} less ${inputs[gap.place].name}, per ${unit}`, 1 + calendar.length + i, 1 / gap.scale),
    ),
  ];
}

function categoryTerms({ name, labels, commonest, isText }: CategoryInput, weights: number[][]): Term[] {
  const against = commonest === undefined ? "blank" : labels[commonest];
  const terms = labels.map((label, slot) => ({
    column: name,
    term: isText ? `${name} has ${quoted(label)}` : `${name}: ${label}, against ${against}`,
    values: weights.map((row) => row[slot] - (commonest === undefined ? 0 : row[commonest])),
  }));
  return terms.filter((_, slot) => slot !== commonest);
}

/** The model must be linear. */
export function coefficientsOf({ preparation, target, networks }: Model, isSaved: boolean): Coefficients {
  const [{ weights, bias }] = networks[0].layers;
  const positive = target.task === "binary" ? decisionRuleOf(target).positive : 1;
  const factor = target.task === "regression" ? target.scale : positive === 1 ? 1 : -1;
  const offsets = weights.map(
    (_, output) => factor * (bias?.[output] ?? 0) + (target.task === "regression" ? target.centre : 0),
  );
  let end = 0;
  const terms = preparation.inputs.flatMap((input) => {
    const [first, last] = [end, (end += inputWidth(input))];
    const own = weights.map((row) => row.slice(first, last).map((weight) => factor * weight));
    own.forEach((row, output) => {
      offsets[output] +=
        input.role === "category" ? (row[input.commonest ?? -1] ?? 0) : (-row[0] * input.centre) / input.scale;
    });
    return input.role === "category" ? categoryTerms(input, own) : numberTerms(input, own, preparation);
  });
  const isStraight = preparation.inputs.every(
    (input) => input.role === "category" || (input.role === "number" && !input.transform && !input.gaps),
  );
  const all = isStraight ? [{ column: null, term: "Intercept", values: offsets }, ...terms] : terms;
  if (target.task === "regression")
    return { isSaved, outputs: [target.dates ? `${target.name}, in days` : target.name], terms: all };
  if (target.task === "binary")
    return { isSaved, outputs: [`log-odds of ${quoted(target.labels[positive])}`], terms: all };
  // Only the differences between the classes' scores matter.
  const centred = ({ values, ...rest }: Term): Term => ({
    ...rest,
    values: values.map((value) => value - sum(values) / values.length),
  });
  return { isSaved, outputs: target.labels.map((label) => `score of ${quoted(label)}`), terms: all.map(centred) };
}

export function coefficientSentence({ isSaved, outputs }: Coefficients): string {
  const which = isSaved
    ? "The saved model is linear."
    : "A linear model does about as well here, and is easier to explain, though it is not the one saved.";
  const what = outputs.length > 1 ? "each class's log-odds against the average class" : outputs[0];
  return `${which} Its coefficients are the change in ${what}, with the other columns held still. They describe the model, not causes.`;
}
