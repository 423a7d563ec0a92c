// The prediction sheet: the given columns, then the results, then any working.
import { format } from "numfmt";
import { GRID, isError } from "../../core/cells";
import { UserError } from "../../core/errors";
import { sum } from "../../core/matrix";
import type { Constant, Content, Region, SheetPlan } from "../../core/sheet/plan";
import type { SheetOutline } from "../../core/sheet/reading";
import type { StyleName } from "../../core/sheet/styles";
import { indices } from "../../core/statistics";
import { rowNumber } from "../../data/detect/row-numbers";
import type { Model } from "../../model/model";
import type { PredictionOptions, Predictions } from "../../model/predict";
import { tablePrint } from "../printing";
import { freeSheetName } from "../sheet-names";
import { fittedWidth, headerRegion } from "../table-plan";
import type { FormulaColumn } from "./formula-columns";
import { type GivenCells, givenCells, givenHeader, isErrorLiteral } from "./given-cells";
import { withHorizonChart } from "./horizon-chart";
import { formulaColumns, RANGE_HEADERS, resultHeaders } from "./prediction-formulas";
import { reasonColumnCounts, reasonColumns, withAboutReasons } from "./reason-columns";
import { predictionFormat } from "./report-formats";

const MAX_PREDICTION_FORMULAS = 500_000;
const MAX_PREDICTION_MULTIPLICATIONS = 200_000_000;
const MAX_PREDICTION_CELLS = 5_000_000;
const FLAGS_WIDTH = 45;
const EMPTY_FLAGS_WIDTH = 14;
const SOURCE_ROW = "source row";
const CHART_WIDTH = 70;
const SAMPLED_ROWS = 200;

export interface SheetColumn {
  header: string;
  width: number;
  /** From the top down. */
  runs: (Omit<Region, "area"> & { rows: number })[];
}

export function assertFitsSheet(
  model: Model,
  rows: number,
  givenColumns: number,
  { range, reasons }: PredictionOptions = {},
): void {
  const added = (range ? RANGE_HEADERS.length : 0) + reasonColumnCounts(model, reasons).all;
  const columns = givenColumns + resultHeaders(model).length + 1 + added;
  if (rows < GRID.rows && rows * columns <= MAX_PREDICTION_CELLS) return;
  throw new UserError(
    "over-limit",
    `The predictions would not fit a sheet, whose limits are ${(GRID.rows - 1).toLocaleString("en")} rows and ` +
      `${MAX_PREDICTION_CELLS.toLocaleString("en")} cells. Predict fewer rows${reasons ? ", ask for fewer reasons" : ""}, or write them to a .csv file.`,
  );
}

/** Wide enough for the first rows, and for the longest numbers further down, which would otherwise show as ####. */
function givenWidth(header: string, { values, formats }: GivenCells): number {
  const extremes = new Map<string | undefined, [number, number]>();
  values.forEach((value, row) => {
    if (typeof value !== "number") return;
    const [low, high] = extremes.get(formats[row]) ?? [value, value];
    extremes.set(formats[row], [Math.min(low, value), Math.max(high, value)]);
  });
  const shown = (value: unknown, pattern = "General"): Constant =>
    typeof value === "number" ? format(pattern, value, { throws: false }) : typeof value === "string" ? value : null;
  const longest = [...extremes].flatMap(([pattern, ends]) => ends.map((end) => shown(end, pattern)));
  return fittedWidth(header, [
    ...longest,
    ...values.slice(0, SAMPLED_ROWS).map((value, row) => shown(value, formats[row])),
  ]);
}

/** A region has one format, and holds either values or formulas. An error can be written only as a formula. */
export function givenColumn(header: string, cells: GivenCells, style: StyleName = "plain"): SheetColumn {
  const { values, formats } = cells;
  const runs: SheetColumn["runs"] = [];
  for (let first = 0, end = 1; first < values.length; first = end++) {
    const hasErrors = isErrorLiteral(values[first]);
    const continues = (row: number): boolean =>
      isErrorLiteral(values[row]) === hasErrors &&
      (formats[row] === formats[first] || (values[row] === null && formats[row] === undefined));
    while (end < values.length && continues(end)) end++;
    const some = values.slice(first, end).map((value) => (isError(value) ? value.error : value));
    const content: Content = hasErrors
      ? { formulas: some.map((error) => [`=${error}`]) }
      : { values: some.map((value) => [value]) };
    runs.push({ rows: some.length, style, numberFormat: formats[first], content });
  }
  return { header, width: givenWidth(header, cells), runs };
}

function valueContents(predictions: Predictions, results: readonly FormulaColumn[]): Content[] {
  const columns = results.map((): Constant[][] => []);
  for (let row = 0; row < predictions.table.rows; row++) {
    const flags = predictions.flags(row).map((flag) => `${flag}. `);
    const values = [
      predictions.prediction(row),
      ...predictions.probabilities(row),
      flags.join("") || null,
      ...predictions.bounds(row),
    ];
    values.forEach((value, column) => columns[column].push([value]));
  }
  return columns.map((values) => ({ values }));
}

/** Narrow if the first rows have no flag, so as not to push what follows off the screen. */
function flagsWidth({ table, flags, range, reasons, isExcerpt }: Predictions): number {
  const isFlagged = indices(Math.min(table.rows, SAMPLED_ROWS)).some((row) => flags(row).length > 0);
  return (range || reasons || isExcerpt) && !isFlagged ? EMPTY_FLAGS_WIDTH : FLAGS_WIDTH;
}

export function predictedWidth(header: string, { target }: Model): number {
  const pattern = predictionFormat(target);
  // An amount's pattern is shorter than the amount, which needs room to stray past the training range too.
  const widest = target.dates ? pattern : pattern && `-000,${pattern}`;
  return fittedWidth(header, [widest ?? "", ...(target.task === "regression" ? [] : target.labels)]);
}

/** The working is left off the paper. */
export function columnsPlan(name: string, printed: SheetColumn[], working: SheetColumn[], rows: number): SheetPlan {
  const columns = [...printed, ...working];
  const regions = columns.flatMap(({ runs }, column) => {
    let row = 1;
    return runs.map(({ rows: count, ...run }): Region => {
      row += count;
      return { ...run, area: { row: row - count, column, rows: count, columns: 1 } };
    });
  });
  const widths = columns.map(({ width }) => width);
  const area = { row: 0, column: 0, rows: rows + 1, columns: printed.length };
  return {
    name,
    regions: [headerRegion(columns.map(({ header }) => header)), ...regions],
    names: [],
    columnWidths: widths,
    print: { ...tablePrint(widths.slice(0, printed.length), 0), area },
    frozenRows: 1,
    charts: [],
  };
}

/** Even among values, one of two classes follows the model's threshold, as that takes one short formula. */
export function followsThreshold({ target }: Model, rows: number): boolean {
  return target.task === "binary" && rows <= MAX_PREDICTION_FORMULAS;
}

export function predictionPlan(
  predictions: Predictions,
  model: Model,
  modelSheet: SheetOutline,
): { live: boolean; plan(takenNames: readonly string[]): SheetPlan } {
  const { table, inputs, range, isExcerpt, isHorizon } = predictions;
  // The column after the results holds the row numbers of an excerpt, or the chart of a horizon.
  const extra = Number(isExcerpt || !!isHorizon);
  const { rows } = table;
  const given = table.columns.map((column) => givenCells(predictions, column));
  const givenInputs = inputs.map((read) => {
    const sheetColumn = table.columns.findIndex(({ position }) => position === read.position);
    return { sheetColumn, cells: given[sheetColumn].values, read };
  });
  const forReasons = reasonColumnCounts(model, predictions.reasons?.count);
  const { results, working, work } = formulaColumns(model, modelSheet, givenInputs, table.columns.length, {
    range,
    gap: forReasons.shown + extra,
  });
  const formulasInARow = results.length + working.length;
  const rareLabels = sum(model.preparation.inputs.map((input) => ("labels" in input && input.rareLabels?.length) || 0));
  const live =
    rows * (formulasInARow + forReasons.formulas) <= MAX_PREDICTION_FORMULAS &&
    rows * (work + rareLabels) <= MAX_PREDICTION_MULTIPLICATIONS &&
    table.columns.length + formulasInARow + forReasons.all <= GRID.columns;
  const formulasOf = ({ formula, differsByRow }: FormulaColumn): Content => ({
    formulas: Array.from({ length: rows }, (_, row) => [`=${formula(row + 2)}`]),
    filledDown: !differsByRow,
  });
  const whole = (style: StyleName, content: Content, numberFormat?: string): SheetColumn["runs"] => [
    { rows, style, numberFormat, content },
  ];

  const contents = live ? results.map(formulasOf) : valueContents(predictions, results);
  const { target } = model;
  if (followsThreshold(model, rows)) contents[0] = formulasOf(results[0]);
  const predictedFormat = predictionFormat(target);
  const firstReason = table.columns.length + results.length;
  const reasons = reasonColumns(predictions, model, {
    inputs: givenInputs.map(({ sheetColumn }) => ({ sheetColumn, cells: given[sheetColumn] })),
    livePrediction: live ? table.columns.length : undefined,
    firstCheck: firstReason + forReasons.shown + extra + (live ? working.length : 0),
  });
  const printed: SheetColumn[] = [
    ...table.columns.map((column, i) => givenColumn(givenHeader(predictions, column), given[i])),
    ...results.map(({ header }, i): SheetColumn => {
      const flagsAt = resultHeaders(model).length;
      const isPredicted = i === 0 || i > flagsAt;
      const width =
        i === flagsAt ? flagsWidth(predictions) : isPredicted ? predictedWidth(header, model) : fittedWidth(header, []);
      const numberFormat = isPredicted ? predictedFormat : i === flagsAt ? undefined : "0.0000";
      return { header, width, runs: whole("calculated", contents[i], numberFormat) };
    }),
    ...reasons.shown.map((column) => ({ ...column, runs: whole("calculated", formulasOf(column)) })),
  ];
  if (isExcerpt) {
    const values = Array.from(indices(rows), (row) => [rowNumber(table, row)]);
    printed.push({ header: SOURCE_ROW, width: fittedWidth(SOURCE_ROW, []), runs: whole("record", { values }) });
  }
  if (isHorizon) printed.push({ header: "chart", width: CHART_WIDTH, runs: [] });
  const unprinted = [
    ...[...(live ? working : []), ...reasons.checks].map((column) => {
      return {
        header: column.header,
        width: fittedWidth(column.header, []),
        runs: whole("record", formulasOf(column)),
      };
    }),
    ...reasons.kept.map(({ header, cells }) => givenColumn(header, cells, "record")),
  ];
  const plan = columnsPlan(
    predictions.isRanked ? "Ranked list" : isExcerpt ? "Filled blanks" : isHorizon ? "Forecast" : "Predictions",
    printed,
    unprinted,
    rows,
  );
  const charted = isHorizon ? withHorizonChart(plan, predictions, model, printed) : plan;
  const described = withAboutReasons(charted, predictions, model, firstReason + forReasons.shown - 1);
  // So that the pane never takes this sheet for a table of the user's.
  const marker = { name: "gridprop_predictions", area: { row: 0, column: 0, rows: 1, columns: 1 } };
  return {
    live,
    plan: (takenNames) => ({
      ...described,
      names: [...described.names, marker],
      name: freeSheetName(plan.name, takenNames),
    }),
  };
}
