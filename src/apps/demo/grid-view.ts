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
} from "../../core/cells";
import { areaBetween, FIRST_CELL } from "../../hosts/areas";
import type { EmbeddedWorkbook } from "../../hosts/embedded/embedded-workbook";
import { typeInto } from "../../hosts/embedded/typing";
import { sheetPrefix } from "../../hosts/rules";
import { locate } from "../../hosts/stored/links";
import { usedArea } from "../../hosts/stored/reading";
import { blankSheet, type StoredSheet, storedValueAt } from "../../hosts/stored/sheet";
import { gridStyle, plainText } from "./cell-display";
import { GridAxis, gridColumnWidth, HEADINGS } from "./grid-geometry";
import { SheetDisplay } from "./sheet-display";

/** Rows and columns of context above and beside a cell that is scrolled to. */
const SCROLL_MARGIN = { rows: 4, columns: 1 };

export const cellAt = (row: number, column: number): Cell => ({ row: row - 1, column: column - 1 });

export function areaOfSelection([top, left, bottom, right]: SelectedView["range"]): Area {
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

/** The sheet in view, and where its cells are. */
export interface DrawnView {
  display: SheetDisplay;
  rows: GridAxis;
  columns: GridAxis;
}

/**
 * The model that IronCalc's grid draws. The base class holds only sizes, scrolling and the selection. Every cell comes
 * from the embedded workbook, so the grid shows Excel's formulas and the same values as the pane.
 */
export class GridView extends Model {
  /** The sheets as their sizes were last passed to the model underneath. */
  private readonly laidOut: (SheetDisplay | undefined)[] = [];
  private readonly drawListeners = new Set<() => void>();
  /** The canvas's size, which the page measures: the grid takes it to be the whole window's. */
  private canvas = { width: 0, height: 0 };
  drawn: DrawnView | undefined;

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
    const { area } = selection;
    const index = state.sheets.findIndex(({ id }) => id === selection.sheetId);
    const wasShown = this.showsSelection();
    super.setSelectedSheet(index);
    this.displayAt(index);
    if (wasShown) return false;
    super.setSelectedCell(area.row + 1, area.column + 1);
    super.setSelectedRange(area.row + 1, area.column + 1, lastCell(area).row + 1, lastCell(area).column + 1);
    this.scrollTo(area);
    return true;
  }

  setCanvasSize(width: number, height: number): void {
    this.canvas = { width, height };
  }

  /** Calls back when `drawn` has changed. Returns a function that unsubscribes. */
  readonly onDraw = (listener: () => void): (() => void) => {
    this.drawListeners.add(listener);
    return () => this.drawListeners.delete(listener);
  };

  /** For the selected sheet only, as laying one out calculates it. */
  private displayAt(index: number): SheetDisplay {
    const [before, sheet] = [this.laidOut[index], this.calculatedAt(index)];
    if (before?.sheet === sheet && before.windowWidth === this.canvas.width) return before;
    const display = (this.laidOut[index] = new SheetDisplay(sheet, this.canvas.width));
    if (before?.sheet.columnWidths !== sheet.columnWidths) {
      const count = Math.max(before?.sheet.columnWidths.length ?? 0, sheet.columnWidths.length, 100);
      for (let column = 1; column <= count; column++)
        super.setColumnsWidth(index, column, column, gridColumnWidth(sheet.columnWidths[column - 1]));
    }
    const setHeight = (_height: number, row: number): void => {
      if (display.rowHeights[row] !== before?.rowHeights[row])
        super.setRowsHeight(index, row + 1, row + 1, display.rowHeight(row));
    };
    before?.rowHeights.forEach(setHeight);
    display.rowHeights.forEach(setHeight);
    if (before?.sheet.frozenRows !== sheet.frozenRows) super.setFrozenRowsCount(index, sheet.frozenRows);
    if (before?.sheet.frozenColumns !== sheet.frozenColumns) super.setFrozenColumnsCount(index, sheet.frozenColumns);
    if (before?.sheet.id !== sheet.id) super.setTopLeftVisibleCell(1, 1);
    return display;
  }

  private currentView(): DrawnView {
    const index = this.getSelectedSheet();
    const display = this.displayAt(index);
    const { top_row: top, left_column: left } = super.getSelectedView();
    const { drawn } = this;
    if (drawn?.display === display && drawn.rows.first === top - 1 && drawn.columns.first === left - 1) return drawn;
    const { frozenRows, frozenColumns } = display.sheet;
    queueMicrotask(() => this.drawListeners.forEach((listener) => listener()));
    return (this.drawn = {
      display,
      rows: new GridAxis((row) => display.rowHeight(row), HEADINGS.height, frozenRows, top - 1),
      columns: new GridAxis(
        (column) => this.getColumnWidth(index, column + 1),
        HEADINGS.width,
        frozenColumns,
        left - 1,
      ),
    });
  }

  private showsSelection(): boolean {
    const { sheet, range } = super.getSelectedView();
    const { sheetId, area } = this.workbook.book.selection;
    return this.sheetAt(sheet)?.id === sheetId && areaAddress(areaOfSelection(range)) === areaAddress(area);
  }

  private scrollTo({ row, column }: Area): void {
    const { rows, columns } = this.currentView();
    const firstFor = (axis: GridAxis, index: number, size: number, margin: number): number => {
      if (index < axis.frozen) return 0;
      return axis.shows(index, size * 0.85) ? axis.first : Math.max(index - margin, 0);
    };
    super.setTopLeftVisibleCell(
      firstFor(rows, row, this.canvas.height, SCROLL_MARGIN.rows) + 1,
      firstFor(columns, column, this.canvas.width, SCROLL_MARGIN.columns) + 1,
    );
  }

  /** The grid calls this on every draw, so it is where the user's selection is passed on to the workbook. */
  override getSelectedView(): SelectedView {
    if (!this.showsSelection()) {
      queueMicrotask(() => {
        const { sheet, range } = super.getSelectedView();
        if (!this.showsSelection())
          void this.workbook.select({ sheetId: this.sheetAt(sheet).id, area: areaOfSelection(range) });
      });
    }
    this.currentView();
    return super.getSelectedView();
  }

  /** The arrow keys scroll when they pass these sizes. */
  override setWindowWidth(): void {
    super.setWindowWidth(this.canvas.width - this.currentView().columns.scrollingStart);
  }

  override setWindowHeight(): void {
    super.setWindowHeight(this.canvas.height - this.currentView().rows.scrollingStart);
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

  private toEdge({ column }: Cell): number {
    // For its borders, the grid also asks about the column before the first.
    return this.canvas.width - (this.drawn?.columns.start(Math.max(column, 0)) ?? 0);
  }

  override getFormattedCellValue(sheet: number, row: number, column: number): string {
    const cell = cellAt(row, column);
    return this.displayAt(sheet).text(cell, this.toEdge(cell));
  }

  override getCellStyle(sheet: number, row: number, column: number): ExtendedCellStyle {
    const [display, cell] = [this.displayAt(sheet), cellAt(row, column)];
    const [own, fill] = [display.formatAt(cell), display.shades.get(cell.row, cell.column)];
    const format = fill ? { ...own, fill } : own;
    const startsLeft = display.startsLeft(cell, this.toEdge(cell));
    const style = gridStyle(startsLeft ? { ...format, align: "left" } : format, display.isParagraph(cell));
    return { style, icon: null, data_bar: null, rating: null };
  }

  /** The numbers of Excel's TYPE function. */
  override getCellType(sheet: number, row: number, column: number): number {
    const value = storedValueAt(this.calculatedAt(sheet), row - 1, column - 1);
    return isError(value) ? 16 : typeof value === "number" ? 1 : typeof value === "boolean" ? 4 : 2;
  }

  private spillAt(sheet: number, cell: Cell): Area | undefined {
    let found: Area | undefined;
    this.calculatedAt(sheet).results?.spills.forEach((area) => contains(area, cell) && (found = area));
    return found;
  }

  /** As in Excel, a cell that is spilled into shows the formula that fills it. */
  override getCellContent(sheet: number, row: number, column: number): string {
    const { constants, formulas } = this.sheetAt(sheet);
    const source = this.spillAt(sheet, cellAt(row, column)) ?? cellAt(row, column);
    const constant = constants.get(row - 1, column - 1) ?? null;
    return (
      formulas.get(source.row, source.column)?.text ??
      (typeof constant === "string" ? editableText(constant) : plainText(constant))
    );
  }

  override getCellArrayStructure(sheet: number, row: number, column: number): CellArrayStructure {
    const area = this.spillAt(sheet, cellAt(row, column));
    if (!area) return "SingleCell";
    return area.row === row - 1 && area.column === column - 1
      ? { DynamicAnchor: [area.columns, area.rows] }
      : { DynamicChild: [area.row + 1, area.column + 1, area.columns, area.rows] };
  }

  /** Whether the selected cell is filled by another cell's formula. */
  get isSpilledInto(): boolean {
    const { sheet, row, column } = super.getSelectedView();
    const structure = this.getCellArrayStructure(sheet, row, column);
    return typeof structure === "object" && "DynamicChild" in structure;
  }

  /** Goes where the selected cell's hyperlink leads, if it has one. */
  followLink(): void {
    const { sheet: index, range } = super.getSelectedView();
    const [sheet, selected] = [this.sheetAt(index), areaAddress(areaOfSelection(range))];
    const link = sheet.links.find(({ area }) => areaAddress(area) === selected);
    const target = link && locate(link.target, sheet, this.workbook.book.state);
    if (target) void this.workbook.select(target);
  }

  /** Text in a column that has scrolled out of view may still run into it. */
  override getLastNonEmptyInRowBeforeColumn(sheet: number, row: number, column: number): number | undefined {
    for (let before = column - 1; before >= 1; before--) {
      // A number never runs over, as its last digits alone would read as a different number.
      if (typeof storedValueAt(this.calculatedAt(sheet), row - 1, before - 1) === "number") return undefined;
      if (this.getFormattedCellValue(sheet, row, before) !== "") return before;
    }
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
    const isFilled = (steps: number): boolean => storedValueAt(sheet, after(steps).row, after(steps).column) !== null;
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

  /** Call after the grid has changed the workbook, to update the view and notify the pane. */
  protected announce(): void {
    this.follow();
    void this.workbook.select(this.workbook.book.selection);
  }
}
