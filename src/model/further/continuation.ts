// How a saved model is trained further depends on whether the table's rows can test it.
import { UserError } from "../../core/errors";
import { counted } from "../../core/wording";
import type { Model, Settings } from "../model";
import { overlapWith } from "../record/fingerprints";
import type { TrainingSettings } from "../record/record";
import type { Step } from "../search/progress";
import { seriesInputOf } from "../series/horizon";
import type { Fold, LabelledTable } from "../validation/splitter";

/** Of the saved model's training rows. A table with this share can stand for them all. */
const MOST_ROWS = 0.8;
const FEWEST_NEW_ROWS = 20;

export interface Continuation {
  saved: Model;
  /**
   * Whether the table has the saved model's own rows. They cannot test it, so each fold first repeats its training
   * from fresh weights. Otherwise each fold starts from its weights, and only the rows that are new to it are tested.
   */
  hasOwnRows: boolean;
  /** For each of the table's rows, 1 if it is known to be new to the saved model. */
  isNew: Uint8Array;
}

export function* planContinuation(saved: Model, data: LabelledTable): Step<Continuation> {
  const { unseen, coverage } = yield* overlapWith(saved, data);
  const hasOwnRows = coverage >= MOST_ROWS;
  if (!hasOwnRows && unseen.length < FEWEST_NEW_ROWS) {
    throw new UserError(
      "invalid-table",
      `${data.table.source} has ${counted(unseen.length, "row")} that the model has not learned from, and only part of those that it has, ` +
        `so nothing could show whether it had improved. Give at least ${FEWEST_NEW_ROWS} new rows, or its whole table.`,
    );
  }
  const isNew = new Uint8Array(data.table.rows);
  for (const row of unseen) isNew[row] = 1;
  return { saved, hasOwnRows, isNew };
}

/** A forecast has no weights to go on from. It is made afresh, which takes its whole history. */
export function* unlessForecast(saved: Model, data: LabelledTable): Step<Model | undefined> {
  if (!seriesInputOf(saved.preparation)) return saved;
  if ((yield* overlapWith(saved, data)).coverage >= MOST_ROWS) return undefined;
  throw new UserError(
    "invalid-table",
    `A forecast is made afresh from its whole history, and ${data.table.source} lacks much of that. Put the new rows under the old ones, and use that table.`,
  );
}

/** The folds, less any tested rows that their starting weights have learned from. */
export function testable(folds: Fold[], continuation?: Continuation): Fold[] {
  if (!continuation || continuation.hasOwnRows) return folds;
  const kept = folds
    .map((fold) => ({ ...fold, validation: fold.validation.filter((row) => continuation.isNew[row]) }))
    .filter(({ validation }) => validation.length > 1);
  if (kept.length > 0) return kept;
  const message = "This split would test only rows that the saved model has learned from. Split another way.";
  throw new UserError("invalid-option", message, { field: "split" });
}

export function trainingSettingsOf({
  optimizer,
  learningRate,
  batchSize,
  epochs,
  weightDecay,
}: Settings): TrainingSettings {
  const given = Object.entries({ optimizer, learningRate, batchSize, epochs, weightDecay });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

/** The runs that each fold must repeat first. None if all is automatic, as an automatic run trains to the end. */
export function runsToRepeat(continuation: Continuation | undefined, settings: Settings): TrainingSettings[] {
  if (!continuation?.hasOwnRows) return [];
  const runs = continuation.saved.record?.runs ?? [{}];
  return [...runs, trainingSettingsOf(settings)].some((run) => Object.keys(run).length > 0) ? runs : [];
}

/** A weight decay that the user set is part of the model's objective, so it holds until they set another. */
export function withSavedDecay(settings: Settings, saved?: Model): Settings {
  const weightDecay = settings.weightDecay ?? saved?.record?.runs.at(-1)?.weightDecay;
  return weightDecay === undefined ? settings : { ...settings, weightDecay };
}
