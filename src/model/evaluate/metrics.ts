import { build, sum } from "../../core/matrix";
import { indices, mean, type NumberList, thinned } from "../../core/statistics";
import type { ClassMetrics, NumberMetrics, RocPoint } from "../report/report";

const ROC_POINTS = 200;
const FEWEST_RANKED_ROWS = 5;
/** Probabilities are clipped to this, so that a confident mistake has a finite log loss. */
const LEAST_PROBABILITY = 1e-15;

/** A network's outputs, row after row: one for two classes or a number, else one for each class. */
export interface Outputs {
  values: NumberList;
  width: number;
}

export function joined(parts: readonly Outputs[]): Outputs {
  const values = new Float64Array(sum(parts.map((part) => part.values.length)));
  let start = 0;
  for (const part of parts) {
    values.set(part.values, start);
    start += part.values.length;
  }
  return { values, width: parts[0].width };
}

export function outputsAt({ values, width }: Outputs, rows: Uint32Array): Outputs {
  const picked = new Float64Array(rows.length * width);
  return { width, values: picked.map((_, i) => values[rows[Math.floor(i / width)] * width + (i % width)]) };
}

export function probabilityOf({ values, width }: Outputs, row: number, label: number): number {
  return width > 1 ? values[row * width + label] : label === 1 ? values[row] : 1 - values[row];
}

/** In a tie, the second of two classes, or the first of many. */
export function likeliestClass({ values, width }: Outputs, row: number): number {
  if (width === 1) return Number(values[row] >= 0.5);
  let best = 0;
  for (let label = 1; label < width; label++)
    if (values[row * width + label] > values[row * width + best]) best = label;
  return best;
}

export function logLosses(actual: Float64Array, outputs: Outputs): Float64Array {
  return actual.map((label, row) => -Math.log(Math.max(probabilityOf(outputs, row, label), LEAST_PROBABILITY)));
}

export function squaredErrors(actual: Float64Array, predicted: NumberList): Float64Array {
  return actual.map((value, row) => (predicted[row] - value) ** 2);
}

/** For each value, the share of the others (sorted) that lie below it, with a tie as a half. */
function sharesBelow(values: Float64Array, sorted: Float64Array): Float64Array {
  const countBelow = (value: number, orEqual: boolean): number => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (sorted[middle] < value || (orEqual && sorted[middle] === value)) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return values.map((value) => (countBelow(value, false) + countBelow(value, true)) / 2 / sorted.length);
}

export interface Scores {
  positives: Float64Array;
  negatives: Float64Array;
}

/** The classes that an AUC is averaged over. One with very few rows is left out, if two others have enough. */
export function rankedClasses(actual: Float64Array, width: number): number[] {
  const counts = new Uint32Array(Math.max(2, width));
  for (const label of actual) counts[label]++;
  const [enough, present] = [FEWEST_RANKED_ROWS, 1].map((least) =>
    [...counts.keys()].filter((i) => counts[i] >= least),
  );
  return present.length < 2 ? [] : width === 1 ? [1] : enough.length >= 2 ? enough : present;
}

/** The probabilities given to one class, split by whether the row is of that class. */
export function scoresFor(actual: Float64Array, outputs: Outputs, label: number): Scores {
  const scores = actual.map((_, row) => probabilityOf(outputs, row, label));
  return {
    positives: scores.filter((_, row) => actual[row] === label),
    negatives: scores.filter((_, row) => actual[row] !== label),
  };
}

/** DeLong's placements: how often each row is ranked rightly against the other class. Either list's mean is the AUC. */
export function placements({ positives, negatives }: Scores): Scores {
  return {
    positives: sharesBelow(positives, negatives.slice().sort()),
    negatives: sharesBelow(negatives, positives.slice().sort()).map((share) => 1 - share),
  };
}

export function areaUnderCurve({ positives, negatives }: Scores): number | null {
  return positives.length && negatives.length ? mean(sharesBelow(positives, negatives.slice().sort())) : null;
}

export function rocCurve(scores: Scores): RocPoint[] {
  const [positives, negatives] = [scores.positives, scores.negatives].map((list) => list.slice().sort().reverse());
  if (positives.length === 0 || negatives.length === 0) return [];
  const points: RocPoint[] = [];
  for (let p = 0, n = 0; p < positives.length || n < negatives.length;) {
    points.push({ falsePositiveRate: n / negatives.length, truePositiveRate: p / positives.length });
    const threshold = Math.max(positives[p] ?? -Infinity, negatives[n] ?? -Infinity);
    while (positives[p] === threshold) p++;
    while (negatives[n] === threshold) n++;
  }
  const kept = Array.from(thinned(indices(points.length), ROC_POINTS), (i) => points[i]);
  return [...kept, { falsePositiveRate: 1, truePositiveRate: 1 }];
}

/** The classes' curves averaged vertically. Pooling their rows would credit a model for knowing the commonest class. */
export function meanRocCurve(classes: readonly Scores[]): RocPoint[] {
  const curves = classes.map(rocCurve);
  if (curves.length <= 1) return curves[0] ?? [];
  const heightAt = (curve: RocPoint[], rate: number): number => {
    const at = curve.findLastIndex(({ falsePositiveRate }) => falsePositiveRate <= rate);
    const [from, to = from] = curve.slice(at, at + 2);
    const along = to === from ? 0 : (rate - from.falsePositiveRate) / (to.falsePositiveRate - from.falsePositiveRate);
    return from.truePositiveRate + along * (to.truePositiveRate - from.truePositiveRate);
  };
  const points = Array.from(indices(ROC_POINTS / 2 + 1), (i) => {
    const falsePositiveRate = i / (ROC_POINTS / 2);
    return { falsePositiveRate, truePositiveRate: mean(curves.map((curve) => heightAt(curve, falsePositiveRate))) };
  });
  return [{ falsePositiveRate: 0, truePositiveRate: 0 }, ...points];
}

type Counted = Pick<ClassMetrics, "confusion" | "accuracy" | "balancedAccuracy" | "precision" | "recall" | "f1"> & {
  perClass: { heldOutRows: number; precision: number | null; recall: number | null; f1: number | null }[];
};

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

/** The scores that follow from the confusion matrix. Of two classes, precision, recall and F1 are the positive one's. */
export function countedScores(actual: Float64Array, outputs: Outputs, positive = 1): Counted {
  const classes = Math.max(2, outputs.width);
  const confusion = build(classes, classes, () => 0);
  actual.forEach((label, row) => confusion[label][likeliestClass(outputs, row)]++);
  const perClass = confusion.map((counts, label) => {
    const [right, heldOutRows, called] = [counts[label], sum(counts), sum(confusion.map((other) => other[label]))];
    const f1 = ratio(2 * right, heldOutRows + called);
    return { heldOutRows, precision: ratio(right, called), recall: ratio(right, heldOutRows), f1 };
  });
  const averaged = classes === 2 ? [perClass[positive]] : perClass.filter(({ f1 }) => f1 !== null);
  const average = (score: "precision" | "recall" | "f1"): number => mean(averaged.map((one) => one[score] ?? 0));
  return {
    confusion,
    perClass,
    accuracy: sum(confusion.map((counts, label) => counts[label])) / actual.length,
    balancedAccuracy: mean(perClass.map(({ recall }) => recall).filter((recall) => recall !== null)),
    precision: average("precision"),
    recall: average("recall"),
    f1: average("f1"),
  };
}

export function numberMetrics(actual: Float64Array, predicted: NumberList): NumberMetrics {
  const mse = mean(squaredErrors(actual, predicted));
  const centre = mean(actual);
  const varies = actual.some((value) => value !== actual[0]);
  const r2 = varies ? 1 - mse / mean(actual.map((value) => (value - centre) ** 2)) : null;
  const mae = mean(actual.map((value, row) => Math.abs(predicted[row] - value)));
  return { kind: "number", rmse: Math.sqrt(mse), mse, mae, r2 };
}
