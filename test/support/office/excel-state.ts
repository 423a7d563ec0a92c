import type { Area } from "../../../src/data/cells";
import { Book } from "../../../src/hosts/embedded/book";
import type { Results, StoredSheet } from "../../../src/hosts/stored/sheet";

/** A refusal that Excel itself would give. Any other error is a call that the test host doesn't know. */
export class ExcelError extends Error {
  constructor(readonly code: string) {
    // Real messages are translated, so nothing may rely on this one.
    super("Der Vorgang ist fehlgeschlagen.");
  }
}

export interface MadeChart {
  sheetId: string;
  type: string;
  position?: string;
  series: { name: string; x?: Area; y?: Area; settings: Record<string, unknown> }[];
  /** By path, such as "Title.Text". */
  settings: Record<string, unknown>;
}

export const EVENTS = { activated: 11, selectionChanged: 14 };

/** The workbook and the application's switches, which tests may set at any time. */
export class ExcelState {
  readonly book = new Book();
  editingCell = false;
  workbookProtected = false;
  readonly protectedSheets = new Set<string>();
  otherWorkbookInFront = false;
  severalAreasSelected = false;
  /** Off, formulas give one cell, as in Excel 2019. */
  dynamicArrays = true;
  refusesChartStyling = false;
  /** What `formulas` gives for a cell that is only spilled into. The reference leaves it open. */
  spilledFormulas: "blank" | "value" = "blank";
  charts: MadeChart[] = [];
  /** Formatting and page setup, by "sheet name!address" or sheet name, and then by path, such as "Format.Font.Bold". */
  readonly settings: Record<string, Record<string, unknown>> = {};
  readonly registeredEvents = new Set<number>();
  onEvent: (type: number) => void = () => {};
  private frozenResults: Map<string, Results | undefined> | undefined;

  get manualCalculation(): boolean {
    return this.frozenResults !== undefined;
  }

  set manualCalculation(manual: boolean) {
    this.frozenResults = manual ? new Map() : undefined;
    for (const { id } of this.book.state.sheets) this.calculate(id);
  }

  calculate(id: string): void {
    this.frozenResults?.set(id, this.book.calculated(id).results);
  }

  /** The sheet with the values that the user sees, which are stale under manual calculation. */
  shown(id: string): StoredSheet {
    return this.frozenResults
      ? { ...this.book.sheet(id), results: this.frozenResults.get(id) }
      : this.book.calculated(id);
  }

  raise(type: number): void {
    if (this.registeredEvents.has(type)) this.onEvent(type);
  }

  require(condition: unknown, code: string): asserts condition {
    if (!condition) throw new ExcelError(code);
  }
}
