import type { AnyLayer } from "../network/layers/kinds";
import type { Shape } from "../network/layers/shape";
import type { Layer, LossName } from "../network/network";

export const FIT_OPTIMIZERS = ["sgd", "momentum", "adam", "adamw", "l-bfgs"] as const;
export type FitOptimizer = (typeof FIT_OPTIMIZERS)[number];

export type Precision = "float32" | "float64";

/** A matrix, one row after another. Either type suits either precision. */
export type Flat = Float32Array | Float64Array;

export interface TrainingRows {
  input: Flat;
  target: Flat;
  /** How much each row counts. Only their proportions matter. For dense layers without dropout. */
  weights?: Flat;
}

/**
 * A fit minimises the (weighted) mean loss of a row, plus `weightDecay` / 2 × the sum of the squared weights.
 * It changes none of the arrays that it is given.
 */
export interface FitOptions<Kind extends AnyLayer = Layer> {
  /** Where to start: fresh random weights, or an earlier fit's. */
  layers: readonly Kind[];
  /** Without one, a row of input is a flat list. */
  inputShape?: Shape;
  loss: LossName;
  training: TrainingRows;
  /** With these, the fit gives the weights of the epoch that scored best on them. */
  validation?: TrainingRows;
  /** End after this many epochs in a row without a better validation loss. Default: never. */
  patience?: number;
  /** Momentum is 0.9; Adam's betas are 0.9 and 0.999, and its epsilon 1e-8. */
  optimizer: FitOptimizer;
  /** The most passes over the rows or, for L-BFGS, the most iterations (about 1.1 passes each). */
  epochs: number;
  /** Default 0.001. L-BFGS ignores it, and `schedule`, `batchSize` and any dropout too. */
  learningRate?: number;
  /** `linear` lowers the rate at every step, to reach 0 as the last epoch ends. Default `constant`. */
  schedule?: "constant" | "linear";
  /** Rows in a step, shuffled anew in each epoch. Default: all of them. */
  batchSize?: number;
  /** Default 0. AdamW shrinks the weights by rate × decay at each step, apart from the gradient. */
  weightDecay?: number;
  /** Default false. */
  decayBias?: boolean;
  /** L-BFGS has converged when an iteration lowers the objective by less than this share of it. Default 1e-7. */
  tolerance?: number;
  /** Default `float64`. `float32` is about twice as fast. */
  precision?: Precision;
  /** For the shuffling and the dropout masks. Default 1. */
  seed?: number;
}

/** Yielded as each epoch ends. Losses are means, without the decay's penalty. */
export interface FitProgress {
  epochs: number;
  trainingLoss: number;
  validationLoss?: number;
}

export interface FitResult<Kind extends AnyLayer = Layer> {
  /** Always finite: the best on the validation rows if there are any, else the last (after `diverged`, the last good). */
  layers: Kind[];
  /** How many whole epochs lie behind `layers`. */
  epochs: number;
  /** One for each whole epoch run: the mean over its batches, each before its step (for L-BFGS, after the step). */
  trainingLoss: number[];
  /** One for each whole epoch run, measured after it. Empty without validation rows. */
  validationLoss: number[];
  /** `converged`: patience ran out, or L-BFGS could go no lower. `stopped`: the caller asked. */
  outcome: "finished" | "converged" | "stopped" | "diverged";
}
