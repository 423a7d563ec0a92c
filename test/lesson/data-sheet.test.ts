// A sheet with batches, and the data sheet that holds its rows.
import { addExercise, lessonOnSheet } from "../../src/actions/exercise";
import { checkAll, checkIteration, generate } from "../../src/actions/iteration";
import { reset, runIterations, saveRun, stepSheet } from "../../src/actions/macro";
import { repair } from "../../src/actions/repair";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { localRunner } from "../../src/workers/runner";
import { expectClose } from "../support/close";
import { createExcel, HOSTS } from "../support/hosts";
import { handle, withSheet } from "../support/sheets";
import { everything } from "./rule-specs";

const SCORES = [
  "training_loss",
  "test_loss",
  "squared_error",
  "accuracy",
  "confusion",
  "test_accuracy",
  "test_confusion",
  "test_baseline_error",
  "test_baseline_accuracy",
];
const read = (sheet, names) => Promise.all(names.map(sheet.values));
const train = async (workbook, iterations) => saveRun(workbook, await runIterations(workbook, localRunner, iterations));
const messages = async (workbook) =>
  (await checkAll(workbook)).flatMap(({ findings }) => findings.map(({ message }) => message));

async function opened(create?, request = everything()) {
  const host = await withSheet(request, create);
  return { ...host, data: handle(host, host.ids.at(-1)) };
}

test("the recorded scores are those that live formulas give", async () => {
  const { sheet } = await opened(undefined, everything({ reduction: "mean" }));
  const live = await withSheet(everything({ reduction: "mean", batchSize: undefined }));
  expectClose(await read(sheet, SCORES), await read(live.sheet, SCORES), 1e-12);
});

test("where the loss is a sum, both losses are on the scale of a batch", async () => {
  const { recipe } = everything({ reduction: "sum" });
  const { sheet } = await opened(undefined, { recipe: { ...recipe, heldOut: recipe.spec } } as never);
  const live = await withSheet(everything({ reduction: "mean", batchSize: undefined }));
  const loss = recipe.spec.batchSize * (await live.sheet.number("training_loss"));
  expectClose(await read(sheet, ["headline_training_loss", "headline_test_loss"]), [loss, loss], 1e-12);
});

describe.each(HOSTS)("on the $name host", ({ create }) => {
  test("the scores say their iteration, or that an edit has put them out of date", async () => {
    const { workbook, sheet, data } = await opened(create);
    const status = () => sheet.number("headline_scores_status");
    expect(await status()).toBe(0);
    const swap = async () => {
      const [[a, b]] = await sheet.values("W_h");
      await sheet.type("W_h", b, 0, 0);
      await sheet.type("W_h", a, 0, 1);
    };
    const edits = [
      swap,
      () => sheet.type("b_o", 0.123),
      () => data.type("input", 0.7, 6),
      () => data.type("test_input", 0.3),
    ];
    for (const [i, edit] of edits.entries()) {
      await edit();
      expect([await status(), await messages(workbook)]).toEqual([-1, []]);
      await (i % 2 ? stepSheet(workbook) : train(workbook, 1));
      expect([await status(), await messages(workbook)]).toEqual([i + 1, []]);
    }
    await reset(workbook);
    expect(await status()).toBe(0);
  });

  test("either sheet can be renamed or copied, and a deleted data sheet is one finding", async () => {
    const { workbook, user, sheet, data } = await opened(create);
    user.renameSheet(data.id, "Ann's rows!");
    user.renameSheet(sheet.id, "Week 3");
    user.deleteSheet(user.copySheet(data.id));
    const copy = handle({ workbook, user }, user.copySheet(sheet.id));
    await train(workbook, 2);
    user.deleteSheet(sheet.id);
    user.renameSheet(data.id, "Données");
    await stepSheet(workbook, copy.id);
    expect([await copy.number("scores_status"), await messages(workbook)]).toEqual([3, []]);
    user.deleteSheet(data.id);
    expect(await messages(workbook)).toEqual([expect.stringMatching(/data sheet, which has been deleted/)]);
    await expect(stepSheet(workbook, copy.id)).rejects.toThrow(/has been deleted/);
  });
});

test("rows that are inserted or deleted are trained on, as if the sheet had been made so", async () => {
  const { workbook, user, sheet, data } = await opened();
  const { spec } = everything().recipe;
  user.deleteRows(data.id, (await data.cell("input")).row, 2);
  user.insertRows(data.id, (await data.cell("input", 1)).row, 1);
  expect(await messages(workbook)).toEqual([
    expect.stringMatching(/^On the sheet Iteration data: B6 in input is blank/),
  ]);
  for (const name of ["input", "target"])
    for (const [column, value] of spec[name][0].entries()) await data.type(name, value, 1, column);
  const [input, target] = [spec.input, spec.target].map((rows) => [2, 0, 3, 4, 5, 6].map((row) => rows[row]));
  const made = await withSheet(everything({ input, target }));
  for (let i = 0; i < 5; i++) await stepSheet(workbook);
  await train(made.workbook, 5);
  expectClose(await read(sheet, ["W_h", ...SCORES]), await read(made.sheet, ["W_h", ...SCORES]), 1e-10);
  await data.type("input", 1, 6);
  await expect(train(workbook, 1)).rejects.toThrow(/B11 is below input/);
});

test("an overtyped link or score is one finding, which Repair mends", async () => {
  const { workbook, sheet } = await opened();
  await train(workbook, 3);
  for (const block of [
    "input",
    "target",
    "batch_rows",
    "data_rows",
    "data_checksum",
    "weights_checksum",
    "test_loss",
  ]) {
    const before = await read(sheet, [block, "loss", "scores_status"]);
    await sheet.type(block, block === "target" ? 0.5 : 2);
    expect((await checkIteration(workbook)).findings.map((finding) => finding.block)).toEqual([block]);
    if (/input|target|rows/.test(block))
      await expect(stepSheet(workbook)).rejects.toMatchObject({ code: "broken-sheet" });
    await repair(workbook, sheet.id, block);
    expectClose(await read(sheet, [block, "loss", "scores_status"]), before, 1e-12);
  }
  expect(await messages(workbook)).toEqual([]);
});

test("a chain's sheets share the data sheet, and a fault there is one finding", async () => {
  const { workbook, data } = await opened(undefined, { ...everything(), chain: 3 } as never);
  await data.type("input", "x", 3);
  expect(await messages(workbook)).toEqual([expect.stringMatching(/B8 in input holds the text "x"/)]);
});

test("an exercise is the present batch alone", async () => {
  const host = await opened();
  await stepSheet(host.workbook);
  const before = host.user.sheetNames();
  const id = await addExercise(host.workbook, await lessonOnSheet(host.workbook, host.sheet.id), { mode: "practice" });
  expect(await handle(host, id).values("input")).toEqual(await host.sheet.values("input"));
  expect(host.user.sheetNames()).toEqual([...before, "Exercise"]);
});

test("1,797 images fit a convolution sheet with batches", () => {
  const layers = [
    { kind: "convolution", size: [3, 3], units: 4, activation: "relu" },
    { kind: "pooling", size: [2, 2] },
    { activation: "sigmoid", units: 10 },
  ];
  const rows = (width) => new Array(1797).fill(new Array(width).fill(0));
  const spec = { inputShape: [8, 8], input: rows(64), target: rows(10), layers } as never as object;
  expect(() => buildLesson({ recipe: recipeOf(spec as never) })).toThrow(/With a batch size/);
  expect(buildLesson({ recipe: recipeOf({ ...spec, batchSize: 1 } as never) }).examples.input).toHaveLength(1797);
});

test("Repair makes a number of text on the data sheet", async () => {
  const { workbook, sheet, data } = await opened();
  await data.type("test_input", "'0,5", 1);
  const [finding] = (await checkIteration(workbook)).findings;
  expect(finding).toMatchObject({ onSheet: { id: data.id }, cell: await data.cell("test_input", 1), repairable: true });
  await repair(workbook, sheet.id, finding.block);
  expect([(await data.values("test_input"))[1][0], await messages(workbook)]).toEqual([0.5, []]);
});

test("Undo takes back a Step with its scores, and then both sheets", async () => {
  const { workbook, office, user } = await createExcel({ profile: "windows" });
  const sheets = user.sheetNames();
  const sheet = handle({ workbook, user }, (await generate(workbook, everything()))[0]);
  const before = await read(sheet, ["scores_status", ...SCORES]);
  await stepSheet(workbook);
  office.undo();
  expect(await read(sheet, ["scores_status", ...SCORES])).toEqual(before);
  office.undo();
  expect(user.sheetNames()).toEqual(sheets);
});
