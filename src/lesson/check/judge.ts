// The verdict on one calculated block, from what its cells hold now.
import { type Area, type Cell, cellAddress, isError } from "../../core/cells";
import { largestSize, type Matrix } from "../../core/matrix";
import { shownApart } from "../../core/number-display";
import { cellIn, describeContent, findCell } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { isTextbook } from "../../network/notation";
import type { CalculatedBlock, Operands, Subject } from "../blocks/block";
import { SIGN_REVERSED, transposeSurplus } from "../blocks/common-mistakes";
import { WAITING } from "../blocks/contents";
import type { Design } from "../design";
import { type BlockComparison, compareBlock, suspectOf } from "./comparison";
import type { BlockVerdict } from "./findings";
import { mistakeNamed, nameMistake, TOO_FEW_DECIMALS } from "./mistakes";
import type { Negated } from "./signs";
import { contributionOf, type Rounding } from "./tolerance";
import { toleranceForRounding } from "./typed-answers";

export interface BlockEvidence {
  sheet: SheetSnapshot;
  design: Design;
  block: CalculatedBlock;
  area: Area;
  /** NaN where a cell holds no number. */
  found: Matrix;
  /** The values to judge it from, unless one of those blocks holds no numbers. */
  operands?: Operands;
  /** The operands as they would be with no earlier slip, where a block that agrees with those also passes. */
  soundOperands?(): Operands | undefined;
  valuesOf(name: string): Matrix | undefined;
  rounding?: Rounding;
  /** All the values above have the reference's signs. These blocks have the opposite one on the sheet. */
  negated: Negated;
  /** In place of the exercise's own. */
  tolerance?: number;
}

const OTHER_SIGN = "The sign is reversed, given the signs that this sheet has chosen for the blocks before it.";

export function isAnswer({ design, block }: Subject): boolean {
  return !!design.exercise?.blanks.includes(block.name);
}

export function toleranceOf(evidence: Pick<BlockEvidence, "design" | "block">): number {
  return isAnswer(evidence) ? (evidence.design.exercise?.tolerance ?? 0) : 0;
}

/** `what` completes "C7 in output …". */
export function fault(
  { block, design, negated }: BlockEvidence,
  cell: Cell,
  what: string,
  mistake?: string,
): BlockVerdict {
  const named = mistakeNamed(block, mistake);
  const usual = (isTextbook(design) && named?.textbookLesson) || named?.lesson;
  const lesson = negated.size > 0 && mistake === SIGN_REVERSED.name ? OTHER_SIGN : usual;
  const message = `${cellAddress(cell)} in ${block.name} ${what}.${lesson ? ` ${lesson}` : ""}`;
  return { status: "wrong", finding: { block: block.name, cell, message, mistake, repairable: true } };
}

export function formulaBehind({ sheet, area }: Pick<BlockEvidence, "sheet" | "area">, cell: Cell): string {
  if (!sheet.isSpilled(cell)) return sheet.formula(cell) ?? "";
  const firstCells = [area, { ...cell, row: area.row }, { ...cell, column: area.column }];
  return firstCells.map((anchor) => sheet.formula(anchor)).find(Boolean) ?? "";
}

export function hasFormula(sheet: SheetSnapshot, area: Area): boolean {
  return !!findCell(area, (cell) => sheet.isSpilled(cell) || usesCells(sheet.formula(cell)));
}

function usesCells(formula: string | undefined): boolean {
  return /[A-Za-z]/.test(formula?.replace(/\d[eE][+-]?\d/g, "") ?? "");
}

/** A formula such as =0.25 is a typed number too, unless the block really is constant. */
function isTyped({ sheet, design, block }: BlockEvidence, cell: Cell): boolean {
  if (typeof sheet.value(cell) !== "number" || sheet.isSpilled(cell)) return false;
  const formula = sheet.formula(cell);
  return formula === undefined || (!block.kind.isConstant?.({ block, design }) && !usesCells(formula));
}

/** Excel shows #SPILL! on the formula, but the fault is the cell that stands in its way. */
function obstruction(evidence: BlockEvidence): BlockVerdict | undefined {
  const { sheet, area } = evidence;
  const anchor = findCell(area, (cell) => {
    const value = sheet.value(cell);
    return isError(value) && value.error === "#SPILL!";
  });
  if (!anchor || transposeSurplus({ ...evidence, formula: formulaBehind(evidence, anchor) }) < 0) return undefined;
  const blocker = findCell(area, (cell) => {
    const follows = cell.row >= anchor.row && cell.column >= anchor.column && cellAddress(cell) !== cellAddress(anchor);
    return follows && sheet.value(cell) !== null && !sheet.isSpilled(cell);
  });
  // An earlier block's #SPILL! is passed on like any other error.
  if (!evidence.operands && !(blocker && sheet.formula(blocker) === undefined)) return undefined;
  if (!blocker)
    return fault(evidence, anchor, "shows #SPILL!: its formula gives more rows or columns than the block has");
  const what = `${describeContent(sheet.value(blocker))}, which stops the formula in ${cellAddress(anchor)} from filling the block`;
  return fault(evidence, blocker, what, isTyped(evidence, blocker) ? "typed-number" : undefined);
}

/** The verdict on a block that is blank, typed over or unable to spill, whatever its formula would calculate. */
export function judgeEntries(evidence: BlockEvidence): BlockVerdict | undefined {
  const { sheet, area } = evidence;
  if (!findCell(area, (cell) => sheet.value(cell) !== null || sheet.formula(cell) !== undefined)) {
    return isAnswer(evidence)
      ? { status: "blank" }
      : fault(evidence, area, "is blank: the block's formula has been deleted");
  }
  const obstructed = obstruction(evidence);
  if (obstructed) return obstructed;
  const typed = toleranceOf(evidence) > 0 ? undefined : findCell(area, (cell) => isTyped(evidence, cell));
  return typed && fault(evidence, typed, describeContent(sheet.value(typed)), "typed-number");
}

/** Compares the block's values with those that the reference gives from these operands. */
export function compareWith(evidence: BlockEvidence, operands: Operands): BlockComparison {
  const { block, design, found, rounding } = evidence;
  return compareBlock(block, design, found, operands, evidence.tolerance ?? toleranceOf(evidence), rounding);
}

/** `known` is what the formula itself showed the mistake to be. Without it, the values are all there is to go by. */
export function wrongValues(
  evidence: BlockEvidence,
  comparison: BlockComparison,
  known?: { mistake?: string },
): BlockVerdict {
  const { sheet, area, found, valuesOf } = evidence;
  const { expected, wrong } = comparison;
  const [row, column] = wrong[0];
  const cell = cellIn(area, row, column);
  if (!Number.isFinite(expected[row][column])) {
    return fault(evidence, cell, "is too large to calculate. Lower the learning rate, or reset the weights");
  }
  const mistake = known ? known.mistake : nameMistake([suspectOf(comparison, valuesOf, formulaBehind(evidence, cell))]);
  const sign = evidence.negated.has(evidence.block.name) ? -1 : 1;
  const [foundText, expectedText] = shownApart(sign * found[row][column], sign * expected[row][column]);
  const content = Number.isNaN(found[row][column]) ? describeContent(sheet.value(cell)) : `is ${foundText}`;
  return fault(evidence, cell, `${content}, but should be ${expectedText}`, mistake);
}

/** Judges an answer by `judge`. One that fails only for its rounding is right, but with a finding that says so. */
export function allowingRounding(
  evidence: BlockEvidence,
  judge: (evidence: BlockEvidence) => BlockVerdict,
): BlockVerdict {
  const verdict = judge(evidence);
  const { found, operands, rounding } = evidence;
  if (verdict.status !== "wrong" || toleranceOf(evidence) === 0 || !operands || !rounding) return verdict;
  // Zeros and unchanged weights look the same to any number of decimals, so they get no more than plain rounding.
  const showsWork = largestSize(contributionOf(found, operands)) > 0;
  const tolerance = Math.max(toleranceOf(evidence), toleranceForRounding(rounding.error));
  const error = showsWork ? toleranceForRounding(rounding.error) : rounding.error;
  const loosely = judge({ ...evidence, tolerance, rounding: { ...rounding, error, hasOwnDigits: showsWork } });
  if (loosely.status !== "right") return verdict.finding?.mistake ? verdict : loosely;
  const { finding } = wrongValues(evidence, compareWith(evidence, operands), { mistake: TOO_FEW_DECIMALS.name });
  return { status: "right", roundedTo: tolerance, finding };
}

export function judgeValues(evidence: BlockEvidence): BlockVerdict {
  const { sheet, area, operands } = evidence;
  const agreesWithSound = (): boolean => {
    const sound = evidence.soundOperands?.();
    return !!sound && compareWith(evidence, sound).wrong.length === 0;
  };
  if (!operands)
    return { status: !String(sheet.value(area)).startsWith(WAITING) && agreesWithSound() ? "right" : "waiting" };
  const comparison = compareWith(evidence, operands);
  return comparison.wrong.length === 0 || agreesWithSound() ? { status: "right" } : wrongValues(evidence, comparison);
}
