// Decides how a table's rows are split, and refuses a table that is too small to test a model on.
import { UserError } from "../../core/errors";
import type { Random } from "../../core/random";
import { thinned } from "../../core/statistics";
import type { Task } from "../../core/task";
import { counted, quoted } from "../../core/wording";
import { findColumn, type Table } from "../../data/detect/table";
import type { Target } from "../../data/prepare/target";
import { type SamplingDesign, samplingDesignOf } from "../evaluate/intervals";
import { classCounts } from "./class-counts";
import { keysOf, rowsByKey } from "./column-keys";
import { driftsDownRows, findSharedTime } from "./find-drift";
import { findPossibleGroup } from "./find-groups";
import { byGroup } from "./group-splitter";
import { randomSplitter, stratified } from "./random-splitter";
import type { Split } from "./split";
import { type Fold, FOLDS, isTrainable, type LabelledTable, MIN_TRAINING_ROWS, type Splitter } from "./splitter";
import { byTime, ROW_ORDER_CAUTION, rowOrderSplitter } from "./time-splitter";

const METHODS = { group: byGroup, time: byTime };
type MethodName = keyof typeof METHODS;

const MIN_ROWS = 20;
const MIN_CLASS_ROWS = 5;
const MIN_HELD_OUT = 4;
const MIN_KEYS = 3;
export const MAX_TESTED_ROWS = 20_000;

/** How the rows were split, as plain data. */
export interface SplitSummary {
  kind: MethodName | "order" | "random" | "first";
  column: string | null;
  crossValidated: boolean;
}

export interface Validation {
  splitter: Splitter;
  /** The table to train on. A column that groups the rows is no input, as new groups have labels never seen. */
  table: Table;
  /** The rows to fit and cross-validate on. */
  rows: Uint32Array;
  /** Only if the user asked for rows to be held out. The verdict then rests on these. */
  heldOut?: Uint32Array;
  /** Whether the saved model may learn from the held-out rows, after the test. */
  refit: boolean;
  groupColumn?: number;
  timeColumn?: number;
  summary: SplitSummary;
  /** For the list of settings, and for the list of steps. */
  label: string;
  sentence: string;
  /** Why the scores of this split may not hold for new rows. */
  doubt?: { column: string | null; message: string; likely: boolean };
}

type Choice = { kind: MethodName; column: number } | { kind: "order"; column?: undefined };

interface ValidationJob extends LabelledTable {
  settings: { split?: Split };
  /** A saved model keeps its inputs. */
  from?: unknown;
}

/** How the errors of these tested rows depend on each other. */
export function testedDesign({ splitter, summary }: Validation, rows: Uint32Array): SamplingDesign {
  const traits = { crossValidated: summary.crossValidated, forecast: splitter.timeline !== undefined };
  return samplingDesignOf(splitter.clusters(rows), traits);
}

function checkEnough(target: Target): void {
  const place = { column: target.name };
  if (target.rows.length < MIN_ROWS) {
    const have = `${counted(target.rows.length, "row")} with a value of ${quoted(target.name)}`;
    const message = `Too few rows: the table has ${have}. Training and testing a model takes at least ${MIN_ROWS}.`;
    throw new UserError("invalid-table", message, place);
  }
  const counts = classCounts(target, target.rows);
  if (counts.length === 0 || counts.filter((count) => count >= MIN_CLASS_ROWS).length >= 2) return;
  const rarest = counts.indexOf(Math.min(...counts));
  throw new UserError(
    "invalid-table",
    `Too few rows: class ${quoted(target.labels[rarest])} of ${quoted(target.name)} has ${counted(counts[rarest], "row")}. ` +
      `At least two classes need ${MIN_CLASS_ROWS} rows each.`,
    place,
  );
}

function checkSplit(split: Split, rows: number): void {
  const refuse = (message: string): never => {
    throw new UserError("invalid-option", message, { field: "split" });
  };
  if (split.kind === "first") {
    if (Number.isInteger(split.rows) && split.rows >= 1 && split.rows <= rows) return;
    const most = rows.toLocaleString("en-US");
    refuse(`The number of training rows must be a whole number from 1 to ${most}, not ${split.rows}.`);
  } else if (split.heldOutShare !== undefined && !(split.heldOutShare > 0 && split.heldOutShare < 1)) {
    refuse(`The held-out share must be between 0 and 1, not ${split.heldOutShare}.`);
  }
}

function checkFold(fold: Fold, target: Target): void {
  const { training, validation } = fold;
  if (training.length < MIN_TRAINING_ROWS || validation.length < MIN_HELD_OUT) {
    throw new UserError(
      "invalid-option",
      `That split leaves ${counted(training.length, "row")} to train on and ${validation.length} to test on. ` +
        `Leave at least ${MIN_TRAINING_ROWS} and ${MIN_HELD_OUT}.`,
      { field: "split" },
    );
  }
  if (!isTrainable(fold, target)) {
    const message = `The training rows all have the same ${quoted(target.name)}. Split at random, or add other rows.`;
    throw new UserError("invalid-table", message, { column: target.name });
  }
}

function namedColumn({ table, target, targetIndex }: LabelledTable, wanted: string | number): number {
  const index = findColumn(table, wanted);
  const column = table.columns[index];
  const refuse = (why: string): never => {
    const message = `The rows cannot be split by ${quoted(column.name)}: ${why}.`;
    throw new UserError("invalid-option", message, { column: column.name, field: "split" });
  };
  if (index === targetIndex) refuse("it is the column to predict");
  if ("problem" in column && column.problem)
    throw new UserError("invalid-table", column.problem, { column: column.name });
  const keys = keysOf(column);
  if (keys.length === 0) refuse("its values are all different or all the same, and have no order");
  if (rowsByKey(keys, target.rows).length < MIN_KEYS) refuse(`that takes at least ${MIN_KEYS} different values`);
  return index;
}

/** The split that the table calls for, if any. Groups come before time, unless they all move together in time. */
export function findSplit(data: LabelledTable): Choice | undefined {
  const group = byGroup.find(data);
  const time = group === undefined ? byTime.find(data) : findSharedTime(data, group);
  if (time !== undefined) return { kind: "time", column: time };
  if (group !== undefined) return { kind: "group", column: group };
  return driftsDownRows(data) ? { kind: "order" } : undefined;
}

export function splitterFor(data: LabelledTable, choice: Choice | undefined): Splitter {
  if (!choice) return randomSplitter(data.target);
  return choice.kind === "order" ? rowOrderSplitter(data.target) : METHODS[choice.kind].create(data, choice.column);
}

function doubtAbout(data: LabelledTable, split: Split): Validation["doubt"] {
  const found = split.kind === "random" ? findSplit(data) : undefined;
  if (found?.kind === "order") return { column: null, message: ROW_ORDER_CAUTION, likely: true };
  const index = found?.column ?? (split.kind === "auto" ? findPossibleGroup(data) : undefined);
  if (index === undefined) return undefined;
  const { name } = data.table.columns[index];
  const message = found
    ? METHODS[found.kind].caution(name)
    : `${quoted(name)} was taken for an ordinary category, so the scores are for new rows with labels that the table already has. If the model is meant for a new ${quoted(name)}, split by that column.`;
  return { column: name, message, likely: found !== undefined };
}

/** A table with both groups and times is split by one of them, so say what that leaves untested. */
function doubtBeside(data: LabelledTable, { kind, column }: Choice): Validation["doubt"] {
  const other = kind === "group" ? findSharedTime(data, column) : byGroup.find(data);
  if (other === undefined || other === column) return undefined;
  const { name } = data.table.columns[other];
  const message =
    kind === "group"
      ? byTime.caution(name)
      : `The later rows share each ${quoted(name)} with earlier ones. If the model is meant for a new ${quoted(name)}, split by that column.`;
  return { column: name, message, likely: kind === "group" };
}

function withoutInput(table: Table, index: number): Table {
  const { name, position, role } = table.columns[index];
  if (role === "ignored") return table;
  return {
    ...table,
    columns: table.columns.with(index, { name, position, role: "ignored", reason: "groups the rows" }),
  };
}

function* heldOutFold(target: Target, split: Split, splitter: Splitter, random: Random): Task<never, Fold | undefined> {
  const { rows } = target;
  if (split.kind === "first") {
    const training = yield* stratified(target, rows.subarray(0, split.rows), random);
    return { training, validation: rows.subarray(split.rows) };
  }
  if (split.heldOutShare === undefined) return undefined;
  return yield* splitter.holdOut(rows, Math.min(split.heldOutShare, MAX_TESTED_ROWS / rows.length), random);
}

function wording(split: Split, { label }: Splitter, held: Fold | undefined): Pick<Validation, "label" | "sentence"> {
  if (!held) {
    const sentence = `Cross-validated in up to ${FOLDS} folds, split ${label}. Each row was scored by a model that had not learned from it.`;
    return { label: `cross-validated ${label}`, sentence };
  }
  const [training, tested] = [counted(held.training.length, "row"), counted(held.validation.length, "row")];
  return split.kind === "first"
    ? {
        label: `first ${training}`,
        sentence: `Trained on the first ${training}, and held out the ${tested} after them.`,
      }
    : { label: `${tested} held out ${label}`, sentence: `Held out ${tested} ${label}, and trained on ${training}.` };
}

export function* planValidation(job: ValidationJob, random: Random): Task<never, Validation> {
  const { table, target } = job;
  const split = job.settings.split ?? { kind: "auto" };
  checkSplit(split, target.rows.length);
  checkEnough(target);
  yield;
  const found = split.kind === "auto" ? findSplit(job) : undefined;
  const choice = "column" in split ? { kind: split.kind, column: namedColumn(job, split.column) } : found;
  yield;
  const splitter = splitterFor(job, choice);
  const held = yield* heldOutFold(target, split, splitter, random);
  if (held) checkFold(held, target);
  yield;
  const groupColumn = choice?.kind === "group" ? choice.column : undefined;
  return {
    splitter,
    table: groupColumn === undefined || job.from ? table : withoutInput(table, groupColumn),
    rows: held?.training ?? (choice ? target.rows : yield* stratified(target, target.rows, random)),
    heldOut: held && thinned(held.validation.toSorted(), MAX_TESTED_ROWS),
    refit: split.kind !== "first",
    groupColumn,
    timeColumn: choice?.kind === "time" ? choice.column : undefined,
    summary: {
      kind: choice?.kind ?? (split.kind === "first" ? "first" : "random"),
      column: choice?.column === undefined ? null : table.columns[choice.column].name,
      crossValidated: !held,
    },
    ...wording(split, splitter, held),
    doubt: choice ? doubtBeside(job, choice) : doubtAbout(job, split),
  };
}
