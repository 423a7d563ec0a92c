// The top of the page: the title with the headline scores beside it, and a paragraph under them.
import { sum } from "../../core/matrix";
import type { HeadlineFigure } from "../page";
import { type Canvas, ROW_HEIGHT } from "./canvas";
import { linesIn, textPixels, twoLinePixels } from "./text-size";

/** It fits a 1366-pixel screen beside the pane, and a portrait page. */
const TEXT_WIDTH = 830;
export const MASTHEAD_ROWS = 2;
/** The title's type against the page's. */
const TITLE_SCALE = 1.56;
const TITLE_LINE = 26;
const FIGURE_HEIGHT = 21;
const WIDEST_TITLE = 460;
const NARROWEST_FIGURE = 64;

/** A host that wrapped the label itself might fill a line to its very edge, where it would touch the next label. */
function withLineBreaks(label: string, width: number): string {
  return label.split(" ").reduce((text, word) => {
    const line = text.slice(text.lastIndexOf("\n") + 1);
    return text + (textPixels(`${line} ${word}`) <= width ? " " : "\n") + word;
  });
}

/** Once the columns are fitted. Many figures wrap their labels, and then the title, to stay on a narrow screen. */
export function drawMasthead(canvas: Canvas, title: string, figures: readonly HeadlineFigure[]): void {
  const whole = Math.ceil(textPixels(title) * TITLE_SCALE);
  const inOneLine = sum(figures.map(({ label }) => textPixels(label) + 30)) + whole <= TEXT_WIDTH;
  const widths = figures.map(({ label }) =>
    Math.max(NARROWEST_FIGURE, inOneLine ? textPixels(label) + 8 : twoLinePixels(label)),
  );
  const spare = TEXT_WIDTH - sum(widths) - 15 * figures.length;
  let column = canvas.endOf(
    0,
    Math.min(whole, Math.max(spare, Math.min(WIDEST_TITLE, twoLinePixels(title) * TITLE_SCALE))),
  );
  canvas.text({ row: 0, column: 0 }, "pageTitle", title, { rows: MASTHEAD_ROWS, columns: column });
  const titleHeight = TITLE_LINE * linesIn(title, canvas.widthBetween(0, column) / TITLE_SCALE + 1);
  figures.forEach(({ name, label, formula, numberFormat }, i) => {
    const area = { row: 1, column, rows: 1, columns: canvas.endOf(column, widths[i]) - column };
    const lines = withLineBreaks(label, canvas.widthBetween(column, column + area.columns));
    canvas.text({ row: 0, column }, "figureLabel", lines, { columns: area.columns });
    canvas.add({ area, style: "figure", numberFormat, content: { formulas: [[formula]] } });
    if (name) canvas.name(name, { ...area, columns: 1 });
    column += area.columns;
  });
  canvas.setHeight(0, Math.max(inOneLine ? ROW_HEIGHT : 2 * ROW_HEIGHT, titleHeight - FIGURE_HEIGHT));
  canvas.setHeight(1, FIGURE_HEIGHT);
}

/** Returns the row below it. */
export function drawParagraph(canvas: Canvas, row: number, text: string): number {
  const rows = linesIn(text, TEXT_WIDTH);
  canvas.onceFitted(() =>
    canvas.text({ row, column: 0 }, "pageText", text, { rows, columns: canvas.endOf(0, TEXT_WIDTH) }),
  );
  return row + rows;
}
