// A table's rows, as an iteration sheet takes them.
import { UserError } from "../../core/errors";
import { build, type Matrix } from "../../core/matrix";
import { runToEnd } from "../../core/task";
import { counted, quoted } from "../../core/wording";
import { isFreeText } from "../../data/detect/free-text";
import { describeDropped } from "../../data/detect/row-numbers";
import type { Table } from "../../data/detect/table";
import {
  encodeInputs,
  type Input,
  inputCount,
  inputNames,
  learnPreparation,
  type Preparation,
} from "../../data/prepare/preparation";
import { encodeTarget, learnCoding, outputCount, type Target, type TargetCoding } from "../../data/prepare/target";
import { ACTIVATIONS } from "../../network/activations";
import type { LayerShape } from "../../network/initialise";
import type { Examples } from "../../network/network";
import type { Labels, Lesson, Scaling } from "../lesson";

export interface RowSplit {
  training: Uint32Array;
  heldOut: Uint32Array;
}

/** `shared` divides every input by the largest of them all, so that an image keeps its look. */
type InputScale = "standard" | "shared" | "raw";

const SCALE_NOTES: Record<InputScale, string> = {
  standard: "Numbers are standardised by the training rows' mean and deviation.",
  shared: "Pixels are divided by the largest in the training rows.",
  raw: "The inputs are raw.",
};

export interface LessonRows {
  inputs: number;
  /** Encodes the rows. This is the costly part, so it is put off until the size has been accepted. */
  encode(): Pick<Lesson, "examples" | "heldOut" | "scaling">;
  labels: Labels;
  notes: string[];
  /** The one among the notes that says which columns are not inputs. */
  leftOut: string[];
}

export function asMatrix(values: Float64Array, columns: number): Matrix {
  return build(values.length / columns, columns, (row, column) => values[row * columns + column]);
}

export function labelsOf(preparation: Preparation, coding: TargetCoding): Labels {
  return {
    inputs: inputNames(preparation),
    outputs: coding.task === "multiclass" ? coding.labels : [coding.name],
    classes: coding.task === "regression" ? undefined : coding.labels,
  };
}

function codingFor(target: Target, rows: Uint32Array, output: LayerShape, raw: boolean): TargetCoding {
  const coding = learnCoding(target, rows);
  if (coding.task === "binary" && output.units === 2) return { ...coding, task: "multiclass" };
  if (outputCount(coding) !== output.units) {
    throw new UserError(
      "invalid-table",
      `The output layer has ${counted(output.units, "unit")}, but ${quoted(target.name)} needs ${outputCount(coding)}.`,
      { column: target.name },
    );
  }
  if (coding.task !== "regression") return coding;
  const [least, most] = ACTIVATIONS[output.activation].range;
  const outside = target.values.find((value) => value < least || value > most);
  if (outside !== undefined) {
    throw new UserError(
      "invalid-table",
      `${quoted(target.name)} holds ${outside}, which a ${output.activation} output cannot reach. Use a linear output.`,
      { column: target.name },
    );
  }
  // A bounded output could not reach standardised targets.
  return raw || least > -Infinity ? { ...coding, centre: 0, scale: 1 } : coding;
}

function scalingOf(inputs: readonly Input[]): Scaling {
  const each = (part: "centre" | "scale", forLabel: number): number[] =>
    inputs.flatMap((input) => (input.role === "category" ? input.labels.map(() => forLabel) : [input[part]]));
  return { mean: each("centre", 0), deviation: each("scale", 1) };
}

function largestInput(table: Table, inputs: readonly Input[], rows: Uint32Array): number {
  let largest = 0;
  for (const { index, role } of inputs) {
    const column = table.columns[index];
    if (role === "category" || !("values" in column)) continue;
    for (const row of rows) largest = Math.max(largest, Math.abs(column.values[row]) || 0);
  }
  return largest || 1;
}

/** The columns that were left out for being constant, and the position that each would have among the inputs. */
function constantColumns(table: Table, target: number, preparation: Preparation): { name: string; place: number }[] {
  const used = new Set(preparation.inputs.map(({ index }) => index));
  const constants: { name: string; place: number }[] = [];
  table.columns.forEach((column, index) => {
    if (
      index === target ||
      used.has(index) ||
      isFreeText(column) ||
      (column.role === "ignored" && column.reason !== "constant")
    )
      return;
    const before = inputCount({ ...preparation, inputs: preparation.inputs.filter((input) => input.index < index) });
    constants.push({ name: column.name, place: before + constants.length });
  });
  return constants;
}

/** A sentence that lists the unused columns, if there are any. */
function leftOut(table: Table, target: Target, used: readonly string[]): string[] {
  const unused = table.columns.filter(({ name }) => name !== target.name && !used.includes(name));
  const reasons = unused.map((column) => `${quoted(column.name)} (${"reason" in column ? column.reason : "constant"})`);
  return unused.length > 0
    ? [`Left out: ${reasons.slice(0, 10).join(", ")}${unused.length > 10 ? " and more" : ""}.`]
    : [];
}

function notesOn(
  table: Table,
  target: Target,
  split: RowSplit,
  used: readonly Input[],
  scale: InputScale,
  onColumns: readonly string[],
): string[] {
  const heldOut =
    split.heldOut.length > 0 ? `, and ${split.heldOut.length.toLocaleString("en")} more are held out` : "";
  const notes = [
    `From ${table.source}, predicting ${quoted(target.name)}. It trains on ${counted(split.training.length, "row")}${heldOut}.`,
    SCALE_NOTES[scale],
  ];
  if (split.training.length + split.heldOut.length < target.rows.length) {
    notes.push(`These are a random sample of its ${counted(target.rows.length, "row")}.`);
  }
  const hasBlanks = ({ index }: Input): boolean => {
    const column = table.columns[index];
    return "values" in column && column.values.includes(NaN);
  };
  if (used.some(hasBlanks)) notes.push("A blank number takes the training mean.");
  notes.push(...onColumns);
  notes.push(...target.dropped.map(describeDropped));
  const trained = new Set(Array.from(split.training, (row) => target.values[row]));
  const absent = target.labels.filter((_, index) => !trained.has(index));
  if (absent.length > 0)
    notes.push(`No training row is ${absent.map(quoted).join(" or ")}, so that cannot be learned.`);
  return notes;
}

export function tableRows(
  table: Table,
  column: number,
  target: Target,
  split: RowSplit,
  output: LayerShape,
  { scale, keepsPlaces }: { scale: InputScale; keepsPlaces: boolean },
): LessonRows {
  const learned = runToEnd(learnPreparation(table, column, split.training, "plain"));
  const raw = scale === "raw";
  const divisor = scale === "shared" ? largestInput(table, learned.inputs, split.training) : 1;
  const rescaled = (input: Input): Input =>
    input.role === "category" ? input : { ...input, centre: 0, scale: divisor };
  const preparation = scale === "standard" ? learned : { ...learned, inputs: learned.inputs.map(rescaled) };
  const coding = codingFor(target, split.training, output, raw);
  const inputs = inputCount(preparation);
  const constants = keepsPlaces ? constantColumns(table, column, preparation) : [];
  const withConstants = <Value>(values: Value[], filler: (name: string) => Value): Value[] =>
    constants.reduce((all, { place, name }) => all.toSpliced(place, 0, filler(name)), values);
  const kept = constants.map(({ name }) => name);
  const omitted = leftOut(table, target, [...kept, ...preparation.inputs.map(({ name }) => name)]);
  const zeroed =
    kept.length > 0 ? [`Shown as 0, to keep each input in its place: ${counted(kept.length, "constant column")}.`] : [];
  const { mean, deviation } = scalingOf(preparation.inputs);
  const scaling = { mean: withConstants(mean, () => 0), deviation: withConstants(deviation, () => 1) };

  const examplesAt = (rows: Uint32Array): Examples => ({
    input: asMatrix(
      runToEnd(encodeInputs(preparation, table.columns, rows, new Float64Array(rows.length * inputs))),
      inputs,
    ).map((row) => withConstants(row, () => 0)),
    target: asMatrix(encodeTarget(coding, target, rows), output.units),
  });
  const scalesTarget = coding.task === "regression" && (coding.centre !== 0 || coding.scale !== 1);
  return {
    inputs: inputs + constants.length,
    encode: () => ({
      examples: examplesAt(split.training),
      heldOut: split.heldOut.length > 0 ? examplesAt(split.heldOut) : undefined,
      scaling: {
        input: raw ? undefined : scaling,
        target: scalesTarget ? { mean: [coding.centre], deviation: [coding.scale] } : undefined,
      },
    }),
    labels: { ...labelsOf(preparation, coding), inputs: withConstants(inputNames(preparation), (name) => name) },
    leftOut: omitted,
    notes: notesOn(table, target, split, preparation.inputs, scale, [...omitted, ...zeroed]),
  };
}
