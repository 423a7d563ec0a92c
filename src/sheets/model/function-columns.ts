// The columns that call a model's named functions, and what they are expected to show.
import { type CellValue, columnLetters } from "../../core/cells";
import { UserError } from "../../core/errors";
import type { Constant, SheetPlan } from "../../core/sheet/plan";
import { counted, quoted } from "../../core/wording";
import type { UsableColumn } from "../../data/detect/table";
import { DATE_FORMATS, dateStyleOf } from "../../data/parse/date-serial";
import { isMissing } from "../../data/parse/labels";
import { listedColumns } from "../../model/match-columns";
import type { Model } from "../../model/model";
import { type Predictions, valueRead } from "../../model/predict";
import { labelReader, numberReader } from "./cell-formulas";
import { type GivenCells, givenCells, givenHeader } from "./given-cells";
import { type ModelFunctions, MOST_PARAMETERS } from "./model-functions";
import { columnsPlan, givenColumn, predictedWidth, type SheetColumn } from "./prediction-sheet";
import { predictionFormat } from "./report-formats";

const AGREEMENT = 1e-9;
const PROBABILITY_FORMAT = "0.0000";

export interface FunctionColumn {
  /** The function's name. */
  call: string;
  /** As on a Predictions sheet. */
  result: keyof ModelFunctions["calls"];
  numberFormat?: string;
}

export function tooLargeForFunction({ preparation: { inputs } }: Model): UserError {
  const why =
    inputs.length > MOST_PARAMETERS
      ? `uses ${inputs.length} columns, and a function takes ${MOST_PARAMETERS}`
      : "is too large";
  return new UserError("over-limit", `This model can't be one function in Excel, as it ${why}.`, {
    field: "oneColumn",
  });
}

export function functionColumns(
  { target }: Model,
  { calls }: ModelFunctions,
  wanted: { range?: number; withSiblings?: boolean },
): FunctionColumn[] {
  const numberFormat = predictionFormat(target);
  const results: [FunctionColumn["result"], isWanted: boolean, numberFormat?: string][] = [
    ["prediction", true, numberFormat],
    ["probability", !!wanted.withSiblings, PROBABILITY_FORMAT],
    ["low", wanted.range !== undefined, numberFormat],
    ["high", wanted.range !== undefined, numberFormat],
    ["flags", !!wanted.withSiblings],
  ];
  return results.flatMap(([result, isWanted, numberFormat]) => {
    const call = calls[result];
    return call && isWanted ? [{ call, result, numberFormat }] : [];
  });
}

/** The model's columns that have a cell which its function may not read as the table reader did. */
export function misreadColumns(predictions: Predictions, { preparation }: Model): UsableColumn[] {
  return predictions.inputs.filter((column, i) => {
    const [input, { values }] = [preparation.inputs[i], givenCells(predictions, column)];
    // The function takes what it cannot read for a blank, so a mark such as "?" needs no reading.
    const blankIfMissing = (cell: CellValue, row: number): CellValue =>
      valueRead(column, row) === null && isMissing(cell) ? null : cell;
    if (input.role !== "category")
      return numberReader(input, String, values.map(blankIfMissing), { ...column, conventions: input.conventions })
        ?.hasExceptions;
    return labelReader(input, String, values.map(blankIfMissing), column, String)?.hasExceptions;
  });
}

function cellsAsRead(column: UsableColumn, rows: number): GivenCells {
  const values = Array.from({ length: rows }, (_, row) => valueRead(column, row));
  const format = column.role === "date" ? DATE_FORMATS[dateStyleOf(column.values)] : undefined;
  return { values, formats: values.map(() => format) };
}

/** A sheet of the given columns, and after them the `added`. Those that are `misread` hold what they were read as. */
export function functionSheetPlan(
  predictions: Predictions,
  model: Model,
  added: readonly FunctionColumn[],
  misread: readonly UsableColumn[],
): SheetPlan {
  const { columns, rows } = predictions.table;
  const letters = predictions.inputs.map(({ position }) =>
    columnLetters(columns.findIndex((one) => one.position === position)),
  );
  const calling = ({ call, result, numberFormat }: FunctionColumn): SheetColumn => {
    const formulas = Array.from({ length: rows }, (_, row) => [
      `=${call}(${letters.map((letter) => letter + (row + 2))})`,
    ]);
    const runs = [{ rows, style: "calculated" as const, numberFormat, content: { formulas, filledDown: true } }];
    return { header: result, width: predictedWidth(result, model), runs };
  };
  const given = columns.map((column) => {
    const read = misread.find(({ position }) => position === column.position);
    return givenColumn(
      givenHeader(predictions, column),
      read ? cellsAsRead(read, rows) : givenCells(predictions, column),
    );
  });
  return columnsPlan("Predictions", [...given, ...added.map(calling)], [], rows);
}

/**
 * A formula knows fewer spellings than the table reader, and can't see a number's format or a merged cell. So what the
 * cells show is held to what was predicted, and this says where they differ.
 */
export function disagreement(
  expected: readonly Constant[],
  shown: (row: number) => CellValue,
  rowNumber: (row: number) => number,
  misread: readonly string[] = [],
): string | undefined {
  const agrees = (found: CellValue, wanted: Constant): boolean =>
    typeof found === "number" && typeof wanted === "number"
      ? Math.abs(found - wanted) <= AGREEMENT * Math.max(1, Math.abs(wanted))
      : found === wanted;
  const differing = [...expected.keys()].filter((row) => !agrees(shown(row), expected[row]));
  if (differing.length === 0) return undefined;
  const cause =
    misread.length > 0
      ? `A formula may misread some of the text in ${listedColumns(misread.map(quoted))}: retype it as Excel's own dates, numbers or plain labels, or`
      : "Look for merged cells and mixed number formats there, or";
  return (
    `In ${counted(differing.length, "row")}, starting with row ${rowNumber(differing[0])}, the function does not give ` +
    `Gridprop's own prediction. ${cause} use a sheet of predictions, which allows for such cells.`
  );
}

export function rewrittenNote(misread: readonly UsableColumn[]): string | undefined {
  if (misread.length === 0) return undefined;
  const names = listedColumns(misread.map(({ name }) => quoted(name)));
  return `A formula may misread some of the text in ${names}, so the sheet holds what it was read as.`;
}
