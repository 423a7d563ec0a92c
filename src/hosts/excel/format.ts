import { cellAddress } from "../../data/cells";
import type { Region, SheetPlan } from "../../sheets/plan";
import { type CellStyle, STYLES } from "../../sheets/styles";
import { cellCount, FIRST_CELL } from "../areas";
import { columnPixels, POINTS_PER_PIXEL } from "../sizes";
import { type Batch, COMMAND_BYTES } from "./batch";
import { rangeOf } from "./ranges";

const ALIGNMENTS = { left: "Left", center: "Center", right: "Right" } as const;

function drawBorder(
  range: Excel.Range,
  { area }: Region,
  { edges, line, color }: NonNullable<CellStyle["border"]>,
): void {
  const sides: `${Excel.BorderIndex}`[] = ["EdgeBottom"];
  if (edges === "grid") sides.push("EdgeTop", "EdgeLeft", "EdgeRight");
  if (edges === "grid" && area.rows > 1) sides.push("InsideHorizontal");
  if (edges === "grid" && area.columns > 1) sides.push("InsideVertical");
  for (const side of sides) {
    const border = range.format.borders.getItem(side);
    border.style = line === "dashed" ? "Dash" : "Continuous";
    if (line === "medium") border.weight = "Medium";
    border.color = color;
  }
}

export async function formatRegion(batch: Batch, sheet: Excel.Worksheet, region: Region): Promise<void> {
  const { fontSize, bold, italic, color, fill, align, border, wrap, merge } = STYLES[region.style];
  if (region.style === "plain" && !region.numberFormat) return;
  await batch.makeRoom(COMMAND_BYTES * (border ? 9 : 3));
  const range = rangeOf(sheet, region.area);
  // One value stands for every cell, as Office.js documents and its types omit.
  if (region.numberFormat) range.numberFormat = region.numberFormat as unknown as string[][];
  if (fontSize) range.format.font.size = fontSize;
  if (bold) range.format.font.bold = true;
  if (italic) range.format.font.italic = true;
  if (color) range.format.font.color = color;
  if (fill) range.format.fill.color = fill;
  if (align) range.format.horizontalAlignment = ALIGNMENTS[align];
  if (wrap) range.format.wrapText = true;
  if (wrap && align === "left") range.format.verticalAlignment = "Top";
  if (border) drawBorder(range, region, border);
  if (merge && cellCount(region.area) > 1) range.merge();
}

export async function formatPage(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  const { columnWidths, rowHeights = [], frozenRows } = plan;
  for (let column = 0, columns = 1; column < columnWidths.length; column += columns) {
    for (
      columns = 1;
      columnWidths[column + columns] === columnWidths[column] && column + columns < columnWidths.length;
    )
      columns++;
    await batch.makeRoom(COMMAND_BYTES * 2);
    rangeOf(sheet, { ...FIRST_CELL, column, columns }).format.columnWidth =
      columnPixels(columnWidths[column]) * POINTS_PER_PIXEL;
  }
  for (const { row, height } of rowHeights) {
    await batch.makeRoom(COMMAND_BYTES * 2);
    rangeOf(sheet, { ...FIRST_CELL, row }).format.rowHeight = height;
  }
  await batch.makeRoom(COMMAND_BYTES);
  sheet.showGridlines = false;
  if (frozenRows) sheet.freezePanes.freezeRows(frozenRows);
}

/** Some hosts refuse page setup, as when no printer is installed. */
export function setUpPrinting(sheet: Excel.Worksheet, { pageBreaks = [] }: SheetPlan): void {
  sheet.pageLayout.orientation = "Landscape";
  sheet.pageLayout.zoom = { horizontalFitToPages: 1, verticalFitToPages: 0 };
  for (const row of pageBreaks) sheet.horizontalPageBreaks.add(cellAddress({ row, column: 0 }));
}
