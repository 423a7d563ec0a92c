// Holds every calculated cell of an iteration sheet to the reference, and finds where each fault starts.
import { type Area, cellAddress } from "../data/cells";
import { type Matrix, sum } from "../network/matrix";
import { targetProblem } from "../network/rules";
import {
  type Block,
  type CalculatedBlock,
  cellCount,
  isCalculated,
  isGiven,
  operandsOf,
} from "../sheets/iteration/block";
import { blocksOf } from "../sheets/iteration/blocks";
import { type Design, readDesign } from "../sheets/iteration/design";
import { cellIn, firstNonNumber, notANumberMessage, numbersIn } from "../sheets/reading";
import type { SheetSnapshot } from "../sheets/snapshot";
import { gatherOperands } from "./expected";
import type { BlockResult, CheckResult, Finding } from "./findings";
import { formulaBehind, judge, type Verdict } from "./judge";
import { locate } from "./locate";
import { allNumbers, workedOut } from "./working";

function judgeConstant(sheet: SheetSnapshot, design: Design, block: Block, area: Area, values: Matrix): Verdict {
  const wrong = (cell: Finding["cell"], message: string): Verdict => ({
    status: "wrong",
    finding: { block: block.name, cell, message, linked: sheet.formula(area)?.includes("!") },
  });
  const misfit = firstNonNumber(sheet, area);
  if (misfit) return wrong(misfit, notANumberMessage(sheet, block.name, misfit));
  const outOfRange =
    block.kind === "target" && targetProblem(values, design.layers[block.layer].activation, design.loss);
  if (!outOfRange) return { status: "right" };
  const cell = cellIn(area, outOfRange.row, outOfRange.column);
  return wrong(cell, `${cellAddress(cell)} in ${block.name} ${outOfRange.problem}.`);
}

/** One inserted row or column stretches every block that it crosses, but it is one slip. */
function sameStretch(a: Area, blockA: Block, b: Area, blockB: Block): boolean {
  const rowsChanged = a.rows !== blockA.rows.size && b.rows !== blockB.rows.size;
  const columnsChanged = a.columns !== blockA.columns.size && b.columns !== blockB.columns.size;
  const shareColumns = a.column < b.column + b.columns && b.column < a.column + a.columns;
  return (rowsChanged && a.row === b.row) || (columnsChanged && shareColumns);
}

/** An assessed exercise hears only what is filled in, as a verdict would let answers be found by trial. */
function withoutVerdicts(results: BlockResult[], blanks: readonly string[], blocks: readonly Block[]): BlockResult[] {
  const givens = new Set(blocks.filter(isGiven).map((block) => block.name));
  return results.flatMap((result): BlockResult[] => {
    if (givens.has(result.block) || (result.finding && !result.finding.repairable)) return [result];
    if (!blanks.includes(result.block)) return [];
    return [{ block: result.block, status: result.status === "blank" ? "blank" : "answered" }];
  });
}

export function checkSheet(sheet: SheetSnapshot): CheckResult {
  const design = readDesign(sheet);
  const blocks = blocksOf(design).filter((block) => block.kind !== "start" && block.kind !== "history");
  const places = new Map(blocks.map((block) => [block, locate(sheet, block)]));
  const found = new Map<string, Matrix>();
  for (const [block, place] of places) if (!place.finding) found.set(block.name, numbersIn(sheet, place.area));
  const usable = new Map([...found].map(([name, values]) => [name, allNumbers(values)]));
  const valuesOf = (name: string): Matrix | undefined => usable.get(name);
  const sound = workedOut(design, blocks, (block) => (isCalculated(block) ? undefined : valuesOf(block.name)));

  /** Blocks that are wrong or rounded, and all that follow from them. */
  const tainted = new Set<string>();
  const stretched: [Area, Block][] = [];

  const judgeCalculated = (block: CalculatedBlock, area: Area, values: Matrix): Verdict => {
    // A formula that goes round an earlier slip, straight from the givens, is right too.
    const soundOperands = (): ReturnType<typeof gatherOperands> => {
      const slips = operandsOf(block).filter((name) => tainted.has(name));
      const words = formulaBehind({ sheet, area }, area).toLowerCase().split(/\W+/);
      const goesRound = slips.length > 0 && !slips.some((name) => words.includes(name.toLowerCase()));
      return goesRound ? gatherOperands(block, sound) : undefined;
    };
    const operands = gatherOperands(block, valuesOf);
    return judge({ sheet, design, block, area, found: values, operands, soundOperands, valuesOf });
  };

  const verdictOn = (block: Block): Verdict => {
    const { area, finding } = places.get(block) ?? {};
    const values = found.get(block.name);
    if (area && values) {
      return isCalculated(block)
        ? judgeCalculated(block, area, values)
        : judgeConstant(sheet, design, block, area, values);
    }
    if (area && stretched.some((other) => sameStretch(...other, area, block))) return { status: "waiting" };
    if (area) stretched.push([area, block]);
    return { status: "wrong", finding };
  };

  let results = blocks.map((block): BlockResult => {
    const verdict = verdictOn(block);
    const rounded = !!design.exercise?.tolerance && design.exercise.blanks.includes(block.name);
    if (verdict.status !== "right" || rounded || operandsOf(block).some((name) => tainted.has(name)))
      tainted.add(block.name);
    return { block: block.name, ...verdict };
  });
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
    cellsChecked: sum(blocks.filter((block) => isCalculated(block) && judged.has(block.name)).map(cellCount)),
  };
}
