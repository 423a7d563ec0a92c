import { checkAll, checkIteration } from "../../src/actions/iteration";
import { redraw, reset, runIterations, saveRun, stepSheet } from "../../src/actions/macro";
import { repair } from "../../src/actions/repair";
import { addGradientCheck, explainSelection, walkThrough } from "../../src/actions/tutor";
import { blocksOf } from "../../src/lesson/blocks/blocks";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { recipeOf } from "../../src/lesson/presets/recipe";
import type { Layer } from "../../src/network/network";
import { heldOutLoss, iterate, lossAfter } from "../../src/network/reference";
import { localRunner } from "../../src/workers/runner";
import { expectClose } from "../support/close";
import { createExcel, HOSTS } from "../support/hosts";
import { handle, withSheet } from "../support/sheets";
import { everything, RULE_CASES, specOf } from "./rule-specs";

const train = async (workbook, iterations) => saveRun(workbook, await runIterations(workbook, localRunner, iterations));
const read = (sheet, names) => Promise.all(names.map(sheet.values));
const points = async (sheet, name) => (await sheet.values(name)).filter(([iteration]) => iteration !== null);
const UPDATED = ["W_h_new", "b_h_new", "W_o_new", "b_o_new"];
const STATE = ["W_h", "b_o", "moment1_W_h", "moment2_b_o", "mask_h", "batch_rows", "iteration", "loss", "test_loss"];

test.each(RULE_CASES)("$name matches PyTorch at its first and tenth iterations", async ({ spec, first, tenth }) => {
  const { workbook, sheet } = await withSheet(spec);
  for (const { output, loss, loss_new, updatedLayers } of [first, tenth]) {
    const updated = updatedLayers.map(({ weights, bias }) => [weights, bias]);
    expectClose(await read(sheet, ["output", "loss", "loss_new", ...UPDATED]), [output, loss, loss_new, updated], 1e-9);
    expect((await checkIteration(workbook)).blocks.filter(({ status }) => status !== "right")).toEqual([]);
    await train(workbook, 4);
    await stepSheet(workbook);
    await train(workbook, 4);
  }
});

test.each(HOSTS)("on the $name host, Steps and Run agree, and Reset goes back", async ({ create }) => {
  const request = everything({ reduction: "sum" });
  const { workbook, sheet } = await withSheet(request, create);
  const all = async () => [
    await read(sheet, STATE),
    await points(sheet, "loss_history"),
    await points(sheet, "test_loss_history"),
  ];
  const start = await all();
  for (let i = 0; i < 2; i++) await stepSheet(workbook);
  const stepped = await all();
  expect(stepped[2].at(-1)).toEqual([2, expect.closeTo(await sheet.number("test_loss"), 10)]);
  expect(stepped[1].at(-1)).toEqual([2, expect.closeTo(await sheet.number("loss"), 10)]);
  await reset(workbook);
  expect(await all()).toEqual(start);
  await train(workbook, 2);
  expectClose(await all(), stepped, 1e-10);
  await redraw(workbook, 3);
  expect(await read(sheet, STATE.slice(2, 7))).toEqual(start[0].slice(2, 7));
});

test("a chain links the state, and its third sheet is two Steps on", async () => {
  const { workbook, sheet } = await withSheet(everything());
  for (let i = 0; i < 2; i++) await stepSheet(workbook);
  const names = STATE.slice(0, -1);
  const chain = await withSheet({ ...everything(), chain: 3 });
  expectClose(await read(handle(chain, chain.ids[2]), names), await read(sheet, names), 1e-10);
  expect((await checkAll(chain.workbook)).flatMap(({ findings }) => findings)).toEqual([]);
});

test("dropout matches the reference, and is off for held-out rows and for the scores", async () => {
  const request = everything({ reduction: "mean", batchSize: undefined });
  const { network, examples, heldOut } = buildLesson(request);
  const { sheet } = await withSheet(request);
  const { loss, updated } = iterate(network, examples);
  const expected = [
    loss,
    lossAfter(network, updated, examples),
    heldOutLoss(network, heldOut),
    (updated.layers[0] as Layer).weights,
  ];
  expectClose(await read(sheet, ["loss", "loss_new", "test_loss", "W_h_new"]), expected, 1e-12);
  const clean = await read(sheet, ["test_loss", "squared_error"]);
  await sheet.fill("mask_h", () => 0);
  expect(await read(sheet, ["test_loss", "squared_error"])).toEqual(clean);
});

test("input shows the batch, as it wraps round", async () => {
  const { sheet } = await withSheet({ ...specOf("batches"), batchSize: 3 }, createExcel);
  await sheet.type("iteration", 2);
  expect((await sheet.values("batch_rows")).flat()).toEqual([7, 1, 2]);
  expect(await sheet.values("input")).toEqual([6, 0, 1].map((row) => specOf("batches").input[row]));
});

test("Run starts from an edited mask, decay and moment, as Step does", async () => {
  const [stepped, ran] = [await withSheet(everything()), await withSheet(everything())];
  for (const { sheet } of [stepped, ran]) {
    await sheet.fill("mask_h", (row, column) => (row + column) % 2);
    await sheet.type("weight_decay", 0.3);
    await sheet.type("moment1_W_h", 0.2);
  }
  for (let i = 0; i < 4; i++) await stepSheet(stepped.workbook);
  await train(ran.workbook, 1);
  await train(ran.workbook, 3);
  expectClose(await read(ran.sheet, STATE), await read(stepped.sheet, STATE), 1e-10);
  expectClose(await points(ran.sheet, "loss_history"), await points(stepped.sheet, "loss_history"), 1e-10);
});

const SLIPS = {
  adam: [
    ["data_gradient_W_o", "MMULT(TRANSPOSE(delta_output),dropped_hidden_activations)/ROWS(input)", "sign-reversed"],
    ["gradient_W_o", "data_gradient_W_o", "forgotten-decay"],
    ["gradient_W_o", "data_gradient_W_o-weight_decay*W_o", "decay-reversed"],
    ["loss", "data_loss", "forgotten-decay"],
    ["penalty", "weight_decay*SUMSQ(W_h,W_o)", "forgotten-half"],
    ["dropped_hidden_activations", "hidden_activations", "forgotten-mask"],
    ["error_hidden", "error_hidden_dropped*(mask_h>0)", "mask-not-scaled"],
    ["moment1_W_o_new", "0.1*gradient_W_o", "forgotten-moment"],
    ["moment1_W_o_new", "0.9*moment1_W_o+gradient_W_o", "wrong-shares"],
    ["moment2_W_o_new", "0.999*moment2_W_o+0.001*gradient_W_o", "forgotten-square"],
    ["corrected1_W_o", "moment1_W_o_new", "forgotten-correction"],
    ["corrected1_W_o", "moment1_W_o_new/(1-0.9^iteration)", "update-miscounted"],
    ["direction_W_o", "corrected1_W_o/(corrected2_W_o+1E-8)", "forgotten-root"],
    ["W_o_new", "W_o+learning_rate*direction_W_o", "sign-reversed"],
    ["W_o_new", "W_o-learning_rate*gradient_W_o", "optimizer-skipped"],
    ["input", "0*INDEX(target,1,1)+1", undefined],
  ],
  momentum: [
    ["velocity_W_h_new", "gradient_W_h", "forgotten-velocity"],
    ["velocity_W_h_new", "velocity_W_h+gradient_W_h", "velocity-never-fades"],
    ["velocity_W_h_new", "0.9*velocity_W_h+0.1*gradient_W_h", "averaged-velocity"],
    ["W_h_new", "W_h-learning_rate*velocity_W_h", "state-not-updated"],
  ],
};

// At iteration 0 the state is all zeros, so several of these give right values.
test.each(["adam", "momentum"])("with %s, each slip is one finding, is named, and is repaired", async (optimizer) => {
  const { workbook, sheet } = await withSheet(everything({ optimizer, reduction: "mean" }));
  for (const [block, formula, mistake] of SLIPS[optimizer]) {
    await sheet.type(block, `=${formula}`);
    const { findings } = await checkIteration(workbook);
    expect(findings.map((finding) => [finding.block, formula, finding.mistake])).toEqual([[block, formula, mistake]]);
    await repair(workbook, sheet.id, block);
  }
  expect((await checkIteration(workbook)).findings).toEqual([]);
});

test("Repair finds a lost moment, mask and decay again, and Step refuses until then", async () => {
  const { workbook, sheet } = await withSheet(everything());
  await train(workbook, 5);
  const before = await read(sheet, STATE);
  for (const [block, text] of [
    ["moment2_W_h", "-1"],
    ["moment1_W_h", "x"],
    ["mask_h", "x"],
    ["weight_decay", "x"],
  ]) {
    await sheet.type(block, text);
    await expect(stepSheet(workbook)).rejects.toMatchObject({ code: "broken-sheet", place: { block } });
    expect((await checkIteration(workbook)).findings.map((finding) => finding.block)).toEqual([block]);
    await repair(workbook, sheet.id, block, localRunner);
    expectClose(await read(sheet, STATE), before, 1e-10);
  }
});

test("the tutor explains every block, and gives a reason for every step", async () => {
  const { workbook, sheet } = await withSheet(everything());
  const { design } = await checkIteration(workbook);
  expect(walkThrough(design).filter(({ why }) => !why)).toEqual([]);
  for (const { name } of blocksOf(design)) {
    await workbook.select({ sheetId: sheet.id, area: { ...(await sheet.cell(name)), rows: 1, columns: 1 } });
    const { sentence, substituted, remark, chainRule } = await explainSelection(workbook);
    expect([name, remark, /undefined|NaN/.test(sentence + (substituted ?? ""))]).toEqual([name, undefined, false]);
    if (/^(data_gradient_W|gradient_b)/.test(name)) expectClose(chainRule.gradient, await sheet.number(name), 1e-12);
  }
});

test.each([
  ["all the rules", everything(), "gradient_W_o", "=data_gradient_W_o"],
  ["batches alone", { recipe: recipeOf(specOf("batches")) }, "delta_output", "=2*error_output"],
])("the gradient check, with %s, agrees until the gradient is wrong", async (_, request, block, slip) => {
  const host = await withSheet(request);
  const gradient = handle(host, await addGradientCheck(host.workbook, host.sheet.id, { layer: 1, unit: 0, from: 3 }));
  expect(await gradient.number("verdict")).toBe("They agree");
  await host.sheet.type(block, slip);
  expect(await gradient.number("verdict")).toBe("They differ");
});
