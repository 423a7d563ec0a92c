import { UserError } from "../../src/core/errors";
import { runToEnd } from "../../src/core/task";
import { runMacro } from "../../src/training/macro";
import { connectRunner } from "../../src/workers/connect";
import { localRunner } from "../../src/workers/runner";
import { macroJob } from "../training/networks";
import { fakeWorker } from "./fake-worker";

const jobOf = (iterations) => macroJob({ widths: [4, 3, 1], rows: 100 }, iterations);
const FOREVER = 1e12;

describe.each([
  ["the local runner", localRunner],
  ["the Worker's runner", connectRunner(() => fakeWorker())],
])("%s", (_name, runner) => {
  test("gives each of two runs at once its own result", async () => {
    const jobs = [jobOf(20_000), jobOf(15_000)];
    const results = await Promise.all(jobs.map((job) => runner.run("macro", job)));
    expect(results).toEqual(jobs.map((job) => runToEnd(runMacro(job))));
  });

  test("reports progress, lets timers in, and resolves with the work so far when aborted", async () => {
    const controller = new AbortController();
    const onProgress = jest.fn(() => setTimeout(() => controller.abort()));
    const result = await runner.run("macro", jobOf(FOREVER), { signal: controller.signal, onProgress });
    expect(result.outcome).toBe("stopped");
    expect(result.iterations).toBeGreaterThanOrEqual(onProgress.mock.lastCall[0].iterations);
  });

  test("stops a run that was aborted before it began", async () => {
    const result = await runner.run("macro", jobOf(FOREVER), { signal: AbortSignal.abort() });
    expect(result.outcome).toBe("stopped");
  });

  test("tells a UserError from a fault", async () => {
    const job = jobOf(1);
    job.examples.target[0][0] = 1e200;
    const refusal = await runner.run("macro", job).catch((error) => error);
    expect(refusal).toBeInstanceOf(UserError);
    expect(refusal.message).toMatch("too large");
    job.examples.target.pop();
    const fault = await runner.run("macro", job).catch((error) => error);
    expect(fault).not.toBeInstanceOf(UserError);
    expect(fault.message).toMatch("do not fit");
  });
});

test("the Worker starts with the first run; a crash rejects every run, and the next starts another", async () => {
  const silent = { postMessage() {}, addEventListener() {}, terminate: jest.fn() };
  const start = jest.fn(() => fakeWorker()).mockReturnValueOnce(silent);
  const runner = connectRunner(start);
  expect(start).not.toHaveBeenCalled();
  const runs = [1, 2].map(() => runner.run("macro", jobOf(1)).catch((error) => error));
  start.mock.calls[0][0](new Event("error"));
  expect(await Promise.all(runs)).toEqual([expect.any(UserError), expect.any(UserError)]);
  expect(silent.terminate).toHaveBeenCalled();
  expect(await runner.run("macro", jobOf(1))).toMatchObject({ outcome: "finished" });
  expect(start).toHaveBeenCalledTimes(2);
});

test("cancelling ends a Worker that does not answer, and the next run starts another", async () => {
  const silent = { postMessage() {}, addEventListener() {}, terminate: jest.fn() };
  const runner = connectRunner(jest.fn(() => fakeWorker()).mockReturnValueOnce(silent));
  await expect(runner.run("macro", jobOf(1), { cancel: AbortSignal.timeout(5) })).rejects.toMatchObject({
    code: "stopped",
  });
  expect(silent.terminate).toHaveBeenCalled();
  expect(await runner.run("macro", jobOf(1))).toMatchObject({ outcome: "finished" });
});
