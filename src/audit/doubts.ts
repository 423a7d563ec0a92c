// Tells a network from a sheet that only resembles one, and says when one is beyond the audit.
import { cellAddress } from "../core/cells";
import { cellsOf } from "../formulas/workbook-snapshot";
import { isActivation } from "./activations";
import type { Correction } from "./corrections";
import { nodeOfReference } from "./findings";
import { isFault, momentumShares, replayOf } from "./judge";
import { cellLabelOf } from "./labels";
import type { LossTerm } from "./losses";
import { listed, type Naming } from "./naming";
import { groupedBy, type HandBuiltNetwork } from "./passes";
import type { Review } from "./review";
import { falseTotals } from "./totals";

const NONE = new Map<number, number>();

export function hasActivation({
  training: { tape, varies, losses },
  passes: [{ forward, terms }],
}: Pick<HandBuiltNetwork, "training" | "passes">): boolean {
  return losses.isStep(terms[0].output) || [...forward].some((node) => varies(node) && isActivation(tape, node));
}

/**
 * Whether the forward pass multiplies a weight by a cell. This rules out running balances and smoothed forecasts, whose
 * formulas also look like updates.
 */
export function weighsSomething({ training: { tape }, passes: [{ forward, claims }] }: HandBuiltNetwork): boolean {
  const weights = new Set(claims.map(({ weight }) => weight));
  return [...forward].some((node) => {
    const operands = tape.operands(node);
    return (
      tape.operation(node) === "*" &&
      operands.some((own) => weights.has(tape.source(own))) &&
      !operands.some((own) => tape.isLiteral(own))
    );
  });
}

/** Why the slopes that the tape gives might not be those of the sheet. */
export function doubtAboutFormulas(network: HandBuiltNetwork, naming: Naming): string | undefined {
  const { tape, varies, owners, losses } = network.training;
  const { graph, recording } = tape;
  const passes = new Set(network.passes);
  const isOurs = (node: number | undefined): boolean => node !== undefined && passes.has(owners.get(node) as never);
  for (const { cell, reason } of recording.unsupported) {
    const node = tape.nodeAt(cell);
    const isRead =
      node !== undefined &&
      [...tape.descendants([node], (user) => !varies(user))].some((own) => tape.usersOf(own).some(isOurs));
    const reads = (): boolean =>
      graph
        .precedents(cell)
        .some((area) => cellsOf(graph.clipped(area)).some((read) => varies(tape.nodeAt(read) ?? -1)));
    if (isRead && (graph.readingOf(cell).isOpen || reads())) return `the formula in ${naming.address(cell)} ${reason}`;
  }
  const stale = recording.mismatches.find(
    (cell) =>
      isOurs(tape.nodeAt(cell)) &&
      typeof graph.shown(cell) === "number" &&
      Number.isFinite(tape.value(tape.nodeAt(cell) as number)),
  );
  // Spreadsheet engines round halves differently, so a mismatch at a ROUND explains the mismatches after it.
  const isRounded = recording.mismatches.some((cell) => tape.operation(tape.nodeAt(cell) ?? 0) === "ROUND");
  if (stale && !isRounded)
    return `${naming.address(stale)} does not show what its formula gives. Calculate the workbook again, and save it`;

  const replay = replayOf(network, network.passes[0], 0, NONE);
  const working = replay.order.filter((node) => replay.live.has(node) && !replay.forwardNodes.has(node));
  const isRoot = (node: number): boolean =>
    tape.operation(node) === "SQRT" || (tape.operation(node) === "^" && tape.value(tape.operands(node)[1]) === 0.5);
  if (working.some(isRoot))
    return "its updates divide by a square root, as Adam's and RMSprop's do, and only plain steps and momentum are understood";
  const isDifferenced = replay.pass.claims.every(({ result }) =>
    tape.reaches(
      [result],
      (node) => losses.terms.has(node) && !replay.forwardNodes.has(node) && replay.live.has(node),
      result - 5000,
    ),
  );
  return isDifferenced
    ? "its gradients are made from losses, as finite differences are, and so are not exact slopes"
    : undefined;
}

/**
 * When no loss was recognised, a cell that still seems meant as one: it has a loss's label, and halves or squares
 * something.
 */
function oddLoss({ training, passes: [pass] }: HandBuiltNetwork, objective: number): number | undefined {
  const { tape, owners, isWeight } = training;
  if (pass.objectives[objective].kind === "cells" || pass.terms[0].kind !== "error") return undefined;
  const isSpare = (node: number): boolean => !owners.has(node) && !isWeight(node);
  const starts = pass.terms.flatMap(({ node, output }) => [node, output]);
  const isHalfOrTwo = (node: number): boolean => tape.isLiteral(node) && [0.5, 2].includes(tape.value(node));
  const isRounding = (node: number): boolean => /^[<=>]|ROUND/.test(tape.operation(node));
  return [...tape.descendants(starts, isSpare)].find((node) => {
    const label = isSpare(node) && tape.isCell(node) ? cellLabelOf(tape.graph, tape.cellOf(node)) : undefined;
    if (!/^E_?(\d|t|$)|total|loss|cost|[ms]se/i.test(label ?? "")) return false;
    const steps = [...tape.ancestors([node], (other) => !isSpare(other) || !training.varies(other))];
    return steps.some(isHalfOrTwo) && !steps.some(isRounding);
  });
}

/** Two squared errors in the loss that measure one output against different targets. */
function twiceMeasured({ training: { tape }, passes: [{ terms, forward }] }: HandBuiltNetwork): LossTerm[] | undefined {
  const squares = terms.filter(({ kind, node }) => kind === "square" && forward.has(node));
  return [...groupedBy(squares, ({ output }) => output).values()].find(
    (alike) => new Set(alike.map(({ target }) => tape.source(target as number))).size > 1 && alike.length === 2,
  );
}

/**
 * A loss that measures one output twice probably reads the wrong one. Slopes can be made to agree with it by rewriting
 * the total or the backward pass, or by giving both errors one target, but none of these is what its author meant.
 */
export function keepsDoubtfulLoss({ corrections: { network, list } }: Review): boolean {
  const twice = twiceMeasured(network);
  if (!twice) return false;
  const { tape } = network.training;
  const targets = twice.map(({ target }) => tape.source(target as number));
  const placeOf = (node: number): string => `${tape.cellOf(node).sheet}!${cellAddress(tape.cellOf(node))}`;
  const behind = new Set(
    [
      ...tape.ancestors(
        twice.map(({ node }) => node),
        (node) => node === twice[0].output,
      ),
    ].map(placeOf),
  );
  const swapsTargets = (change: Correction["changes"][number]): boolean =>
    change.kind === "reference" &&
    [change.from, change.to].every((text) => targets.includes(nodeOfReference(network, text, change.at) ?? NaN));
  return list.every(({ cell, changes }) => !behind.has(placeOf(cell)) || changes.some(swapsTargets));
}

/** Why a review that found no fault still proves nothing. */
export function doubtAboutReview({ corrections, convention, outcomes }: Review, naming: Naming): string | undefined {
  const all = [...outcomes.values()].flat();
  if (all.some(isFault)) return "its updates do not follow the slopes of the loss that was found";
  if (!all.includes("right")) return "every slope of its loss is 0 or an error, so no gradient could be tested";
  const { network } = corrections;
  const odd = oddLoss(network, convention.objective) ?? falseTotals(corrections).at(0)?.cell;
  if (odd !== undefined)
    return `${naming.node(odd)} seems meant as the loss, but is no sum of squared errors or of logarithms`;
  const twice = twiceMeasured(network);
  if (twice)
    return `${listed(twice.map(({ node }) => naming.node(node)))} both measure ${naming.node(twice[0].output)}, against different targets`;
  const shares = momentumShares(
    replayOf(network, network.passes[network.passes.length - 1], convention.objective, NONE),
  );
  return new Set(shares.filter((share) => share !== undefined).map((share) => share.toPrecision(3))).size > 1
    ? "its updates carry something over from earlier iterations that is not plain momentum"
    : undefined;
}
