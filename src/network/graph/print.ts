// Prints one block, down to the blocks that it reads.
import type { Area } from "../../core/cells";
import { type CellPrinter, isLabelled, type Labelled, type Node, type Printer } from "./node";
import type { CellNotation, Notation } from "./text";

export type Naming = (block: Labelled) => string;

/** Excel 2021 has no array form for the block, so it needs a formula in each cell. */
class NoArrayFormula extends Error {}

export function cellReference(name: string, row: number, column: number): string {
  return `INDEX(${name},${row + 1},${column + 1})`;
}

function rangeReference(name: string, block: Node, { row, column, rows, columns }: Area): string {
  const [allRows, allColumns] = [rows === block.rows.size, columns === block.columns.size];
  if (allRows && allColumns) return name;
  if (rows * columns === 1) return cellReference(name, row, column);
  if (allColumns && rows === 1) return `INDEX(${name},${row + 1},0)`;
  if (allRows && columns === 1) return `INDEX(${name},0,${column + 1})`;
  return `${cellReference(name, row, column)}:${cellReference(name, row + rows - 1, column + columns - 1)}`;
}

function writtenOut(print: Printer, node: Node): string {
  const text = node.operation.text(print, node);
  if (text === undefined) throw new NoArrayFormula();
  return text;
}

function printer(notation: Notation, nameOf: Naming, isPlain = false): Printer {
  const print: Printer = {
    notation,
    isPlain,
    text: (node) => (isLabelled(node) ? nameOf(node) : writtenOut(print, node)),
    range(node, area) {
      if (isLabelled(node)) return rangeReference(nameOf(node), node, area);
      const whole = node.operation.within?.(area, node);
      return whole && print.range(...whole);
    },
  };
  return print;
}

/** The block's right-hand side, as an equation or as Python. */
export function expressionText(block: Node, notation: Exclude<Notation, "formula">, nameOf: Naming): string {
  return writtenOut(printer(notation, nameOf), block);
}

/** One cell of a block, term by term. `reference` gives the text of each cell that it reads. */
export function cellText(
  block: Node,
  [row, column]: readonly [number, number],
  notation: CellNotation,
  reference: (node: Node, row: number, column: number) => string | undefined,
  over: Printer = { notation, isPlain: false, text: () => "", range: () => undefined },
): string {
  const print: CellPrinter = {
    ...over,
    notation,
    cell: (node, i, j) => reference(node, i, j) ?? node.operation.cell(print, node, i, j),
  };
  return block.operation.cell(print, block, row, column);
}

/** One array formula if Excel has one, and otherwise a formula for each cell. Neither has its "=". */
export function formulaOf(
  block: Node,
  nameOf: Naming,
  isPlain = false,
): string | ((row: number, column: number) => string) {
  const print = printer("formula", nameOf, isPlain);
  try {
    return writtenOut(print, block);
  } catch (error) {
    if (!(error instanceof NoArrayFormula)) throw error;
  }
  const reference = (node: Node, row: number, column: number): string | undefined =>
    isLabelled(node) ? print.range(node, { row, column, rows: 1, columns: 1 }) : undefined;
  return (row, column) => cellText(block, [row, column], "formula", reference, print);
}
