// Edits that make the numbers agree without putting anything right.
import { cellsOf } from "../../formulas/workbook-snapshot";
import { type Agreement, agreementOf } from "../agreement/agreement";
import { hasRateLabel } from "../agreement/objectives";
import { Program } from "../agreement/program";
import { isClose, largest } from "../agreement/signatures";
import { tokensOf } from "../cells/edits";
import { type Suspect, type Trial } from "./candidates";
import { isRange } from "./references";

/** Whether an edit agrees only by switching part of the network off, or by making up a number. */
export function isEvasive(
  agreement: Agreement,
  { suspect, edits: [{ text, change }] }: Trial,
  after: Agreement,
  isForward: boolean,
): boolean {
  const { program: before, claims } = agreement;
  const { program, probes } = after;
  const cells = suspect.origins.flatMap((origin) => program.indexOf(origin) ?? []);
  const silences = after.claims.some(({ status }, claim) => status === "idle" && claims[claim].status === "right");
  const freezes = cells.some(
    (cell) => !program.varies[cell] && (isForward || before.varies[before.indexOf(program.origins[cell]) ?? -1]),
  );
  const isFlat = cells.every(
    (cell) => program.varies[cell] && probes.every((values) => values[cell] === probes[0][cell]),
  );
  // An input of 0 makes a right gradient flat.
  const readsOther = change.kind === "fill" || (change.kind === "reference" && !Number.isFinite(Number(change.to)));
  // A typed or empty cell can only have lost a whole formula.
  const changesData =
    !program.cellTape.formulaAt(suspect.areas[0]) &&
    (Number.isFinite(Number(text.slice(1))) || text.includes(suspect.text.slice(1)));
  const isReshaped = change.kind === "rewrite" || tokensOf(text).length !== tokensOf(suspect.text).length;
  const isDropped = (origin: number, node: number): boolean =>
    /data|state/.test(before.kinds[node]) && !suspect.origins.includes(origin) && program.indexOf(origin) === undefined;
  const discards = isReshaped && before.origins.some(isDropped);
  // A rate of its own would excuse any one update that is out by a factor.
  const rateCount = (own: Agreement): number =>
    new Set(own.claims.flatMap(({ status, rate }) => (status === "right" ? rate.toPrecision(6) : []))).size;
  const addsRate =
    rateCount(after) > Math.max(1, rateCount(agreement)) &&
    after.claims.some(({ status, rate }, claim) => status === "right" && !isClose(rate, claims[claim].rate));
  // An input that the forward pass has lost passes for a part of one gradient's rate, but not of them all.
  const trusted = claims.filter(({ status }) => status === "right" || agreement.right === 0);
  const isRate = (origin: number): boolean =>
    (trusted.length > 1 && trusted.every(({ rates }) => rates.includes(before.indexOf(origin) ?? -1))) ||
    (!agreement.forward[before.indexOf(origin) ?? -1] && hasRateLabel(program, origin));
  const weighsByRate =
    isForward &&
    program.origins.some(
      (origin, node) => after.forward[node] && program.isCell(node) && !program.varies[node] && isRate(origin),
    );
  // Text that a formula chooses is held as it is, so any other cell in its place only switches a test off.
  const from = change.kind === "reference" && program.cellTape.areaOfReference(change.from, suspect.areas[0]);
  const dropsTest =
    !!from && !!program.cellTape.formulaAt(from) && typeof program.cellTape.graph.shown(from) === "string";
  const steepest = (own: Agreement): number => largest(own.claims.map(({ gradients }) => largest(gradients)));
  return (
    steepest(after) < 1e-6 * Math.min(1, steepest(agreement)) ||
    (!isForward && losesRate(agreement, suspect, after)) ||
    dropsTest ||
    addsRate ||
    weighsByRate ||
    silences ||
    freezes ||
    discards ||
    changesData ||
    (isFlat && (isForward || !readsOther))
  );
}

/** A rate of 1 agrees as well as any, so taking the rate out of an update can make it agree. */
function losesRate(agreement: Agreement, { origins: [origin] }: Suspect, { program, claims }: Agreement): boolean {
  const { program: before, claims: earlier } = agreement;
  const claim = before.pass.results.indexOf(origin);
  if (claim < 0 || claims[claim].rates.length > 0) return false;
  const givenTo = (own: Program): number[] =>
    own.cellsRead(own.results[claim]).flatMap((read) => (own.varies[read] ? [] : own.origins[read]));
  const kept = givenTo(program);
  const right = earlier.filter(({ status }) => status === "right");
  const hasRate = right.length > 0 && right.every(({ rates }) => rates.length > 0);
  return givenTo(before).some((read) => !kept.includes(read) && (hasRate || hasRateLabel(before, read)));
}

/** Whether an edit agrees only because a datum that it reads is 0 or 1, though the other formulas hold for any. */
export function restsOnData(
  agreement: Agreement,
  { suspect }: Trial,
  after: Agreement,
  options: { anchor?: number; factor?: number },
): boolean {
  const { program, objective, forward } = after;
  const data = suspect.origins
    .flatMap((origin) => program.cellsRead(program.indexOf(origin) ?? 0))
    .filter(
      (read) => forward[read] && program.kinds[read] === "data" && [0, 1].includes(Math.abs(program.value(read))),
    );
  if (data.length === 0 || program.pass.samples || agreement.right === 0) return false;
  const samples = [new Map(data.map((read) => [program.origins[read], 0.8 * program.value(read) + 0.1]))];
  const { claims } = agreementOf(new Program({ ...program.pass, samples }, program.replacements), objective, options);
  const isLost = (claim: number): boolean => after.claims[claim].status === "right" && claims[claim].status === "wrong";
  const lost = [...claims.keys()].filter(isLost);
  return lost.length > 0 && lost.every((claim) => agreement.claims[claim].status === "wrong");
}

/** An empty input stands for 0, but then the forward pass reads it. */
export function readsBlank(agreement: Agreement, { replacements, suspect, edits: [{ change }] }: Trial): boolean {
  const { program, forward } = agreement;
  const { cellTape: tape } = program;
  const isBlank = (read: number): boolean =>
    tape.isTyped(read) && !forward[program.indexOf(read) ?? -1] && tape.graph.shown(tape.cellOf(read)) === null;
  const hasGap = (reference: string): boolean => {
    const area = tape.areaOfReference(reference, suspect.areas[0]);
    return !!area && isRange(area) && cellsOf(tape.graph.clipped(area)).some((cell) => tape.graph.shown(cell) === null);
  };
  return (
    [...tape.ancestors(replacements.values(), (node) => tape.isCell(node))].some(isBlank) ||
    (change.kind === "reference" && /\d:/.test(change.to) && hasGap(change.to) && !hasGap(change.from))
  );
}
