import type { Area, Cell } from "../core/cells";

/** Excel's services outside the workbook, such as opening files and pages. The demo has none. */
export interface Application {
  /** False on a Mac and an iPad, where a download from the pane does nothing and raises no error. */
  canDownload: boolean;
  /** Opens an .xlsx file as a new, unsaved workbook. */
  openWorkbook(bytes: Uint8Array): Promise<void>;
  /** Opens a page in the user's own browser. */
  openInBrowser(url: string): void;
  inspector(): Promise<Inspector>;
}

export interface ChartReading {
  series: string[];
  axisTitles: string[];
}

/** What "Test this Excel" needs beyond the Workbook: the things that a user would do or look at. */
export interface Inspector {
  /** Excel's version and platform, with no user data. */
  describe(): Promise<string>;
  type(sheetId: string, cell: Cell, entry: string | number): Promise<void>;
  rename(sheetId: string, name: string): Promise<void>;
  insertRow(sheetId: string, row: number): Promise<void>;
  /** Makes these cells an Excel table, with a header. */
  makeTable(sheetId: string, area: Area): Promise<void>;
  protect(sheetId: string): Promise<void>;
  charts(sheetId: string): Promise<ChartReading[]>;
  isLandscape(sheetId: string): Promise<boolean>;
  /** Skips sheets that are already deleted. */
  deleteSheets(sheetIds: readonly string[]): Promise<void>;
  /** Of workbook scope. Skips those that are not defined. */
  deleteNames(names: readonly string[]): Promise<void>;
  activate(sheetId: string): Promise<void>;
  /** The Office.js error code behind an error, if there is one. */
  errorCode(error: unknown): string | undefined;
}
