// Checks the networks that someone built by hand, by differentiating their own formulas.
import { isError } from "../core/cells";
import type { Task } from "../core/task";
import { counted } from "../core/wording";
import { FormulaGraph } from "../formulas/graph";
import { type CellTape, distance } from "./cell-tape";
import { areSure, changesLossToSuit, isPiecedTogether } from "./certainty";
import { causeOfCircle } from "./circles";
import type { Diagnosis } from "./diagnosis";
import {
  doubtAboutDiagnosis,
  doubtAboutExamination,
  doubtAboutFormulas,
  hasActivation,
  speaksOfTraining,
  weighsSomething,
} from "./doubts";
import type { Examination } from "./examination";
import { findingAt, findingsOf, namesOf } from "./findings";
import { type PackedAudit, unpackAudit } from "./job";
import { bypassedTexts, emptyReads, looseEndsOf, typedAmongFormulas } from "./loose-ends";
import { Naming, namingOf } from "./naming";
import type { Network } from "./networks";
import { describe } from "./notes";
import type { Patch } from "./patch";
import { Program } from "./program";
import type { AuditFinding, AuditJob, LooseEnd, NetworkAudit } from "./result";
import { type Review, review } from "./review";
import type { SinglePass } from "./single-pass";

const MOST_LOSS_CHOICES = 4;

function sheetsAt(tape: CellTape, places: readonly number[]): NetworkAudit["sheets"] {
  return [...new Set(places)].map((place) => tape.graph.workbook.sheets[place]).map(({ id, name }) => ({ id, name }));
}

function sheetsOf({ tape, passes }: Network): number[] {
  return passes
    .flatMap(({ results, cells }) => [cells.at(-1) ?? results[0], results[0]])
    .map((node) => tape.cellOf(node).sheet)
    .sort((a, b) => a - b);
}

function unjudged(sheets: NetworkAudit["sheets"], verdict: "unsure" | "untrained", reason: string): NetworkAudit {
  const summary = verdict === "unsure" ? `This looks like a network, but it has not passed: ${reason}.` : reason;
  return { sheets, verdict, summary, parts: { iterations: 0 }, notes: [], findings: [] };
}

function soundSummary({ kind, passes, chosen }: Network): string {
  const count = chosen?.size ?? passes[0].weights.length;
  if (kind === "update")
    return `Every update follows the true slope of the loss: ${counted(count, "weight")}, over ${counted(passes.length, "iteration")}.`;
  return count > 1
    ? `All ${count} gradients agree with the true slopes of the loss.`
    : "The one gradient agrees with the true slope of the loss.";
}

/** The patches to cells that a network reads or makes, and to the other columns of its table. */
function patchesIn({ patches, patched: tape }: Review, network: Network, losses: readonly number[]): Patch[] {
  if (patches.length === 0) return [];
  const { passes, stride, generations } = network;
  const behind = tape.upstreamOf([...passes.flatMap(({ results }) => results), ...losses]);
  const after = tape.propagate(new Map(passes[0].weights.map((weight) => [weight, 0])));
  const isBeside = ({ area }: Patch): boolean =>
    !!stride &&
    passes.some(({ weights, results }) =>
      [weights[0], results[0]].some((node) => {
        const cell = tape.cellOf(node);
        return (
          cell.sheet === area.sheet &&
          (stride.row === 1 ? cell.row === area.row : stride.column === 1 && cell.column === area.column)
        );
      }),
    );
  return patches.filter((patch) => {
    const node = tape.nodeAt(patch.area) ?? -1;
    return (
      behind[node] ||
      (patch.cause !== "broken" && after[node] === 0) ||
      (patch.cause === "odd" && generations[node] < 0 && isBeside(patch))
    );
  });
}

/** For faults that no edit corrects: where the backward pass first departs, or else the result itself. */
function departuresOf({ after, departures, fixes }: Diagnosis, naming: Naming): AuditFinding[] {
  const { program, claims } = after;
  const tape = program.cellTape;
  const explained = tape.propagate(new Map(departures.map((node) => [program.origins[node], 0])));
  const results = program.pass.results.filter(
    (result, claim) => claims[claim].status === "wrong" && explained[result] < 0,
  );
  const cells = [
    ...fixes.map(({ suspect }) => suspect.origins[0]),
    ...departures.map((node) => program.origins[node]),
    ...results,
  ];
  const first = cells.filter(
    (cell, index) => cells.findIndex((other) => tape.formulaOf(other) === tape.formulaOf(cell)) === index,
  );
  return first.map((cell) =>
    findingAt(
      tape,
      tape.areaOf(cell),
      `${naming.node(cell)} is where the backward pass departs from the true slopes. No correction was found that makes the whole sheet sound.`,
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

/** Undefined if it turns out not to be a network. */
function auditOf(result: Review, examination: Examination, isChosen: boolean): NetworkAudit | undefined {
  const { network, first, latest, diagnosis, alternatives } = examination;
  const { tape, passes } = network;
  const program = first?.program ?? new Program(passes[0]);
  const [naming, places] = [namingOf(network), sheetsOf(network)];
  const losses = first?.objective.kind === "cells" ? first.objective.cells : [];
  const patches = patchesIn(result, network, losses);
  const diagnoses = [...new Set(patches.flatMap((patch) => result.diagnoses.get(patch) ?? []))];

  // Loans, smoothing and ratings also add a correction to an old value.
  const agreeing = Math.max(first?.right ?? 0, latest?.right ?? 0) - (diagnoses.length > 0 ? 1 : 0);
  const isModel = weighsSomething(program) && (passes[0].weights.length > 1 || losses.length > 0);
  const isEvident = diagnoses.every(
    ({ before, fixes }) => before.right > 0 || fixes.every(({ change }) => change.kind !== "rewrite"),
  );
  const isLikely =
    isChosen ||
    (isModel && (hasActivation(program) || (agreeing > 0 && isEvident))) ||
    (network.kind === "update" && speaksOfTraining(tape, places[0]) && (isModel || !!latest));
  if (!isLikely) return undefined;

  const description = { sheets: sheetsAt(tape, places), ...describe(examination, naming) };
  const unsure = (reason: string): NetworkAudit => {
    const cells = alternatives.flatMap((objective) =>
      objective.kind === "cells" && objective.cells.length === 1 ? naming.address(tape.cellOf(objective.cells[0])) : [],
    );
    const lossChoices = !isChosen && !first?.right && cells.length > 1 ? cells.slice(0, MOST_LOSS_CHOICES) : undefined;
    return { ...unjudged([], "unsure", reason), ...description, lossChoices };
  };
  const rates = latest?.claims.flatMap((claim) => claim.rates.map((node) => latest.program.origins[node])) ?? [];
  const doubts = diagnoses.map((own) => doubtAboutDiagnosis(own, namingOf(own.before.program.pass.network)));
  // Fixes that suit one iteration and not the next were probably not what was meant.
  if (
    (diagnosis && diagnoses.length > 0) ||
    changesLossToSuit(diagnoses) ||
    (diagnoses.some(({ fixes }) => fixes.length > 1) && patches.some((patch) => isPiecedTogether(result, patch)))
  )
    doubts.push(
      "its updates do not follow the true slope of the loss, and no one set of corrections suits every iteration",
    );

  // A fix that leans on a stand-in for a broken cell may only be making up for it.
  const hasStandIn = patches.some(
    ({ isPlaceholder, cause, area }) => isPlaceholder && cause === "broken" && !rates.includes(tape.nodeAt(area) ?? -1),
  );
  if (hasStandIn && (diagnosis || diagnoses.length > 0))
    doubts.push("its updates can't be judged until every cell holds a number");
  const [undecided] = patchesIn({ ...result, patches: result.undecided ?? [] }, network, losses);
  if (undecided)
    doubts.push(
      `${naming.place(undecided.area)} differs from the filled formula next to it, and either could be the one meant`,
    );
  const formulaDoubt = doubtAboutFormulas(result.original, network, losses, naming);
  const looseEnds = first && !diagnosis && !formulaDoubt ? looseEndsOf(first, naming) : [];
  const [looseEnd] = looseEnds.filter(({ isFault }) => !isFault);
  if (looseEnd) doubts.push(`${naming.place(looseEnd.cell)} ${looseEnd.reason}`);
  const doubt = [formulaDoubt, ...doubts, doubtAboutExamination(examination, naming)].find(Boolean);
  const isUnexplained = !!doubt || !!diagnosis;
  const isWrong = isUnexplained && !formulaDoubt;
  const fixes = diagnoses.flatMap((own) => own.fixes);
  const isRoundabout = fixes.some(
    ({ suspect, change }) =>
      result.original.formulaAt(suspect.areas[0]) && (fixes.length > 1 || change.kind === "rewrite"),
  );
  // Any fix would only make up for a formula that has been typed over.
  const typed = passes.length === 1 ? typedAmongFormulas(result.original, places[0], isWrong || isRoundabout) : [];
  const empty =
    isWrong && patches.every(({ cause }) => cause === "fix") ? emptyReads(network, result.original, naming) : [];
  const bypassed = diagnoses.length > 0 ? bypassedTexts(result, patches) : [];
  const isMended = ({ cell }: LooseEnd): boolean =>
    !isUnexplained && patches.some(({ area }) => distance(area, cell) === 0);
  const causes = [bypassed, typed.filter((own) => !isMended(own)), empty].find(({ length }) => length > 0) ?? [];
  const faults = (causes.length > 0 ? causes : looseEnds).filter(({ isFault }) => isFault);
  const trusted = patches.filter(
    (patch) =>
      (!doubt && causes.length === 0) ||
      patch.cause === "broken" ||
      (patch.cause === "odd" && network.kind === "update" && !(patch.isReversible && diagnosis)),
  );
  const mayCorrect = !isUnexplained && faults.length === 0 && areSure(result, patches, diagnoses);
  const findings = findingsOf(result, trusted, naming, mayCorrect);
  findings.push(...faults.map((fault) => findingOfLooseEnd(tape, fault, naming)));
  if (diagnosis && !doubt && causes.length === 0) findings.push(...departuresOf(diagnosis, naming));
  const circular =
    findings.length === 0 && doubt?.includes("circular") ? causeOfCircle(result.original, network.stride) : undefined;
  if (circular)
    findings.push(
      findingAt(
        tape,
        tape.areaAt(circular),
        `${naming.place(circular)} reads a cell that is worked out from it, which is a circular reference.`,
      ),
    );
  if (findings.length === 0 && !doubt) findings.push(...overflowOf(network, losses, naming));
  if (findings.length === 0)
    return doubt ? unsure(doubt) : { verdict: "sound", summary: soundSummary(network), ...description, findings };
  const more = doubt ? ` The rest has not passed: ${doubt}.` : "";
  return {
    verdict: "faulty",
    summary: `${counted(findings.length, "faulty formula")} found.${more}`,
    ...description,
    findings,
  };
}

/** A sheet that has a loss, but no cell that could be tied to a weight. */
function untrainedAudit({ network, objective }: SinglePass, isChosen: boolean): NetworkAudit | undefined {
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
  if (findings.length > 0)
    return {
      ...unjudged(sheetsAt(tape, [sheet]), "untrained", "1 faulty formula found. The rest has not been checked."),
      verdict: "faulty",
      findings,
    };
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

/** The networks in the order of their sheets. Sheets that hold none are not mentioned. */
export function* auditWorkbook({ workbook, sheetIds, choices }: AuditJob): Task<never, NetworkAudit[]> {
  const placeOf = (id: string): number => workbook.sheets.findIndex((sheet) => sheet.id === id);
  const sheets = sheetIds.map(placeOf);
  const named = workbook.sheets.findIndex(({ name }) => name.toLowerCase() === choices.sheet?.toLowerCase());
  const home = named >= 0 ? named : sheets.includes(workbook.activeSheet) ? workbook.activeSheet : sheets[0];
  const result = yield* review(new FormulaGraph(workbook), { sheets, choices, home });
  const { patched: tape, discovery } = result;
  const isChosen = !!(choices.loss || choices.weights);
  const audits = [
    ...result.examinations.map((examination) => auditOf(result, examination, isChosen)),
    ...discovery.single
      .filter(({ network }) => network.passes[0].weights.length === 0)
      .map((single) => untrainedAudit(single, isChosen)),
  ].filter((audit) => audit !== undefined);
  const wanted = audits.filter((audit) => named < 0 || audit.sheets.some(({ id }) => placeOf(id) === named));
  if (isChosen && wanted.length === 0)
    return [
      unjudged(
        sheetsAt(tape, [home]),
        "untrained",
        "No cell was found that holds a gradient or an update of those weights.",
      ),
    ];

  const claimed = new Set(
    result.examinations.flatMap(({ network }) =>
      network.passes.flatMap(({ weights, results }) => [...weights, ...results]),
    ),
  );
  const unclaimed = discovery.weights?.filter((weight) => !claimed.has(weight)) ?? [];
  for (const audit of unclaimed.length > 0 ? wanted : [])
    audit.notes.push(`No gradient or update was found for ${namesOf(new Naming(tape, home), unclaimed)}.`);
  return wanted.sort((a, b) => placeOf(a.sheets[0].id) - placeOf(b.sheets[0].id));
}

/** A partial audit proves nothing, so a stopped one gives no result. */
export function* auditPacked(job: PackedAudit): Task<never, NetworkAudit[] | undefined> {
  const task = auditWorkbook(unpackAudit(job));
  for (let step = task.next(); ; step = task.next()) {
    if (step.done) return step.value;
    if (yield) return undefined;
  }
}
