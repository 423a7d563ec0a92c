import type { Area } from "../../data/cells";

/** Excel on the web takes 5 MB a request or reply. */
export const CELLS_PER_SYNC = 50_000;
export const AREA_PROPERTIES = "rowIndex,columnIndex,rowCount,columnCount";

export function rangeOf(sheet: Excel.Worksheet, { row, column, rows, columns }: Area): Excel.Range {
  return sheet.getRangeByIndexes(row, column, rows, columns);
}

/** For a range whose AREA_PROPERTIES have been loaded. */
export function areaOf(range: Excel.Range): Area {
  return { row: range.rowIndex, column: range.columnIndex, rows: range.rowCount, columns: range.columnCount };
}

export function areaIfAny(range: Excel.Range): Area | undefined {
  return range.isNullObject ? undefined : areaOf(range);
}
