// A saved model applied to a new table.
import type { CellGrid, CellValue } from "../data/cells";
import { findLayout, type Layout } from "../data/layout";
import { type Input, isFarOut, labelSlots } from "../data/preparation";
import type { Role } from "../data/roles";
import { indices } from "../data/statistics";
import {
  type Column,
  indexOfName,
  namedColumns,
  readColumns,
  type Table,
  type TableOptions,
  type UsableColumn,
} from "../data/table";
import { counted, quoted } from "../data/text";
import { UserError } from "../errors";
import { runToEnd } from "../training/task";
import { likeliestClass, probabilityOf } from "./metrics";
import type { Model, ModelJob } from "./model";
import { outputsOf } from "./outputs";

export type ReadOptions = Omit<TableOptions, "roles">;

/** Each accessor takes a row of `table`, from 0. */
export interface Predictions {
  /** Every given column, and each data row's place in the grid. */
  table: Table;
  /** One for each of the preparation's inputs, with the model's spelling of each label that it knows. */
  inputs: UsableColumn[];
  /** A label, or a number in the user's units. Of two classes, the second if its probability is at least 0.5. */
  prediction(row: number): string | number;
  /** One for each of the target's labels; none for a number. */
  probabilities(row: number): number[];
  /** One for each input, cleaned for formulas: a number (a date's serial, 1 for TRUE), a label, or null if blank. */
  raw(row: number): CellValue[];
  /** Unseen categories and values far out of range, in words. Usually empty. */
  flags(row: number): string[];
}

interface Wanted {
  name: string;
  index: number;
  role: Role;
}

function byPosition(grid: CellGrid, layout: Layout, { preparation }: Model, wanted: Wanted[]): number[] {
  const { tableColumns, targetIndex } = preparation;
  const needsTarget = wanted.some(({ index }) => index === targetIndex);
  const fits = (count: number): boolean => count === tableColumns || (count === tableColumns - 1 && !needsTarget);
  // An outer column that happens to be blank in these rows still counts.
  if (fits(grid.columns)) layout.columns = [...indices(grid.columns)];
  if (!fits(layout.columns.length)) {
    throw new UserError(
      `${grid.source} has ${counted(layout.columns.length, "column")}. The model's table had no header, so give the same ` +
        `${tableColumns} in the same order${needsTarget ? "" : ", with or without the one to predict"}.`,
    );
  }
  const withTarget = layout.columns.length === tableColumns;
  return wanted.map(({ index }) => (withTarget || index < targetIndex ? index : index - 1));
}

function locate(grid: CellGrid, layout: Layout, model: Model, wanted: Wanted[]): number[] {
  const names = namedColumns(grid, layout).map(({ name }) => name);
  const found = wanted.map(({ name }) => (layout.headerRow === undefined ? -1 : indexOfName(names, name)));
  const missing = wanted.filter((_, i) => found[i] < 0 || found.indexOf(found[i]) < i).map(({ name }) => quoted(name));
  if (missing.length > 0 && !model.preparation.hasHeader) return byPosition(grid, layout, model, wanted);
  if (missing.length > 0) {
    const listed = missing.slice(0, 10).join(", ") + (missing.length > 10 ? " …" : "");
    const what = `${missing.length > 1 ? "the columns" : "the column"} ${listed}`;
    throw new UserError(`${grid.source} is missing ${what}. The model needs each one, under the same header.`);
  }
  return found;
}

function readWanted(grid: CellGrid, model: Model, wanted: Wanted[], options: ReadOptions): [Table, UsableColumn[]] {
  const names = wanted.map(({ name }) => name);
  const layout = findLayout(grid, { hasHeader: options.hasHeader, names, headerless: !model.preparation.hasHeader });
  const found = locate(grid, layout, model, wanted);
  const roles: (Role | undefined)[] = [];
  found.forEach((index, i) => (roles[index] = wanted[i].role));
  const table = readColumns(grid, layout, roles, options);
  const columns = found.map((index) => table.columns[index] as UsableColumn);
  for (const column of columns) if (column.role !== "category" && column.problem) throw new UserError(column.problem);
  return [table, columns];
}

function respelt(column: UsableColumn, input: Input): UsableColumn {
  if (column.role !== "category" || input.role !== "category") return column;
  const slots = labelSlots(input, column);
  return { ...column, labels: column.labels.map((label, code) => input.labels[slots[code]] ?? label) };
}

/** The columns, each at the index that it had in the training table, as `encodeInputs` wants them. */
function alignedColumns({ preparation }: Model, inputs: readonly UsableColumn[]): Column[] {
  const columns = Array.from({ length: preparation.tableColumns }, (_, index): Column => {
    return { name: `Column ${index + 1}`, position: index, role: "ignored", reason: "your choice" };
  });
  preparation.inputs.forEach(({ index }, i) => (columns[index] = inputs[i]));
  return columns;
}

function rawValue(column: UsableColumn, row: number): string | number | null {
  if (column.role === "category") return column.labels[column.codes[row]] ?? null;
  return Number.isNaN(column.values[row]) ? null : column.values[row];
}

function flagOf(input: Input, value: string | number | null): string[] {
  if (value === null) return [];
  if (input.role === "category") {
    return input.labels.includes(String(value)) ? [] : [`${input.name}: unseen category ${quoted(String(value))}`];
  }
  return isFarOut(input, Number(value)) ? [`${input.name}: far outside the training range`] : [];
}

/** Finds the model's columns and reads them in the model's roles. A missing or unreadable one is a UserError. */
export function predictTable(grid: CellGrid, model: Model, options: ReadOptions = {}): Predictions {
  const [table, found] = readWanted(grid, model, model.preparation.inputs, options);
  const inputs = found.map((column, i) => respelt(column, model.preparation.inputs[i]));
  const outputs = runToEnd(outputsOf(model, alignedColumns(model, inputs), indices(table.rows)));
  const labels = model.target.task === "regression" ? [] : model.target.labels;
  return {
    table,
    inputs,
    prediction: (row) => (labels.length > 0 ? labels[likeliestClass(outputs, row)] : outputs.values[row]),
    probabilities: (row) => labels.map((_, label) => probabilityOf(outputs, row, label)),
    raw: (row) => inputs.map((column) => rawValue(column, row)),
    flags: (row) => model.preparation.inputs.flatMap((input, i) => flagOf(input, rawValue(inputs[i], row))),
  };
}

function withModelClasses(column: UsableColumn, { target }: Model): UsableColumn {
  if (column.role !== "category" || target.task === "regression") return column;
  const slots = labelSlots(target, column);
  if (slots.includes(-1)) {
    const label = quoted(column.labels[slots.indexOf(-1)]);
    throw new UserError(
      `${quoted(column.name)} has a class that the model lacks, ${label}. Train a new model instead.`,
    );
  }
  return { ...column, labels: target.labels, codes: column.codes.map((code) => slots[code] ?? -1) };
}

/** A job that goes on from a saved model, on a table with the same columns. Add `settings` to it if need be. */
export function jobToTrainFurther(grid: CellGrid, model: Model, seed: number, options: ReadOptions = {}): ModelJob {
  const { inputs, targetIndex } = model.preparation;
  const { name, task } = model.target;
  const target: Wanted = { name, index: targetIndex, role: task === "regression" ? "number" : "category" };
  const [table, found] = readWanted(grid, model, [...inputs, target], options);
  const columns = alignedColumns(model, found);
  columns[targetIndex] = withModelClasses(found[inputs.length], model);
  return { table: { ...table, columns }, target: targetIndex, task, seed, from: model };
}
