import { type CellGrid, isError } from "../data/cells";
import type { Model } from "../model/model";
import type { Predictions } from "../model/predict";
import { resultHeaders } from "../sheets/model/prediction-formulas";
import { resultsOf } from "../sheets/model/prediction-sheet";
import type { Constant } from "../sheets/plan";
import { csvBytes } from "./csv";

const SERIAL_OF_1970 = 25_569;
const SECONDS_IN_A_DAY = 86_400;

function isoDate(serial: number): string {
  const moment = new Date(1000 * Math.round((serial - SERIAL_OF_1970) * SECONDS_IN_A_DAY)).toISOString();
  if (serial < 1) return moment.slice(11, 19);
  return Number.isInteger(serial) ? moment.slice(0, 10) : moment.slice(0, 19).replace("T", " ");
}

function asGiven(grid: CellGrid, row: number, column: number): Constant {
  const value = grid.value(row, column);
  if (isError(value)) return value.error;
  return typeof value === "number" && grid.numberKind(row, column) === "date" ? isoDate(value) : value;
}

/** One row for each data row, in order: the given columns, `prediction`, then any probabilities. */
export function predictionsCsv(grid: CellGrid, predictions: Predictions, model: Model): Uint8Array {
  const { columns, gridRows } = predictions.table;
  return csvBytes(gridRows.length + 1, (line) =>
    line === 0
      ? [...columns.map(({ name }) => name), ...resultHeaders(model)]
      : [
          ...columns.map(({ position }) => asGiven(grid, gridRows[line - 1], position)),
          ...resultsOf(predictions, model, line - 1),
        ],
  );
}
