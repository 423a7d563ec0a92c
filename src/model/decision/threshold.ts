// The probability from which a row is acted on, and what acting by it costs.
import { UserError } from "../../core/errors";
import { quoted } from "../../core/wording";
import type { Scores } from "../evaluate/metrics";
import type { Model } from "../model";
import type { Costs, ExpectedCosts } from "../report/report";

interface Mistakes {
  threshold: number;
  misses: number;
  falseAlarms: number;
}

/** Short enough to read out and type, and as fine near 1 as near 0. */
export function roundedProbability(probability: number, digits: number): number {
  if (probability <= 0.5) return Number(probability.toPrecision(digits));
  return Number((1 - roundedProbability(1 - probability, digits)).toPrecision(15));
}

/** The thresholds must be in rising order. */
function mistakesAt({ positives, negatives }: Scores, thresholds: readonly number[]): Mistakes[] {
  const [ofPositives, ofNegatives] = [positives.toSorted(), negatives.toSorted()];
  let [misses, passed] = [0, 0];
  return thresholds.map((threshold) => {
    while (ofPositives[misses] < threshold) misses++;
    while (ofNegatives[passed] < threshold) passed++;
    return { threshold, misses, falseAlarms: negatives.length - passed };
  });
}

export function expectedCosts(scores: Scores, costs: Costs, threshold: number): ExpectedCosts {
  const rows = scores.positives.length + scores.negatives.length;
  const [everyone, atThreshold, noOne] = mistakesAt(scores, [0, threshold, Infinity]).map(
    (one) => totalCost(one, costs) / rows,
  );
  return { atThreshold, everyone, noOne };
}

/** Of the difference in total cost. Only the rows between the two thresholds add to it. */
function standardError(a: Mistakes, b: Mistakes, { missed, falseAlarm }: Costs): number {
  const [misses, falseAlarms] = [a.misses - b.misses, a.falseAlarms - b.falseAlarms].map(Math.abs);
  return Math.hypot(Math.sqrt(misses) * missed, Math.sqrt(falseAlarms) * falseAlarm);
}

function totalCost({ misses, falseAlarms }: Mistakes, { missed, falseAlarm }: Costs): number {
  return misses * missed + falseAlarms * falseAlarm;
}

/** Whether the threshold beats acting on everyone, and on no one, by two standard errors. */
export function savesClearly(scores: Scores, costs: Costs, threshold: number): boolean {
  const [everyone, own, noOne] = mistakesAt(scores, [0, threshold, Infinity]);
  return [everyone, noOne].every(
    (other) => totalCost(other, costs) - totalCost(own, costs) > 2 * standardError(own, other, costs),
  );
}

/**
 * Chooses from out-of-fold probabilities. The very cheapest threshold on those rows is partly luck, so it takes, of
 * those within one standard error of it, the nearest to the break-even probability, which is best for a calibrated
 * model. On those rows it is never dearer than acting on everyone or on no one.
 */
export function cheapestThreshold(scores: Scores, costs: Costs): number {
  const breakEven = costs.falseAlarm / (costs.falseAlarm + costs.missed);
  const sorted = Float64Array.from([0, ...scores.positives, ...scores.negatives, 1]).sort();
  const between = sorted.subarray(1).map((above, i) => (sorted[i] + above) / 2);
  const thresholds = new Set([0, 1, ...[breakEven, ...between].map((one) => roundedProbability(one, 3))]);
  const options = mistakesAt(
    scores,
    [...thresholds].sort((a, b) => a - b),
  );
  const costOf = (one: Mistakes): number => totalCost(one, costs);
  const least = (list: Mistakes[], by: (one: Mistakes) => number): Mistakes =>
    list.reduce((best, one) => (by(one) < by(best) ? one : best));
  const cheapest = least(options, costOf);
  const withoutModel = Math.min(costOf(options[0]), costOf(options[options.length - 1]));
  const asGood = options.filter(
    (one) => costOf(one) <= Math.min(withoutModel, costOf(cheapest) + standardError(one, cheapest, costs)),
  );
  return least(asGood, ({ threshold }) => Math.abs(threshold - breakEven)).threshold;
}

function refuse(message: string): never {
  throw new UserError("invalid-option", message, { field: "threshold" });
}

export function isThreshold(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

export function assertThreshold(threshold: number): void {
  if (!isThreshold(threshold))
    refuse(`The threshold must be a probability from 0 to 1, such as 0.3, not ${threshold}.`);
}

export function withThreshold(model: Model, threshold: number): Model {
  const { target } = model;
  if (target.task !== "binary") {
    const kind = target.task === "regression" ? "a number" : `one of ${target.labels.length} classes`;
    refuse(`A threshold decides between two classes, but this model predicts ${quoted(target.name)} as ${kind}.`);
  }
  assertThreshold(threshold);
  return { ...model, target: { ...target, threshold } };
}
