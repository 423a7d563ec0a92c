// Calculates cells when they are asked for, and once, however long the chain of formulas behind them.
import { CellMap } from "./cell-map";
import { evaluate, type Resolver } from "./evaluate";
import type { Expression } from "./expression";
import type { FilledFormula } from "./formula";
import { type FormulaGraph, MOST_NESTED_NAMES, type ReferenceExpression } from "./graph";
import { buildGrid, type CellSource, type Grid, Reference, type Scalar, UnsupportedError, type Value } from "./values";
import { nthCell, type SheetArea, type SheetCell } from "./workbook-snapshot";

/** Cells read, after which formulas are taken to be too slow to wait for. */
const MOST_READS = 50_000_000;
/** Formulas in progress, well within the call stack. */
const MAX_DEPTH = 100;
/** A smaller range costs less to read again than to memoize. */
const MIN_CELLS_TO_MEMOIZE = 32;
const MAX_MEMO_SIZE = 1000;

/** Work that has been started: a cell's formula, or the reading of an area as far as its cell `next`. */
type Frame = { cell: SheetCell } | { area: SheetArea; next: number };

/** Unwinds the call stack under a long chain, such as a running total. Its frames stay, and are resumed from the top. */
const TOO_DEEP = Symbol("too deep");

function memoKey({ sheet, row, column, rows, columns }: SheetArea, purpose: string): string {
  return `${purpose},${sheet},${row},${column},${rows},${columns}`;
}

export class CircularError extends UnsupportedError {}

export abstract class Calculator implements CellSource, Resolver {
  protected readonly results = new CellMap<Scalar>();
  protected readonly inProgress = new CellMap<true>();
  /** The cell whose formula is being evaluated. */
  protected current: SheetCell = { sheet: 0, row: 0, column: 0 };
  private readonly frames: Frame[] = [];
  private readonly memo = new Map<string, unknown>();
  private depth = 0;
  private nestedNames = 0;
  private reads = 0;

  constructor(protected readonly graph: FormulaGraph) {}

  /** The value of a cell that is not yet among the results. It calls `calculate` for any formula that it needs. */
  protected abstract find(cell: SheetCell): Scalar;

  /** Puts what the formula in `cell` gave among the results. */
  protected abstract store(value: Value, cell: SheetCell): void;

  /** Either throws, or stores something in place of what the formula in `cell` can't give. */
  protected abstract recover(error: UnsupportedError, cell: SheetCell): void;

  abstract spill(anchor: SheetCell): Value;

  /** The tree to evaluate for the formula in the current cell. */
  protected expressionOf(formula: FilledFormula): Expression {
    return formula.expression;
  }

  valueAt(cell: SheetCell): Scalar {
    const known = this.results.get(cell);
    return known === undefined ? this.find(cell) : known;
  }

  read(area: SheetArea): Grid<Scalar> {
    this.countReads(area.rows * area.columns);
    const frame = { area, next: 0 };
    this.frames.push(frame);
    const values = buildGrid(area.rows, area.columns, () => this.valueAt(nthCell(area, frame.next++)));
    this.frames.pop();
    return values;
  }

  memoized<Result>(area: SheetArea, purpose: string, work: () => Result): Result {
    if (area.rows * area.columns < MIN_CELLS_TO_MEMOIZE) return work();
    const key = memoKey(area, purpose);
    const known = this.memo.get(key);
    if (known !== undefined) return known as Result;
    const result = work();
    if (this.memo.size >= MAX_MEMO_SIZE) this.memo.clear();
    this.memo.set(key, result);
    return result;
  }

  recalled<Result>(area: SheetArea, purpose: string): Result | undefined {
    if (area.rows * area.columns < MIN_CELLS_TO_MEMOIZE) return undefined;
    return this.memo.get(memoKey(area, purpose)) as Result | undefined;
  }

  reference(expression: ReferenceExpression, cell: SheetCell): Value {
    const target = this.graph.resolve(expression, cell);
    if (!("type" in target)) return new Reference(target, this);
    if (this.nestedNames >= MOST_NESTED_NAMES) throw new UnsupportedError("uses a name that is defined by itself");
    this.nestedNames++;
    const value = evaluate(target, cell, this);
    this.nestedNames--;
    return value;
  }

  /** Does `work`, which may read any cells, and may be started more than once. */
  protected run<Result>(work: () => Result): Result {
    for (;;) {
      this.depth = this.nestedNames = 0;
      try {
        while (this.frames.length > 0) this.resume(this.frames[this.frames.length - 1]);
        return work();
      } catch (error) {
        if (error === TOO_DEEP) continue;
        this.dropFrames(0);
        throw error;
      }
    }
  }

  private resume(frame: Frame): void {
    if ("cell" in frame) {
      this.dropFrames(this.frames.length - 1);
      return this.calculate(frame.cell);
    }
    try {
      while (frame.next < frame.area.rows * frame.area.columns) this.valueAt(nthCell(frame.area, frame.next++));
    } catch (error) {
      // The formula that reads this area meets the same error when it is resumed, and answers for it.
      if (!(error instanceof UnsupportedError) || error.cell) throw error;
    }
    this.frames.pop();
  }

  private dropFrames(kept: number): void {
    while (this.frames.length > kept) {
      const frame = this.frames.pop();
      if (frame && "cell" in frame) this.inProgress.set(frame.cell, undefined);
    }
  }

  protected countReads(cells: number): void {
    this.reads += cells;
    if (this.reads > MOST_READS) throw new UnsupportedError("takes too long to calculate again");
  }

  protected circular(cell: SheetCell): CircularError {
    return new CircularError(`has a circular reference through ${this.graph.address(cell, this.current.sheet)}`);
  }

  protected calculate(cell: SheetCell): void {
    const formula = this.graph.formulaAt(cell);
    if (!formula) return;
    if (this.inProgress.get(cell)) throw this.circular(cell);
    const { current, depth, nestedNames } = this;
    const below = this.frames.length;
    this.inProgress.set(cell, true);
    this.frames.push({ cell });
    if (depth >= MAX_DEPTH) throw TOO_DEEP;
    this.current = cell;
    this.depth++;
    this.nestedNames = 0;
    try {
      this.store(evaluate(this.expressionOf(formula), cell, this), cell);
    } catch (error) {
      if (!(error instanceof UnsupportedError) || error.cell) throw error;
      error.cell = this.current = cell;
      this.dropFrames(below + 1);
      this.depth = depth + 1;
      this.recover(error, cell);
    }
    this.dropFrames(below);
    this.current = current;
    this.depth = depth;
    this.nestedNames = nestedNames;
  }
}
