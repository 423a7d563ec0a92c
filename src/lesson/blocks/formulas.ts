import type { Content } from "../../core/sheet/plan";
import type { Design } from "../design";
import type { Block, BlockFormula, CalculatedBlock } from "./block";

/** The formula for one whole row of a block, counted from 0. */
export function rowFormula(name: string, row: number): string {
  return `INDEX(${name},${row + 1},0)`;
}

function formulaOf(block: CalculatedBlock, design: Design): BlockFormula {
  return block.kind.formula(block.operands, { block, design });
}

/** The formula of the block's first cell, as the formula bar shows it. */
export function formulaText(block: CalculatedBlock, design: Design): string {
  const formula = formulaOf(block, design);
  return `=${typeof formula === "string" ? formula : formula(0, 0)}`;
}

export function formulaContent(block: CalculatedBlock, design: Design, wrap = (formula: string) => formula): Content {
  return filledWith(formulaOf(block, design), block, wrap);
}

export function filledWith(formula: BlockFormula, block: Block, wrap = (formula: string) => formula): Content {
  if (typeof formula === "string") return { arrayFormula: `=${wrap(formula)}` };
  const formulas = Array.from({ length: block.rows.size }, (_, row) =>
    Array.from({ length: block.columns.size }, (_, column) => `=${wrap(formula(row, column))}`),
  );
  return { formulas };
}
