// Calculates a sheet with our own formula graph, which takes far less time and memory than IronCalc on a large one.
// It keeps only results that are plainly right. A function that it lacks, an error, or an array of an unplanned size is
// left to IronCalc.
import type { Area, Cell, CellValue } from "../../core/cells";
import { Calculator } from "../../formulas/calculator";
import { evaluate } from "../../formulas/evaluate";
import { FormulaGraph } from "../../formulas/graph";
import {
  type Grid,
  gridOf,
  isErrorValue,
  type Lambda,
  type Scalar,
  UnsupportedError,
  type Value,
} from "../../formulas/values";
import { cellsOf, type SheetArea, type SheetCell } from "../../formulas/workbook-snapshot";
import { forEachCell } from "../areas";
import { CellLayer } from "../stored/layer";
import {
  isFunction,
  noResults,
  type StoredFormula,
  type StoredSheet,
  storedValueAt,
  type StoredWorkbook,
} from "../stored/sheet";
import { snapshotOfWorkbook } from "../stored/workbook-snapshot";
import { PlannedSpills } from "./planned-spills";

const DEEPEST_CALLS = 20;

function giveUp(): never {
  throw new UnsupportedError("is left to IronCalc");
}

/** The formula may be fine, but reads a cell that is left. */
class WaitingError extends UnsupportedError {}

/** Calculates a workbook's first sheet. The others must have their results. */
export class SheetCalculation extends Calculator {
  readonly found = noResults();
  /** The formulas that the last `calculateAll` could not calculate. */
  left = new CellLayer<StoredFormula>();
  /** Those of them that failed by themselves, and not for want of another's result. */
  private failed: SheetCell[] = [];
  private isAnyWaiting = false;
  private passes = 0;
  private readonly calls: string[] = [];
  /** In capitals. */
  private readonly functionNames: Set<string>;
  private readonly sheet: StoredSheet;
  private readonly spills: PlannedSpills;

  constructor(private readonly workbook: StoredWorkbook) {
    super(new FormulaGraph(snapshotOfWorkbook(workbook)));
    [this.sheet] = workbook.sheets;
    this.functionNames = new Set(workbook.globalNames.filter(isFunction).map(({ name }) => name.toUpperCase()));
    this.spills = new PlannedSpills(this.sheet.formulas);
  }

  /** It may be called again once more results have been put in `found`. */
  calculateAll(): void {
    [this.left, this.failed, this.isAnyWaiting] = [new CellLayer(), [], false];
    this.passes++;
    this.sheet.formulas.forEach((_formula, row, column) => this.run(() => this.settle({ row, column })));
  }

  /** The single cells that hold others up, and whose own inputs are all known. */
  obstacles(): CellLayer<StoredFormula> {
    const obstacles = new CellLayer<StoredFormula>();
    for (const cell of this.isAnyWaiting ? this.failed : []) {
      const formula = this.left.get(cell.row, cell.column);
      const isReady = !formula?.array && this.graph.precedents(cell).every((area) => this.isKnown(area));
      if (isReady) obstacles.set(cell.row, cell.column, formula);
    }
    return obstacles;
  }

  private isKnown(area: SheetArea): boolean {
    const isLeft = (cell: Cell): boolean => {
      const { row, column } = this.spills.anchorOf(cell) ?? cell;
      return !!(this.left.get(row, column) ?? this.left.get(cell.row, cell.column));
    };
    const check = (): boolean => !cellsOf(this.graph.clipped(area)).some(isLeft);
    return area.sheet !== 0 || this.memoized(area, `known in pass ${this.passes}`, check);
  }

  private settle({ row, column }: Cell): void {
    if (this.found.values.get(row, column) === undefined && !this.left.get(row, column))
      this.calculate({ sheet: 0, row, column });
  }

  override valueAt(cell: SheetCell): Scalar {
    return this.find(cell);
  }

  protected find({ sheet, row, column }: SheetCell): Scalar {
    if (sheet !== 0) {
      const other = this.workbook.sheets[sheet];
      return other.results ? storedValueAt(other, row, column) : giveUp();
    }
    const known = this.found.values.get(row, column) ?? this.sheet.constants.get(row, column);
    if (known !== undefined) return known;
    const anchor = this.sheet.formulas.get(row, column) ? { row, column } : this.spills.anchorOf({ row, column });
    if (!anchor) return null;
    this.settle(anchor);
    const value = this.found.values.get(row, column);
    if (value === undefined) throw new WaitingError("waits for IronCalc");
    return value;
  }

  override read(area: SheetArea): Grid<Scalar> {
    // Every row of a Predictions sheet reads the same weights, and each of a row's units the same inputs.
    if (area.rows > 1 && area.sheet === 0) return super.read(area);
    return this.memoized(area, "values", () => super.read(area));
  }

  callNamed(name: string, values: () => Value[], cell: SheetCell): Value | undefined {
    if (!this.functionNames.has(name)) return undefined;
    const definition = this.graph.resolve({ type: "name", name }, cell);
    if (!("type" in definition) || definition.type !== "lambda") return undefined;
    const given = values();
    // A function that calls itself may never end.
    if (given.length !== definition.parameters.length || this.calls.length >= DEEPEST_CALLS) giveUp();
    this.calls.push(name);
    try {
      return (evaluate(definition, cell, this) as Lambda)(...given);
    } finally {
      this.calls.pop();
    }
  }

  protected override countReads(): void {}

  spill(): Value {
    return giveUp();
  }

  protected recover(error: UnsupportedError, cell: SheetCell): void {
    const { row, column } = cell;
    if (error instanceof WaitingError) this.isAnyWaiting = true;
    else this.failed.push(cell);
    this.left.set(row, column, this.sheet.formulas.get(row, column));
  }

  protected store(value: Value, { row, column }: SheetCell): void {
    const { constants, formulas } = this.sheet;
    const values = gridOf(value);
    const { rows = 1, columns = 1 } = formulas.get(row, column)?.array ?? {};
    const area: Area = { row, column, rows, columns };
    if (values.length !== area.rows || values[0].length !== area.columns) giveUp();
    if (values.some((cells) => cells.some((cell) => cell === null || isErrorValue(cell)))) giveUp();
    forEachCell(area, (down, across) => {
      const isTaken = (constants.get(down, across) ?? formulas.get(down, across)) !== undefined;
      if (isTaken && (down !== row || across !== column)) giveUp();
    });
    forEachCell(area, (down, across) => {
      const cell = values[down - row][across - column] as CellValue;
      // -0 becomes 0.
      this.found.values.set(down, across, cell === 0 ? 0 : cell);
    });
    if (area.rows * area.columns > 1) this.found.spills.set(row, column, area);
  }
}
