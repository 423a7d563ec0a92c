// Training on two cores. The results are those of `fit` and `runMacro`, bit for bit: see partner.ts.
import type { JobContext, Task } from "../core/task";
import type { AnyLayer } from "../network/layers/kinds";
import type { Engine } from "./engine";
import { batchSizeOf, engineForFit, fitOn, rowCountOf } from "./fit";
import type { FitOptions, FitProgress, FitResult } from "./fit-options";
import { batchSizeOfMacro, engineForMacro, runMacroOn } from "./macro";
import type { MacroJob, MacroProgress, MacroResult } from "./macro-job";
import { sharedMemoryFor } from "./mailbox";
import { type Link, Partner } from "./partner";

/** In float32 multiply-adds: about a fifth of a second, which repays starting a thread and copying the rows to it. */
const COST_OF_A_LONG_RUN = 5e9;

type Training = { fit: FitOptions<AnyLayer> } | { macro: MacroJob<AnyLayer> };
export type SecondHalfJob = Training & Link;

const MILLISECONDS_IN_A_TRIAL = 250;

/**
 * On a busy machine, waiting for the other half can take longer than calculating it. This is told of each wait, and
 * gives false once more than half of a stretch of time went in waiting. The first wait, for the thread to start, is free.
 */
export function paceJudge(): (waitStart: number, waitEnd: number) => boolean {
  let since: number | undefined;
  let waited = 0;
  return (waitStart, waitEnd) => {
    if (since === undefined) since = waitEnd;
    else waited += waitEnd - waitStart;
    const elapsed = waitEnd - since;
    if (elapsed < MILLISECONDS_IN_A_TRIAL) return true;
    const keepsUp = waited <= elapsed / 2;
    [since, waited] = [waitEnd, 0];
    return keepsUp;
  };
}

/** Runs a task on an engine, waits whenever its partner is behind, and releases both at the end. */
async function drive<Progress, Result>(
  engine: Engine,
  task: Task<Progress, Result>,
  context: Pick<JobContext<Progress>, "pause" | "onProgress">,
  shouldStop: () => boolean | undefined,
): Promise<Result> {
  const keepsUp = paceJudge();
  try {
    for (;;) {
      const step = task.next(shouldStop());
      if (step.done) return step.value;
      if (step.value !== undefined) context.onProgress?.(step.value);
      const { partner } = engine;
      if (partner?.arrival) {
        const waitingSince = performance.now();
        await partner.arrival;
        if (!keepsUp(waitingSince, performance.now())) partner.close();
      }
      await context.pause();
    }
  } finally {
    engine.partner?.close();
    engine.arena.release();
  }
}

/** The job of a pair's second thread, which stops when the first has gone. */
export async function secondHalf(job: SecondHalfJob, context: JobContext<never>): Promise<void> {
  const engine = "fit" in job ? engineForFit(job.fit) : engineForMacro(job.macro);
  const task: Task<unknown, unknown> = "fit" in job ? fitOn(engine, job.fit) : runMacroOn(engine, job.macro);
  const partner = (engine.partner = new Partner(job, 1));
  await drive(engine, task, { pause: () => context.pause() }, () => partner.gone);
}

/** Starts a second thread on the same training, if that would pay and a core is free. It resolves once that has ended. */
async function runPartner(
  engine: Engine,
  training: Training,
  { batchSize, totalRows }: { batchSize: number; totalRows: number },
  context: Pick<JobContext<never>, "beside" | "signal">,
): Promise<void> {
  if (context.signal?.aborted || !engine.isLarge(batchSize) || engine.trainingCost(totalRows) < COST_OF_A_LONG_RUN)
    return;
  const { port1, port2 } = new MessageChannel();
  const memory = sharedMemoryFor(engine.layout.vectors.bytes);
  const partner = new Partner({ port: port1, memory }, 0);
  const close = (): void => partner.close();
  // However the second thread ends, or fails to start, this one carries on alone.
  const running = context.beside(secondHalf, { ...training, port: port2, memory }, [port2]);
  if (!running) return close();
  // A stop must not wait for a partner that is slow to start.
  context.signal?.addEventListener("abort", close);
  engine.partner = partner;
  await running.then(close, close);
  context.signal?.removeEventListener("abort", close);
}

async function driveInPair<Progress, Result>(
  engine: Engine,
  task: Task<Progress, Result>,
  partnerEnded: Promise<void>,
  context: JobContext<Progress>,
): Promise<Result> {
  const result = await drive(engine, task, context, () => context.signal?.aborted);
  // Otherwise a run that follows at once would find no core free.
  if (!context.signal?.aborted) await partnerEnded;
  return result;
}

export async function fitInPair(options: FitOptions, context: JobContext<FitProgress>): Promise<FitResult> {
  const engine = engineForFit(options);
  const rows = rowCountOf(options);
  const batchSize = options.optimizer === "l-bfgs" ? rows : batchSizeOf(options);
  const ended = runPartner(engine, { fit: options }, { batchSize, totalRows: rows * options.epochs }, context);
  return driveInPair(engine, fitOn(engine, options), ended, context);
}

export async function runMacroInPair(job: MacroJob, context: JobContext<MacroProgress>): Promise<MacroResult> {
  const engine = engineForMacro(job);
  const batchSize = batchSizeOfMacro(job);
  const ended = runPartner(engine, { macro: job }, { batchSize, totalRows: batchSize * job.iterations }, context);
  return driveInPair(engine, runMacroOn(engine, job), ended, context);
}
