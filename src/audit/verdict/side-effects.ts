// What the patches do to the whole workbook. A right correction undoes a slip, and disturbs nothing else.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { type CellTape } from "../cells/cell-tape";
import { changeBetween } from "../cells/edits";
import { distance, inReadingOrder, NEIGHBOURS, shifted } from "../cells/geometry";
import { isCalledRate } from "../cells/labels";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { type Rival } from "../diagnosis/explanations";
import { isRange } from "../diagnosis/references";
import { patchesOf } from "../review/fix-patches";
import { firstDifference, type Patch, valuesOf } from "../review/patch";
import { type Evidence } from "./evidence";

/** Enough copies of a rival's formula to show whether it gives other numbers. */
const MOST_COPIES = 60;

/** The numbers and formulas that a patched cell read, and that nothing reads any more. Nodes of the original. */
export function abandonedBy({ review: { original, patched }, examination }: Evidence, { area }: Patch): number[] {
  const node = original.nodeAt(area);
  return (node === undefined ? [] : original.cellsRead(node)).filter((read) => {
    const cell = original.cellOf(read);
    const now = patched.nodeAt(cell) ?? -1;
    const isResult = (): boolean => examination.network.passes.some(({ results }) => results.includes(now));
    return typeof original.graph.shown(cell) === "number" && !patched.isRead(now) && !isResult();
  });
}

/** Whether a fix takes the rate out of an update. A number that is typed into its gradient would pass for it. */
export function dropsRate({ review: { original, patched }, examination }: Evidence, { area, cause }: Patch): boolean {
  const isUpdate = examination.network.passes.some(({ results }) => results.includes(patched.nodeAt(area) ?? -1));
  const readsRate = ({ graph }: CellTape): boolean =>
    graph.precedents(area).some((read) => !isRange(read) && isCalledRate(graph, read));
  return cause === "fix" && isUpdate && readsRate(original) && !readsRate(patched);
}

/** Whether a fix pins a reference that runs through the data. The other pass may be pinned by mistake. */
export function pinsData({ review: { original }, patches }: Evidence, { group }: Patch): boolean {
  const copies = patches.filter((copy) => copy.group === group).sort((a, b) => inReadingOrder(a.area, b.area));
  const [{ area, entry }] = copies;
  const own = original.formulaAt(area);
  const change = own && typeof entry !== "number" ? changeBetween(own.textAt(area), entry.textAt(area)) : undefined;
  const from = change?.kind === "anchor" && change.to.length > change.from.length && change.from;
  const read = from && original.areaOfReference(from, area);
  if (!read) return false;
  const at = original.graph.precedents(area).findIndex((other) => distance(other, read) === 0);
  const reads = copies.flatMap((copy) => original.graph.precedents(copy.area)[at] ?? []);
  const isDatum = (cell: SheetCell): boolean =>
    typeof original.graph.shown(cell) === "number" && !original.formulaAt(cell);
  return reads.length > 2 && reads.every(isDatum);
}

/** Whether a patch gives a formula another shape than the iteration before or after it keeps. */
export function partsFromCopies({ review: { original, patched }, examination }: Evidence, { area }: Patch): boolean {
  const [{ stride }, shape] = [examination.network, original.shapeAt(area)];
  const keepsShape = (cell: SheetCell): boolean => patched.exists(cell) && patched.shapeAt(cell) === shape;
  return !!stride && !!shape && !keepsShape(area) && [1, -1].some((times) => keepsShape(shifted(area, stride, times)));
}

/** Whether the faulty formula goes on beside a patch, in a cell that no checked update depends on. */
export function leavesUncheckedCopy({ review: { original, patched }, examination, patches }: Evidence): boolean {
  const { passes, stride, generations } = examination.network;
  const checked = patched.upstreamOf(passes.flatMap(({ results }) => results));
  return patches.some(({ area }) => {
    const [faulty, node] = [original.formulaAt(area), patched.nodeAt(area) ?? -1];
    if (!faulty || faulty === patched.formulaAt(area)) return false;
    return [...NEIGHBOURS, ...(stride ? [stride] : [])].some((step) => {
      const cell = shifted(area, step);
      const copy = patched.nodeAt(cell) ?? -1;
      return patched.formulaAt(cell) === faulty && !checked[copy] && generations[copy] !== generations[node];
    });
  });
}

/** Whether the patches move the weights of iterations that were sound without them. */
export function changesSoundPasses({ review: { patched } }: Evidence, { before: { program } }: Diagnosis): boolean {
  const { cellTape: tape, pass } = program;
  const now = (weight: number): number => patched.value(patched.nodeAt(tape.cellOf(weight)) ?? -1);
  return (
    pass.index > 0 &&
    pass.weights.some((weight) => Math.abs(now(weight) - tape.value(weight)) > 1e-9 * Math.abs(tape.value(weight)))
  );
}

/** Whether a formula was changed again and again until the numbers agreed. */
export function isPiecedTogether({ review: { original } }: Evidence, { area, entry, isSecondTry }: Patch): boolean {
  const own = original.formulaAt(area);
  return (
    !!isSecondTry &&
    !!own &&
    typeof entry !== "number" &&
    own.key !== entry.key &&
    !changeBetween(own.textAt(area), entry.textAt(area))
  );
}

/** Whether a rival would leave other numbers than the patches do, in any iteration. */
export function differsFrom({ review: { patched } }: Evidence, { before, fixes }: Diagnosis, rival: Rival): boolean {
  const isSameCells = fixes.some(({ suspect }) => `${suspect.origins}` === `${rival.fix.suspect.origins}`);
  const differs = ({ area, entry }: Patch): boolean => {
    const values = patched.graph.filledBy(area).map((cell) => patched.value(patched.nodeAt(cell) ?? -1));
    return typeof entry === "number" || firstDifference(values, valuesOf(patched, entry.textAt(area), area)) >= 0;
  };
  return !rival.givesSameNumbers || (isSameCells && patchesOf(before, rival.fix).slice(0, MOST_COPIES).some(differs));
}

/** Whether a formula that was fixed is still where a later iteration goes wrong. */
export function failsLater({ examination: { diagnosis }, patches }: Evidence): boolean {
  if (!diagnosis) return false;
  const { cellTape: tape, origins } = diagnosis.after.program;
  const fixed = new Set(patches.filter(({ cause }) => cause === "fix").map(({ area }) => tape.nodeAt(area)));
  return diagnosis.culprits.some((cell) => fixed.has(origins[cell]));
}
