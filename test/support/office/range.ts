import { type Area, areaAddress, type CellValue, contains, GRID, isError } from "../../../src/core/cells";
import { boundingArea, cellCount, forEachCell, intersection, parseArea } from "../../../src/hosts/areas";
import { typeInto } from "../../../src/hosts/embedded/typing";
import { isDateFormat, sheetPrefix } from "../../../src/hosts/rules";
import { surroundingArea } from "../../../src/hosts/stored/reading";
import { movedFormula } from "../../../src/hosts/stored/references";
import { clearContent, type StoredSheet, storedValueAt } from "../../../src/hosts/stored/sheet";
import { EVENTS, type ExcelState } from "./excel-state";
import { RANGE_FORMAT, settable } from "./settings";

function typeOf(value: CellValue): string {
  if (value === null) return "Empty";
  if (isError(value)) return "Error";
  return typeof value === "number" ? "Double" : typeof value === "string" ? "String" : "Boolean";
}

const plain = (value: CellValue) => (isError(value) ? value.error : (value ?? ""));

export class Range {
  _ReferenceId: string | undefined;

  constructor(
    private readonly excel: ExcelState,
    readonly sheetId: string,
    readonly area: Area,
  ) {
    const { row, column, rows, columns } = area;
    const inGrid = row >= 0 && column >= 0 && row + rows <= GRID.rows && column + columns <= GRID.columns;
    excel.require(inGrid && rows > 0 && columns > 0, "InvalidArgument");
  }

  get RowIndex() {
    return this.area.row;
  }
  get ColumnIndex() {
    return this.area.column;
  }
  get RowCount() {
    return this.area.rows;
  }
  get ColumnCount() {
    return this.area.columns;
  }
  get Address() {
    return `${sheetPrefix(this.excel.book.sheet(this.sheetId).name)}!${areaAddress(this.area)}`;
  }
  get Values() {
    return this.read((sheet, row, column) => {
      const value = storedValueAt(sheet, row, column);
      return (isError(value) && this.excel.errorTexts[value.error]) || plain(value);
    });
  }
  /** Only dates are formatted, and only as day, month and year. */
  get Text() {
    return this.read((sheet, row, column) => {
      const [value, format] = [storedValueAt(sheet, row, column), sheet.formats.get(row, column)?.numberFormat ?? ""];
      if (typeof value !== "number" || !isDateFormat(format)) return String(plain(value));
      const date = new Date(this.excel.dayZero + value * 864e5);
      return date.toLocaleDateString("de", { timeZone: "UTC", dateStyle: /yyyy/.test(format) ? "medium" : "short" });
    });
  }
  get ValueTypes() {
    return this.read((sheet, row, column) => typeOf(storedValueAt(sheet, row, column)));
  }
  get Format() {
    return settable(RANGE_FORMAT, "Format", (path, value) => this.record(path, value));
  }

  get Formulas(): unknown {
    return this.read((sheet, row, column) => {
      const value =
        this.excel.spilledFormulas === "value" ? storedValueAt(sheet, row, column) : sheet.constants.get(row, column);
      return sheet.formulas.get(row, column)?.text ?? plain(value ?? null);
    });
  }
  set Formulas(entries: (string | number | boolean | null)[][]) {
    this._ValidateArraySize(entries.length, entries[0].length);
    this.excel.require(
      entries.every((row) => row.length === this.area.columns),
      "InvalidArgument",
    );
    this.excel.countFill(cellCount(this.area));
    this.edit((sheet) =>
      forEachCell(this.area, (row, column) => {
        const entry = entries[row - this.area.row][column - this.area.column];
        if (entry === null) return;
        const text = String(entry);
        this.excel.require(text.length <= (text.startsWith("=") ? 8192 : 32_768), "InvalidArgument");
        // IronCalc counts dates from 1900 only.
        typeInto(sheet, { row, column }, this.excel.uses1904 ? text.replaceAll("DATE(2000,1,1)", "35064") : text);
        const formula = sheet.formulas.get(row, column);
        if (formula && !this.excel.dynamicArrays) sheet.formulas.set(row, column, { text: formula.text });
      }),
    );
  }

  get NumberFormat(): unknown {
    return this.read((sheet, row, column) => sheet.formats.get(row, column)?.numberFormat ?? "General");
  }
  set NumberFormat(numberFormat: string) {
    this.excel.require(typeof numberFormat === "string", "InvalidArgument");
    this.edit((sheet) => sheet.formats.fill(this.area, { numberFormat }));
  }

  _ValidateArraySize(rows: number, columns: number) {
    this.excel.require(rows === this.area.rows && columns === this.area.columns, "InvalidArgument");
  }
  GetCell(row: number, column: number) {
    return this.at({ row: this.area.row + row, column: this.area.column + column, rows: 1, columns: 1 });
  }
  GetRow(row: number) {
    return this.at({ ...this.area, row: this.area.row + row, rows: 1 });
  }
  GetAbsoluteResizedRange(rows: number, columns: number) {
    return this.at({ ...this.area, rows, columns });
  }
  GetBoundingRect(other: Range) {
    return this.at(boundingArea(this.area, other.area));
  }
  GetUsedRangeOrNullObject(valuesOnly: boolean) {
    if (!valuesOnly) throw new Error("The test host knows the used range only by values.");
    const [sheet, filled] = [this.excel.shown(this.sheetId), [] as Area[]];
    forEachCell(this.area, (row, column) => {
      if (storedValueAt(sheet, row, column) !== null) filled.push({ row, column, rows: 1, columns: 1 });
    });
    return filled.length > 0 ? this.at(filled.reduce(boundingArea)) : null;
  }
  GetSurroundingRegion() {
    return this.at(surroundingArea(this.excel.shown(this.sheetId), this.area));
  }
  GetSpillingToRangeOrNullObject() {
    const spill = this.excel.shown(this.sheetId).results?.spills.get(this.area.row, this.area.column);
    return spill && cellCount(this.area) === 1 ? this.at(spill) : null;
  }
  Clear(what: string) {
    if (what === "Formats") return this.edit((sheet) => sheet.formats.clear(this.area));
    if (what !== "Contents") throw new Error(`The test host can't clear ${what}.`);
    this.edit((sheet) => clearContent(sheet, this.area));
  }
  AutoFill({ area }: Range, type: string) {
    const { row: top, column: left, rows, columns } = this.area;
    if (type !== "FillCopy" || rows !== 1) throw new Error(`The test host can't fill ${rows} rows by ${type}.`);
    this.excel.require(
      area.row === top && area.column === left && area.columns === columns && area.rows > 1,
      "InvalidArgument",
    );
    this.excel.countFill(cellCount(area) - columns);
    this.edit((sheet) =>
      forEachCell(area, (row, column) => {
        const source = sheet.formulas.get(top, column)!;
        sheet.formulas.set(row, column, {
          ...source,
          text: movedFormula(source.text, { row: top, column }, { row, column }),
        });
      }),
    );
  }
  GetEntireRow() {
    return this.at({ ...this.area, column: 0, columns: GRID.columns });
  }
  GetEntireColumn() {
    return this.at({ ...this.area, row: 0, rows: GRID.rows });
  }
  Insert(direction: string) {
    this.shift(direction === "Down" ? "row" : "column", 1);
    return this;
  }
  Delete(direction: string) {
    this.shift(direction === "Up" ? "row" : "column", -1);
  }
  GetMergedAreasOrNullObject() {
    const merges = this.excel.book.sheet(this.sheetId).merges.filter((area) => intersection(area, this.area));
    this.excel.require(merges.length <= 512, "GeneralException");
    return merges.length > 0 ? { Areas: { items: () => merges.map((area) => this.at(area)) } } : null;
  }
  set Hyperlink({ documentReference, textToDisplay }: { documentReference: string; textToDisplay: string }) {
    this.edit((sheet) => typeInto(sheet, this.area, textToDisplay));
    this.record("Hyperlink", documentReference);
    this.record("Format.Font.Size", 11);
  }
  get ConditionalFormats() {
    const schema = { ColorScale: { Criteria: /^/ } };
    return { Add: (type: string) => settable(schema, "", (_path, value) => this.record(type, value)) };
  }
  /** Only a list of one cell's choices, from a row or column of its own sheet. */
  get DataValidation() {
    const setRule = ({ list }: { list: { inCellDropDown: boolean; source: string } }) => {
      const choices = parseArea(list.source.replace(/^=/, ""));
      if (!choices || !list.source.startsWith("=") || !list.inCellDropDown || cellCount(this.area) > 1)
        throw new Error(`The test host can't validate ${this.Address} by ${JSON.stringify(list)}.`);
      this.excel.require(choices.rows === 1 || choices.columns === 1, "InvalidArgument");
      const cell = { row: this.area.row, column: this.area.column };
      const others = this.excel.book.sheet(this.sheetId).dropDowns.filter((other) => !contains(this.area, other.cell));
      this.excel.book.restyle(this.sheetId, { dropDowns: [...others, { cell, choices }] });
    };
    return settable({ Rule: /^/, ErrorAlert: /^/ }, "", (path, value) =>
      path === "Rule" ? setRule(value as Parameters<typeof setRule>[0]) : this.record(path, value),
    );
  }
  Merge() {
    this.record("Merged", true);
  }
  Select() {
    this.excel.require(!this.excel.otherWorkbookInFront, "GeneralException");
    this.excel.book.select(this.sheetId, this.area);
    this.excel.severalAreasSelected = this.excel.chartSheetInFront = false;
    this.excel.raise(EVENTS.selectionChanged);
  }

  private at(area: Area) {
    return new Range(this.excel, this.sheetId, area);
  }

  private shift(axis: "row" | "column", sign: number) {
    const { row, column, rows, columns } = this.area;
    if (axis === "row" ? columns < GRID.columns : rows < GRID.rows)
      throw new Error("The test host shifts only whole lines.");
    this.excel.require(!this.excel.protectedSheets.has(this.sheetId), "AccessDenied");
    const [at, count] = axis === "row" ? [row, rows] : [column, columns];
    this.excel.book.shift(this.sheetId, { axis, at, count: sign * count });
  }

  private read(cell: (sheet: StoredSheet, row: number, column: number) => unknown) {
    const { row, column, rows, columns } = this.area;
    if (rows === GRID.rows || columns === GRID.columns || rows * columns > 5_000_000) return null;
    const sheet = this.excel.shown(this.sheetId);
    return Array.from({ length: rows }, (_, down) =>
      Array.from({ length: columns }, (_, across) => cell(sheet, row + down, column + across)),
    );
  }

  private edit(change: (sheet: StoredSheet) => void) {
    this.excel.require(!this.excel.protectedSheets.has(this.sheetId), "AccessDenied");
    this.excel.book.edit(this.sheetId, change);
  }

  private record(path: string, value: unknown) {
    (this.excel.settings[this.Address] ??= {})[path] = value;
  }
}
