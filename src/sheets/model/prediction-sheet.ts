// The prediction sheet: the given columns, then the results, then any working.
import { type CellGrid, GRID, isError } from "../../data/cells";
import type { Column } from "../../data/table";
import { UserError } from "../../errors";
import type { Model } from "../../model/model";
import type { Predictions } from "../../model/predict";
import type { Constant, Content, Region, SheetPlan } from "../plan";
import type { SheetOutline } from "../reading";
import { freeSheetName } from "../sheet-names";
import type { StyleName } from "../styles";
import { fittedWidth, headerRegion } from "../table-plan";
import { type FormulaColumn, multiplicationsInARow } from "./layer-formulas";
import { formulaColumns, resultHeaders } from "./prediction-formulas";

const MAX_PREDICTION_FORMULAS = 500_000;
const MAX_PREDICTION_MULTIPLICATIONS = 100_000_000;
const MAX_PREDICTION_CELLS = 5_000_000;
const FLAGS_WIDTH = 45;

interface SheetColumn {
  header: string;
  width: number;
  style: StyleName;
  numberFormat?: string;
  content: Content;
}

/** In the user's own terms: a class that was a number is a number again. */
export function resultsOf(predictions: Predictions, { target }: Model, row: number): Constant[] {
  const prediction = predictions.prediction(row);
  return [
    target.task !== "regression" && target.numeric ? Number(prediction) : prediction,
    ...predictions.probabilities(row),
  ];
}

/** A column that the model reads is written as it was understood, so that the formulas understand it alike. */
function givenValue(grid: CellGrid, gridRow: number, column: Column, row: number, isInput: boolean): Constant {
  const given = grid.value(gridRow, column.position);
  const asGiven = isError(given) ? given.error : given;
  if (column.role === "ignored") return asGiven;
  if (column.role === "category") {
    const label = column.labels[column.codes[row]] ?? null;
    return isInput && String(asGiven) !== label ? label : asGiven;
  }
  const value = column.values[row];
  if (column.problem || Number.isNaN(value)) return isInput ? null : asGiven;
  return column.boolean ? value === 1 : value;
}

function givenColumns(grid: CellGrid, { table, inputs }: Predictions): SheetColumn[] {
  return table.columns.map((own) => {
    const input = inputs.find(({ position }) => position === own.position);
    const values = Array.from(table.gridRows, (gridRow, row) => givenValue(grid, gridRow, input ?? own, row, !!input));
    const firstNumber = values.findIndex((value) => typeof value === "number");
    const isDate =
      own.role === "date" ||
      (firstNumber >= 0 && grid.numberKind(table.gridRows[firstNumber], own.position) === "date");
    const hasTimes = isDate && values.some((value) => typeof value === "number" && !Number.isInteger(value));
    const numberFormat = isDate ? `yyyy-mm-dd${hasTimes ? " hh:mm:ss" : ""}` : undefined;
    const width = fittedWidth(own.name, [numberFormat ?? "", ...values.slice(0, 200)]);
    return {
      header: own.name,
      width,
      style: "plain",
      numberFormat,
      content: { values: values.map((value) => [value]) },
    };
  });
}

function valueContents(predictions: Predictions, model: Model): Content[] {
  const columns = [...resultHeaders(model), "flags"].map((): Constant[][] => []);
  for (let row = 0; row < predictions.table.rows; row++) {
    const flags =
      predictions
        .flags(row)
        .map((flag) => `${flag}. `)
        .join("") || null;
    [...resultsOf(predictions, model, row), flags].forEach((value, column) => columns[column].push([value]));
  }
  return columns.map((values) => ({ values }));
}

export function predictionPlan(
  grid: CellGrid,
  predictions: Predictions,
  model: Model,
  modelSheet: SheetOutline,
): { live: boolean; plan(takenNames: readonly string[]): SheetPlan } {
  const { table, inputs } = predictions;
  const rawColumns = inputs.map((input) => table.columns.findIndex(({ position }) => position === input.position));
  const { results, working } = formulaColumns(model, modelSheet, rawColumns, table.columns.length);
  if (table.rows >= GRID.rows || table.rows * (table.columns.length + results.length) > MAX_PREDICTION_CELLS) {
    throw new UserError(
      `The predictions would not fit a sheet, whose limits are ${(GRID.rows - 1).toLocaleString("en")} rows and ` +
        `${MAX_PREDICTION_CELLS.toLocaleString("en")} cells. Predict fewer rows, or write a .csv file with gridprop predict.`,
    );
  }
  const formulasInARow = results.length + working.length;
  const live =
    table.rows * formulasInARow <= MAX_PREDICTION_FORMULAS &&
    table.rows * multiplicationsInARow(model.layers) <= MAX_PREDICTION_MULTIPLICATIONS &&
    table.columns.length + formulasInARow <= GRID.columns;
  const filledDown = ({ formula }: FormulaColumn): Content => ({
    formulas: Array.from({ length: table.rows }, (_, row) => [`=${formula(row + 2)}`]),
    filledDown: true,
  });

  const contents = live ? results.map(filledDown) : valueContents(predictions, model);
  const labels = model.target.task === "regression" ? [] : model.target.labels;
  const columns: SheetColumn[] = [
    ...givenColumns(grid, predictions),
    ...results.map(({ header }, i): SheetColumn => {
      const isFlags = i === results.length - 1;
      const width = isFlags ? FLAGS_WIDTH : fittedWidth(header, i === 0 ? labels : []);
      return {
        header,
        width,
        style: "calculated",
        numberFormat: i === 0 || isFlags ? undefined : "0.0000",
        content: contents[i],
      };
    }),
    ...(live ? working : []).map((column): SheetColumn => {
      return {
        header: column.header,
        width: fittedWidth(column.header, []),
        style: "record",
        content: filledDown(column),
      };
    }),
  ];
  const regions = columns.map(({ style, numberFormat, content }, column): Region => {
    return { area: { row: 1, column, rows: table.rows, columns: 1 }, style, numberFormat, content };
  });
  return {
    live,
    plan: (takenNames) => ({
      name: freeSheetName("Predictions", takenNames),
      regions: [headerRegion(columns.map(({ header }) => header)), ...regions],
      names: [],
      columnWidths: columns.map(({ width }) => width),
      frozenRows: 1,
      charts: [],
    }),
  };
}
