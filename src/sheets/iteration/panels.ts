// A panel is a block as it is drawn: a title, an equation and column labels over its cells, and row labels beside them.
import type { Area } from "../../core/cells";
import type { Content } from "../../core/sheet/plan";
import type { Pass, StyleName } from "../../core/sheet/styles";
import { shortened } from "../../core/wording";
import { type Canvas, NUMBER_WIDTH, ROW_HEIGHT } from "./canvas";
import { linesIn, longestWordPixels, PADDING, textPixels, twoLinePixels } from "./text-size";

export interface Panel {
  /** Its defined name, if it has one. */
  name?: string;
  title: string;
  /** Goes beside a title that is a label: what to call the block in a formula. */
  formulaName?: string;
  /** The same thing said ever more briefly. The longest that fits is shown. */
  equations: string[];
  rows: number;
  columns: number;
  rowLabel?: (row: number) => string;
  columnLabel?: (column: number) => string;
  /** Gives each row's label as a formula, where labels are words that change. */
  rowLabelFormula?: (row: number) => string;
  columnLabelFormula?: (column: number) => string;
  /** Its column labels are the user's words, which shrink to fit and are never broken or cut. */
  hasWordColumns?: boolean;
  /** In pixels, for the row labels that formulas give. */
  rowLabelWidth?: number;
  pass: Pass;
  style: StyleName;
  numberFormat?: string;
  /** In pixels. */
  cellWidth: number;
  content?: Content;
  /** In place of `content`, for formulas that refer to the panel's own cells. */
  contentAt?: (area: Area) => Content;
  /** Under a colour scale. */
  shaded?: boolean;
}

export interface PlacedPanel {
  panel: Panel;
  column: number;
}

const LONGEST_ROW_LABEL = 24;
const LONGEST_COLUMN_LABEL = 40;
/** A wider equation takes two lines, rather than push its neighbour away. */
const WIDEST_UNWRAPPED = 140;
/** Room for a short label. */
const WORD_WIDTH = 64;
const BOLD = 1.02;

/** Only a short block's labels can be the user's own; in a long one, the last is the longest. */
export function rowLabelPixels({ rows, rowLabel, rowLabelFormula, rowLabelWidth = 0 }: Panel): number {
  if (rowLabelFormula) return rowLabelWidth;
  if (!rowLabel) return 0;
  const measured = rows > 200 ? [rows - 1] : [...Array(rows).keys()];
  return Math.max(...measured.map((row) => textPixels(shortened(rowLabel(row), LONGEST_ROW_LABEL))));
}

function titlePixels({ title }: Panel): number {
  return Math.ceil(textPixels(title) * BOLD) + 2;
}

/** The least width that its title and its equation need. */
export function headPixels(panel: Panel): number {
  const { equations, formulaName, cellWidth } = panel;
  const briefest = equations.at(-1) ?? "";
  const equation = textPixels(briefest) <= WIDEST_UNWRAPPED ? textPixels(briefest) : twoLinePixels(briefest);
  const heading = formulaName
    ? Math.ceil((titlePixels(panel) - PADDING) / cellWidth) * cellWidth + textPixels(formulaName) - PADDING
    : titlePixels(panel);
  return Math.max(heading, equation);
}

/** The first column that the next panel may take. One is always left between them. */
export function endOfPanel(canvas: Canvas, { panel, column }: PlacedPanel): number {
  return Math.max(column + panel.columns + 1, canvas.endOf(column, headPixels(panel) - canvas.stretch));
}

/** Panels side by side with the same rows share the first one's labels. */
export function needsRowLabels(panel: Panel, before: Panel | undefined): boolean {
  const last = panel.rows - 1;
  return !!panel.rowLabel && !(before?.rows === panel.rows && before.rowLabel?.(last) === panel.rowLabel(last));
}

function endOfCells(placed: PlacedPanel | undefined): number {
  return placed ? placed.column + placed.panel.columns : 0;
}

/** The first column from `wanted` on where a panel clears the one before it, and has room for its labels and numbers. */
export function columnAfter(canvas: Canvas, before: PlacedPanel | undefined, panel: Panel, wanted = 1): number {
  const labels = needsRowLabels(panel, before?.panel) ? rowLabelPixels(panel) : 0;
  let column = Math.max(
    wanted,
    before ? endOfPanel(canvas, before) : 1,
    canvas.endOf(endOfCells(before), labels - canvas.stretch),
  );
  const isTooNarrow = (at: number): boolean =>
    canvas.isFitted(at) && canvas.widthOf(at) < Math.min(panel.cellWidth, canvas.usualWidth);
  for (let at = column; at < column + panel.columns; at++) if (isTooNarrow(at)) column = at + 1;
  return column;
}

/** Puts panels side by side, each at the column that it wants if that is free, on as many lines as `end` makes them take. */
export function inLines(canvas: Canvas, panels: readonly (Panel | PlacedPanel)[], end: number): PlacedPanel[][] {
  const lines: PlacedPanel[][] = [];
  for (const entry of panels) {
    const { panel, column: wanted } = "panel" in entry ? entry : { panel: entry, column: 1 };
    const line = lines.at(-1);
    const next = { panel, column: columnAfter(canvas, line?.at(-1), panel, wanted) };
    if (line && endOfPanel(canvas, next) <= end + 1) line.push(next);
    else {
      const alone = { panel, column: columnAfter(canvas, undefined, panel, wanted) };
      lines.push([
        endOfPanel(canvas, alone) <= end + 1 ? alone : { panel, column: columnAfter(canvas, undefined, panel) },
      ]);
    }
  }
  return lines;
}

function heightFor(lines: number): number {
  return lines * (ROW_HEIGHT - 1) + 1;
}

function drawEquation(canvas: Canvas, { panel, column }: PlacedPanel, row: number, end: number): void {
  const { equations } = panel;
  const room = canvas.widthBetween(column, end);
  const whole = equations.find((equation) => textPixels(equation) <= room);
  if (whole) return canvas.text({ row, column }, "pageEquation", whole);
  const wrapped = equations[equations.length - 1];
  canvas.text({ row, column }, "longEquation", wrapped, { columns: end - column });
  canvas.setHeight(row, heightFor(linesIn(wrapped, room)));
}

function drawTitle(canvas: Canvas, { panel, column }: PlacedPanel, row: number, end: number): void {
  const { name, title, formulaName, pass } = panel;
  canvas.text({ row, column }, `${pass}Name`, title);
  if (name) canvas.headings.push({ name, text: title, cell: { row, column } });
  if (!formulaName) return;
  // The title's own column may turn out wider than its numbers.
  canvas.claim(column + 1, end, textPixels(formulaName) - PADDING);
  canvas.onceFitted(() => {
    const beside = Math.min(canvas.endOf(column, titlePixels(panel) - PADDING), end - 1);
    canvas.text({ row, column: beside }, "pageEquation", formulaName);
  });
}

function labelContent(labels: string[][], formulaOf: Panel["rowLabelFormula"]): Content {
  let index = 0;
  return formulaOf ? { formulas: labels.map((line) => line.map(() => formulaOf(index++))) } : { values: labels };
}

function drawColumnLabels(canvas: Canvas, { panel, column }: PlacedPanel, row: number): void {
  const { columns, columnLabel, columnLabelFormula } = panel;
  if (!columnLabel) return;
  const labels = Array.from({ length: columns }, (_, i) => shortened(columnLabel(i), LONGEST_COLUMN_LABEL));
  const [area, content] = [{ row, column, rows: 1, columns }, labelContent([labels], columnLabelFormula)];
  // Only a region with a number format shrinks to fit.
  if (panel.hasWordColumns) return canvas.add({ area, style: "wordHeading", numberFormat: "General", content });
  labels.forEach((label, i) =>
    canvas.widenForLabel(
      column + i,
      columns === 1 && textPixels(label) <= WORD_WIDTH ? textPixels(label) : longestWordPixels(label),
    ),
  );
  canvas.add({ area, style: panel.style === "pixels" ? "centredHeading" : "columnHeading", content });
  canvas.onceFitted(() => {
    const lines = Math.max(...labels.map((label, i) => linesIn(label, canvas.widthOf(column + i))));
    canvas.setHeight(row, heightFor(lines));
  });
}

function drawRowLabels(canvas: Canvas, { panel, column }: PlacedPanel, row: number, first: number): void {
  const { rows, rowLabel, rowLabelFormula } = panel;
  const labels = Array.from({ length: rows }, (_, i) => [shortened(rowLabel?.(i) ?? "", LONGEST_ROW_LABEL)]);
  const content = labelContent(labels, rowLabelFormula);
  canvas.add({ area: { row, column: column - 1, rows, columns: 1 }, style: "rowHeading", content });
  canvas.claim(first, column, rowLabelPixels(panel));
}

export interface LineOptions {
  /** The column that text may run on to after the last panel. */
  end?: number;
  /** The column that the first panel's row labels may run back to. */
  start?: number;
  /** Leaves a row for equations and one for column labels, even if no panel has any. */
  hasFullHead?: boolean;
}

/** Draws the titles, equations and column labels of panels that lie side by side. Returns the row below them. */
export function drawHeads(canvas: Canvas, line: readonly PlacedPanel[], row: number, options: LineOptions): number {
  const rowsIf = (has: (panel: Panel) => unknown): number =>
    Number(options.hasFullHead || line.some(({ panel }) => has(panel)));
  const top = row + 1 + rowsIf(({ equations }) => equations.length) + rowsIf(({ columnLabel }) => columnLabel);
  const ends = line.map((placed, i) => line[i + 1]?.column ?? Math.max(endOfPanel(canvas, placed), options.end ?? 0));
  line.forEach((placed, i) => {
    const { panel, column } = placed;
    for (let at = column; at < column + panel.columns; at++) canvas.widen(at, panel.cellWidth);
    drawTitle(canvas, placed, row, ends[i]);
    canvas.claim(column, ends[i], headPixels(panel));
    if (panel.equations.length > 0) canvas.onceFitted(() => drawEquation(canvas, placed, row + 1, ends[i]));
    drawColumnLabels(canvas, placed, top - 1);
  });
  return top;
}

/** Draws panels side by side from `row` down, with their cells starting on one row. Returns the cells of each. */
export function drawLine(canvas: Canvas, line: readonly PlacedPanel[], row: number, options: LineOptions = {}): Area[] {
  const top = drawHeads(canvas, line, row, options);
  return line.map((placed, i) => {
    const { panel, column } = placed;
    const { name, rows, columns, style, numberFormat, content } = panel;
    if (needsRowLabels(panel, line[i - 1]?.panel))
      drawRowLabels(canvas, placed, top, i > 0 ? endOfCells(line[i - 1]) : (options.start ?? 0));
    const area = { row: top, column, rows, columns };
    canvas.add({ area, style, numberFormat, content: panel.contentAt?.(area) ?? content });
    if (name) canvas.name(name, area);
    if (panel.shaded) canvas.colorScales.push(area);
    return area;
  });
}

export function rowBelow(areas: readonly Area[]): number {
  return Math.max(...areas.map(({ row, rows }) => row + rows));
}

/** Draws a coloured bar across the columns from `first` up to `end`, which is asked for once the columns are fitted. */
export function drawHeading(
  canvas: Canvas,
  row: number,
  pass: Pass,
  text: string,
  first: number,
  end: () => number,
): void {
  canvas.onceFitted(() => {
    const columns = end() - first;
    canvas.add({
      area: { row, column: first, rows: 1, columns },
      style: `${pass}Heading`,
      content: { values: [[text]] },
    });
  });
}

/** A panel of numbers that are not one of the lesson's blocks. */
export function plainPanel(fields: Pick<Panel, "title" | "rows" | "columns" | "content"> & Partial<Panel>): Panel {
  return { equations: [], pass: "aside", style: "asideCells", cellWidth: NUMBER_WIDTH, ...fields };
}

/** The first rows and columns of a named panel, as live copies. */
export function copyOf(panel: Panel, rows = panel.rows, columns = panel.columns): Panel {
  const formulas = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => `=INDEX(${panel.name},${row + 1},${column + 1})`),
  );
  const style = panel.style === "givenCells" ? "asideCells" : panel.style;
  return { ...panel, name: undefined, rows, columns, style, content: { formulas } };
}

/** The panel with column labels that need no more room than its numbers: "query 3" is "q3", "h1.12" is "h12", and a long word is cut. */
export function withNarrowLabels(panel: Panel): Panel {
  const { columnLabel, columns, cellWidth } = panel;
  if (!columnLabel || columns === 1 || panel.hasWordColumns) return panel;
  const narrow = (column: number): string => {
    const label = columnLabel(column)
      .replace(/^([a-z])[a-z]* (?=\d+$)/, "$1")
      .replace(/^h\d+\./, "h");
    let length = label.length;
    while (length > 2 && textPixels(shortened(label, length)) > cellWidth) length--;
    return shortened(label, length);
  };
  return { ...panel, columnLabel: narrow };
}
