// The formula that a student would write for a block: the plain one, typed once, that spills or can be filled.
import type { BlockFormula, CalculatedBlock } from "../blocks/block";
import type { Design } from "../design";

/** Each counts from 1 as its formula is filled, wherever on the sheet that is. */
const [ROW_NUMBER, COLUMN_NUMBER] = ["ROWS($A$1:$A1)", "COLUMNS($A$1:A$1)"];
const WHOLE_NUMBER = /(?<![\w.])(\d+)(?![\w.])/;
const CELLS_LISTED = 3;

export interface AnswerFormula {
  /** For the first cell, with its "=". */
  formula: string;
  /** How to fill it over the block. Absent if it spills. */
  fill?: "down" | "right" | "down and right";
}

export function plainFormulaOf(block: CalculatedBlock, design: Design): BlockFormula {
  return (block.kind.plainFormula ?? block.kind.formula)(block.operands, { block, design });
}

/** `first`, stepping by `step` with each cell that `counter` counts. */
function stepping(first: string, counter: string, step: number): string {
  if (step === 0) return first;
  return first === "1" && step === 1 ? counter : `${first}+${step === 1 ? "" : `${step}*`}(${counter}-1)`;
}

/** Undefined if each cell needs its own: the cells' formulas must differ only by numbers that rise in even steps. */
export function answerFormula(block: CalculatedBlock, design: Design): AnswerFormula | undefined {
  const formula = plainFormulaOf(block, design);
  if (typeof formula === "string") return { formula: `=${formula}` };
  const [rows, columns] = [block.rows.size, block.columns.size];
  // The numbers are at the odd places.
  const partsAt = (row: number, column: number): string[] => formula(row, column).split(WHOLE_NUMBER);
  const first = partsAt(0, 0);
  const [down, right] = [partsAt(Math.min(1, rows - 1), 0), partsAt(0, Math.min(1, columns - 1))].map((next) =>
    first.map((part, at) => (at % 2 ? Number(next[at]) - Number(part) : 0)),
  );
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const filled = first.map((part, at) => (at % 2 ? Number(part) + row * down[at] + column * right[at] : part));
      if (filled.join("") !== formula(row, column)) return undefined;
    }
  }
  const parts = first.map((part, at) => {
    const text = stepping(stepping(part, ROW_NUMBER, down[at]), COLUMN_NUMBER, right[at]);
    const isArgument = /[(,=]$/.test(first[at - 1] ?? "") && /^[),]/.test(first[at + 1] ?? "");
    return text === part || isArgument ? text : `(${text})`;
  });
  const fill = rows > 1 && columns > 1 ? "down and right" : rows > 1 ? "down" : columns > 1 ? "right" : undefined;
  return { formula: `=${parts.join("")}`, fill };
}

/** What to type, as a sentence that ends with the formula. */
export function howToAnswer(block: CalculatedBlock, design: Design): string {
  const answer = answerFormula(block, design);
  if (answer?.fill) return `Fill this ${answer.fill} over the block. In its first cell, type ${answer.formula}`;
  if (answer) return `In its first cell, type ${answer.formula}`;
  const formula = plainFormulaOf(block, design) as Exclude<BlockFormula, string>;
  const width = block.columns.size;
  const count = Math.min(CELLS_LISTED, block.rows.size * width);
  const listed = Array.from({ length: count }, (_, i) => `=${formula(Math.floor(i / width), i % width)}`);
  return `Each cell has a formula of its own. In reading order, they begin ${listed.join(" then ")}`;
}
