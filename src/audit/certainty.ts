// Whether the patches are surely what the author meant. A wrong correction is worse than none.
import { isError } from "../core/cells";
import type { SheetCell } from "../formulas/workbook-snapshot";
import { groupedBy } from "./cell-tape";
import { type Diagnosis, discardedBy } from "./diagnosis";
import { changeBetween, roundingOf } from "./edits";
import { inSums, irregularitiesOf, unreadCells } from "./irregularities";
import { isFault, type Patch, PLACEHOLDER } from "./patch";
import type { Review } from "./review";
import { isClose } from "./signatures";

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

/** Whether a fix reshapes a gradient that equals another. Either of the two may be the one that slipped. */
function reshapesTwin({ before: { program }, fixes }: Diagnosis): boolean {
  const { results, probes, pass } = program;
  return fixes.some(({ suspect, change }) => {
    const own = results[pass.results.indexOf(suspect.origins[0])];
    return (
      pass.network.kind === "gradient" &&
      change.kind !== "reference" &&
      results.some((other) => other !== own && probes.every((values) => isClose(values[other], values[own])))
    );
  });
}

/** Whether a fix drops a factor that the forward pass adds. The slip may be that it isn't multiplied there. */
function dropsAddedInput({ before: { program, forward }, fixes }: Diagnosis): boolean {
  const { cellTape: tape } = program;
  return fixes.some(({ suspect, change, isForward }) => {
    const area = change.kind === "extra" && !isForward && tape.areaOfReference(change.text, suspect.areas[0]);
    const node = area ? program.indexOf(tape.nodeAt(area) ?? -1) : undefined;
    const users = node === undefined ? [] : program.users(node).filter((user) => forward[user]);
    return users.some(
      (user) =>
        ["+", "-"].includes(program.operation(user)) &&
        program.operands(user).some((other) => other !== node && program.kinds[program.source(other)] === "weight"),
    );
  });
}

function isSure(diagnosis: Diagnosis): boolean {
  const { before, after, fixes, rivals } = diagnosis;
  const strandsWorking =
    unreadCells(after.program).length > unreadCells(before.program).length &&
    (before.program.pass.index > 0 || fixes.some(({ change }) => change.kind !== "reference"));
  // Any number can be made a factor of every gradient, but people only drop a 2 or a count of rows.
  const size = Math.abs(after.factor ?? 1);
  const isUsualFactor = [2 * size, 2 / size].some((own) => isClose(own, Math.round(own)));
  // While a weighted sum is unusual, a fix may only be making the backward pass suit a slip in it.
  const isUsual = inSums(after).length === 0 && !irregularitiesOf(after).some(({ isGrave }) => isGrave);
  return (
    rivals.length === 0 &&
    isUsualFactor &&
    !strandsWorking &&
    isUsual &&
    !reshapesTwin(diagnosis) &&
    !dropsAddedInput(diagnosis)
  );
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
  const passes = review.examinations.flatMap(({ network }) => network.passes);
  const isResultFor = (weight: SheetCell, cell: SheetCell): boolean =>
    passes.some(
      ({ weights, results }) => weights[results.indexOf(patched.nodeAt(cell) ?? -1)] === patched.nodeAt(weight),
    );
  // In blocks or sheets, the last copy of a formula may read a heading unnoticed.
  const isSpread = passes.some(({ network: { stride } }) => stride && stride.row + stride.column !== 1);
  // A typed number may be meant, if other fixes are needed too, and with no updates it may be any weight's gradient.
  const mayBeData = diagnoses.length > 1 || passes.some(({ network }) => network.kind === "gradient");
  const isUnconfirmed = ({ area, guessedFor, heading, isReversible }: Patch): boolean =>
    (!!guessedFor && !isResultFor(guessedFor, area)) ||
    (!!heading && isSpread) ||
    (!!isReversible && diagnoses.length > 0) ||
    (mayBeData && !original.formulaAt(area));
  // An empty cell may be read only because a reference has slipped onto it.
  const fillsEmpty = ({ area, cause }: Patch): boolean => cause === "fix" && original.graph.shown(area) === null;
  const keepsStandIn = ({ area, entry }: Patch): boolean =>
    typeof entry !== "number" &&
    entry.key.includes(`${PLACEHOLDER}`) &&
    !!original.formulaAt(area)?.key.match(/#|NA\(/);
  const updates = new Set(passes.flatMap(({ results }) => results));
  // A fix that goes round a formula leaves that formula as wrong as it was.
  const bypasses = ({ area, cause }: Patch): boolean => {
    const node = cause === "fix" ? original.nodeAt(area) : undefined;
    return (node === undefined ? [] : original.cellsRead(node)).some((read) => {
      const now = patched.nodeAt(original.cellOf(read));
      return !original.isTyped(original.source(read)) && now !== undefined && !patched.isRead(now) && !updates.has(now);
    });
  };
  const firsts = [...groupedBy(patches, (patch) => patch.group ?? patch).values()].map(([first]) => first);
  return (
    !firsts.some((patch) => readsEmpty(patch) || bypasses(patch) || keepsStandIn(patch)) &&
    !patches.some((patch) => isUnconfirmed(patch) || fillsEmpty(patch) || isPiecedTogether(review, patch)) &&
    diagnoses.every(isSure) &&
    !review.patches.some(isUnmended) &&
    !patches.some(mayLoseRounding)
  );
}
