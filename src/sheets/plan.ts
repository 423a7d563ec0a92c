// A sheet plan is plain data: a layout is written once, and each host only renders it.
import type { Area } from "../data/cells";
import type { StyleName } from "./styles";

/** A string is always written as text, whatever it looks like; `null` is a blank; a number must be finite. */
export type Constant = number | string | boolean | null;

/** Formulas are Excel's, in English, with their leading "=". */
export type Content =
  | { values: Constant[][] }
  /** Written in the first cell; it spills over the whole area. */
  | { arrayFormula: string }
  /**
   * One ordinary formula for each cell. It needs no array evaluation outside SUMPRODUCT and MMULT.
   * `filledDown` says that filling the first row down gives the others, so a host need send only that.
   */
  | { formulas: string[][]; filledDown?: boolean };

/** Regions never overlap. */
export interface Region {
  area: Area;
  style: StyleName;
  numberFormat?: string;
  content?: Content;
}

export interface Series {
  name: string;
  /** Each is one column of the chart's own sheet. `x` holds the categories of a bar or column chart. */
  x: Area;
  y: Area;
  /** "#RRGGBB" */
  color: string;
  /** How a scatter chart draws it. */
  mark?: "line" | "points";
}

export interface ChartPlan {
  kind: "scatter" | "column" | "bar";
  title: string;
  xTitle: string;
  yTitle: string;
  /** The cells that it covers. It has a legend when it has several series. */
  area: Area;
  series: Series[];
}

/** Every generated sheet hides its gridlines and prints in landscape, one page wide. */
export interface SheetPlan {
  name: string;
  regions: Region[];
  /** Sheet-scoped defined names. */
  names: { name: string; area: Area }[];
  /** From the first column on, in characters as Excel's Column Width counts them. */
  columnWidths: number[];
  /** In points, for rows of wrapped text: Excel doesn't fit merged cells by itself. */
  rowHeights?: { row: number; height: number }[];
  /** Rows that start a new printed page. */
  pageBreaks?: number[];
  frozenRows?: number;
  charts: ChartPlan[];
}
