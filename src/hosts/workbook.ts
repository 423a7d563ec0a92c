import type { Area, CellGrid } from "../data/cells";
import type { Content, SheetPlan } from "../sheets/plan";
import type { SheetSnapshot } from "../sheets/snapshot";

export interface SheetInfo {
  id: string;
  name: string;
  active: boolean;
  /** Its sheet-scoped names, in lower case. */
  names: string[];
}

export interface Selection {
  sheetId: string;
  area: Area;
}

export type TableSource =
  /** A sheet's used range. */
  | { kind: "sheet"; name: string }
  /**
   * The selected cells, or those of an earlier selection, narrowed to the used range. One cell stands for the Excel table
   * that it is in, or else for the columns of the region around it.
   */
  | { kind: "selection"; at?: Selection };

export interface BlockWrite {
  name: string;
  /** What the named block must still measure, or nothing is written. */
  rows: number;
  columns: number;
  /** Replaces all that the block holds. */
  content: Content;
}

export interface ReadOptions {
  /** Picks the blocks whose cells are wanted, by lower-case name. The default is all of them. */
  blocks?: (name: string) => boolean;
}

/** What can be learned from a workbook that is only a file. Expected failures are UserErrors. */
export interface WorkbookReader {
  listSheets(): Promise<SheetInfo[]>;
  /** Its values are up to date, even under manual calculation. Without an id, it reads the active sheet. */
  readSheet(sheetId?: string, options?: ReadOptions): Promise<SheetSnapshot>;
  readTable(source: TableSource): Promise<CellGrid & { sheetId: string }>;
}

export interface Workbook extends WorkbookReader {
  /**
   * Adds and calculates new sheets, all or none, and shows the first. `plan` is given the sheet names already taken.
   * Returns the new sheets' ids.
   */
  addSheets(plan: (takenNames: string[]) => SheetPlan[]): Promise<string[]>;
  /** Writes all of the blocks or none, wherever their names now point, then calculates the sheet. */
  writeBlocks(sheetId: string, writes: BlockWrite[]): Promise<void>;
  select(selection: Selection): Promise<void>;
  selection(): Promise<Selection>;
  /** Calls back when the selection or the active sheet changes. Returns the way to stop. */
  onSelectionChange(listener: () => void): () => void;
}
