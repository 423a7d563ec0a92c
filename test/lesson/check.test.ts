import { checkIteration } from "../../src/actions/iteration";
import { runIterations, saveRun } from "../../src/actions/macro";
import { repair } from "../../src/actions/repair";
import { cellAddress } from "../../src/core/cells";
import { localRunner } from "../../src/workers/runner";
import { HOSTS } from "../support/hosts";
import { handle, withSheet } from "../support/sheets";

const faults = async (workbook) =>
  (await checkIteration(workbook)).findings.map(({ block, cell }) => [block, cell && cellAddress(cell)]);
const messages = async (workbook) => (await checkIteration(workbook)).findings.map(({ message }) => message);

describe.each(HOSTS)("the check, on the $name host", ({ create }) => {
  const tutorial = () => withSheet("tutorial", create);

  test("passes after edits to the givens, and fails where a formula is broken", async () => {
    const { workbook, sheet } = await tutorial();
    const before = await sheet.number("loss_new");
    await sheet.type("W_h", -2.5, 1, 3);
    await sheet.type("learning_rate", 0.7);
    expect(await sheet.number("loss_new")).not.toBe(before);
    expect(await faults(workbook)).toEqual([]);

    await sheet.type("slope_output", "=output*(2-output)");
    const [output] = (await sheet.values("output"))[0];
    const digits = (value) => Number(value.toPrecision(6));
    expect(await messages(workbook)).toEqual([
      `${await sheet.address("slope_output")} in slope_output is ${digits(output * (2 - output))}, but should be ${digits(output * (1 - output))}.`,
    ]);
    await repair(workbook, sheet.id, "slope_output");
    expect(await faults(workbook)).toEqual([]);
  });

  test("finds two separate slips as two, the first first", async () => {
    const { workbook, sheet } = await tutorial();
    await sheet.type("W_h_new", "=W_h+MMULT(TRANSPOSE(delta_hidden_activations),input)");
    await sheet.type("error_output", "=output-target");
    expect((await checkIteration(workbook)).findings.map(({ block, mistake }) => [block, mistake])).toEqual([
      ["error_output", "sign-reversed"],
      ["W_h_new", "rate-missing"],
    ]);
  });

  test("names the cell that blocks a spill, not the formula's", async () => {
    const { workbook, sheet } = await tutorial();
    await sheet.type("hidden_activations", 0.5, 4, 2);
    expect(await faults(workbook)).toEqual([["hidden_activations", await sheet.address("hidden_activations", 4, 2)]]);
    await repair(workbook, sheet.id, "hidden_activations");
    expect(await faults(workbook)).toEqual([]);
  });

  test.each([
    ["", "is blank"],
    ["abc", 'holds the text "abc"'],
    ["=1/0", "shows #DIV/0!"],
  ])("names a given cell holding %j", async (text, what) => {
    const { workbook, sheet } = await tutorial();
    await sheet.type("input", text, 6, 1);
    expect(await messages(workbook)).toEqual([
      `${await sheet.address("input", 6, 1)} in input ${what}, but it must be a number.`,
    ]);
  });

  test("names a deleted name, and a deleted formula", async () => {
    const { workbook, user, sheet } = await tutorial();
    user.clear(sheet.id, await sheet.area("error_hidden"));
    expect(await messages(workbook)).toEqual([expect.stringMatching(/in error_hidden is blank/)]);
    await repair(workbook, sheet.id, "error_hidden");
    user.deleteName(sheet.id, "W_o");
    expect(await messages(workbook)).toEqual([expect.stringMatching(/^The name W_o is missing/)]);
    user.deleteName(sheet.id, "gridprop_iteration");
    await expect(checkIteration(workbook)).rejects.toThrow(/The name gridprop_iteration is missing/);
  });

  test("works after a rename, on a copy, and with rows and columns inserted between blocks", async () => {
    const host = await tutorial();
    const { workbook, user, sheet } = host;
    user.renameSheet(sheet.id, "Week 3's work");
    user.insertRows(sheet.id, (await sheet.cell("hidden_input")).row - 2, 3);
    user.insertColumns(sheet.id, 0, 2);
    expect(await faults(workbook)).toEqual([]);
    const copy = handle(host, user.copySheet(sheet.id));
    await copy.type("delta_output", "=error_output");
    expect(await faults(workbook)).toEqual([["delta_output", await copy.address("delta_output")]]);
    expect((await checkIteration(workbook, sheet.id)).findings).toEqual([]);
  });

  test("says once that a row inserted inside blocks has changed their shape", async () => {
    const { workbook, user, sheet } = await tutorial();
    user.insertRows(sheet.id, (await sheet.cell("input")).row + 4, 1);
    expect(await messages(workbook)).toEqual([
      expect.stringMatching(/^The shape of input has changed: .* is 11 × 5, not 10 × 5/),
    ]);
  });

  test("refuses a sheet that is not ours, and one in a newer format", async () => {
    const { workbook, user, sheet } = await tutorial();
    await sheet.type("gridprop_iteration", 99, 0, 1);
    await expect(checkIteration(workbook)).rejects.toThrow(/format 99, from a newer Gridprop/);
    user.addSheet("Mine", [[1]]);
    await expect(checkIteration(workbook)).rejects.toThrow("Mine is not an iteration sheet");
  });
});

test("a difference of a part in ten million is found", async () => {
  const { workbook, sheet } = await withSheet("tutorial");
  await sheet.type("w_output", "=MMULT(hidden_activations,TRANSPOSE(W_o))*1.0000001+TRANSPOSE(b_o)");
  expect(await faults(workbook)).toEqual([["w_output", await sheet.address("w_output")]]);
});

test("one wrong cell of a block that is filled cell by cell is the one found", async () => {
  const { workbook, sheet } = await withSheet("tutorial");
  await sheet.fill(
    "delta_output",
    (row) => `=INDEX(error_output,${row + 1},1)${row === 7 ? "" : `*INDEX(slope_output,${row + 1},1)`}`,
  );
  expect((await checkIteration(workbook)).findings).toMatchObject([
    { cell: await sheet.cell("delta_output", 7), mistake: "forgotten-slope" },
  ]);
});

test("a formula that goes round an earlier slip is not a second one", async () => {
  const { workbook, sheet } = await withSheet("tutorial");
  await sheet.type("slope_output", "=output");
  await sheet.type("delta_output", "=(target-output)*output*(1-output)");
  expect(await faults(workbook)).toEqual([["slope_output", await sheet.address("slope_output")]]);
});

test("a converged sheet passes when its errors are snapped to zero, as Excel's are", async () => {
  const { workbook, sheet } = await withSheet("salary");
  await saveRun(workbook, await runIterations(workbook, localRunner, 100));
  expect(await sheet.number("error_output")).not.toBe(0);
  await sheet.type("error_output", "=IF(ABS(target-output)<1E-9*target,0,target-output)");
  expect(await sheet.number("error_output")).toBe(0);
  expect(await faults(workbook)).toEqual([]);
});

test("a target that its loss cannot take is named", async () => {
  const { workbook, sheet } = await withSheet({
    input: [[1], [2]],
    target: [[0], [1]],
    layers: [{ activation: "sigmoid", units: 1 }],
    loss: "cross-entropy",
  });
  await sheet.type("target", 3, 1);
  expect(await messages(workbook)).toEqual([
    `${await sheet.address("target", 1)} in target is 3, but cross-entropy needs targets from 0 to 1.`,
  ]);
});
