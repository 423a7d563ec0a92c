// The grid that an iteration sheet is drawn on. Blocks are placed first, as if every column were as wide as a number.
// `fitColumns` then narrows each column to what it holds, and what comes after works with those widths.
import type { Area, Cell } from "../../core/cells";
import type { ChartPlan, Link, Region, SheetPlan } from "../../core/sheet/plan";
import type { StyleName } from "../../core/sheet/styles";

/** In pixels, as are all the canvas's sizes. */
export const ROW_HEIGHT = 17;
/** Fits -0.123. */
export const NUMBER_WIDTH = 42;
const WIDEST_FOR_A_LABEL = 84;
const WIDEST_SQUARE = 48;
const GAP_WIDTH = 16;
const DEFAULT_ROW_HEIGHT = 20;
/** Later rows keep Excel's own height, so that a long sheet costs no more to write. */
const MOST_DENSE_ROWS = 1000;
const TALLEST_ROW = 545;

export class Canvas {
  private readonly regions: Region[] = [];
  private readonly areas = new Map<string, Area>();
  private readonly charts: { area: Area; chart: () => Omit<ChartPlan, "area"> }[] = [];
  private readonly widths: number[] = [];
  private readonly heights: number[] = [];
  private readonly claims: { first: number; end: number; pixels: number }[] = [];
  private readonly deferred: (() => void)[] = [];
  private readonly squares: Area[] = [];
  private fittedColumns = 0;
  readonly colorScales: Area[] = [];
  readonly links: Link[] = [];
  /** Of the named blocks. */
  readonly headings: { name: string; text: string; cell: Cell }[] = [];
  /** The first row and the first column past everything so far. */
  rows = 0;
  columns = 0;

  /**
   * `usualWidth` is that of a column until it is fitted.
   * `stretch` is how much wider than that a gap may be made, to save a column under a long title.
   */
  constructor(
    readonly usualWidth: number,
    private readonly spacerHeight: number,
    public stretch: number,
  ) {}

  widthOf(column: number): number {
    return this.widths[column] ?? (this.fittedColumns > 0 ? NUMBER_WIDTH : this.usualWidth);
  }

  widthBetween(first: number, end: number): number {
    let pixels = 0;
    for (let column = first; column < end; column++) pixels += this.widthOf(column);
    return pixels;
  }

  heightBetween(first: number, end: number): number {
    let pixels = 0;
    for (let row = first; row < end; row++) pixels += this.heights[row] ?? ROW_HEIGHT;
    return pixels;
  }

  /** The column after those from `first` that make up this width. */
  endOf(first: number, pixels: number): number {
    let end = first;
    for (let left = pixels; left > 0; end++) left -= this.widthOf(end);
    return end;
  }

  isFitted(column: number): boolean {
    return column < this.fittedColumns;
  }

  /** Makes a column at least this wide, unless it has been fitted. */
  widen(column: number, pixels: number): void {
    if (!this.isFitted(column)) this.widths[column] = Math.max(this.widths[column] ?? 0, pixels);
  }

  /** A column of square cells gives a label little room, as it would enlarge every square. */
  widenForLabel(column: number, pixels: number): void {
    const isSquare = this.squares.some((area) => column >= area.column && column < area.column + area.columns);
    this.widen(column, Math.min(pixels, isSquare ? WIDEST_SQUARE : WIDEST_FOR_A_LABEL));
  }

  /** Asks that these columns together be at least this wide. */
  claim(first: number, end: number, pixels: number): void {
    if (this.fittedColumns === 0) this.claims.push({ first, end, pixels });
    this.columns = Math.max(this.columns, end);
  }

  setHeight(row: number, pixels: number): void {
    this.heights[row] = Math.min(Math.max(this.heights[row] ?? 0, pixels), TALLEST_ROW);
  }

  /** Gives the cells of these areas one size, as tall as they are wide. */
  squareOff(areas: readonly Area[]): void {
    this.squares.push(...areas);
    for (const { row, rows } of areas) for (let at = row; at < row + rows; at++) this.setHeight(at, this.usualWidth);
  }

  /** Gives single cells of a region number formats of their own. Regions never overlap, so it is cut into runs. */
  formatCells(area: Area, cells: readonly (Cell & { numberFormat: string })[]): void {
    const [region] = this.regions.splice(
      this.regions.findIndex((other) => other.area === area),
      1,
    );
    const { formulas } = region.content as { formulas: string[][] };
    formulas.forEach((line, row) => {
      const formats = line.map(
        (_, column) => cells.find((cell) => cell.row === row && cell.column === column)?.numberFormat,
      );
      for (let first = 0, end = 1; first < line.length; first = end++) {
        while (end < line.length && formats[end] === formats[first]) end++;
        this.regions.push({
          ...region,
          area: { row: area.row + row, column: area.column + first, rows: 1, columns: end - first },
          numberFormat: formats[first] ?? region.numberFormat,
          content: { formulas: [line.slice(first, end)] },
        });
      }
    });
  }

  /** Leaves a thin blank row, if the page has them, and returns the next one. */
  spacer(row: number): number {
    if (this.spacerHeight === 0) return row;
    this.setHeight(row, this.spacerHeight);
    return row + 1;
  }

  /** For what depends on the columns' final widths. */
  onceFitted(draw: () => void): void {
    if (this.fittedColumns > 0) draw();
    else this.deferred.push(draw);
  }

  fitColumns(): void {
    const columnsOf = ({ column, columns }: Area): number[] => Array.from({ length: columns }, (_, i) => column + i);
    const side = Math.max(...this.squares.flatMap(columnsOf).map((column) => this.widthOf(column)));
    for (const area of this.squares) {
      for (const column of columnsOf(area)) this.widen(column, side);
      for (let row = area.row; row < area.row + area.rows; row++) this.setHeight(row, side);
    }
    const isGap = Array.from({ length: this.columns }, (_, column) => this.widths[column] === undefined);
    isGap.forEach((gap, column) => gap && (this.widths[column] = GAP_WIDTH));
    // Taken by their right ends, each claim widens the last gap that it spans, which later claims are likeliest to share.
    for (const { first, end, pixels } of this.claims.sort((a, b) => a.end - b.end || b.first - a.first)) {
      const gap = isGap.lastIndexOf(true, end - 1);
      this.widths[gap >= first ? gap : end - 1] += Math.max(0, pixels - this.widthBetween(first, end));
    }
    this.fittedColumns = this.columns;
    this.stretch = 0;
    for (const draw of this.deferred) draw();
  }

  add(region: Region): void {
    this.regions.push(region);
    this.cover(region.area);
  }

  text({ row, column }: Cell, style: StyleName, text: string, size: Partial<Area> = {}): void {
    this.add({ area: { row, column, rows: 1, columns: 1, ...size }, style, content: { values: [[text]] } });
  }

  /** Its series may refer to blocks that are placed later. */
  addChart(area: Area, chart: () => Omit<ChartPlan, "area">): void {
    this.charts.push({ area, chart });
    this.cover(area);
  }

  name(name: string, area: Area): void {
    this.areas.set(name, area);
  }

  has(name: string): boolean {
    return this.areas.has(name);
  }

  areaOf(name: string): Area {
    const area = this.areas.get(name);
    if (!area) throw new Error(`No block is named ${name}.`);
    return area;
  }

  columnOf(name: string, column: number): Area {
    const area = this.areaOf(name);
    return { ...area, column: area.column + column, columns: 1 };
  }

  plan(name: string): SheetPlan {
    const denseRows = Math.min(this.rows, MOST_DENSE_ROWS);
    const heights = Array.from(
      { length: Math.max(denseRows, this.heights.length) },
      (_, row) => this.heights[row] ?? (row < denseRows ? ROW_HEIGHT : DEFAULT_ROW_HEIGHT),
    );

    const charts = this.charts.map(({ area, chart }) => ({ ...chart(), area }));
    return {
      name,
      regions: this.regions,
      names: [...this.areas].map(([name, area]) => ({ name, area })),
      columnWidths: Array.from({ length: this.columns }, (_, column) => (this.widthOf(column) - 5) / 7),
      rowHeights: heights.flatMap((pixels, row) =>
        pixels === DEFAULT_ROW_HEIGHT ? [] : { row, height: pixels * 0.75 },
      ),
      ...(this.colorScales.length > 0 && { colorScales: this.colorScales }),
      ...(this.links.length > 0 && { links: this.links }),
      // Drawings go last, so that the first chart is the loss chart.
      charts: charts.sort((a, b) => Number(!!a.isDrawing) - Number(!!b.isDrawing)),
    };
  }

  private cover({ row, column, rows, columns }: Area): void {
    this.rows = Math.max(this.rows, row + rows);
    this.columns = Math.max(this.columns, column + columns);
  }
}
