// A model's answers for a table's rows, or for rows that are already encoded.
import { sum } from "../core/matrix";
import type { Task } from "../core/task";
import type { Table } from "../data/detect/table";
import { encodeInputs, inputCount } from "../data/prepare/preparation";
import {
  type ClassCoding,
  type Limits,
  outputCount,
  type TargetCoding,
  type TaskKind,
  withinLimits,
} from "../data/prepare/target";
import { likeliestClass, type Outputs, probabilityOf } from "./evaluate/metrics";
import { membersOf } from "./members";
import type { Model } from "./model";

const WORK_BETWEEN_PAUSES = 10_000_000;

/** About how many multiply-adds one row's prediction takes. */
export function rowWork(model: Model): number {
  return sum(membersOf(model).map((member) => member.rowWork));
}

export function rowsBetweenPauses(workOfRow: number): number {
  return Math.max(16, Math.min(8192, Math.ceil(WORK_BETWEEN_PAUSES / workOfRow)));
}

/** The blend's output sums for encoded rows, row after row. It does not pause: give a long table in parts. */
export function outputSums(model: Model, input: Float64Array): Float64Array {
  const inputs = inputCount(model.preparation);
  const total = new Float64Array((input.length / inputs) * outputCount(model.target));
  for (const { share, predict } of membersOf(model)) {
    const sums = predict(input, inputs);
    for (let i = 0; i < total.length; i++) total[i] += share * sums[i];
  }
  return total;
}

/** A standardised number goes back to the user's units. The sums of classes stay as they are. */
export function inTargetUnits(target: TargetCoding, sums: Float64Array): Float64Array {
  return target.task === "regression" ? sums.map((z) => z * target.scale + target.centre) : sums;
}

/** The output activation: the sigmoid for two classes, the softmax for many, and its limits for a number. */
export function activated(target: Limits & { task: TaskKind }, sums: Float64Array, width: number): Float64Array {
  const { task } = target;
  if (task === "regression") return sums.map((amount) => withinLimits(target, amount));
  if (task === "binary") return sums.map((z) => 1 / (1 + Math.exp(-z)));
  const probabilities = new Float64Array(sums.length);
  for (let start = 0; start < sums.length; start += width) {
    let [largest, total] = [-Infinity, 0];
    for (let i = start; i < start + width; i++) largest = Math.max(largest, sums[i]);
    for (let i = start; i < start + width; i++) total += probabilities[i] = Math.exp(sums[i] - largest);
    for (let i = start; i < start + width; i++) probabilities[i] /= total;
  }
  return probabilities;
}

/** Probabilities, or numbers in the user's units. */
export function* outputsOfEncoded(model: Model, input: Float64Array): Task<never, Outputs> {
  const { target } = model;
  const [inputs, width] = [inputCount(model.preparation), outputCount(target)];
  const values = new Float64Array((input.length / inputs) * width);
  const step = rowsBetweenPauses(rowWork(model));
  for (let row = 0; row * inputs < input.length; row += step) {
    const sums = outputSums(model, input.subarray(row * inputs, (row + step) * inputs));
    values.set(activated(target, inTargetUnits(target, sums), width), row * width);
    yield;
  }
  return { width, values };
}

export function encoded(
  { preparation }: Pick<Model, "preparation">,
  columns: Table["columns"],
  rows: Uint32Array,
): Task<never, Float64Array> {
  return encodeInputs(preparation, columns, rows, new Float64Array(rows.length * inputCount(preparation)));
}

/** Encodes a few rows at a time, so that memory does not grow with rows × inputs. */
export function* outputsOf(model: Model, columns: Table["columns"], rows: Uint32Array): Task<never, Outputs> {
  const width = outputCount(model.target);
  const values = new Float64Array(rows.length * width);
  const step = rowsBetweenPauses(rowWork(model));
  for (let start = 0; start < rows.length; start += step) {
    const input = yield* encoded(model, columns, rows.subarray(start, start + step));
    values.set((yield* outputsOfEncoded(model, input)).values, start * width);
  }
  return { values, width };
}

/** Of two classes, the positive one is predicted when its probability reaches the threshold. */
export type DecisionRule = Required<Pick<ClassCoding, "positive" | "threshold">>;

export function decisionRuleOf({ positive = 1, threshold = 0.5 }: Partial<DecisionRule>): DecisionRule {
  return { positive, threshold };
}

/** The index of the class that the threshold picks or, of many, of the one with the greatest probability × weight. */
export function predictedClass(target: ClassCoding, outputs: Outputs, row: number): number {
  const { values, width } = outputs;
  if (width === 1) {
    const { positive, threshold } = decisionRuleOf(target);
    return probabilityOf(outputs, row, positive) >= threshold ? positive : 1 - positive;
  }
  if (!target.classWeights) return likeliestClass(outputs, row);
  return likeliestClass({ width, values: target.classWeights.map((weight, i) => weight * values[row * width + i]) }, 0);
}
