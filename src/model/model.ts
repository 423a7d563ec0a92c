import type { Table } from "../data/detect/table";
import type { Preparation } from "../data/prepare/preparation";
import type { TargetCoding, TaskKind } from "../data/prepare/target";
import type { LayerShape } from "../network/initialise";
import type { FitOptimizer } from "../training/fit-options";
import type { Ranges } from "./decision/ranges";
import type { FittedNetwork } from "./estimators/network";
import type { Trees } from "./estimators/trees";
import type { TrainingRecord } from "./record/record";
import type { Split } from "./validation/split";

export { OUTPUT_ACTIVATIONS } from "./estimators/estimator";

export interface NetworkMember extends FittedNetwork {
  share: number;
}

export interface TreesMember extends Trees {
  share: number;
}

/**
 * All that is needed to predict, and to train further. It is a blend: its output sums are the total of its members',
 * each times its share.
 */
export interface Model {
  preparation: Preparation;
  target: TargetCoding;
  /** The first is the main network, which takes the prepared inputs as they are. It may be the only member. */
  networks: NetworkMember[];
  trees?: TreesMember;
  /** What a lone network was trained with, for an export that trains it further. 0 for a blend. */
  weightDecay: number;
  /** For a number. Like `importance`, it is absent in a model saved in format 1. */
  ranges?: Ranges;
  /** The permutation importance of each of the preparation's inputs. Absent after an early Stop. */
  importance?: number[];
  /** Absent in a model saved in format 1 or 2. */
  record?: TrainingRecord;
}

export type ModelKind = "linear" | "network" | "blend";

export function kindOfModel({ networks, trees }: Model): ModelKind {
  if (trees || networks.length > 1) return "blend";
  return networks[0].layers.length > 1 ? "network" : "linear";
}

export function hiddenLayersOf(network: NetworkMember): LayerShape[] {
  return network.layers.slice(0, -1).map(({ activation, weights }) => ({ activation, units: weights.length }));
}

/** An expert's choices. Whatever is left out is searched for or given its default. */
export interface Settings {
  /** The hidden layers of the one network to train, in place of a blend. An empty list gives a linear model. */
  hidden?: LayerShape[];
  /** If only a rate or a batch size is given, Adam. */
  optimizer?: FitOptimizer;
  learningRate?: number;
  batchSize?: number;
  epochs?: number;
  weightDecay?: number;
  /** Whether to take logarithms of skewed columns. */
  transform?: boolean;
  /**
   * How much each class counts in choosing the predicted one. `balanced` gives each class the same total weight. A list
   * has one weight for each label, in their order.
   */
  classWeights?: "balanced" | number[];
  /** Of two classes, the label of the one to act on. See `defaultPositive`. */
  positive?: string;
  /** What it costs to pass over a row of that class, and to act on one of the other. They choose the threshold. */
  costMissed?: number;
  costFalseAlarm?: number;
  split?: Split;
}

export interface ModelJob {
  table: Table;
  /** An index into `table.columns`. */
  target: number;
  /** Default: inferred. */
  task?: TaskKind;
  seed: number;
  settings?: Settings;
  /** Train further: keep this model's preparation and start from its weights. See `jobToTrainFurther`. */
  from?: Model;
  /** How the table was matched to that model, where the user should check it. */
  notes?: string[];
}

export type Stage = "preparing" | "searching" | "training" | "assessing" | "refitting";

export interface ModelProgress {
  stage: Stage;
  /** From 0 to 1, by counted work. It never goes back. */
  fraction: number;
  /** "Trying 16 tanh units, weight decay 0.002". */
  message: string;
}
