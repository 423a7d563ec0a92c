import { absoluteAddress, cellAddress, contains, singleCell } from "../../core/cells";
import type { Region, SheetPlan } from "../../core/sheet/plan";
import { type CellStyle, STYLES } from "../../core/sheet/styles";
import { cellCount, FIRST_CELL } from "../areas";
import { COLOR_SCALE } from "../color-scale";
import { columnPixels, POINTS_PER_PIXEL } from "../sizes";
import { type Batch, COMMAND_BYTES } from "./batch";
import { rangeOf, wholeLines } from "./ranges";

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

/** Not cosmetic: a number is a date only by its format. */
export async function formatNumbers(
  batch: Batch,
  sheet: Excel.Worksheet,
  { area, numberFormat }: Pick<Region, "area" | "numberFormat">,
): Promise<void> {
  if (!numberFormat) return;
  await batch.makeRoom(COMMAND_BYTES);
  // Office.js documents that a single value applies to every cell, but its types don't allow one.
  rangeOf(sheet, area).numberFormat = numberFormat as unknown as string[][];
}

export async function formatRegion(batch: Batch, sheet: Excel.Worksheet, region: Region): Promise<void> {
  const { fontSize, bold, italic, underline, color, fill, align, border, wrap, shrink, middle, merge } =
    STYLES[region.style];
  if (region.style === "plain") return;
  await batch.makeRoom(COMMAND_BYTES * (border ? 9 : 3));
  const range = rangeOf(sheet, region.area);
  if (fontSize) range.format.font.size = fontSize;
  if (bold) range.format.font.bold = true;
  if (italic) range.format.font.italic = true;
  if (underline) range.format.font.underline = "Single";
  if (color) range.format.font.color = color;
  if (fill) range.format.fill.color = fill;
  if (align) range.format.horizontalAlignment = ALIGNMENTS[align];
  if (wrap) range.format.wrapText = true;
  if (shrink && region.numberFormat) range.format.shrinkToFit = true;
  if (middle) range.format.verticalAlignment = "Center";
  else if (wrap && align === "left") range.format.verticalAlignment = "Top";
  if (border) drawBorder(range, region, border);
  if (merge && cellCount(region.area) > 1) range.merge();
}

export async function formatCells(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  for (const region of plan.regions) await formatRegion(batch, sheet, region);
}

export async function sizeLines(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  const { columnWidths, rowHeights = [] } = plan;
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
  for (let first = 0, rows = 1; first < rowHeights.length; first += rows) {
    const { row, height } = rowHeights[first];
    for (rows = 1; rowHeights[first + rows]?.row === row + rows && rowHeights[first + rows].height === height;) rows++;
    await batch.makeRoom(COMMAND_BYTES * 2);
    rangeOf(sheet, { ...FIRST_CELL, row, rows }).format.rowHeight = height;
  }
}

export async function hideGridlines(batch: Batch, sheet: Excel.Worksheet): Promise<void> {
  await batch.makeRoom(COMMAND_BYTES);
  sheet.showGridlines = false;
}

export async function freezePanes(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  const { frozenRows, frozenColumns } = plan;
  await batch.makeRoom(COMMAND_BYTES);
  if (frozenRows && frozenColumns)
    sheet.freezePanes.freezeAt(rangeOf(sheet, { ...FIRST_CELL, rows: frozenRows, columns: frozenColumns }));
  else if (frozenRows) sheet.freezePanes.freezeRows(frozenRows);
  else if (frozenColumns) sheet.freezePanes.freezeColumns(frozenColumns);
}

export async function addLinks(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  for (const { cell, text, target } of plan.links ?? []) {
    await batch.makeRoom(COMMAND_BYTES * 2);
    rangeOf(sheet, singleCell(cell)).hyperlink = { documentReference: target, textToDisplay: text };
    // Setting a link applies Excel's Hyperlink style, so the planned style is applied again.
    const region = plan.regions.find(({ area }) => contains(area, cell));
    if (region) await formatRegion(batch, sheet, { ...region, area: singleCell(cell) });
  }
}

export async function addColorScales(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  for (const area of plan.colorScales ?? []) {
    await batch.makeRoom(COMMAND_BYTES * 3);
    rangeOf(sheet, area).conditionalFormats.add("ColorScale").colorScale.criteria = {
      minimum: { type: "LowestValue", color: COLOR_SCALE.low },
      maximum: { type: "HighestValue", color: COLOR_SCALE.high },
    };
  }
}

export async function addDropDowns(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  for (const { cell, choices } of plan.dropDowns ?? []) {
    await batch.makeRoom(COMMAND_BYTES * 3);
    const { dataValidation } = rangeOf(sheet, singleCell(cell));
    // An address, because some builds of Excel refuse a Range here.
    dataValidation.rule = { list: { inCellDropDown: true, source: `=${absoluteAddress(choices)}` } };
    dataValidation.errorAlert = { showAlert: false, style: "Information", title: "", message: "" };
  }
}

/** In inches. */
const MARGINS = { left: 0.25, right: 0.25, top: 0.4, bottom: 0.5, header: 0.2, footer: 0.25 };

/** Some hosts refuse page setup, as when no printer is installed. */
export async function setUpPrinting(batch: Batch, sheet: Excel.Worksheet, plan: SheetPlan): Promise<void> {
  const { pageBreaks = [], print: { scale, columnBreaks = [], titleRows, titleColumns, area } = {} } = plan;
  await batch.makeRoom(COMMAND_BYTES * (8 + pageBreaks.length + columnBreaks.length));
  const { pageLayout } = sheet;
  pageLayout.orientation = plan.print?.isPortrait ? "Portrait" : "Landscape";
  pageLayout.zoom = scale ? { scale } : { horizontalFitToPages: 1, verticalFitToPages: 0 };
  pageLayout.setPrintMargins("Inches", MARGINS);
  if (area) pageLayout.setPrintArea(rangeOf(sheet, area));
  if (titleRows) pageLayout.setPrintTitleRows(wholeLines(sheet, "row", titleRows));
  if (titleColumns) pageLayout.setPrintTitleColumns(wholeLines(sheet, "column", titleColumns));
  for (const row of pageBreaks) sheet.horizontalPageBreaks.add(cellAddress({ row, column: 0 }));
  for (const column of columnBreaks) sheet.verticalPageBreaks.add(cellAddress({ row: 0, column }));
  pageLayout.headersFooters.defaultForAllPages.centerFooter = "Page &P of &N";
}
