import { UserError } from "../core/errors";
import { MAX_SEED } from "../core/random";
import { quoted } from "../core/wording";
import type { Target } from "../data/prepare/target";
import { suitsHiddenLayer } from "../network/activations";
import { costsOf } from "./decision/decision-rule";
import { namedClass } from "./decision/positive-class";
import type { Settings } from "./model";

export const MAX_MODEL_LAYERS = 5;
const MAX_UNITS = 512;
const MAX_EPOCHS = 100_000;
const MAX_COST = 1e15;

function checkWhole(name: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new UserError(
    "invalid-option",
    `${name} must be a whole number from ${least} to ${most.toLocaleString("en-US")}, not ${value}.`,
  );
}

function checkNumber(name: string, value: number | undefined, rule: string, obeys: (value: number) => boolean): void {
  if (value === undefined || (Number.isFinite(value) && obeys(value))) return;
  throw new UserError("invalid-option", `${name} must be ${rule}, not ${value}.`);
}

function checkDecision(settings: Settings, target: Target): void {
  const { positive, costMissed, costFalseAlarm, classWeights } = settings;
  const costs = costsOf(settings);
  if (target.task !== "binary" && (costs || positive !== undefined)) {
    const kind = target.task === "regression" ? "a number" : `${target.labels.length} classes`;
    const what = costs ? "The costs of a miss and a false alarm are" : "A class to act on is";
    throw new UserError(
      "invalid-option",
      `${what} for two classes, but ${quoted(target.name)} is predicted as ${kind}.`,
    );
  }
  if (costs && classWeights !== undefined)
    throw new UserError(
      "invalid-option",
      "Costs and class weights would each set the threshold. Give only one of them.",
    );
  const isCost = (cost: number): boolean => cost > 0 && cost <= MAX_COST;
  checkNumber("The cost of a miss", costMissed, "above 0 and at most 1e15", isCost);
  checkNumber("The cost of a false alarm", costFalseAlarm, "above 0 and at most 1e15", isCost);
  if (positive !== undefined) namedClass(target, positive);
}

export function checkSettings(settings: Settings, seed: number, target: Target): void {
  const { hidden = [], classWeights } = settings;
  checkWhole("The seed", seed, 0, MAX_SEED);
  checkWhole("The number of hidden layers", hidden.length, 0, MAX_MODEL_LAYERS);
  for (const { units, activation } of hidden) {
    checkWhole("A layer's units", units, 1, MAX_UNITS);
    if (!suitsHiddenLayer(activation))
      throw new UserError("invalid-option", `A hidden layer cannot be ${activation}. Try tanh or relu.`);
  }
  checkWhole("The epochs", settings.epochs, 1, MAX_EPOCHS);
  checkWhole("The batch size", settings.batchSize, 1, 10_000_000);
  checkNumber("The learning rate", settings.learningRate, "above 0", (rate) => rate > 0);
  checkNumber("The weight decay", settings.weightDecay, "0 or more", (decay) => decay >= 0);
  if (settings.optimizer === "l-bfgs" && (settings.learningRate ?? settings.batchSize) !== undefined) {
    throw new UserError(
      "invalid-option",
      "L-BFGS takes no learning rate or batch size. Leave them out, or choose another optimizer.",
    );
  }

  checkDecision(settings, target);
  if (classWeights === undefined) return;
  if (target.task === "regression")
    throw new UserError("invalid-option", "Class weights do not apply to a number. Leave them out.");
  if (classWeights === "balanced") return;
  if (classWeights.length !== target.labels.length) {
    throw new UserError(
      "invalid-option",
      `Give ${target.labels.length} class weights, in this order: ${target.labels.join(", ")}.`,
    );
  }
  for (const weight of classWeights) checkNumber("A class weight", weight, "above 0", (value) => value > 0);
}
