/**
 * Long work that pauses every few milliseconds to yield its progress, or `undefined` when it has no news.
 * Whoever runs it passes `true` to `next` to ask it to stop, and it then returns the best that it has.
 */
export type Task<Progress, Result> = Generator<Progress | undefined, Result, boolean | undefined>;

export function runToEnd<Progress, Result>(
  task: Task<Progress, Result>,
  onProgress?: (progress: Progress) => void,
): Result {
  for (let step = task.next(); ; step = task.next()) {
    if (step.done) return step.value;
    if (step.value !== undefined) onProgress?.(step.value);
  }
}

export interface RunOptions<Progress> {
  onProgress?: (progress: Progress) => void;
  /** Aborting asks the task to stop. The run still resolves, with the best that the task has. */
  signal?: AbortSignal;
}

/** Turns news of one job of a `map` into the whole task's progress. `progress` is undefined once that job is done. */
export type MapReport<JobProgress, Progress> = (
  index: number,
  progress: JobProgress | undefined,
) => Progress | undefined;

/** How a task uses more cores. A function that is given to it must be listed in `workers/jobs.ts`. */
export interface Workers {
  /** Starts the other threads, for a task that will have work for them all once it has prepared it. */
  warmUp?(): void;
  /**
   * Runs `task` on every job, and gives the results in the jobs' order. A job may run on a copy in another thread, so
   * `task` must be a pure function of it. After a stop, running jobs give the best that they have, jobs that have not
   * started give undefined, and `stopped` is true. The first job always starts.
   *
   * The caller's thread runs `meanwhile` to its end before it takes any job, while other threads start on them.
   * Any jobs that it returns are added after the others.
   */
  map<Job, JobProgress, Result, Progress = never>(
    task: (job: Job) => Task<JobProgress, Result>,
    jobs: readonly Job[],
    report?: MapReport<JobProgress, Progress>,
    meanwhile?: Task<never, readonly Job[] | void>,
  ): Task<Progress, { results: (Result | undefined)[]; stopped: boolean }>;
}

/** Runs a task as `yield*` would, and also tells `onStop` when it is asked to stop. */
export function* noticingStop<Result>(task: Task<never, Result>, onStop: () => void): Task<never, Result> {
  let step = task.next();
  while (!step.done) {
    const stop = yield;
    if (stop) onStop();
    step = task.next(stop);
  }
  return step.value;
}

/** One job after another, on the caller's thread. */
export const inTurn: Workers = {
  *map(task, given, report, meanwhile) {
    let stopped = false;
    const jobs = [...given, ...((meanwhile && (yield* noticingStop(meanwhile, () => (stopped = true)))) ?? [])];
    const results = new Array(jobs.length).fill(undefined);
    for (let index = 0; index < jobs.length && (index === 0 || !stopped); index++) {
      const running = task(jobs[index]);
      let step = running.next();
      for (; !step.done; step = running.next(stopped))
        if (yield step.value === undefined ? undefined : report?.(index, step.value)) stopped = true;
      results[index] = step.value;
      if (yield report?.(index, undefined)) stopped = true;
    }
    return { results, stopped };
  },
};

/** The second argument of every job. A job that is a Task needs only `Workers`; the rest is for an async one. */
export interface JobContext<Progress> extends Workers, RunOptions<Progress> {
  /** Lets a stop in, and rests the core when the host needs that. Call it every few milliseconds. */
  pause(): Promise<void>;
  /** Starts a job on another core at once, or gives undefined if none is free. It is not told of a stop. */
  beside<Job, Result>(
    work: (job: Job, context: JobContext<never>) => Promise<Result> | Task<unknown, Result>,
    job: Job,
    transfer?: Transferable[],
  ): Promise<Result> | undefined;
}
