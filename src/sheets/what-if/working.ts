// The table behind a What if sheet. Its first row is the record, and each other is the record with one input changed.
// Every row has the formulas of a Predictions sheet.
import { absoluteAddress, type Area, type Cell, columnLetters, singleCell } from "../../core/cells";
import { sum } from "../../core/matrix";
import type { Region } from "../../core/sheet/plan";
import type { SheetOutline } from "../../core/sheet/reading";
import type { Task } from "../../core/task";
import type { Input } from "../../data/prepare/preparation";
import type { RangeChoice } from "../../model/decision/ranges";
import { labelTest } from "../../model/graph/labels";
import type { Model } from "../../model/model";
import { columnHolding } from "../../model/what-if/ranking";
import type { BarSweep, LineSweep, Sweep } from "../../model/what-if/sweep";
import { DATE_SYSTEM_OFFSET, hasDays } from "../model/cell-formulas";
import { cellInColumn, type RowReference } from "../model/formula-columns";
import { type FormulaColumns, formulaColumns, RANGE_HEADERS, resultHeaders } from "../model/prediction-formulas";
import { predictionFormat } from "../model/report-formats";
import { PERCENT } from "../number-formats";
import { headerRegion } from "../table-plan";
import { formulasDown, runsOf, valuesDown } from "./regions";
import { valueFormat } from "./wording";

export const RECORD_ROW = 1;
/**
 * After a blank row, because the curves read the record's row. LibreOffice calculates a filled column as a whole, and
 * gives wrong values if that makes a circle.
 */
const FIRST_CURVE_ROW = 3;
/** Before the label of the record's own bar. */
export const BAR_MARK = "●";

/** A chart drops labels that are too long, so those keep only this many characters at each end. */
const LABEL_END = 10;

/** The columns before the results. */
const OWN_COLUMNS = ["curve", "step", "value", "p(likeliest class)"] as const;

export interface Curve {
  /** An index into the preparation's inputs. */
  index: number;
  input: Input;
  sweep: Sweep;
}

export interface WorkingSetup {
  model: Model;
  modelSheet: SheetOutline;
  range?: RangeChoice;
  /** Its first column. */
  left: number;
  /** The inputs, as indexes, in the order that the record lists them. */
  order: readonly number[];
}

/** A line has a row more than its steps, for the record's own value. */
export function rowsOfSweep({ kind, values }: Sweep): number {
  return values.length + Number(kind === "line");
}

const at = (cell: Cell): string => absoluteAddress(singleCell(cell));

/** Neighbouring columns with one number format, each of which is one formula filled down. */
interface FilledBlock {
  column: number;
  formulas: RowReference[];
  format?: string;
}

function* filled({ column, formulas, format }: FilledBlock, row: number, rows: number): Task<never, Region> {
  const texts: string[][] = [];
  while (texts.length < rows) {
    texts.push(formulas.map((formula) => `=${formula(row + texts.length + 1)}`));
    yield;
  }
  const area = { row, column, rows, columns: formulas.length };
  return { area, style: "record", numberFormat: format, content: { formulas: texts, filledDown: true } };
}

export class Working {
  readonly columns: Record<"curve" | "step" | "value" | "likeliest" | "prediction" | "flags" | "given", number>;
  /** The first column past it. */
  readonly end: number;
  readonly formulas: FormulaColumns;

  constructor(private readonly setup: WorkingSetup) {
    const { model, modelSheet, range, left, order } = setup;
    const prediction = left + OWN_COLUMNS.length - Number(model.target.task !== "multiclass");
    const flags = prediction + resultHeaders(model).length;
    const given = flags + 1 + (range ? RANGE_HEADERS.length : 0);
    this.columns = { curve: left, step: left + 1, value: left + 2, likeliest: left + 3, prediction, flags, given };
    const places = new Map(order.map((index, place) => [index, place]));
    const inputs = model.preparation.inputs.map((input, index) => {
      // The record's cell is formatted as a percentage, so it holds a share however the training table had it.
      const conventions = input.conventions?.percent
        ? { ...input.conventions, percent: "0.12 is 12%" as const }
        : input.conventions;
      const read = columnHolding({ ...input, conventions }, []);
      return { sheetColumn: given + (places.get(index) as number), cells: [], read };
    });
    this.formulas = formulaColumns(model, modelSheet, inputs, prediction, { range, gap: order.length });
    this.end = given + order.length + this.formulas.working.length;
  }

  /** The address of the record's own cell in one of the columns. */
  ofRecord(column: number): string {
    return at({ row: RECORD_ROW, column });
  }

  /** The number that the model takes the record's input for, as the workbook counts dates. */
  recordNumber({ index, input }: Curve): string {
    const number = (this.formulas.numbers[index] as RowReference)(RECORD_ROW + 1);
    return hasDays(input) ? `${number}-${DATE_SYSTEM_OFFSET}` : number;
  }

  /** Each curve's cells in the column `value`. */
  areasOf(curves: readonly Curve[]): Area[] {
    let row = FIRST_CURVE_ROW;
    return curves.map(({ sweep }) => {
      const area = { row, column: this.columns.value, rows: rowsOfSweep(sweep), columns: 1 };
      row += area.rows;
      return area;
    });
  }

  /**
   * `recordCells` are in the order of the record, whose first inputs are the curves'. `markCells` hold each line's
   * `recordNumber`.
   */
  *regions(curves: readonly Curve[], recordCells: Cell[], markCells: (Cell | undefined)[]): Task<never, Region[]> {
    const { model, order, left } = this.setup;
    const { columns, formulas } = this;
    const areas = this.areasOf(curves);
    const rows = sum(areas.map((area) => area.rows));
    const inputs = order.map((index) => model.preparation.inputs[index]);
    const asInRecord = recordCells.map((cell) => `IF(${at(cell)}="","",${at(cell)})`);
    const headers = [
      ...OWN_COLUMNS.slice(0, columns.prediction - left),
      ...formulas.results.map(({ header }) => header),
      ...inputs.map(({ name }) => name),
      ...formulas.working.map(({ header }) => header),
    ];
    const names = curves.flatMap(({ input }, i) => new Array<string>(areas[i].rows).fill(input.name));
    const flagsAt = columns.flags - columns.prediction;
    const results = formulas.results.map(({ formula }) => formula);
    const regions: Region[] = [
      { ...headerRegion(headers), area: { row: 0, column: left, rows: 1, columns: headers.length } },
      valuesDown({ row: RECORD_ROW, column: columns.curve }, ["the record"], "setting"),
      valuesDown({ row: FIRST_CURVE_ROW, column: columns.curve }, names, "setting"),
      formulasDown({ row: RECORD_ROW, column: columns.flags }, [results[flagsAt](RECORD_ROW + 1)], "record"),
    ];

    for (const [place, curve] of curves.entries()) {
      const { input, sweep } = curve;
      const [area, format, column] = [areas[place], valueFormat(input), columns.given + place];
      const values =
        sweep.kind === "line"
          ? this.lineValues(sweep, area, at(markCells[place] as Cell))
          : this.barLabels(curve, sweep, area, at(recordCells[place]));
      const source = cellInColumn(sweep.kind === "line" ? columns.value : columns.step);
      const given = Array.from({ length: rows }, (_, i) => {
        const own = FIRST_CURVE_ROW + i - area.row;
        if (own < 0 || own >= area.rows) return asInRecord[place];
        return sweep.values[own] === null ? '""' : source(area.row + own + 1);
      });
      regions.push(
        valuesDown({ row: area.row, column: columns.step }, sweep.values, "record", format),
        formulasDown(area, values, "record", format),
        formulasDown({ row: RECORD_ROW, column }, [asInRecord[place]], "record", format),
        formulasDown({ row: FIRST_CURVE_ROW, column }, given, "record", format),
      );
    }

    const format = predictionFormat(model.target);
    const unvaried = asInRecord.slice(curves.length).map((formula) => () => formula);
    const blocks: FilledBlock[] = [
      ...runsOf(inputs.slice(curves.length).map(valueFormat)).map(({ first, end, format }) => ({
        column: columns.given + curves.length + first,
        formulas: unvaried.slice(first, end),
        format,
      })),
      {
        column: columns.likeliest,
        formulas: model.target.task === "multiclass" ? [this.likeliest()] : [],
        format: PERCENT,
      },
      { column: columns.prediction, formulas: results.slice(0, 1), format },
      { column: columns.prediction + 1, formulas: results.slice(1, flagsAt), format: PERCENT },
      { column: columns.flags + 1, formulas: results.slice(flagsAt + 1), format },
      { column: columns.given + order.length, formulas: formulas.working.map(({ formula }) => formula) },
    ];
    for (const block of blocks.filter((one) => one.formulas.length > 0))
      regions.push(yield* filled(block, RECORD_ROW, 1), yield* filled(block, FIRST_CURVE_ROW, rows));
    return regions;
  }

  /** A row's probability of the class that is likeliest for the record. */
  private likeliest(): RowReference {
    const { prediction, flags } = this.columns;
    const span = { first: prediction + 1, count: flags - prediction - 1 };
    const record = absoluteAddress({ row: RECORD_ROW, column: span.first, rows: 1, columns: span.count });
    const letters = Array.from({ length: span.count }, (_, i) => columnLetters(span.first + i));
    return (row) => `CHOOSE(MATCH(MAX(${record}),${record},0),${letters.map((letter) => letter + row).join()})`;
  }

  /** The steps with the record's value sorted in among them, so that the line passes through the record's point. */
  private lineValues({ values, cycle }: LineSweep, { row }: Area, record: string): string[] {
    const steps = values.map((_, i) => {
      const step = cellInColumn(this.columns.step)(row + i + 1);
      return cycle ? `${step}+MOD(${record}-${step},${cycle.days})` : step;
    });
    return [
      `MIN(${record},${steps[0]})`,
      ...steps.slice(1).map((step, i) => `MEDIAN(${steps[i]},${record},${step})`),
      `MAX(${steps.at(-1)},${record})`,
    ];
  }

  private barLabels(curve: Curve, { values }: BarSweep, { row }: Area, record: string): string[] {
    const { input } = curve;
    const step = (i: number): string => cellInColumn(this.columns.step)(row + i + 1);
    const marked = (test: string, label: string): string => `IFERROR(IF(${test},"${BAR_MARK} ",""),"")&${label}`;
    if (input.role !== "category") {
      const label = (i: number): string => (input.conventions?.percent ? `100*${step(i)}&"%"` : step(i));
      return values.map((_, i) => marked(`${this.recordNumber(curve)}=${step(i)}*1`, label(i)));
    }
    const shortened = (i: number): string =>
      input.labels[i].length > 2 * LABEL_END + 1
        ? `LEFT(${step(i)},${LABEL_END})&"…"&RIGHT(${step(i)},${LABEL_END})`
        : step(i);
    const labels = input.labels
      .slice(0, values.length)
      .map((_, i) => marked(labelTest(input, i, record, step(i)), shortened(i)));
    if (values.length === labels.length) return labels;
    const unmarked = labels.map((_, i) => `LEFT(${cellInColumn(this.columns.value)(row + i + 1)},2)<>"${BAR_MARK} "`);
    return [...labels, marked(`AND(${unmarked.join()})`, input.rareLabels ? '"(other)"' : '"(blank)"')];
  }
}
