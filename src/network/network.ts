import { type Matrix, sum } from "../core/matrix";
import type { DenseLayer } from "./layers/dense";
import { type AnyLayer, parametersOf } from "./layers/kinds";
import type { Shape } from "./layers/shape";
import type { OptimizerName } from "./optimizers";
import type { Slots } from "./optimizers/optimizer";

export const LOSS_NAMES = ["squared", "cross-entropy"] as const;
export type LossName = (typeof LOSS_NAMES)[number];

export const REDUCTIONS = ["sum", "mean"] as const;
export type Reduction = (typeof REDUCTIONS)[number];

/** A dense layer, which is all that a model of a table has. */
export type Layer = DenseLayer;

/** Something for each of a layer's parameters, by its key. */
export type ByParameter<Value> = Partial<Record<string, Value>>;

/** Where training stands. */
export interface TrainingState {
  /** The updates made so far. It picks the batch and the dropout masks. */
  iteration: number;
  /** The optimizer's state for each layer. Whatever is missing is 0. */
  slots: ByParameter<Slots>[];
}

/** A network and the rule by which one iteration updates it. The last layer is the output, and is dense. */
export interface Network<Kind extends AnyLayer = Layer> {
  layers: Kind[];
  /** Without one, a row of input is a flat list. */
  inputShape?: Shape;
  loss: LossName;
  reduction: Reduction;
  learningRate: number;
  trainBias: boolean;
  /** By default, sgd. */
  optimizer?: OptimizerName;
  /** λ: the loss gains λ/2 × the sum of the squared weights. */
  weightDecay?: number;
  /** By default, every iteration takes all the rows. */
  batchSize?: number;
  /** Of the dropout masks. */
  seed?: number;
  /** By default, that of a network not yet trained. */
  state?: TrainingState;
}

export type AnyNetwork = Network<AnyLayer>;

/** One row for each example. */
export interface Examples {
  input: Matrix;
  target: Matrix;
}

/** The number of inputs, then each layer's number of units. */
export function widthsOf(layers: readonly Layer[]): number[] {
  return [layers[0].weights[0].length, ...layers.map((layer) => layer.weights.length)];
}

export function parameterCount(layer: AnyLayer): number {
  return sum(parametersOf(layer).map(([, values]) => values.length * values[0].length));
}
