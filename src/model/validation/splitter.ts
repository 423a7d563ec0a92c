// The interface through which the search and the test split rows.
import type { Random } from "../../core/random";
import type { Task } from "../../core/task";
import type { Table } from "../../data/detect/table";
import type { Target } from "../../data/prepare/target";

export const FOLDS = 5;
export const MIN_TRAINING_ROWS = 10;
export const ROWS_BETWEEN_PAUSES = 50_000;

/** Indices of a table's rows. */
export interface Fold {
  training: Uint32Array;
  validation: Uint32Array;
}

export interface LabelledTable {
  table: Table;
  targetIndex: number;
  target: Target;
}

export interface Timeline {
  /** For each of the table's rows. NaN is blank. */
  times: Float64Array;
  /** The times are in days, so weeks and years can be counted back. */
  inDays: boolean;
}

export interface Splitter {
  /**
   * The first `count` of `FOLDS` folds, whose validation rows do not overlap. A larger count deals the rows afresh.
   * There may be fewer than asked for, but there is always one.
   */
  folds(rows: Uint32Array, count: number, random: Random): Task<never, Fold[]>;
  holdOut(rows: Uint32Array, share: number, random: Random): Task<never, Fold>;
  /** For each of these tested rows, a number that it shares with the rows whose errors are not independent of its own. */
  clusters(tested: Uint32Array): Float64Array;
  /** Present if each fold is tested on rows later than its training rows. */
  timeline?: Timeline;
  /** "by "Patient"". */
  label: string;
  /** What the scores then mean, if that needs saying. */
  explanation?: string;
}

/** One way to split. `column` is an index into `table.columns`. */
export interface SplitMethod {
  /** The column that calls for this split, if the table has one. */
  find(data: LabelledTable): number | undefined;
  create(data: LabelledTable, column: number): Splitter;
  /** For a user who split another way. */
  caution(name: string): string;
}

/** Both parts keep the rows' order. */
export function partition(rows: Uint32Array, isValidation: (position: number) => boolean): Fold {
  const [training, validation] = [new Uint32Array(rows.length), new Uint32Array(rows.length)];
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    if (isValidation(i)) validation[count++] = rows[i];
    else training[i - count] = rows[i];
  }
  return { training: training.slice(0, rows.length - count), validation: validation.slice(0, count) };
}

export function isTrainable({ training, validation }: Fold, { values }: Target): boolean {
  const varies = training.some((row) => values[row] !== values[training[0]]);
  return validation.length > 0 && training.length >= MIN_TRAINING_ROWS && varies;
}

/** The folds that leave something to learn from, or else a plain cut, so that a fit always has rows on both sides. */
export function usableFolds(folds: Fold[], rows: Uint32Array, target: Target): Fold[] {
  const usable = folds.filter((fold) => isTrainable(fold, target));
  return usable.length > 0 ? usable : [partition(rows, (i) => i >= Math.floor(rows.length * (1 - 1 / FOLDS)))];
}
