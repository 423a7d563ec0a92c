import { type Area, type CellValue, singleCell } from "../../core/cells";
import { cancelled, UserError } from "../../core/errors";
import { nextTurn } from "../../core/next-turn";
import { cellCount, forEachCell } from "../areas";
import { blankSheet, type FormulaResults, noResults, type StoredSheet } from "../stored/sheet";
import { type ErrorNames, ErrorValues } from "./error-values";
import { codeOf } from "./errors";
import { AREA_PROPERTIES, areaIfAny, areaOfRange, CELLS_PER_SYNC, rangeOf } from "./ranges";
import { TableCells } from "./table-cells";

const MOST_CELLS = 20_000_000;
/** Keeps a request that asks about many single cells under the payload limit. */
const QUESTIONS_PER_SYNC = 3000;

export type Detail = "formulas" | "numberFormat";

/** Takes whole rows from the front of `areas`, up to about `limit` cells. Returns them and what is left. */
function takeCells(areas: Area[], limit: number): [Area[], Area[]] {
  const taken: Area[] = [];
  let room = limit;
  for (const [index, area] of areas.entries()) {
    if (index === QUESTIONS_PER_SYNC) return [taken, areas.slice(index)];
    const rows = Math.min(area.rows, Math.max(Math.floor(room / area.columns), index === 0 ? 1 : 0));
    if (rows > 0) taken.push({ ...area, rows });
    if (rows < area.rows)
      return [taken, [{ ...area, row: area.row + rows, rows: area.rows - rows }, ...areas.slice(index + 1)]];
    room -= cellCount(area);
  }
  return [taken, []];
}

/** Copies cells from Excel into a sheet in memory. */
export class CellCopy {
  readonly sheet: StoredSheet & { results: FormulaResults };
  readonly errors: ErrorValues;
  /** A read of number formats fills this, and not `sheet`. */
  readonly table = new TableCells();
  /** Set once Excel has returned an empty formula for a spilled cell. Spills then need no extra query. */
  private spillsArePlain = false;

  constructor(
    private readonly source: Excel.Worksheet,
    private readonly detail: Detail,
    errorNames: ErrorNames,
    private readonly signal?: AbortSignal,
  ) {
    this.errors = new ErrorValues(errorNames);
    this.sheet = { ...blankSheet(source.id, source.name), results: noResults() };
  }

  /** Reads in as few syncs as the payload limit allows. `alongside` queues other loads for the first of them. */
  async read(areas: Area[], alongside?: () => void): Promise<void> {
    if (areas.reduce((sum, area) => sum + cellCount(area), 0) > MOST_CELLS) {
      throw new UserError(
        "over-limit",
        `That is more than ${MOST_CELLS / 1e6} million cells of "${this.sheet.name}". Select fewer.`,
        { sheet: this.sheet.name },
      );
    }
    let [left, limit, extra] = [areas, CELLS_PER_SYNC, alongside];
    while (left.length > 0 || extra) {
      if (this.signal?.aborted) throw cancelled();
      const [taken, rest] = takeCells(left, limit);
      extra?.();
      const ranges = taken.map((area) => rangeOf(this.source, area).load(`values,valueTypes,${this.detail}`));
      try {
        await this.source.context.sync();
      } catch (error) {
        // Long texts can overflow a reply with few cells, so retry with a quarter as many.
        if (codeOf(error) !== "ResponsePayloadSizeLimitExceeded" || limit < 2) throw error;
        limit =
          Math.min(
            limit,
            taken.reduce((sum, area) => sum + cellCount(area), 0),
          ) / 4;
        continue;
      }
      // Office.js has just held the thread to take in a full reply.
      if (rest.length > 0) await nextTurn();
      taken.forEach((area, index) => this.store(area, ranges[index]));
      [left, extra] = [rest, undefined];
    }
  }

  /** Queues a read of a range that fits one reply. Once synced, the returned function copies it and gives its area. */
  queueRead(range: Excel.Range): () => Area {
    range.load(`${AREA_PROPERTIES},values,valueTypes,${this.detail}`);
    return () => {
      this.store(areaOfRange(range), range);
      return areaOfRange(range);
    };
  }

  /**
   * Tells spilled cells from typed ones. Office.js documents that a cell with no formula returns its value as its
   * formula, so the two look alike. Where a formula has a constant below or beside it, Excel is asked for its spill
   * range.
   */
  async settleSpills(blocks: Area[]): Promise<void> {
    if (this.spillsArePlain) return;
    const { constants, formulas } = this.sheet;
    const anchors: Area[] = [];
    for (const block of blocks) {
      forEachCell(block, (row, column) => {
        if (!formulas.get(row, column)) return;
        const typedBelow = row + 1 < block.row + block.rows && constants.get(row + 1, column) !== undefined;
        const typedBeside = column + 1 < block.column + block.columns && constants.get(row, column + 1) !== undefined;
        if (typedBelow || typedBeside) anchors.push(singleCell({ row, column }));
      });
    }
    await this.readSpills(anchors);
  }

  /** Finds every spill in a sheet that has been read whole, with the formula that it comes from. */
  async findSpills(): Promise<void> {
    const { constants, formulas, results } = this.sheet;
    const mayBeSpilled = (row: number, column: number): boolean =>
      !formulas.get(row, column) &&
      (results.values.get(row, column) !== undefined ||
        (!this.spillsArePlain && constants.get(row, column) !== undefined));
    const anchors: Area[] = [];
    formulas.forEach((_formula, row, column) => {
      if (mayBeSpilled(row + 1, column) || mayBeSpilled(row, column + 1)) anchors.push(singleCell({ row, column }));
    });
    await this.readSpills(anchors);
  }

  private async readSpills(anchors: Area[]): Promise<void> {
    const { constants, results } = this.sheet;
    const spills: Excel.Range[] = [];
    while (spills.length < anchors.length) {
      for (const anchor of anchors.slice(spills.length, spills.length + QUESTIONS_PER_SYNC))
        spills.push(rangeOf(this.source, anchor).getSpillingToRangeOrNullObject().load(AREA_PROPERTIES));
      await this.source.context.sync();
    }
    for (const area of spills.flatMap((spill) => areaIfAny(spill) ?? [])) {
      results.spills.set(area.row, area.column, area);
      forEachCell(area, (row, column) => {
        results.values.set(row, column, results.values.get(row, column) ?? constants.get(row, column));
        constants.set(row, column, undefined);
      });
    }
  }

  private store(area: Area, range: Excel.Range): void {
    const { values, valueTypes, [this.detail]: details } = range;
    if (!values || !details)
      throw new UserError("host-failure", `Excel gave no values for "${this.sheet.name}". Select fewer cells.`, {
        sheet: this.sheet.name,
      });
    forEachCell(area, (row, column) => {
      const [down, across] = [row - area.row, column - area.column];
      const [shown, type] = [values[down][across], valueTypes[down][across]];
      if (type === "Empty") return void (this.table.hasBlank = true);
      const value: CellValue = type === "Error" ? this.errors.valueFor(String(shown), { row, column }) : shown;
      if (this.detail === "formulas") this.storeWithFormula(row, column, value, details[down][across]);
      else this.table.set(row, column, value, details[down][across]);
    });
  }

  private storeWithFormula(row: number, column: number, value: CellValue, formula: unknown): void {
    // Text that starts with "=" reads back as its own formula.
    const hasFormula = typeof formula === "string" && formula.startsWith("=") && formula !== value;
    if (hasFormula) this.sheet.formulas.set(row, column, { text: formula });
    if (formula === "" && value !== "") this.spillsArePlain = true;
    (hasFormula || formula === "" ? this.sheet.results.values : this.sheet.constants).set(row, column, value);
  }
}
