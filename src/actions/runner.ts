import type { Task } from "../training/task";
import { JOBS } from "./jobs";

export type JobKind = keyof typeof JOBS;
export type JobOf<Kind extends JobKind> = Parameters<(typeof JOBS)[Kind]>[0];
type Step<Kind extends JobKind> = ReturnType<ReturnType<(typeof JOBS)[Kind]>["next"]>;
export type ProgressOf<Kind extends JobKind> = NonNullable<Exclude<Step<Kind>, { done: true }>["value"]>;
export type ResultOf<Kind extends JobKind> = Extract<Step<Kind>, { done: true }>["value"];

export interface RunOptions<Progress> {
  onProgress?: (progress: Progress) => void;
  /** Aborting asks the task to stop. The run still resolves, with the best that the task has. */
  signal?: AbortSignal;
}

/** Code in the pane imports only types from this file, or the trainer would join its main bundle. */
export interface Runner {
  run<Kind extends JobKind>(
    kind: Kind,
    job: JobOf<Kind>,
    options?: RunOptions<ProgressOf<Kind>>,
  ): Promise<ResultOf<Kind>>;
}

const MILLISECONDS_BETWEEN_TURNS = 15;

/** Lets waiting events in. A timer would do, but browsers delay timers, by a second or more in a hidden tab. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Runs jobs on the caller's own thread. */
export const localRunner: Runner = {
  async run<Kind extends JobKind>(kind: Kind, job: JobOf<Kind>, options: RunOptions<ProgressOf<Kind>> = {}) {
    const start = JOBS[kind] as unknown as (job: JobOf<Kind>) => Task<ProgressOf<Kind>, ResultOf<Kind>>;
    const task = start(job);
    let lastTurn = performance.now();
    for (;;) {
      const step = task.next(options.signal?.aborted);
      if (step.done) return step.value;
      if (step.value !== undefined) options.onProgress?.(step.value);
      if (performance.now() - lastTurn >= MILLISECONDS_BETWEEN_TURNS) {
        await nextTurn();
        lastTurn = performance.now();
      }
    }
  },
};
