import { checkIteration } from "../../src/actions/iteration";
import { readTable } from "../../src/data/detect/table";
import { SAMPLES } from "../../src/data/samples";
import { TooManyRowsError } from "../../src/lesson/limits";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { generatedRows } from "../../src/lesson/presets/generated-rows";
import { preset } from "../../src/lesson/presets/presets";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { chainPlans } from "../../src/sheets/iteration/layout";
import { localRunner } from "../../src/workers/runner";
import { expectClose } from "../support/close";
import { gridOf, withSheet } from "../support/sheets";

function data(rows, choices = {}) {
  const table = readTable(gridOf(rows));
  return { table, target: table.columns.length - 1, ...choices };
}

function generated(rows, inputs, task) {
  const { input, target } = generatedRows({ rows, inputs, outputs: 1, task, seed: 5 });
  return [[...input[0].map((_, i) => `x${i}`), "y"], ...input.map((row, i) => [...row, ...target[i]])];
}

const SMALL = [
  ["=x", "-y"],
  [2, "no"],
  [4.5, "no"],
  [3.5, "yes"],
  [6, "no"],
  [100, "yes"],
  [-2, "no"],
  [-2, "yes"],
];

test("rows are standardised by the training rows alone, and the held-out ones are scored live", async () => {
  const spec = { layers: [{ activation: "linear", weights: [[1]] }] };
  const { workbook, sheet } = await withSheet({ recipe: recipeOf(spec), data: data(SMALL, { trainRows: 4 }) });
  const standardised = (values) => values.map((value) => (value - 4) / Math.sqrt(2.125));
  expectClose(await sheet.values("input"), standardised([2, 4.5, 3.5, 6]), 1e-15);
  expectClose(await sheet.values("test_output"), standardised([100, -2, -2]), 1e-15);
  expect(await sheet.values("test_confusion")).toEqual([
    [1, 0],
    [1, 1],
  ]);
  expectClose(
    [await sheet.number("test_accuracy"), await sheet.number("test_baseline_accuracy")],
    [2 / 3, 1 / 3],
    1e-15,
  );
  expectClose(await sheet.number("test_baseline_error"), 2 * 0.75 ** 2 + 0.25 ** 2, 1e-15);

  await sheet.type("W_o", 0);
  expect([await sheet.number("test_squared_error"), await sheet.values("test_confusion")]).toEqual([
    2,
    [
      [1, 0],
      [2, 0],
    ],
  ]);
  expect((await checkIteration(workbook)).findings).toEqual([]);
});

test("headers that look like formulas stay text on the sheet", async () => {
  const { user, sheet } = await withSheet({ data: data(SMALL) });
  const above = async (name) => ({ ...(await sheet.cell(name)), row: (await sheet.cell(name)).row - 1 });
  expect([user.value(sheet.id, await above("input")), user.value(sheet.id, await above("target"))]).toEqual([
    "=x",
    "-y",
  ]);
});

test("raw rows stay as they are", () => {
  expect(buildLesson({ data: data(SMALL, { raw: true }) }).examples.input.flat()).toEqual([
    2, 4.5, 3.5, 6, 100, -2, -2,
  ]);
});

test.each(["iris", "rents"])("the %s sample gives a sheet that passes the check", async (name) => {
  const { workbook } = await withSheet({ data: data(SAMPLES[name].values(), { trainRows: 100, shuffle: true }) });
  expect((await checkIteration(workbook)).blocks.filter(({ status }) => status !== "right")).toEqual([]);
});

describe.each([
  ["0/1", generated(2000, 8, "binary")],
  ["many-class", SAMPLES.iris.values()],
  ["numeric", SAMPLES.rents.values()],
  ["wide numeric", generated(60, 80, "regression")],
])("a %s target trains stably at the default rate", (_, rows) => {
  const shapes = [[[]], [[3]], [[40, 20]], [[30, 30, 30], "relu"], [[8, 8], "linear"]];
  test.each(
    shapes.flatMap(([hidden, activation = "sigmoid"]) => [false, true].map((raw) => ({ hidden, activation, raw }))),
  )("%j", async ({ hidden, activation, raw }) => {
    const { layers, loss } = buildLesson({ data: data(rows), learningRate: 0 }).network;
    const output = { activation: layers[1].activation, units: layers[1].weights.length };
    const spec = { layers: [...hidden.map((units) => ({ activation, units })), output], loss };
    const { network, examples } = buildLesson({ recipe: recipeOf(spec), data: data(rows, { raw }) });
    const { outcome, history } = await localRunner.run("macro", { network, examples, iterations: 150 });
    expect(outcome).toBe("finished");
    expect(history.at(-1).loss).toBeLessThan(history[0].loss);
  });
});

test("a preset takes a table's rows, unless its fixed weights cannot", () => {
  const iris = data(SAMPLES.iris.values());
  const { layers } = buildLesson({ recipe: preset("tutorial"), data: iris }).network;
  expect(layers.map(({ activation, weights }) => [activation, weights.length])).toEqual([
    ["sigmoid", 3],
    ["softmax", 3],
  ]);
  expect(() => buildLesson({ recipe: preset("book"), data: data(SMALL) })).toThrow(
    /weights is for 4 inputs, but table gives 1/,
  );
  expect(() => buildLesson({ data: data(SMALL, { trainRows: 8 }) })).toThrow(/from 2 to the table's 7/);
});

test("5,000 rows go through 13-20-10-10-1; more are refused, with a sample that fits", () => {
  const request = (rows, sample?) => ({
    recipe: preset("deep-regression"),
    data: data(generated(rows, 13, "regression")),
    sample,
    learningRate: 0.1,
  });
  expect(buildLesson(request(5000)).examples.input).toHaveLength(5000);
  let refusal;
  try {
    buildLesson(request(8000));
  } catch (error) {
    refusal = error;
  }
  expect(refusal).toBeInstanceOf(TooManyRowsError);
  expect(buildLesson(request(8000, refusal.rowsThatFit)).examples.input).toHaveLength(refusal.rowsThatFit);
  expect(() => buildLesson(request(8000, refusal.rowsThatFit + 1))).toThrow(/2,000,000 cells/);
});

test("on a long table, the rate and every weight are on the page, not hundreds of rows down", () => {
  const rows = generated(300, 12, "binary");
  const [{ names }] = chainPlans(buildLesson({ data: data(rows), hidden: [9] }), 1, []);
  const rowOf = (wanted) => names.find(({ name }) => name === wanted).area.row;
  for (const name of ["learning_rate", "W_h", "b_h", "W_o", "b_o"]) expect(rowOf(name)).toBeLessThan(90);
});
