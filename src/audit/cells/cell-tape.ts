// A workbook's formulas as an autodiff tape, a node for each operation, with the graph queries that the audit needs.
import { type Expression, parseExpression } from "../../formulas/expression";
import { type FilledFormula } from "../../formulas/formula";
import { type FormulaGraph } from "../../formulas/graph";
import { CODES, type OperationName, OPERATIONS } from "../../formulas/operations";
import { type OpenRecording, recordCells } from "../../formulas/recording";
import { MOST_OPERANDS } from "../../formulas/tape";
import { UnsupportedError } from "../../formulas/values";
import { areaOfCell, type SheetArea, type SheetCell } from "../../formulas/workbook-snapshot";
import { cached, reachable } from "./collections";
import { shapeOf } from "./edits";
import { placeKey } from "./geometry";

export const ARITIES = OPERATIONS.map(({ partials }) => partials.length);

const SHAPES = new WeakMap<FilledFormula, string>();

/** The first nodes of `operands`, laid out as a tape's are, that belong to `node`. */
export function operandsIn(codes: ArrayLike<number>, operands: ArrayLike<number>, node: number): number[] {
  const at = MOST_OPERANDS * node;
  const arity = ARITIES[codes[node]];
  if (arity === 2) return [operands[at], operands[at + 1]];
  return arity === 0 ? [] : arity === 1 ? [operands[at]] : [operands[at], operands[at + 1], operands[at + 2]];
}

function unlessUnsupported<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

export class CellTape {
  readonly recording: OpenRecording;
  /** How many nodes the workbook's own formulas make. The nodes of trial formulas are appended after them. */
  readonly size: number;
  /** The nodes that are cells' values, each after those that it reads. */
  readonly cells: number[] = [];
  private readonly cellFlags: Uint8Array;
  private readonly readFlags: Uint8Array;
  private readonly sources: Int32Array;
  private readonly trials = new Map<string, number[] | undefined>();
  private readonly areas = new Map<string, SheetArea | undefined>();

  constructor(
    readonly graph: FormulaGraph,
    formulaCells: readonly SheetCell[],
  ) {
    const recording = (this.recording = recordCells(graph, formulaCells));
    const size = (this.size = recording.tape.length);
    const { codes, operands } = recording.tape.data;
    [this.cellFlags, this.readFlags, this.sources] = [new Uint8Array(size), new Uint8Array(size), new Int32Array(size)];
    for (let node = 0; node < size; node++) {
      const at = MOST_OPERANDS * node;
      if (recording.nodeAt(recording.cellOf(node)) === node) {
        this.cellFlags[node] = 1;
        this.cells.push(node);
      }
      const isLink = codes[node] === CODES.copy && this.cellFlags[operands[at]];
      this.sources[node] = isLink ? this.sources[operands[at]] : node;
      for (let index = 0; index < ARITIES[codes[node]]; index++) this.readFlags[operands[at + index]] = 1;
    }
  }

  operation(node: number): OperationName {
    return this.recording.tape.operation(node);
  }

  operands(node: number): number[] {
    const { codes, operands } = this.recording.tape.data;
    return operandsIn(codes, operands, node);
  }

  value(node: number): number {
    return this.recording.tape.values[node];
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
    return node < this.size ? this.cellFlags[node] === 1 : this.operation(node) === "input";
  }

  isRead(node: number): boolean {
    return this.readFlags[node] === 1;
  }

  /** A number that is typed into a cell, or that a formula makes from no other cell. */
  isTyped(node: number): boolean {
    return this.isCell(node) && ARITIES[this.recording.tape.data.codes[node]] === 0;
  }

  /** The cell at the far end of a chain of plain links, such as =A1. */
  source(node: number): number {
    return node < this.size ? this.sources[node] : node;
  }

  /** Records a trial formula for the area, and returns its cells' nodes row by row. Undefined unless all are numbers. */
  record(text: string, area: SheetArea): number[] | undefined {
    return cached(this.trials, `${placeKey(area)}${text}`, () => {
      const nodes = unlessUnsupported(() => this.recording.recordFormula(text, area));
      return nodes?.every((node) => node !== undefined) ? nodes : undefined;
    });
  }

  /** The cells that the formula in `cell` fills. */
  areaAt(cell: SheetCell): SheetArea {
    return this.graph.arrayAt(cell) ?? areaOfCell(cell);
  }

  areaOf(node: number): SheetArea {
    return this.areaAt(this.cellOf(node));
  }

  formulaAt(cell: SheetCell): FilledFormula | undefined {
    return this.exists(cell) ? this.graph.formulaAt(cell) : undefined;
  }

  formulaOf(node: number): FilledFormula | undefined {
    return this.graph.formulaAt(this.areaOf(node));
  }

  textOf(node: number): string | undefined {
    return this.formulaOf(node)?.textAt(this.areaOf(node));
  }

  /** Of a cell's formula, and empty for a typed one. */
  shapeOf(node: number): string {
    return this.shapeAt(this.cellOf(node));
  }

  shapeAt(cell: SheetCell): string {
    const area = this.areaAt(cell);
    const formula = this.formulaAt(area);
    return formula ? cached(SHAPES, formula, () => shapeOf(formula.textAt(area))) : "";
  }

  /** The cells that a reference means in a formula in `from`. */
  areaOfReference(reference: string, from: SheetCell): SheetArea | undefined {
    // A name may be defined relative to the cell that uses it.
    const key = `${/\d$/.test(reference) ? from.sheet : placeKey(from)} ${reference}`;
    return cached(this.areas, key, () => this.areaOfExpression(parseExpression(`=${reference}`, from), from));
  }

  areaOfExpression(expression: Expression, from: SheetCell): SheetArea | undefined {
    if (expression.type !== "range" && expression.type !== "name") return undefined;
    const area = unlessUnsupported(() => this.graph.resolve(expression, from));
    return area && "type" in area ? undefined : area;
  }

  /** The cells that a cell's own formula reads. */
  cellsRead(cell: number): number[] {
    return [...this.ancestors(this.operands(cell), (node) => this.isCell(node))].filter((node) => this.isCell(node));
  }

  /** The nodes of a cell's own formula that have operands. */
  operationsIn(cell: number): number[] {
    const nodes = reachable([cell], (node) => this.operands(node).filter((operand) => !this.isCell(operand)));
    return [...nodes].filter((node) => this.operands(node).length > 0);
  }

  /** The roots and all that they are made from, as far as the nodes that `stopsAt` picks, which are included. */
  ancestors(roots: Iterable<number>, stopsAt: (node: number) => boolean = () => false): Set<number> {
    return reachable(roots, (node) => (stopsAt(node) ? [] : this.operands(node)));
  }

  /** Flags the roots and all that they are made from. */
  upstreamOf(roots: Iterable<number>): Uint8Array {
    const { codes, operands } = this.recording.tape.data;
    const flags = new Uint8Array(this.size);
    for (const root of roots) flags[root] = 1;
    for (let node = flags.lastIndexOf(1); node >= 0; node--)
      for (let index = 0; flags[node] && index < ARITIES[codes[node]]; index++)
        flags[operands[MOST_OPERANDS * node + index]] = 1;
    return flags;
  }

  /** Gives each node the largest mark among its operands, unless it is among `marks`. The rest get −1. */
  propagate(marks: ReadonlyMap<number, number>): Int32Array {
    const { codes, operands } = this.recording.tape.data;
    const result = new Int32Array(this.size).fill(-1);
    for (const [node, mark] of marks) result[node] = mark;
    for (let node = 0; node < this.size; node++) {
      const at = MOST_OPERANDS * node;
      if (result[node] < 0 && ARITIES[codes[node]] > 0)
        result[node] = Math.max(result[operands[at]], result[operands[at + 1]], result[operands[at + 2]]);
    }
    return result;
  }
}

export function hasCircle({ recording }: CellTape): boolean {
  return recording.unsupported.some(({ reason }) => reason.includes("circular"));
}
