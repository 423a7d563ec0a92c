import type { CellGrid } from "../../core/cells";
import { UserError } from "../../core/errors";
import { isoText, withDateAsText } from "../../data/parse/date-serial";
import { predictionsCsv } from "../../export/predictions-csv";
import { chooseRange } from "../../model/decision/ranges";
import { withThreshold } from "../../model/decision/threshold";
import { assertExplainable } from "../../model/explain/explain";
import type { Model } from "../../model/model";
import { assertHasInputs, type PredictionOptions, type Predictions, predictTable } from "../../model/predict";
import { HORIZON_SOURCE, horizonGrid } from "../../model/series/horizon";
import { reasonWriter } from "../../sheets/model/reason-text";
import { systemRunner } from "../../workers/system";
import {
  addOneColumnWithModel,
  addPredictionsWithModel,
  type Explain,
  findModel,
  predictionNotes,
  withReasons,
} from "../model";
import { explanationOf, type RowExplanation, typicalOf, type TypicalRow } from "./explanations";
import { type FileInput, isKeyed, isRows, type Listeners, type Note, notesFor, type TableInput } from "./input";
import { judgementNotes, readGrid, type ReadingOptions, tableOptionsOf } from "./table-input";
import { openWorkbook } from "./workbook-input";

export interface PredictOptions extends ReadingOptions, Listeners {
  /** The model to use, in a workbook with several. */
  modelSheet?: string;
  /** Of the result's bytes: values in a .csv, which is the default, or live formulas in an .xlsx. */
  format?: "csv" | "xlsx";
  /** In an .xlsx: one column that calls the model's named function, which needs LAMBDA, in place of the working. */
  oneColumn?: boolean;
  /** For a series, in place of the data: how many steps to forecast after its last row. */
  horizon?: number;
  /** For two classes: the probability from which the class to act on is predicted, in place of the model's own. */
  threshold?: number;
  /** For a number: adds `low` and `high`, which are to hold this share of new rows, such as 0.9. */
  range?: number;
  /** Puts the rows in order: the likeliest of the class to act on first, or the largest number. */
  ranked?: boolean;
  /** Adds `reason 1` to `reason K`: the K columns that moved each row's prediction most. */
  reasons?: number;
  /** Ends the search for reasons, with a "stopped" error. */
  signal?: AbortSignal;
}

export interface PredictedRow {
  /** Its place from 0 in the given array, or among the file's rows. Blank rows and totals get no prediction. */
  index: number;
  /** With `horizon`: the step's time. A date is ISO text. */
  time?: string | number;
  /** A date is ISO text. */
  prediction: string | number | boolean;
  /** By class. Empty when a number is predicted. */
  probabilities: Record<string, number>;
  /** With `range`. */
  low?: string | number;
  high?: string | number;
  /** With `reasons`: that many at most, the largest first. They describe the model, not causes. */
  reasons?: string[];
  explanation?: RowExplanation;
  /** Unseen categories and values far out of range, in words. */
  flags: string[];
}

export interface PredictResult {
  readonly rows: PredictedRow[];
  /** With `reasons`. */
  typical?: TypicalRow;
  bytes: Uint8Array;
  notes: Note[];
}

type Written = { bytes: Uint8Array; predictions: Predictions; live?: boolean; notes?: string[] };

function predictionOptionsOf(options: PredictOptions): PredictionOptions {
  return {
    ...tableOptionsOf(options),
    range: options.range,
    reasons: options.reasons,
    ranked: options.ranked,
    isHorizon: options.horizon !== undefined,
  };
}

function explainOnEveryCore({ signal, onProgress }: PredictOptions): Explain {
  return (job) =>
    systemRunner.run("explanation", job, {
      signal,
      onProgress: ({ fraction, message }) => onProgress?.(`${Math.round(100 * fraction)}% ${message}`),
    });
}

async function asCsv(grid: CellGrid, model: Model, options: PredictOptions): Promise<Written> {
  const plain = predictTable(grid, model, predictionOptionsOf(options));
  const predictions = await withReasons(plain, model, options.reasons, explainOnEveryCore(options));
  return { bytes: predictionsCsv(predictions, model), predictions };
}

async function asWorkbook(grid: CellGrid, model: Model, options: PredictOptions): Promise<Written> {
  const { createEmbeddedWorkbook } = await import("../../hosts/embedded/embedded-workbook");
  const workbook = await createEmbeddedWorkbook();
  const add = options.oneColumn ? addOneColumnWithModel : addPredictionsWithModel;
  const summary = await add(workbook, model, grid, predictionOptionsOf(options), explainOnEveryCore(options));
  options.onProgress?.("Calculating the formulas…");
  return { ...summary, bytes: await workbook.toXlsx() };
}

function rowsOf(predictions: Predictions, model: Model, firstIndex: number): PredictedRow[] {
  const [{ target }, { reasons }] = [model, predictions];
  const reasonsOf = reasonWriter(predictions, model);
  const [time] = predictions.inputs;
  const times = predictions.table.source === HORIZON_SOURCE && time.role !== "category" && time.values;
  const labels = "labels" in target ? target.labels : [];
  return Array.from(predictions.table.gridRows, (gridRow, row) => {
    const [low, high] = predictions.bounds(row).map((end) => withDateAsText(end, target.dates));
    return {
      index: firstIndex + gridRow,
      ...(times && { time: time.role === "date" ? isoText(times[row]) : times[row] }),
      prediction: withDateAsText(predictions.prediction(row), target.dates),
      ...(predictions.range && { low, high }),
      probabilities: Object.fromEntries(predictions.probabilities(row).map((share, i) => [labels[i], share])),
      ...(reasons && { reasons: reasonsOf(row), explanation: explanationOf(predictions, reasons, model, row) }),
      flags: predictions.flags(row),
    };
  });
}

export async function predict(
  file: FileInput,
  data: TableInput | undefined,
  options: PredictOptions = {},
): Promise<PredictResult> {
  const { format = "csv", modelSheet, horizon } = options;
  if (!data === (horizon === undefined))
    throw new UserError("invalid-option", "Give either a table to predict or, for a series, `horizon`.");
  if (format !== "csv" && format !== "xlsx") throw new UserError("invalid-option", '`format` must be "csv" or "xlsx".');
  if (options.oneColumn && options.ranked)
    throw new UserError("invalid-option", "`oneColumn` cannot be used with `ranked`.");
  if (options.oneColumn && (format !== "xlsx" || options.reasons !== undefined))
    throw new UserError("invalid-option", "One column of formulas needs an .xlsx file, and has no reasons.");
  const notes = notesFor(options);
  const saved = await findModel(await openWorkbook(file, "the model"), modelSheet);
  const model = options.threshold === undefined ? saved : withThreshold(saved, options.threshold);
  // Options that the model cannot meet are refused before a long table is read.
  if (options.range !== undefined) chooseRange(model, options.range);
  if (options.reasons !== undefined) assertExplainable(model, options.reasons);
  const grid = data
    ? await readGrid(data, options, notes, (rows) => assertHasInputs(rows, model, tableOptionsOf(options)))
    : horizonGrid(model.preparation, horizon as number);
  const {
    bytes,
    predictions,
    live,
    notes: more = [],
  } = await (format === "csv" ? asCsv : asWorkbook)(grid, model, options);
  notes.add(
    ...judgementNotes(predictions.table),
    ...[...predictionNotes(predictions, model, live), ...more].map((message) => ({
      message,
    })),
  );
  let rows: PredictedRow[] | undefined;
  return {
    // Made when asked for, as they take more memory than the file.
    get rows() {
      return (rows ??= rowsOf(predictions, model, !data || (isRows(data) && isKeyed(data)) ? -1 : grid.origin.row));
    },
    ...(predictions.reasons && { typical: typicalOf(predictions, predictions.reasons, model) }),
    bytes,
    notes: notes.all,
  };
}
