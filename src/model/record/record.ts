// What a model remembers of its training, so that it can be tested on later rows and trained further.
import * as v from "valibot";
import { FIT_OPTIMIZERS } from "../../training/fit-options";

const SHARES = v.array(v.number());

/** How a column's values were spread. The last share is of blanks. */
const COLUMN_PROFILE = v.union([
  /** A share for each stretch between the cuts. A value at a cut counts below it. */
  v.object({ cuts: v.array(v.number()), mean: v.number(), shares: SHARES }),
  /** A share for each label, and then one for any other. */
  v.object({ labels: v.array(v.string()), shares: SHARES }),
]);

const TRAINING_SETTINGS = v.object({
  optimizer: v.optional(v.picklist(FIT_OPTIMIZERS)),
  learningRate: v.optional(v.number()),
  batchSize: v.optional(v.number()),
  epochs: v.optional(v.number()),
  weightDecay: v.optional(v.number()),
});

export const TRAINING_RECORD = v.object({
  /** The verdict's score and its 95% interval. */
  score: v.object({
    metric: v.picklist(["AUC", "accuracy", "RMSE"]),
    value: v.number(),
    low: v.number(),
    high: v.number(),
  }),
  rows: v.number(),
  costs: v.optional(v.object({ missed: v.number(), falseAlarm: v.number() })),
  /** The user's settings for each run that led to these weights, in order. */
  runs: v.array(TRAINING_SETTINGS),
  /** For each input column, and then the target. */
  profiles: v.array(COLUMN_PROFILE),
  /** Of the training rows: see fingerprints.ts. */
  fingerprints: v.pipe(v.string(), v.regex(/^[0-9a-z]*$/)),
});

export type TrainingRecord = v.InferOutput<typeof TRAINING_RECORD>;
export type ColumnProfile = v.InferOutput<typeof COLUMN_PROFILE>;
export type TrainingSettings = v.InferOutput<typeof TRAINING_SETTINGS>;
