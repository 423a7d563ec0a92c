// A sheet held in memory, as the embedded host keeps it and as a file is read and written.
import {
  absoluteAddress,
  type Area,
  type CellValue,
  columnLetters,
  lastCell,
  quotedSheet,
  singleCell,
} from "../../core/cells";
import type { ChartPlan, Content, DropDown, Region, SheetPlan } from "../../core/sheet/plan";
import { type CellStyle, STYLES } from "../../core/sheet/styles";
import { CellLayer } from "./layer";

export interface StoredFormula {
  /** As Excel spells it, with its "=". */
  readonly text: string;
  /** For a formula that is evaluated as an array: the size that it is meant to fill. */
  readonly array?: Pick<Area, "rows" | "columns">;
}

/** One cell's formatting. */
export interface CellFormat extends Omit<CellStyle, "merge"> {
  numberFormat?: string;
}

/** The results of the last calculation. */
export interface FormulaResults {
  /** For the cells with a formula, and the cells that they spill into. */
  values: CellLayer<CellValue>;
  /** Each spill's area, stored at its first cell. */
  spills: CellLayer<Area>;
}

export interface DefinedName {
  name: string;
  /** Without its "=". */
  formula: string;
  /** Hidden from Excel's Name Manager, as Solver's settings are. */
  hidden?: boolean;
  comment?: string;
}

export function isFunction({ formula }: DefinedName): boolean {
  return /^\s*LAMBDA\(/i.test(formula);
}

export interface StoredSheet {
  id: string;
  name: string;
  constants: CellLayer<CellValue>;
  formulas: CellLayer<StoredFormula>;
  formats: CellLayer<CellFormat>;
  /** Absent until it is calculated, and again after an edit. */
  results?: FormulaResults;
  /** Sheet-scoped names that refer to a fixed range on this sheet. */
  names: (Omit<DefinedName, "formula"> & { area: Area })[];
  /** Its other names: constants, formulas, and Excel's print area and print titles. */
  formulaNames: DefinedName[];
  /** Excel tables, without their totals rows. */
  tables: { area: Area; hasHeader: boolean; hasTotals?: boolean }[];
  merges: Area[];
  colorScales: Area[];
  dropDowns: DropDown[];
  charts: ChartPlan[];
  /** Hyperlinks within the workbook. A target is a defined name or a reference. */
  links: { area: Area; target: string }[];
  /** A size of 0 hides the column or row. */
  columnWidths: (number | undefined)[];
  rowHeights: (number | undefined)[];
  pageBreaks: number[];
  columnBreaks: number[];
  /** A percentage. Without it, a generated sheet prints one page wide. */
  printScale?: number;
  isPortrait?: boolean;
  /** For a sheet from a file: its margins, paper, headers and footers, kept as they were written. */
  pageSetup?: { fitsToPage: boolean; xml: string };
  frozenRows: number;
  frozenColumns: number;
  /** Without gridlines and, unless it has a `pageSetup`, printed in landscape. */
  isPage: boolean;
  hidden: boolean;
}

export interface StoredWorkbook {
  sheets: StoredSheet[];
  activeId: string;
  /** Names of workbook scope, which only an opened file brings. */
  globalNames: DefinedName[];
}

export function blankSheet(id: string, name: string): StoredSheet {
  return {
    id,
    name,
    constants: new CellLayer(),
    formulas: new CellLayer(),
    formats: new CellLayer(),
    names: [],
    formulaNames: [],
    links: [],
    tables: [],
    merges: [],
    colorScales: [],
    dropDowns: [],
    charts: [],
    columnWidths: [],
    rowHeights: [],
    pageBreaks: [],
    columnBreaks: [],
    frozenRows: 0,
    frozenColumns: 0,
    isPage: false,
    hidden: false,
  };
}

export function noResults(): FormulaResults {
  return { values: new CellLayer(), spills: new CellLayer() };
}

export function storedValueAt(sheet: StoredSheet, row: number, column: number): CellValue {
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

const MAY_RETURN_A_RANGE = /\b(INDEX|OFFSET|INDIRECT|XLOOKUP)\(|^=PREDICT_/;
const ONE_CELL = { rows: 1, columns: 1 };

/** Excel opens a file's plain formula with an "@" before a call that may return a range, and an array formula without. */
function cellFormula(text: string): StoredFormula {
  return MAY_RETURN_A_RANGE.test(text) ? { text, array: ONE_CELL } : { text };
}

export function writeContent(sheet: StoredSheet, { row, column, rows, columns }: Area, content: Content): void {
  if ("arrayFormula" in content) {
    sheet.formulas.set(row, column, { text: content.arrayFormula, array: { rows, columns } });
  } else if ("formulas" in content) {
    content.formulas.forEach((texts, down) =>
      texts.forEach((text, across) => sheet.formulas.set(row + down, column + across, cellFormula(text))),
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

export function storeRegionFormat(sheet: StoredSheet, { area, style, numberFormat }: Region): void {
  const { merge, shrink, ...rest } = { ...STYLES[style], numberFormat };
  const format = shrink && numberFormat ? { ...rest, shrink } : rest;
  if (format.border?.edges === "bottom") {
    sheet.formats.fill(area, { ...format, border: undefined });
    sheet.formats.fill({ ...area, row: lastCell(area).row, rows: 1 }, format);
  } else if (style !== "plain" || numberFormat) {
    sheet.formats.fill(area, format);
  }
  if (merge && area.rows * area.columns > 1) sheet.merges.push(area);
}

/** Excel keeps a sheet's print area and print titles as names. */
function printNames({ name, print: { area, titleRows: rows, titleColumns: columns } = {} }: SheetPlan): DefinedName[] {
  const onSheet = (...addresses: (string | undefined)[]): string =>
    addresses.flatMap((address) => (address ? `${quotedSheet(name)}!${address}` : [])).join(",");
  const titles = onSheet(
    columns && `$${columnLetters(columns.first)}:$${columnLetters(columns.first + columns.count - 1)}`,
    rows && `$${rows.first + 1}:$${rows.first + rows.count}`,
  );
  return [
    { name: "_xlnm.Print_Area", formula: onSheet(area && absoluteAddress(area)) },
    { name: "_xlnm.Print_Titles", formula: titles },
  ].filter(({ formula }) => formula !== "");
}

export function sheetFromPlan(id: string, plan: SheetPlan): StoredSheet {
  const { name, names, charts, columnWidths, pageBreaks = [], frozenRows = 0, frozenColumns = 0, print } = plan;
  const sheet: StoredSheet = {
    ...blankSheet(id, name),
    ...{ names, charts, columnWidths, pageBreaks, frozenRows, frozenColumns, isPage: true },
    formulaNames: printNames(plan),
    colorScales: plan.colorScales ?? [],
    dropDowns: plan.dropDowns ?? [],
    links: (plan.links ?? []).map(({ cell, target }) => ({ area: singleCell(cell), target })),
    columnBreaks: print?.columnBreaks ?? [],
    printScale: print?.scale,
    isPortrait: print?.isPortrait,
  };
  for (const { row, height } of plan.rowHeights ?? []) sheet.rowHeights[row] = height;
  for (const region of plan.regions) {
    storeRegionFormat(sheet, region);
    if (region.content) writeContent(sheet, region.area, region.content);
  }
  return sheet;
}
