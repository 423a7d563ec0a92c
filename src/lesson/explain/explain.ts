// Explains one cell of an iteration sheet.
import { type Area, type Cell, cellAddress, type CellValue, contains } from "../../core/cells";
import { shown } from "../../core/number-display";
import { cellIn, describeContent, findArea, numbersIn, requireArea } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { expressionOf, type Node } from "../../network/graph/node";
import { MAXIMUM } from "../../network/graph/operations/reduce";
import {
  type Block,
  type CalculatedBlock,
  isCalculated,
  isParameter,
  type Operands,
  operandsOf,
} from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { captionOf } from "../blocks/captions";
import { expectedValues, gatherOperands } from "../blocks/expected";
import { labelAndName } from "../blocks/labels";
import { OperandReader, type OperandUse } from "../blocks/operand-reader";
import { allNumbers, type ValuesOf } from "../blocks/reference-values";
import { locateBlock } from "../check/locate";
import { closeness } from "../check/tolerance";
import { activationOf, type Design } from "../design";
import { wordsOf, wordsSentence } from "../text/read-words";
import { VOCABULARY } from "../text/vocabulary";
import { type ChainRule, chainRule, chainRuleBlocks } from "./chain-rule";
import { type OperandView, operandView, usedAreas, winnerAmong } from "./operand-views";
import { sentenceFor, wholeEquation } from "./sentences";

/** A unit of the diagram (layer −1 is the inputs) or, with `from`, the edge into it. */
export interface NetworkPart {
  layer: number;
  unit: number;
  from?: number;
}

/** One weight, or without `from`, one bias. */
export interface Parameter extends NetworkPart {
  /** By default, the layer's first block of weights, or its biases. */
  block?: string;
}

export interface Explanation {
  sheetId: string;
  block: string;
  address: string;
  sentence: string;
  equation?: string;
  /** The equation in this cell's own numbers, with its result. */
  substituted?: string;
  /** Why there is no more to show, or that the cell does not hold the result. */
  remark?: string;
  inputs: { block: string; area: Area }[];
  operands: OperandView[];
  /** For a maximum: which cell won. */
  winner?: string;
  chainRule?: ChainRule;
  focus?: NetworkPart;
  /** Set where a gradient check is on offer. */
  parameter?: Parameter;
}

const YOURS = "This one is yours to fill in. Its working shows here once it is right.";

export function blockAt(sheet: SheetSnapshot, design: Design, cell: Cell): Block | undefined {
  return blocksOf(design).find((block) => {
    const area = findArea(sheet, block.name);
    return area && contains(area, cell);
  });
}

/** The blocks whose cells `explain` reads. */
export function blocksToExplain(block: Block, design: Design): string[] {
  const words = design.tokens ? [VOCABULARY, "input"] : [];
  return [block.name, ...operandsOf(block), ...words, ...chainRuleBlocks(block, design, blocksOf(design))];
}

function focusOf({ rows, columns }: Block, row: number, column: number): NetworkPart | undefined {
  if (rows.of === "units") return { layer: rows.layer, unit: row, ...(columns.of === "units" && { from: column }) };
  return columns.of === "units" ? { layer: columns.layer, unit: column } : undefined;
}

/** The cells that were read, operand by operand. */
function sourcesOf(
  sheet: SheetSnapshot,
  block: CalculatedBlock,
  values: Operands,
  uses: readonly OperandUse[],
): Pick<Explanation, "inputs" | "operands" | "winner"> {
  const sources: ReturnType<typeof sourcesOf> = { inputs: [], operands: [] };
  for (const part of new Set(uses.map((use) => use.part))) {
    const [name, own] = [block.operands[part], uses.filter((use) => use.part === part)];
    const area = requireArea(sheet, name);
    const isMaximum = block.node && expressionOf(block.node).some((node) => isOwnMaximum(node, block));
    const winner = isMaximum ? winnerAmong(values[part], own) : undefined;
    sources.inputs.push(...usedAreas(area, own).map((used) => ({ block: name, area: used })));
    sources.operands.push(operandView(name, values[part], own, winner));
    if (!winner) continue;
    const [value, cell] = [values[part][winner.row][winner.column], cellIn(area, winner.row, winner.column)];
    sources.winner = `The largest is ${shown(value)}, in ${cellAddress(cell)}: number ${winner.column + 1} along its row.`;
  }
  return sources;
}

function isOwnMaximum(node: Node, block: Block): boolean {
  return node.operation === MAXIMUM && (node === block.node || !node.label);
}

/** A negative number needs no brackets of its own where it stands alone, or as an argument. */
function withoutSpareBrackets(text: string): string {
  return text.replace(/(?<=^|\(|, )\((−[\d.e+-]+)\)(?=$|[),])/g, "$1");
}

function workedSum(
  sheet: SheetSnapshot,
  design: Design,
  block: CalculatedBlock,
  cell: Cell,
  row: number,
  column: number,
): Partial<Explanation> {
  const blocks = blocksOf(design);
  const valuesOf: ValuesOf = (name) => {
    const place = blocks.filter((other) => other.name === name).map((other) => locateBlock(sheet, other))[0];
    return place && !place.finding ? allNumbers(numbersIn(sheet, place.area)) : undefined;
  };
  const equation = wholeEquation(block, design);
  const operands = gatherOperands(block, valuesOf);
  // The working of an answer would give it away, until the student has it right.
  const isAnswer = !!design.exercise?.blanks.includes(block.name);
  if (!operands) {
    if (isAnswer) return { remark: YOURS };
    return {
      equation,
      remark: `It needs numbers in ${operandsOf(block)
        .filter((name) => !valuesOf(name))
        .map((name) => labelAndName(name, design))
        .join(" and ")}.`,
    };
  }
  const read = new OperandReader(operands);
  const text = withoutSpareBrackets(block.kind.substitute(read, { block, design, row, column }));
  const expectedBlock = expectedValues(block, operands, design);
  const close = closeness(block, operands, design, isAnswer ? (design.exercise?.tolerance ?? 0) : 0);
  const isRight = (value: CellValue, i: number, j: number): boolean =>
    typeof value === "number" && close(value, expectedBlock[i][j], i, j);
  if (isAnswer && !valuesOf(block.name)?.every((values, i) => values.every((value, j) => isRight(value, i, j))))
    return { remark: YOURS };
  const [value, expected] = [sheet.value(cell), expectedBlock[row][column]];
  const wordAt = (other: Block, line: number): string | undefined => wordsOf(sheet, design, other)(line, 0).row;
  const agrees = isRight(value, row, column);
  return {
    equation,
    substituted: text === shown(expected) ? text : `${text} = ${shown(expected)}`,
    remark: agrees ? undefined : `But the cell ${describeContent(value)}. Check the sheet to see why.`,
    ...sourcesOf(sheet, block, operands, read.uses),
    chainRule: chainRule(block, { design, blocks, valuesOf, wordAt }, row, column),
  };
}

export function explainCell(sheet: SheetSnapshot, design: Design, block: Block, cell: Cell): Explanation {
  const bare = {
    sheetId: sheet.id,
    block: block.name,
    address: cellAddress(cell),
    sentence: `${captionOf(block, design)}.`,
    inputs: [],
    operands: [],
  };
  const place = locateBlock(sheet, block);
  if (place.finding) return { ...bare, remark: place.finding.message };
  if (design.exercise?.mode === "assessed")
    return { ...bare, remark: "This exercise is assessed, so it gives no help." };

  const [row, column] = [cell.row - place.area.row, cell.column - place.area.column];
  const focus = focusOf(block, row, column);
  const words = wordsSentence(wordsOf(sheet, design, block)(row, column));
  const described = { ...bare, sentence: sentenceFor(block, design, row, column) + words, focus };
  const owner = isParameter(block) ? block.name : block.parameter;
  const checkable = owner && !design.exercise && activationOf(design, block.layer) !== "step";
  const from = block.columns.of === "one" ? undefined : column;
  return {
    ...described,
    parameter: checkable ? { block: owner, layer: block.layer, unit: row, from } : undefined,
    ...(isCalculated(block) && workedSum(sheet, design, block, cell, row, column)),
  };
}
