// A job runs on the thread that holds the pool, and shares its parts out between that thread and the helpers.
import { nextTurn } from "../core/next-turn";
import { type JobContext, type MapReport, noticingStop, type RunOptions, type Task } from "../core/task";
import type { JobKind, Runner } from "./job-types";
import { JOBS } from "./jobs";
import { pauses, runTask } from "./run-task";

export interface PoolOptions {
  /** A Runner on each further core. */
  helpers?: readonly Runner[];
  /** What the thread does between slices of work. */
  turn?: () => Promise<void>;
}

const JOBS_LEFT_FOR_EACH = 4;

type AnyWork = (job: never, context: JobContext<never>) => Task<unknown, unknown> | Promise<unknown>;

function kindOf(work: unknown): JobKind {
  const kind = (Object.keys(JOBS) as JobKind[]).find((name) => JOBS[name] === work);
  if (!kind) throw new Error("A function that runs on a Worker must be listed in JOBS.");
  return kind;
}

export function createPool({ helpers = [], turn = nextTurn }: PoolOptions = {}): Runner {
  const idle = new Set(helpers);

  async function run(work: AnyWork, job: unknown, options: RunOptions<never> = {}): Promise<unknown> {
    const pause = pauses(turn);
    /** While it is set, the task is only waiting for its parts. */
    let partsPending: Promise<void> | undefined;

    function* map<Job, JobProgress, Result, Progress>(
      task: (job: Job) => Task<JobProgress, Result>,
      given: readonly Job[],
      report?: MapReport<JobProgress, Progress>,
      meanwhile?: Task<never, readonly Job[] | void>,
    ): Task<Progress, { results: (Result | undefined)[]; stopped: boolean }> {
      const kind = kindOf(task);
      const jobs = [...given];
      const results: (Result | undefined)[] = [];
      const reports: [index: number, progress: JobProgress | undefined][] = [];
      const failures = new Map<number, unknown>();
      const stop = new AbortController();
      let [next, running] = [0, 0];
      let wake = (): void => {};
      const queueReport = (index: number, progress?: JobProgress): void => {
        reports.push([index, progress]);
        wake();
      };

      async function takeJobs(
        start: (job: Job, options: RunOptions<JobProgress>) => Promise<unknown>,
        leaving = 0,
      ): Promise<void> {
        while (next < jobs.length - leaving && (next === 0 || !stop.signal.aborted)) {
          const index = next++;
          running++;
          try {
            const onProgress = (progress: JobProgress): void => queueReport(index, progress);
            results[index] = (await start(jobs[index], { signal: stop.signal, onProgress })) as Result;
          } catch (error) {
            failures.set(index, error);
            stop.abort();
          }
          running--;
          queueReport(index);
        }
      }

      async function recruit(helper: Runner): Promise<void> {
        idle.delete(helper);
        try {
          // A helper takes a job only once it has started, so short work never waits for one that is slow or fails to.
          await helper.run("ready", undefined);
          const start = (job: Job, options: object): Promise<unknown> => helper.run(kind, job as never, options);
          // It holds a second job, so as not to wait for this thread between them. The last few are not held back.
          await Promise.all([takeJobs(start), takeJobs(start, JOBS_LEFT_FOR_EACH * (helpers.length + 1))]);
        } catch {
          return;
        }
        idle.add(helper);
      }

      const recruitUpTo = (count: number): void => [...idle].slice(0, Math.max(0, count)).forEach(recruit);
      const onAbort = (): void => wake();
      options.signal?.addEventListener("abort", onAbort);
      try {
        if (meanwhile) {
          recruitUpTo(jobs.length);
          jobs.push(...((yield* noticingStop(meanwhile, () => stop.abort())) ?? []));
        }
        recruitUpTo(jobs.length - next - 1);
        void takeJobs(async (job, options) => {
          // The requests to the helpers leave before this thread is taken up.
          if (helpers.length > 0) await turn();
          return runTask(task(job), options, pause);
        });
        while (running > 0 || reports.length > 0) {
          const [index, progress] = reports.shift() ?? [];
          if (index === undefined) partsPending = new Promise((resolve) => (wake = resolve));
          if (yield index === undefined ? undefined : report?.(index, progress)) stop.abort();
        }
        if (failures.size > 0) throw failures.get(Math.min(...failures.keys()));
        return { results: jobs.map((_, index) => results[index]), stopped: stop.signal.aborted };
      } finally {
        options.signal?.removeEventListener("abort", onAbort);
        stop.abort();
      }
    }

    const context: JobContext<never> = {
      signal: options.signal,
      onProgress: options.onProgress,
      map,
      // `recruit` deals with a helper that fails to start.
      warmUp: () => idle.forEach((helper) => helper.run("ready", undefined).catch(() => {})),
      pause: async () => pause(),
      beside(work, job, transfer) {
        const [helper] = idle;
        if (!helper) return undefined;
        idle.delete(helper);
        return helper.run(kindOf(work), job as never, { transfer }).finally(() => idle.add(helper)) as never;
      },
    };
    const started = work(job as never, context);
    if (!(Symbol.iterator in started)) return started;
    return runTask(started as Task<never, unknown>, options, () => {
      const waiting = partsPending;
      partsPending = undefined;
      return waiting ?? pause();
    });
  }

  return { run: (kind, job, options) => run(JOBS[kind] as AnyWork, job, options as never) as never };
}
