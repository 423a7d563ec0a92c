import { combine, largestSize, map, type Matrix } from "../../core/matrix";
import { type CalculatedBlock, type CellSize, isGiven, type Operands } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { expectedValues } from "../blocks/expected";
import type { Design } from "../design";
import { errorOfOwnDigits } from "./typed-answers";

const RELATIVE_TOLERANCE = 1e-9;
/** Engines differ in where they flush a tiny product to zero. */
const UNDERFLOW = 1e-290;

/** However loose the tolerance, an answer may miss by only this share of the block's largest `contributionOf`. */
const SHARE_OF_CONTRIBUTION = 1 / 3;
/** A larger operand is nudged several cells at a time, as each nudge costs a calculation. */
const MOST_NUDGES = 61;

/**
 * The magnitude of each cell's operands or terms. Where terms cancel, rounding error scales with that, not with the
 * result.
 */
function operandSize(block: CalculatedBlock, operands: Operands, design: Design): CellSize {
  const { roundingScale } = block.kind;
  if (!roundingScale) return () => 0;
  const sizes = Object.fromEntries(Object.entries(operands).map(([part, values]) => [part, map(values, Math.abs)]));
  if (roundingScale !== "terms") return roundingScale(sizes, { block, design });
  const sumOfTerms = expectedValues(block, sizes, design);
  return (row, column) => Math.abs(sumOfTerms[row][column]);
}

/** Whether a cell's value counts as the expected one. */
export type Closeness = (found: number, expected: number, row: number, column: number) => boolean;

/** How a student rounds typed answers. */
export interface Rounding {
  /** Half a unit in the last decimal place. */
  error: number;
  /** Whether the answer may have been worked from more digits than its operands show. */
  inOperands?: boolean;
  /** Whether each number may be rounded to the digits that it shows, as with significant figures. */
  hasOwnDigits?: boolean;
}

/**
 * The part of a block's values that takes working out: new − old for an update, and otherwise the values themselves.
 */
export function contributionOf(values: Matrix, { old }: Partial<Operands>): Matrix {
  return old ? combine(values, old, (next, before) => next - before) : values;
}

/** The most that each cell moves, to first order, when every cell of the calculated operands moves by `error`. */
function carriedError(block: CalculatedBlock, operands: Operands, design: Design, error: number): Matrix {
  const expected = expectedValues(block, operands, design);
  const isExact = (name: string): boolean => blocksOf(design).some((other) => other.name === name && isGiven(other));
  let carried = map(expected, () => 0);
  for (const [part, values] of Object.entries(operands)) {
    const [width, cells] = [values[0].length, values.length * values[0].length];
    const groups = isExact(block.operands[part]) ? 0 : Math.min(cells, MOST_NUDGES);
    for (let group = 0; group < groups; group++) {
      const nudged = values.map((row, i) =>
        row.map((value, j) => value + ((i * width + j) % groups === group ? error : 0)),
      );
      const moved = combine(expectedValues(block, { ...operands, [part]: nudged }, design), expected, (a, b) => a - b);
      carried = combine(carried, moved, (total, change) => total + (Math.abs(change) || 0));
    }
  }
  return carried;
}

/** The error allowed in a typed answer, given the value that was typed. */
type Allowance = (found: number, row: number, column: number) => number;

/** It is narrowed for small deltas and updates, where the exercise's tolerance would pass zeros and unchanged weights. */
function allowanceByHand(
  block: CalculatedBlock,
  operands: Operands,
  design: Design,
  tolerance: number,
  { error, inOperands, hasOwnDigits }: Rounding,
): Allowance {
  const expected = expectedValues(block, operands, design);
  const widest = Math.max(SHARE_OF_CONTRIBUTION * largestSize(contributionOf(expected, operands)), error);
  let carried: Matrix | undefined;
  return (found, row, column) => {
    const usual = Math.max(Math.min(widest, tolerance), hasOwnDigits ? errorOfOwnDigits(found) : 0);
    if (!inOperands || !(Math.abs(found - expected[row][column]) > usual)) return usual;
    carried ??= carriedError(block, operands, design, Math.min(error, tolerance));
    const extra = carried[row][column];
    return Math.max(usual, Math.min(widest + Math.min(extra, error), tolerance + extra));
  };
}

/** `tolerance` is the absolute error allowed in answers worked by hand, or 0 if formulas are required. */
export function closeness(
  block: CalculatedBlock,
  operands: Operands,
  design: Design,
  tolerance: number,
  rounding: Rounding = { error: 0 },
): Closeness {
  const allowanceAt = tolerance > 0 ? allowanceByHand(block, operands, design, tolerance, rounding) : () => 0;
  let size: CellSize | undefined;
  return (found, expected, row, column) => {
    const allowance = allowanceAt(found, row, column);
    const excess = Math.abs(found - expected) - allowance - UNDERFLOW;
    if (!Number.isFinite(excess)) return false;
    if (excess <= RELATIVE_TOLERANCE * Math.max(Math.abs(expected), allowance)) return true;
    size ??= operandSize(block, operands, design);
    return excess <= RELATIVE_TOLERANCE * size(row, column);
  };
}
