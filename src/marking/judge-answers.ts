// The verdict on each answer of one sheet, under whichever signs serve the student best.
import { build, type Matrix } from "../core/matrix";
import { findArea, numbersIn } from "../core/sheet/reading";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import { type Block, type CalculatedBlock, isCalculated, isGiven, operandsOf } from "../lesson/blocks/block";
import { gatherOperands } from "../lesson/blocks/expected";
import { allNumbers, type ValuesOf, workedOut } from "../lesson/blocks/reference-values";
import type { BlockVerdict } from "../lesson/check/findings";
import { type Answer, type MarkingContext, roundingErrorOf } from "../lesson/check/follow-through";
import { FormulaJudge } from "../lesson/check/formula-judge";
import { hasFormula, isAnswer } from "../lesson/check/judge";
import { locateBlock } from "../lesson/check/locate";
import { type Judgement, type Negated, NONE_NEGATED, otherConventions, signed } from "../lesson/check/signs";
import type { Design } from "../lesson/design";
import { repeatsOfHabits } from "./habits";
import { type AnswerVerdict, markBlock } from "./mark-block";

export interface JudgedAnswer extends Answer, BlockVerdict {
  /** Whether an answer that it rests on is wrong or blank. */
  followsSlip: boolean;
}

export interface JudgedSheet extends Judgement {
  answers: JudgedAnswer[];
  context: MarkingContext;
}

/** One variant of an exercise, and the numbers to try its formulas on. */
export interface Question {
  design: Design;
  blocks: readonly Block[];
  trials: readonly ValuesOf[];
  truth: ValuesOf;
}

export function numbersOf(sheet: SheetSnapshot, block: Block): Matrix {
  const place = locateBlock(sheet, block);
  return place.finding ? build(block.rows.size, block.columns.size, () => NaN) : numbersIn(sheet, place.area);
}

/** Only the answers are taken from the file. The blocks between them are worked out again, in case they were changed. */
function judgeUnder(negated: Negated, sheet: SheetSnapshot, { design, blocks, trials, truth }: Question): JudgedSheet {
  const asked = blocks.filter(isCalculated).filter((block) => isAnswer({ design, block }));
  const found = new Map<Block, Matrix>(
    asked.map((block) => [block, signed(numbersOf(sheet, block), block.name, negated)]),
  );
  const own = workedOut(design, blocks, (block) => (isGiven(block) ? truth(block.name) : allNumbers(found.get(block))));
  const withNumbers = asked.map((block) => ({ block, found: found.get(block) ?? [] }));
  const typed = withNumbers.filter(({ block }) => {
    const area = findArea(sheet, block.name);
    return area && !hasFormula(sheet, area);
  });
  const roundingError = roundingErrorOf(typed, truth);

  const answers: JudgedAnswer[] = [];
  // What a calculator holds, if it is given each slip and rounds nothing. It is asked only for blocks already judged.
  const unrounded = workedOut(design, blocks, (block) =>
    isGiven(block) || answers.some((answer) => answer.block === block && answer.status === "wrong")
      ? own(block.name)
      : undefined,
  );
  const formulas = new FormulaJudge(sheet, design, blocks, trials, negated);
  const verdictOn = (block: CalculatedBlock, values: Matrix, followsSlip: boolean): AnswerVerdict => {
    const { area, finding } = locateBlock(sheet, block);
    if (finding) return { status: "wrong", finding };
    const rounding = { error: roundingError, inOperands: followsSlip };
    const operands = gatherOperands(block, own);
    const evidence = { sheet, design, block, area, found: values, operands, valuesOf: own, rounding, negated };
    return markBlock({ ...evidence, unrounded }, formulas, truth);
  };

  const slipped = new Set<string>();
  for (const block of blocks.filter(isCalculated)) {
    const followsSlip = operandsOf(block).some((name) => slipped.has(name));
    const values = found.get(block);
    const verdict = values && verdictOn(block, values, followsSlip);
    if (followsSlip || (verdict && (verdict.status !== "right" || verdict.roundedTo))) slipped.add(block.name);
    if (!values || !verdict) continue;
    answers.push({
      block,
      found: values,
      byFormula: false,
      ...verdict,
      mistake: verdict.finding?.mistake,
      followsSlip,
    });
  }
  const verdicts = new Map(answers.map((answer) => [answer.block.name, answer]));
  return { negated, verdicts, answers, context: { design, blocks, truth, own, roundingError } };
}

function marksLost({ answers }: JudgedSheet): number {
  const wrong = answers.filter(({ status }) => status === "wrong");
  const repeats = repeatsOfHabits(answers);
  return wrong.filter(({ block }) => !repeats.has(block.name)).length;
}

export function judgeAnswers(sheet: SheetSnapshot, question: Question): JudgedSheet {
  const usual = judgeUnder(NONE_NEGATED, sheet, question);
  const signs = { ...question, trial: question.trials[0], shown: usual.context.own };
  const others = otherConventions(usual, signs, (negated) => judgeUnder(negated, sheet, question));
  return [...others, usual].sort((a, b) => marksLost(a) - marksLost(b))[0];
}
