// Reading a grid's table, which takes seconds if it is large. None of these pauses, so a caller cancels it.
import { runToEnd } from "../core/task";
import { type PackedGrid, unpackGrid } from "../data/detect/packed-grid";
import { readTable, type Table, type TableOptions } from "../data/detect/table";
import type { Lesson } from "../lesson/lesson";
import type { Model, ModelJob } from "../model/model";
import { checkModels, type ModelChecks, type NamedModel } from "../model/monitor/check-models";
import { jobToTrainFurther, type ReadOptions } from "../model/predict";
import { lessonFromModel } from "../sheets/model/model-lesson";

interface GridForModel {
  grid: PackedGrid;
  model: Model;
  options?: ReadOptions;
}

export async function tableInGrid({ grid, options }: { grid: PackedGrid; options: TableOptions }): Promise<Table> {
  return readTable(unpackGrid(grid), options);
}

export async function furtherJob({ grid, model, options, seed }: GridForModel & { seed: number }): Promise<ModelJob> {
  return jobToTrainFurther(unpackGrid(grid), model, seed, options);
}

export async function modelChecks({
  grid,
  models,
  options,
}: Omit<GridForModel, "model"> & { models: NamedModel[] }): Promise<ModelChecks> {
  return runToEnd(checkModels(unpackGrid(grid), models, options));
}

export async function modelLesson({ grid, model, options }: GridForModel): Promise<Lesson> {
  return lessonFromModel(unpackGrid(grid), model, options);
}
