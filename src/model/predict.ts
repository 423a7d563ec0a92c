// A saved model applied to a new table.
import type { CellGrid } from "../core/cells";
import { UserError } from "../core/errors";
import { build, type Matrix } from "../core/matrix";
import { indices, type NumberList, thinned } from "../core/statistics";
import { runToEnd } from "../core/task";
import { quoted } from "../core/wording";
import type { TableLayout } from "../data/detect/layout";
import {
  type CategoryColumn,
  type Column,
  type NumberColumn,
  type Table,
  type UsableColumn,
  withIgnoredContent,
} from "../data/detect/table";
import { answerKeys } from "../data/prepare/answers";
import { type Input, isFarOut, NOTHING_USABLE, unseenWording } from "../data/prepare/preparation";
import { isPastHorizon, PAST_HORIZON } from "../data/prepare/series";
import { classValue, numbersAsClasses, type TargetCoding } from "../data/prepare/target";
import { calculator } from "../network/graph/calculate";
import { chooseRange, type RangeChoice } from "./decision/ranges";
import { probabilityOf } from "./evaluate/metrics";
import { assertExplainable, type Reasons } from "./explain/explain";
import { lowerModel } from "./graph/lower";
import { isCell, widthOf } from "./graph/nodes";
import { listedColumns, type MatchOptions, placeColumns, readWanted, type WantedColumn } from "./match-columns";
import type { Model, ModelJob } from "./model";
import { decisionRuleOf, encoded, outputsOf, predictedClass } from "./outputs";

export type { MatchOptions as ReadOptions };

export interface PredictionOptions extends MatchOptions {
  /** For a number: the share of new rows that `low` and `high` are to hold. */
  range?: number;
  /** How many reasons to give for each row. `predictTable` only checks this: see `Predictions.reasons`. */
  reasons?: number;
  /** Puts the rows in order: the likeliest of the class to act on first, or the largest number. */
  ranked?: boolean;
  /** The rows are a forecast's horizon, so a sheet draws them against time. */
  isHorizon?: boolean;
  /** Only these rows of the grid, from 0. */
  gridRows?: Uint32Array;
}

/** Each accessor takes a row of `table`, from 0. */
export interface Predictions {
  /** Every given column, and each data row's place in the grid. */
  table: Table;
  /** Its grid has the given cells, with a merged cell's value in each of its rows. */
  layout: TableLayout;
  /** One for each of the preparation's inputs, with the model's spelling of each label that it knows. */
  inputs: UsableColumn[];
  /** What the user should know of how the columns were matched. Usually empty. */
  notes: string[];
  /**
   * As a cell of the target's column would hold it, so a date is its serial number. Of two classes, it follows the
   * model's threshold.
   */
  prediction(row: number): string | number | boolean;
  /** One for each of the target's labels; none for a number. */
  probabilities(row: number): number[];
  /** If one was asked for. */
  range?: RangeChoice;
  /** `low` and `high`, or nothing without a range. */
  bounds(row: number): number[];
  /** Added afterwards from `explainTable`, which is long work. */
  reasons?: Reasons;
  /** Whether the rows are only some of the table's, and so need their row numbers. */
  isExcerpt: boolean;
  /** Whether they have been put in order, which makes them an excerpt too. */
  isRanked?: boolean;
  isHorizon?: boolean;
  /** Unseen categories and values far out of range, in words. Usually empty. */
  flags(row: number): string[];
}

const ROWS_TO_JUDGE_BY = 1000;
const VALUES_AT_ONCE = 20_000;

/** The columns, each at the index that it had in the training table, as `encodeInputs` wants them. */
function alignedColumns({ preparation }: Model, inputs: readonly UsableColumn[]): Column[] {
  const columns = Array.from({ length: preparation.tableColumns }, (_, index): Column => {
    return { name: `Column ${index + 1}`, position: index, role: "ignored", reason: "your choice" };
  });
  preparation.inputs.forEach(
    (input, i) => (columns[input.index] = { ...inputs[i], ...("isText" in input && { isText: input.isText }) }),
  );
  return columns;
}

/** A number (a date's serial, 1 for TRUE), a label, or null if blank. */
export function valueRead(column: UsableColumn, row: number): string | number | null {
  if (column.role === "category") return column.labels[column.codes[row]] ?? null;
  return Number.isNaN(column.values[row]) ? null : column.values[row];
}

type Flagger = (row: number) => string | undefined;

function flaggerOf(input: Input, column: UsableColumn): Flagger {
  const seen = new Set(input.role === "category" ? [...input.labels, ...(input.rareLabels ?? [])] : []);
  return (row) => {
    const value = valueRead(column, row);
    if (value === null || (input.role === "category" && input.isText)) return undefined;
    if (input.role !== "category") {
      return isFarOut(input, Number(value)) ? `${input.name}: far outside the training range` : undefined;
    }
    return seen.has(String(value)) ? undefined : `${input.name}: ${unseenWording(input)} ${quoted(String(value))}`;
  };
}

function horizonFlagger(input: Input, column: UsableColumn): Flagger {
  if (input.role === "category" || !input.series) return () => undefined;
  const { series, fill, name } = input;
  return (row) =>
    isPastHorizon(series, Number(valueRead(column, row) ?? fill)) ? `${name}: ${PAST_HORIZON}` : undefined;
}

/** With only positions to go by, a column whose values do not suit its place is taken to have been moved. */
function assertInOrder({ source, rows }: Table, { preparation }: Model, columns: UsableColumn[]): void {
  const sample = thinned(indices(rows), ROWS_TO_JUDGE_BY);
  preparation.inputs.forEach((input, i) => {
    const flag = flaggerOf(input, columns[i]);
    const filled = sample.filter((row) => valueRead(columns[i], row) !== null);
    if (filled.filter((row) => flag(row) !== undefined).length <= filled.length / 2) return;
    throw new UserError(
      "invalid-table",
      `The model's table had no header, so the columns of ${source} go by position, but ${quoted(columns[i].name)} ` +
        `holds values unlike those of the model's ${quoted(input.name)}. Put the columns in the training table's ` +
        `order, or head them ${listedColumns(preparation.inputs.map(({ name }) => quoted(name)))}.`,
      { column: columns[i].name },
    );
  });
}

function positionNote({ preparation }: Model, columns: UsableColumn[]): string {
  const pairs = preparation.inputs.map(({ name }, i) => `${quoted(columns[i].name)} as ${name}`);
  return `The model's table had no header, so columns were taken by position, not by name: ${listedColumns(pairs)}. Check their order.`;
}

export function numberPredicted(target: TargetCoding, output: number): number {
  return target.dates === "date" ? Math.round(output) : output;
}

/** Calculated on the model's graph, from the rows' cells and what the kernels have given. */
function boundsOf(model: Model, columns: Column[], amounts: NumberList, range?: RangeChoice): Predictions["bounds"] {
  if (!range) return () => [];
  const graph = lowerModel(model, range);
  const [all, inputs] = [indices(amounts.length), widthOf(graph.inputs)];
  const ends = graph.bounds.map(() => new Float64Array(all.length));
  const step = Math.ceil(VALUES_AT_ONCE / inputs);
  for (let start = 0; start < all.length; start += step) {
    const rows = all.subarray(start, start + step);
    const down = (values: NumberList): Matrix => Array.from(rows, (row) => [values[row]]);
    const valuesOf = calculator((node) => {
      if (node === graph.amount) return down(amounts);
      if (isCell(node)) return down((columns[node.attributes.input.index] as NumberColumn).values);
      if (node !== graph.inputs) return undefined;
      const input = runToEnd(encoded(model, columns, rows));
      return build(rows.length, inputs, (row, column) => input[row * inputs + column]);
    });
    graph.bounds.forEach((end, i) => ends[i].set(valuesOf(end).flat(), start));
  }
  return (row) => ends.map((end) => end[row]);
}

/** Refuses a table that lacks one of the model's columns. Its first rows are enough. */
export function assertHasInputs(grid: CellGrid, model: Model, options: MatchOptions): void {
  placeColumns(grid, model, model.preparation.inputs, options);
}

/**
 * Finds the model's columns and reads them as it was trained to. A missing or unreadable one is a UserError.
 * `checkSize` may refuse the table before the work begins.
 */
export function predictTable(
  grid: CellGrid,
  model: Model,
  options: PredictionOptions = {},
  checkSize?: (rows: number, columns: number) => void,
): Predictions {
  const { preparation, target } = model;
  const range = options.range === undefined ? undefined : chooseRange(model, options.range);
  if (options.ranked && target.task === "multiclass") {
    const message = `Rows are ranked by a number, or by one of two classes, but this model predicts ${quoted(target.name)} as one of ${target.labels.length}.`;
    throw new UserError("invalid-option", message, { field: "ranked" });
  }
  const placement = placeColumns(grid, model, preparation.inputs, options);
  const { layout, ignoresHeader } = placement;
  if (options.gridRows) [layout.rows, layout.dropped] = [options.gridRows, []];
  if (options.reasons !== undefined) assertExplainable(model, options.reasons, layout.rows.length);
  checkSize?.(layout.rows.length, layout.columns.length);
  const { table, columns: inputs } = readWanted(grid, placement, preparation.inputs, options);
  if (ignoresHeader) assertInOrder(table, model, inputs);
  const columns = alignedColumns(model, inputs);
  const outputs = runToEnd(outputsOf(model, columns, indices(table.rows)));
  if (options.ranked) {
    const score = (row: number): number =>
      target.task === "regression" ? outputs.values[row] : probabilityOf(outputs, row, decisionRuleOf(target).positive);
    const gridRows = indices(table.rows)
      .sort((a, b) => score(b) - score(a) || a - b)
      .map((row) => table.gridRows[row]);
    const inOrder = predictTable(grid, model, { ...options, ranked: false, gridRows });
    return { ...inOrder, table: { ...inOrder.table, dropped: table.dropped }, isRanked: true };
  }
  const classes = target.task === "regression" ? [] : target.labels.map((label) => classValue(target, label));
  const hasUsableValue = (row: number): boolean =>
    preparation.inputs.some((input, i) => {
      const value = valueRead(inputs[i], row);
      return input.role === "category" && !input.isText
        ? value !== null && input.labels.includes(String(value))
        : value !== null;
    });
  const flaggers = preparation.inputs.flatMap((input, i) => [
    horizonFlagger(input, inputs[i]),
    flaggerOf(input, inputs[i]),
  ]);
  return {
    table,
    layout,
    inputs,
    notes: ignoresHeader ? [positionNote(model, inputs)] : [],
    prediction: (row) =>
      target.task === "regression"
        ? numberPredicted(target, outputs.values[row])
        : classes[predictedClass(target, outputs, row)],
    probabilities: (row) => classes.map((_, label) => probabilityOf(outputs, row, label)),
    range,
    bounds: boundsOf(model, columns, outputs.values, range),
    isExcerpt: options.gridRows !== undefined,
    isHorizon: options.isHorizon && !options.gridRows,
    flags: (row) => [...flaggers.flatMap((flag) => flag(row) ?? []), ...(hasUsableValue(row) ? [] : [NOTHING_USABLE])],
  };
}

function wantedTarget({ preparation, target }: Model): WantedColumn {
  const column = { name: target.name, index: preparation.targetIndex, conventions: target.conventions };
  if (target.dates) return { ...column, role: "date" };
  if (target.task === "regression" || target.numeric || target.boolean) return { ...column, role: "number" };
  return { ...column, role: "category", labels: target.labels };
}

function withModelClasses(column: UsableColumn, { target }: Model): UsableColumn {
  if (target.task === "regression") return column;
  const given = column.role === "category" ? column : numbersAsClasses({ ...column, boolean: !!target.boolean });
  const keys = answerKeys([...target.labels, ...given.labels]);
  const slots = given.labels.map((label, i) =>
    target.labels.includes(label)
      ? target.labels.indexOf(label)
      : keys.slice(0, target.labels.length).indexOf(keys[target.labels.length + i]),
  );
  if (slots.includes(-1)) {
    const label = quoted(given.labels[slots.indexOf(-1)]);
    throw new UserError(
      "invalid-table",
      `${quoted(column.name)} has a class that the model lacks, ${label}. Train a new model instead.`,
      { column: column.name },
    );
  }
  const { name, position } = column;
  const codes = given.codes.map((code) => slots[code] ?? -1);
  return {
    name,
    position,
    role: "category",
    labels: target.labels,
    codes,
    hasModelClasses: true,
  } satisfies CategoryColumn;
}

/**
 * A job that goes on from a saved model, on a table with the same columns.
 * Add `settings` to it if need be.
 */
export function jobToTrainFurther(grid: CellGrid, model: Model, seed: number, options: MatchOptions = {}): ModelJob {
  const { inputs, targetIndex } = model.preparation;
  const wanted = [...inputs, wantedTarget(model)];
  const placement = placeColumns(grid, model, wanted, options);
  const { table, columns: found } = readWanted(grid, placement, wanted, options);
  if (placement.ignoresHeader) assertInOrder(table, model, found);
  const columns = alignedColumns(model, found);
  columns[targetIndex] = withModelClasses(found[inputs.length], model);
  const notes = placement.ignoresHeader ? [positionNote(model, found)] : [];
  // The other columns are no inputs, but one of them may group the rows or order them in time.
  for (const [index, column] of withIgnoredContent(table, grid, placement.layout, options).columns.entries()) {
    if (placement.found.includes(index)) continue;
    const { name, position } = column;
    columns.push(
      column.role === "ignored" ? column : { name, position, role: "ignored", reason: "your choice", content: column },
    );
  }
  return { table: { ...table, columns }, target: targetIndex, task: model.target.task, seed, from: model, notes };
}
