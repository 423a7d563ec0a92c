// Says what was taken for the loss, the weights and the rate, and which conventions were allowed for.
import { shown } from "../core/number-display";
import { mostCommon } from "../core/statistics";
import { counted } from "../core/wording";
import { inReadingOrder } from "./cell-tape";
import { momentumShares, replayOf } from "./judge";
import { listed, type Naming } from "./naming";
import { forwardOf } from "./passes";
import type { Replay } from "./replay";
import type { NetworkParts } from "./result";
import type { Review } from "./review";

function lossNote({ objective, training: { losses } }: Replay, naming: Naming): string {
  if (objective.kind === "cells") {
    const names = objective.nodes.map((node) => naming.node(node));
    return `The loss is ${names.length > 1 ? "the sum of " : ""}${listed(names)}.`;
  }
  const [{ output, target }] = objective.errors;
  const errors = `${naming.node(output)} against ${naming.node(target)}${objective.errors.length > 1 ? ", and the like" : ""}`;
  if (losses.isStep(output))
    return `The output is a threshold, which has no slope, so the updates are held to the perceptron rule, for ${errors}.`;
  return `The loss is taken to be ${objective.kind === "squared" ? "half the squared error" : "the cross-entropy"} of ${errors}, as no cell holds it.`;
}

function factorNote(factor: number, outputs: number): string {
  const size = Math.abs(factor);
  const cause =
    size === 1
      ? "the way downhill for the slope"
      : size === 0.5
        ? "as when the 2 of a square is dropped"
        : [size, 1 / size].some((ratio) => [0.5, 1, 2].includes(ratio / outputs)) && outputs > 1
          ? "as with a sum for a mean, or a mean for a sum"
          : "which only rescales the rate";
  return `Every gradient is ${shown(factor)} times the true slope, ${cause}. That is a convention, and it passes.`;
}

/** Numbers that the forward pass adds to a weighted sum, or multiplies a unit by, and that nothing updates. */
function frozenCells(replay: Replay): number[] {
  const { training, pass, live } = replay;
  const { tape, varies } = training;
  const isFixed = (node: number): boolean => tape.isCell(node) && !varies(node);
  const frozen = [
    ...forwardOf(
      training,
      pass.terms.flatMap(({ output, kind }) => (kind === "chosen" ? [] : output)),
    ),
  ].flatMap((node) => {
    const [operation, operands] = [tape.operation(node), tape.operands(node)];
    if (!live.has(node) || (operation !== "+" && operation !== "*")) return [];
    return operation === "*" && operands.some((operand) => pass.weights.has(tape.source(operand)))
      ? []
      : operands.filter(isFixed);
  });
  return [...new Set(frozen.map((node) => tape.source(node)))].sort((a, b) =>
    inReadingOrder(tape.cellOf(a), tape.cellOf(b)),
  );
}

export function describe(review: Review, naming: Naming): { parts: NetworkParts; notes: string[] } {
  const { corrections, convention, outcomes } = review;
  const { network } = corrections;
  const { passes, training } = network;
  const [first, later] = [passes[0], passes[Math.min(2, passes.length - 1)]].map((pass) =>
    replayOf(network, pass, convention.objective, corrections.replacementsOf(pass)),
  );
  const { claims, terms } = first.pass;
  const updates = claims[0].kind === "update";
  const rates = [
    ...new Map(
      first.steps.filter(({ hasRate }) => hasRate).map((step) => [step.rateCell ?? `${step.rate}`, step]),
    ).values(),
  ];
  const parts: NetworkParts = {
    loss:
      first.objective.kind === "cells" && first.objective.nodes.length === 1
        ? naming.address(training.tape.cellOf(first.objective.nodes[0]))
        : undefined,
    weights: naming.ranges(claims.map(({ weight }) => weight)),
    rate:
      rates
        .map(({ rate, rateCell }) =>
          rateCell === undefined ? shown(rate) : naming.address(training.tape.cellOf(rateCell)),
        )
        .join(",") || undefined,
    iterations: updates ? passes.length : 0,
  };
  const rateNames = rates.map(({ rate, rateCell }) =>
    rateCell === undefined ? shown(rate) : `in ${naming.address(training.tape.cellOf(rateCell))}`,
  );
  const notes = [lossNote(first, naming), `The weights are ${parts.weights}.`];
  if (rates.length > 0 && convention.usesRates)
    notes.push(`The ${rates.length > 1 ? "rates are" : "rate is"} ${listed(rateNames)}.`);
  if (!updates) notes.push("It is one pass, with gradients and no updates.");
  if ((convention.factor ?? 1) !== 1)
    notes.push(factorNote(convention.factor as number, new Set(terms.map(({ output }) => output)).size));
  const frozen = updates ? frozenCells(first) : [];
  if (frozen.length > 0)
    notes.push(
      `${listed(frozen.map((node) => naming.node(node)))} ${frozen.length > 1 ? "are" : "is"} never updated. Frozen biases are a convention, and they pass.`,
    );
  if (later.steps.some(({ momentum }) => momentum !== 0)) {
    const share = mostCommon(momentumShares(later).filter((own) => own !== undefined));
    notes.push(
      `The updates have momentum${share === undefined ? ", whose size was not checked" : ` of ${shown(share)}`}. That is a convention, and it passes.`,
    );
  }
  if (first.steps.some(({ decay }) => decay > 0))
    notes.push("The updates shrink the weights, as weight decay does. That is a convention, and it passes.");
  if (first.rounds) notes.push("The formulas were judged without their rounding.");
  const [base] = first.meantAsE;
  if (base !== undefined) notes.push(`${training.tape.value(base)} was taken to mean e.`);
  const skipped = passes.filter((pass) => !outcomes.has(pass)).length;
  if (skipped > 0)
    notes.push(
      `${counted(skipped, "iteration")} could not be judged, for an error or a typed number in ${skipped > 1 ? "them" : "it"}.`,
    );
  return { parts, notes };
}
