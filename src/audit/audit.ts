// Checks the networks that someone built by hand, by differentiating their own formulas.
import type { Task } from "../core/task";
import { counted } from "../core/wording";
import type { CellTape } from "./cell-tape";
import { axisOf, Corrections } from "./corrections";
import { doubtAboutFormulas, doubtAboutReview, hasActivation, keepsDoubtfulLoss } from "./doubts";
import { findingsOf } from "./findings";
import { type PackedAudit, unpackAudit } from "./job";
import { listed, Naming } from "./naming";
import { discover, type Discovery, tapeOf } from "./networks";
import { describe } from "./notes";
import type { HandBuiltNetwork } from "./passes";
import type { AuditJob, NetworkAudit } from "./result";
import { MOST_CORRECTIONS, type Review, review } from "./review";

function sheetsAt(tape: CellTape, nodes: readonly number[]): NetworkAudit["sheets"] {
  const places = [...new Set(nodes.map((node) => tape.cellOf(node).sheet))];
  return places.map((place) => ({
    id: tape.graph.workbook.sheets[place].id,
    name: tape.graph.workbook.sheets[place].name,
  }));
}

function unjudged(sheets: NetworkAudit["sheets"], verdict: "unsure" | "untrained", reason: string): NetworkAudit {
  const summary = verdict === "unsure" ? `This looks like a network, but it was not checked: ${reason}.` : reason;
  return { sheets, verdict, summary, parts: { iterations: 0 }, notes: [], findings: [] };
}

function soundSummary({ corrections: { network }, outcomes }: Review): string {
  const [{ claims }] = network.passes;
  if (claims[0].kind === "gradient")
    return claims.length > 1
      ? `All ${claims.length} gradients agree with the true slopes of the loss.`
      : "The one gradient agrees with the true slope of the loss.";
  return `Every update follows the true slope of the loss: ${counted(claims.length, "weight")}, over ${counted(outcomes.size, "iteration")}.`;
}

/** Undefined if it turns out not to be a network. `isKnown` says that it is certainly meant as one. */
function* auditNetwork(network: HandBuiltNetwork, isKnown: boolean): Task<never, NetworkAudit | undefined> {
  const { tape } = network.training;
  const [first] = network.passes;
  const sheets = sheetsAt(
    tape,
    network.passes.flatMap(({ terms, claims }) => [terms[0].node, claims[0].result]),
  );
  const naming = new Naming(tape, tape.cellOf(first.terms[0].node).sheet, axisOf(new Corrections(network)));
  const hasLoss = first.objectives[0].kind === "cells";
  const isLikely = isKnown || hasLoss || hasActivation(network);
  const doubt = doubtAboutFormulas(network, naming);
  if (doubt) return isLikely ? unjudged(sheets, "unsure", doubt) : undefined;

  const rightIn = (outcomes: Review["outcomes"]): number =>
    [...outcomes.values()].reduce(
      (most, own) => Math.max(most, own.filter((outcome) => outcome === "right").length),
      0,
    );
  const result = yield* review(network, (outcomes) => isLikely || rightIn(outcomes) > 1);
  const { list } = result.corrections;
  const hasSlip = list.some(({ formula, changes }) => formula && changes[0].kind !== "rewrite");
  // If no gradient agrees and some fault has no correction, the audit has probably misread the sheet.
  const isUnderstood = rightIn(result.outcomes) > 0 || list.every(({ formula }) => formula);
  const isNetwork =
    isUnderstood &&
    (isKnown || rightIn(result.outcomes) > 1 || (isLikely && (hasSlip || rightIn(result.outcomes) > 0)));
  const description = describe(result, naming);
  if (list.length > 0 && isNetwork && !keepsDoubtfulLoss(result)) {
    const findings = findingsOf(result);
    const more = result.isComplete
      ? ""
      : ` The check stopped after ${MOST_CORRECTIONS} formulas, so there may be more.`;
    return {
      sheets,
      verdict: "faulty",
      summary: `${counted(findings.length, "faulty formula")} found.${more}`,
      ...description,
      findings,
    };
  }
  const lastDoubt = doubtAboutReview(result, naming);
  if (lastDoubt) return isLikely ? { ...unjudged(sheets, "unsure", lastDoubt), ...description } : undefined;
  return { sheets, verdict: "sound", summary: soundSummary(result), ...description, findings: [] };
}

function* auditLonePass(found: Discovery["lone"][number], isChosen: boolean): Task<never, NetworkAudit | undefined> {
  const { training, pass, evidence, puzzles } = found;
  const { tape } = training;
  const network = { training, passes: [pass] };
  const isLikely = isChosen || hasActivation(network);
  // A fitted line's cells can match a slope or two by chance.
  if (!isLikely && (evidence < 2 || pass.objectives[0].kind !== "cells")) return undefined;
  const sheets = sheetsAt(tape, [pass.terms[0].node]);
  const naming = new Naming(tape, tape.cellOf(pass.terms[0].node).sheet);
  const audit = pass.claims.length > 0 ? yield* auditNetwork(network, isChosen || evidence > 0) : undefined;
  if (puzzles.length > 0 && audit?.verdict !== "faulty" && (audit || puzzles.length > 1)) {
    const cells = listed(puzzles.map((cell) => naming.node(cell)));
    return { ...audit, ...unjudged(sheets, "unsure", `it could not be told which weight's gradient is in ${cells}`) };
  }
  if (audit || pass.objectives[0].kind !== "cells") return audit;
  return unjudged(
    sheets,
    "untrained",
    `It has a loss, ${naming.node(pass.objectives[0].nodes[0])}, but no gradients or updates to check.`,
  );
}

/** The networks in the order of their sheets. Sheets that hold none are not mentioned. */
export function* auditWorkbook({ workbook, sheetIds, choices }: AuditJob): Task<never, NetworkAudit[]> {
  const placeOf = (id: string): number => workbook.sheets.findIndex((sheet) => sheet.id === id);
  const sheets = sheetIds.map(placeOf);
  const named = workbook.sheets.findIndex(({ name }) => name.toLowerCase() === choices.sheet?.toLowerCase());
  const home = named >= 0 ? named : sheets.includes(workbook.activeSheet) ? workbook.activeSheet : sheets[0];
  const tape = tapeOf(workbook, sheets);
  yield;
  const { trained, lone, strays, weights } = discover(tape, sheets, choices, home);
  const isChosen = !!(choices.loss || choices.weights);
  const isWanted = (nodes: number[]): boolean =>
    nodes.some((node) => (named >= 0 ? [named] : sheets).includes(tape.cellOf(node).sheet));

  const audits: (NetworkAudit | undefined)[] = [];
  for (const network of trained) {
    if (!isWanted(network.passes.flatMap(({ terms, claims }) => [terms[0].node, claims[0].result]))) continue;
    audits.push(
      yield* auditNetwork(network, isChosen || (hasActivation(network) && network.passes[0].claims.length > 1)),
    );
  }
  for (const found of lone)
    if (isWanted([found.pass.terms[0].node])) audits.push(yield* auditLonePass(found, isChosen));
  for (const [sheet, { result }] of strays) {
    const reason = `${new Naming(tape, sheet).node(result)} seems to update a weight, but no loss or error was found for it`;
    if (isWanted([result])) audits.push(unjudged(sheetsAt(tape, [result]), "unsure", reason));
  }

  const claimed = new Set(
    [...trained.flatMap(({ passes }) => passes), ...lone.map(({ pass }) => pass)].flatMap(({ claims }) =>
      claims.flatMap(({ weight, result }) => [weight, result]),
    ),
  );
  const idle = weights?.filter((weight) => !claimed.has(weight)) ?? [];
  const found = audits.filter((audit) => audit !== undefined);
  if (idle.length > 0) {
    const note = `No gradient or update was found for ${listed(idle.map((weight) => new Naming(tape, home).node(weight)))}.`;
    for (const audit of found) audit.notes.push(note);
  }
  return found.sort((a, b) => placeOf(a.sheets[0].id) - placeOf(b.sheets[0].id));
}

/** A partial audit proves nothing, so a stopped one gives no result. */
export function* auditPacked(job: PackedAudit): Task<never, NetworkAudit[] | undefined> {
  const task = auditWorkbook(unpackAudit(job));
  for (let step = task.next(); ; step = task.next()) {
    if (step.done) return step.value;
    if (yield) return undefined;
  }
}
