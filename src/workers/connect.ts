import { type Endpoint, expose, type Remote, transfer, wrap } from "comlink";
import { cancelled, UserError } from "../core/errors";
import type { JobKind, JobOf, JobOptions, ProgressOf, ResultOf, Runner } from "./runner";
import type { JobClient, JobService } from "./serve";

const CRASHED =
  "The work could not be done in the background, and nothing was changed. Check your connection and try again.";

export type Thread = Endpoint & { terminate(): void };
export type StartThread = (onCrash: (cause: unknown) => void) => Thread;

export function webThread(worker: Worker, onCrash: (cause: unknown) => void): Thread {
  worker.onerror = onCrash;
  worker.addEventListener("messageerror", onCrash);
  return worker;
}

/** The caller's side. The Worker starts with the first run, and again with the first after a crash. */
export function connectRunner(startThread: StartThread): Runner {
  const runs = new Map<number, { onProgress?(progress: unknown): void; reject(error: Error): void }>();
  let connection: { thread: Thread; service: Remote<JobService> } | undefined;
  let lastId = 0;

  function end(error: UserError): void {
    connection?.thread.terminate();
    connection = undefined;
    for (const run of runs.values()) run.reject(error);
  }

  function connect(): NonNullable<typeof connection> {
    const thread: Thread = startThread((cause) => {
      if (connection?.thread === thread) end(new UserError("host-failure", CRASHED, { cause }));
    });
    expose({ report: (id, progress) => void runs.get(id)?.onProgress?.(progress) } satisfies JobClient, thread);
    return { thread, service: wrap(thread) };
  }

  return {
    async run<Kind extends JobKind>(kind: Kind, job: JobOf<Kind>, options: JobOptions<ProgressOf<Kind>> = {}) {
      const { onProgress, signal, cancel, transfer: moved = [] } = options;
      if (cancel?.aborted) throw cancelled();
      const { service } = (connection ??= connect());
      const id = ++lastId;
      const [stop, abandon] = [(): void => void service.stop(id), (): void => end(cancelled())];
      try {
        const outcome = await new Promise<Awaited<ReturnType<JobService["run"]>>>((resolve, reject) => {
          runs.set(id, { onProgress, reject });
          service.run(transfer({ id, kind, job }, moved)).then(resolve, reject);
          cancel?.addEventListener("abort", abandon);
          if (signal?.aborted) stop();
          else signal?.addEventListener("abort", stop);
        });
        if ("result" in outcome) return outcome.result as ResultOf<Kind>;
        throw new UserError(outcome.code, outcome.message, outcome.place);
      } finally {
        runs.delete(id);
        cancel?.removeEventListener("abort", abandon);
        signal?.removeEventListener("abort", stop);
      }
    },
  };
}
