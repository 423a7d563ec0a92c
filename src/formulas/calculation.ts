// One recalculation of a single sheet, with other values in some of its cells.
import { type Area, type Cell, cellAddress, contains, lastCell } from "../core/cells";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import { Calculator } from "./calculator";
import { CellMap } from "./cell-map";
import type { FormulaGraph, ReferenceExpression } from "./graph";
import { ERRORS, type Grid, gridOf, Reference, type Scalar, UnsupportedError, type Value } from "./values";
import { areaOfCell, type SheetArea, type SheetCell } from "./workbook-snapshot";

/** Values to use in place of what some cells hold. Without an area, they stand for a name that the sheet has lost. */
export interface SubstitutedInput {
  name: string;
  area?: Area;
  values(): Grid;
}

export class Calculation extends Calculator {
  private readonly sheet: SheetSnapshot;
  private readonly spills = new CellMap<SheetArea>();

  constructor(
    graph: FormulaGraph,
    private readonly inputs: readonly SubstitutedInput[],
  ) {
    super(graph);
    [this.sheet] = graph.workbook.sheets;
  }

  /** It throws an UnsupportedError if they depend on something that the graph does not calculate. */
  valuesIn(area: Area): Grid {
    // No input is traced, so no result is.
    return this.run(() => this.read({ ...area, sheet: 0 })) as Grid;
  }

  override read(area: SheetArea): Grid<Scalar> {
    const input = this.inputAt(area);
    if (!input?.area || !contains(input.area, lastCell(area))) return super.read(area);
    this.countReads(area.rows * area.columns);
    const [values, top, left] = [input.values(), area.row - input.area.row, area.column - input.area.column];
    if (area.rows === input.area.rows && area.columns === input.area.columns) return values;
    return values.slice(top, top + area.rows).map((row) => row.slice(left, left + area.columns));
  }

  override reference(expression: ReferenceExpression, cell: SheetCell): Value {
    if (expression.type === "range" && !(expression.rows && expression.columns))
      throw new UnsupportedError("refers to whole rows or columns");
    const isOwnName = expression.type === "name" && this.graph.sheetNumber(expression.sheet ?? this.sheet.name) === 0;
    const key = isOwnName && expression.name.toLowerCase();
    const standIn = key && this.inputs.find((input) => !input.area && input.name.toLowerCase() === key);
    return standIn ? standIn.values() : super.reference(expression, cell);
  }

  spill(anchor: SheetCell): Value {
    const input = this.inputAt(anchor)?.area;
    if (!input) this.valueAt(anchor);
    const area = input ? this.spillWithin(input, anchor) : this.spills.get(anchor);
    if (area) return new Reference(area, this);
    return this.sheet.formula(anchor) ? new Reference(areaOfCell(anchor), this) : ERRORS.reference;
  }

  /** An input's formulas are not calculated, so each is taken to reach as far as the next one, or the input's edge. */
  private spillWithin(input: Area, anchor: SheetCell): SheetArea {
    const isFree = (cell: Cell): boolean => contains(input, cell) && !this.sheet.formula(cell);
    const area = areaOfCell(anchor);
    while (isFree({ row: area.row + area.rows, column: area.column })) area.rows++;
    while (isFree({ row: area.row, column: area.column + area.columns })) area.columns++;
    return area;
  }

  private inputAt(cell: Cell): SubstitutedInput | undefined {
    return this.inputs.find(({ area }) => area && contains(area, cell));
  }

  /** Unless the whole sheet was read, only the cells that have a name are known. */
  private wasRead(cell: Cell): boolean {
    return !!this.sheet.used || [...this.sheet.names.values()].some((area) => contains(area, cell));
  }

  protected find(cell: SheetCell): Scalar {
    const input = this.inputAt(cell);
    if (input?.area) return input.values()[cell.row - input.area.row][cell.column - input.area.column];
    if (!this.wasRead(cell)) throw new UnsupportedError(`uses ${cellAddress(cell)}, which is outside the blocks`);
    if (this.graph.formulaAt(cell)) this.calculate(cell);
    else if (this.sheet.isSpilled(cell)) this.calculateAnchorOf(cell);
    else return this.sheet.value(cell);
    return this.results.get(cell) ?? null;
  }

  /** A single sheet does not say which formula spills into a cell, so those at the top of the spilled columns are tried. */
  private calculateAnchorOf(cell: SheetCell): void {
    const { sheet } = this;
    const isFound = (): boolean => this.results.get(cell) !== undefined;
    let unfinished: SheetCell | undefined;
    for (let { column } = cell; column >= 0 && !isFound(); column--) {
      const top = { sheet: 0, row: cell.row, column };
      while (top.row > 0 && sheet.isSpilled(top)) top.row--;
      this.countReads(cell.row - top.row);
      if (this.inProgress.get(top)) unfinished = top;
      else if (sheet.formula(top)) this.valueAt(top);
      if (top.row === cell.row && !sheet.isSpilled(top)) break;
    }
    if (unfinished && !isFound()) throw this.circular(unfinished);
  }

  protected recover(error: UnsupportedError): never {
    throw error;
  }

  protected store(value: Value, anchor: SheetCell): void {
    const { sheet } = this;
    const values = gridOf(value);
    const cellAt = (down: number, across: number): SheetCell => ({
      sheet: 0,
      row: anchor.row + down,
      column: anchor.column + across,
    });
    const isInTheWay = (down: number, across: number): boolean => {
      const cell = cellAt(down, across);
      return down + across > 0 && !sheet.isSpilled(cell) && (sheet.value(cell) !== null || !!sheet.formula(cell));
    };
    const isBlocked = values.some((cells, down) => cells.some((_, across) => isInTheWay(down, across)));
    const result = isBlocked ? [[ERRORS.spill]] : values;
    // A formula that gives a blank shows 0.
    result.forEach((cells, down) => cells.forEach((item, across) => this.results.set(cellAt(down, across), item ?? 0)));
    if (result.length * result[0].length > 1)
      this.spills.set(anchor, { ...areaOfCell(anchor), rows: result.length, columns: result[0].length });
  }
}
