// Why a weight moves as it does, factor by factor.
import { sum } from "../../core/matrix";
import { blocksReadBy, expressionOf, is, type Node } from "../../network/graph/node";
import { PRODUCT } from "../../network/graph/operations/product";
import { isTextbook } from "../../network/notation";
import type { Block, CalculatedBlock } from "../blocks/block";
import { labelOf } from "../blocks/labels";
import { stepDivisor } from "../blocks/reduction";
import type { ValuesOf } from "../blocks/reference-values";
import { activationOf, type Design } from "../design";

const MOST_ROWS = 10;

export interface Factor {
  /** "∂loss/∂activation" */
  derivative: string;
  /** "−error_output" */
  source: string;
}

export interface ChainRule {
  factors: Factor[];
  /** The rows that add most, in the sheet's order. */
  rows: { row: number; word?: string; values: number[]; product: number }[];
  others: { count: number; total: number };
  /** The rows' total is divided by this. */
  divisor: number;
  /** The gradient of the loss along this weight. The update subtracts the rate times it. */
  gradient: number;
}

interface SheetNow {
  design: Design;
  blocks: readonly Block[];
  valuesOf: ValuesOf;
  /** The token that a row of a block is for. */
  wordAt(block: Block, row: number): string | undefined;
}

/** The delta that a parameter's block is calculated from. A perceptron has none, as its delta is not a derivative. */
function deltaBehind(block: Block, design: Design, blocks: readonly Block[]): Block | undefined {
  if (!block.parameter || activationOf(design, block.layer) === "step") return undefined;
  return blocks.find(({ name }) => name === block.operands.delta);
}

/** The blocks that the chain rule reads, beyond the block's own operands. */
export function chainRuleBlocks(block: Block, design: Design, blocks: readonly Block[]): string[] {
  const { error, slope } = deltaBehind(block, design, blocks)?.operands ?? {};
  return [error, slope].filter(Boolean);
}

export function chainRule(
  block: CalculatedBlock,
  { design, blocks, valuesOf, wordAt }: SheetNow,
  unit: number,
  from: number,
): ChainRule | undefined {
  const delta = deltaBehind(block, design, blocks);
  const product =
    block.node && expressionOf(block.node).find((node) => (node === block.node || !node.label) && is(node, PRODUCT));
  if (!delta || !product) return undefined;
  // In leftᵀ · right, the cell's row picks a column of the left, and its column one of the right.
  const [left] = product.operands;
  const onLeft = (left.label ? [left] : blocksReadBy(left)).map(({ label }: Node) => label?.name);
  const column = (name: string, side: string, sign = 1): number[] | undefined =>
    valuesOf(name)?.map((row) => sign * row[onLeft.includes(side) ? unit : from]);

  const { slope } = delta.operands;
  const error = slope || delta.name === "delta_output" ? delta.operands.error : delta.name;
  const { input, ones, count } = block.operands;
  const [sign, label] = [isTextbook(design) ? 1 : -1, (name: string) => labelOf(name, design)];
  const links: [string, string, number[] | undefined][] = [
    [
      slope ? "∂loss/∂activation" : "∂loss/∂sum",
      `${sign < 0 ? "−" : ""}${label(error)}`,
      column(error, delta.name, sign),
    ],
  ];
  if (slope) links.push(["∂activation/∂sum", label(slope), column(slope, delta.name)]);
  if (input) links.push([ones ? "∂sum/∂gain" : "∂sum/∂weight", label(input), column(input, input)]);
  else links.push(["∂sum/∂bias", "1", new Array<number>(delta.rows.size).fill(1)]);

  const columns = links.map(([, , values]) => values).filter((values) => values !== undefined);
  if (columns.length < links.length) return undefined;
  const rows = columns[0]
    .map((_, row) => columns.map((values) => values[row]))
    .map((values, row) => ({ row, values, product: values.reduce((a, b) => a * b) }))
    .sort((a, b) => Math.abs(b.product) - Math.abs(a.product));
  const totalOf = (some: typeof rows): number => sum(some.map(({ product }) => product));
  const divisor = valuesOf(count)?.[0][0] ?? stepDivisor(design);
  return {
    factors: links.map(([derivative, source]) => ({ derivative, source })),
    rows: rows
      .slice(0, MOST_ROWS)
      .sort((a, b) => a.row - b.row)
      .map((entry) => ({ ...entry, word: wordAt(delta, entry.row) })),
    others: { count: Math.max(0, rows.length - MOST_ROWS), total: totalOf(rows.slice(MOST_ROWS)) },
    divisor,
    gradient: totalOf(rows) / divisor,
  };
}
