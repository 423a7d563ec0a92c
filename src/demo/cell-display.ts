// How a stored cell is shown in IronCalc's grid, whose own formatter loses a carry and which can't merge cells.
import { type BorderStyle, type CellStyle } from "@ironcalc/wasm";
import { format } from "numfmt";
import { type Area, type Cell, type CellValue, contains, isError } from "../data/cells";
import { columnPixels, rowPixels } from "../hosts/sizes";
import { type CellFormat, type StoredSheet, valueAt } from "../hosts/stored/sheet";
import { DEFAULT_FONT_SIZE } from "../hosts/xlsx/read-formats";

export const GRID_FONT = "Calibri, Carlito, Arial, sans-serif";
const LINE_SPACING = 1.5;
const CELL_PADDING = 8;

// The grid's lines of text are further apart than Excel's, so its rows are a little taller.
export const gridRowHeight = (points?: number): number => Math.round(rowPixels(points) * 1.25);
const fontPixels = (cellFormat?: CellFormat): number => Math.round((cellFormat?.fontSize ?? DEFAULT_FONT_SIZE) * 1.2);

let ruler: CanvasRenderingContext2D | null | undefined;

function wrapped(text: string, width: number, pixels: number): string[] {
  ruler ??= document.createElement("canvas").getContext("2d");
  if (!ruler) return [text];
  ruler.font = `${pixels}px ${GRID_FONT}`;
  const lines: string[] = [];
  for (const paragraph of text.split("\n")) {
    const [first, ...words] = paragraph.split(" ");
    lines.push(first);
    for (const word of words) {
      const longer = `${lines[lines.length - 1]} ${word}`;
      if (ruler.measureText(longer).width <= width) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
  }
  return lines;
}

function paragraphAt(sheet: StoredSheet, cell: Cell): Area | undefined {
  const isWrapped = sheet.formats.get(cell.row, cell.column)?.wrap;
  return isWrapped ? sheet.merges.find((area) => area.column === cell.column && contains(area, cell)) : undefined;
}

/** The lines of a merged paragraph that fall in one of its rows. They run on over the blank cells beside them. */
function paragraphLines(sheet: StoredSheet, area: Area, row: number): string {
  const pixels = fontPixels(sheet.formats.get(area.row, area.column));
  let width = -CELL_PADDING;
  for (let offset = 0; offset < area.columns; offset++) width += columnPixels(sheet.columnWidths[area.column + offset]);
  const linesIn = (index: number): number =>
    Math.max(Math.floor(gridRowHeight(sheet.rowHeights[index]) / (pixels * LINE_SPACING)), 1);
  let first = 0;
  for (let above = area.row; above < row; above++) first += linesIn(above);
  const lines = wrapped(formatted(sheet, area), width, pixels);
  return lines.slice(first, row === area.row + area.rows - 1 ? undefined : first + linesIn(row)).join("\n");
}

/** A value in full, as it is copied or edited. */
export function plainText(value: CellValue): string {
  if (isError(value)) return value.error;
  return typeof value === "boolean" ? String(value).toUpperCase() : String(value ?? "");
}

function formatted(sheet: StoredSheet, { row, column }: Cell): string {
  const value = valueAt(sheet, row, column);
  if (typeof value !== "number") return plainText(value);
  return format(sheet.formats.get(row, column)?.numberFormat ?? "General", value, { throws: false });
}

export function displayText(sheet: StoredSheet, cell: Cell): string {
  const paragraph = paragraphAt(sheet, cell);
  if (paragraph) return paragraphLines(sheet, paragraph, cell.row);
  const chart = sheet.charts.find(({ area }) => area.row === cell.row && area.column === cell.column);
  return formatted(sheet, cell) || (chart ? `Save as .xlsx to see the chart "${chart.title}".` : "");
}

export function displayStyle(sheet: StoredSheet, cell: Cell): CellStyle {
  const cellFormat = sheet.formats.get(cell.row, cell.column);
  const { bold = false, italic = false, color, fill, align = "general", wrap = false, border } = cellFormat ?? {};
  const edge = border && {
    style: (border.line === "dashed" ? "dotted" : border.line) as BorderStyle,
    color: border.color,
  };
  const isParagraph = paragraphAt(sheet, cell) !== undefined;
  return {
    read_only: false,
    quote_prefix: false,
    num_fmt: cellFormat?.numberFormat ?? "general",
    fill: { color: fill },
    font: {
      b: bold,
      i: italic,
      u: false,
      strike: false,
      sz: fontPixels(cellFormat),
      color,
      name: "",
      family: 2,
      scheme: "minor",
    },
    border: border?.edges === "grid" ? { left: edge, right: edge, top: edge, bottom: edge } : { bottom: edge },
    alignment: { horizontal: align, vertical: isParagraph ? "top" : "center", wrap_text: wrap && !isParagraph },
  };
}
