// The training macro: Step, Run, Reset and New random weights.
import { UserError } from "../core/errors";
import type { Matrix } from "../core/matrix";
import { seededRandom } from "../core/random";
import { ifReadable, requireNumbers } from "../core/sheet/reading";
import type { Workbook } from "../hosts/workbook";
import { type Block, blockShape } from "../lesson/blocks/block";
import { blocksOf } from "../lesson/blocks/blocks";
import { startName } from "../lesson/blocks/names";
import { heldOutScale, lossRows, stepDivisor } from "../lesson/blocks/reduction";
import { type Design, hasDropout, hasHeldOutCurve, inputShapeOf } from "../lesson/design";
import { extendedHistory, heldOutCurve } from "../lesson/history";
import {
  layersFrom,
  readExamples,
  readHeldOut,
  readHistory,
  readIteration,
  readLayers,
  readNetwork,
  readScalar,
  readStartingLayers,
  slotsFrom,
} from "../lesson/state";
import { drawnMasks } from "../lesson/training-state";
import { drawnLayers } from "../network/from-spec";
import { type AnyLayer, isBias, parametersOf } from "../network/layers/kinds";
import { newName } from "../network/layers/names";
import type { AnyNetwork, TrainingState } from "../network/network";
import { heldOutLoss, lossOf } from "../network/reference";
import { runawayLoss } from "../network/runaway";
import type { MacroJob, MacroProgress, MacroResult } from "../training/macro-job";
import type { RunOptions } from "../workers/run-task";
import type { Runner } from "../workers/runner";
import { assertCalculatesRightly, referenceStep } from "./broken-cell";
import type { OpenSheet } from "./open-sheet";
import { openToRestart, openToTrain } from "./open-to-train";
import { type SheetState, writeState } from "./write-state";

export { extendedHistory, heldOutCurve };

export const MAX_ITERATIONS = 10_000_000;

const UNTRAINED: TrainingState = { iteration: 0, slots: [] };

/** A finished run. Saving it is a step of its own, so that a failed save needs no second training. */
export interface FinishedRun {
  sheetId: string;
  job: MacroJob;
  /** The dropout masks that were on the sheet when the run started. */
  masks: Matrix[];
  firstIteration: number;
  result: MacroResult;
}

/**
 * The sheet's state after a run, whose `history` counts from the sheet's present iteration. At iteration 0, the weights
 * on the sheet, with any edits, become the starting weights.
 */
function advanced({ sheet, design }: OpenSheet, { layers, state, iterations, history }: MacroProgress): SheetState {
  const first = readIteration(sheet);
  return {
    layers,
    state: { ...state, iteration: first + iterations },
    history: extendedHistory(readHistory(sheet), first, history),
    start: first === 0 ? readLayers(sheet, design) : undefined,
  };
}

/** The sheet's network and rows, as a job for the trainer. A bad held-out cell only drops the held-out curve. */
export function jobOn({ sheet, design }: OpenSheet, iterations: number): MacroJob {
  const heldOut = hasHeldOutCurve(design) ? ifReadable(() => readHeldOut(sheet, design)) : undefined;
  return { network: readNetwork(sheet, design), examples: readExamples(sheet, design), iterations, heldOut };
}

export function masksOn({ sheet, design }: OpenSheet): Matrix[] {
  const masks = blocksOf(design).filter(({ kind }) => kind.role === "mask");
  return masks.map((block) => requireNumbers(sheet, block.name, blockShape(block)));
}

/** Rescales a run's held-out losses to match the sheet's test_loss. */
export function onSheetScale<Progress extends MacroProgress>(design: Design, progress: Progress): Progress {
  const scale = heldOutScale(design);
  const history = progress.history.map(({ heldOutLoss = NaN, ...point }) =>
    Number.isFinite(scale * heldOutLoss) ? { ...point, heldOutLoss: scale * heldOutLoss } : point,
  );
  return { ...progress, history };
}

/** One update, given the values of each `X_new`, and the losses before and after it. */
function oneUpdate(
  { sheet, design }: OpenSheet,
  { network, examples, heldOut }: MacroJob,
  valuesOf: (block: Block) => Matrix,
  [loss, after]: readonly number[],
): MacroProgress {
  const layers = layersFrom(design, valuesOf);
  const state = { iteration: readIteration(sheet) + 1, slots: slotsFrom(design, valuesOf) };
  const updated: AnyNetwork = { ...network, layers, state };
  // With mini-batches or dropout, the next iteration's `loss` uses another batch or mask, so it is not `loss_new`.
  const next = design.batchSize || hasDropout(design) ? lossOf(updated, examples) : after;
  const history = [network, updated].map((stage, iteration) => ({
    iteration,
    loss: [loss, next][iteration],
    heldOutLoss: heldOut && heldOutLoss(stage, heldOut),
  }));
  return { iterations: 1, layers, state, history };
}

export function divergenceMessage(rate: number): string {
  return `Training diverges: at a learning rate of ${rate}, the loss runs away. The sheet has the last good weights. Try a tenth of that rate.`;
}

/** Copies the sheet's own updated weights back as its weights, once they are known to be right. */
export async function stepSheet(workbook: Workbook, sheetId?: string): Promise<void> {
  const open = await openToTrain(workbook, sheetId);
  const { sheet, design } = open;
  const job = jobOn(open, 1);
  const expected = referenceStep(open);
  const { loss, after } = expected;
  const ordinary = lossRows(design) / stepDivisor(design);
  const ceiling = Math.max(loss, runawayLoss(readHistory(sheet)[0]?.loss ?? loss, ordinary));
  const divergence = new UserError("diverged", divergenceMessage(job.network.learningRate), { sheet: sheet.name });
  // The reference decides, so that a broken formula is never taken for divergence.
  if (!(after <= ceiling)) throw divergence;
  await assertCalculatesRightly(workbook, open, expected);

  const losses = ["loss", "loss_new"].map((name) => readScalar(sheet, name));
  const update = oneUpdate(open, job, (block) => requireNumbers(sheet, newName(block.name), blockShape(block)), losses);
  if (!Number.isFinite(update.history[1].loss)) throw divergence;
  await writeState(workbook, open, advanced(open, onSheetScale(design, update)), true);
}

/** Merges a single first step, if there was one, with the run that continued from it. */
function joined<Progress extends MacroProgress>(first: MacroProgress | undefined, rest: Progress): Progress {
  if (!first) return rest;
  const later = rest.history.map((point) => ({ ...point, iteration: point.iteration + 1 }));
  return { ...rest, iterations: rest.iterations + 1, history: [first.history[0], ...later] };
}

export function assertIterations(iterations: number): void {
  if (!Number.isInteger(iterations) || iterations < 1 || iterations > MAX_ITERATIONS) {
    throw new UserError(
      "invalid-option",
      `The number of iterations must be a whole number from 1 to ${MAX_ITERATIONS.toLocaleString("en")}.`,
      { field: "iterations" },
    );
  }
}

/** Trains from the sheet's present values, and leaves the sheet as it is. */
export async function runIterations(
  workbook: Workbook,
  runner: Runner,
  iterations: number,
  options: RunOptions<MacroProgress> & { sheetId?: string } = {},
): Promise<FinishedRun> {
  assertIterations(iterations);
  const open = await openToTrain(workbook, options.sheetId);
  const { sheet, design } = open;
  const [job, masks, firstIteration] = [jobOn(open, iterations), masksOn(open), readIteration(sheet)];
  const expected = referenceStep(open);
  // An overflow doesn't mean that a formula is broken. The run reports it as divergence.
  if (Number.isFinite(expected.after)) await assertCalculatesRightly(workbook, open, expected);

  // The trainer draws dropout masks from the seed. If the user has edited the sheet's masks, the reference takes the
  // first step with those.
  const drawn = [...drawnMasks(design, firstIteration).values()].flat(2);
  const hasOwnMasks = masks.flat(2).some((value, i) => Math.abs(value - drawn[i]) > 1e-12 * drawn[i]);
  const first =
    hasOwnMasks && Number.isFinite(expected.after)
      ? oneUpdate(open, job, ({ name }) => expected.updated.get(newName(name)) ?? [], [expected.loss, expected.after])
      : undefined;
  const rest = first
    ? { ...job, network: { ...job.network, layers: first.layers, state: first.state }, iterations: iterations - 1 }
    : job;
  const { onProgress } = options;
  const result = await runner.run("macro", rest, {
    ...options,
    onProgress: onProgress && ((progress) => onProgress(onSheetScale(design, joined(first, progress)))),
  });
  return { sheetId: sheet.id, job, masks, firstIteration, result: onSheetScale(design, joined(first, result)) };
}

export async function saveRun(
  workbook: Workbook,
  { sheetId, job, masks, firstIteration, result }: FinishedRun,
): Promise<void> {
  const open = await openToTrain(workbook, sheetId);
  const now = [jobOn(open, job.iterations), masksOn(open), readIteration(open.sheet)];
  if (JSON.stringify(now) !== JSON.stringify([job, masks, firstIteration])) {
    throw new UserError(
      "sheet-edited",
      `The sheet ${open.sheet.name} was edited during training. Your edit is kept, and the trained weights are not written. ` +
        "Run again, or undo the edit and try again.",
      { sheet: open.sheet.name },
    );
  }
  await writeState(workbook, open, advanced(open, result), true);
}

/** Weights typed at iteration 0 are the start, so they stay unless `discardTyped`. Returns whether any stayed. */
export async function reset(workbook: Workbook, sheetId?: string, { discardTyped = false } = {}): Promise<boolean> {
  const open = await openToRestart(workbook, sheetId);
  const { sheet, design } = open;
  const recorded = readLayers(sheet, design, startName);
  const layers = discardTyped ? recorded : readStartingLayers(sheet, design);
  await writeState(workbook, open, { layers, state: UNTRAINED, history: [] });
  return JSON.stringify(layers) !== JSON.stringify(recorded);
}

/** New starting weights. Frozen biases keep theirs. */
export function randomLayers({ sheet, design }: OpenSheet, seed: number): AnyLayer[] {
  const kept = readStartingLayers(sheet, design).map((layer) =>
    parametersOf(layer).filter(([key]) => isBias(key) && !design.trainBias),
  );
  return drawnLayers(design.layers, inputShapeOf(design), design.initialisation, seededRandom(seed), kept);
}

export async function redraw(workbook: Workbook, seed: number, sheetId?: string): Promise<void> {
  const open = await openToRestart(workbook, sheetId);
  const layers = randomLayers(open, seed);
  await writeState(workbook, open, { layers, state: UNTRAINED, history: [], start: layers });
}
