// The reasons to withhold a verdict or a correction. Each completes "It was not checked: …".
import { CODES } from "../formulas/operations";
import type { Agreement } from "./agreement";
import { type CellTape, placeKey } from "./cell-tape";
import { isContrived } from "./certainty";
import type { Diagnosis } from "./diagnosis";
import type { Examination } from "./examination";
import { namesOf } from "./findings";
import { unreadCells } from "./irregularities";
import { listed, type Naming } from "./naming";
import { type Network, opaqueFormulaOf } from "./networks";
import { Program } from "./program";
import { largest } from "./signatures";
import { dominatorsOf } from "./update-rule";

const NETWORK_WORDS = /gradient|learning.?rate|back.?prop|perceptron|neur(on|al)|epoch|[∂∇]/i;

/** Whether a weight is multiplied by a cell on the way to the results, as in a weighted sum. */
export function weighsSomething(program: Program): boolean {
  const isWeight = (node: number): boolean => program.kinds[program.source(node)] === "weight";
  return program.origins.some((_, node) => {
    if (program.operation(node) !== "*" || program.owners[node] === -1) return false;
    const [a, b] = program.operands(node);
    return (isWeight(a) && program.isCell(b) && !isWeight(b)) || (isWeight(b) && program.isCell(a) && !isWeight(a));
  });
}

/** Whether an exponential, a maximum or a threshold is taken of a weighted sum. */
export function hasActivation(program: Program): boolean {
  const isSum: boolean[] = [];
  return program.origins.some((_, node) => {
    const [operation, operands] = [program.operation(node), program.operands(node)];
    const isProduct = (own: number): boolean =>
      program.operation(own) === "*" && program.operands(own).every((factor) => program.isCell(factor));
    isSum[node] = program.varies[node] && (isProduct(node) || operands.some((operand) => isSum[operand]));
    return isSum[node] && ["EXP", "TANH", "MAX", "SIGN", ">", ">="].includes(operation);
  });
}

/** Whether the text near the top of the sheet speaks of training. */
export function speaksOfTraining({ graph }: CellTape, sheet: number): boolean {
  const { used, name } = graph.workbook.sheets[sheet];
  for (let row = used?.row ?? 0; used && row < used.row + Math.min(used.rows, 60); row++)
    for (let column = used.column; column < used.column + Math.min(used.columns, 60); column++)
      if (NETWORK_WORDS.test(`${graph.shown({ sheet, row, column })}`)) return true;
  return NETWORK_WORDS.test(name);
}

/** No claim is made about formulas that can't be followed, or whose values we don't reproduce. */
export function doubtAboutFormulas(
  original: CellTape,
  network: Network,
  losses: readonly number[],
  naming: Naming,
): string | undefined {
  const { tape, passes } = network;
  const behind = tape.upstreamOf([...passes.flatMap(({ results }) => results), ...losses]);
  const opaque = opaqueFormulaOf(network, losses);
  if (opaque) return `the formula in ${naming.address(opaque.cell)} ${opaque.reason}`;
  const { codes } = original.recording.tape.data;
  const unfollowed = new Set(original.recording.unsupported.map(({ cell }) => placeKey(cell)));
  const stale = original.recording.mismatches.find(
    (cell) =>
      behind[tape.nodeAt(cell) ?? -1] && codes[original.nodeAt(cell) ?? -1] !== CODES.input && unfollowed.size === 0,
  );
  return stale && tape === original
    ? `${naming.address(stale)} does not show what its formula gives. Calculate the workbook, and check it again`
    : undefined;
}

/** Whether every wrong step still goes downhill at every probe, as it would under a method that we don't know. */
function isDownhill({ program, probes, claims }: Agreement): boolean {
  return claims.every(
    ({ status, gradients }, claim) =>
      status !== "wrong" ||
      probes.every(
        (values, probe) => (values[program.results[claim]] - values[program.weights[claim]]) * gradients[probe] <= 0,
      ),
  );
}

/** Whether the wrong claims are within a few per cent of their gradients, as finite differences are. */
function isApproximate({ program, probes, claims, forward }: Agreement): boolean {
  return claims.every(
    ({ status, gradients }, claim) =>
      status !== "wrong" ||
      dominatorsOf(program, claim, forward).some((node) => {
        const peak = gradients.findIndex((gradient) => Math.abs(gradient) === largest(gradients));
        const ratio = probes[peak]?.[node] / gradients[peak];
        return probes.every(
          (values, probe) => Math.abs(values[node] - ratio * gradients[probe]) < 0.02 * Math.abs(probes[peak][node]),
        );
      }),
  );
}

/** Why a diagnosis may have blamed the wrong cell. */
export function doubtAboutDiagnosis(diagnosis: Diagnosis, naming: Naming): string | undefined {
  const { before, after, fixes, rivals, doubts } = diagnosis;
  const { program } = before;
  const wrong = program.pass.weights.filter((_, claim) => before.claims[claim].status === "wrong");
  const results = program.pass.network.kind === "update" ? "updates" : "gradients";
  const evidence = `the ${results} of ${namesOf(naming, wrong)} do not follow the true slope of the loss`;
  const isUnfitted = before.claims.every(({ rule }) => !rule);
  if (before.probes.length === 0) return "its loss is an error at every setting of the weights that was tried";
  const isSweeping = fixes.some(({ change }) => change.kind === "rewrite" || change.kind === "extra");
  if (isUnfitted && (isSweeping || after.wrong > 0) && isApproximate(before))
    return `its ${results} are near the true slopes but not equal to them, as finite differences are`;
  const orphans = unreadCells(after.program).length - unreadCells(program).length;
  // Writing the chain rule round a cell leaves that cell as wrong as it was.
  if (orphans > 0 && fixes.some(({ change }) => change.kind === "rewrite") && !isUnfitted)
    return `${evidence}, and no small slip explains it`;
  const inUpdates = fixes.every(({ suspect }) => program.pass.results.includes(suspect.origins[0]));
  if (isUnfitted && isSweeping && (orphans > 0 || (inUpdates && isDownhill(before))))
    return `${evidence}, and they may follow a method that Gridprop does not know`;
  if (doubts.length > 0)
    return `${evidence}, and the cause may be that ${naming.node(after.program.origins[doubts[0].node])} ${doubts[0].reason}`;
  if (isContrived(diagnosis)) return `${evidence}, and no small slip explains it`;
  const cellsOf = (own: typeof fixes): string[] => [
    ...new Set(own.map(({ suspect }) => naming.place(suspect.areas[0]))),
  ];
  const others = cellsOf(rivals).filter((cell) => !cellsOf(fixes).includes(cell));
  if (others.length > 0 && fixes.length > 0)
    return `${evidence}, and a slip in ${listed(cellsOf(fixes))} would explain that as well as one in ${listed(others)}`;
  if (after.wrong === 0) return undefined;
  const tape = program.cellTape;
  const departing = new Set(diagnosis.departures.map((node) => tape.formulaOf(after.program.origins[node])));
  if (after.right >= 2 && diagnosis.isForwardUsual && program.pass.index === 0 && departing.size === 1)
    return undefined;
  const places = diagnosis.departures.map((node) => after.program.origins[node]);
  return `${evidence}, and no small slip explains it${places.length > 0 ? `. The backward pass first departs at ${namesOf(naming, places)}` : ""}`;
}

export function doubtAboutExamination(
  { network, disputedLoss, hasNoObjective, latest, diagnosis }: Examination,
  naming: Naming,
): string | undefined {
  const { tape, passes, kind, unmatched } = network;
  if (hasNoObjective)
    return `${naming.node(passes[0].results[0])} seems to update a weight, but no loss or error was found for it`;
  if (disputedLoss?.objective.kind === "cells") {
    const loss = namesOf(naming, disputedLoss.objective.cells);
    return disputedLoss.wrong > 0
      ? `the updates lower a usual loss, but not the one in ${loss}`
      : `${loss} is not least where the outputs meet their targets`;
  }
  if (diagnosis) return doubtAboutDiagnosis(diagnosis, naming);
  if (!latest) return "no weight ever moves";
  if (unmatched.length > 0)
    return kind === "update" || tape.isTyped(unmatched[0])
      ? `no formula was found for the ${kind} of ${namesOf(naming, unmatched)}`
      : `it could not be told which weight's gradient is in ${namesOf(naming, unmatched)}`;
  if (kind === "update") return undefined;
  const program = new Program(passes[0]);
  const later = tape.propagate(new Map(passes[0].results.map((result) => [result, 0])));
  const isUpdate = (cell: number): boolean =>
    later[program.origins[cell]] === 0 &&
    !passes[0].results.includes(program.origins[cell]) &&
    ["+", "-"].includes(program.operation(cell)) &&
    program.operands(cell).some((operand) => later[program.origins[operand]] < 0);
  const updates = program.cells.filter(isUpdate).map((cell) => program.origins[cell]);
  return updates.length > 0
    ? `its gradients are right, but ${namesOf(naming, updates)} may update the weights from other cells than the forward pass reads`
    : undefined;
}
