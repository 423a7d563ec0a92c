import { type Endpoint, expose, transfer, wrap } from "comlink";
import { UserError } from "../core/errors";
import type { ModelJob } from "../model/model";
import { type JobKind, type JobOf, localRunner, type Runner } from "./runner";
import { buffersOfTable } from "./table-transfer";

/** For a job with a large result that nothing else holds: the parts that move to the caller, and are not copied. */
const RESULT_BUFFERS: Partial<Record<JobKind, (result: never) => Transferable[]>> = {
  table: buffersOfTable,
  furtherJob: ({ table }: ModelJob) => buffersOfTable(table),
};

export interface JobService {
  /** A UserError is returned, as comlink keeps only the message of what is thrown. */
  run(request: {
    id: number;
    kind: JobKind;
    job: JobOf<JobKind>;
  }): Promise<{ result: unknown } | Pick<UserError, "code" | "message" | "place">>;
  stop(id: number): void;
}

/** Served on the same channel as the results. A proxied callback has its own, so a result could overtake its progress. */
export interface JobClient {
  report(id: number, progress: unknown): void;
}

/** The Worker's side. */
export function serveJobs(endpoint: Endpoint, runner: Runner = localRunner): void {
  const { report } = wrap<JobClient>(endpoint);
  const running = new Map<number, AbortController>();
  const service: JobService = {
    async run({ id, kind, job }) {
      const controller = new AbortController();
      running.set(id, controller);
      try {
        const onProgress = (progress: unknown): void => void report(id, progress);
        const result = await runner.run(kind, job, { signal: controller.signal, onProgress });
        return transfer({ result }, RESULT_BUFFERS[kind]?.(result as never) ?? []);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { code: error.code, message: error.message, place: error.place };
      } finally {
        running.delete(id);
      }
    },
    stop: (id) => running.get(id)?.abort(),
  };
  expose(service, endpoint);
}
