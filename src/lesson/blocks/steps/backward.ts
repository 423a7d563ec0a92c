// The steps of the backward pass. A delta is the summed loss's derivative with respect to a weighted sum, or in the
// walkthrough's notation, minus that.
import { combine, map, type Matrix, transpose } from "../../../core/matrix";
import { FUNCTIONS } from "../../../network/graph/functions";
import type { Node } from "../../../network/graph/node";
import { isOperator } from "../../../network/graph/operations/elementwise";
import { newName } from "../../../network/layers/names";
import { isTextbook } from "../../../network/notation";
import type { CellSubject, Subject, Suspect } from "../block";
import { FORGOTTEN_SLOPE, isSquare, RATE_TWICE, SIGN_REVERSED, SLOPE_OF_SUM } from "../common-mistakes";
import { activationIn, masking } from "./forward";
import { mention, nodeOf, step, valuesOf } from "./step";

function deltaCaption({ design }: Subject): string {
  return isTextbook(design) ? "The gradient at each sum" : "Which way each sum should move";
}

/** What a backward cell says of the forward value that it belongs to. */
export function pullOn(value: string, { design, example }: CellSubject): string {
  const loss = design.reduction === "mean" ? "the loss, before it is averaged," : "the loss";
  return isTextbook(design)
    ? `How fast ${loss} rises with ${value} in ${example}`
    : `Which way, and how much, ${value} in ${example} should move to lower the loss`;
}

/** What the slope's formula gives when it is put on the weighted sums. */
function slopesOfSums(slope: Node, sums: Matrix | undefined): Matrix | undefined {
  const { derivative } = FUNCTIONS[activationIn({ block: { node: slope } as Subject["block"] })];
  return sums && derivative && map(sums, derivative.value);
}

export const slope = step<"activations">({
  parts: ["activations"],
  caption: () => "How fast it moves with its sum",
  sentence: ({ example, unit }) =>
    `How fast ${unit} changes when its weighted sum changes, in ${example}. Near 0, it can hardly learn.`,
  reason: ({ layer }) =>
    `The weights of ${layer} act on its sums, not on its activations. So we need to know how fast each activation follows its sum.`,
  format: "decimals",
  mistakes: [{ ...SLOPE_OF_SUM, outcomes: (s) => [slopesOfSums(nodeOf(s), s.upstream("activations", "sums"))] }],
});

export const delta = step<"error" | "slope">({
  parts: ["error", "slope"],
  caption: deltaCaption,
  sentence: (cell) => `${pullOn(`the weighted sum of ${cell.unit}`, cell)}.`,
  reason: ({ layer, design, block }) =>
    isTextbook(design)
      ? `${block.operands.error} says how fast the loss follows the activations of ${layer}, and the slope how fast those follow the sums. By the chain rule, the two are multiplied.`
      : `The error says how the activations of ${layer} should change, and the slope links them to the sums. Together they say how each sum should change.`,
  mistakes: [
    SIGN_REVERSED,
    {
      ...SLOPE_OF_SUM,
      outcomes: (s) => {
        const slope = slopesOfSums(nodeOf(s).operands[1], s.upstream("slope", "activations", "sums"));
        return [slope && s.using({ slope })];
      },
    },
    FORGOTTEN_SLOPE,
    RATE_TWICE,
  ],
});

/** For an output whose slope plays no part. */
export const errorAsDelta = step<"error">({
  parts: ["error"],
  caption: deltaCaption,
  sentence: (cell) =>
    cell.design.loss === "squared"
      ? `The error of ${cell.unit} in ${cell.example}, unchanged, because the perceptron rule uses no slope.`
      : `${pullOn(`the weighted sum of ${cell.unit}`, cell)}. It is just the error, because cross-entropy cancels the output's slope.`,
  reason: () => "This output needs no slope, so its error goes back to the sums as it is.",
  mistakes: [SIGN_REVERSED, RATE_TWICE],
});

export const throughWeights = step<"delta" | "weights">({
  parts: ["delta", "weights"],
  caption: () => "Each unit's share of the blame",
  sentence: (cell) =>
    isTextbook(cell.design)
      ? `${pullOn(cell.unit, cell)}: the ${cell.block.operands.delta} of each unit that it fed, times the weight between them, added up.`
      : `The share of the blame that ${cell.unit} takes for ${cell.example}: the delta of each unit that it fed, times the weight between them, added up.`,
  reason: (subject) =>
    `There is no target for ${sourceOf(subject)}. But now that ${subject.block.operands.delta} is known, it can be sent back along the same weights that the values went forward by.`,
  mistakes: [
    SIGN_REVERSED,
    {
      name: "needless-transpose",
      label: "needless transpose",
      lesson: "The weights are transposed, but on the way back they are used as they stand.",
      outcomes: ({ operands: { weights }, using }) => [isSquare(weights) && using({ weights: transpose(weights) })],
    },
    FORGOTTEN_SLOPE,
    {
      name: "updated-weights-in-backward-pass",
      label: "updated weights in the backward pass",
      lesson: "The updated weights are used. The error goes back through the weights that made it: the old ones.",
      outcomes: ({ block, valuesOf, using }) => {
        const weights = valuesOf(newName(block.operands.weights));
        return [weights && using({ weights })];
      },
    },
  ],
});

export const throughMask = masking(
  {
    caption: () => "A dropped unit takes no blame",
    sentence: ({ example, unit }) =>
      `The blame that ${unit} takes for ${example}: none if it was dropped, or else scaled as its output was.`,
    reason: () => "The error goes back through the same mask, since what was dropped had no part in the answer.",
  },
  "The mask is forgotten on the way back. A unit that was dropped had no part in the error.",
);

/** The blocks that the error came back through: "a, b and c". */
function usersOf(subject: Subject): string {
  const names = new Set(nodeOf(subject).label.adjoint?.through?.map(({ label }) => mention(label?.name ?? "")));
  return [...names].join(", ").replace(/, (?!.*, )/, " and ");
}

function sourceOf(subject: Subject): string {
  const { name, adjoint } = nodeOf(subject).label;
  // A gate's sums are no block of their own.
  return adjoint?.of.label ? mention(adjoint.of.label.name) : `the sums of ${mention(name.replace(/^delta_/, ""))}`;
}

export function errorSentence(cell: CellSubject): string {
  return `${pullOn(`this cell of ${sourceOf(cell)}`, cell)}.`;
}

/** Any other error, by the chain rule. */
export const chained = step({
  caption: (subject) =>
    nodeOf(subject).label.adjoint?.role === "delta" ? deltaCaption(subject) : "Its share of the blame",
  sentence: errorSentence,
  reason: (subject) =>
    `By the chain rule, the error of ${usersOf(subject)} comes back to ${sourceOf(subject)}, times how fast the one follows the other.`,
  mistakes: [SIGN_REVERSED],
});

function pathsOf(suspect: Suspect): Matrix[] {
  const terms = (node: Node): Node[] =>
    isOperator(node, "add") && (node === nodeOf(suspect) || !node.label) ? node.operands.flatMap(terms) : [node];
  return terms(nodeOf(suspect)).map((term) => valuesOf(term, suspect));
}

/** The error of a block that is used more than once. */
export const manyPaths = step<string>({
  caption: () => "The blame from each of its uses, added",
  sentence: (cell) =>
    `The share of the blame that ${cell.unit} takes for ${cell.example}, added over its uses in ${usersOf(cell)}.`,
  reason: (subject) =>
    `${sourceOf(subject)} went into ${usersOf(subject)}, so its error comes back along each of those paths.`,
  mistakes: [
    SIGN_REVERSED,
    {
      name: "forgotten-path",
      label: "a path left out",
      lesson:
        "A path is left out. A block that is used more than once takes the error from every use, and they are added.",
      outcomes: (s) => pathsOf(s).flatMap((path) => [combine(s.expected, path, (all, one) => all - one), path]),
    },
  ],
});

export const throughNormalization = step<"error" | "shift" | "normalized" | "stretch" | "deviation">({
  ...chained,
  parts: ["error", "shift", "normalized", "stretch", "deviation"],
  caption: () => "The way back through normalization",
  reason: () =>
    "What is left of the error, without the parts that only shift or stretch a row, is divided by the same spread.",
  mistakes: [
    SIGN_REVERSED,
    {
      name: "statistics-held-fixed",
      label: "mean and spread taken as fixed",
      lesson:
        "The mean or the spread is treated as a constant. Each value moves both, so their parts of the error are taken off.",
      outcomes: ({ operands, using }) => {
        const [shift, stretch] = [operands.shift, operands.stretch].map((values) => map(values, () => 0));
        return [using({ shift, stretch }), using({ shift }), using({ stretch })];
      },
    },
  ],
});
