/* The grid calls its model's methods with sheets by position, and rows and columns counted from 1. */
import {
  type CellArrayStructure,
  type DefinedName,
  type ExtendedCellStyle,
  Model,
  type SelectedView,
  type WorksheetProperties,
} from "@ironcalc/wasm";
import {
  absoluteAddress,
  type Area,
  areaAddress,
  type Cell,
  contains,
  GRID,
  isError,
  lastCell,
  singleCell,
} from "../data/cells";
import { areaBetween, FIRST_CELL } from "../hosts/areas";
import type { EmbeddedWorkbook } from "../hosts/embedded/embedded-workbook";
import { typeInto } from "../hosts/embedded/typing";
import { sheetPrefix } from "../hosts/rules";
import { columnPixels } from "../hosts/sizes";
import { usedArea } from "../hosts/stored/reading";
import { blankSheet, type StoredSheet, valueAt } from "../hosts/stored/sheet";
import { displayStyle, displayText, gridRowHeight, plainText } from "./cell-display";

/** Rows and columns of context above and beside a cell that is scrolled to. */
const SCROLL_MARGIN = { rows: 4, columns: 1 };

export const cellAt = (row: number, column: number): Cell => ({ row: row - 1, column: column - 1 });

export function areaOfRange([top, left, bottom, right]: SelectedView["range"]): Area {
  return areaBetween(
    Math.min(top, bottom) - 1,
    Math.min(left, right) - 1,
    Math.max(top, bottom) - 1,
    Math.max(left, right) - 1,
  );
}

/** Text that would become something else if it were typed again is edited behind an apostrophe. */
function editableText(text: string): string {
  const trial = blankSheet("", "");
  typeInto(trial, FIRST_CELL, text);
  return trial.constants.get(0, 0) === text ? text : `'${text}`;
}

/**
 * What IronCalc's grid draws. The model underneath holds no cells, only sizes, scrolling and the selection: every cell
 * is answered from the embedded workbook, so the grid shows Excel's formulas and the pane's values.
 */
export class GridView extends Model {
  /** The sheets as their sizes were last passed to the model underneath. */
  private laidOut: StoredSheet[] = [];
  private window = { width: 0, height: 0 };

  constructor(protected readonly workbook: EmbeddedWorkbook) {
    super("Gridprop", "en", "UTC", "en");
    this.follow();
  }

  protected sheetAt(index: number): StoredSheet {
    return this.workbook.book.state.sheets[index];
  }

  protected calculatedAt(index: number): StoredSheet {
    return this.workbook.book.calculated(this.sheetAt(index).id);
  }

  /** Catches up with the workbook's sheets and selection. Returns whether the selection had to move. */
  follow(): boolean {
    const { state, selection } = this.workbook.book;
    while (super.getWorksheetsProperties().length < state.sheets.length) super.newSheet();
    state.sheets.forEach((sheet, index) => this.layOut(sheet, index));
    if (this.showsSelection()) return false;
    const { area } = selection;
    const index = state.sheets.findIndex(({ id }) => id === selection.sheetId);
    super.setSelectedSheet(index);
    super.setSelectedCell(area.row + 1, area.column + 1);
    super.setSelectedRange(area.row + 1, area.column + 1, lastCell(area).row + 1, lastCell(area).column + 1);
    this.scrollTo(index, area);
    return true;
  }

  private layOut(sheet: StoredSheet, index: number): void {
    const before = this.laidOut[index] ?? blankSheet("", "");
    if (before.columnWidths !== sheet.columnWidths) {
      for (let column = 1; column <= Math.max(before.columnWidths.length, sheet.columnWidths.length, 100); column++) {
        super.setColumnsWidth(index, column, column, columnPixels(sheet.columnWidths[column - 1]));
      }
    }
    if (before.rowHeights !== sheet.rowHeights) {
      const setHeight = (_height: unknown, row: number): void =>
        super.setRowsHeight(index, row + 1, row + 1, gridRowHeight(sheet.rowHeights[row]));
      before.rowHeights.forEach(setHeight);
      sheet.rowHeights.forEach(setHeight);
    }
    if (before.frozenRows !== sheet.frozenRows) super.setFrozenRowsCount(index, sheet.frozenRows);
    if (before.id !== sheet.id) {
      super.setSelectedSheet(index);
      super.setTopLeftVisibleCell(1, 1);
    }
    this.laidOut[index] = sheet;
  }

  private showsSelection(): boolean {
    const { sheet, range } = super.getSelectedView();
    const { sheetId, area } = this.workbook.book.selection;
    return this.sheetAt(sheet)?.id === sheetId && areaAddress(areaOfRange(range)) === areaAddress(area);
  }

  private scrollTo(sheet: number, area: Area): void {
    const { top_row: top, left_column: left } = super.getSelectedView();
    const isInView = (first: number, wanted: number, room: number, sizeOf: (index: number) => number): boolean => {
      let used = 0;
      for (let index = first; index <= wanted && used <= room; index++) used += sizeOf(index);
      return wanted >= first && used <= room;
    };
    const rowInView = isInView(top, area.row + 1, this.window.height * 0.8, (row) => this.getRowHeight(sheet, row));
    const columnInView = isInView(left, area.column + 1, this.window.width * 0.8, (column) =>
      this.getColumnWidth(sheet, column),
    );
    super.setTopLeftVisibleCell(
      rowInView ? top : Math.max(area.row + 1 - SCROLL_MARGIN.rows, 1),
      columnInView ? left : Math.max(area.column + 1 - SCROLL_MARGIN.columns, 1),
    );
  }

  /** The grid reads this whenever it draws, which is after every way that the user has of moving the selection. */
  override getSelectedView(): SelectedView {
    if (!this.showsSelection()) {
      queueMicrotask(() => {
        const { sheet, range } = super.getSelectedView();
        if (!this.showsSelection())
          void this.workbook.select({ sheetId: this.sheetAt(sheet).id, area: areaOfRange(range) });
      });
    }
    return super.getSelectedView();
  }

  override setWindowWidth(width: number): void {
    super.setWindowWidth((this.window.width = width));
  }

  override setWindowHeight(height: number): void {
    super.setWindowHeight((this.window.height = height));
  }

  override getWorksheetsProperties(): WorksheetProperties[] {
    return this.workbook.book.state.sheets.map(({ name, hidden }, index) => ({
      name,
      sheet_id: index + 1,
      state: hidden ? "hidden" : "visible",
    }));
  }

  override getShowGridLines(sheet: number): boolean {
    return !this.sheetAt(sheet).isPage;
  }

  override getDefinedNameList(): DefinedName[] {
    const scope = this.getSelectedSheet();
    const sheet = this.sheetAt(scope);
    return sheet.names.map(({ name, area }) => ({
      name,
      scope,
      formula: `${sheetPrefix(sheet.name)}!${absoluteAddress(area)}`,
    }));
  }

  override getFormattedCellValue(sheet: number, row: number, column: number): string {
    return displayText(this.calculatedAt(sheet), cellAt(row, column));
  }

  override getCellStyle(sheet: number, row: number, column: number): ExtendedCellStyle {
    return { style: displayStyle(this.sheetAt(sheet), cellAt(row, column)), icon: null, data_bar: null, rating: null };
  }

  /** The numbers of Excel's TYPE function. */
  override getCellType(sheet: number, row: number, column: number): number {
    const value = valueAt(this.calculatedAt(sheet), row - 1, column - 1);
    return isError(value) ? 16 : typeof value === "number" ? 1 : typeof value === "boolean" ? 4 : 2;
  }

  override getCellContent(sheet: number, row: number, column: number): string {
    const { constants, formulas } = this.sheetAt(sheet);
    const constant = constants.get(row - 1, column - 1) ?? null;
    return (
      formulas.get(row - 1, column - 1)?.text ??
      (typeof constant === "string" ? editableText(constant) : plainText(constant))
    );
  }

  override getCellArrayStructure(sheet: number, row: number, column: number): CellArrayStructure {
    let structure: CellArrayStructure = "SingleCell";
    this.calculatedAt(sheet).results?.spills.forEach((area) => {
      if (!contains(area, cellAt(row, column))) return;
      const isAnchor = area.row === row - 1 && area.column === column - 1;
      structure = isAnchor
        ? { DynamicAnchor: [area.columns, area.rows] }
        : { DynamicChild: [area.row + 1, area.column + 1, area.columns, area.rows] };
    });
    return structure;
  }

  /** Text in a column that has scrolled out of view may still run into it. */
  override getLastNonEmptyInRowBeforeColumn(sheet: number, row: number, column: number): number | undefined {
    for (let before = column - 1; before >= 1; before--)
      if (this.getFormattedCellValue(sheet, row, before) !== "") return before;
    return undefined;
  }

  /** Ctrl+arrow: to the end of this run of filled cells, or else to the start of the next. Ctrl+Home and Ctrl+End come here too. */
  override onNavigateToEdgeInDirection(direction: string): void {
    const { sheet: index, row: startRow, column: startColumn } = super.getSelectedView();
    const sheet = this.calculatedAt(index);
    const down = Number(direction === "ArrowDown") - Number(direction === "ArrowUp");
    const across = Number(direction === "ArrowRight") - Number(direction === "ArrowLeft");
    if (down === 0 && across === 0)
      return this.goTo(sheet, direction === "End" ? lastCell(usedArea(sheet) ?? FIRST_CELL) : FIRST_CELL);
    const after = (steps: number): Cell => cellAt(startRow + down * steps, startColumn + across * steps);
    const isFilled = (steps: number): boolean => valueAt(sheet, after(steps).row, after(steps).column) !== null;
    const inRun = isFilled(0) && isFilled(1);
    let steps = 0;
    while (
      contains({ ...FIRST_CELL, ...GRID }, after(steps + 1)) &&
      (inRun ? isFilled(steps + 1) : steps === 0 || !isFilled(steps))
    )
      steps++;
    this.goTo(sheet, after(steps));
  }

  private goTo(sheet: StoredSheet, cell: Cell): void {
    this.workbook.book.select(sheet.id, singleCell(cell));
    this.announce();
  }

  /** For when the grid itself has changed the workbook: it catches up, and the pane hears of it. */
  protected announce(): void {
    this.follow();
    void this.workbook.select(this.workbook.book.selection);
  }
}
