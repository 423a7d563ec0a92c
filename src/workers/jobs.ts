import { auditPacked } from "../audit/audit";
import { searchWeights } from "../formulas/solve/search";
import { explainPart, explainTable } from "../model/explain/explain";
import { outputsOfPart } from "../model/search/shared-outputs";
import { runTrial } from "../model/search/trial";
import { trainModel } from "../model/train";
import { fitInPair, runMacroInPair, secondHalf } from "../training/pair";
import { furtherJob, modelChecks, modelLesson, tableInGrid } from "./grid-jobs";
import { planPredictions, scoreTable } from "./prediction-job";

/** Answers once a Worker has loaded. */
async function ready(): Promise<void> {}

/**
 * The long work that a Runner can do. Each takes a job and a JobContext, and gives a Task or a promise. Job, progress
 * and result must survive cloning.
 */
export const JOBS = {
  ready,
  table: tableInGrid,
  furtherJob,
  modelChecks,
  modelLesson,
  predictions: planPredictions,
  scoredTable: scoreTable,
  explanation: explainTable,
  explanationPart: explainPart,
  macro: runMacroInPair,
  fit: fitInPair,
  secondHalf,
  model: trainModel,
  trial: runTrial,
  outputs: outputsOfPart,
  solve: searchWeights,
  audit: auditPacked,
};
