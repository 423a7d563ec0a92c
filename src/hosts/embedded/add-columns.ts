import { contains } from "../../core/cells";
import { forEachCell } from "../areas";
import { areaAfter, callInRow, cellsOf, movedSince, type NewColumns, noRoom, ownRows } from "../new-columns";
import { usedArea } from "../stored/reading";
import { clearContent, type StoredSheet, storedValueAt, writeContent } from "../stored/sheet";
import type { Book } from "./book";

/** Widens any Excel table that ends just before `end`. */
function resizeTable(sheet: StoredSheet, row: number, end: number, by: number): void {
  sheet.tables = sheet.tables.map((table) => {
    const { area } = table;
    const endsThere = area.column + area.columns === end && contains(area, { row, column: area.column });
    return endsThere ? { ...table, area: { ...area, columns: area.columns + by } } : table;
  });
}

/** The formulas have addresses, as this host keeps no names for tables' columns. Returns the first new column. */
export function addColumns(book: Book, request: NewColumns): number {
  const { sheetId, beside, headerRow, dataRows, inputs, columns } = request;
  const [area, shown] = [areaAfter(beside, request), book.calculated(sheetId)];
  forEachCell(area, (row, column) => {
    if (storedValueAt(shown, row, column) !== null) throw noRoom(area);
  });
  book.edit(sheetId, (sheet) => {
    columns.forEach((added, i) => {
      const column = area.column + i;
      if (headerRow !== undefined) sheet.constants.set(headerRow, column, added.header);
      for (const span of dataRows) {
        const formulas = Array.from({ length: span.count }, (_, row) => [callInRow(added, inputs, span.first + row)]);
        writeContent(sheet, cellsOf(span, column), { formulas });
        if (added.numberFormat) sheet.formats.fill(cellsOf(span, column), { numberFormat: added.numberFormat });
      }
    });
    resizeTable(sheet, dataRows[0].first, area.column, columns.length);
  });
  return area.column;
}

export function removeColumns(book: Book, request: NewColumns, first: number): void {
  const { sheetId, dataRows, columns } = request;
  book.edit(sheetId, (sheet) => {
    const { row = 0, rows = 0 } = usedArea(sheet) ?? {};
    columns.forEach((added, i) => {
      const entries = Array.from(
        { length: row + rows },
        (_, down) => sheet.formulas.get(down, first + i)?.text ?? sheet.constants.get(down, first + i),
      );
      const spans = ownRows(entries, added, request);
      if (spans.length === 0) throw movedSince(added);
      for (const span of spans) {
        clearContent(sheet, cellsOf(span, first + i));
        if (added.numberFormat) sheet.formats.clear(cellsOf(span, first + i));
      }
    });
    resizeTable(sheet, dataRows[0].first, first + columns.length, -columns.length);
  });
}
