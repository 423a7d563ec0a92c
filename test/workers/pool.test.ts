import { UserError } from "../../src/core/errors";
import { inTurn, runToEnd } from "../../src/core/task";
import { restingTurns } from "../../src/workers/browser/rest";
import { connectRunner } from "../../src/workers/connect";
import { JOBS } from "../../src/workers/jobs";
import { createPool } from "../../src/workers/pool";
import { fakeWorker } from "./fake-worker";

function* square({ value, steps }) {
  for (let step = 0; step < steps; step++) if (yield step % 5000 === 0 ? step : undefined) return "stopped";
  if (value < 0) throw new UserError("diverged", `Job ${value} failed.`);
  return value * value;
}

function* squares(jobs, workers) {
  return yield* workers.map(square, jobs, (index, step) => (step === undefined ? index : undefined));
}

/** Its own thread is busy until the test says that a helper has been sent every job, or until it is stopped. It then adds one. */
function* squaresMeanwhile({ jobs, isBusy }, workers) {
  function* busy() {
    while (isBusy() && !(yield));
    return jobsOf([5]);
  }
  return yield* workers.map(square, jobs, undefined, busy());
}

const pair = (job, { beside }) => Promise.all([beside(square, job), beside(square, job)]);
const warming = async (_job, workers) => workers.warmUp();
Object.assign(JOBS, { warming, square, squares, squaresMeanwhile, pair });

const helper = (kinds = []) => connectRunner(() => fakeWorker(kinds));

const jobsOf = (values, steps = 20_000) => values.map((value) => ({ value, steps }));

test.each([0, 1, 3])("with %i helpers, results come in the jobs' order, as they do in turn", async (count) => {
  const [kinds, done] = [[], []];
  const pool = createPool({ helpers: Array.from({ length: count }, () => helper(kinds)) });
  const jobs = jobsOf([1, 2, 3, 4, 5, 6, 7, 8]);
  const outcome = await pool.run("squares", jobs, { onProgress: (index) => done.push(index) });
  expect(outcome).toEqual({ results: [1, 4, 9, 16, 25, 36, 49, 64], stopped: false });
  expect(runToEnd(squares(jobs, inTurn))).toEqual(outcome);
  expect(done.sort()).toEqual([...jobs.keys()]);
  expect(kinds.includes("square")).toBe(count > 0);
});

test("a stop ends the running jobs, and starts no more", async () => {
  const pool = createPool({ helpers: [helper()] });
  const jobs = jobsOf([1, 2, 3, 4], Infinity);
  const { results, stopped } = await pool.run("squares", jobs, { signal: AbortSignal.timeout(50) });
  expect([results[0], results[2], results[3], stopped]).toEqual(["stopped", undefined, undefined, true]);
  const atOnce = await pool.run("squares", jobs, { signal: AbortSignal.abort() });
  expect(atOnce).toEqual({ results: ["stopped", undefined, undefined, undefined], stopped: true });
});

test("helpers take the jobs while the pool's thread does other work, and a stop then reaches them", async () => {
  const kinds = [];
  const pool = createPool({ helpers: [helper(kinds)] });
  const isBusy = () => kinds.filter((kind) => kind === "square").length < 3;
  const outcome = await pool.run("squaresMeanwhile", { jobs: jobsOf([1, 2, 3]), isBusy });
  expect(outcome).toEqual({ results: [1, 4, 9, 25], stopped: false });
  const endless = { jobs: jobsOf([1, 2], Infinity), isBusy: () => true };
  const stopped = await pool.run("squaresMeanwhile", endless, { signal: AbortSignal.timeout(50) });
  expect(stopped).toEqual({ results: ["stopped", undefined, undefined], stopped: true });
});

test("a job's failure is the run's, and the pool works afterwards", async () => {
  const pool = createPool({ helpers: [helper()] });
  await expect(pool.run("squares", jobsOf([1, -2, 3]))).rejects.toMatchObject({ code: "diverged" });
  expect((await pool.run("squares", jobsOf([2, 3]))).results).toEqual([4, 9]);
});

test("a helper that never starts, or fails to, costs nothing", async () => {
  const helpers = [{ run: () => new Promise(() => {}) }, { run: () => Promise.reject(new Error("No Worker")) }];
  expect((await createPool({ helpers }).run("squares", jobsOf([1, 2, 3]))).results).toEqual([1, 4, 9]);
});

test("helpers start only for a job that asks for them", async () => {
  const start = jest.fn(() => fakeWorker());
  const pool = createPool({ helpers: [connectRunner(start), connectRunner(start)] });
  await pool.run("square", { value: 2, steps: 1 });
  expect(start).not.toHaveBeenCalled();
  await pool.run("warming", undefined);
  expect(start).toHaveBeenCalledTimes(2);
});

test("a job starts beside another only on a free core", async () => {
  expect(await createPool({ helpers: [helper()] }).run("pair", { value: 3, steps: 1 })).toEqual([9, undefined]);
});

test("a long run rests for over a tenth of each second, and a short one not at all", async () => {
  let [now, rested] = [1_000_000, 0];
  jest.spyOn(Date, "now").mockImplementation(() => now);
  jest.spyOn(global, "setTimeout").mockImplementation((wake, delay) => ((now += delay), (rested += delay), wake()));
  const turn = restingTurns();
  const workUntil = async (end) => {
    for (; now < end; now += 20) await turn();
  };
  await workUntil(1_005_000);
  const early = rested;
  await workUntil(1_010_000);
  jest.restoreAllMocks();
  expect([early, rested > 500, rested < 800]).toEqual([0, true, true]);
});
