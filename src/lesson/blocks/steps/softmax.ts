// Softmax, forward and back.
import { combine, map } from "../../../core/matrix";
import { FORGOTTEN_ACTIVATION, SIGN_REVERSED } from "../common-mistakes";
import { pullOn } from "./backward";
import { step } from "./step";

export const maxima = step<"sums">({
  parts: ["sums"],
  caption: () => "Each row's largest sum",
  sentence: ({ example }) =>
    `The largest sum that counts in ${example}. Taking it from all of them changes no share, and stops EXP from overflowing.`,
  reason: () => "Softmax starts by finding each row's largest sum, so that the next step cannot overflow.",
});

export const powers = step<"sums" | "maxima", "mask">({
  parts: ["sums", "maxima", "mask"],
  caption: ({ block }) => (block.operands.mask ? "0 where it may not look" : "Shifted so as not to overflow"),
  sentence: ({ block, example }) =>
    block.operands.mask
      ? "The power of e for one score, or 0 if the mask forbids it: as if that score were −∞."
      : `e to the power of this sum, less the largest in ${example}. It is always positive.`,
  reason: ({ block }) =>
    block.operands.mask
      ? "Each score becomes a power of e, but a masked one becomes 0, so that it gets no attention at all."
      : "Each sum, less that largest one, becomes a power of e. Now all are positive, and none is above 1.",
  format: "decimals",
  mistakes: [
    {
      name: "forgotten-causal-mask",
      label: "forgotten mask",
      lesson: "The causal mask is forgotten, so a step can look at later ones.",
      outcomes: ({ operands: { mask }, using }) => [mask && using({ mask: map(mask, () => 1) })],
    },
    {
      name: "mask-times-score",
      label: "score masked to 0",
      lesson:
        "A masked score is set to 0, but exp(0) is 1, so it still gets attention. It is the power that must be 0.",
      outcomes: ({ operands: { sums, mask }, using }) => [
        mask && using({ sums: combine(sums, mask, (score, allowed) => score * allowed), mask: map(mask, () => 1) }),
      ],
    },
  ],
});

export const totals = step<"powers">({
  parts: ["powers"],
  caption: () => "Each row's total",
  sentence: ({ example }) => `The total of the powers in ${example}, which softmax shares out.`,
  reason: () => "The powers are added along each row, ready to be shared out.",
  format: "decimals",
});

export const softmax = step<"powers" | "totals">({
  parts: ["powers", "totals"],
  caption: () => "Each class's probability",
  sentence: ({ example, unit }) =>
    `The probability that ${unit} is the class of ${example}: its share of that row's total.`,
  reason: () => "Dividing by the total turns each row into probabilities. That gives the network's answer.",
  format: "decimals",
  mistakes: [{ ...FORGOTTEN_ACTIVATION, outcomes: ({ upstream }) => [upstream("powers", "sums")] }],
});

export const softmaxDelta = step<"shares" | "error" | "means">({
  parts: ["shares", "error", "means"],
  caption: () => "The way back through softmax",
  sentence: (cell) =>
    `${pullOn("this score", cell)}: its share of the attention, times how far its error is above the row's average.`,
  reason: () =>
    "Every score in a row affects all of that row's attention. This is softmax's slope, with all of that counted.",
  mistakes: [
    SIGN_REVERSED,
    {
      name: "softmax-cell-by-cell",
      label: "softmax taken cell by cell",
      lesson:
        "Softmax is treated as if each cell stood alone. A score moves its whole row, so the row's average error must be taken off.",
      outcomes: ({ operands: { shares, error } }) => [
        combine(shares, error, (share, own) => share * own),
        combine(shares, error, (share, own) => share * (1 - share) * own),
      ],
    },
  ],
});
