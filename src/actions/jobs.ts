import { trainModel } from "../model/train";
import { runMacro } from "../training/macro";

/** The long work that a Runner can do. Each turns a job into a Task; job, progress and result must survive cloning. */
export const JOBS = { macro: runMacro, model: trainModel };
