// The output's error, and the loss.
import { shown, term } from "../../../core/number-display";
import { is, type Labelled } from "../../../network/graph/node";
import { TOTAL } from "../../../network/graph/operations/reduce";
import { seriesText } from "../../../network/graph/text";
import { isTextbook } from "../../../network/notation";
import type { Subject } from "../block";
import { REDUCTION_MISTAKES, scaledBy, SIGN_REVERSED } from "../common-mistakes";
import type { OperandReader } from "../operand-reader";
import { step } from "./step";

export const outputError = step<"target" | "output", "tokens">({
  parts: ({ label: { name } }) => (name === "output" ? name : name === "target_tokens" ? "tokens" : "target"),
  caption: () => "How far off each output is",
  sentence: ({ example, unit, design, block }) =>
    `How far ${unit} ${isTextbook(design) ? "is above" : "falls short of"} its target in ${example}` +
    (block.operands.tokens ? ", or 0 if that step has no target." : "."),
  reason: () =>
    "The forward pass has given an answer, so at last it can be compared with the target. The way back starts here.",
  mistakes: [SIGN_REVERSED],
});

function isAfter({ block }: Subject): boolean {
  return block.name === "loss_new";
}

const FORGOTTEN_HALF = { name: "forgotten-half", label: "forgotten half" };
export const FORGOTTEN_DECAY = { name: "forgotten-decay", label: "forgotten weight decay" };

type LossPart = "error" | "target" | "sums" | "maxima" | "totals" | "count";

function lossPart({ label: { kind, name } }: Labelled): LossPart {
  if (kind === "sums" || kind === "maxima" || kind === "totals") return kind;
  return kind === "outputError" ? "error" : name === "target_count" ? "count" : "target";
}

/** −Σ target × ln(output), without the terms whose target is 0. */
function crossEntropyTerms(read: OperandReader<LossPart>): string {
  const [target, sums] = [read.all("target"), read.all("sums")];
  const [maxima, totals] = read.has("totals") ? [read.all("maxima"), read.all("totals")] : [];
  const termOf = (share: number, output: string): string[] => (share === 0 ? [] : [`${term(share)} × ln(${output})`]);
  const terms = target.flatMap((row, i) =>
    row.flatMap((share, j) =>
      maxima && totals
        ? termOf(share, `exp(${term(sums[i][j] - maxima[i][0])}) / ${shown(totals[i][0])}`)
        : [...termOf(share, `sigmoid(${shown(sums[i][j])})`), ...termOf(1 - share, `sigmoid(${shown(-sums[i][j])})`)],
    ),
  );
  return `−(${seriesText(terms, " + ", "maths")})`;
}

export const loss = step<never, LossPart>({
  parts: lossPart,
  caption: (subject) =>
    isAfter(subject)
      ? "The loss under the updated weights"
      : subject.design.loss === "squared"
        ? "All the errors as one number"
        : "Cross-entropy, from the sums",
  sentence: (subject) =>
    isAfter(subject)
      ? "The loss under the updated weights. If the rate is small enough, it is lower than before."
      : `The loss: one number for how wrong the network is over ${subject.design.batchSize ? "this batch" : "all the rows"}. Training tries to make it small.`,
  reason: (subject) =>
    isAfter(subject)
      ? "Last, the rows go forward again through the updated weights, in the supporting blocks. A lower loss shows that the step helped."
      : "With every output known, we can measure how wrong the network is. All that follows is a way to make this number smaller.",
  format: "general",
  working: (node, read) => (is(node, TOTAL) && read.has("sums") ? crossEntropyTerms(read) : undefined),
  mistakes: [
    ...REDUCTION_MISTAKES,
    {
      ...FORGOTTEN_HALF,
      lesson: "The half is forgotten. The loss is half the squared errors, so that the 2 in its slope cancels.",
      outcomes: (s) => [s.design.loss === "squared" && scaledBy(s, 2)],
      shownBy: ({ formula }) => formula !== "" && !/\/\s*2|0?\.5/.test(formula),
    },
  ],
});

export const penalty = step({
  caption: () => "What the weights' size costs",
  sentence: () => "The penalty: half the weight decay, times the sum of the squared weights. Biases cost nothing.",
  reason: () => "Weight decay charges for the size of the weights, whatever the rows say.",
  format: "general",
  mistakes: [
    {
      ...FORGOTTEN_HALF,
      lesson: "The half is forgotten. With it, the penalty's slope is just the decay times the weight.",
      outcomes: (s) => [scaledBy(s, 2)],
    },
  ],
});

export const penalisedLoss = step<"loss" | "penalty">({
  parts: ["loss", "penalty"],
  caption: (subject) =>
    isAfter(subject) ? "The loss under the updated weights" : "The errors and the penalty together",
  sentence: () => "The loss that training lowers: how wrong the outputs are, plus the penalty on large weights.",
  reason: (subject) =>
    isAfter(subject)
      ? "Last, the loss is worked out again with the updated weights. A lower one shows that the step helped."
      : "Training lowers the two together, so a weight stays large only if the rows need it to.",
  format: "general",
  mistakes: [
    { ...FORGOTTEN_DECAY, lesson: "The penalty is left out of the loss.", outcomes: ({ operands }) => [operands.loss] },
  ],
});
