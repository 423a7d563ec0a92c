// The column to predict: what kind of task it sets, and how it turns into numbers and back.
import { UserError } from "../../core/errors";
import { deviation, distinctValues, extent, mean } from "../../core/statistics";
import { counted, quoted } from "../../core/wording";
import type { Categories } from "../detect/categories";
import { isFreeText } from "../detect/free-text";
import { countDropped, type DroppedRows } from "../detect/row-numbers";
import { rowNumber } from "../detect/row-numbers";
import { type Column, type NumberColumn, type Table, type UsableColumn } from "../detect/table";
import type { ColumnConventions } from "../parse/column-conventions";
import { type DateStyle, dateStyleOf } from "../parse/date-serial";
import { asClasses } from "./answers";
import { inferTask, ratingScale, type TaskKind } from "./infer-task";

export { TASK_KINDS, type TaskKind } from "./infer-task";

const MAX_CLASSES = 100;
/** Numbers from 0 to 1 are shares if one is at least this. */
const NEAR_WHOLE = 0.95;

/** How the target's column was written, so that predictions are written alike. */
interface TargetForm {
  /** Its numbers are dates' serial numbers. */
  dates?: DateStyle;
  /** Absent in a model saved in format 1. */
  conventions?: ColumnConventions;
}

/** `binary` has one output, the probability of `labels[1]`; `multiclass` has one for each label. */
export interface ClassCoding extends TargetForm {
  task: "binary" | "multiclass";
  name: string;
  /** Always text. */
  labels: string[];
  /** The labels are the user's numbers (0 and 1, say), so `Number(label)` is what their cells held. */
  numeric: boolean;
  /** The labels are FALSE and TRUE, which their cells held as truth values. */
  boolean?: boolean;
  /** Of many classes, one for each. The predicted class has the greatest probability × weight. */
  classWeights?: number[];
  /** Of two classes, the index of the one that is predicted when its probability reaches `threshold`. Default 1. */
  positive?: number;
  /** Default 0.5, as in every model saved in format 1. */
  threshold?: number;
}

/** One output. In the user's units, the prediction is output × scale + centre. */
export interface NumberCoding extends TargetForm {
  task: "regression";
  name: string;
  centre: number;
  scale: number;
  /** The prediction is then held within these. */
  least?: number;
  most?: number;
}

export type TargetCoding = ClassCoding | NumberCoding;

export interface Target extends TargetForm {
  task: TaskKind;
  name: string;
  /** Empty for regression. */
  labels: string[];
  numeric: boolean;
  boolean: boolean;
  /** For each of the table's rows, the number or the class's index. NaN where there is none. */
  values: Float64Array;
  /** The rows that have a target. */
  rows: Uint32Array;
  /** The table's dropped rows, and those with no target. */
  dropped: DroppedRows[];
}

function usableTarget(column: Column): UsableColumn {
  const name = `The column to predict, ${quoted(column.name)},`;
  if (isFreeText(column))
    throw new UserError(
      "invalid-table",
      `${name} is free text: most rows differ. Choose a column of classes or numbers.`,
    );
  if (column.role !== "ignored") {
    if (column.role !== "category" && column.problem) throw new UserError("invalid-table", column.problem);
    return column;
  }
  const messages = {
    empty: "is empty. Fill it in, or choose another column.",
    constant:
      "has only one value, so there is one class and nothing to tell apart. Add rows with other values. If a blank means no, type a label in those cells.",
    identifier: "looks like an identifier: most rows differ. Choose another column, or change its role.",
    "groups the rows": "also groups the rows. Choose another column, or split another way.",
    prediction: "holds a model's own predictions. Choose another column.",
    "your choice": "is also set to be ignored. Choose another column, or stop ignoring it.",
  };
  throw new UserError("invalid-table", `${name} ${messages[column.reason]}`);
}

export function numbersAsClasses({ values, boolean }: NumberColumn): Categories {
  const distinct = [...distinctValues(values, MAX_CLASSES)].sort((a, b) => a - b);
  const codeOf = new Map(distinct.map((value, code) => [value, code]));
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) codes[row] = codeOf.get(values[row]) ?? -1;
  return { labels: distinct.map((value) => (boolean ? (value ? "TRUE" : "FALSE") : String(value))), codes };
}

function targetValues(column: UsableColumn, task: TaskKind): Pick<Target, "task" | "labels" | "values"> {
  const name = quoted(column.name);
  if (task === "regression") {
    if (column.role !== "category") return { task, labels: [], values: column.values };
    throw new UserError(
      "invalid-table",
      `${name} holds labels, so it cannot be predicted as a number. Predict it as classes.`,
    );
  }
  const { labels, codes } = column.role === "category" ? asClasses(column) : numbersAsClasses(column);
  if (labels.length > MAX_CLASSES) {
    throw new UserError(
      "over-limit",
      `${name} has more than ${MAX_CLASSES} classes. Group them, or predict it as a number.`,
    );
  }
  if (task === "binary" && labels.length > 2) {
    throw new UserError(
      "invalid-table",
      `${name} has ${counted(labels.length, "different value")}, not two. Predict it as many classes.`,
    );
  }
  const values = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = codes[row] < 0 ? NaN : codes[row];
  return { task: labels.length === 2 ? "binary" : "multiclass", labels, values };
}

/** Refuses a target that is empty, constant or unfit for the task. `column` is an index into `table.columns`. */
export function readTarget(table: Table, column: number, task?: TaskKind): Target {
  const target = readLabelledTarget(table, column, task);
  if (distinctValues(target.values, 1).size < 2)
    usableTarget({ ...table.columns[column], role: "ignored", reason: "constant" });
  return target;
}

/** For testing a model, which one value is enough for. */
export function readLabelledTarget(table: Table, column: number, task?: TaskKind): Target {
  const source = usableTarget(table.columns[column]);
  const read = targetValues(source, task ?? inferTask(table, column));
  if (read.values.every(Number.isNaN)) usableTarget({ ...source, role: "ignored", reason: "empty" });

  const dropped = table.dropped.map((entry) => ({ ...entry }));
  const usable = new Uint32Array(table.rows);
  let count = 0;
  for (let row = 0; row < table.rows; row++) {
    if (Number.isNaN(read.values[row])) countDropped(dropped, "no target", rowNumber(table, row));
    else usable[count++] = row;
  }
  const rows = usable.subarray(0, count);
  const { name, conventions = {} } = source;
  const boolean = source.role !== "category" && source.boolean;
  const numeric = source.role === "category" ? !!source.numeric : !boolean;
  const dates = source.role === "date" ? dateStyleOf(source.values) : undefined;
  return { ...read, name, numeric, boolean, dates, conventions, rows, dropped };
}

export function valuesAt(values: Float64Array, rows: Uint32Array): Float64Array {
  const result = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) result[i] = values[rows[i]];
  return result;
}

/** A number is standardised by the mean and population deviation of the given rows alone. */
export function learnCoding(target: Target, rows: Uint32Array): TargetCoding {
  const { task, name, labels, numeric, boolean, dates, conventions } = target;
  if (task !== "regression") return { task, name, labels, numeric, boolean: boolean || undefined, dates, conventions };
  const seen = valuesAt(target.values, rows);
  return { task, name, centre: mean(seen), scale: deviation(seen) || 1, dates, conventions, ...limitsOf(target, rows) };
}

export type Limits = Pick<NumberCoding, "least" | "most">;

/** The limits that the rows suggest: a rating's scale, 0 and 1 for a share, or 0 for an amount of one sign. */
export function limitsOf(target: Target, rows: Uint32Array): Limits {
  if (target.task !== "regression" || target.dates) return {};
  const values = valuesAt(target.values, rows);
  const [low, high] = extent(values);
  const scale = ratingScale(target.name, values);
  if (scale) return { least: scale[0], most: scale[1] };
  if (low >= 0) return high <= 1 && high >= NEAR_WHOLE ? { least: 0, most: 1 } : { least: 0 };
  return high <= 0 ? { most: 0 } : {};
}

export function withinLimits({ least = -Infinity, most = Infinity }: Limits, amount: number): number {
  return Math.max(least, Math.min(most, amount));
}

/** A saved coding, less any limit that these rows pass. */
export function withinReach({ least, most, ...coding }: NumberCoding, target: Target, rows: Uint32Array): NumberCoding {
  const [low, high] = extent(valuesAt(target.values, rows));
  return {
    ...coding,
    ...(least !== undefined && least <= low && { least }),
    ...(most !== undefined && most >= high && { most }),
  };
}

/** A class as the user's cells held it. */
export function classValue({ numeric, boolean }: ClassCoding, label: string): string | number | boolean {
  return boolean ? label === "TRUE" : numeric ? Number(label) : label;
}

export function outputCount(coding: TargetCoding): number {
  return coding.task === "multiclass" ? coding.labels.length : 1;
}

/** Row after row, `outputCount` numbers each: 0 or 1, one-hot, or standardised. */
export function encodeTarget(coding: TargetCoding, { values }: Target, rows: Uint32Array): Float64Array {
  const width = outputCount(coding);
  const encoded = new Float64Array(rows.length * width);
  rows.forEach((row, i) => {
    if (coding.task === "regression") encoded[i] = (values[row] - coding.centre) / coding.scale;
    else if (coding.task === "binary") encoded[i] = values[row];
    else encoded[i * width + values[row]] = 1;
  });
  return encoded;
}
