// Lays a sheet out like a page: text across it, and panels that flow left to right in bands.
import type { Area } from "../core/cells";
import { sum } from "../core/matrix";
import type { ChartPlan, Constant, Content, PrintSetup, Region, SheetPlan } from "../core/sheet/plan";
import type { StyleName } from "../core/sheet/styles";
import { shortened } from "../core/wording";
import { pageHeight, SCALED_PAGE_HEIGHT, SMALLEST_SCALE } from "./printing";

const COLUMN_WIDTH = 11.5;
// How many characters of each size of type fit one column, with room for wider fonts.
const SMALL_CHARACTERS = 15;
const BODY_CHARACTERS = 11.5;
const BOLD_CHARACTERS = 10.5;
export const LINE_POINTS = 15;
const SMALL_LINE_POINTS = 12.5;
/** The most columns that print readably across one page. Only a panel that is wider than this goes past them. */
export const PRINTED_COLUMNS = 16;
/** The repeated title, and the height that headings and headline figures add to their rows. */
const SPARE_POINTS = 45;
const LONGEST_LABEL = 80;
/** Taller panels side by side share the first one's row labels. */
const TALL_PANEL_ROWS = 40;

export interface Panel {
  /** Its defined name, if it has one. */
  name?: string;
  /** A defined name for each row. */
  rowNames?: string[];
  title: string;
  caption?: string;
  equation?: string;
  rows: number;
  columns: number;
  /** Goes above the row labels. */
  corner?: string;
  rowLabel?: (row: number) => string;
  columnLabel?: (column: number) => string;
  style: StyleName;
  numberFormat?: string;
  content?: Content;
  /** Columns to keep clear for text that runs on past its last cell. */
  overhang?: number;
  /** Under a colour scale. */
  shaded?: boolean;
}

/** Its series may refer to panels that come after it. */
export interface ChartPanel {
  rows: number;
  columns: number;
  chart: () => Omit<ChartPlan, "area">;
}

export interface HeadlineFigure {
  name?: string;
  label: string;
  formula: string;
  numberFormat?: string;
}

function labelsOf(count: number, label?: (index: number) => string): string[] {
  return label ? Array.from({ length: count }, (_, index) => shortened(label(index), LONGEST_LABEL)) : [];
}

export function wrappedLines(text: string, width: number): number {
  let lines = 1;
  let used = 0;
  for (const word of text.split(" ")) {
    if (used > 0 && used + word.length > width) [lines, used] = [lines + 1, 0];
    lines += Math.floor(Math.max(word.length - 1, 0) / width);
    used += (word.length % width || width) + 1;
  }
  return lines;
}

function labelColumns(panel: Panel): number {
  // Labels are user text only in short panels; in tall ones the last is the longest.
  const labels = panel.rows > 1000 ? [panel.rowLabel?.(panel.rows - 1) ?? ""] : labelsOf(panel.rows, panel.rowLabel);
  return Math.max(1, ...labels.map((label) => Math.ceil((label.length + 1) / SMALL_CHARACTERS)));
}

export function widthOf(panel: Panel | ChartPanel): number {
  if ("chart" in panel) return panel.columns;
  const smallText = Math.max(panel.caption?.length ?? 0, panel.equation?.length ?? 0);
  return Math.max(
    labelColumns(panel) + panel.columns + (panel.overhang ?? 0),
    Math.ceil((smallText + 1) / SMALL_CHARACTERS),
    Math.ceil((panel.title.length + 1) / BOLD_CHARACTERS),
  );
}

/** The overhang that the longest of these texts needs. */
export function overhangFor(texts: readonly Constant[]): number {
  const longest = texts.reduce<number>((most, text) => Math.max(most, String(text ?? "").length), 0);
  return Math.min(Math.floor(longest / BODY_CHARACTERS), 10);
}

/** The height of the panels' column labels, once they are wrapped. */
function labelPoints(panels: readonly Panel[]): number {
  const labels = panels.flatMap((panel) => labelsOf(panel.columns, panel.columnLabel));
  const lines = labels.reduce((most, label) => Math.max(most, wrappedLines(label, SMALL_CHARACTERS - 1)), 1);
  return Math.max(LINE_POINTS, lines * SMALL_LINE_POINTS + 2);
}

function columnWidthsOf(columns: number): number[] {
  return new Array<number>(columns).fill(COLUMN_WIDTH);
}

/** At least `least` columns, and enough for the widest panel with a narrow one beside it. */
export function columnsFor(panels: readonly (Panel | ChartPanel)[], least: number): number {
  const widest = Math.max(...panels.map(widthOf));
  return widest <= least ? least : widest + 2;
}

export class Page {
  private readonly regions: Region[] = [];
  private readonly areas = new Map<string, Area>();
  private readonly charts: { area: Area; chart: ChartPanel["chart"] }[] = [];
  private readonly rowHeights: { row: number; height: number }[] = [];
  private readonly colorScales: Area[] = [];
  private readonly pageBreaks: number[] = [];
  /** The row of whatever comes next, and the columns that it may flow across. */
  private row = 0;
  private columns: number;
  private printedRows?: number;
  /** The height that a printed page has for rows that are not repeated. */
  private pagePoints: number;
  private pageStart = 0;
  /** Where the text that must stay with the next band starts. */
  private keepFrom = 0;

  constructor(
    private readonly name: string,
    columns: number,
  ) {
    this.columns = Math.min(columns, PRINTED_COLUMNS);
    this.pagePoints = columns > PRINTED_COLUMNS ? SCALED_PAGE_HEIGHT : pageHeight(columnWidthsOf(columns));
  }

  /** `name` marks a sheet that has no settings as one of ours. */
  title(text: string, name?: string): void {
    if (name) this.areas.set(name, { row: this.row, column: 0, rows: 1, columns: 1 });
    this.text(this.row++, 0, "title", text);
  }

  paragraph(text: string, style: StyleName = "paragraph"): void {
    // Long lines are hard to read, and on a wide sheet they would run off the screen.
    const columns = Math.min(this.columns, 9);
    const lines = wrappedLines(text, Math.floor(columns * BODY_CHARACTERS * 1.1));
    this.makeRoom(this.row, lines * LINE_POINTS + 3);
    this.regions.push({
      area: { row: this.row++, column: 0, rows: 1, columns },
      style,
      content: { values: [[text]] },
    });
  }

  /** A sentence that a formula makes. `longest` is about as long as it gets. */
  liveParagraph(name: string, formula: string, longest: string, style: StyleName): void {
    this.paragraph(longest, style);
    const region = this.regions[this.regions.length - 1];
    region.content = { formulas: [[formula]] };
    this.areas.set(name, { ...region.area, rows: 1, columns: 1 });
  }

  heading(text: string, style: "heading" | "subheading" = "heading"): void {
    const values = [[text, ...new Array<Constant>(this.columns - 1).fill(null)]];
    this.regions.push({
      area: { row: this.row++, column: 0, rows: 1, columns: this.columns },
      style,
      content: { values },
    });
  }

  gap(): void {
    this.row++;
  }

  /** Leaves what follows out of the print area. */
  endPrintArea(): void {
    this.printedRows ??= this.row;
  }

  /** Headline numbers, each under its label. */
  figures(figures: readonly HeadlineFigure[], span = 2): void {
    const across = Math.floor(Math.min(this.columns, 14) / span);
    figures.forEach(({ name, label, formula, numberFormat }, i) => {
      const cell = { row: this.row + 2 * Math.floor(i / across) + 1, column: span * (i % across), rows: 1 };
      this.text(cell.row - 1, cell.column, "caption", label);
      const content = { formulas: [[formula]] };
      this.regions.push({ area: { ...cell, columns: span }, style: "headline", numberFormat, content });
      if (name) this.areas.set(name, { ...cell, columns: 1 });
    });
    this.row += 2 * Math.ceil(figures.length / across) + 1;
    this.keepFrom = this.row;
  }

  panels(panels: readonly (Panel | ChartPanel)[]): void {
    let band: (Panel | ChartPanel)[] = [];
    for (const panel of panels) {
      if (band.length > 0 && sum([...band, panel].map(widthOf)) > this.columns) {
        this.band(band);
        band = [];
      }
      band.push(panel);
    }
    if (band.length > 0) this.band(band);
  }

  areaOf(name: string): Area {
    const area = this.areas.get(name);
    if (!area) throw new Error(`No panel is named ${name}.`);
    return area;
  }

  columnOf(name: string, column: number): Area {
    const area = this.areaOf(name);
    return { ...area, column: area.column + column, columns: 1 };
  }

  rowLabelsOf(name: string): Area {
    return this.columnOf(name, -1);
  }

  plan(): SheetPlan {
    return {
      name: this.name,
      regions: this.regions,
      names: [...this.areas].map(([name, area]) => ({ name, area })),
      columnWidths: columnWidthsOf(this.usedColumns()),
      rowHeights: this.rowHeights,
      pageBreaks: this.pageBreaks.filter((row) => row < (this.printedRows ?? Infinity)),
      ...(this.colorScales.length > 0 && { colorScales: this.colorScales }),
      print: this.printSetup(),
      charts: this.charts.map(({ area, chart }) => ({ ...chart(), area })),
    };
  }

  private usedColumns(aboveRow = Infinity): number {
    const printed = this.regions.filter(({ area }) => area.row < aboveRow);
    return printed.reduce((most, { area }) => Math.max(most, area.column + area.columns), this.columns);
  }

  private printSetup(): PrintSetup {
    const columns = this.usedColumns(this.printedRows);
    const area = this.printedRows === undefined ? undefined : { row: 0, column: 0, rows: this.printedRows, columns };
    const titleRows = { first: 0, count: 1 };
    if (this.pagePoints < SCALED_PAGE_HEIGHT && columns <= PRINTED_COLUMNS) return { area, titleRows };
    // A panel that is wider than the page has its row labels in the first column.
    const columnBreaks = columns > PRINTED_COLUMNS ? [PRINTED_COLUMNS] : [];
    const titleColumns = { first: 0, count: 1 };
    return { area, titleRows, titleColumns, scale: SMALLEST_SCALE, columnBreaks };
  }

  /** For wrapped text of this height. */
  private makeRoom(row: number, points: number): void {
    if (points > LINE_POINTS) this.rowHeights.push({ row, height: Math.min(points, 409) });
  }

  private text(row: number, column: number, style: StyleName, text?: string): void {
    if (text) this.regions.push({ area: { row, column, rows: 1, columns: 1 }, style, content: { values: [[text]] } });
  }

  private band(band: readonly (Panel | ChartPanel)[]): void {
    const tables = band.filter((panel) => "style" in panel);
    const captionRows = tables.some((panel) => panel.equation) ? 2 : tables.some((panel) => panel.caption) ? 1 : 0;
    const hasHeader = tables.some((panel) => panel.columnLabel ?? panel.corner);
    if (hasHeader) this.makeRoom(this.row + 1 + captionRows, labelPoints(tables));
    const firstRow = this.row + 1 + captionRows + Number(hasHeader);
    let column = 0;
    let end = this.row;
    let labelledRows = 0;
    for (const panel of band) {
      if ("chart" in panel) {
        this.charts.push({
          area: { row: this.row, column, rows: panel.rows, columns: panel.columns },
          chart: panel.chart,
        });
        end = Math.max(end, this.row + panel.rows);
      } else {
        this.tableHead(panel, column, column + labelColumns(panel), firstRow);
        this.tableBody(panel, column, firstRow, panel.rows <= TALL_PANEL_ROWS || panel.rows !== labelledRows);
        labelledRows = panel.rows;
        end = Math.max(end, firstRow + panel.rows);
      }
      column += widthOf(panel);
    }
    this.keepOnOnePage(end, band.length > tables.length);
    this.row = this.keepFrom = end + 1;
  }

  /** The title and captions from `left`, and the labels from `column`, between the present row and `end`. */
  private tableHead(panel: Panel, left: number, column: number, end: number): void {
    this.text(this.row, left, "blockName", panel.title);
    this.text(this.row + 1, left, "caption", panel.caption);
    this.text(this.row + 2, left, "equation", panel.equation);
    if (!panel.columnLabel) return;
    const area = { row: end - 1, column, rows: 1, columns: panel.columns };
    this.regions.push({
      area,
      style: "columnLabel",
      content: { values: [labelsOf(panel.columns, panel.columnLabel)] },
    });
  }

  private tableBody(panel: Panel, left: number, row: number, withRowLabels: boolean): void {
    const { rows, columns, style, numberFormat, content } = panel;
    const column = left + labelColumns(panel);
    this.text(row - 1, column - 1, "shape", panel.corner);
    if (panel.rowLabel && withRowLabels) {
      const values = labelsOf(rows, panel.rowLabel).map((label) => [label]);
      this.regions.push({
        area: { row, column: column - 1, rows, columns: 1 },
        style: "rowLabel",
        content: { values },
      });
    }
    const area = { row, column, rows, columns };
    this.regions.push({ area, style, numberFormat, content });
    if (panel.name) this.areas.set(panel.name, area);
    panel.rowNames?.forEach((name, i) => this.areas.set(name, { ...area, row: row + i, rows: 1 }));
    if (panel.shaded) this.colorScales.push(area);
  }

  private pointsBetween(first: number, end: number): number {
    const taller = this.rowHeights.filter(({ row }) => row >= first && row < end);
    return (end - first) * LINE_POINTS + sum(taller.map(({ height }) => height - LINE_POINTS));
  }

  private keepOnOnePage(end: number, hasChart: boolean): void {
    const room = this.pagePoints - SPARE_POINTS;
    const overflows = this.pointsBetween(this.pageStart, end) > room;
    const fitsAlone = this.pointsBetween(this.keepFrom, end) <= room;
    // A band taller than a page runs on, but a chart in it still has to be whole.
    if (overflows && (fitsAlone || hasChart) && this.keepFrom > this.pageStart) {
      this.pageBreaks.push(this.keepFrom);
      this.pageStart = this.keepFrom;
    }
    while (this.pointsBetween(this.pageStart, end) > room) this.pageStart += Math.floor(room / LINE_POINTS);
  }
}
