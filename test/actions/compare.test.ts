import { addComparison, trainComparison } from "../../src/actions/compare";
import { reset, runIterations, stepSheet } from "../../src/actions/macro";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { heldOutLoss, iterate, lossOf } from "../../src/network/reference";
import { localRunner } from "../../src/workers/runner";
import { expectClose } from "../support/close";
import { HOSTS } from "../support/hosts";
import { handle, withSheet } from "../support/sheets";

async function compared(host, request, options?) {
  const trained = await trainComparison(
    host.workbook,
    localRunner,
    host.sheet.id,
    { iterations: 20, ...request },
    options,
  );
  return { runs: trained.runs, sheet: handle(host, await addComparison(host.workbook, trained)) };
}

function referenceEnd(changes) {
  const { network: start, examples, heldOut } = buildLesson({ recipe: preset("momentum") });
  let network = { ...start, ...changes };
  for (let i = 0; i < 20; i++) network = iterate(network, examples).updated;
  return [20, lossOf(network, examples), heldOutLoss(network, heldOut)];
}

test.each(HOSTS)("on the $name host, each run starts afresh, and the sheet is left as it is", async ({ create }) => {
  const host = await withSheet("momentum", create);
  await stepSheet(host.workbook, host.sheet.id);
  const weights = await host.sheet.values("W_h");
  const { sheet } = await compared(host, { varied: "rate", rates: [0.05, 0.4] });
  expectClose(
    await sheet.values("ends"),
    [0.05, 0.4].map((learningRate) => referenceEnd({ learningRate })),
    1e-9,
  );
  expect(await host.sheet.values("W_h")).toEqual(weights);
});

test("rules and starts are compared too", async () => {
  const host = await withSheet("momentum");
  const rules = [{ optimizer: "sgd" }, {}, { optimizer: "adam", learningRate: 0.01 }];
  expectClose(await (await compared(host, { varied: "rule" })).sheet.values("ends"), rules.map(referenceEnd), 1e-9);
  const ends = await (await compared(host, { varied: "start" })).sheet.values("ends");
  expectClose(ends[0], referenceEnd({}), 1e-9);
  expect(new Set(ends.map(([, loss]) => loss)).size).toBe(4);
});

test("a run that diverges costs the others nothing, and Stop adds no sheet", async () => {
  const host = await withSheet("salary");
  const { runs } = await compared(host, { varied: "rate", rates: [1e-7, 1] });
  expect(runs.map(({ outcome }) => outcome)).toEqual(["finished", "diverged"]);
  await expect(compared(host, { varied: "start" }, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: "stopped",
  });
  await expect(compared(host, { varied: "rate", rates: [0.1, 0.1] })).rejects.toThrow(/different learning rates/);
  expect(await host.workbook.listSheets()).toHaveLength(3);
});

test("weights typed at iteration 0 are the start, for a comparison as for Run, and Reset keeps them", async () => {
  const host = await withSheet("dead-relu");
  const { workbook, sheet } = host;
  await sheet.fill("b_h", () => 0);
  const { result } = await runIterations(workbook, localRunner, 20);
  const { runs } = await compared(host, { varied: "rate", rates: [1, 2] });
  expect(runs[0].history).toEqual(result.history);
  await sheet.type("b_h", "oops", 1);
  expect(await reset(workbook, sheet.id)).toBe(true);
  expect((await sheet.values("b_h")).flat()).toEqual([0, -3, 0, 0]);
  expect(await reset(workbook, sheet.id, { discardTyped: true })).toBe(false);
  expect((await sheet.values("b_h")).flat()).toEqual([-3, -3, -3, -3]);
});
