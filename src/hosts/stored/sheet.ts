// A sheet held in memory, as the embedded host keeps it and as a file is read and written.
import { type Area, type CellValue, lastCell } from "../../data/cells";
import type { ChartPlan, Content, SheetPlan } from "../../sheets/plan";
import { type CellStyle, STYLES } from "../../sheets/styles";
import { Layer } from "./layer";

export interface Formula {
  /** As Excel spells it, with its "=". */
  readonly text: string;
  /** For a formula that is evaluated as an array: the size that it is meant to fill. */
  readonly array?: Pick<Area, "rows" | "columns">;
}

/** A style as it falls on one cell. */
export interface CellFormat extends Omit<CellStyle, "merge"> {
  numberFormat?: string;
}

/** What the formulas last gave. */
export interface Results {
  /** For the cells with a formula, and the cells that they spill into. */
  values: Layer<CellValue>;
  /** At the first cell of each result of several cells. */
  spills: Layer<Area>;
}

export interface StoredSheet {
  id: string;
  name: string;
  constants: Layer<CellValue>;
  formulas: Layer<Formula>;
  formats: Layer<CellFormat>;
  /** Absent until it is calculated, and again after an edit. */
  results?: Results;
  names: SheetPlan["names"];
  /** Excel tables, without their totals rows. */
  tables: { area: Area; hasHeader: boolean }[];
  merges: Area[];
  charts: ChartPlan[];
  columnWidths: (number | undefined)[];
  rowHeights: (number | undefined)[];
  pageBreaks: number[];
  frozenRows: number;
  /** Without gridlines, and printed in landscape, one page wide. */
  isPage: boolean;
  hidden: boolean;
}

export interface StoredWorkbook {
  sheets: StoredSheet[];
  activeId: string;
  /** Names of workbook scope, which only an opened file brings. Their formulas have no "=". */
  globalNames: { name: string; formula: string }[];
}

export function blankSheet(id: string, name: string): StoredSheet {
  return {
    id,
    name,
    constants: new Layer(),
    formulas: new Layer(),
    formats: new Layer(),
    names: [],
    tables: [],
    merges: [],
    charts: [],
    columnWidths: [],
    rowHeights: [],
    pageBreaks: [],
    frozenRows: 0,
    isPage: false,
    hidden: false,
  };
}

export function noResults(): Results {
  return { values: new Layer(), spills: new Layer() };
}

export function valueAt(sheet: StoredSheet, row: number, column: number): CellValue {
  return sheet.constants.get(row, column) ?? sheet.results?.values.get(row, column) ?? null;
}

export function namedArea(sheet: Pick<StoredSheet, "names">, name: string): Area | undefined {
  const wanted = name.toLowerCase();
  return sheet.names.find((entry) => entry.name.toLowerCase() === wanted)?.area;
}

export function clearContent(sheet: StoredSheet, area: Area): void {
  sheet.constants.clear(area);
  sheet.formulas.clear(area);
}

export function writeContent(sheet: StoredSheet, { row, column, rows, columns }: Area, content: Content): void {
  if ("arrayFormula" in content) {
    sheet.formulas.set(row, column, { text: content.arrayFormula, array: { rows, columns } });
  } else if ("formulas" in content) {
    content.formulas.forEach((texts, down) =>
      texts.forEach((text, across) => sheet.formulas.set(row + down, column + across, { text })),
    );
  } else {
    content.values.forEach((values, down) =>
      values.forEach((value, across) =>
        // Excel has no empty text constant: writing one leaves a blank.
        sheet.constants.set(row + down, column + across, value === null || value === "" ? undefined : value),
      ),
    );
  }
}

export function sheetFromPlan(id: string, plan: SheetPlan): StoredSheet {
  const { name, names, charts, columnWidths, pageBreaks = [], frozenRows = 0 } = plan;
  const sheet = { ...blankSheet(id, name), names, charts, columnWidths, pageBreaks, frozenRows, isPage: true };
  for (const { row, height } of plan.rowHeights ?? []) sheet.rowHeights[row] = height;
  for (const { area, style, numberFormat, content } of plan.regions) {
    const { merge, ...format } = { ...STYLES[style], numberFormat };
    if (format.border?.edges === "bottom") {
      sheet.formats.fill(area, { ...format, border: undefined });
      sheet.formats.fill({ ...area, row: lastCell(area).row, rows: 1 }, format);
    } else if (style !== "plain" || numberFormat) {
      sheet.formats.fill(area, format);
    }
    if (merge && area.rows * area.columns > 1) sheet.merges.push(area);
    if (content) writeContent(sheet, area, content);
  }
  return sheet;
}
