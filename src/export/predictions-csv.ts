import { format } from "numfmt";
import { type CellGrid, isError } from "../core/cells";
import type { Constant } from "../core/sheet/plan";
import { isoText, withDateAsText } from "../data/parse/date-serial";
import { readNumber } from "../data/parse/number-text";
import type { Model } from "../model/model";
import type { Predictions } from "../model/predict";
import { givenHeader } from "../sheets/model/given-cells";
import { RANGE_HEADERS, resultHeaders } from "../sheets/model/prediction-formulas";
import { reasonHeaders, reasonWriter } from "../sheets/model/reason-text";
import { csvBytes } from "./csv";

/** As its format shows it, unless that hides digits: 00501 and 4.5%, but 0.04512 where the cell shows 4.5%. */
function shownInFull(value: number, pattern: string | undefined): Constant {
  if (pattern === undefined || pattern === "General") return value;
  const shown = format(pattern, value, { throws: false, nbsp: false }).trim();
  const read = readNumber(shown)?.point;
  if (read !== undefined) return read === value ? shown : value;
  if (/^\d+:\d\d(:\d\d)?( [AP]M)?$/.test(shown) && value >= 0 && value < 1) return isoText(value, "time");
  const isCode = Number.isSafeInteger(value) && value > 0 && Number(shown.replace(/\D/g, "")) === value;
  return isCode ? shown : value;
}

function asGiven(grid: CellGrid, row: number, column: number): Constant {
  const value = grid.value(row, column);
  if (isError(value)) return value.error;
  if (typeof value !== "number") return value;
  // The commonest date format follows the reader's region, which a text file cannot.
  return grid.numberKind(row, column) === "date"
    ? isoText(value)
    : shownInFull(value, grid.numberFormat?.(row, column));
}

/** One row for each data row, in order: the given columns, `prediction`, then any probabilities, range and reasons. */
export function predictionsCsv(predictions: Predictions, model: Model): Uint8Array {
  const { columns, gridRows } = predictions.table;
  const { grid } = predictions.layout;
  const { dates } = model.target;
  const [reasons, reasonsOf] = [reasonHeaders(predictions.reasons?.count), reasonWriter(predictions, model)];
  const padded = (texts: string[]): Constant[] => reasons.map((_, i) => texts[i] ?? null);
  const headers = [...resultHeaders(model), ...(predictions.range ? RANGE_HEADERS : []), ...reasons];
  const results = (row: number): Constant[] => [
    withDateAsText(predictions.prediction(row), dates),
    ...predictions.probabilities(row),
    ...predictions.bounds(row).map((end) => withDateAsText(end, dates)),
    ...padded(reasonsOf(row)),
  ];
  return csvBytes(gridRows.length + 1, (line) =>
    line === 0
      ? [...columns.map((column) => givenHeader(predictions, column)), ...headers]
      : [...columns.map(({ position }) => asGiven(grid, gridRows[line - 1], position)), ...results(line - 1)],
  );
}
