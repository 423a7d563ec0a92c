// 95% intervals and paired comparisons, from each row's influence on a score (the delta method).
// Rows of one cluster move together, so variances are cluster-robust. No interval collapses on a perfect score.
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { extent, mean } from "../../core/statistics";

/** A value and its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** `better` and `worse` mean that the 95% interval of the paired difference excludes zero. */
export type Comparison = "better" | "no better" | "worse";

/** How the tested rows depend on each other. */
export interface SamplingDesign {
  /** Each row's cluster, counted from 0. */
  clusters: Uint32Array;
  clusterCount: number;
  /** Every row also helped to train the models that scored the others. */
  crossValidated: boolean;
  /** The clusters are stretches of time, and the interval is for the next one. */
  forecast: boolean;
}

const Z = 1.959964;
/**
 * Cross-validation's scores vary more than independent ones. With no signal at all the variance doubles, since each
 * pair of rows counts twice: one trains while the other is tested, and then the other way round.
 */
const CROSS_VALIDATION_FACTOR = 2;
/** The largest of n squared normal errors is about this × ln n times their mean. */
const NORMAL_LARGEST = 1.6;
/** The upper 95% limit of a Poisson count of one. */
const MOST_UNSEEN = 5.57;

export function samplingDesignOf(
  keys: Float64Array,
  traits: Pick<SamplingDesign, "crossValidated" | "forecast">,
): SamplingDesign {
  const numbers = new Map<number, number>();
  const clusters = Uint32Array.from(keys, (key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1);
  return { clusters, clusterCount: numbers.size, ...traits };
}

function clusterTotals(values: Float64Array, { clusters, clusterCount }: SamplingDesign): Float64Array {
  const totals = new Float64Array(clusterCount);
  values.forEach((value, row) => (totals[clusters[row]] += value));
  return totals;
}

/** Estimates the variance of a sum from its n independent, centred terms: Σ term² × n / (n − 1). */
function varianceOfSum(terms: Float64Array): number {
  return terms.reduce((total, term) => total + term * term, 0) * (terms.length / Math.max(terms.length - 1, 1));
}

/** How many standard errors make 95%. A forecast's folds train on the past only, so no pair of rows counts twice. */
function criticalValue({ clusterCount, crossValidated, forecast }: SamplingDesign): number {
  const t = tQuantile(0.975, Math.max(clusterCount - 1, 1));
  return t * Math.sqrt(crossValidated && !forecast ? CROSS_VALIDATION_FACTOR : 1);
}

/** The variance of a prediction for one more cluster, as a multiple of the variance of the clusters' mean. */
function forecastFactor({ clusterCount, forecast }: SamplingDesign): number {
  return forecast ? clusterCount + 1 : 1;
}

/** Kish's design effect: how many times the clusters raise the variance. With no errors to go by, their mean size. */
function designEffect(influence: Float64Array, design: SamplingDesign): number {
  const independent = varianceOfSum(influence);
  if (independent < 1e-24) return influence.length / design.clusterCount;
  return Math.max(1, varianceOfSum(clusterTotals(influence, design)) / independent);
}

/**
 * By how much to widen a prediction interval, as errors that move together count for fewer. From n normal errors, one
 * of 90 to 95% is about 1 + 1.5 / n times as wide as from very many.
 */
export function wideningForClusters(errors: Float64Array, design: SamplingDesign): number {
  const centre = mean(errors);
  const effect = designEffect(
    errors.map((error) => error - centre),
    design,
  );
  const repeats = design.crossValidated && !design.forecast ? CROSS_VALIDATION_FACTOR : 1;
  return 1 + (1.5 * repeats * (effect - 1)) / errors.length;
}

/**
 * A score interval, as Wilson's: every true share that a test at the 5% level would not reject, given the observed one.
 */
export function shareEstimate(
  value: number,
  varianceAt: (share: number) => number,
  influence: Float64Array,
  design: SamplingDesign,
): Estimate {
  const independent = design.clusterCount === influence.length && !design.crossValidated;
  const reach = independent
    ? Z ** 2
    : criticalValue(design) ** 2 * designEffect(influence, design) * forecastFactor(design);
  const [low, high] = [0, 1].map((end) => {
    let [inside, outside] = [value, end];
    for (let step = 0; step < 50; step++) {
      const middle = (inside + outside) / 2;
      if ((middle - value) ** 2 <= reach * varianceAt(middle)) inside = middle;
      else outside = middle;
    }
    return inside;
  });
  return { value, low, high };
}

/** Each row's influence on the logarithm of the mean. */
export function logMeanInfluence(values: Float64Array): Float64Array {
  const centre = mean(values);
  return values.map((value) => (centre > 0 ? (value / centre - 1) / values.length : 0));
}

/**
 * A t interval for the logarithm of the mean squared error. A sample seldom holds the rare large errors that dominate
 * that mean, so the upper end allows for one more as large as the largest, as Fay and Feuer's gamma interval does.
 * Where the largest is well past that of normal errors, it allows for up to `MOST_UNSEEN`.
 */
export function rmseEstimate(squaredErrors: Float64Array, design: SamplingDesign): Estimate {
  const mse = mean(squaredErrors);
  const influence = logMeanInfluence(squaredErrors);
  const variance = varianceOfSum(influence) * designEffect(influence, design) * forecastFactor(design);
  const factor = Math.exp(criticalValue(design) * Math.sqrt(variance));
  const largest = extent(design.forecast ? squaredErrors : clusterTotals(squaredErrors, design))[1];
  const heaviness = extent(squaredErrors)[1] / (NORMAL_LARGEST * Math.log(squaredErrors.length) * mse) || 0;
  const padded = mse + (Math.min(MOST_UNSEEN, Math.max(1, heaviness ** 3)) * largest) / squaredErrors.length;
  return { value: Math.sqrt(mse), low: Math.sqrt(mse / factor), high: Math.sqrt(padded * factor) };
}

/** A score on a scale where higher is better, and how much each row moves it. */
export interface ScoreWithInfluence {
  value: number;
  influence: Float64Array;
}

/** A paired t test, over the clusters and over the single rows: a few clusters may agree by chance. */
export function compare(ours: ScoreWithInfluence, theirs: ScoreWithInfluence, design: SamplingDesign): Comparison {
  if (design.clusterCount < 2) return "no better";
  const influence = ours.influence.map((value, row) => value - theirs.influence[row]);
  const [byCluster, byRow] = [clusterTotals(influence, design), influence].map(varianceOfSum);
  const margin = Math.max(
    criticalValue(design) * Math.sqrt(byCluster),
    criticalValue({ ...design, clusterCount: influence.length }) * Math.sqrt(byRow),
    1e-9,
  );
  const gain = ours.value - theirs.value;
  return gain > margin ? "better" : gain < -margin ? "worse" : "no better";
}
