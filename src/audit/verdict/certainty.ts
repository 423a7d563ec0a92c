// Whether the patches are surely what the author meant. A wrong correction is worse than none.
//
// Many edits make the numbers agree, so a correction must pass five tests: it has support, it has no rival, it takes
// nothing away, it makes nothing up, and it leaves nothing wrong.
import { cellsOf, type SheetCell } from "../../formulas/workbook-snapshot";
import { isUsualFactor } from "../agreement/agreement";
import { groupedBy } from "../cells/collections";
import { isCalledRate } from "../cells/labels";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { strangenessOf } from "../diagnosis/irregularities";
import { isRange } from "../diagnosis/references";
import { isTotal } from "../diagnosis/trials";
import { sheetsOf } from "../discovery/network";
import { type Examination } from "../review/examination";
import { isFault, type Patch, PLACEHOLDER } from "../review/patch";
import { closeRivalsOf, unconfirmedIn } from "./diagnosis-doubts";
import { type Evidence } from "./evidence";
import { isMadeUp, makesUpBothPasses, makesUpDecay, makesUpScale, repeatsTerm } from "./guesses";
import {
  abandonedBy,
  changesSoundPasses,
  differsFrom,
  dropsRate,
  failsLater,
  isPiecedTogether,
  leavesUncheckedCopy,
  partsFromCopies,
  pinsData,
} from "./side-effects";
import { lacksSupport } from "./support";

/** Another explanation is nearly as likely, or the slip could be on the other side though no edit there was found. */
function hasRival(evidence: Evidence, diagnosis: Diagnosis, rivals = diagnosis.rivals): boolean {
  const { before, after, fixes } = diagnosis;
  const { kinds, owners } = after.program;
  // While the forward pass is unusual, a fix may only be making the backward pass suit a slip in it.
  const staysUnusual = unconfirmedIn(diagnosis).some(({ canBeConfirmed }) => !canBeConfirmed || before.right === 0);
  // A change to the forward pass needs a better reason than the backward pass, which is the likelier to have slipped.
  const lacksReason =
    fixes.some((fix) => fix.isForward && !isTotal(before, fix.suspect) && !/anchor|fill/.test(fix.change.kind)) &&
    strangenessOf(after) >= strangenessOf(before);
  // State that two weights share may be a velocity that has slipped.
  const sharesState = kinds.some((kind, node) => kind === "state" && owners[node] === -2 && !after.forward[node]);
  return staysUnusual || lacksReason || sharesState || rivals.some((rival) => differsFrom(evidence, diagnosis, rival));
}

/** What a fix leaves unread, and so as wrong as it was. A reference may slip off the rate on to any number. */
function bypassedBy(evidence: Evidence, patch: Patch): number[] {
  const { original } = evidence.review;
  const { area, cause, change } = patch;
  const meant =
    (change?.kind === "reference" || change?.kind === "anchor") && original.areaOfReference(change.to, area);
  const isRate = !!meant && isCalledRate(original.graph, meant);
  return cause !== "fix" || isRate ? [] : abandonedBy(evidence, patch);
}

/** Whether a fix goes round a cell that was meant to be read. One reference may have slipped on to a formula for show. */
function goesRoundCell(evidence: Evidence, patch: Patch): boolean {
  const { change } = patch;
  const hasSlipped = (change?.kind === "reference" || change?.kind === "anchor") && !change.from.includes(":");
  return bypassedBy(evidence, patch).some((node) => !hasSlipped || evidence.review.original.isTyped(node));
}

/** Leaving out a cell, or a part of a formula, agrees as well as putting it right does. */
function takesAway(evidence: Evidence, patch: Patch): boolean {
  const [before, after] = [evidence.review.original, evidence.review.patched].map((tape) => tape.shapeAt(patch.area));
  const references = (shape: string): number => new Set(shape.match(/[_:]\d+/g)).size;
  const isShorter = patch.cause === "fix" && after.length < before.length && references(after) < references(before);
  const { original } = evidence.review;
  // Writing out a formula that was deleted leaves its cell empty.
  const goesRoundBlank =
    /rewrite|form/.test(patch.change?.kind ?? "") &&
    original.graph.precedents(patch.area).some((area) => !isRange(area) && original.graph.shown(area) === null);
  const addsZero = (shape: string): boolean => /[-+]0(?![\d.])/.test(shape);
  const silences =
    patch.change?.kind === "reference" &&
    patch.change.to === "0" &&
    (patch.change.from === "1" || (addsZero(after) && !addsZero(before)));
  return (
    isShorter || silences || goesRoundBlank || dropsRate(evidence, patch) || bypassedBy(evidence, patch).length > 0
  );
}

/** Whether the corrected sheet would still have a fault, or a part that can't be seen to be sound. */
function leavesFault(evidence: Evidence): boolean {
  const { review, examination, patches } = evidence;
  const { original, patched } = review;
  const { stride } = examination.network;
  const sheets = new Set(patches.map(({ area }) => area.sheet));
  const isUnmended = (patch: Patch): boolean =>
    patch.cause === "broken" && !!patch.isPlaceholder && sheets.has(patch.area.sheet) && isFault(review, patch);
  const keepsStandIn = ({ area, entry }: Patch): boolean =>
    typeof entry !== "number" &&
    entry.key.includes(`${PLACEHOLDER}`) &&
    /#|NA\(/.test(original.formulaAt(area)?.key ?? "");
  const readsEmpty = ({ area, cause, change }: Patch): boolean => {
    const isEmpty = (cell: SheetCell): boolean => patched.graph.shown(cell) === null && !patched.formulaAt(cell);
    // Its author's range may have a gap, but one that was borrowed from another formula has none.
    const reads = patched.graph.precedents(area).filter((read) => !isRange(read) || change?.kind === "form");
    return (
      cause === "fix" &&
      (reads.some((read) => cellsOf(patched.graph.clipped(read)).some(isEmpty)) ||
        patched
          .cellsRead(patched.nodeAt(area) ?? 0)
          .some((read) => patched.isTyped(read) && isEmpty(patched.cellOf(read))))
    );
  };
  // Another network in the same cells may be the rest of this one.
  const isUnsound = (other: Examination): boolean =>
    other !== examination && !!other.diagnosis && sheetsOf(other.network).some((sheet) => sheets.has(sheet));
  // In blocks or sheets, the last copy of a formula may read a heading unnoticed.
  const mayReadHeading = !!stride && stride.row + stride.column !== 1 && patches.some(({ heading }) => heading);
  return (
    review.patches.some(isUnmended) ||
    (evidence.diagnoses.length > 0 && review.examinations.some(isUnsound)) ||
    firstsOf(patches).some((patch) => keepsStandIn(patch) || readsEmpty(patch)) ||
    mayReadHeading ||
    patches.some((patch) => patch.cause === "fix" && partsFromCopies(evidence, patch)) ||
    leavesUncheckedCopy(evidence)
  );
}

/** One patch for each faulty formula. */
function firstsOf(patches: readonly Patch[]): Patch[] {
  return [...groupedBy(patches, (patch) => patch.group ?? patch).values()].map(([first]) => first);
}

/** Whether the patches may be offered as corrections. */
export function areSure(evidence: Evidence): boolean {
  const { patches, diagnoses } = evidence;
  // If a pass needed explaining twice, the first explanation did not hold.
  const passes = new Set(diagnoses.map(({ before }) => before.program.pass.index));
  return (
    passes.size === diagnoses.length &&
    !diagnoses.some((own) => lacksSupport(own) || hasRival(evidence, own) || makesUpScale(own) || makesUpDecay(own)) &&
    !firstsOf(patches).some((patch) => takesAway(evidence, patch) || isMadeUp(evidence, patch)) &&
    !leavesFault(evidence)
  );
}

/** Whether the fixes only make the numbers agree. Then not even their cells are blamed. */
export function areContrived(evidence: Evidence): boolean {
  const { review, examination, patches, diagnoses } = evidence;
  const slips = diagnoses.flatMap(({ fixes }) => fixes).length + Number(!!examination.diagnosis);
  const fixed = patches.filter(({ cause }) => cause === "fix");
  // It may be a label, on to which another of the faulty formulas has slipped.
  const isText = ({ area }: Patch): boolean => typeof review.original.graph.shown(area) === "string";
  return (
    // Where no weight was right, one slip in the loss explains more than a slip for each, or fixes that leave some wrong.
    diagnoses.some(
      ({ before }) => before.right === 0 && (!!examination.diagnosis || slips >= Math.max(2, before.wrong)),
    ) ||
    (examination.diagnosis?.culprits.length === 0 && diagnoses.length > 0) ||
    failsLater(evidence) ||
    (slips > 1 && diagnoses.some((own) => hasRival(evidence, own, closeRivalsOf(own)) || makesUpScale(own))) ||
    (slips > 1 && fixed.some((patch) => isPiecedTogether(evidence, patch) || isText(patch))) ||
    diagnoses.some((own) => makesUpBothPasses(own) || own.fixes.some(repeatsTerm)) ||
    firstsOf(fixed).some((patch) => goesRoundCell(evidence, patch) || pinsData(evidence, patch)) ||
    diagnoses.some(
      (own) => changesSoundPasses(evidence, own) || (own.before.right === 0 && !isUsualFactor(own.after.factor ?? 1)),
    )
  );
}
