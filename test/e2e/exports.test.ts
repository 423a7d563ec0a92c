// Each export runs in a process of its own, as it would for a user.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXPORTS } from "../../src/export/formats";
import { predictTable, valueRead } from "../../src/model/predict";
import { textGrid } from "../data/grids";
import { NARROW_ROWS, narrowModel } from "../support/blends";
import { RUN_NUMPY, RUN_ONNX } from "../support/exports";
import { expectedResults, expectSameResults, NEW_ROWS, trained, trainingRows } from "../support/models";
import { python, runScript } from "../support/python";
import { gridOf } from "../support/sheets";
import { linearModel, TARGETS, untidyCsv } from "../support/untidy-tables";

const folder = mkdtempSync(join(tmpdir(), "gridprop-exports-"));
afterAll(() => rmSync(folder, { recursive: true }));

describe.each([
  ["binary", "sigmoid"],
  ["numbered", "relu"],
  ["multiclass", "leaky-relu"],
  ["regression", "linear"],
])("a %s model with %s units", (kind, activation) => {
  let model, wanted;
  const written = (format) => {
    const path = join(folder, `${kind}.${format}`);
    writeFileSync(path, EXPORTS[format](model));
    return path;
  };
  beforeAll(async () => {
    ({ model } = await trained(kind, activation));
    wanted = expectedResults(predictTable(gridOf(NEW_ROWS), model));
  });
  const records = NEW_ROWS.slice(1).map(([, plain, flag, label, skewed]) => ({
    "=skewed": skewed,
    "-kind": label,
    "@flag": flag,
    "1/2": plain,
  }));

  test("predicts alike in ONNX Runtime", () => {
    const numbers = records.map((record) => [
      record["=skewed"],
      record["@flag"] === null ? null : Number(record["@flag"]),
      record["1/2"],
    ]);
    const found = runScript(process.execPath, ["-e", RUN_ONNX], {
      path: written("onnx"),
      numbers,
      categories: records.map((record) => [record["-kind"] ?? ""]),
    });
    expectSameResults(
      found,
      wanted.map(([prediction, ...shares]) => [kind === "numbered" ? String(prediction) : prediction, ...shares]),
    );
  });

  test("predicts alike in NumPy, and its fit lowers the loss at every epoch", () => {
    const { before, after, losses } = runScript(python(), ["-c", RUN_NUMPY], {
      path: written("py"),
      rows: records,
      more: trainingRows(kind, 30).slice(1),
    });
    expectSameResults(before, wanted);
    expect(after).not.toEqual(before);
    expect(losses.slice(1).filter((loss, i) => !(loss < losses[i]))).toEqual([]);
  });
});

test("ONNX follows a model's ticks, codes and cased labels, and predicts a date in whole days", () => {
  const grid = textGrid(untidyCsv("english", TARGETS.date));
  const { model } = linearModel(untidyCsv("english", TARGETS.date));
  const predictions = predictTable(grid, model);
  const rowsOf = (columns, value) =>
    Array.from(predictions.table.gridRows, (gridRow, row) =>
      columns.map((column) => value(grid.value(gridRow, column.position), valueRead(column, row))),
    );
  const [numbers, categories] = [false, true].map((isLabel) =>
    predictions.inputs.filter(({ role }) => (role === "category") === isLabel),
  );
  const path = join(folder, "untidy.onnx");
  writeFileSync(path, EXPORTS.onnx(model));
  const found = runScript(process.execPath, ["-e", RUN_ONNX], {
    path,
    numbers: rowsOf(numbers, (given, read) => (given === null ? null : read)),
    categories: rowsOf(categories, (given) => given.replace(/^0+/, "")),
  });
  expect(found).toEqual(expectedResults(predictions));
});

test.each(Object.entries(NARROW_ROWS))("both exports of a blend on one %s agree with it", (role, given) => {
  const [model, rows] = [narrowModel(role), given.slice(1)];
  const wanted = expectedResults(predictTable(gridOf(given), model));
  const [onnx, py] = ["onnx", "py"].map((format) => {
    writeFileSync(join(folder, `narrow.${format}`), EXPORTS[format](model));
    return join(folder, `narrow.${format}`);
  });
  const input = role === "number" ? "numbers" : "categories";
  expectSameResults(runScript(process.execPath, ["-e", RUN_ONNX], { path: onnx, [input]: rows }), wanted);
  const more = rows.map((row, i) => [...row, i ? "yes" : "no"]);
  const { before, losses } = runScript(python(), ["-c", RUN_NUMPY], { path: py, rows, more });
  expectSameResults(before, wanted);
  expect(losses.at(-1)).toBeLessThan(losses[0]);
});
