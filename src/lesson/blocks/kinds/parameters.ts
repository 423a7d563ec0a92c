// The numbers that training changes, and the rate at which it does.
import { widestLayer } from "../../design";
import { constant } from "../block";
import { lossRows, stepDivisor } from "../reduction";
import { valuesAround } from "../trial-values";

export const weightsBlock = constant({
  role: "weights",
  caption: () => "Weights: one row for each unit",
  chainedCaption: "The previous sheet's updated weights",
  sentence: ({ unit, from }) => `The weight from ${from} to ${unit}: how strongly the one drives the other.`,
  reason: ({ layer }) => `The weights of ${layer} are what training changes. We need some to begin with, however poor.`,
  format: "parameters",
  trial: ({ block }, random) => valuesAround(1 / Math.sqrt(block.columns.size), block, random),
});

export const biasBlock = constant({
  role: "bias",
  caption: () => "Each unit's bias",
  chainedCaption: "The previous sheet's updated biases",
  sentence: ({ unit }) => `The bias of ${unit}, which is added to its weighted sum in every row.`,
  reason: ({ layer }) => `The biases of ${layer} let a unit be active even when all that comes in is 0.`,
  format: "parameters",
  trial: ({ block }, random) => valuesAround(1, block, random),
});

export const learningRate = constant({
  role: "rate",
  caption: () => "The size of each step",
  sentence: () =>
    "The learning rate: how far each iteration moves the weights. Too small is slow, and too large overshoots.",
  reason: () => "We choose the size of the step beforehand. It is not used until the very end.",
  format: "general",
  // Low enough that the updated weights do not saturate the second pass.
  trial: ({ design }, random) => {
    const terms = lossRows(design) / stepDivisor(design);
    return [[(0.2 + 0.4 * random()) / terms / Math.sqrt(widestLayer(design))]];
  },
});

export const gainBlock = constant({
  role: "bias",
  caption: () => "Each feature's scale",
  chainedCaption: "The previous sheet's updated gains",
  format: "parameters",
  trial: ({ block }, random) => valuesAround(1, block, random),
});

export const decayStrength = constant({
  role: "decay",
  caption: () => "The price of large weights",
  sentence: () => "The weight decay, λ. The larger it is, the harder every weight is drawn towards 0. At 0 it is off.",
  reason: () => "Large weights let a network fit noise, so we choose a price to put on them.",
  format: "general",
  least: 0,
  trial: (_, random) => [[0.1 + 0.3 * random()]],
});
