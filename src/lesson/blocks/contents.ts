// What each block holds when its sheet is made.
import type { Matrix } from "../../core/matrix";
import type { Content } from "../../core/sheet/plan";
import { isLinkedInChain, linkFormula } from "../chain";
import { dataLinkContent } from "../data-link";
import type { Design } from "../design";
import { designOf, givenValues, type Lesson } from "../lesson";
import { type Block, blockCellCount, type CalculatedBlock, isCalculated, operandsOf } from "./block";
import { blocksOf, HISTORY_POINTS } from "./blocks";
import { formulaContent } from "./formulas";

export const WAITING = "waits for ";

/** Each block's formula. In an exercise, one that depends on a blank says so until that has been filled in. */
export function formulaContents(design: Design, isSolved = false): (block: CalculatedBlock) => Content {
  if (isSolved) return (block) => formulaContent(block, design);
  const mayBeEmpty = new Map<string, Block>();
  for (const block of blocksOf(design)) {
    const waits =
      design.exercise?.blanks.includes(block.name) || operandsOf(block).some((name) => mayBeEmpty.has(name));
    if (waits) mayBeEmpty.set(block.name, block);
  }
  return (block) =>
    formulaContent(block, design, (formula) =>
      operandsOf(block).reduceRight((inner, name) => {
        const operand = mayBeEmpty.get(name);
        return operand ? `IF(COUNT(${name})<${blockCellCount(operand)},"${WAITING}${name}",${inner})` : inner;
      }, formula),
    );
}

export function historyContent(points: readonly { iteration: number; loss: number }[]): Content {
  const values = Array.from({ length: HISTORY_POINTS }, (_, i) => [
    points[i]?.iteration ?? null,
    points[i]?.loss ?? null,
  ]);
  return { values };
}

/** No cell can hold a number that has overflowed, so it is left blank. */
export function recordedContent(values: Matrix): Content {
  return { values: values.map((row) => row.map((value) => (Number.isFinite(value) ? value : null))) };
}

/** In a chain, `previous` names the sheet whose rows and updated weights this one takes. */
export function startingContents(lesson: Lesson, previous?: string): (block: Block) => Content | undefined {
  const givens = givenValues(lesson);
  const design = designOf(lesson);
  const formulaOf = formulaContents(design, lesson.isSolved);
  return (block) => {
    if (lesson.exercise?.blanks.includes(block.name) && !lesson.isSolved) return undefined;
    if (isCalculated(block)) return formulaOf(block);
    if (block.kind.role === "history") return historyContent([]);
    const link = lesson.dataSheet && dataLinkContent(block, design, lesson.dataSheet);
    if (link) return link;
    if (previous && isLinkedInChain(block)) return { arrayFormula: linkFormula(block, previous) };
    const values = givens.get(block.kind.role === "start" && block.parameter ? block.parameter : block.name);
    if (!values) throw new Error(`The lesson has no values for ${block.name}.`);
    return block.kind.role === "score" ? recordedContent(values) : { values };
  };
}
