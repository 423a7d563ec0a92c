// Lays a sheet out like a page: text across it, and panels that flow left to right in bands.
import type { Area } from "../data/cells";
import { sum } from "../network/matrix";
import type { ChartPlan, Constant, Content, Region, SheetPlan } from "./plan";
import type { StyleName } from "./styles";

const COLUMN_WIDTH = 11.5;
// How many characters of each size of type fit one column, with room for wider fonts.
const SMALL_CHARACTERS = 15;
const BODY_CHARACTERS = 11.5;
const BOLD_CHARACTERS = 10.5;
const LINE_POINTS = 15;
const SMALL_LINE_POINTS = 12.5;
/** A landscape A4 or Letter page, scaled to fit, holds this many rows for each column across it. */
const PAGE_ROWS_PER_COLUMN = 3;
const LONGEST_LABEL = 80;
/** Taller panels side by side share the first one's row labels. */
const TALL_PANEL_ROWS = 40;

export interface Panel {
  /** Its defined name, if it has one. */
  name?: string;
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
}

/** Its series may refer to panels that come after it. */
export interface ChartPanel {
  rows: number;
  columns: number;
  chart: () => Omit<ChartPlan, "area">;
}

export interface Figure {
  name?: string;
  label: string;
  formula: string;
  numberFormat?: string;
}

function shortened(label: string): string {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
}

function labelsOf(count: number, label?: (index: number) => string): string[] {
  return label ? Array.from({ length: count }, (_, index) => shortened(label(index))) : [];
}

function wrappedLines(text: string, width: number): number {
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

function widthOf(panel: Panel | ChartPanel): number {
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
  private readonly pageBreaks: number[] = [];
  private row = 0;
  /** Where the text that must stay with the next band starts. */
  private keepFrom = 0;

  constructor(
    private readonly name: string,
    private readonly columns: number,
  ) {}

  /** `name` marks a sheet that has no settings as one of ours. */
  title(text: string, name?: string): void {
    if (name) this.areas.set(name, { row: this.row, column: 0, rows: 1, columns: 1 });
    this.text(this.row++, 0, "title", text);
  }

  paragraph(text: string, style: StyleName = "paragraph"): void {
    // Long lines are hard to read, and on a wide sheet they would run off the screen.
    const columns = Math.min(this.columns, 12);
    const lines = wrappedLines(text, Math.floor(columns * BODY_CHARACTERS * 1.1));
    this.rowHeights.push({ row: this.row, height: Math.min(lines * LINE_POINTS + 3, 409) });
    this.regions.push({ area: { row: this.row++, column: 0, rows: 1, columns }, style, content: { values: [[text]] } });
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

  /** Headline numbers, each under its label. */
  figures(figures: readonly Figure[], span = 2): void {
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
      columnWidths: new Array<number>(this.columns).fill(COLUMN_WIDTH),
      rowHeights: this.rowHeights,
      pageBreaks: this.pageBreaks,
      charts: this.charts.map(({ area, chart }) => ({ ...chart(), area })),
    };
  }

  private text(row: number, column: number, style: StyleName, text?: string): void {
    if (text) this.regions.push({ area: { row, column, rows: 1, columns: 1 }, style, content: { values: [[text]] } });
  }

  private band(band: readonly (Panel | ChartPanel)[]): void {
    const tables = band.filter((panel) => "style" in panel);
    const captionRows = tables.some((panel) => panel.equation) ? 2 : tables.some((panel) => panel.caption) ? 1 : 0;
    const headerRows = tables.some((panel) => panel.columnLabel ?? panel.corner) ? 1 : 0;
    const firstRow = this.row + 1 + captionRows + headerRows;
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
        this.table(panel, column, firstRow, panel.rows <= TALL_PANEL_ROWS || panel.rows !== labelledRows);
        labelledRows = panel.rows;
        end = Math.max(end, firstRow + panel.rows);
      }
      column += widthOf(panel);
    }
    const labels = tables.flatMap((panel) => labelsOf(panel.columns, panel.columnLabel));
    const lines = labels.reduce((most, label) => Math.max(most, wrappedLines(label, SMALL_CHARACTERS - 1)), 1);
    if (lines > 1) this.rowHeights.push({ row: firstRow - 1, height: lines * SMALL_LINE_POINTS + 2 });
    this.keepOnOnePage(end, band.length > tables.length);
    this.row = this.keepFrom = end + 1;
  }

  private table(panel: Panel, left: number, row: number, withRowLabels: boolean): void {
    const { rows, columns, style, numberFormat, content } = panel;
    const column = left + labelColumns(panel);
    this.text(this.row, left, "blockName", panel.title);
    this.text(this.row + 1, left, "caption", panel.caption);
    this.text(this.row + 2, left, "equation", panel.equation);
    this.text(row - 1, column - 1, "shape", panel.corner);
    if (panel.columnLabel) {
      const values = [labelsOf(columns, panel.columnLabel)];
      this.regions.push({
        area: { row: row - 1, column, rows: 1, columns },
        style: "columnLabel",
        content: { values },
      });
    }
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
  }

  private keepOnOnePage(end: number, hasChart: boolean): void {
    const pageStart = this.pageBreaks.at(-1) ?? 0;
    const extraPoints = sum(this.rowHeights.filter(({ row }) => row >= pageStart).map((r) => r.height - LINE_POINTS));
    const overflows = end - pageStart + extraPoints / LINE_POINTS > this.columns * PAGE_ROWS_PER_COLUMN;
    const fitsAlone = end - this.keepFrom <= this.columns * PAGE_ROWS_PER_COLUMN;
    // A band taller than a page runs on, but a chart in it still has to be whole.
    if (overflows && (fitsAlone || hasChart) && this.keepFrom > pageStart) this.pageBreaks.push(this.keepFrom);
  }
}
