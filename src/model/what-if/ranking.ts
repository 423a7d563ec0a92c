// Which inputs most deserve a curve.
import { extent, indices, thinned } from "../../core/statistics";
import type { Task } from "../../core/task";
import type { UsableColumn } from "../../data/detect/table";
import type { Input } from "../../data/prepare/preparation";
import type { Model } from "../model";
import { encoded, outputsOfEncoded } from "../outputs";
import { type RecordValue, sweepOf } from "./sweep";

/** Enough of a line's points to tell how far it moves. */
const POINTS_TRIED = 5;

/** The values as a table's column for this input. */
export function columnHolding(input: Input, values: readonly RecordValue[]): UsableColumn {
  const { name, conventions } = input;
  if (input.role !== "category") {
    const numbers = Float64Array.from(values, (value) => Number(value ?? NaN));
    return { name, position: 0, conventions, role: input.role, values: numbers, boolean: false };
  }
  const codes = Int32Array.from(values, (value, row) => (value === null ? -1 : row));
  return { name, position: 0, conventions, role: "category", labels: values.map(String), codes };
}

function valuesToTry(input: Input): RecordValue[] {
  const { kind, values } = sweepOf(input);
  if (kind === "bars") return values;
  return [...thinned(indices(values.length - 1), POINTS_TRIED - 1), values.length - 1].map((i) => values[i]);
}

/** For each input, the most that its curve moves the record's prediction, or any one of its probabilities. */
function* movements(model: Model, record: readonly RecordValue[]): Task<never, number[]> {
  const { inputs } = model.preparation;
  const inOrder = { ...model.preparation, inputs: inputs.map((input, index) => ({ ...input, index })) };
  const moves: number[] = [];
  for (const [i, input] of inputs.entries()) {
    const tried = valuesToTry(input);
    const columns = inputs.map((one, k) => columnHolding(one, k === i ? tried : tried.map(() => record[k])));
    const rows = yield* encoded({ preparation: inOrder }, columns, indices(tried.length));
    const { values, width } = yield* outputsOfEncoded(model, rows);
    const ends = Array.from({ length: width }, (_, output) =>
      extent(tried.map((_, row) => values[row * width + output])),
    );
    moves.push(Math.max(...ends.map(([low, high]) => high - low)));
  }
  return moves;
}

/** Indexes into the preparation's inputs: by the model's importances if it has them, and else by their curves. */
export function* rankedInputs(model: Model, record: readonly RecordValue[]): Task<never, number[]> {
  const scores = model.importance ?? (yield* movements(model, record));
  return [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
}
