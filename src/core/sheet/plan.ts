// A sheet plan is plain data: a layout is written once, and each host only renders it.
import type { Area, Cell } from "../cells";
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
  /** The cells that it covers. */
  area: Area;
  series: Series[];
  /** A scatter chart that is only a drawing: large points and thin lines, with no title, axes, legend or frame. */
  isDrawing?: boolean;
  /** In a scatter chart, each point shows its series' name, in place of a legend. */
  labelsPoints?: boolean;
  /** The limits of both axes of a scatter chart. Without it, the host chooses. */
  limits?: [low: number, high: number];
  /** The limits of the axis of `y` alone, in any kind of chart. */
  yLimits?: [low: number, high: number];
  /** The number format of each numeric axis's labels. */
  xFormat?: string;
  yFormat?: string;
}

export function hasLegend({ series, isDrawing, labelsPoints }: ChartPlan): boolean {
  return series.length > 1 && !isDrawing && !labelsPoints;
}

/** Consecutive rows or columns, counted from 0. */
export interface Span {
  first: number;
  count: number;
}

export interface PrintSetup {
  isPortrait?: boolean;
  /** A percentage, from 10 to 100. Without it, the sheet is shrunk to one page wide. */
  scale?: number;
  /** Columns that start a new page. Only with `scale`. */
  columnBreaks?: number[];
  /** Excel's print titles: they are repeated on every later page. */
  titleRows?: Span;
  titleColumns?: Span;
  /** Without it, the whole sheet is printed. */
  area?: Area;
}

/** A hyperlink on a cell whose text a region gives. */
export interface Link {
  cell: Cell;
  text: string;
  /** One of the sheet's own defined names, so that the link survives a rename, a copy and inserted rows. */
  target: string;
}

/** A list to pick a cell's value from. Any other value may still be typed. */
export interface DropDown {
  cell: Cell;
  /** Cells in one column of the same sheet. A list that is spelled out could hold no comma, and only 255 characters. */
  choices: Area;
}

/** A name of workbook scope that holds a LAMBDA. */
export interface NamedFunction {
  name: string;
  /** With its "=". */
  formula: string;
  comment?: string;
}

/** Every generated sheet hides its gridlines, and prints with narrow margins. */
export interface SheetPlan {
  name: string;
  regions: Region[];
  /** Sheet-scoped defined names. */
  names: { name: string; area: Area }[];
  /** Their names must be free. They are left out where Excel has no LAMBDA. */
  functions?: NamedFunction[];
  /** From the first column on, in characters as Excel's Column Width counts them. */
  columnWidths: number[];
  /** In points, for rows of wrapped text: Excel doesn't fit merged cells by itself. */
  rowHeights?: { row: number; height: number }[];
  /** Rows that start a new printed page. */
  pageBreaks?: number[];
  print?: PrintSetup;
  frozenRows?: number;
  frozenColumns?: number;
  links?: Link[];
  /** Each is shaded by its cells' live values, from white at the lowest to blue at the highest. */
  colorScales?: Area[];
  dropDowns?: DropDown[];
  charts: ChartPlan[];
}

/** One change to an existing sheet. Its addresses are those that the edits before it leave. */
export type SheetEdit =
  /** Whole rows or columns. Names, formulas and charts follow, as they do when the user does it. */
  | { kind: "insert" | "delete"; axis: "row" | "column"; span: Span }
  /** Defines a sheet-scoped name, or points it somewhere else, even if it now refers to #REF!. */
  | { kind: "name"; name: string; area: Area }
  /** Clears the area's contents, then writes `content`. Without `style`, the cells keep their formats. */
  | ({ kind: "write"; area: Area } & Partial<Omit<Region, "area">>);
