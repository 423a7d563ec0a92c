import type { CellGrid } from "../../core/cells";
import { UserError } from "../../core/errors";
import type { Task } from "../../core/task";
import type { Model } from "../model";
import type { ReadOptions } from "../predict";
import { bestSentence, checkModel, type ModelCheck } from "./check-model";

export interface NamedModel {
  name: string;
  model: Model;
  /** Leave it out if the table does not suit it, in place of failing. */
  isOptional?: boolean;
}

export interface ModelChecks {
  source: string;
  models: ModelCheck[];
  /** Which of several scores best, if they can be compared. */
  best: string | null;
}

export function* checkModels(
  grid: CellGrid,
  given: readonly NamedModel[],
  options?: ReadOptions,
): Task<never, ModelChecks> {
  const models: ModelCheck[] = [];
  for (const { name, model, isOptional } of given) {
    try {
      models.push(yield* checkModel(grid, name, model, options));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!isOptional) throw new UserError(error.code, `For ${name}: ${error.message}`, error.place);
    }
  }
  return { source: grid.source, models, best: bestSentence(models) ?? null };
}
