// Whether the patches are surely what the author meant. A wrong correction is worse than none.
import { isError } from "../core/cells";
import { groupedBy } from "./cell-tape";
import { type Diagnosis, discardedBy } from "./diagnosis";
import { changeBetween, roundingOf } from "./edits";
import { irregularitiesOf, unreadCells } from "./irregularities";
import { isFault, type Patch } from "./patch";
import type { Review } from "./review";

/** Whether a formula was changed again and again until the numbers agreed. */
export function isPiecedTogether({ original }: Review, { area, entry, isSecondTry }: Patch): boolean {
  const own = original.formulaAt(area);
  return (
    !!isSecondTry &&
    !!own &&
    typeof entry !== "number" &&
    own.key !== entry.key &&
    !changeBetween(own.textAt(area), entry.textAt(area))
  );
}

/** Changing both passes can make any two formulas agree, and silencing a weight agrees with anything. */
export function isContrived(diagnosis: Diagnosis): boolean {
  const { before, after, fixes } = diagnosis;
  const changesBoth = new Set(fixes.map(({ isForward }) => isForward)).size > 1;
  const silences =
    discardedBy(diagnosis).weights > 0 &&
    before.program.pass.network.passes.length === 1 &&
    fixes.some(({ change }) => change.kind !== "reference");
  return silences || (changesBoth && irregularitiesOf(after).length >= irregularitiesOf(before).length);
}

/** Whether every update was changed to suit some loss, and then the sheet's own loss to suit them. */
export function changesLossToSuit(diagnoses: readonly Diagnosis[]): boolean {
  const sweeping = diagnoses.findIndex(
    ({ before, fixes }) => before.right === 0 && fixes.some(({ isForward }) => !isForward),
  );
  return (
    sweeping >= 0 &&
    diagnoses.some(({ fixes }, index) => index !== sweeping && fixes.some(({ isForward }) => isForward))
  );
}

function isSure(diagnosis: Diagnosis): boolean {
  const { before, after, fixes, rivals } = diagnosis;
  const strandsWorking =
    unreadCells(after.program).length > unreadCells(before.program).length &&
    fixes.some(({ change }) => change.kind !== "reference");
  return rivals.length === 0 && !strandsWorking && !irregularitiesOf(after).some(({ isGrave }) => isGrave);
}

/** `patches` and `diagnoses` are one network's. */
export function areSure(review: Review, patches: readonly Patch[], diagnoses: readonly Diagnosis[]): boolean {
  const { original, patched } = review;
  const sheets = new Set(patches.map(({ area }) => area.sheet));
  // With a cell still broken, the corrected sheet can't be seen to be sound.
  const isUnmended = (patch: Patch): boolean =>
    patch.cause === "broken" && !!patch.isPlaceholder && sheets.has(patch.area.sheet) && isFault(review, patch);
  // A cell that was typed over no longer shows whether it was rounded.
  const mayLoseRounding = (patch: Patch): boolean => {
    const { area, entry, change } = patch;
    const isLost = !original.formulaAt(area) || (isError(original.graph.shown(area)) && change?.kind === "rewrite");
    return (
      isLost &&
      !!review.diagnoses.get(patch)?.before.program.rounds &&
      typeof entry !== "number" &&
      !roundingOf(entry.textAt(area))
    );
  };
  const readsEmpty = ({ area, cause }: Patch): boolean =>
    cause === "fix" &&
    patched
      .cellsRead(patched.nodeAt(area) ?? 0)
      .some((read) => patched.isTyped(read) && patched.graph.shown(patched.cellOf(read)) === null);
  const results = new Set(review.examinations.flatMap(({ network }) => network.passes[0].results));
  // A neighbour's formula, tried in place of a typed number, must turn out to be that weight's.
  const isUnconfirmed = ({ area, isGuess, isReversible }: Patch): boolean =>
    (!!isGuess && !results.has(patched.nodeAt(area) ?? -1)) || (!!isReversible && diagnoses.length > 0);
  const firsts = [...groupedBy(patches, (patch) => patch.group ?? patch).values()].map(([first]) => first);
  return (
    !firsts.some(readsEmpty) &&
    !patches.some((patch) => isUnconfirmed(patch) || isPiecedTogether(review, patch)) &&
    diagnoses.every(isSure) &&
    !review.patches.some(isUnmended) &&
    !patches.some(mayLoseRounding)
  );
}
