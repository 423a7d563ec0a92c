import { checkIteration } from "../../src/actions/iteration";
import { runIterations, saveRun } from "../../src/actions/macro";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset, PRESET_NAMES } from "../../src/lesson/presets/presets";
import { parameterCount } from "../../src/network/network";
import { localRunner } from "../../src/workers/runner";
import { expectClose } from "../support/close";
import { withSheet } from "../support/sheets";

async function trained(name, changes = {}) {
  const host = await withSheet({ recipe: preset(name), ...changes });
  await saveRun(host.workbook, await runIterations(host.workbook, localRunner, preset(name).iterations));
  return host;
}

test.each(PRESET_NAMES)(
  "%s passes the check, and its suggested run lowers its loss unless it is meant to fail",
  async (name) => {
    const [before, after] = [await withSheet(name), await trained(name)];
    for (const { workbook } of [before, after]) expect((await checkIteration(workbook)).findings).toEqual([]);
    const loss = preset(name).spec.batchSize ? "training_loss" : "loss";
    const fall = (await before.sheet.number(loss)) - (await after.sheet.number(loss));
    expect(fall > 1e-9).toBe(!["zero-start", "dead-relu", "large-rate", "forgetting"].includes(name));
    expect(await after.sheet.number("iteration")).toBe(preset(name).iterations);
  },
);

test("single-layer reaches the classic outputs after 9,999 updates", async () => {
  expectClose(await (await trained("single-layer")).sheet.values("output"), [0.01225605, 0.98980175, 0.0024512], 5e-9);
});

test("the perceptron learns AND in whole numbers", async () => {
  const { sheet } = await trained("perceptron");
  expect((await sheet.values("output")).flat()).toEqual([0, 0, 0, 1]);
  expect([...(await sheet.values("W_o")), ...(await sheet.values("b_o"))].flat().every(Number.isInteger)).toBe(true);
});

test("house decides each row, differs from the buyer on one, and learns it", async () => {
  const { sheet } = await withSheet("house");
  expect((await sheet.values("w_output")).flat()).toEqual([4, 0, -3, -2, 2, -14, 0, -1]);
  expect((await sheet.values("predicted")).flat()).toEqual([1, 0, 0, 0, 1, 0, 0, 0]);
  expect(await sheet.number("accuracy")).toBe(7 / 8);
  expect(await (await trained("house")).sheet.number("accuracy")).toBe(1);
});

test("salary starts at 84, 38 and 160, and reaches 40,000", async () => {
  const { sheet } = await withSheet("salary");
  expect([await sheet.values("hidden_activations"), await sheet.values("output")].flat(2)).toEqual([84, 38, 160]);
  expect(await (await trained("salary")).sheet.number("output")).toBeCloseTo(40_000, 6);
});

test("deep-regression has 280 + 210 + 110 + 11 parameters", () => {
  expect(buildLesson({ recipe: preset("deep-regression") }).network.layers.map(parameterCount)).toEqual([
    280, 210, 110, 11,
  ]);
});

test("mazur's loss goes from 0.298371109 to 0.291027774", async () => {
  const { sheet } = await withSheet("mazur");
  expectClose([await sheet.number("loss"), await sheet.number("loss_new")], [0.298371109, 0.291027774], 5e-10);
});

test("xor is solved with its hidden layer, and stuck at 0.5 without it", async () => {
  expectClose(await (await trained("xor")).sheet.values("output"), [0, 1, 1, 0], 0.05);
  expectClose(await (await trained("xor", { hidden: [] })).sheet.values("output"), [0.5, 0.5, 0.5, 0.5], 0.01);
});
