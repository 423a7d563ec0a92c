// Weighs the evidence on one network, strongest first, into a verdict and its findings.
import { isError } from "../../core/cells";
import { counted } from "../../core/wording";
import { hasLossLabel, type Objective } from "../agreement/objectives";
import { Program } from "../agreement/program";
import { type CellTape } from "../cells/cell-tape";
import { groupedBy } from "../cells/collections";
import { distance, inReadingOrder } from "../cells/geometry";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { type Network, sheetsOf } from "../discovery/network";
import { type SinglePass } from "../discovery/single-pass";
import { type AuditFinding, type LooseEnd, type NetworkAudit } from "../result";
import { type Examination } from "../review/examination";
import { type Patch } from "../review/patch";
import { type Review } from "../review/review";
import { areSure } from "./certainty";
import { doubtAboutExamination, doubtAboutFormulas, doubtAboutPatches } from "./doubts";
import { type Evidence, evidenceOf } from "./evidence";
import { findingAt, findingsOf, namesOf } from "./findings";
import { looseEndsOf } from "./loose-ends/loose-ends";
import { emptiedCells, emptyReads, typedAmongFormulas } from "./loose-ends/typed-cells";
import { Naming } from "./naming";
import { describe, unjudgedNotes } from "./notes";
import { hasActivation, looksLikeNetwork, speaksOfTraining } from "./resemblance";

const MOST_LOSS_CHOICES = 4;

export function sheetsAt(tape: CellTape, places: readonly number[]): NetworkAudit["sheets"] {
  return [...new Set(places)].map((place) => tape.graph.workbook.sheets[place]).map(({ id, name }) => ({ id, name }));
}

export function unjudged(
  sheets: NetworkAudit["sheets"],
  verdict: "unsure" | "untrained",
  reason: string,
): NetworkAudit {
  const summary = verdict === "unsure" ? `This looks like a network, but it has not passed: ${reason}.` : reason;
  return { sheets, verdict, summary, parts: { iterations: 0 }, notes: [], findings: [] };
}

/** A sheet with faults that keep its network from being found. */
function unchecked(tape: CellTape, sheet: number, findings: AuditFinding[]): NetworkAudit {
  const summary = `${counted(findings.length, "faulty formula")} found. The rest has not been checked.`;
  return { ...unjudged(sheetsAt(tape, [sheet]), "untrained", summary), verdict: "faulty", findings };
}

function soundSummary({ network: { kind, passes, chosen }, latest }: Examination): string {
  const count = chosen?.size ?? passes[0].weights.length;
  const rule = latest?.objective.kind.startsWith("perceptron") ? "the perceptron rule" : "the true slope of the loss";
  if (kind === "update")
    return `Every update follows ${rule}: ${counted(count, "weight")}, over ${counted(passes.length, "iteration")}.`;
  return count > 1
    ? `All ${count} gradients agree with the true slopes of the loss.`
    : "The one gradient agrees with the true slope of the loss.";
}

/** For slips that no edit undoes: the first cell of each formula at which the backward pass goes wrong. */
function culpritsOf({ after: { program }, culprits }: Diagnosis, naming: Naming): AuditFinding[] {
  const { cellTape: tape, origins } = program;
  const formulas = groupedBy(
    culprits.map((cell) => origins[cell]).sort((a, b) => inReadingOrder(tape.cellOf(a), tape.cellOf(b))),
    (cell) => tape.formulaOf(cell),
  );
  return [...formulas.values()].map(([cell]) =>
    findingAt(
      tape,
      tape.areaOf(cell),
      `${naming.place(tape.areaOf(cell))} is where the backward pass departs from the true slopes. No correction was found that makes the whole sheet sound.`,
    ),
  );
}

/** The first error value on the way to the results, if the formulas are right and the numbers overflow all the same. */
function overflowOf({ tape, passes }: Network, losses: readonly number[], naming: Naming): AuditFinding[] {
  const roots = [...passes.flatMap(({ results }) => results), ...losses].filter((node) =>
    Number.isNaN(tape.value(node)),
  );
  const behind = roots.length > 0 ? tape.upstreamOf(roots) : [];
  const cell = tape.cells.find((node) => behind[node] && Number.isNaN(tape.value(node)));
  if (cell === undefined) return [];
  const value = tape.graph.shown(tape.cellOf(cell));
  const message = `${naming.node(cell)} is the first cell to give ${isError(value) ? value.error : "an error"}. If the weights have grown huge by then, lower the rate.`;
  return [findingAt(tape, tape.areaOf(cell), message)];
}

function findingOfLooseEnd(tape: CellTape, { cell, reason }: LooseEnd, naming: Naming): AuditFinding {
  return findingAt(tape, tape.areaAt(cell), `${naming.place(cell)} ${reason}.`);
}

/** A cell that was typed over, or an empty one that is read. Any fix elsewhere would only make up for it. */
function plainCauses(
  { review: { original }, examination, patches, diagnoses, naming }: Evidence,
  sheet: number,
  isWrong: boolean,
): LooseEnd[] {
  const { network } = examination;
  const fixes = diagnoses.flatMap((own) => own.fixes);
  const isOpen = ({ cell }: LooseEnd): boolean => isWrong || !patches.some(({ area }) => distance(area, cell) === 0);
  const isRoundabout = fixes.some(
    ({ suspect, change }) =>
      original.formulaAt(suspect.areas[0]) && (fixes.length > 1 || /rewrite|missing/.test(change.kind)),
  );
  const typed =
    network.passes.length === 1
      ? [...emptiedCells(original, sheet), ...typedAmongFormulas(original, sheet, isWrong || isRoundabout)].filter(
          isOpen,
        )
      : [];
  const mayBeEmpty =
    typed.length === 0 && (isWrong || fixes.length > 0) && patches.every(({ cause }) => cause === "fix");
  return mayBeEmpty ? emptyReads(network, original, naming).filter(isOpen) : typed;
}

/** Whether a patch shows a fault whatever else is wrong. */
function speaksForItself({ review, examination }: Evidence, { cause, reader, guessedFor, area }: Patch): boolean {
  const isTyped = !review.original.formulaAt(area) && review.original.graph.shown(area) !== null;
  const isTypedOver = cause === "odd" && examination.network.kind === "update" && !guessedFor && isTyped;
  return (cause === "broken" && !reader) || cause === "sliding" || isTypedOver;
}

/** The findings, and the reason that the rest has not passed. */
function judge(evidence: Evidence, sheet: number): { findings: AuditFinding[]; doubt?: string } {
  const { review, examination, patches, losses, naming } = evidence;
  const { network, first, diagnosis } = examination;
  const formulaDoubt = doubtAboutFormulas(evidence);
  const looseEnds = first && !diagnosis && !formulaDoubt ? looseEndsOf(first, examination.latest ?? first, naming) : [];
  const looseEnd = looseEnds.find(({ isFault }) => !isFault);
  const doubt =
    formulaDoubt ??
    doubtAboutPatches(evidence) ??
    (looseEnd ? `${naming.place(looseEnd.cell)} ${looseEnd.reason}` : doubtAboutExamination(examination, naming));
  const isUnexplained = !!doubt || !!diagnosis;
  const causes = plainCauses(evidence, sheet, isUnexplained && !formulaDoubt);
  const faults = (causes.length > 0 ? causes : looseEnds).filter(({ isFault }) => isFault);
  // A loss that was typed over may not be the usual one that stood in for it.
  const lacksLoss = faults.length > 0 && evidence.diagnoses.some(({ after }) => after.objective.kind !== "cells");
  const isBelieved = !doubt && causes.length === 0 && !lacksLoss;
  const blamed = patches.filter(
    (patch) => speaksForItself(evidence, patch) || (isBelieved && !(diagnosis && patch.cause === "odd")),
  );
  const findings = [
    ...findingsOf(review, blamed, naming, !isUnexplained && faults.length === 0 && areSure(evidence)),
    ...faults.map((fault) => findingOfLooseEnd(network.tape, fault, naming)),
    ...(diagnosis && isBelieved ? culpritsOf(diagnosis, naming) : []),
  ];
  return { findings: findings.length > 0 || doubt ? findings : overflowOf(network, losses, naming), doubt };
}

/** The cells that could be the loss, if the updates have not shown which, and naming one would settle it. */
function lossChoicesOf({ examination, diagnoses, naming }: Evidence): string[] | undefined {
  const { network, first, alternatives, diagnosis, disputedLoss, followed } = examination;
  const cellOf = (objective: Objective): number[] =>
    objective.kind === "cells" && objective.cells.length === 1 ? objective.cells : [];
  const addresses = (cells: number[]): string[] =>
    cells.slice(0, MOST_LOSS_CHOICES).map((cell) => naming.address(network.tape.cellOf(cell)));
  const disputed = disputedLoss?.wrong ? cellOf(disputedLoss.objective) : [];
  if (disputed.length > 0) return addresses([...disputed, ...(followed ? cellOf(followed) : [])]);
  const { before } = diagnoses[0] ?? diagnosis ?? {};
  if (!first || !before) return undefined;
  const cells = alternatives.flatMap(cellOf);
  const labelled = cells.filter((cell) => hasLossLabel(first.program, cell) && !network.tape.isRead(cell));
  const choices = labelled.length > 1 || before.right > 0 ? labelled : [...new Set([...labelled, ...cells])];
  return choices.length > 1 ? addresses(choices) : undefined;
}

/** Undefined if it turns out not to be a network. `isChosen` says that the user has named its loss or its weights. */
export function auditOf(review: Review, examination: Examination, isChosen: boolean): NetworkAudit | undefined {
  const { network } = examination;
  const [evidence, sheets] = [evidenceOf(review, examination), sheetsOf(network)];
  if (!isChosen && !looksLikeNetwork(evidence, sheets[0])) return undefined;
  const description = { sheets: sheetsAt(network.tape, sheets), ...describe(examination, evidence.naming) };
  const { findings, doubt } = judge(evidence, sheets[0]);
  if (findings.length > 0) {
    const found = findings.every(({ isUncertain }) => isUncertain)
      ? "It has a fault, but its place is not certain."
      : `${counted(findings.length, "faulty formula")} found.`;
    const summary = doubt ? `${found} The rest has not passed: ${doubt}.` : found;
    return { verdict: "faulty", summary, ...description, findings };
  }
  if (!doubt) {
    const notes = [...description.notes, ...unjudgedNotes(examination, evidence.naming)];
    return { verdict: "sound", summary: soundSummary(examination), ...description, notes, findings };
  }
  return {
    ...unjudged([], "unsure", doubt),
    ...description,
    lossChoices: isChosen ? undefined : lossChoicesOf(evidence),
  };
}

/** A sheet that has a loss, but no cell that could be tied to a weight. */
export function untrainedAudit({ network, objective }: SinglePass, isChosen: boolean): NetworkAudit | undefined {
  const { tape, unmatched, generations } = network;
  if (objective?.kind !== "cells") return undefined;
  const [loss] = objective.cells;
  const { sheet } = tape.cellOf(loss);
  const weights = tape.cells.filter((cell) => generations[cell] === 0 && tape.isTyped(cell));
  if (!isChosen && !hasActivation(new Program({ network, index: 0, weights, results: [], cells: [loss] })))
    return undefined;
  const naming = new Naming(tape, sheet);
  const findings = typedAmongFormulas(tape, sheet, unmatched.length > 0).map((fault) =>
    findingOfLooseEnd(tape, fault, naming),
  );
  if (findings.length > 0) return unchecked(tape, sheet, findings);
  return unmatched.length > 0
    ? unjudged(
        sheetsAt(tape, [sheet]),
        "unsure",
        `it could not be told which weight's gradient is in ${namesOf(naming, unmatched)}`,
      )
    : unjudged(
        sheetsAt(tape, [sheet]),
        "untrained",
        `It has a loss, ${naming.node(loss)}, but no gradients or updates to check.`,
      );
}

/** A broken cell can hide a whole network. On a sheet that speaks of training, it is a fault all the same. */
export function brokenAudit(review: Review, sheet: number): NetworkAudit | undefined {
  const { original, patched, patches } = review;
  const isRead = ({ area }: Patch): boolean => patched.isRead(patched.nodeAt(area) ?? -1);
  const broken = patches.filter(
    (patch) =>
      patch.area.sheet === sheet && patch.cause === "broken" && !patch.reader && !patch.heading && isRead(patch),
  );
  if (broken.length === 0 || !speaksOfTraining(original, sheet)) return undefined;
  const findings = findingsOf(review, broken, new Naming(original, sheet), false);
  return findings.length > 0 ? unchecked(original, sheet, findings) : undefined;
}
