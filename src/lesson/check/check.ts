// Compares every calculated cell of an iteration sheet with the reference, and finds where each fault starts.
import type { Area } from "../../core/cells";
import { type Matrix, sum } from "../../core/matrix";
import { numbersIn } from "../../core/sheet/reading";
import {
  type Block,
  blockCellCount,
  type CalculatedBlock,
  isCalculated,
  isGiven,
  operandsOf,
  readsDataSheet,
} from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { gatherOperands } from "../blocks/expected";
import { labelledMessage } from "../blocks/labels";
import { allNumbers, type ValuesOf, workedOut } from "../blocks/reference-values";
import { type Design, type LessonSheet, readDesign } from "../design";
import { checkBlock } from "./check-block";
import { dataSheetJudge } from "./data-sheet";
import type { BlockResult, BlockVerdict, CheckResult, Finding } from "./findings";
import { type Answer, roundingErrorOf, unearnedAnswers } from "./follow-through";
import { FormulaJudge } from "./formula-judge";
import { judgeGiven, leastOf } from "./givens";
import { formulaBehind, hasFormula, isAnswer, toleranceOf } from "./judge";
import { type BlockLocation, locateAll } from "./locate";
import { type Judgement, type Negated, NONE_NEGATED, otherConventions, signed, wrongCount } from "./signs";
import { trialsFor } from "./trials";
import { withTextAsNumbers } from "./typed-answers";

/** For an assessed exercise, reports only which blocks are filled in: verdicts would let answers be found by trial. */
function withoutVerdicts(results: BlockResult[], blanks: readonly string[], blocks: readonly Block[]): BlockResult[] {
  const givens = new Set(blocks.filter(isGiven).map((block) => block.name));
  return results.flatMap((result): BlockResult[] => {
    if (givens.has(result.block) || (result.finding && !result.finding.repairable)) return [result];
    if (!blanks.includes(result.block)) return [];
    return [{ block: result.block, status: result.status === "blank" ? "blank" : "answered" }];
  });
}

/** What is read from the sheet once, whichever signs it is then judged by. */
interface ReadSheet {
  sheet: LessonSheet;
  design: Design;
  blocks: readonly Block[];
  places: Map<Block, BlockLocation>;
  /** Each block's values as they stand, with NaN where a cell holds no number. */
  shown: Map<string, Matrix>;
  /** Each block's values with no slip. */
  sound: ValuesOf;
  trials: ValuesOf[];
}

function readBlocks(original: LessonSheet): ReadSheet {
  const design = readDesign(original);
  const blocks = blocksOf(design);
  const places = locateAll(original, design, blocks);
  const numbersOf = (sheet: LessonSheet, block: Block): Matrix | undefined => {
    const area = places.get(block)?.area;
    return area && numbersIn(sheet, area);
  };
  const sound = workedOut(design, blocks, (block) =>
    isCalculated(block) ? undefined : allNumbers(numbersOf(original, block)),
  );
  const sheet = withTextAsNumbers(original, design, sound);
  const shown = new Map<string, Matrix>();
  for (const block of blocks) {
    const values = numbersOf(sheet, block);
    if (values) shown.set(block.name, values);
  }
  return { sheet, design, blocks, places, shown, sound, trials: trialsFor(design, blocks, sound("target")) };
}

function judgeBlocks({ sheet, design, blocks, places, shown, sound, trials }: ReadSheet, negated: Negated): Judgement {
  const found = new Map([...shown].map(([name, values]) => [name, signed(values, name, negated)]));
  const usable = new Map([...found].map(([name, values]) => [name, allNumbers(values)]));
  const valuesOf = (name: string): Matrix | undefined => usable.get(name);

  const formulas = new FormulaJudge(sheet, design, blocks, trials, negated);
  const answers = blocks.filter(isCalculated).flatMap((block) => {
    const [area, values] = [places.get(block)?.area, found.get(block.name)];
    return area && values && isAnswer({ design, block }) ? [{ block, area, found: values }] : [];
  });
  const typed = answers.filter(({ area }) => !hasFormula(sheet, area));
  const roundingError = roundingErrorOf(typed, sound);

  /** Blocks that are not right, and all that follow from them. */
  const slipped = new Set<string>();
  /** Blocks that may hold rounded answers, and all that follow from them. */
  const rounded = new Set<string>();
  /** Givens that hold an impossible number, such as a negative mean of squares, and all that follow from them. */
  const unfounded = new Set<string>();
  const given = new Set(blocks.filter(isGiven).map(({ name }) => name));
  const judgedByFormula = new Set<string>();

  const judgeCalculated = (block: CalculatedBlock, area: Area, values: Matrix): BlockVerdict => {
    // A block that bypasses an earlier slip, by working from the givens, is right too.
    const soundOperands = (): ReturnType<typeof gatherOperands> => {
      const inexact = operandsOf(block).filter((name) => slipped.has(name) || rounded.has(name));
      const words = formulaBehind({ sheet, area }, area).toLowerCase().split(/\W+/);
      const goesRound = inexact.length > 0 && !inexact.some((name) => words.includes(name.toLowerCase()));
      return goesRound ? gatherOperands(block, sound) : undefined;
    };
    const operands = gatherOperands(block, valuesOf);
    const rounding = { error: roundingError, inOperands: operandsOf(block).some((name) => slipped.has(name)) };
    const evidence = {
      sheet,
      design,
      block,
      area,
      found: values,
      operands,
      soundOperands,
      valuesOf,
      rounding,
      negated,
    };
    const { byFormula, ...verdict } = checkBlock(evidence, formulas, sound, slipped.size + rounded.size > 0);
    if (byFormula) judgedByFormula.add(block.name);
    return verdict;
  };

  const judgeByData = dataSheetJudge(sheet, design);
  const verdictOn = (block: Block): BlockVerdict => {
    const { area, verdict } = places.get(block) ?? {};
    const values = found.get(block.name);
    if (area && (readsDataSheet(block) || block.kind.role === "score")) return judgeByData(block, area);
    if (area && values) {
      return isCalculated(block)
        ? judgeCalculated(block, area, values)
        : judgeGiven(sheet, design, block, area, values);
    }
    return verdict ?? { status: "waiting" };
  };

  const sources = new Set<string>();
  const onceForEachSource = (verdict: BlockVerdict): BlockVerdict => {
    const source = verdict.finding?.source;
    if (source === undefined) return verdict;
    if (sources.has(source)) return { status: "waiting" };
    sources.add(source);
    return verdict;
  };

  const results = blocks.map((block): BlockResult => {
    const isUnfounded = operandsOf(block).some((name) => unfounded.has(name)) && !!places.get(block)?.area;
    if (isUnfounded || found.get(block.name)?.some((row) => row.some((value) => value < leastOf(block))))
      unfounded.add(block.name);
    const verdict: BlockVerdict = isUnfounded ? { status: "waiting" } : onceForEachSource(verdictOn(block));
    // A copy of a blank cell shows 0, so a copy of faulty data can hold numbers and yet be nothing to judge from.
    const copiesData =
      isCalculated(block) && block.kind.rearranges && operandsOf(block).some((name) => given.has(name));
    if ((copiesData || readsDataSheet(block)) && verdict.status === "waiting") unfounded.add(block.name);
    const follows = (earlier: Set<string>): boolean => operandsOf(block).some((name) => earlier.has(name));
    if (verdict.status !== "right" || verdict.roundedTo || follows(slipped)) slipped.add(block.name);
    if ((isCalculated(block) && toleranceOf({ design, block }) > 0) || follows(rounded)) rounded.add(block.name);
    return { block: block.name, ...verdict };
  });

  const judgedAnswers = answers.map((answer): Answer => {
    const { status, finding, roundedTo } = results[blocks.indexOf(answer.block)];
    return {
      ...answer,
      status,
      roundedTo,
      byFormula: judgedByFormula.has(answer.block.name),
      mistake: finding?.mistake,
    };
  });
  const unearned = unearnedAnswers(judgedAnswers, { design, blocks, truth: sound, own: valuesOf, roundingError });
  const firstRounded = results.find(({ block, roundedTo }) => roundedTo && !unearned.has(block));
  const settled = (result: BlockResult): BlockVerdict => {
    if (unearned.has(result.block)) return { status: "waiting" };
    if (!result.roundedTo) return result;
    return result === firstRounded ? { status: "wrong", finding: result.finding } : { status: "right" };
  };
  return { negated, verdicts: new Map(results.map((result) => [result.block, settled(result)])) };
}

function labelled(finding: Finding, design: Design): Finding {
  return { ...finding, message: labelledMessage(finding.message, finding.block, design) };
}

export function checkSheet(sheet: LessonSheet): CheckResult {
  const read = readBlocks(sheet);
  const { design, blocks, trials, shown } = read;
  const isAssessed = design.exercise?.mode === "assessed";
  const usual = judgeBlocks(read, NONE_NEGATED);
  const signs = { design, blocks, trial: trials[0], shown: (name: string) => shown.get(name) };
  // Once one update subtracts, the others are told to. By our signs it would be told to step uphill.
  const others = isAssessed ? [] : otherConventions(usual, signs, (negated) => judgeBlocks(read, negated));
  const [{ negated, verdicts } = usual] = others.sort((a, b) => wrongCount(a) - wrongCount(b));
  let results = [...verdicts].map(([block, verdict]): BlockResult => ({
    ...verdict,
    block,
    ...(verdict.finding && { finding: labelled(verdict.finding, design) }),
  }));
  if (isAssessed) results = withoutVerdicts(results, design.exercise?.blanks ?? [], blocks);

  const judged = new Set(
    results.filter(({ status }) => status === "right" || status === "wrong").map(({ block }) => block),
  );
  return {
    sheetId: sheet.id,
    sheetName: sheet.name,
    design,
    blocks: results,
    findings: results.flatMap(({ finding }) => finding ?? []),
    cellsChecked: sum(blocks.filter((block) => isCalculated(block) && judged.has(block.name)).map(blockCellCount)),
    negated: [...negated],
  };
}
