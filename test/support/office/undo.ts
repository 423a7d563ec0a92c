// Excel's undo list, as far as cells, names, sheets and whole charts go. Formats and co-authors' edits aren't modelled.
import type { StoredWorkbook } from "../../../src/hosts/stored/sheet";
import type { ExcelState, MadeChart } from "./excel-state";

export interface Moment {
  state: StoredWorkbook;
  charts: MadeChart[];
}

const PARTS = ["id", "name", "constants", "formulas", "names"] as const;

export class UndoList {
  private steps: (Moment & { group?: number })[] = [];
  private wasEmptied = false;
  /** The group of the request that is running, if its `Excel.run` asked for `mergeUndoGroup`. */
  group: number | undefined;

  constructor(private readonly excel: ExcelState) {}

  get length(): number {
    return this.steps.length;
  }

  now(): Moment {
    return { state: this.excel.book.state, charts: [...this.excel.charts] };
  }

  /** Makes a step of whatever has changed since `before`. */
  record(before: Moment): void {
    const [{ state, charts }, group] = [this.now(), this.group];
    const isSame =
      charts.length === before.charts.length &&
      state.globalNames === before.state.globalNames &&
      state.sheets.length === before.state.sheets.length &&
      state.sheets.every((sheet, index) => PARTS.every((part) => sheet[part] === before.state.sheets[index][part]));
    if (this.wasEmptied) this.steps = [];
    else if (!isSame && (group === undefined || this.steps.at(-1)?.group !== group))
      this.steps.push({ ...before, group });
    [this.wasEmptied, this.group] = [false, undefined];
  }

  /** For a call that can't be undone. */
  empty(): void {
    this.excel.require(this.group === undefined, "UndoNotSupported");
    this.wasEmptied = true;
  }

  /** Ctrl+Z. Says whether there was anything to undo. */
  undo(): boolean {
    const [step, before] = [this.steps.pop(), this.excel.book.state];
    if (!step) return false;
    [this.excel.book.state, this.excel.charts] = [step.state, step.charts];
    this.excel.raiseChanges(before);
    return true;
  }
}
