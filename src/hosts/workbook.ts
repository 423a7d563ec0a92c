import type { Area, CellGrid } from "../core/cells";
import type { Content, NamedFunction, SheetEdit, SheetPlan } from "../core/sheet/plan";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import type { WorkbookSnapshot } from "../formulas/workbook-snapshot";
import type { AddedColumns, NewColumns } from "./new-columns";

export interface SheetInfo {
  id: string;
  name: string;
  /** False for every sheet while a chart sheet is active. */
  active: boolean;
  hidden?: boolean;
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
  | {
      kind: "selection";
      at?: Selection;
      /** Only this many first rows, and the row of a lone selected cell, need their cells. The default is all. */
      firstRows?: number;
    };

export interface BlockWrite {
  name: string;
  /** The block's expected size. If it differs, nothing is written. */
  rows: number;
  columns: number;
  /** Replaces all that the block holds. */
  content: Content;
}

export interface ReadOptions {
  /** Picks the blocks whose cells are wanted, by lower-case name. The default is all of them. */
  blocks?: (name: string) => boolean;
  /** Asks for every used cell too. The snapshot has `used` only if they were read: Excel leaves out a huge range. */
  wholeSheet?: boolean;
  /** For a read that the user didn't ask for. It never calculates, because Excel counts that as a change. */
  background?: boolean;
}

export interface SheetReading extends SheetSnapshot {
  /** Set by a background read under manual calculation, when the sheet's formulas may be showing old results. */
  awaitsCalculation?: boolean;
}

export interface WriteOptions {
  /**
   * An optimistic concurrency check. If a constant or formula in `blocks` has changed since the snapshot `since`, the
   * edit is kept, nothing is written, and a "sheet-edited" error is thrown.
   */
  unchanged?: { since: SheetSnapshot; blocks: readonly string[] };
}

export interface AddOptions {
  /** Given the share that has been written, from 0 to 1. */
  onProgress?: (share: number) => void;
  /** Aborting removes what has been written and throws a "stopped" error, unless the last cells are already on their way. */
  signal?: AbortSignal;
}

export interface WorkbookChange {
  sheetId: string;
  /** "sheets" is a sheet added, deleted or renamed. "calculated" may follow an edit to another sheet, or F9. */
  kind: "edited" | "calculated" | "sheets";
}

export interface WholeReadOptions {
  /** Only these sheets, and those that their formulas lead to, need their cells. The default is all of them. */
  sheetIds?: readonly string[];
}

/** Read-only access to a workbook, which a file can give too. Expected failures are UserErrors. */
export interface WorkbookReader {
  listSheets(): Promise<SheetInfo[]>;
  /** Under manual calculation it calculates first, except in the background. Without an id, it reads the active sheet. */
  readSheet(sheetId?: string, options?: ReadOptions): Promise<SheetReading>;
  /** Every sheet, name and table, calculated. */
  readWorkbook(options?: WholeReadOptions): Promise<WorkbookSnapshot>;
  /** Aborting ends a read that takes many round trips, with a "stopped" error. */
  readTable(source: TableSource, signal?: AbortSignal): Promise<CellGrid & { sheetId: string }>;
}

export interface Workbook extends WorkbookReader {
  /**
   * Adds and calculates new sheets, all or none, and shows the first. `plan` is given the sheet names already taken.
   * Returns the new sheets' ids.
   */
  addSheets(plan: (takenNames: string[]) => SheetPlan[], options?: AddOptions): Promise<string[]>;
  /** Writes all of the blocks or none, wherever their names now point, then calculates the sheet. */
  writeBlocks(sheetId: string, writes: BlockWrite[], options?: WriteOptions): Promise<void>;
  /** Makes the edits in order, then calculates the sheet. A failure changes nothing, unless lines have moved by then. */
  editSheet(sheetId: string, edits: SheetEdit[]): Promise<void>;
  /** The names of workbook scope. Excel may give their formulas in the user's language. */
  listNames(): Promise<NamedFunction[]>;
  /** Defines all of these free names or none. False where Excel has no LAMBDA. */
  defineFunctions(functions: NamedFunction[]): Promise<boolean>;
  /** Adds all of the columns or none, and overwrites nothing. */
  addColumns(columns: NewColumns): Promise<AddedColumns>;
  select(selection: Selection): Promise<void>;
  selection(): Promise<Selection>;
  /** Calls back when the selection or the active sheet changes. Returns a function that unsubscribes. */
  onSelectionChange(listener: () => void): () => void;
  /**
   * Calls back after a change by the user, a co-author, Undo or our own writes, perhaps late and more than once.
   * Returns a function that unsubscribes.
   */
  onChange(listener: (change: WorkbookChange) => void): () => void;
  /** Calls back with what the user should know of a call that still succeeded, such as a chart left out. */
  onWarning?(listener: (message: string) => void): () => void;
  /** Whether array formulas spill. Finding out adds and deletes a sheet, which empties Excel's undo list. */
  probeSpilling?(): Promise<boolean>;
}

/** The same workbook, with every read made in the background. */
export function inBackground(workbook: Workbook): Workbook {
  const readSheet: Workbook["readSheet"] = (id, options) => workbook.readSheet(id, { ...options, background: true });
  return new Proxy(workbook, { get: (target, key) => (key === "readSheet" ? readSheet : Reflect.get(target, key)) });
}
