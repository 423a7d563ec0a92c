import { connectRunner, webThread } from "../connect";
import type { Runner } from "../runner";

/** Runs jobs in a Web Worker, because Excel restarts a pane that blocks its own thread. */
export function createWorkerRunner(): Runner {
  return connectRunner((onCrash) =>
    webThread(new Worker(/* webpackChunkName: "trainer" */ new URL("./worker.ts", import.meta.url)), onCrash),
  );
}
