import type { Area } from "../../../src/core/cells";
import { Book } from "../../../src/hosts/embedded/book";
import type { FormulaResults, StoredSheet, StoredWorkbook } from "../../../src/hosts/stored/sheet";
import type { Profile } from "./profiles";
import { UndoList } from "./undo";

/** A refusal that Excel itself would give. Any other error is a call that the test host doesn't know. */
export class ExcelError extends Error {
  constructor(
    readonly code: string,
    readonly location = "",
  ) {
    // Real messages are translated, so nothing may rely on this one.
    super("Der Vorgang ist fehlgeschlagen.");
  }
}

export interface MadeChart {
  id: string;
  sheetId: string;
  type: string;
  position?: string;
  series: { name: string; x?: Area; y?: Area; settings: Record<string, unknown> }[];
  /** By path, such as "Title.Text". */
  settings: Record<string, unknown>;
}

export const EVENTS = {
  changed: 10,
  activated: 11,
  added: 13,
  selectionChanged: 14,
  deleted: 15,
  calculated: 16,
  renamed: 25,
};

/** The workbook and the application's switches, which tests may set at any time. */
export class ExcelState {
  readonly book = new Book();
  editingCell = false;
  workbookProtected = false;
  readonly protectedSheets = new Set<string>();
  otherWorkbookInFront = false;
  severalAreasSelected = false;
  /** Off, formulas give one cell, as in Excel 2019. */
  dynamicArrays: boolean;
  /** Off, a name can be given a LAMBDA but its value is #NAME?, as in Excel 2021. */
  hasLambda = true;
  /** Whether a filter hides some rows. */
  filtered = false;
  /** The formula that was given to each table's column as a whole, by its header. */
  readonly calculatedColumns: Record<string, string> = {};
  refusesChartStyling = false;
  /** The kinds of chart that can't be added, such as /Bar/. With /./, charts can't even be listed. */
  refusedCharts: RegExp | undefined;
  /** How many series a new chart starts with, if not one for each column. */
  guessedSeries: number | undefined;
  refusesPageSetup = false;
  /** The commands that fail, by the names that the client sends, such as /^Freeze/. */
  refusedCommands: RegExp | undefined;
  refusesUndoGroups = false;
  /** The commands that fail with an internal error, but only in a run that merges its undo steps. */
  failsWhenMerged: RegExp | undefined;
  chartSheetInFront = false;
  uses1904 = false;
  /** What errors read as, by their English text. */
  errorTexts: Record<string, string> = {};
  readonly undoList = new UndoList(this);
  /** For each request so far that filled cells: how many, and whether calculation was suspended by then. */
  readonly fills: { cells: number; suspended: boolean }[] = [];
  /** Both last until the end of the request. */
  calculationSuspended = false;
  protected currentFill: { cells: number; suspended: boolean } | undefined;
  /** The names that page setup defines, by sheet id, with their formulas. */
  readonly printNames: Record<string, Record<string, string>> = {};
  /** What `formulas` gives for a cell that is only spilled into. The reference leaves it open. */
  spilledFormulas: "blank" | "value" = "blank";
  charts: MadeChart[] = [];
  /** Formatting and page setup, by "sheet name!address" or sheet name, and then by path, such as "Format.Font.Bold". */
  readonly settings: Record<string, Record<string, unknown>> = {};
  readonly registeredEvents = new Set<number>();
  /** The files that `Excel.createWorkbook` opened. */
  readonly createdWorkbooks: Uint8Array[] = [];
  onEvent: (type: number, details: object) => void = () => {};
  private frozenResults: Map<string, FormulaResults | undefined> | undefined;

  constructor(readonly profile: Profile) {
    this.dynamicArrays = profile.dynamicArrays;
  }

  /** When serial number 0 would be, in milliseconds. */
  get dayZero(): number {
    return this.uses1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  }

  get calculationPending(): boolean {
    return [...(this.frozenResults ?? [])].some(
      ([id, results]) => this.book.state.sheets.find((sheet) => sheet.id === id)?.results !== results,
    );
  }

  get manualCalculation(): boolean {
    return this.frozenResults !== undefined;
  }

  set manualCalculation(manual: boolean) {
    this.frozenResults = manual ? new Map() : undefined;
    for (const { id } of this.book.state.sheets) this.calculate(id);
  }

  /** Ctrl+Z. Says whether there was anything to undo. */
  undo(): boolean {
    return this.undoList.undo();
  }

  countFill(cells: number): void {
    if (!this.currentFill) this.fills.push((this.currentFill = { cells: 0, suspended: this.calculationSuspended }));
    this.currentFill.cells += cells;
  }

  calculate(id: string): void {
    if (this.calculationSuspended) return;
    this.frozenResults?.set(id, this.book.calculated(id).results);
  }

  /** The sheet with the values that the user sees, which are stale under manual calculation. */
  shown(id: string): StoredSheet {
    if (this.calculationSuspended) throw new Error("Values that are read while calculation is suspended are stale.");
    return this.frozenResults
      ? { ...this.book.sheet(id), results: this.frozenResults.get(id) }
      : this.book.calculated(id);
  }

  raise(type: number, details: object = {}): void {
    if (this.registeredEvents.has(type)) this.onEvent(type, details);
  }

  /** Raises the events for what has happened to the sheets since `before`. */
  raiseChanges(before: StoredWorkbook, source: "Local" | "Remote" = "Local"): void {
    const earlier = new Map(before.sheets.map((sheet) => [sheet.id, sheet]));
    for (const sheet of this.book.state.sheets) {
      const [was, details] = [earlier.get(sheet.id), { worksheetId: sheet.id, source }];
      earlier.delete(sheet.id);
      if (!was) this.raise(EVENTS.added, details);
      else if (was.constants !== sheet.constants) this.raise(EVENTS.changed, details);
      if (was && was.name !== sheet.name) this.raise(EVENTS.renamed, details);
      if (was?.results && was.results !== sheet.results && !this.manualCalculation)
        this.raise(EVENTS.calculated, details);
    }
    for (const worksheetId of earlier.keys()) this.raise(EVENTS.deleted, { worksheetId, source });
  }

  require(condition: unknown, code: string): asserts condition {
    if (!condition) throw new ExcelError(code);
  }
}
