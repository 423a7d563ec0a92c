// Gradients, and the steps that update a parameter.
import { map, transpose } from "../../../core/matrix";
import type { Labelled, Node } from "../../../network/graph/node";
import { GIVEN } from "../../../network/graph/operations/leaves";
import { CONCATENATE } from "../../../network/graph/operations/slice";
import { gradientName } from "../../../network/iteration-graph";
import { isTextbook } from "../../../network/notation";
import { activationOf } from "../../design";
import type { Mistake } from "../block";
import * as common from "../common-mistakes";
import { FORGOTTEN_DECAY } from "./loss";
import { mention, step } from "./step";

export type UpdatePart = "old" | "rate" | "delta" | "input" | "ones" | "count";

function isError(node: Node): boolean {
  return !!node.label?.adjoint || (node.operation === CONCATENATE && node.operands.every(isError));
}

/** The part that a block plays in old + rate × deltaᵀ · input / count. */
export function updatePart(operand: Labelled): UpdatePart {
  const { name, kind, suffix } = operand.label;
  if (name === "learning_rate") return "rate";
  if (name === "target_count") return "count";
  if (kind === "ones") return "ones";
  if (isError(operand)) return "delta";
  return operand.operation === GIVEN && suffix ? "old" : "input";
}

/** The mistake of leaving out the TRANSPOSE in deltaᵀ · input. */
const UNTRANSPOSED_DELTA: Mistake = {
  ...common.MISSING_TRANSPOSE,
  outcomes: ({ operands: { delta }, using }) => [delta && common.isSquare(delta) && using({ delta: transpose(delta) })],
};

export const deltaRule = step<string>({
  parts: updatePart,
  caption: ({ block: { operands } }) =>
    `The ${!operands.ones ? "weights" : operands.input ? "gains" : "biases"} after one step`,
  sentence: ({ block: { operands, rows }, unit, from }) => {
    const isPlain = rows.of === "units" && !(operands.ones && operands.input);
    const value = !isPlain
      ? `A value of ${operands.old}`
      : operands.ones
        ? `The bias of ${unit}`
        : `The weight from ${from} to ${unit}`;
    return `${value}, after one step down the slope of the loss.`;
  },
  reason: ({ block: { operands }, layer }) =>
    operands.ones && !operands.input
      ? `A bias is a weight whose input is always 1, so those of ${layer} are pulled by the deltas alone.`
      : `Only now, with every delta found from the old weights, may those of ${layer} move. Each is pulled by its unit's delta, times the value that it carried.`,
  format: "parameters",
  mistakes: [
    {
      ...common.SIGN_REVERSED,
      lesson: "The sign is reversed. Here the error is target minus output, so each step is added to its weight.",
    },
    UNTRANSPOSED_DELTA,
    common.FORGOTTEN_SLOPE,
    common.RATE_MISSING,
    common.RATE_TWICE,
    ...common.REDUCTION_MISTAKES,
    ...common.STEP_MISTAKES,
  ],
});

export const frozen = step<"bias">({
  parts: ["bias"],
  caption: () => "Frozen: not trained",
  sentence: ({ unit }) => `The bias of ${unit}, unchanged because this network's biases are frozen.`,
  reason: ({ layer }) => `The biases of ${layer} are frozen, so they carry over as they are.`,
  format: "parameters",
  rearranges: true,
});

export const gradient = step<string>({
  parts: (operand) => [updatePart(operand)].find((part) => part !== "old"),
  caption: ({ block }) => `The slope of the loss along ${block.parameter}`,
  sentence({ block: { name, parameter, operands, layer }, design }) {
    if (!operands.delta) return `0, as the loss does not depend on ${parameter} here.`;
    const what =
      activationOf(design, layer) === "step"
        ? `What the perceptron rule takes for the gradient of one value of ${parameter}`
        : `How fast ${name.startsWith("data_") ? "data_loss" : "the loss"} rises with one value of ${parameter}`;
    const carried = operands.input ? `, times the value in ${mention(operands.input)} that it weighs` : "";
    const reduced = design.reduction === "mean" ? "added up, and divided as the loss is" : "added over the rows";
    return `${what}: ${isTextbook(design) ? "" : "minus "}its unit's ${operands.delta}${carried}, ${reduced}.`;
  },
  reason: ({ block, design }) =>
    `With ${block.operands.delta ?? "every delta"} known, so is the gradient of ${block.parameter}. ` +
    (isTextbook(design)
      ? `Every row used the same ${block.parameter}, so each adds its part.`
      : "A delta points downhill and a gradient uphill, hence the minus."),
  mistakes: [
    {
      ...common.SIGN_REVERSED,
      lesson: "The sign is reversed. A delta points downhill, so the gradient takes a minus.",
      textbookLesson: "The sign is reversed. Here the error is output minus target, so the gradient takes no minus.",
    },
    UNTRANSPOSED_DELTA,
    common.FORGOTTEN_SLOPE,
    ...common.REDUCTION_MISTAKES,
  ],
});

export const decayedGradient = step<"gradient" | "decay" | "weights">({
  parts: ["gradient", "decay", "weights"],
  caption: () => "With the penalty's slope added",
  sentence: ({ block }) =>
    `The slope of the whole loss along one value of ${block.parameter}: that of the errors, plus that of the penalty.`,
  reason: () => "The penalty's slope is the decay times the weight, so each step also draws the weight towards 0.",
  mistakes: [
    {
      ...FORGOTTEN_DECAY,
      lesson: "The penalty's slope is left out, so nothing draws the weights towards 0.",
      outcomes: ({ operands }) => [operands.gradient],
    },
    {
      name: "decay-reversed",
      label: "weight decay reversed",
      lesson: "The penalty's slope is taken away, which makes the weights grow. It is added.",
      outcomes: ({ operands, using }) => [using({ decay: map(operands.decay, (decay) => -decay) })],
    },
  ],
});

const UPHILL = "The sign is reversed. A gradient points uphill, so the step is taken away.";

export const descent = step<string>({
  parts: ["old", "rate", "direction"],
  caption: ({ block }) => `${block.parameter} after one step`,
  sentence: ({ block }) => `A value of ${block.parameter}, after one step against ${block.operands.direction}.`,
  reason: ({ block }) =>
    `${block.operands.direction} points uphill, so ${block.parameter} moves the other way, by the learning rate times it.`,
  format: "parameters",
  mistakes: [
    { ...common.SIGN_REVERSED, lesson: UPHILL, textbookLesson: UPHILL },
    common.RATE_MISSING,
    common.RATE_TWICE,
    ...common.STEP_MISTAKES.map((mistake) => ({
      ...mistake,
      lesson: mistake.lesson.replace("added to", "taken from"),
    })),
    {
      name: "state-not-updated",
      label: "old state used",
      lesson: "The step uses the optimizer's state from before this iteration. It should use the updated one.",
      outcomes: ({ block, valuesOf, using }) => {
        const [, before] = /^(.+)_new$/.exec(block.operands.direction) ?? [];
        const direction = before && valuesOf(before);
        return [direction ? using({ direction }) : undefined];
      },
    },
    {
      name: "optimizer-skipped",
      label: "plain gradient used",
      lesson: "The step follows the gradient itself, and leaves out what the optimizer makes of it.",
      outcomes: ({ block, valuesOf, using }) => {
        const direction = valuesOf(gradientName(block.parameter!));
        return [direction && using({ direction })];
      },
    },
  ],
});
