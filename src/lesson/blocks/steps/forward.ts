// The steps of the forward pass that most layers share.
import { map, type Matrix, transpose } from "../../../core/matrix";
import { type ActivationName, ACTIVATIONS } from "../../../network/activations";
import { FUNCTIONS } from "../../../network/graph/functions";
import type { Node } from "../../../network/graph/node";
import type { Applied } from "../../../network/graph/operations/elementwise";
import type { Mistake, Subject } from "../block";
import { FORGOTTEN_ACTIVATION, isSquare, MISSING_TRANSPOSE } from "../common-mistakes";
import { mention, nodeOf, type Step, step, valuesOf } from "./step";

function sourcesOf({ block }: Subject): string[] {
  return Object.values(block.operands).map(mention);
}

export const copy = step({
  caption: () => "The same numbers, laid out afresh",
  sentence(cell) {
    const [first, ...others] = sourcesOf(cell);
    return `A copy of one cell of ${others.length > 0 ? `the blocks from ${first} to ${others.at(-1)}` : first}.`;
  },
  reason(subject) {
    const [first, ...others] = sourcesOf(subject);
    return others.length > 0
      ? `The blocks from ${first} to ${others.at(-1)} are joined into one, so that they can be used together. No number changes.`
      : `${first} is laid out afresh, in the shape that is needed next. No number changes.`;
  },
  rearranges: true,
});

const FORGOTTEN_BIAS: Mistake<never, "bias"> = {
  name: "forgotten-bias",
  label: "forgotten bias",
  lesson: "The bias is forgotten. Each unit adds its own bias to its weighted sum.",
  outcomes: ({ operands: { bias }, using }) => [bias && using({ bias: map(bias, () => 0) })],
};

const SUM_MISTAKES: readonly Mistake<"weights", "bias">[] = [
  {
    ...MISSING_TRANSPOSE,
    outcomes: ({ operands: { weights, bias }, using }) => {
      const flipped = isSquare(weights) && { weights: transpose(weights) };
      // Untransposed, a column of biases is added down the rows, not across the units.
      const biasByRow = (changes: { weights?: Matrix }): Matrix | undefined =>
        bias &&
        using({ ...changes, bias: map(bias, () => 0) }).map((row, i) => row.map((value) => value + bias[i]?.[0]));
      return [flipped && using(flipped), biasByRow({}), flipped && biasByRow(flipped)];
    },
  },
  FORGOTTEN_BIAS,
];

export const sums = step<"input" | "weights", "bias">({
  parts: ["input", "weights", "bias"],
  caption: () => "Each unit's weighted sum",
  sentence: ({ example, unit, block }) =>
    `The weighted sum of ${unit} for ${example}: each value that comes in, times its weight, added up` +
    `${block.operands.bias ? ", plus the bias" : ""}.`,
  reason: ({ block, layer }) =>
    `${mention(block.operands.input)} is known, so ${layer} can weigh it. Every unit multiplies each value by its own weight, and adds them up.`,
  mistakes: SUM_MISTAKES,
});

export const stepSums = step<"input" | "weights" | "state" | "recurrentWeights", "bias">({
  parts: ["input", "weights", "state", "recurrentWeights", "bias"],
  caption: () => "This step's input and the state before, weighed",
  sentence: ({ example, unit, block }) =>
    `The weighted sum of ${unit} for ${example}: this step's input and the state before it, each times its weight` +
    `${block.operands.bias ? ", plus the bias" : ""}.`,
  reason: ({ block: { operands } }) =>
    `${operands.state} is the state from the step before. It is weighed along with the new input, by the same weights at every step.`,
  mistakes: [
    {
      name: "forgotten-state",
      label: "forgotten state",
      lesson: "The state from the step before is left out, so the layer would remember nothing.",
      outcomes: ({ operands, using }) => [using({ state: map(operands.state, () => 0) })],
    },
    {
      ...MISSING_TRANSPOSE,
      outcomes: ({ operands: { weights, recurrentWeights }, using }) => {
        if (!isSquare(recurrentWeights)) return [];
        const flipped = { recurrentWeights: transpose(recurrentWeights) };
        return [using(flipped), isSquare(weights) && using({ ...flipped, weights: transpose(weights) })];
      },
    },
    ...SUM_MISTAKES,
  ],
});

/** The function that a block of activations applies, or whose derivative a block of slopes does. */
export function activationIn(subject: Pick<Subject, "block">): Exclude<ActivationName, "softmax"> {
  return (nodeOf(subject) as Node<Applied>).attributes.name as Exclude<ActivationName, "softmax">;
}

export const activations = step<"sums">({
  parts: ["sums"],
  caption: (subject) => `Each sum, ${ACTIVATIONS[activationIn(subject)].effect}`,
  sentence: (cell) =>
    `The activation of ${cell.unit} for ${cell.example}: its weighted sum, ${ACTIVATIONS[activationIn(cell)].effect}.`,
  reason: ({ block, layer, design }) =>
    `The sums of ${layer} are known, so each goes through the activation function. ` +
    (block.layer === design.layers.length - 1
      ? "That gives the network's answer."
      : "These are what the layer passes on."),
  crossings: (one, other) =>
    FUNCTIONS[activationIn({ block: one })].hasCorner
      ? `SUM(((${one.operands.sums}>0)<>(${other.operands.sums}>0))*1)`
      : undefined,
  mistakes: [
    { ...FORGOTTEN_ACTIVATION, outcomes: (s) => [valuesOf(nodeOf(s).operands[0], s)] },
    {
      name: "exponent-sign",
      label: "sign in the exponent",
      lesson: "The minus in the sigmoid's exponent is missing, so it falls where it should rise.",
      outcomes: (s) => [activationIn(s) === "sigmoid" && map(s.expected, (a) => 1 - a)],
    },
  ],
});

export const gate: Step = {
  ...activations,
  sentence: ({ block, unit, example }) => `${block.caption}, for ${unit} in ${example}.`,
  mistakes: [
    ...activations.mistakes!,
    {
      name: "wrong-gate",
      label: "another gate's sums",
      lesson:
        "This reads the columns of another gate. Each gate has its own run of the sums, in the order of the weights' rows.",
      outcomes: ({ operands: { sums }, expected, using }) => {
        const [width, all] = [expected[0].length, sums[0].length];
        const turned = (by: number): Matrix => sums.map((row) => row.map((_, column) => row[(column + by) % all]));
        return Array.from({ length: all / width - 1 }, (_, gates) => using({ sums: turned((gates + 1) * width) }));
      },
    },
  ],
};

/** Multiplying by a dropout mask, forward or back. */
export function masking(wording: Pick<Step, "caption" | "sentence" | "reason">, lesson: string): Step {
  return step<"values" | "mask">({
    ...wording,
    parts: ["values", "mask"],
    mistakes: [
      {
        name: "mask-not-scaled",
        label: "kept values not scaled",
        lesson: "What is kept is not scaled up. Multiplying by the mask itself does that.",
        outcomes: ({ operands, using }) => [using({ mask: map(operands.mask, Math.sign) })],
      },
      { name: "forgotten-mask", label: "forgotten mask", lesson, outcomes: ({ operands }) => [operands.values] },
    ],
  });
}

export const dropout = masking(
  {
    caption: () => "What the next layer sees",
    sentence: ({ example, unit }) => `What ${unit} passes on for ${example}: 0 if it is dropped, or else scaled up.`,
    reason: ({ layer }) =>
      `The mask drops some outputs of ${layer}, and scales up the rest. Held-out rows skip this step.`,
  },
  "The mask is forgotten, so nothing is dropped.",
);

export const residual = step({
  mistakes: [
    {
      name: "forgotten-shortcut",
      label: "shortcut left out",
      lesson: "The shortcut is left out. A residual gives its input plus what its layers make of it.",
      outcomes: (s) => [valuesOf(nodeOf(s).operands[1], s)],
    },
  ],
});

export const oneHot = step({
  caption: () => "1 in each token's own column",
  sentence: ({ example, column }) => `1 if the token at ${example} is number ${column + 1}, and otherwise 0.`,
  format: "general",
  mistakes: [
    {
      name: "counted-from-zero",
      label: "tokens counted from 0",
      lesson: "The 1 is one column off. Tokens are numbered from 1, so token 1 marks the first column.",
      outcomes: ({ expected }) => [
        expected.map((row) => [0, ...row.slice(0, -1)]),
        expected.map((row) => [...row.slice(1), 0]),
      ],
    },
  ],
});

export const lookup = step({
  mistakes: [
    {
      name: "forgotten-positions",
      label: "positions left out",
      lesson: "Each place's own vector is left out, so the network could not tell the order of the tokens.",
      outcomes: (s) => [Object.keys(s.operands).length > 2 && valuesOf(nodeOf(s).operands[0], s)],
    },
  ],
});

export const normalized = step<"centred" | "deviation">({
  parts: ["centred", "deviation"],
  mistakes: [
    {
      name: "divided-by-variance",
      label: "divided by the variance",
      lesson: "It is divided by the variance. The spread is the square root of that.",
      outcomes: ({ operands, using }) => [using({ deviation: map(operands.deviation, (value) => value * value) })],
    },
  ],
});

export const scaled = step<"normalized" | "gain", "bias">({
  parts: ["normalized", "gain", "bias"],
  sentence: ({ example, unit, block }) =>
    `The normalized value of ${unit} in ${example}, times its gain${block.operands.bias ? ", plus its bias" : ""}.`,
  mistakes: [
    {
      name: "forgotten-gain",
      label: "forgotten gain",
      lesson: "The gain is forgotten. Each feature is multiplied by its own.",
      outcomes: ({ operands, using }) => [using({ gain: map(operands.gain, () => 1) })],
    },
    { ...FORGOTTEN_BIAS, lesson: "The bias is forgotten. Each feature is shifted by its own." },
  ],
});
