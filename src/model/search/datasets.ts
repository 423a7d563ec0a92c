// From some of a table's rows to encoded rows, with all that is learned on the way taken from those rows alone.
import type { Table } from "../../data/detect/table";
import { withGaps } from "../../data/prepare/gaps";
import {
  encodeInputs,
  inputCount,
  inputWidth,
  learnPreparation,
  type Preparation,
  withTimeInputs,
} from "../../data/prepare/preparation";
import {
  encodeTarget,
  learnCoding,
  outputCount,
  type Target,
  type TargetCoding,
  withinReach,
} from "../../data/prepare/target";
import { selectTransforms } from "../../data/prepare/transform-selection";
import type { Dataset, DataShape, InputRange } from "../estimators/estimator";
import type { Model, Settings } from "../model";
import { classCounts } from "../validation/class-counts";
import type { Step } from "./progress";

const ROWS_BETWEEN_PAUSES = 5000;

export interface LearningProblem {
  table: Table;
  targetIndex: number;
  target: Target;
  settings: Settings;
  from?: Model;
  timeColumn?: number;
}

export type Encoding = Pick<Model, "preparation" | "target">;

export interface EncodedRows extends Encoding {
  data: Dataset;
}

function* preparationFor(problem: LearningProblem, rows: Uint32Array, transform: boolean): Step<Preparation> {
  const { table, targetIndex, target, timeColumn } = problem;
  let preparation = yield* learnPreparation(table, targetIndex, rows, "standard", target);
  if (transform) {
    const unskewed = yield* learnPreparation(table, targetIndex, rows, "unskewed", target);
    preparation = yield* selectTransforms(table, target, unskewed, preparation, rows);
  }
  preparation = yield* withGaps(preparation, table, target, rows);
  return yield* withTimeInputs(preparation, table, rows, timeColumn);
}

/** Class weights are no part of the loss, which would bend the probabilities. They only move the choice of class. */
function codingFor({ target, settings: { classWeights }, from }: LearningProblem, rows: Uint32Array): TargetCoding {
  const coding = from?.target ?? learnCoding(target, rows);
  if (from && coding.task === "regression") return withinReach(coding, target, rows);
  if (coding.task !== "multiclass" || !classWeights) return coding;
  const balanced = (count: number): number => rows.length / coding.labels.length / Math.max(count, 1);
  return {
    ...coding,
    classWeights: classWeights === "balanced" ? classCounts(target, rows).map(balanced) : classWeights,
  };
}

export function* learnEncoding(problem: LearningProblem, rows: Uint32Array, transform: boolean): Step<Encoding> {
  const preparation = problem.from?.preparation ?? (yield* preparationFor(problem, rows, transform));
  return { preparation, target: codingFor(problem, rows) };
}

export function shapeOfRows({ preparation, target }: Encoding, rows: number): DataShape {
  const categories: InputRange[] = [];
  let first = 0;
  for (const input of preparation.inputs) {
    if (input.role === "category" && !input.isText) categories.push({ first, count: inputWidth(input) });
    first += inputWidth(input);
  }
  return { task: target.task, rows, inputs: inputCount(preparation), outputs: outputCount(target), categories };
}

export function* encodeRows(problem: LearningProblem, encoding: Encoding, rows: Uint32Array): Step<EncodedRows> {
  const shape = shapeOfRows(encoding, rows.length);
  const into = new Float32Array(rows.length * shape.inputs);
  const input = yield* encodeInputs(encoding.preparation, problem.table.columns, rows, into);
  const target = new Float32Array(rows.length * shape.outputs);
  for (let start = 0; start < rows.length; start += ROWS_BETWEEN_PAUSES) {
    const some = rows.subarray(start, start + ROWS_BETWEEN_PAUSES);
    target.set(encodeTarget(encoding.target, problem.target, some), start * shape.outputs);
    yield;
  }
  return { ...encoding, data: { ...shape, input, target } };
}
