// The verdict on a block that is not calculated: inputs, targets, weights, the rate, and the macro's records.
import { type Area, type Cell, cellAddress, type CellValue } from "../../core/cells";
import type { Matrix } from "../../core/matrix";
import { cellIn, describeContent, findCell, notANumberMessage } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { readNumber } from "../../data/parse/number-text";
import { inputProblem, targetProblem } from "../../network/rules";
import type { Block } from "../blocks/block";
import { isLinkedInChain, linkedSheet, previousSheet } from "../chain";
import { type Design } from "../design";
import { belowLeastMessage } from "../state";
import type { BlockVerdict, Finding } from "./findings";
import { hasEntry } from "./reshaped";

type Fault = Omit<Finding, "block">;

/** The number that a text such as "0,5" or " 2" spells, if it can mean only one. */
export function spelledNumber(value: CellValue): number | undefined {
  const reading = typeof value === "string" && !/\p{L}{2}|^\p{L}|\p{L}$/u.test(value) && readNumber(value.trim());
  const meanings = new Set(reading ? [reading.point, reading.comma].filter(Number.isFinite) : []);
  return meanings.size === 1 ? [...meanings][0] : undefined;
}

export function leastOf({ kind }: Block): number {
  return (kind.role === "calculated" ? undefined : kind.least) ?? -Infinity;
}

/** Whether a cell of the block holds what it should. The history's unused rows are blank. */
export function isValidCell(sheet: SheetSnapshot, block: Block, area: Area, cell: Cell): boolean {
  const value = sheet.value(cell);
  if (block.kind.role === "count") return Number.isInteger(value) && Number(value) >= 0;
  if (block.kind.role !== "history" || value !== null) return typeof value === "number" && value >= leastOf(block);
  return [0, 1].every((column) => typeof sheet.value({ ...cell, column: area.column + column }) !== "number");
}

/** Whether Repair can tell what belongs in a cell. It never invents a row's data, or cuts a link to another sheet. */
export function canRefill(sheet: SheetSnapshot, design: Design, block: Block, area: Area, cell: Cell): boolean {
  if (sheet.isSpilled(cell) || /!\w/.test(sheet.formula(area) ?? "") || sheet.formula(area) === "=#REF!") return false;
  if (spelledNumber(sheet.value(cell)) !== undefined) return true;
  return !design.exercise && block.kind.role !== "input" && block.kind.role !== "target";
}

function brokenLink(sheet: SheetSnapshot, design: Design, block: Block, area: Area): Fault | undefined {
  const previous = isLinkedInChain(block) ? previousSheet(sheet, design) : undefined;
  if (previous === undefined) return undefined;
  const isIntact = linkedSheet(sheet, block) === previous;
  const isFirst = ({ row, column }: Cell): boolean => row === area.row && column === area.column;
  const cell = findCell(area, (cell) => (isFirst(cell) ? !isIntact : hasEntry(sheet, cell)));
  if (!cell) return undefined;
  const formula = sheet.formula(cell);
  const content = formula ? `holds the formula ${formula}` : describeContent(sheet.value(cell));
  const message = `${cellAddress(cell)} in ${block.name} ${content}, but in a chain it must come from the sheet ${previous}.`;
  return { cell, message, repairable: true };
}

function invalidCell(sheet: SheetSnapshot, design: Design, block: Block, area: Area): Fault | undefined {
  const cell = findCell(area, (cell) => !isValidCell(sheet, block, area, cell));
  if (!cell) return undefined;
  const message =
    block.kind.role === "count"
      ? `${cellAddress(cell)} in ${block.name} ${describeContent(sheet.value(cell))}, but it must be a whole number from 0.`
      : typeof sheet.value(cell) === "number"
        ? belowLeastMessage(block.name, cell, leastOf(block))
        : notANumberMessage(sheet, block.name, cell);
  const repairable = design.exercise?.mode !== "assessed" && canRefill(sheet, design, block, area, cell);
  const linked = sheet.formula(area)?.includes("!");
  return { cell, message, repairable, linked, ...(linked && { source: linkedSheet(sheet, block) }) };
}

function unfitRow(sheet: SheetSnapshot, design: Design, block: Block, area: Area, values: Matrix): Fault | undefined {
  const unfit =
    block.kind.role === "target"
      ? targetProblem(values, design)
      : block.kind.role === "input" && inputProblem(values, design.layers);
  if (!unfit) return undefined;
  const cell = cellIn(area, unfit.row, unfit.column);
  const message = `${cellAddress(cell)} in ${block.name} ${unfit.problem}.`;
  return { cell, message, linked: sheet.formula(area)?.includes("!") };
}

/** Excel leaves #REF! where the sheet's name was. */
function lostSheet(sheet: SheetSnapshot, block: Block, area: Area): Fault | undefined {
  if (!sheet.formula(area)?.startsWith("=#REF!") || !isLinkedInChain(block)) return undefined;
  const message = `${cellAddress(area)} in ${block.name} came from a sheet or cell that has been deleted. If that was an earlier sheet of a chain, make the chain again.`;
  return { message, source: "#REF!" };
}

export function judgeGiven(
  sheet: SheetSnapshot,
  design: Design,
  block: Block,
  area: Area,
  values: Matrix,
): BlockVerdict {
  const fault =
    lostSheet(sheet, block, area) ??
    brokenLink(sheet, design, block, area) ??
    invalidCell(sheet, design, block, area) ??
    unfitRow(sheet, design, block, area, values);
  return fault ? { status: "wrong", finding: { block: block.name, ...fault } } : { status: "right" };
}
