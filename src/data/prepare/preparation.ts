// From a table's raw values to a network's inputs. Sheets and exports mirror these rules, so they stay simple.
import { UserError } from "../../core/errors";
import { deviation, extent, mean, quantile, thinned } from "../../core/statistics";
import type { Task } from "../../core/task";
import { quoted } from "../../core/wording";
import { isFreeText } from "../detect/free-text";
import { type CategoryColumn, type NumberColumn, type Table, type UsableColumn } from "../detect/table";
import type { ColumnConventions } from "../parse/column-conventions";
import { type CalendarFeature, calendarFeaturesOf, calendarValue } from "./calendar";
import { labelSlots } from "./label-matching";
import { pathAt, type Series, stepAt } from "./series";
import { type Target, valuesAt } from "./target";
import { skewReducing, type Transform, transformed } from "./transform";
import { learnWords, wordFinder } from "./words";

/** One input: (this column less another, or `fill` if either is blank − centre) / scale. */
export interface Gap {
  /** The other column's, among the preparation's inputs. */
  place: number;
  fill: number;
  centre: number;
  scale: number;
}

/** One input: (transform(x, or `fill` if blank) − centre) / scale. TRUE is 1 and FALSE is 0. */
export interface NumberInput {
  role: "number" | "date";
  name: string;
  /** Its index among the training table's columns. */
  index: number;
  fill: number;
  transform: Transform | null;
  centre: number;
  scale: number;
  /** The training range, in raw units. See `isFarOut`. */
  min: number;
  max: number;
  /** x is first held within the training range, so that a trend in time levels off past its ends. */
  clamped?: boolean;
  /** x is first replaced by the forecast for that time. */
  series?: Series;
  /** Of a date. Each is one more input, after the first. */
  calendar?: CalendarFeature[];
  /** Each is one more input, after those. */
  gaps?: Gap[];
  /** How the training table wrote it. Absent in a model saved in format 1. */
  conventions?: ColumnConventions;
}

/** One input for each label: 1 if the cell matches it. A blank or any other label is all 0. */
export interface CategoryInput {
  role: "category";
  name: string;
  index: number;
  labels: string[];
  /** The labels are words, and each input is 1 if the cell's text has that word. */
  isText?: boolean;
  /** An index into `labels`. Absent if blanks are commoner, and in a model saved in format 1. */
  commonest?: number;
  /** Seen in training, but too rare to get an input. Commonest first. */
  rareLabels?: string[];
  conventions?: ColumnConventions;
}

export type Input = NumberInput | CategoryInput;

export interface Preparation {
  /** In the order of the network's inputs. */
  inputs: Input[];
  /** Without a header, new tables match by `index`, with or without the target's column. */
  hasHeader: boolean;
  tableColumns: number;
  targetIndex: number;
}

/** `plain` fills with the mean and standardises; `standard` fills with the median; `unskewed` also transforms. */
export type PreparationMode = "plain" | "standard" | "unskewed";

export const MAX_LABELS = 50;
const MAX_RARE_LABELS = 10_000;
/** Rows enough to place a median and judge a skew. */
const SHAPE_SAMPLE = 4000;
const CELLS_BETWEEN_PAUSES = 200_000;

/** Further outside the training range than half of that range. */
export function isFarOut({ min, max }: NumberInput, value: number): boolean {
  return value < min - (max - min) / 2 || value > max + (max - min) / 2;
}

export const NOTHING_USABLE = "No value that the model can use, so this is only a guess";

/** What to call a label that the model does not know. It keeps only so many of the rare ones. */
export function unseenWording({ rareLabels = [] }: CategoryInput): string {
  return rareLabels.length < MAX_RARE_LABELS ? "unseen category" : "rare or new category";
}

/**
 * In a column where 12 means 12%, formulas and scripts cannot see which numbers have a % format. They divide by 100
 * any that is this large, and so too large to be a share like the training rows'.
 */
export function percentFrom({ conventions, min, max }: NumberInput): number | undefined {
  return conventions?.percent === "12 is 12%" ? Math.max(1, 2 * Math.abs(min), 2 * Math.abs(max)) : undefined;
}

export function isTransformed({ inputs }: Preparation): boolean {
  return inputs.some((input) => input.role !== "category" && input.transform !== null);
}

export function inputWidth(input: Input): number {
  return input.role === "category"
    ? input.labels.length
    : 1 + (input.calendar?.length ?? 0) + (input.gaps?.length ?? 0);
}

export function inputCount({ inputs }: Preparation): number {
  return inputs.reduce((total, input) => total + inputWidth(input), 0);
}

/** One for each of the network's inputs: "age", "island = Dream". */
export function inputNames({ inputs }: Preparation): string[] {
  return inputs.flatMap((input) =>
    input.role === "category"
      ? input.labels.map((label) => (input.isText ? `${input.name} has ${quoted(label)}` : `${input.name} = ${label}`))
      : [
          input.name,
          ...(input.calendar ?? []).map((feature) => `${input.name}: ${feature}`),
          ...(input.gaps ?? []).map(({ place }) => `${input.name} less ${inputs[place].name}`),
        ],
  );
}

function* present(column: NumberColumn, rows: Uint32Array): Task<never, Float64Array> {
  const values = new Float64Array(rows.length);
  let count = 0;
  for (let start = 0; start < rows.length; start += CELLS_BETWEEN_PAUSES) {
    const some = valuesAt(column.values, rows.subarray(start, start + CELLS_BETWEEN_PAUSES));
    for (let i = 0; i < some.length; i++) if (!Number.isNaN(some[i])) values[count++] = some[i];
    yield;
  }
  return values.subarray(0, count);
}

/** `sample` is sorted. */
function kindOfValues(
  column: NumberColumn,
  values: Float64Array,
  sample: Float64Array,
  span: number,
): ColumnConventions {
  const [low, high] = [quantile(sample, 0.01), quantile(sample, 0.99)];
  return {
    ...(values.every(Number.isInteger) && { whole: true }),
    ...(column.boolean && { boolean: true }),
    ...(column.role === "number" && low < high && high - low < span / 2 && { bulk: [low, high] }),
  };
}

function* learnNumber(
  column: NumberColumn,
  index: number,
  rows: Uint32Array,
  mode: PreparationMode,
): Task<never, NumberInput | undefined> {
  const values = yield* present(column, rows);
  const [min, max] = extent(values);
  if (!(min < max)) return undefined;
  const sampleRows = thinned(rows, Math.ceil((SHAPE_SAMPLE * rows.length) / values.length));
  const sample = (yield* present(column, sampleRows)).sort();
  const fill = mode === "plain" || sample.length === 0 ? mean(values) : quantile(sample, 0.5);
  const conventions = { ...column.conventions, ...kindOfValues(column, values, sample, max - min) };
  const transform = mode === "unskewed" ? skewReducing(sample) : null;
  if (transform) for (let i = 0; i < values.length; i++) values[i] = transformed(values[i], transform);
  yield;
  const centre = mean(values);
  const scale = deviation(values, centre);
  if (!Number.isFinite(scale) || scale === 0) {
    throw new UserError(
      "over-limit",
      `The numbers in ${quoted(column.name)} are too large or too small to work with. Change their units.`,
      { column: column.name },
    );
  }
  const { role, name } = column;
  return { role, name, index, fill, transform, centre, scale, min, max, conventions };
}

function learnCategory(
  { name, labels, codes, conventions = {} }: CategoryColumn,
  index: number,
  rows: Uint32Array,
): CategoryInput | undefined {
  const counts = new Uint32Array(labels.length);
  for (const row of rows) if (codes[row] >= 0) counts[codes[row]]++;
  if (counts.includes(rows.length)) return undefined;
  const seen = [...counts.keys()].filter((code) => counts[code] > 0).sort((a, b) => counts[b] - counts[a]);
  if (seen.length === 0) return undefined;
  const kept = seen.slice(0, MAX_LABELS).sort((a, b) => a - b);
  const rare = seen.slice(MAX_LABELS, MAX_LABELS + MAX_RARE_LABELS).map((code) => labels[code]);
  const rareLabels = rare.length > 0 ? rare : undefined;
  const blanks = counts.reduce((left, count) => left - count, rows.length);
  const commonest = blanks > counts[seen[0]] ? undefined : kept.indexOf(seen[0]);
  return {
    role: "category",
    name,
    index,
    labels: kept.map((code) => labels[code]),
    commonest,
    rareLabels,
    conventions,
  };
}

/**
 * Learns from the given rows alone, for every column but the target (an index) and the ignored ones.
 * A column that does not vary in those rows is left out, and so is free text without `labelled`, which chooses its words.
 * It does not stop when asked, as it is short.
 */
export function* learnPreparation(
  table: Table,
  target: number,
  rows: Uint32Array,
  mode: PreparationMode,
  labelled?: Target,
): Task<never, Preparation> {
  const inputs: Input[] = [];
  for (const [index, column] of table.columns.entries()) {
    if (index === target || column.role === "ignored" || isFreeText(column)) continue;
    if (column.role !== "category" && column.problem)
      throw new UserError("invalid-table", `${column.problem} Or ignore that column.`, { column: column.name });
    const input =
      column.role === "category" ? learnCategory(column, index, rows) : yield* learnNumber(column, index, rows, mode);
    if (input) inputs.push(input);
    yield;
  }
  for (const [index, column] of table.columns.entries()) {
    if (!labelled || !isFreeText(column)) continue;
    const [{ name, conventions }, labels] = [column, yield* learnWords(column, labelled, rows, inputs.length === 0)];
    if (labels.length > 0) inputs.push({ role: "category", isText: true, name, index, labels, conventions });
  }
  inputs.sort((a, b) => a.index - b.index);
  if (inputs.length === 0) throw new UserError("invalid-table", noUsableColumn(table, target));
  return { inputs, hasHeader: table.hasHeader, tableColumns: table.columns.length, targetIndex: target };
}

/** Dates gain their calendar features. They are clamped, and so is any other column that orders the rows in time. */
export function* withTimeInputs(
  preparation: Preparation,
  table: Table,
  rows: Uint32Array,
  timeColumn?: number,
): Task<never, Preparation> {
  const inputs = [...preparation.inputs];
  for (const [i, input] of inputs.entries()) {
    if (input.role === "number" && input.index === timeColumn) inputs[i] = { ...input, clamped: true };
    if (input.role !== "date") continue;
    const dates = yield* present(table.columns[input.index] as NumberColumn, thinned(rows, SHAPE_SAMPLE));
    const calendar = calendarFeaturesOf(dates.sort());
    inputs[i] = { ...input, clamped: true, ...(calendar.length > 0 && { calendar }) };
  }
  return { ...preparation, inputs };
}

function noUsableColumn(table: Table, target: number): string {
  const reasons = table.columns
    .filter((_, index) => index !== target)
    .slice(0, 10)
    .map(
      (column) =>
        `${quoted(column.name)}: ${column.role === "ignored" ? column.reason : isFreeText(column) ? "free text" : "constant in the training rows"}`,
    );
  const why = reasons.length > 0 ? ` (left out: ${reasons.join("; ")})` : "";
  return `${table.source} has no usable column to predict from${why}. Add a column of numbers or categories that vary.`;
}

/**
 * Fills `into` row after row, `inputCount` numbers each. `columns` are the training table's,
 * or any others with each input's column at its `index`.
 */
export function* encodeInputs<Values extends Float32Array | Float64Array>(
  preparation: Preparation,
  columns: Table["columns"],
  rows: Uint32Array,
  into: Values,
): Task<never, Values> {
  const width = inputCount(preparation);
  const readers = preparation.inputs.map((input) =>
    encoderOf(input, columns[input.index] as UsableColumn, into, width),
  );
  const valuesOf = ({ index }: Input): Float64Array => (columns[index] as NumberColumn).values;
  /** `end` is just past the column's inputs in the first of the rows. */
  const encodeGaps = (input: NumberInput, some: Uint32Array, end: number): void =>
    input.gaps?.forEach(({ place, fill, centre, scale }, k, gaps) => {
      const [own, other] = [input, preparation.inputs[place]].map(valuesOf);
      for (let i = 0; i < some.length; i++) {
        const gap = own[some[i]] - other[some[i]];
        into[end - gaps.length + k + i * width] = ((Number.isNaN(gap) ? fill : gap) - centre) / scale;
      }
    });
  const step = Math.ceil(CELLS_BETWEEN_PAUSES / width);
  for (let start = 0; start < rows.length; start += step) {
    const some = rows.subarray(start, start + step);
    let offset = start * width;
    into.fill(0, offset, offset + some.length * width);
    preparation.inputs.forEach((input, i) => {
      readers[i](some, offset);
      offset += inputWidth(input);
      if (input.role !== "category") encodeGaps(input, some, offset);
    });
    yield;
  }
  return into;
}

type Encoder = (rows: Uint32Array, offset: number) => void;

function encoderOf(input: Input, column: UsableColumn, into: Float32Array | Float64Array, width: number): Encoder {
  if (input.role === "category" && column.role === "category") {
    if (input.isText) {
      const find = wordFinder(input.labels);
      return (rows, offset) =>
        rows.forEach((row, i) => {
          for (const slot of find(column.labels[column.codes[row]] ?? "")) into[offset + i * width + slot] = 1;
        });
    }
    const slots = labelSlots(input, column);
    return (rows, offset) => {
      for (let i = 0; i < rows.length; i++) {
        const code = column.codes[rows[i]];
        if (code >= 0 && slots[code] >= 0) into[offset + i * width + slots[code]] = 1;
      }
    };
  }
  if (input.role === "category" || column.role === "category")
    throw new Error(`${input.name} was read in another role.`);
  const { fill, transform, centre, scale, series, calendar = [] } = input;
  const [low, high] = input.clamped ? [input.min, input.max] : [-Infinity, Infinity];
  return (rows, offset) => {
    for (let i = 0; i < rows.length; i++) {
      const value = Number.isNaN(column.values[rows[i]]) ? fill : column.values[rows[i]];
      const at = offset + i * width;
      const x = series ? pathAt(series, stepAt(series, value)) : Math.max(low, Math.min(high, value));
      into[at] = (transformed(x, transform) - centre) / scale;
      for (let k = 0; k < calendar.length; k++) into[at + 1 + k] = calendarValue(calendar[k], value);
    }
  };
}
