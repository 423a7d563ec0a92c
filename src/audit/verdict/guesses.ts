// What a fix makes up: a scale, a decay, a rounding or a term that the sheet's own formulas do not show.
import { isError } from "../../core/cells";
import { isUsualFactor } from "../agreement/agreement";
import { isClose } from "../agreement/signatures";
import { decayOf } from "../agreement/update-rule";
import { anchored, type Change, isReference, roundingOf, tokensOf } from "../cells/edits";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { type Fix } from "../diagnosis/trials";
import { type Patch } from "../review/patch";
import { type Evidence } from "./evidence";
import { isPiecedTogether } from "./side-effects";

/** With no right gradient to compare it with, a new formula may keep a factor that its author dropped. */
export function makesUpScale({ before, after, fixes }: Diagnosis): boolean {
  const [first] = fixes;
  const [kind, factor] = [first?.change.kind, Math.abs(after.factor ?? 1)];
  // A number in the formula may stand where the missing factor should.
  const mayBeTypedOver = kind === "missing" && /[=*(-][\d.]+\*|[*/][\d.]/.test(first.suspect.text);
  const standsAlone = fixes.some(
    ({ change, suspect }) => change.kind === "missing" && /\([-+\d.]+\)/.test(suspect.text),
  );
  const isNewForm = kind === "rewrite" || ((/derivative|form/.test(kind) || mayBeTypedOver) && !isClose(factor, 1));
  return standsAlone || !isUsualFactor(factor) || (before.factor === undefined && isNewForm);
}

/** A fix that puts a weight in place of another cell may leave a decay, which agrees with any loss. */
export function makesUpDecay({ before, after, fixes }: Diagnosis): boolean {
  const { cellTape: tape, pass } = before.program;
  const decayAt = (claim: number): number => {
    const { rule } = after.claims[claim];
    return rule ? decayOf(rule) : 0;
  };
  const known = [0, ...before.claims.flatMap(({ status }, claim) => (status === "right" ? decayAt(claim) : []))];
  return fixes.some(({ change, suspect, claims }) => {
    const area = change.kind === "reference" && tape.areaOfReference(change.to, suspect.areas[0]);
    const read = area ? tape.source(tape.nodeAt(area) ?? 0) : -1;
    return claims.some(
      (claim) => tape.source(pass.weights[claim]) === read && !known.some((own) => isClose(own, decayAt(claim), 1e-9)),
    );
  });
}

/** Whether a fix adds a term beside one that is only a multiple of the same cells. That one should have been changed. */
export function repeatsTerm({ change, suspect }: Fix): boolean {
  if (change.kind !== "missing" || change.part !== "term") return false;
  const cellsIn = (text: string): string[] =>
    tokensOf(`=${text}`).flatMap((token) => (isReference(token) ? anchored(token.value, "__") : []));
  const added = cellsIn(change.text);
  return suspect.text
    .split(/[-+=(),]/)
    .filter((term) => /^[\d.]+\*|[*/][\d.]+$/.test(term))
    .map(cellsIn)
    .some((cells) => cells.length > 0 && cells.every((cell) => added.includes(cell)));
}

/**
 * The backward pass can't vouch for a change to the forward pass if it is written afresh from that, or is given the same
 * change.
 */
export function makesUpBothPasses({ fixes }: Diagnosis): boolean {
  const forward = fixes.filter(({ isForward }) => isForward).map(({ change }) => change);
  const isMirrored = (change: Change): boolean =>
    change.kind === "reference" && forward.some((own) => own.kind === "reference" && own.from === change.from);
  return (
    forward.length > 0 &&
    fixes.some(({ isForward, change }) => !isForward && (/rewrite|form/.test(change.kind) || isMirrored(change)))
  );
}

/** Whether a patch has more in it than the sheet's own formulas show. */
export function isMadeUp(evidence: Evidence, patch: Patch): boolean {
  const { review, examination, diagnoses } = evidence;
  const { original, patched } = review;
  const { passes, kind } = examination.network;
  const { area, entry, cause, change, guessedFor, isReversible } = patch;
  const [isTyped, node] = [!original.formulaAt(area), patched.nodeAt(area) ?? -1];
  const pass = passes.find(({ results }) => results.includes(node));
  const mayLoseRounding =
    (isTyped || (isError(original.graph.shown(area)) && change?.kind === "rewrite")) &&
    !!review.diagnoses.get(patch)?.before.program.rounds &&
    typeof entry !== "number" &&
    !roundingOf(entry.textAt(area));
  // Only a reference can stand where one was lost.
  const lost = original.formulaAt(area)?.textAt(area) ?? "";
  const outgrowsLost =
    cause === "fix" &&
    /.#REF!|#REF!./.test(lost.slice(1)) &&
    typeof entry !== "number" &&
    tokensOf(entry.textAt(area)).length > tokensOf(lost).length;
  return (
    outgrowsLost ||
    mayLoseRounding ||
    isPiecedTogether(evidence, patch) ||
    // Writing out an update's gradient may only pass over the cell that should hold it.
    (change?.kind === "rewrite" && kind === "update" && !!pass) ||
    (!!guessedFor && pass?.weights[pass.results.indexOf(node)] !== patched.nodeAt(guessedFor)) ||
    (!!isReversible && diagnoses.length > 0) ||
    // A typed number may be meant, if other fixes are needed too, and with no updates it may be any weight's gradient.
    (isTyped && (diagnoses.flatMap(({ fixes }) => fixes).length > 1 || kind === "gradient")) ||
    // An empty cell may be read only because a reference has slipped onto it.
    (cause === "fix" && original.graph.shown(area) === null)
  );
}
