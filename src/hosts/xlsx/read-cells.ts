import { type Area, type Cell, type CellValue, contains, GRID } from "../../core/cells";
import { FilledFormula } from "../../formulas/formula";
import { cellCount, columnOf, parseArea } from "../areas";
import { isDateFormat } from "../rules";
import { type CellFormat, noResults, type StoredFormula, type StoredSheet } from "../stored/sheet";
import { formulaFromFile, textFromFile } from "./file-syntax";
import { serialFromIso } from "./iso-dates";
import { type Attributes, isTrue, TreeBuilder, type XmlHandler } from "./xml";

export interface SharedParts {
  strings: string[];
  hasFormattedRuns: boolean;
  /** By a cell's `vm` attribute. */
  richErrors: Map<string, string>;
  formats: (CellFormat | undefined)[];
  uses1904: boolean;
}

export const DATA_TABLES = "what-if data tables, which become their values";
const DAYS_FROM_1900_TO_1904 = 1462;

/** Gathers the runs of one string, without its phonetic hints. */
export class RichText {
  hasFormattedRuns = false;
  private text = "";
  private inHint = false;

  open(name: string): void {
    if (name === "rPh") this.inHint = true;
    else if (name === "rPr") this.hasFormattedRuns = true;
  }

  close(name: string, text: string): void {
    if (name === "rPh") this.inHint = false;
    else if (name === "t" && !this.inHint) this.text += text;
  }

  take(): string {
    const text = textFromFile(this.text);
    this.text = "";
    // Forces a copy: V8 keeps a long substring as a view, which would keep the whole chunk of XML in memory.
    return text.length > 12 ? ` ${text}`.slice(1) : text;
  }
}

/** Fills a sheet from the rows in its XML, and keeps the rest of that XML as a tree. */
export class CellReader implements XmlHandler {
  /** The formulas that the file gives no value for. */
  readonly uncalculated: Cell[] = [];
  readonly outline = new TreeBuilder();
  readonly styleNumbers = new Set<number>();
  /** Features of the rows and cells that a StoredSheet can't hold, in a user's words. */
  readonly unread = new Set<string>();
  private inRows = false;
  private readonly results = noResults();
  private readonly inline = new RichText();
  private readonly sharedFormulas = new Map<string | undefined, FilledFormula>();
  private openSpills: Area[] = [];
  private row = -1;
  private column = -1;
  private cell: Attributes = {};
  private formulaAttributes: Attributes = {};
  private formula: StoredFormula | undefined;
  private stored: string | undefined;

  constructor(
    private readonly sheet: StoredSheet,
    private readonly parts: SharedParts,
  ) {
    sheet.results = this.results;
  }

  open(name: string, attributes: () => Attributes): void {
    if (!this.inRows) {
      this.inRows = name === "sheetData";
      if (!this.inRows) this.outline.open(name, attributes);
    } else if (name === "c") {
      this.cell = attributes();
      this.column = this.cell.r ? columnOf(this.cell.r) : this.column + 1;
      if (!(this.column >= 0 && this.column < GRID.columns)) throw new RangeError("No such column");
      this.formula = this.stored = undefined;
    } else if (name === "f") this.formulaAttributes = attributes();
    else if (name === "row") this.openRow(attributes());
    else if (name !== "v") this.inline.open(name);
  }

  close(name: string, text: string): void {
    if (!this.inRows) this.outline.close(name, text);
    else if (name === "v") this.stored = text;
    else if (name === "c") this.closeCell();
    else if (name === "f") this.formula = this.readFormula(text);
    else if (name === "is") this.stored = this.inline.take();
    else if (name === "sheetData") this.closeRows();
    else this.inline.close(name, text);
  }

  private closeRows(): void {
    this.inRows = false;
    if (this.inline.hasFormattedRuns || this.parts.hasFormattedRuns)
      this.unread.add("formatting of part of a cell's text");
  }

  private openRow({ r, ht, customHeight, hidden, outlineLevel, customFormat }: Attributes): void {
    this.row = r ? Number(r) - 1 : this.row + 1;
    if (!(this.row >= 0 && this.row < GRID.rows)) throw new RangeError("No such row");
    this.column = -1;
    if (isTrue(hidden)) this.sheet.rowHeights[this.row] = 0;
    else if (isTrue(customHeight)) this.sheet.rowHeights[this.row] = Number(ht);
    if (Number(outlineLevel) > 0) this.unread.add("row and column groups");
    if (isTrue(customFormat)) this.unread.add("formatting of the empty cells of whole rows and columns");
    if (this.openSpills.length > 0) this.openSpills = this.openSpills.filter(({ row, rows }) => row + rows > this.row);
  }

  private readFormula(stored: string): StoredFormula | undefined {
    const { t: kind, si, ref } = this.formulaAttributes;
    const cell = { row: this.row, column: this.column };
    if (kind === "dataTable") this.unread.add(DATA_TABLES);
    if (stored === "") {
      const first = kind === "shared" ? this.sharedFormulas.get(si) : undefined;
      // Most readers never ask for the text, so it is only worked out on demand.
      return (
        first && {
          get text(): string {
            return first.textAt(cell);
          },
        }
      );
    }
    const text = formulaFromFile(stored);
    if (kind === "shared") this.sharedFormulas.set(si, new FilledFormula(text, cell));
    if (kind !== "array") return { text };
    const { rows, columns } = parseArea(ref ?? "") ?? { rows: 1, columns: 1 };
    const area = { ...cell, rows, columns };
    if (cellCount(area) > 1) {
      this.openSpills.push(area);
      this.results.spills.set(cell.row, cell.column, area);
    }
    return { text, array: { rows, columns } };
  }

  private readValue(format: CellFormat | undefined): CellValue | undefined {
    const { stored } = this;
    const type = this.cell.t ?? "n";
    if (stored === undefined) return undefined;
    if (type === "str") return textFromFile(stored);
    if (type === "inlineStr") return stored;
    if (stored === "") return undefined;
    if (type === "s") return this.parts.strings[Number(stored)];
    if (type === "b") return isTrue(stored);
    if (type === "e") {
      const richError = this.parts.richErrors.get(this.cell.vm ?? "");
      if (this.cell.vm && !richError) this.unread.add("pictures and linked data types in cells");
      return { error: richError ?? stored };
    }
    const number = type === "d" ? serialFromIso(stored.trim()) : Number(stored);
    if (!Number.isFinite(number)) return { error: "#NUM!" };
    const from1904 = this.parts.uses1904 && type === "n" && isDateFormat(format?.numberFormat ?? "");
    return from1904 ? number + DAYS_FROM_1900_TO_1904 : number;
  }

  private closeCell(): void {
    const { sheet, row, column, formula } = this;
    const styleNumber = Number(this.cell.s ?? 0);
    this.styleNumbers.add(styleNumber);
    const format = this.parts.formats[styleNumber];
    const value = this.readValue(format);
    if (format) sheet.formats.set(row, column, format);
    if (formula) {
      sheet.formulas.set(row, column, formula);
      if (value === undefined) this.uncalculated.push({ row, column });
    }
    const calculated = formula || this.openSpills.some((area) => contains(area, { row, column }));
    (calculated ? this.results.values : sheet.constants).set(row, column, value);
  }
}
