// Says what was taken for the loss, the weights and the rate, and which conventions were allowed for.
import { shown } from "../../core/number-display";
import { type Agreement } from "../agreement/agreement";
import { errorsOf } from "../agreement/objectives";
import { isClose } from "../agreement/signatures";
import { decayOf, hasMomentum } from "../agreement/update-rule";
import { groupedBy } from "../cells/collections";
import { inReadingOrder } from "../cells/geometry";
import { type NetworkParts } from "../result";
import { type Examination } from "../review/examination";
import { namesOf } from "./findings";
import { listed, type Naming } from "./naming";

function lossNote({ program, objective }: Agreement, naming: Naming): string {
  if (objective.kind === "cells")
    return `The loss is ${objective.cells.length > 1 ? "the sum of " : ""}${namesOf(naming, objective.cells)}.`;
  const [first, ...others] = errorsOf(program);
  const [output, target] = [first.output, first.target].map((node) =>
    program.kinds[node] === "literal"
      ? shown(program.tape.values[node])
      : `${program.isCell(node) ? "" : "the prediction in "}${naming.node(program.origins[node])}`,
  );
  const errors = `${output} against ${target}${others.length > 0 ? ", and the like" : ""}`;
  if (objective.kind.startsWith("perceptron"))
    return `The output is a threshold, which has no slope, so the updates are held to the perceptron rule, for ${errors}.`;
  return `The loss is taken to be ${objective.kind === "squared" ? "the squared error" : "the cross-entropy"} of ${errors}, as no cell was found that holds it.`;
}

/** Whether the gradients are a multiple of the true ones. A number in an update may be a part of the gradient or of the rule. */
function isRescaled({ program, claims, factor = 1 }: Agreement): boolean {
  const { rule, rates = [] } = claims.find(({ status }) => status === "right") ?? {};
  const hasExactCell =
    !!rule?.gradient && program.isCell(rule.gradient.node) && isClose(Math.abs(rule.gradient.scale), 1);
  const hasExactStep = rates.some(
    (rate) => program.isCell(rate) && isClose(program.value(rate), Math.abs(rule?.gain ?? 0)),
  );
  return !isClose(Math.abs(factor), 1) && !hasExactCell && !hasExactStep;
}

function factorNote(size: number): string {
  const cause = isClose(size, 0.5) ? "as when the 2 of a square is dropped" : "which only rescales the rate";
  return `Every gradient is ${shown(size)} times the true slope, ${cause}. That is a convention, and it passes.`;
}

/** Numbers that the forward pass adds to a weighted sum, or multiplies a unit by, and that nothing updates. */
function frozenCells({ program, forward }: Agreement): number[] {
  const beforeOutputs = program.upstreamOf(errorsOf(program).map(({ output }) => output));
  const isTrainable = (user: number): boolean =>
    !!forward[user] &&
    !!beforeOutputs[user] &&
    program.varies[user] &&
    (program.operation(user) === "+" ||
      (program.operation(user) === "*" && !program.operands(user).some((other) => program.isWeight(other))));
  const frozen = program.origins.filter(
    (_, node) => program.kinds[node] === "data" && program.users(node).some(isTrainable),
  );
  return frozen.sort((a, b) => inReadingOrder(program.cellTape.cellOf(a), program.cellTape.cellOf(b)));
}

function ruleNotes({ claims }: Agreement): string[] {
  const rules = claims.flatMap(({ status, rule }) => (status === "right" && rule ? rule : []));
  const [moving] = rules.filter(hasMomentum);
  const notes = [];
  if (rules.some(({ isLinear }) => !isLinear))
    notes.push("The steps are rescaled or clipped, as in Adam. The constants of that rule were not judged.");
  else if (moving) notes.push("The updates have momentum. That is a convention, and it passes.");
  if (rules.some((rule) => decayOf(rule) > 1e-12))
    notes.push("The updates shrink the weights, as weight decay does. That is a convention, and it passes.");
  return notes;
}

/** What a verdict of sound says nothing about. */
export function unjudgedNotes({ network, first, confirmed }: Examination, naming: Naming): string[] {
  const { tape, passes, kind, chosen } = network;
  const losses = first?.objective.kind === "cells" ? first.objective.cells : [];
  const judged = tape.upstreamOf([...passes.flatMap(({ results }) => results), ...losses]);
  const unread = (first?.program.pass.cells ?? []).filter((cell) => !judged[tape.source(cell)]);
  unread.sort((a, b) => inReadingOrder(tape.cellOf(a), tape.cellOf(b)));
  // The first cell of a filled formula stands for its copies.
  const asides = [...groupedBy(unread, (cell) => tape.formulaOf(cell)).values()].map(([cell]) => cell);
  const idle = passes[0].weights.filter((_, claim) => !confirmed.has(claim) && chosen?.has(claim) !== false);
  const notes = [];
  if (asides.length > 0)
    notes.push(
      `Not judged, as ${asides.length > 1 ? "they feed" : "it feeds"} neither the loss nor any ${kind}: ${namesOf(naming, asides)}.`,
    );
  if (idle.length > 0)
    notes.push(
      `The slope for ${namesOf(naming, idle)} was 0 wherever it was tried, so a wrong ${kind} could not show.`,
    );
  return notes;
}

export function describe(
  { network, first, latest, diagnosis }: Examination,
  naming: Naming,
): { parts: NetworkParts; notes: string[] } {
  const { tape, passes, kind, chosen, copies } = network;
  const agreement = diagnosis?.before.program.pass.index === 0 ? diagnosis.after : first;
  const weights = naming.ranges(passes[0].weights.filter((_, claim) => chosen?.has(claim) !== false));
  const iterations = kind === "update" ? passes.length : 0;
  if (!agreement) return { parts: { weights, iterations }, notes: [`The weights are ${weights}.`] };
  const { program, objective, claims, factor } = agreement;
  const rateNodes = claims
    .filter(({ status }) => status === "right")
    .flatMap(({ rates }) => {
      const cells = rates
        .flatMap((node) => [node, ...program.operands(node)])
        .filter((node) => program.kinds[node] === "data");
      return (cells.length > 0 ? cells : rates).slice(0, 1);
    });
  const rates = [
    ...new Set(
      rateNodes.map((node) =>
        program.isCell(node) ? naming.address(tape.cellOf(program.origins[node])) : shown(program.probes[0][node]),
      ),
    ),
  ];
  const loss =
    objective.kind === "cells" && objective.cells.length === 1
      ? naming.address(tape.cellOf(objective.cells[0]))
      : undefined;
  const notes = [lossNote(agreement, naming), `The weights are ${weights}.`];
  if (rates.length > 0)
    notes.push(
      `The ${rates.length > 1 ? "rates are" : "rate is"} ${listed(rates.map((rate) => (/[A-Z]\d/.test(rate) ? `in ${rate}` : rate)))}.`,
    );
  if (kind === "gradient") notes.push("It is one pass, with gradients and no updates.");
  if (kind === "gradient" && factor !== undefined && factor < 0)
    notes.push("The gradients have the opposite sign to the true slopes. That is a convention, and it passes.");
  if (factor !== undefined && objective.kind === "cells" && isRescaled(agreement))
    notes.push(factorNote(Math.abs(factor)));
  const frozen = kind === "update" ? frozenCells(agreement) : [];
  if (frozen.length > 0)
    notes.push(`No update was found for ${namesOf(naming, frozen)}. Frozen biases are a convention, and they pass.`);
  notes.push(...ruleNotes(latest ?? agreement));
  const retyped = [...copies].filter(([, weight]) => passes[0].weights.includes(weight)).map(([copy]) => copy);
  if (retyped.length > 0)
    notes.push(
      `The updates are made from typed copies of the weights, in ${naming.ranges(retyped)}, which will not follow a change to them.`,
    );
  if (program.rounds) notes.push("The formulas were judged without their rounding.");
  if (program.approximateE !== undefined) notes.push(`${program.approximateE} was taken to mean e.`);
  return { parts: { loss, weights, rate: rates.join(",") || undefined, iterations }, notes };
}
