// Trains an iteration sheet's network several ways, and puts the loss curves on a new sheet.
import { UserError } from "../core/errors";
import type { RunOptions } from "../core/task";
import type { Workbook } from "../hosts/workbook";
import { lossOnAll } from "../lesson/recorded-scores";
import { readStartingLayers } from "../lesson/state";
import { byRate, byRule, byStart, type Varied } from "../lesson/variations";
import { type ComparedRun, comparisonPlan } from "../sheets/comparison-sheet";
import type { Runner } from "../workers/runner";
import { assertIterations, jobOn, onSheetScale, randomLayers } from "./macro";
import { isHeldOutRows, isState, isTrainingRows, openSheet } from "./open-sheet";

export interface ComparisonRequest {
  varied: Varied;
  iterations: number;
  /** The learning rates to compare. By default, a few above and below the sheet's own. */
  rates?: number[];
}

export interface TrainedComparison {
  source: string;
  subject: string;
  runs: ComparedRun[];
}

const SUBJECTS: Record<Varied, string> = { rate: "learning rates", rule: "update rules", start: "starting weights" };

/** Every run begins at the starting weights, and the sheet is not changed. Progress goes from 0 to 1. */
export async function trainComparison(
  workbook: Workbook,
  runner: Runner,
  sheetId: string,
  { varied, iterations, rates }: ComparisonRequest,
  { signal, onProgress }: RunOptions<number> = {},
): Promise<TrainedComparison> {
  assertIterations(iterations);
  const open = await openSheet(workbook, sheetId, isState, isTrainingRows, isHeldOutRows);
  const { sheet, design } = open;
  if (design.exercise)
    throw new UserError("not-allowed", "An exercise is one iteration, so it has no loss curve.", { sheet: sheet.name });
  const job = jobOn(open, iterations);
  const network = { ...job.network, layers: readStartingLayers(sheet, design), state: undefined };
  const variations = {
    rate: () => byRate(network, rates),
    rule: () => byRule(network, job.examples),
    start: () => byStart(network, (seed) => randomLayers(open, seed)),
  }[varied]();

  const runs: ComparedRun[] = [];
  for (const { label, network } of variations) {
    const result = await runner.run(
      "macro",
      { ...job, network },
      {
        signal,
        onProgress: (soFar) => onProgress?.((runs.length + soFar.iterations / iterations) / variations.length),
      },
    );
    if (signal?.aborted) throw new UserError("stopped", "The comparison was stopped, and no sheet was added.");
    const { history, outcome } = onSheetScale(design, result);
    const lossAtEnd = design.batchSize && lossOnAll({ ...network, layers: result.layers }, job.examples);
    runs.push({ label, history, outcome, lossAtEnd });
  }
  return { source: sheet.name, subject: SUBJECTS[varied], runs };
}

export async function addComparison(workbook: Workbook, { source, subject, runs }: TrainedComparison): Promise<string> {
  const [id] = await workbook.addSheets((taken) => [comparisonPlan(source, subject, runs, taken)]);
  return id;
}
