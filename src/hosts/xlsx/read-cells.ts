import { type Area, type Cell, type CellValue, contains, GRID } from "../../data/cells";
import { cellCount, columnOf, parseArea } from "../areas";
import { isDateFormat } from "../rules";
import { movedFormula } from "../stored/references";
import { type CellFormat, type Formula, noResults, type StoredSheet } from "../stored/sheet";
import { type Attributes, isTrue, type XmlHandler } from "./package";
import { formulaFromFile, textFromFile } from "./spelling";

export interface SharedParts {
  strings: string[];
  formats: (CellFormat | undefined)[];
  uses1904: boolean;
}

const DAYS_FROM_1900_TO_1904 = 1462;
const DAYS_FROM_1900_TO_1970 = 25_569;
/** A file's column widths include the cell's padding, in characters. */
const COLUMN_PADDING = 5 / 7;

/** Gathers the runs of one string, without its phonetic hints. */
export class RichText {
  private text = "";
  private inHint = false;

  open(name: string): void {
    if (name === "rPh") this.inHint = true;
  }

  close(name: string, text: string): void {
    if (name === "rPh") this.inHint = false;
    else if (name === "t" && !this.inHint) this.text += text;
  }

  take(): string {
    const text = textFromFile(this.text);
    this.text = "";
    // A slice would keep the whole chunk of XML around it alive.
    return text.length > 12 ? ` ${text}`.slice(1) : text;
  }
}

/** Fills a sheet from its XML. */
export class CellReader implements XmlHandler {
  /** The formulas that the file gives no value for. */
  readonly uncalculated: Cell[] = [];
  selected: Area | undefined;
  private readonly results = noResults();
  private readonly inline = new RichText();
  private readonly sharedFormulas = new Map<string | undefined, Cell & { text: string }>();
  private openSpills: Area[] = [];
  private row = -1;
  private column = -1;
  private cell: Attributes = {};
  private formulaAttributes: Attributes = {};
  private formula: Formula | undefined;
  private stored: string | undefined;

  constructor(
    private readonly sheet: StoredSheet,
    private readonly parts: SharedParts,
  ) {
    sheet.results = this.results;
  }

  open(name: string, attributes: () => Attributes): void {
    if (name === "c") {
      this.cell = attributes();
      this.column = this.cell.r ? columnOf(this.cell.r) : this.column + 1;
      if (!(this.column >= 0 && this.column < GRID.columns)) throw new RangeError("No such column");
      this.formula = this.stored = undefined;
    } else if (name === "f") this.formulaAttributes = attributes();
    else if (name === "row") this.openRow(attributes());
    else if (name !== "v") this.openOther(name, attributes);
  }

  close(name: string, text: string): void {
    if (name === "v") this.stored = text;
    else if (name === "c") this.closeCell();
    else if (name === "f") this.formula = this.readFormula(text);
    else if (name === "is") this.stored = this.inline.take();
    else this.inline.close(name, text);
  }

  private openRow({ r, ht, customHeight }: Attributes): void {
    this.row = r ? Number(r) - 1 : this.row + 1;
    if (!(this.row >= 0 && this.row < GRID.rows)) throw new RangeError("No such row");
    this.column = -1;
    if (isTrue(customHeight)) this.sheet.rowHeights[this.row] = Number(ht);
    if (this.openSpills.length > 0) this.openSpills = this.openSpills.filter(({ row, rows }) => row + rows > this.row);
  }

  private openOther(name: string, attributes: () => Attributes): void {
    const { sheet } = this;
    this.inline.open(name);
    if (name === "col") {
      const { min, max, width } = attributes();
      for (let column = Number(min); width && column <= Math.min(Number(max), GRID.columns); column++) {
        sheet.columnWidths[column - 1] = Math.max(Math.round((Number(width) - COLUMN_PADDING) * 100) / 100, 0);
      }
    } else if (name === "mergeCell") {
      const area = parseArea(attributes().ref ?? "");
      if (area) sheet.merges.push(area);
    } else if (name === "sheetView") sheet.isPage = !isTrue(attributes().showGridLines ?? "1");
    else if (name === "selection") this.selected = parseArea(attributes().sqref ?? "");
    else if (name === "pane" && attributes().state === "frozen") sheet.frozenRows = Number(attributes().ySplit ?? 0);
    else if (name === "brk" && Number(attributes().max) < GRID.columns) sheet.pageBreaks.push(Number(attributes().id));
  }

  private readFormula(stored: string): Formula | undefined {
    const { t: kind, si, ref } = this.formulaAttributes;
    const cell = { row: this.row, column: this.column };
    if (stored === "") {
      const first = kind === "shared" ? this.sharedFormulas.get(si) : undefined;
      // Most readers never ask for the text, so it is only worked out on demand.
      return (
        first && {
          get text(): string {
            return movedFormula(first.text, first, cell);
          },
        }
      );
    }
    const text = formulaFromFile(stored);
    if (kind === "shared") this.sharedFormulas.set(si, { ...cell, text });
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
    if (type === "e") return { error: stored };
    const number =
      type === "d"
        ? Date.parse(stored.replace(/T[\d:.]+$/, "$&Z")) / 86_400_000 + DAYS_FROM_1900_TO_1970
        : Number(stored);
    if (!Number.isFinite(number)) return { error: "#NUM!" };
    const from1904 = this.parts.uses1904 && type === "n" && isDateFormat(format?.numberFormat ?? "");
    return from1904 ? number + DAYS_FROM_1900_TO_1904 : number;
  }

  private closeCell(): void {
    const { sheet, row, column, formula } = this;
    const format = this.parts.formats[Number(this.cell.s ?? 0)];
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
