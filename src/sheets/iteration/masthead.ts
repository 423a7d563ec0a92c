// The top of the page: the title with the headline scores beside it, and a paragraph under them.
import type { HeadlineFigure } from "../page";
import { type Canvas, ROW_HEIGHT } from "./canvas";
import { linesIn, textPixels, twoLinePixels } from "./text-size";

/** What a 1366-pixel screen shows beside the pane. */
export const NARROW_SCREEN = 930;
export const MASTHEAD_ROWS = 2;
/** The title's type against the page's. */
const TITLE_SCALE = 1.56;
const WIDEST_TITLE = 460;
const NARROWEST_FIGURE = 70;

/** Once the columns are fitted. Returns the column past the last figure. */
export function drawMasthead(canvas: Canvas, title: string, figures: readonly HeadlineFigure[]): number {
  const wanted = Math.ceil(textPixels(title) * TITLE_SCALE);
  const titleWidth = Math.min(wanted, figures.length > 0 ? WIDEST_TITLE : NARROW_SCREEN);
  let column = canvas.endOf(0, titleWidth);
  canvas.text({ row: 0, column: 0 }, "pageTitle", title, { rows: MASTHEAD_ROWS, columns: column });
  const inOneLine = figures.reduce((pixels, { label }) => pixels + textPixels(label) + 30, titleWidth) <= NARROW_SCREEN;
  for (const { name, label, formula, numberFormat } of figures) {
    const width = Math.max(NARROWEST_FIGURE, inOneLine ? textPixels(label) + 8 : twoLinePixels(label));
    const area = { row: 1, column, rows: 1, columns: canvas.endOf(column, width) - column };
    canvas.text({ row: 0, column }, "figureLabel", label, { columns: area.columns });
    canvas.add({ area, style: "figure", numberFormat, content: { formulas: [[formula]] } });
    if (name) canvas.name(name, { ...area, columns: 1 });
    column += area.columns;
  }
  const titleHeight = 26 * linesIn(title, canvas.widthBetween(0, canvas.endOf(0, titleWidth)) / TITLE_SCALE + 1);
  canvas.setHeight(0, Math.max(inOneLine ? ROW_HEIGHT : 2 * ROW_HEIGHT, titleHeight - 21));
  canvas.setHeight(1, 21);
  return column;
}

/** Returns the row below it. It takes several rows and not one tall one, as a long sheet's examples share them. */
export function drawParagraph(canvas: Canvas, row: number, text: string): number {
  const rows = linesIn(text, NARROW_SCREEN - 40);
  canvas.onceFitted(() =>
    canvas.text({ row, column: 0 }, "pageText", text, { rows, columns: canvas.endOf(0, NARROW_SCREEN - 40) }),
  );
  return row + rows;
}
