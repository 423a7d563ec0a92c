import { localRunner } from "../../src/workers/runner";
import { serveJobs } from "../../src/workers/serve";

/** A Worker on this thread, with every message cloned and delayed. `kinds` gets each job that it is sent. */
export function fakeWorker(kinds: string[] = []) {
  const [caller, worker] = [new EventTarget(), new EventTarget()];
  const endpoint = (own: EventTarget, other: EventTarget) => ({
    addEventListener: own.addEventListener.bind(own),
    removeEventListener: own.removeEventListener.bind(own),
    postMessage(message, transfer) {
      const data = structuredClone(message, { transfer });
      setImmediate(() => other.dispatchEvent(Object.assign(new Event("message"), { data })));
    },
  });
  serveJobs(endpoint(worker, caller), {
    run: (kind, job, options) => (kinds.push(kind), localRunner.run(kind, job, options)),
  });
  return { ...endpoint(caller, worker), terminate: jest.fn() };
}
