// The pane's Worker holds the pool, so that rows never pass through the pane's own thread on their way to a helper.
import type { Endpoint } from "comlink";
import { connectRunner, webThread } from "../connect";
import { createPool } from "../pool";
import { helperCount } from "../pool-size";
import { serveJobs } from "../serve";
import { restingTurns } from "./rest";

const HELPER = "helper";

const count = self.name === HELPER || typeof Worker === "undefined" ? 0 : helperCount(navigator.hardwareConcurrency);
const helpers = Array.from({ length: count }, () =>
  connectRunner((onCrash) => webThread(new Worker(self.location.href, { name: HELPER }), onCrash)),
);
// The project is typed for a window, whose postMessage differs.
serveJobs(self as Endpoint, createPool({ helpers, turn: restingTurns() }));
