// The one score that a verdict rests on, with its interval.
import { indices, mean } from "../../core/statistics";
import type { ClassCoding, TargetCoding } from "../../data/prepare/target";
import { predictedClass } from "../outputs";
import type { Metric } from "../report/report";
import {
  type Estimate,
  logMeanInfluence,
  rmseEstimate,
  type SamplingDesign,
  type ScoreWithInfluence,
  shareEstimate,
} from "./intervals";
import { likeliestClass, type Outputs, placements, rankedClasses, scoresFor, squaredErrors } from "./metrics";

export interface Score {
  estimate: Estimate;
  /** What models are compared on. Higher is better. */
  statistic: ScoreWithInfluence;
}

/** Hanley and McNeil's variance, in Newcombe's symmetric form. */
function aucVariance(auc: number, positives: number, negatives: number): number {
  const half = (positives + negatives) / 2 - 1;
  return (auc * (1 - auc) * (1 + half * ((1 - auc) / (2 - auc) + auc / (1 + auc)))) / (positives * negatives);
}

/** The AUC; for many classes, the mean of one against the rest. Each row's influence is by DeLong's method. */
function auc(actual: Float64Array, outputs: Outputs, design: SamplingDesign): Score {
  const influence = new Float64Array(actual.length);
  const labels = rankedClasses(actual, outputs.width);
  const classes = labels.map((label) => {
    const { positives, negatives } = placements(scoresFor(actual, outputs, label));
    const area = mean(positives);
    for (let row = 0, p = 0, n = 0; row < actual.length; row++) {
      const own = actual[row] === label;
      const moved = own ? (positives[p++] - area) / positives.length : (negatives[n++] - area) / negatives.length;
      influence[row] += moved / labels.length;
    }
    return { area, count: positives.length };
  });
  const value = mean(classes.map(({ area }) => area));
  // The probabilities add up to 1, so K classes give K − 1 independent areas.
  const varianceAt = (area: number): number =>
    mean(classes.map(({ count }) => aucVariance(area, count, actual.length - count))) / Math.max(1, labels.length - 1);
  return { estimate: shareEstimate(value, varianceAt, influence, design), statistic: { value, influence } };
}

function accuracy(actual: Float64Array, outputs: Outputs, design: SamplingDesign): Score {
  const right = actual.map((label, row) => Number(likeliestClass(outputs, row) === label));
  const value = mean(right);
  const influence = right.map((one) => (one - value) / right.length);
  const varianceAt = (share: number): number => (share * (1 - share)) / right.length;
  return { estimate: shareEstimate(value, varianceAt, influence, design), statistic: { value, influence } };
}

/**
 * Models are compared on log MSE, that is by ratio: with a skewed target, a few large rows would swamp a difference.
 */
function rmse(actual: Float64Array, outputs: Outputs, design: SamplingDesign): Score {
  const errors = squaredErrors(actual, outputs.values);
  const value = -Math.log(Math.max(mean(errors), Number.MIN_VALUE));
  const influence = logMeanInfluence(errors).map((moved) => -moved);
  return { estimate: rmseEstimate(errors, design), statistic: { value, influence } };
}

const SCORERS: Record<Metric, typeof auc> = { AUC: auc, accuracy, RMSE: rmse };

/** One-hot outputs for the class that the model predicts, which need not be the likeliest. */
export function decisions(coding: ClassCoding, outputs: Outputs): Outputs {
  const { width, values } = outputs;
  const chosen = indices(values.length / width).map((row) => predictedClass(coding, outputs, row));
  const isChosen = (i: number): number =>
    width === 1 ? chosen[i] : Number(chosen[Math.floor(i / width)] === i % width);
  return { width, values: new Float64Array(values.length).map((_, i) => isChosen(i)) };
}

/** Accuracy is of the classes that a model with this coding predicts. With no coding, it is of the likeliest. */
export function scoreOf(
  metric: Metric,
  coding: TargetCoding | undefined,
  actual: Float64Array,
  outputs: Outputs,
  design: SamplingDesign,
): Score {
  const decides = metric === "accuracy" && coding && coding.task !== "regression";
  return SCORERS[metric](actual, decides ? decisions(coding, outputs) : outputs, design);
}
