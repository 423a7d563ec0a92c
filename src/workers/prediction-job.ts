// A Predictions sheet, planned on a Worker.
import type { Constant, SheetPlan } from "../core/sheet/plan";
import type { Task, Workers } from "../core/task";
import type { Judgement } from "../data/detect/judgements";
import { type PackedGrid, unpackGrid } from "../data/detect/packed-grid";
import { explainTable, type ExplanationProgress } from "../model/explain/explain";
import type { Model } from "../model/model";
import { type PredictionOptions, predictTable } from "../model/predict";
import { misreadColumns } from "../sheets/model/function-columns";
import { predictionNotes, resultNotes } from "../sheets/model/prediction-notes";
import { assertFitsSheet, predictionPlan } from "../sheets/model/prediction-sheet";
import { inPieces, type PlanPiece } from "./plan-pieces";

export interface PredictionJob {
  grid: PackedGrid;
  model: Model;
  options?: PredictionOptions;
  modelSheet: Parameters<typeof predictionPlan>[2];
}

export interface PlannedPredictions {
  /** Its regions have no rows until the pieces are put in. */
  plan: SheetPlan;
  live: boolean;
  /** What to tell the user. */
  notes: string[];
  /** Whether the notes say that the columns were matched in a doubtful way. */
  isDoubtful: boolean;
  judgements: readonly Judgement[];
}

export function* planPredictions(
  { grid, model, options, modelSheet }: PredictionJob,
  workers?: Workers,
): Task<ExplanationProgress | PlanPiece, PlannedPredictions> {
  const predictions = predictTable(unpackGrid(grid), model, options, (rows, columns) =>
    assertFitsSheet(model, rows, columns, options),
  );
  if (options?.reasons) {
    const explanation = yield* explainTable({ model, inputs: predictions.inputs }, workers);
    predictions.reasons = { ...explanation, count: options.reasons };
  }
  const { live, plan: planFor } = predictionPlan(predictions, model, modelSheet);
  const plan = yield* inPieces(planFor([]));
  const { notes, table } = predictions;
  return {
    plan,
    live,
    notes: predictionNotes(predictions, model, live),
    isDoubtful: notes.length > 0,
    judgements: table.judgements ?? [],
  };
}

/** Rows and columns are the sheet's, from 0. */
export interface ScoredTable extends Pick<PlannedPredictions, "notes" | "isDoubtful" | "judgements"> {
  headers: string[];
  headerRow?: number;
  rows: Uint32Array;
  /** Where each of the model's columns is. */
  inputs: number[];
  /** Each row's prediction. */
  expected: Constant[];
  /** The columns with text that a formula would read otherwise. */
  misread: string[];
}

/** Finds the model's columns in a table that is to be scored where it stands. */
export async function scoreTable({ grid, model, options }: Omit<PredictionJob, "modelSheet">): Promise<ScoredTable> {
  const cells = unpackGrid(grid);
  const predictions = predictTable(cells, model, options);
  const [{ table, layout, inputs }, { origin }] = [predictions, cells];
  return {
    headers: table.columns.map(({ name }) => name),
    headerRow: layout.headerRow === undefined ? undefined : origin.row + layout.headerRow,
    rows: table.gridRows.map((row) => origin.row + row),
    inputs: inputs.map(({ position }) => origin.column + position),
    expected: Array.from({ length: table.rows }, (_, row) => predictions.prediction(row)),
    misread: misreadColumns(predictions, model).map(({ name }) => name),
    notes: resultNotes(predictions, model, false),
    isDoubtful: predictions.notes.length > 0,
    judgements: table.judgements ?? [],
  };
}
