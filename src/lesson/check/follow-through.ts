// Decides which typed answers earn follow-through credit. A sheet of zeros is consistent with itself, so credit needs a
// step that could have gone wrong, worked on the student's own numbers.
import { combine, largestSize, type Matrix, sum } from "../../core/matrix";
import { type Block, blockCellCount, type CalculatedBlock, isCalculated, isCarried, operandsOf } from "../blocks/block";
import { gatherOperands } from "../blocks/expected";
import { onesBlock } from "../blocks/kinds/ones";
import type { ValuesOf } from "../blocks/reference-values";
import type { Design } from "../design";
import { type BlockComparison, compareBlock } from "./comparison";
import type { Status } from "./findings";
import { isAnswer } from "./judge";
import { contributionOf } from "./tolerance";
import { roundingErrorIn } from "./typed-answers";

export interface Answer {
  block: CalculatedBlock;
  /** NaN where a cell holds no number. */
  found: Matrix;
  /** "right" includes right given the student's own earlier answers. */
  status: Status;
  /** Whether its formula decided that, rather than its values. */
  byFormula: boolean;
  mistake?: string;
  /** The looser tolerance within which it is right, if it has too few decimals. */
  roundedTo?: number;
}

export interface MarkingContext {
  design: Design;
  blocks: readonly Block[];
  /** Each block's right values. */
  truth: ValuesOf;
  /** Each block's values, given the student's own answers. */
  own: ValuesOf;
  /** Half a unit in the last place that the student writes. */
  roundingError: number;
}

/**
 * How good a basis a block is for follow-through credit. After FILLER, only answers that take calculating earn it.
 * After UNEXPLAINED, all but those that round to 0. After WORKED, all.
 */
const [FILLER, UNEXPLAINED, WORKED] = [0, 1, 2];
/** Values that can be guessed: what sigmoids, slopes, errors and deltas come to when the inputs are zeros and ones. */
const GUESSABLE = [0, 0.125, 0.25, 0.5, 1];
/** How many significant digits must agree to show that the student used this variant's numbers. Fewer could be luck. */
const PROOF_OF_OWN_NUMBERS = 3;
/**
 * The most digits of evidence that one cell can give, whatever the tolerance, as a variant's weights have only two
 * digits.
 */
const DIGITS_OF_A_WEIGHT = 1.4;
const MISTAKES_WITHOUT_WEIGHTS: readonly string[] = ["step-alone", "updated-weights-in-backward-pass"];

function isGuessable(values: Matrix): boolean {
  return values.every((row) => row.every((value) => GUESSABLE.includes(Math.abs(value))));
}

function workOf({ block, found }: Pick<Answer, "block" | "found">, truth: ValuesOf): Matrix {
  return contributionOf(found, { old: truth(block.operands.old) });
}

/** Whether an answer just fills the cells: one number throughout, a copy of the targets, or the old weights again. */
function isFiller(answer: Pick<Answer, "block" | "found">, truth: ValuesOf): boolean {
  const { block, found } = answer;
  const isUniform = blockCellCount(block) > 1 ? new Set(found.flat()).size === 1 : isGuessable(found);
  return isUniform || largestSize(workOf(answer, truth)) === 0 || String(found) === String(truth("target"));
}

/** Whether the values could be written down without calculating. */
export function needsNoCalculation(answer: Pick<Answer, "block" | "found">, truth: ValuesOf): boolean {
  return isFiller(answer, truth) || isGuessable(answer.found);
}

/**
 * The evidence in a match, as −log10 of the chance of luck: the sum of log10(|value| ÷ (2 × tolerance)) over the
 * distinct values, each capped at `most`.
 */
export function digitsIn(values: readonly number[], tolerance: number, most = Infinity): number {
  const digits = [...new Set(values)].map((value) => Math.log10(Math.max(1, Math.abs(value) / (2 * tolerance))));
  return sum(digits.map((count) => Math.min(most, count)));
}

/** Half a unit in the last decimal place of a typical typed block. */
export function roundingErrorOf(typed: readonly Pick<Answer, "block" | "found">[], truth: ValuesOf): number {
  return roundingErrorIn(typed.filter((answer) => !needsNoCalculation(answer, truth)).map(({ found }) => found));
}

function toleranceFor({ roundedTo }: Answer, { design }: MarkingContext): number {
  return roundedTo ?? design.exercise?.tolerance ?? 0;
}

function wrongCells(answer: Answer, valuesOf: ValuesOf, context: MarkingContext): BlockComparison["wrong"] | undefined {
  const { block, found } = answer;
  const operands = gatherOperands(block, valuesOf);
  const rounding = { error: context.roundingError, hasOwnDigits: !!answer.roundedTo };
  return (
    operands && compareBlock(block, context.design, found, operands, toleranceFor(answer, context), rounding).wrong
  );
}

/** The share of its cells that are right, given the blocks in `valuesOf`. */
export function shareRight(answer: Answer, valuesOf: ValuesOf, context: MarkingContext): number {
  const wrong = wrongCells(answer, valuesOf, context);
  return wrong ? 1 - wrong.length / blockCellCount(answer.block) : 0;
}

/** A known mistake, or an attempt with at least half of its cells right. */
function isSlip(answer: Answer, context: MarkingContext): boolean {
  return !!answer.mistake || shareRight(answer, context.own, context) >= 0.5;
}

/** Answers that agree with earlier ones only because those were fillers. */
function followingFillers(answers: readonly Answer[], context: MarkingContext): Set<string> {
  const { blocks, truth, roundingError } = context;
  const unearned = new Set<string>();
  const bases = new Map<string, number>();
  // Among whole numbers, an honest slip in a single cell may well come to 0 or 1.
  const isLoneSlip = (answer: Answer): boolean =>
    blockCellCount(answer.block) === 1 &&
    answers.every((other) => other === answer || other.status === "right") &&
    String(answer.found) !== String(truth("target")) &&
    usesOwnNumbers(answers.slice(0, answers.indexOf(answer)), context) &&
    answer.block.section === "forward";
  const basisOf = (answer: Answer, below: number): number => {
    if (answer.status !== "right") {
      const isExplained = (answer.mistake && !isGuessable(answer.found)) || isLoneSlip(answer);
      if (answer.status === "blank" || (isFiller(answer, truth) && !isExplained)) return FILLER;
      return blockCellCount(answer.block) === 1 || isSlip(answer, context) ? WORKED : UNEXPLAINED;
    }
    if (answer.byFormula) return needsNoCalculation(answer, truth) ? below : WORKED;
    const vanishes = largestSize(workOf(answer, truth)) <= roundingError;
    const isFree = below === FILLER && needsNoCalculation(answer, truth) && shareRight(answer, truth, context) < 1;
    if (!isFree && !(vanishes && below < WORKED)) return WORKED;
    unearned.add(answer.block.name);
    return FILLER;
  };
  for (const block of blocks) {
    const below = Math.min(WORKED, ...operandsOf(block).map((name) => bases.get(name) ?? WORKED));
    const answer = answers.find((candidate) => candidate.block === block);
    bases.set(block.name, answer ? basisOf(answer, below) : below);
  }
  return unearned;
}

/** The evidence, in digits, that an answer was worked from this variant's weights. Its wrong cells count against it. */
function proofIn(answer: Answer, context: MarkingContext, ownNumbers: readonly Block[]): number {
  const { block, found, status, byFormula, mistake } = answer;
  const { design, truth, own } = context;
  if (needsNoCalculation(answer, truth) || !found.flat().every(Number.isFinite)) return 0;
  // An update's evidence is its change, capped at the size of the old weight.
  const old = truth(block.operands.old);
  const work = old ? combine(found, old, (next, before) => Math.min(Math.abs(next - before), Math.abs(before))) : found;
  const digitsOf = (values: number[]): number =>
    digitsIn(values, design.exercise?.tolerance || Number.EPSILON, DIGITS_OF_A_WEIGHT);
  if (!ownNumbers.some(({ name }) => operandsOf(block).includes(name))) {
    const isRightOutright = status === "right" && !byFormula && shareRight(answer, truth, context) === 1;
    return isRightOutright && blockCellCount(block) > 1 ? digitsOf(work.flat()) : 0;
  }
  const isKnownSlip = mistake && !MISTAKES_WITHOUT_WEIGHTS.includes(mistake);
  if (isKnownSlip || (status === "right" && (byFormula || shareRight(answer, truth, context) === 1)))
    return digitsOf(work.flat());
  const wrong = wrongCells(answer, own, context)?.map(([row, column]) => work[row][column]) ?? work.flat();
  return Math.max(0, digitsOf(work.flat()) - digitsOf(wrong) - DIGITS_OF_A_WEIGHT * wrong.length);
}

/**
 * Whether the answers were worked from this variant's weights and supplied blocks. Copied ones agree only with each
 * other.
 */
function usesOwnNumbers(answers: readonly Answer[], context: MarkingContext): boolean {
  const ownNumbers = context.blocks.filter((block) =>
    isCalculated(block)
      ? block.kind !== onesBlock.kind && block.section !== "batch" && !isAnswer({ ...context, block })
      : isCarried(block),
  );
  return sum(answers.map((answer) => proofIn(answer, context, ownNumbers))) >= PROOF_OF_OWN_NUMBERS;
}

/** The blocks whose values are right, or follow from earlier answers, but show no working. */
export function unearnedAnswers(answers: readonly Answer[], context: MarkingContext): Set<string> {
  const byValues = answers.filter(({ status, byFormula }) => status === "right" && !byFormula);
  if (byValues.length === 0) return new Set();
  const unearned = followingFillers(answers, context);
  const isEarned = ({ block }: Answer): boolean => !unearned.has(block.name);
  // A single wrong block may be one honest slip, so proof of the student's own numbers is asked only from two.
  const wrongCount = answers.filter(({ status }) => status === "wrong").length;
  if (wrongCount < 2 || usesOwnNumbers(answers.filter(isEarned), context)) return unearned;
  const beyondTheFirst = byValues.filter(isEarned).slice(1);
  return new Set([...unearned, ...beyondTheFirst.map(({ block }) => block.name)]);
}
