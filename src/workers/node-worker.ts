import { parentPort } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/umd/node-adapter";
import { serveJobs } from "./serve";

if (parentPort) serveJobs(nodeEndpoint(parentPort));
