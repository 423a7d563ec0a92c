// The pool's second thread, as workers/node.ts would start it from a webpack build.
import path from "node:path";
import { Worker } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/umd/node-adapter";
import { connectRunner } from "../../src/workers/connect";

export function startHelper() {
  return connectRunner(() => nodeEndpoint(new Worker(path.join(__dirname, "worker.cjs"))));
}
