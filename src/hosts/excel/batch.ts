import { type CellValue, isError } from "../../core/cells";
import type { Content } from "../../core/sheet/plan";
import { CELLS_PER_SYNC, type RowRanges } from "./ranges";

/** Well under the web's 5 MB, as the sizes here are estimates. */
const BYTES_PER_SYNC = 3_500_000;
/** The estimated request size of getting one range and giving it one command. */
export const COMMAND_BYTES = 700;

/** What `range.formulas` takes for one cell. */
export type Entry = string | number | boolean;

/** The apostrophe keeps text from being read as a formula, a number or a date. "" clears; null would keep. */
export function entryFor(value: CellValue): Entry {
  if (value === null || value === "") return "";
  if (isError(value)) return value.error;
  return typeof value === "string" ? `'${value}` : value;
}

export function entriesOf(content: Content): Entry[][] {
  if ("arrayFormula" in content) return [[content.arrayFormula]];
  return "formulas" in content ? content.formulas : content.values.map((row) => row.map(entryFor));
}

function bytesOf(entry: Entry): number {
  if (typeof entry !== "string") return 25;
  // JSON spells a quote in two bytes and a control character in six; UTF-8 takes up to three.
  return entry.length + 3 + 5 * (entry.match(/[^ !#-[\]-~]/g)?.length ?? 0);
}

/** Wraps each sync, for progress and stopping. `cells` is the running total, including this sync's. */
type AroundSync = (send: () => Promise<void>, cells: number) => Promise<void>;

/** Queues Office.js commands, and syncs whenever the next would take the request past its size limits. */
export class Batch {
  private bytes = 0;
  private cells = 0;
  private cellsSent = 0;
  /** How many syncs have succeeded. */
  syncs = 0;
  /** Has Excel calculate once a request, in place of once a command. Turn it off only between requests. */
  suspendsCalculation = false;
  private isSuspended = false;

  constructor(
    private readonly context: Excel.RequestContext,
    private readonly aroundSync: AroundSync = (send) => send(),
  ) {}

  /** Call before queuing commands of about this size. */
  async makeRoom(bytes: number, cells = 0): Promise<void> {
    if (!this.fits(bytes, cells) && this.bytes > 0) await this.send();
    if (this.suspendsCalculation && !this.isSuspended) this.context.application.suspendApiCalculationUntilNextSync();
    this.isSuspended = this.suspendsCalculation;
    this.bytes += bytes;
    this.cells += cells;
  }

  async send(): Promise<void> {
    this.cellsSent += this.cells;
    await this.aroundSync(() => this.context.sync(), this.cellsSent);
    this.syncs++;
    this.bytes = this.cells = 0;
    this.isSuspended = false;
  }

  async write(rows: RowRanges, entries: Entry[][]): Promise<void> {
    return this.writeCells(rows, entries, (entry) => entry);
  }

  /** Only a request's worth of the content is converted at a time, so a long column never holds the thread. */
  async writeContent(rows: RowRanges, content: Content): Promise<void> {
    return "values" in content ? this.writeCells(rows, content.values, entryFor) : this.write(rows, entriesOf(content));
  }

  private async writeCells<Cell>(rows: RowRanges, cells: Cell[][], entryOf: (cell: Cell) => Entry): Promise<void> {
    const columns = cells.reduce((widest, row) => Math.max(widest, row.length), 0);
    if (columns === 0) return;
    let waiting: Entry[][] = [];
    const queueUpTo = (end: number): void => {
      if (waiting.length > 0) rows(end - waiting.length, waiting.length, columns).formulas = waiting;
      waiting = [];
    };
    await this.makeRoom(COMMAND_BYTES);
    for (let index = 0; index < cells.length; index++) {
      const row = cells[index].map(entryOf);
      while (row.length < columns) row.push("");
      // Office.js splits a large write into commands of 1,500 cells. The extra 2 bytes a cell cover their overhead.
      const bytes = row.reduce<number>((sum, entry) => sum + bytesOf(entry) + 2, 3);
      if (!this.fits(bytes, columns)) {
        queueUpTo(index);
        await this.send();
        await this.makeRoom(COMMAND_BYTES);
      }
      waiting.push(row);
      this.bytes += bytes;
      this.cells += columns;
    }
    queueUpTo(cells.length);
  }

  private fits(bytes: number, cells: number): boolean {
    return this.bytes + bytes <= BYTES_PER_SYNC && this.cells + cells <= CELLS_PER_SYNC;
  }
}
