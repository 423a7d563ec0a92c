import type { CellGrid } from "../../core/cells";
import { UserError } from "../../core/errors";
import type { NamedFunction, SheetEdit, SheetPlan } from "../../core/sheet/plan";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import type { WorkbookSnapshot } from "../../formulas/workbook-snapshot";
import type { AddedColumns, NewColumns } from "../new-columns";
import { assertPlans, assertUnchanged, blockToWrite } from "../rules";
import { sheetIdOf, sheetInfo, snapshotOf, tableOf, usedArea } from "../stored/reading";
import {
  clearContent,
  namedArea,
  sheetFromPlan,
  type StoredSheet,
  type StoredWorkbook,
  writeContent,
} from "../stored/sheet";
import { snapshotOfWorkbook } from "../stored/workbook-snapshot";
import type {
  AddOptions,
  BlockWrite,
  Selection,
  SheetInfo,
  TableSource,
  WholeReadOptions,
  Workbook,
  WorkbookChange,
  WriteOptions,
} from "../workbook";
import { readWholeXlsx } from "../xlsx/read-workbook";
import { addColumns, removeColumns } from "./add-columns";
import { Book } from "./book";
import { changesBetween } from "./changes";
import { loadIronCalc } from "./ironcalc";
import { applyEdit } from "./sheet-edits";

/** A workbook in memory, calculated by IronCalc. A sheet is calculated when it is next read, once for many edits. */
export class EmbeddedWorkbook implements Workbook {
  /** Public so that the demo's grid and the tests can edit as a user would. */
  readonly book: Book;
  private readonly placeholderId: string | undefined;
  private readonly selectionListeners = new Set<() => void>();
  private readonly writeListeners = new Set<() => void>();
  private readonly changeListeners = new Set<(change: WorkbookChange) => void>();
  private announced: StoredWorkbook;

  constructor(
    opened?: StoredWorkbook,
    /** What the opened file has that `toXlsx` leaves out, in a user's words. */
    readonly unsupported: readonly string[] = [],
    private readonly graphFirst = false,
  ) {
    this.book = new Book(opened);
    this.placeholderId = opened ? undefined : this.book.state.activeId;
    this.announced = this.book.state;
    // One edit may replace the state several times, or put it back, so listeners hear of it once it is over.
    this.book.onReplace = () => queueMicrotask(() => this.announceChanges());
  }

  private announceChanges(): void {
    const changes = changesBetween(this.announced, this.book.state);
    this.announced = this.book.state;
    for (const change of changes) for (const listener of [...this.changeListeners]) listener(change);
  }

  private calculated(id: string): StoredSheet {
    return this.book.calculated(id, { graphFirst: this.graphFirst });
  }

  async listSheets(): Promise<SheetInfo[]> {
    const { sheets, activeId } = this.book.state;
    return sheets.map((sheet) => sheetInfo(sheet, activeId));
  }

  async readSheet(sheetId = this.book.state.activeId): Promise<SheetSnapshot> {
    return snapshotOf(this.calculated(sheetId));
  }

  async readWorkbook({ sheetIds }: WholeReadOptions = {}): Promise<WorkbookSnapshot> {
    const sheets = this.book.state.sheets.map((sheet) => (sheetIds?.length === 0 ? sheet : this.calculated(sheet.id)));
    return snapshotOfWorkbook({ ...this.book.state, sheets });
  }

  async readTable(source: TableSource): Promise<CellGrid & { sheetId: string }> {
    const { selection, state } = this.book;
    return tableOf(this.calculated(sheetIdOf(source, state.sheets, state.activeId)), source, selection.area);
  }

  async addSheets(plan: (takenNames: string[]) => SheetPlan[], { signal }: AddOptions = {}): Promise<string[]> {
    if (signal?.aborted) throw new UserError("stopped", "Stopped. No sheet was added.");
    const plans = plan(this.book.sheetNames);
    assertPlans(plans, this.book.sheetNames);
    const ids = plans.map((sheetPlan) => this.book.add((id) => sheetFromPlan(id, sheetPlan)));
    this.book.define(plans.flatMap(({ functions = [] }) => functions));
    if (ids.length > 0) this.book.select(ids[0]);
    notify(this.writeListeners);
    notify(this.selectionListeners);
    return ids;
  }

  async writeBlocks(sheetId: string, writes: BlockWrite[], options?: WriteOptions): Promise<void> {
    if (options?.unchanged) assertUnchanged(snapshotOf(this.calculated(sheetId)), options);
    this.book.edit(sheetId, (sheet) => {
      for (const write of writes) {
        const area = blockToWrite(write, namedArea(sheet, write.name), sheet.name);
        clearContent(sheet, area);
        writeContent(sheet, area, write.content);
      }
    });
    notify(this.writeListeners);
  }

  async editSheet(sheetId: string, edits: SheetEdit[]): Promise<void> {
    for (const edit of edits) applyEdit(this.book, sheetId, edit);
    notify(this.writeListeners);
  }

  async listNames(): Promise<NamedFunction[]> {
    return this.book.state.globalNames.map(({ name, formula }) => ({ name, formula: `=${formula}` }));
  }

  async defineFunctions(functions: NamedFunction[]): Promise<boolean> {
    this.book.define(functions);
    return true;
  }

  async addColumns(request: NewColumns): Promise<AddedColumns> {
    const firstColumn = addColumns(this.book, request);
    notify(this.writeListeners);
    const remove = async (): Promise<void> => {
      removeColumns(this.book, request, firstColumn);
      notify(this.writeListeners);
    };
    return { firstColumn, grows: false, remove };
  }

  async select({ sheetId, area }: Selection): Promise<void> {
    this.book.select(sheetId, area);
    notify(this.selectionListeners);
  }

  async selection(): Promise<Selection> {
    return this.book.selection;
  }

  onSelectionChange(listener: () => void): () => void {
    return subscribe(this.selectionListeners, listener);
  }

  onChange(listener: (change: WorkbookChange) => void): () => void {
    return subscribe(this.changeListeners, listener);
  }

  /** Calls back as soon as one of the methods above has written. Returns a function that unsubscribes. */
  onWrite(listener: () => void): () => void {
    return subscribe(this.writeListeners, listener);
  }

  async toXlsx(): Promise<Uint8Array> {
    const { writeXlsx } = await import("../xlsx/xlsx-writer");
    const calculated = this.book.state.sheets.map(({ id }) => this.book.calculated(id, { graphFirst: true }));
    const kept = calculated.filter((sheet) => sheet.id !== this.placeholderId || usedArea(sheet));
    return writeXlsx({ ...this.book.state, sheets: kept.length > 0 ? kept : calculated });
  }
}

function subscribe<Listener>(listeners: Set<Listener>, listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function notify(listeners: Set<() => void>): void {
  for (const listener of [...listeners]) listener();
}

/** `graphFirst` is faster, and is for sheets that only we write: the graph can't then be held to another engine. */
export async function createEmbeddedWorkbook({ graphFirst = false } = {}): Promise<EmbeddedWorkbook> {
  await loadIronCalc();
  return new EmbeddedWorkbook(undefined, [], graphFirst);
}

/** Its sheets show the values that the file holds until they are edited. */
export async function openEmbeddedWorkbook(bytes: Uint8Array, fileName: string): Promise<EmbeddedWorkbook> {
  const { unsupported, ...opened } = await readWholeXlsx(bytes, fileName);
  await loadIronCalc();
  return new EmbeddedWorkbook(opened, unsupported);
}
