// Parts of a network that agree with the gradients, but not with their fellows. Each may be meant, or may be a slip.
import { shown } from "../../../core/number-display";
import { counted } from "../../../core/wording";
import { type Agreement } from "../../agreement/agreement";
import { errorsOf } from "../../agreement/objectives";
import { Program } from "../../agreement/program";
import { isClose } from "../../agreement/signatures";
import { groupedBy } from "../../cells/collections";
import { roundingOf } from "../../cells/edits";
import { inReadingOrder, offsetBetween, shifted } from "../../cells/geometry";
import { irregularitiesOf } from "../../diagnosis/irregularities";
import { type LooseEnd } from "../../result";
import { type Naming } from "../naming";

/** Two rates in one layer, where one is typed into the formula. Its biases may have their own, if that is typed too. */
export function unevenRates({ program, claims }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  const right = [...claims.keys()].filter((claim) => claims[claim].status === "right");
  const isTypedIn = (claim: number): boolean => !claims[claim].rates.some((node) => program.isCell(node));
  const lacking = right.filter((claim) => claims[claim].rates.length === 0);
  if (lacking.length > 0 && lacking.length < right.length)
    return [
      { cell: tape.cellOf(pass.results[lacking[0]]), reason: "has no rate, unlike other updates", isFault: false },
    ];
  const isMixed = new Set(right.map(isTypedIn)).size > 1;
  return [...groupedBy(right, (claim) => `${claims[claim].layer} ${isMixed || claims[claim].isBias}`).values()].flatMap(
    ([first, ...others]) => {
      const odd = others.find(
        (claim) => !isClose(claims[claim].rate, claims[first].rate) && (isTypedIn(claim) || isTypedIn(first)),
      );
      if (odd === undefined) return [];
      const reason = `has another rate than ${naming.node(pass.results[first])}, in the same layer`;
      return [{ cell: tape.cellOf(pass.results[odd]), reason, isFault: false }];
    },
  );
}

/** The one formula that rounds more coarsely than all the others. Agreement sees through rounding. */
export function coarseRounding({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, owners } = program;
  const rounded = (program.rounds ? program.cells : []).flatMap((cell) => {
    const digits = Number(roundingOf(tape.textOf(origins[cell]) ?? "")?.digits);
    return digits > 0 && owners[cell] !== -1 ? [{ cell: tape.cellOf(origins[cell]), digits }] : [];
  });
  const [least, ...others] = rounded.sort((a, b) => a.digits - b.digits);
  if (others.length < 3 || least.digits === others[0].digits || others[0].digits !== others.at(-1)?.digits) return [];
  return [
    {
      cell: least.cell,
      reason: `rounds to ${counted(least.digits, "place")}, where the others keep ${others[0].digits}`,
      isFault: false,
    },
  ];
}

/** What is unusual in the forward pass, and no gradient vouches for. An exercise may train only a few of its weights. */
export function unverifiedParts(agreement: Agreement): LooseEnd[] {
  const { program, forward, claims } = agreement;
  const factors = program.origins.flatMap((_, node) =>
    forward[node] && program.operation(node) === "*"
      ? [program.operands(node).map((factor) => program.source(factor))]
      : [],
  );
  const weighted = factors.filter((pair) => pair.some((factor) => program.kinds[factor] === "weight"));
  const unweighted = factors.filter((pair) =>
    pair.every((factor) => program.isCell(factor) && program.kinds[factor] !== "weight"),
  );
  if (unweighted.length > weighted.length || claims.length === 0) return [];
  return irregularitiesOf(agreement)
    .filter(({ isUnverifiable }) => isUnverifiable)
    .map(({ node, reason }) => ({ cell: program.cellTape.cellOf(program.origins[node]), reason, isFault: false }));
}

/** A weighted sum that leaves out the number after its weights. If that is a frozen bias, no gradient misses it. */
export function droppedBiases({ program, forward }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, origins } = program;
  const sums = program.cells.flatMap((cell) => {
    const reads = forward[cell] ? program.cellsRead(cell) : [];
    const weights = reads.filter((own) => program.isWeight(own)).map((read) => tape.cellOf(origins[read]));
    if (weights.length < 2 || program.operation(cell) !== "+") return [];
    return [
      {
        cell: tape.cellOf(origins[cell]),
        weights: weights.sort(inReadingOrder),
        others: reads.length - weights.length,
      },
    ];
  });
  const hasBiases = sums.some(({ weights, others }) => others === weights.length + 1);
  return sums.flatMap(({ cell, weights, others }): LooseEnd[] => {
    const [before, last] = weights.slice(-2);
    const step = offsetBetween(before, last);
    const next = shifted(last, step);
    const node = tape.nodeAt(next);
    const isSpare =
      others === weights.length &&
      tape.exists(next) &&
      typeof tape.graph.shown(next) === "number" &&
      (node === undefined || (tape.isTyped(tape.source(node)) && program.indexOf(node) === undefined));
    return isSpare && (hasBiases || inReadingOrder(shifted(next, step), cell) === 0)
      ? [{ cell, reason: `leaves out ${naming.place(next)}, which stands with its weights`, isFault: false }]
      : [];
  });
}

/** The factors that people drop from a gradient are a 2, and the number of outputs or of examples. */
export function unusualFactor({ program, objective, forward, claims, factor = 1 }: Agreement): LooseEnd[] {
  // A running average takes a share of each gradient, which shows only from the second iteration on.
  const count = errorsOf(program).filter(({ output }) => forward[output]).length;
  const second = program.pass.network.passes[1];
  const isPlain = claims.some(({ rule }) => rule?.isLinear === false)
    ? claims.every(({ rule }) => !rule || rule.gradient?.isOwnCell)
    : !(second && new Program(second).kinds.includes("state"));
  if (objective.kind !== "cells" || !isPlain || count === 0) return [];
  const isCount = (own: number): boolean => isClose(own, Math.round(own)) && count % Math.round(own) === 0;
  if ([1, 2, 0.5].some((two) => isCount(two * Math.abs(factor)) || isCount(two / Math.abs(factor)))) return [];
  const reason = `has slopes that are ${shown(1 / Math.abs(factor))} times the gradients`;
  return [{ cell: program.cellTape.cellOf(objective.cells[0]), reason, isFault: false }];
}
