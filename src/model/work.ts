// How much work a run may do, and how it is shared out. The unit is one weight meeting one row in one epoch.
import type { LayerShape } from "../network/initialise";
import type { OptimizerName } from "../training/fit-options";
import type { Settings } from "./model";
import type { Recipe } from "./report";

/** The budget grows with the square root of the table's size, up to this many inputs in all. */
const LARGEST_COUNTED = 4_000_000;
const WORK_PER_ROOT = 6e7;
/** An activation, in multiply-adds. */
const UNIT_WORK = 10;

const SEARCH_SHARE = 0.55;
const FIT_SHARE = 0.2;
const USUAL_TRIALS = 10;
export const FOLDS = 5;
const SEARCH_ROWS = 25_000;
const LBFGS_EPOCHS = 200;
const ADAM_EPOCHS = 150;
/** Of all members together, so that a row of live formulas stays short. */
const MOST_UNITS = 128;
const MOST_MEMBERS = 8;

export interface Plan {
  inputs: number;
  outputs: number;
  optimizer: OptimizerName;
  /** How many of the training rows the search uses, and how many of their folds. */
  searchRows: number;
  folds: number;
  searchWork: number;
  /** For one candidate on one fold. */
  trialWork: number;
  /** For all members of a final model. */
  fitWork: number;
}

/** What a candidate leaves open is settled by the plan and the number of rows. */
export interface Candidate {
  hidden: LayerShape[];
  transform: boolean;
  /** Weight decay × rows: the strength of a prior, which carries over from a fold to the whole table. */
  penalty: number;
}

/** For one row. */
export function passWork(inputs: number, hidden: readonly LayerShape[], outputs: number): number {
  const widths = [inputs, ...hidden.map(({ units }) => units), outputs];
  return widths.slice(1).reduce((total, units, i) => total + units * (widths[i] + UNIT_WORK), UNIT_WORK);
}

export function planWork(rows: number, inputs: number, outputs: number, settings: Settings): Plan {
  const budget = WORK_PER_ROOT * Math.sqrt(Math.min(Math.max(rows * inputs, 1000), LARGEST_COUNTED));
  const searchWork = SEARCH_SHARE * budget;
  const searchRows = Math.min(rows, SEARCH_ROWS);
  const usualPass = searchRows * (1 - 1 / FOLDS) * passWork(inputs, [{ activation: "tanh", units: 16 }], outputs);
  const passes = searchWork / USUAL_TRIALS / usualPass;
  const stepwise = (settings.learningRate ?? settings.batchSize) !== undefined;
  const optimizer = settings.optimizer ?? (!stepwise && passes >= 3 * LBFGS_EPOCHS ? "l-bfgs" : "adam");
  const folds = Math.max(1, Math.min(FOLDS, Math.floor(passes / LBFGS_EPOCHS)));
  const trialWork = searchWork / USUAL_TRIALS / folds;
  return { inputs, outputs, optimizer, searchRows, folds, searchWork, trialWork, fitWork: FIT_SHARE * budget };
}

export function recipeOf(
  { hidden, transform, penalty }: Candidate,
  rows: number,
  work: number,
  plan: Plan,
  settings: Settings,
): Recipe {
  const { optimizer } = plan;
  const affordable = Math.floor(work / (rows * passWork(plan.inputs, hidden, plan.outputs)));
  const shared = { hidden, transform, optimizer, weightDecay: settings.weightDecay ?? penalty / rows };
  if (optimizer === "l-bfgs") {
    const epochs = settings.epochs ?? Math.max(LBFGS_EPOCHS / 2, Math.min(LBFGS_EPOCHS, affordable));
    return { ...shared, epochs, learningRate: null, batchSize: null };
  }
  return {
    ...shared,
    epochs: settings.epochs ?? Math.max(3, Math.min(ADAM_EPOCHS, affordable)),
    learningRate: settings.learningRate ?? (optimizer === "sgd" ? 0.1 : optimizer === "momentum" ? 0.02 : 0.01),
    batchSize: settings.batchSize ?? Math.max(32, Math.min(256, 2 ** Math.round(Math.log2(Math.sqrt(rows))))),
  };
}

export function recipeWork({ hidden, epochs }: Recipe, rows: number, plan: Plan): number {
  return epochs * rows * passWork(plan.inputs, hidden, plan.outputs);
}

/** As many networks as the work and the size of a sheet allow. */
export function memberCount(recipe: Recipe, rows: number, plan: Plan): number {
  const units = recipe.hidden.reduce((total, layer) => total + layer.units, 0);
  const affordable = plan.fitWork / recipeWork(recipe, rows, plan);
  return Math.max(1, Math.floor(Math.min(MOST_MEMBERS, MOST_UNITS / units, affordable)));
}
