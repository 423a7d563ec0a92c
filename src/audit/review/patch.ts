// What a cell is supposed to hold, in place of what it does.
import { isError } from "../../core/cells";
import { type SheetArea, type SheetCell } from "../../formulas/workbook-snapshot";
import { type CellTape, hasCircle } from "../cells/cell-tape";
import { type Entry, isSameFormula, readSameCells } from "../cells/edited-graph";
import { type Change } from "../cells/edits";

export interface Patch {
  area: SheetArea;
  entry: Entry;
  /**
   * "odd": it differs from its filled run. "broken": it holds no number. "zero rate": no fault, but it would hide any.
   * "sliding": a reference lacks its $. "fix": the derivatives call for it.
   */
  cause: "odd" | "broken" | "sliding" | "zero rate" | "fix";
  /** The entry only lets the rest be checked, and is no correction. */
  isPlaceholder?: boolean;
  /** For an odd cell: its own formula might be the right one, and the run's the wrong one. */
  isReversible?: boolean;
  /** For an odd cell: the cell of its run whose formula it takes. */
  model?: SheetCell;
  /** The formula reads a cell that is worked out from it. */
  isCircular?: boolean;
  /** The heading that the formula reads in place of a number. */
  heading?: SheetCell;
  /** For a text that may be a label: the formula that reads it, which may be the one at fault. */
  reader?: SheetCell;
  change?: Change;
  /** Copies of one formula share it. */
  group?: object;
  /** For a fix: the weight that it puts right, if it is only one, or where the slip lies. */
  weight?: SheetArea;
  isForward?: boolean;
  /** The weight whose update or gradient was typed over, if the entry is only a neighbour's formula. */
  guessedFor?: SheetCell;
  /** The formula reads a weight, an input or the rate by mistake, which is a fault even if the two are equal. */
  misreadsPart?: boolean;
  /** It replaces a fix that suited an earlier iteration. */
  isSecondTry?: boolean;
}

/** Any ordinary number would do. */
export const PLACEHOLDER = 0.37;

/** The first place at which two lists of values differ, or −1. */
export function firstDifference(a: readonly number[] | undefined, b: readonly number[] | undefined): number {
  return (a ?? [NaN]).findIndex((value, index) => !(Math.abs(value - (b?.[index] ?? NaN)) <= 1e-9 * Math.abs(value)));
}

export function valuesOf(tape: CellTape, text: string, area: SheetArea): number[] | undefined {
  return tape.record(text, area)?.map((node) => tape.value(node));
}

/** A number that was copied by hand, to as many digits as it has. */
export function isRounding(typed: number, exact: number): boolean {
  const decimals = `${typed}`.split(".")[1]?.length ?? 0;
  return typed === exact || (decimals >= 3 && Math.abs(typed - exact) <= 10 ** -decimals);
}

/** Whether a patch is a fault of the sheet. One that another has undone, or that only respells a formula, is not. */
export function isFault(
  { original, patched }: Record<"original" | "patched", CellTape>,
  { area, entry, cause, change, heading, isCircular, misreadsPart }: Patch,
): boolean {
  const [own, node] = [original.formulaAt(area), patched.nodeAt(area)];
  if (cause === "zero rate" || node === undefined) return false;
  if (typeof entry === "number" || heading) return true;
  const typed = original.graph.shown(area);
  // An empty cell that only a slipped reference read is none of the network.
  if (!own && typed === null && !patched.isRead(node)) return false;
  if (!own) return cause !== "fix" || typeof typed !== "number" || !isRounding(typed, patched.value(node));
  if (isSameFormula(own, entry)) return false;
  // A circular reference is a fault even where it is multiplied by 0.
  const readsItself = (): boolean => patched.ancestors(patched.record(own.textAt(area), area) ?? []).has(node);
  if (isCircular || (hasCircle(original) && readsItself())) return true;
  if (misreadsPart) return true;
  if (cause === "fix" && readSameCells(own, entry, area)) return false;
  const values = patched.graph.filledBy(area).map((cell) => patched.value(patched.nodeAt(cell) ?? -1));
  if (firstDifference(values, valuesOf(patched, own.textAt(area), area)) >= 0) return true;
  const from = change?.kind === "reference" ? original.areaOfReference(change.from, area) : undefined;
  const isTypedCopy =
    change?.kind === "reference" &&
    !isError(typed) &&
    (!from || !original.formulaAt(from)) &&
    firstDifference(valuesOf(patched, `=${change.to}`, area), valuesOf(patched, `=${change.from}`, area)) < 0;
  return (
    cause === "sliding" || (cause === "fix" && change?.kind !== "fill" && change?.kind !== "rewrite" && !isTypedCopy)
  );
}
