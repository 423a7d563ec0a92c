// The What if sheet: one editable record and its prediction, a curve for each important input, and to the right of
// those the working.
import { type Area, GRID } from "../../core/cells";
import { hasCode, UserError } from "../../core/errors";
import { sum } from "../../core/matrix";
import type { ChartPlan, Region, SheetPlan } from "../../core/sheet/plan";
import type { SheetOutline } from "../../core/sheet/reading";
import type { Task } from "../../core/task";
import { counted } from "../../core/wording";
import { chooseRange, type RangeChoice } from "../../model/decision/ranges";
import type { Model } from "../../model/model";
import { rankedInputs } from "../../model/what-if/ranking";
import type { StartingRecord } from "../../model/what-if/record";
import { sweepOf } from "../../model/what-if/sweep";
import { predictionFormat } from "../model/report-formats";
import { PERCENT } from "../number-formats";
import { LINE_POINTS, wrappedLines } from "../page";
import { pageHeight } from "../printing";
import { chartRows, curveChart, plottedFor } from "./charts";
import { choiceLists, Front, FRONT_COLUMNS } from "./front";
import { formulasDown } from "./regions";
import { valueFormat } from "./wording";
import { type Curve, rowsOfSweep, Working, type WorkingSetup } from "./working";

/** Marks the sheet as ours, so that its working is not taken for a table of the user's. */
const MARK = "gridprop_what_if";
const MOST_CURVES = 8;
/** Every edit calculates them all. */
const MAX_FORMULAS = 150_000;
const MAX_MULTIPLICATIONS = 100_000_000;
const RANGE_SHARE = 0.9;

const TOP = 4;
const CHART_COLUMNS = 5;
const CHART_COLUMN_WIDTH = 10;
const PRINTED_COLUMNS = FRONT_COLUMNS + 2 * CHART_COLUMNS;
/** Between the charts and the working. */
const SIDE_HEADERS = ["choices", "record's value", "record's result"];
const SIDE = PRINTED_COLUMNS + 1;
const WORKING_WIDTH = 14;
const [TITLE_POINTS, HEADLINE_POINTS] = [32, 22];

const CAUTION =
  "Curves describe the model, not causes. Changing an input in real life may not change the outcome, and a curve can " +
  "pass through combinations that the training rows never had.";

/** None for classes, or for a model that kept too few of its errors. */
function rangeOf(model: Model): RangeChoice | undefined {
  try {
    return chooseRange(model, RANGE_SHARE);
  } catch (error) {
    if (hasCode(error, "invalid-option")) return undefined;
    throw error;
  }
}

/** As many of the first inputs' curves as the limits allow. */
function curvesThatFit(setup: WorkingSetup): Curve[] {
  const { model, left, order } = setup;
  const { end, formulas: row } = new Working(setup);
  const mostRows = end > GRID.columns ? 0 : Math.min(MAX_FORMULAS / (end - left), MAX_MULTIPLICATIONS / row.work);
  let rows = 1;
  const curves = order
    .slice(0, MOST_CURVES)
    .map((index): Curve => ({
      index,
      input: model.preparation.inputs[index],
      sweep: sweepOf(model.preparation.inputs[index]),
    }))
    .filter(({ sweep }) => (rows += rowsOfSweep(sweep)) <= mostRows);
  if (curves.length > 0) return curves;
  const [formulas, multiplications] = [MAX_FORMULAS, MAX_MULTIPLICATIONS].map((limit) => limit.toLocaleString("en"));
  throw new UserError(
    "over-limit",
    `This model is too large for a What if sheet: even one curve would pass the limit of ${formulas} formulas or ` +
      `${multiplications} multiplications. Train a model on fewer columns, or with smaller layers.`,
  );
}

function introduction({ preparation, importance }: Model, { origin }: StartingRecord, curves: number): string {
  const chosen = importance ? "mattered most in the model's test" : "moved that row's prediction most";
  const all = preparation.inputs.length;
  const which = curves < all ? ` The charts are for the ${curves} of the ${counted(all, "input")} that ${chosen}.` : "";
  return (
    `Change the record, and everything follows. It started as ${origin}. Each chart shows the prediction as one input ` +
    `runs over its training range, while the others stay as in the record.${which}`
  );
}

/** Two abreast. Gives the rows that start a new page too, so that none cuts a chart. */
function chartAreas(heights: number[], pageRows: number): { areas: Area[]; pageBreaks: number[]; end: number } {
  const [areas, pageBreaks]: [Area[], number[]] = [[], []];
  let row = TOP;
  for (let first = 0; first < heights.length; first += 2) {
    const band = heights.slice(first, first + 2);
    if (first > 0 && row + Math.max(...band) - (pageBreaks.at(-1) ?? 0) > pageRows) pageBreaks.push(row);
    band.forEach((rows, i) =>
      areas.push({ row, column: FRONT_COLUMNS + i * CHART_COLUMNS, rows, columns: CHART_COLUMNS }),
    );
    row += Math.max(...band);
  }
  return { areas, pageBreaks, end: row };
}

export interface WhatIf {
  plan: SheetPlan;
  /** The inputs that have a curve, by name. */
  curves: string[];
}

export function* whatIfPlan(model: Model, modelSheet: SheetOutline, record: StartingRecord): Task<never, WhatIf> {
  const { inputs } = model.preparation;
  const setup = { model, modelSheet, range: rangeOf(model), left: SIDE + SIDE_HEADERS.length + 1 };
  const curves = curvesThatFit({ ...setup, order: yield* rankedInputs(model, record.values) });
  const order = [...new Set([...curves.map(({ index }) => index), ...inputs.keys()])];
  const working = new Working({ ...setup, order });

  const front = new Front(model, working, TOP);
  const listed = order.map((index) => inputs[index]);
  front.addPrediction(modelSheet, setup.range);
  const cells = front.addRecord(
    listed,
    order.map((index) => record.values[index]),
  );
  const { regions: lists, dropDowns } = choiceLists(listed, cells, { row: 1, column: SIDE });

  const plotted = curves.map((curve) => plottedFor(curve, model, working, setup.range));
  const marks: Region[] = [];
  let markRow = 1;
  const markAreas = curves.map((curve, i): Area | undefined => {
    if (curve.sweep.kind === "bars") return undefined;
    const results = plotted[i].filter(({ isBound }) => !isBound).map(({ column }) => working.ofRecord(column));
    const area = { row: markRow, column: SIDE + 1, rows: results.length, columns: 2 };
    const format = model.target.task === "regression" ? predictionFormat(model.target) : PERCENT;
    marks.push(
      formulasDown(
        area,
        results.map(() => working.recordNumber(curve)),
        "record",
        valueFormat(curve.input),
      ),
      formulasDown({ ...area, column: SIDE + 2 }, results, "record", format),
    );
    markRow += area.rows;
    return area;
  });

  const printedWidths = [...front.columnWidths, ...new Array<number>(2 * CHART_COLUMNS).fill(CHART_COLUMN_WIDTH)];
  const textColumns = FRONT_COLUMNS + CHART_COLUMNS;
  const paragraphs = [introduction(model, record, curves.length), CAUTION].map((text, i) => ({
    row: 1 + i,
    text,
    height: LINE_POINTS * wrappedLines(text, Math.floor(sum(printedWidths.slice(0, textColumns)))) + 3,
  }));
  const rowHeights = [
    { row: 0, height: TITLE_POINTS },
    ...paragraphs.map(({ row, height }) => ({ row, height })),
    ...front.headlineRows.map((row) => ({ row, height: HEADLINE_POINTS })),
  ];
  const extraPoints = sum(rowHeights.map(({ height }) => height - LINE_POINTS));
  const { areas, pageBreaks, end } = chartAreas(
    curves.map((curve, i) => chartRows(curve, plotted[i])),
    (pageHeight(printedWidths) - extraPoints) / LINE_POINTS,
  );
  const values = working.areasOf(curves);
  const charts = curves.map((curve, i): ChartPlan => ({
    ...curveChart(curve, model, plotted[i], values[i], markAreas[i]),
    area: areas[i],
  }));

  const title = { row: 0, column: 0, rows: 1, columns: 1 };
  const regions: Region[] = [
    { area: title, style: "title", content: { values: [["What if"]] } },
    ...paragraphs.map(({ row, text }): Region => ({
      area: { row, column: 0, rows: 1, columns: textColumns },
      style: text === CAUTION ? "verdict" : "paragraph",
      content: { values: [[text]] },
    })),
    {
      area: { row: 0, column: SIDE, rows: 1, columns: SIDE_HEADERS.length },
      style: "tableHeader",
      content: { values: [SIDE_HEADERS] },
    },
    ...lists,
    ...(yield* working.regions(curves, cells, markAreas)),
    ...marks,
    ...front.regions,
  ];
  const plan: SheetPlan = {
    name: "What if",
    regions,
    names: [{ name: MARK, area: title }, ...front.names],
    columnWidths: [...printedWidths, ...new Array<number>(working.end - PRINTED_COLUMNS).fill(WORKING_WIDTH)],
    rowHeights,
    pageBreaks,
    print: { area: { row: 0, column: 0, rows: Math.max(end, front.row), columns: PRINTED_COLUMNS } },
    ...(dropDowns.length > 0 && { dropDowns }),
    charts,
  };
  return { plan, curves: curves.map(({ input }) => input.name) };
}
