// Reading the table in a grid, and choosing its target.
import type { CellGrid } from "../core/cells";
import { cancelled } from "../core/errors";
import { assertNotTooWide } from "../data/detect/layout";
import { type PackedGrid, packGrid } from "../data/detect/packed-grid";
import { isPrediction } from "../data/detect/roles";
import { findColumn, type Table, type TableOptions } from "../data/detect/table";
import { inferTask } from "../data/prepare/infer-task";
import type { TaskKind } from "../data/prepare/target";
import type { SheetInfo } from "../hosts/workbook";
import { runUnlessStopped } from "../workers/run-task";
import type { Runner } from "../workers/runner";

export { describeDropped } from "../data/detect/row-numbers";
export { describeJudgement, QUESTIONS, readingsOf, subjectOf } from "../data/detect/judgements";
export { ROLES } from "../data/detect/roles";

export interface ChosenTable {
  table: Table;
  /** An index into the table's columns. */
  target: number;
  task?: TaskKind;
}

/** Whether a sheet may hold a table of the user's: it is none of those that Gridprop marks as its own. */
export function isUsers({ names }: SheetInfo): boolean {
  return !names.some((name) => name.startsWith("gridprop_"));
}

/** Aborting throws a "stopped" error at once, without waiting for Excel's next reply. */
export function untilStopped<Result>(read: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(cancelled());
    signal?.addEventListener("abort", () => reject(cancelled()));
    read.then(resolve, reject);
  });
}

/** Copies the cells a slice at a time. Aborting throws a "stopped" error. */
export async function packedForWorker(grid: CellGrid, signal?: AbortSignal): Promise<PackedGrid> {
  assertNotTooWide(grid);
  return runUnlessStopped(packGrid(grid), signal);
}

export function buffersOf({ kinds, numbers, others, formatPlaces }: PackedGrid): Transferable[] {
  return [kinds, numbers, formatPlaces, ...others].map(({ buffer }) => buffer);
}

/** Parses the table in a worker, as a large one takes seconds and Excel restarts a pane that stops responding. */
export async function readTableIn(
  runner: Runner,
  grid: CellGrid,
  options: TableOptions,
  signal?: AbortSignal,
): Promise<Table> {
  const packed = await packedForWorker(grid, signal);
  return runner.run("table", { grid: packed, options }, { cancel: signal, transfer: buffersOf(packed) });
}

/** By header or by number from 1. The default is the last column that no model has added. */
export function targetIndex(table: Parameters<typeof findColumn>[0], target?: string | number): number {
  return findColumn(
    table,
    target ?? (table.columns.findLastIndex(({ name }) => !isPrediction(name)) + 1 || table.columns.length),
  );
}

export function chooseTarget(table: Table, name?: string, task?: TaskKind): Required<ChosenTable> {
  const target = targetIndex(table, name);
  return { table, target, task: task ?? inferTask(table, target) };
}
