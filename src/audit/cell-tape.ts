// A workbook's formulas as an autodiff tape, a node for each operation, with the graph queries that the audit needs.
import { UserError } from "../core/errors";
import type { FilledFormula } from "../formulas/formula";
import type { FormulaGraph } from "../formulas/graph";
import type { OperationName } from "../formulas/operations";
import type { OpenRecording } from "../formulas/recording";
import { UnsupportedError } from "../formulas/values";
import { areaOfCell, type SheetArea, type SheetCell } from "../formulas/workbook-snapshot";

/** Nodes visited in all walks. It bounds the time that a huge or tangled workbook can take. */
const MOST_VISITS = 150_000_000;

export interface Term {
  node: number;
  sign: 1 | -1;
}

export function offsetBetween(from: SheetCell, to: SheetCell): SheetCell {
  return { sheet: to.sheet - from.sheet, row: to.row - from.row, column: to.column - from.column };
}

export function shifted(cell: SheetCell, offset: SheetCell, times = 1): SheetCell {
  return {
    sheet: cell.sheet + times * offset.sheet,
    row: cell.row + times * offset.row,
    column: cell.column + times * offset.column,
  };
}

export function placeKey({ sheet, row, column }: SheetCell): string {
  return `${sheet},${row},${column}`;
}

export function inReadingOrder(a: SheetCell, b: SheetCell): number {
  return a.sheet - b.sheet || a.row - b.row || a.column - b.column;
}

export class CellTape {
  /** How many nodes the workbook's own formulas make. The nodes of trial formulas are appended after them. */
  readonly size: number;
  /** The longest chain of operations that leads to each node. */
  readonly depths: Int32Array;
  /** Whether two cells are multiplied anywhere on the way to a node, as a weight and its input are. */
  readonly hasProduct: Uint8Array;
  private readonly cellFlags: Uint8Array;
  private readonly readsCell: Uint8Array;
  private readonly sources: Int32Array;
  private readonly users: number[][] = [];
  private visits = 0;

  constructor(
    readonly graph: FormulaGraph,
    readonly recording: OpenRecording,
  ) {
    const size = (this.size = recording.tape.length);
    [this.depths, this.sources] = [new Int32Array(size), new Int32Array(size)];
    [this.hasProduct, this.cellFlags, this.readsCell] = [0, 0, 0].map(() => new Uint8Array(size));
    for (let node = 0; node < size; node++) {
      const [operation, operands] = [this.operation(node), this.operands(node)];
      this.cellFlags[node] = Number(recording.nodeAt(recording.cellOf(node)) === node);
      this.sources[node] = operation === "copy" && this.cellFlags[operands[0]] ? this.sources[operands[0]] : node;
      this.readsCell[node] = this.cellFlags[node];
      this.hasProduct[node] = Number(operation === "*" && operands.every((operand) => this.readsCell[operand]));
      for (const operand of operands) {
        this.depths[node] = Math.max(this.depths[node], this.depths[operand] + Number(operation !== "copy"));
        this.readsCell[node] |= this.readsCell[operand];
        this.hasProduct[node] |= this.hasProduct[operand];
        (this.users[operand] ??= []).push(node);
      }
    }
  }

  operation(node: number): OperationName {
    return this.recording.tape.operation(node);
  }

  operands(node: number): number[] {
    return this.recording.tape.operands(node);
  }

  value(node: number): number {
    return this.recording.tape.values[node];
  }

  usersOf(node: number): readonly number[] {
    return this.users[node] ?? [];
  }

  cellOf(node: number): SheetCell {
    return this.recording.cellOf(node);
  }

  nodeAt(cell: SheetCell): number | undefined {
    return this.exists(cell) ? this.recording.nodeAt(cell) : undefined;
  }

  exists({ sheet, row, column }: SheetCell): boolean {
    return sheet in this.graph.workbook.sheets && row >= 0 && column >= 0;
  }

  /** Whether the node is a cell's value, and not a step inside a formula. */
  isCell(node: number): boolean {
    return this.cellFlags[node] === 1;
  }

  /** A number that is typed into a cell, or that a formula makes from no other cell. */
  isTyped(node: number): boolean {
    return this.isCell(node) && this.operands(node).length === 0;
  }

  /** Made only of numbers that are written in its formula. */
  isLiteral(node: number): boolean {
    if (node < this.size) return !this.readsCell[node];
    return this.operation(node) !== "input" && this.operands(node).every((operand) => this.isLiteral(operand));
  }

  /** The cell at the far end of a chain of plain links, such as =A1. */
  source(node: number): number {
    return this.sources[node] ?? node;
  }

  /**
   * Records a trial formula for the area, and returns its cells' nodes row by row. Undefined unless all are numbers.
   */
  record(formula: FilledFormula, area: SheetArea): number[] | undefined {
    try {
      const nodes = this.recording.recordFormula(formula.textAt(area), area);
      return nodes.every((node) => node !== undefined) ? nodes : undefined;
    } catch (error) {
      if (error instanceof UnsupportedError) return undefined;
      throw error;
    }
  }

  /** The cells that the node's formula fills. */
  areaOf(node: number): SheetArea {
    const cell = this.cellOf(node);
    return this.graph.arrayAt(cell) ?? areaOfCell(cell);
  }

  formulaOf(node: number): FilledFormula | undefined {
    return this.graph.formulaAt(this.areaOf(node));
  }

  /** The operand whose value a link, ROUND, IF or IFERROR passes through. */
  passedOn(node: number): number | undefined {
    const [operation, [first, second, third]] = [this.operation(node), this.operands(node)];
    if (operation === "IF") return this.value(first) ? second : third;
    return operation === "copy" || operation === "ROUND" || operation === "IFERROR" ? first : undefined;
  }

  /** Past any links and roundings, the operation that really makes the value. */
  origin(node: number): number {
    let origin = this.source(node);
    while (["copy", "ROUND"].includes(this.operation(origin))) origin = this.source(this.operands(origin)[0]);
    return origin;
  }

  /** The signed terms of a cell's formula, read as a sum. The formulas of other cells are not expanded. */
  termsOf(cell: number): Term[] {
    const terms: Term[] = [];
    const pending: Term[] = [{ node: cell, sign: 1 }];
    for (let term = pending.pop(); term; term = pending.pop()) {
      const { node, sign } = term;
      const operation = node !== cell && this.isCell(node) ? "input" : this.operation(node);
      const [first, second] = this.operands(node);
      const [passed, opposite] = [operation === "input" ? undefined : this.passedOn(node), -sign as 1 | -1];
      if (operation === "+" || operation === "-")
        pending.push({ node: second, sign: operation === "+" ? sign : opposite }, { node: first, sign });
      else if (operation === "unary -") pending.push({ node: first, sign: opposite });
      else if (passed !== undefined) pending.push({ node: passed, sign });
      else terms.push(term);
    }
    return terms;
  }

  /** The cells that a cell's own formula reads. */
  cellsRead(cell: number): number[] {
    return [...this.ancestors(this.operands(cell), (node) => this.isCell(node))].filter((node) => this.isCell(node));
  }

  /** The roots and all that they are made from, as far as the nodes that `stopsAt` picks, which are included. */
  ancestors(roots: Iterable<number>, stopsAt: (node: number) => boolean): Set<number> {
    return this.walk(roots, (node) => (stopsAt(node) ? [] : this.operands(node)));
  }

  /** The roots and all that is made from them, by way of the nodes that `admits` picks. */
  descendants(roots: Iterable<number>, admits: (node: number) => boolean): Set<number> {
    return this.walk(roots, (node) => this.usersOf(node).filter(admits));
  }

  /** Whether any root is made from a node that `isWanted` picks. No node before `earliest` is looked into. */
  reaches(roots: Iterable<number>, isWanted: (node: number) => boolean, earliest = 0): boolean {
    let isFound = false;
    this.walk(roots, (node) => ((isFound ||= isWanted(node)) || node < earliest ? [] : this.operands(node)));
    return isFound;
  }

  walk(roots: Iterable<number>, next: (node: number) => readonly number[]): Set<number> {
    const found = new Set(roots);
    for (const node of found) for (const neighbour of next(node)) found.add(neighbour);
    this.visits += found.size;
    if (this.visits > MOST_VISITS)
      throw new UserError("over-limit", "This workbook's formulas are too many or too tangled to check.");
    return found;
  }
}
