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
import { allNumbers, workedOut } from "../blocks/reference-values";
import { type LessonSheet, readDesign } from "../design";
import { checkBlock } from "./check-block";
import { dataSheetJudge } from "./data-sheet";
import type { BlockResult, BlockVerdict, CheckResult } from "./findings";
import { FormulaJudge } from "./formula-judge";
import { judgeGiven, leastOf } from "./givens";
import { type Answer, roundingErrorOf, unearnedAnswers } from "./hand-working";
import { formulaBehind, hasFormula, isAnswer, toleranceOf } from "./judge";
import { locateAll } from "./locate";
import { trialsFor } from "./trials";

/** For an assessed exercise, reports only which blocks are filled in: verdicts would let answers be found by trial. */
function withoutVerdicts(results: BlockResult[], blanks: readonly string[], blocks: readonly Block[]): BlockResult[] {
  const givens = new Set(blocks.filter(isGiven).map((block) => block.name));
  return results.flatMap((result): BlockResult[] => {
    if (givens.has(result.block) || (result.finding && !result.finding.repairable)) return [result];
    if (!blanks.includes(result.block)) return [];
    return [{ block: result.block, status: result.status === "blank" ? "blank" : "answered" }];
  });
}

export function checkSheet(sheet: LessonSheet): CheckResult {
  const design = readDesign(sheet);
  const blocks = blocksOf(design);
  const places = locateAll(sheet, design, blocks);
  const found = new Map<string, Matrix>();
  for (const [block, place] of places) if (place.area) found.set(block.name, numbersIn(sheet, place.area));
  const usable = new Map([...found].map(([name, values]) => [name, allNumbers(values)]));
  const valuesOf = (name: string): Matrix | undefined => usable.get(name);
  const sound = workedOut(design, blocks, (block) => (isCalculated(block) ? undefined : valuesOf(block.name)));

  const formulas = new FormulaJudge(sheet, design, blocks, trialsFor(design, blocks, valuesOf("target")));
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
    const evidence = { sheet, design, block, area, found: values, operands, soundOperands, valuesOf, rounding };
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

  let results = blocks.map((block): BlockResult => {
    const isUnfounded = operandsOf(block).some((name) => unfounded.has(name)) && !!places.get(block)?.area;
    if (isUnfounded || found.get(block.name)?.some((row) => row.some((value) => value < leastOf(block))))
      unfounded.add(block.name);
    const verdict: BlockVerdict = isUnfounded ? { status: "waiting" } : onceForEachSource(verdictOn(block));
    // A copy of a blank cell shows 0, so a copy of faulty data can hold numbers and yet be nothing to judge from.
    const copiesData =
      isCalculated(block) && block.kind.rearranges && operandsOf(block).some((name) => given.has(name));
    if ((copiesData || readsDataSheet(block)) && verdict.status === "waiting") unfounded.add(block.name);
    const follows = (earlier: Set<string>): boolean => operandsOf(block).some((name) => earlier.has(name));
    if (verdict.status !== "right" || follows(slipped)) slipped.add(block.name);
    if ((isCalculated(block) && toleranceOf({ design, block }) > 0) || follows(rounded)) rounded.add(block.name);
    return { block: block.name, ...verdict };
  });

  const judgedAnswers = answers.map((answer): Answer => {
    const { status, finding } = results[blocks.indexOf(answer.block)];
    return { ...answer, status, byFormula: judgedByFormula.has(answer.block.name), mistake: finding?.mistake };
  });
  const unearned = unearnedAnswers(judgedAnswers, { design, blocks, truth: sound, own: valuesOf, roundingError });
  results = results.map((result) => (unearned.has(result.block) ? { block: result.block, status: "waiting" } : result));
  if (design.exercise?.mode === "assessed") results = withoutVerdicts(results, design.exercise.blanks, blocks);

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
  };
}
