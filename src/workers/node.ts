import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/umd/node-adapter";
import { connectRunner, type StartThread } from "./connect";
import { createPool } from "./pool";
import { helperCount } from "./pool-size";
import type { Runner } from "./runner";

/** Uses every core. Its Workers last only as long as a run, so they never keep a program from ending. */
export const systemRunner: Runner = {
  async run(kind, job, options) {
    const workers: Worker[] = [];
    const start: StartThread = (onCrash) => {
      const worker = new Worker(/* webpackChunkName: "worker" */ new URL("./node-worker.ts", import.meta.url));
      workers.push(worker.on("error", onCrash).on("messageerror", onCrash));
      return { ...nodeEndpoint(worker), terminate: () => void worker.terminate() };
    };
    const helpers = Array.from({ length: helperCount(availableParallelism()) }, () => connectRunner(start));
    try {
      return await createPool({ helpers }).run(kind, job, options);
    } finally {
      for (const worker of workers) void worker.terminate();
    }
  },
};
