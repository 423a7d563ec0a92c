// The reasons to withhold a verdict or a correction. Each completes "It has not passed: …".
import { CODES } from "../../formulas/operations";
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { seedsOf } from "../agreement/objectives";
import { Program } from "../agreement/program";
import { isClose } from "../agreement/signatures";
import { type CellTape } from "../cells/cell-tape";
import { placeKey } from "../cells/geometry";
import { opaqueFormulaOf } from "../discovery/network";
import { type Examination } from "../review/examination";
import { type Patch } from "../review/patch";
import { areContrived } from "./certainty";
import { doubtAboutDiagnosis } from "./diagnosis-doubts";
import { type Evidence } from "./evidence";
import { namesOf } from "./findings";
import { type Naming, namingOf } from "./naming";

/** Spreadsheets differ in which way they round a half that binary numbers can't hold exactly. */
function isRoundedTie(tape: CellTape, cell: SheetCell): boolean {
  const node = tape.nodeAt(cell) as number;
  const [value, digits] = tape.operands(node).map((operand) => tape.value(operand));
  const distanceTo = (rounded: unknown): number => Math.abs(Number(rounded) - value) * 10 ** digits;
  return tape.operation(node) === "ROUND" && isClose(distanceTo(tape.graph.shown(cell)), 0.5);
}

/** No claim is made about formulas that can't be followed, or whose values we don't reproduce. */
export function doubtAboutFormulas({
  review: { original },
  examination,
  losses,
  naming,
}: Evidence): string | undefined {
  const { network, opaque: known } = examination;
  const { tape, passes } = network;
  const behind = tape.upstreamOf([...passes.flatMap(({ results }) => results), ...losses]);
  const opaque = known ?? opaqueFormulaOf(network, losses);
  if (opaque) return `the formula in ${naming.address(opaque.cell)} ${opaque.reason}`;
  const { codes } = original.recording.tape.data;
  const unfollowed = new Set(original.recording.unsupported.map(({ cell }) => placeKey(cell)));
  const stale = original.recording.mismatches.find(
    (cell) =>
      behind[tape.nodeAt(cell) ?? -1] && codes[original.nodeAt(cell) ?? -1] !== CODES.input && unfollowed.size === 0,
  );
  return stale && tape === original && !isRoundedTie(tape, stale)
    ? `${naming.address(stale)} does not show what its formula gives. Calculate the workbook, and check it again`
    : undefined;
}

/** Why the patches may not be what is wrong. */
export function doubtAboutPatches(evidence: Evidence): string | undefined {
  const { review, examination, patches, diagnoses, undecided, naming } = evidence;
  const { diagnosis } = examination;
  const label = patches.find(({ reader }) => reader);
  if (label?.reader)
    return `${naming.place(label.reader)} reads the text in ${naming.address(label.area)}, where it needs a number`;
  for (const own of diagnoses) {
    const doubt = doubtAboutDiagnosis(own, namingOf(own.before.program.pass.network));
    if (doubt) return doubt;
  }
  if (areContrived(evidence) || (diagnoses.length > 0 && examination.disputedLoss))
    return `its ${examination.network.kind}s do not follow the true slope of the loss, and no one set of corrections puts them all right`;
  // A fix that leans on a stand-in for a broken cell may only be making up for it. Any number will do for an empty rate.
  const isStandIn = ({ isPlaceholder, cause, area, guessedFor }: Patch): boolean =>
    !!guessedFor || (!!isPlaceholder && cause === "broken" && review.original.graph.shown(area) !== null);
  if ((diagnosis || diagnoses.length > 0) && patches.some(isStandIn))
    return `its ${examination.network.kind}s can't be judged until every cell holds a number`;
  return (
    undecided[0] &&
    `${naming.place(undecided[0].area)} differs from the filled formula next to it, and either could be the one meant`
  );
}

export function doubtAboutExamination(
  { network, disputedLoss, followed, hasNoObjective, latest, diagnosis, confirmed }: Examination,
  naming: Naming,
): string | undefined {
  const { tape, passes, kind, unmatched, chosen } = network;
  if (hasNoObjective)
    return `${naming.node(passes[0].results[0])} seems to update a weight, but no loss or error was found for it`;
  if (diagnosis) return doubtAboutDiagnosis(diagnosis, naming);
  if (disputedLoss?.objective.kind === "cells") {
    const loss = namesOf(naming, disputedLoss.objective.cells);
    const usual = followed?.kind === "squared" ? "the squared error" : "a usual loss";
    const other = followed?.kind === "cells" ? namesOf(naming, followed.cells) : usual;
    return disputedLoss.wrong > 0
      ? `the ${kind}s follow ${other}, and not ${loss}`
      : `${loss} is not least where the outputs meet their targets`;
  }
  if (!latest) return "no weight ever moves";
  if (unmatched.length > 0)
    return kind === "update" || tape.isTyped(unmatched[0])
      ? `no formula was found for the ${kind} of ${namesOf(naming, unmatched)}`
      : `it could not be told which weight's gradient is in ${namesOf(naming, unmatched)}`;
  const reached = latest.program.upstreamOf(seedsOf(latest.program, latest.objective).map(([node]) => node));
  const cutOff = latest.program.weights.filter(
    (weight) => !reached[weight] && !confirmed.has(weight) && chosen?.has(weight) !== false,
  );
  if (cutOff.length > 0)
    return `the loss does not depend on ${namesOf(
      naming,
      cutOff.map((weight) => passes[0].weights[weight]),
    )}`;
  if (kind === "update") return undefined;
  const program = new Program(passes[0]);
  const later = tape.propagate(new Map(passes[0].results.map((result) => [result, 0])));
  const isUpdate = (cell: number): boolean =>
    later[program.origins[cell]] === 0 &&
    !passes[0].results.includes(program.origins[cell]) &&
    (["+", "-"].includes(program.operation(cell))
      ? program.operands(cell).some((operand) => later[program.origins[operand]] < 0)
      : program.owners[cell] === -1 && program.cellsRead(cell).some((read) => program.isWeight(read)));
  const updates = program.cells.filter(isUpdate).map((cell) => program.origins[cell]);
  if (updates.length > 0)
    return `its gradients are right, but ${namesOf(naming, updates)} may update the weights from other cells than the forward pass reads`;
  const loss = latest.objective.kind === "cells" ? tape.formulaOf(latest.objective.cells[0]) : undefined;
  const next = loss && tape.cells.find((cell) => later[cell] === 0 && tape.formulaOf(cell) === loss);
  return next === undefined
    ? undefined
    : `its gradients are right, but they lead to ${naming.node(next)} by no update that adds a step to an old weight`;
}
