// A forecast and a model of free text predict alike wherever they run.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { predict, train, whatIf } from "../../src";
import { addOneColumnWithModel, addPredictionsWithModel, findModel } from "../../src/actions/model";
import { valuesOf } from "../../src/data/detect/grid-values";
import { EXPORTS } from "../../src/export/formats";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { predictTable, valueRead } from "../../src/model/predict";
import { RUN_NUMPY, RUN_ONNX } from "../support/exports";
import { messageRows, monthEnd, monthlyRows, trainOn } from "../support/forecasts";
import { createEmbedded } from "../support/hosts";
import { recalculate } from "../support/libreoffice";
import { expectedResults, expectSameResults } from "../support/models";
import { inPlainIronCalc } from "../support/plain-ironcalc";
import { python, runScript } from "../support/python";
import { gridOf } from "../support/sheets";

const folder = mkdtempSync(join(tmpdir(), "gridprop-series-"));
afterAll(() => rmSync(folder, { recursive: true }));

const TEXTS = [
  "REFUND",
  "a\trefund",
  "a refund\r\nplease",
  'refunds "TRÈS" 😀',
  "un-broken*?",
  "=broken\u00a0~",
  "nothing",
  12,
  null,
];
const TIMES = [...[-5, 40, 96, 107, 108, 109, 495, 496, 530].map(monthEnd), "2023-01-01", "2024-03-01"];
const CASES = [
  ["series", monthlyRows(), [["Month"], ...TIMES.map((time) => [time])], 0.9],
  ["text", messageRows(), [["Message", "Spent"], ...TEXTS.map((text, i) => [text, 10 * i])]],
].map(([name, training, rows, range]) => {
  const { model } = trainOn(training);
  const predictions = predictTable(gridOf(rows), model, { range });
  const results = expectedResults(predictions);
  const flags = results.map((_, row) =>
    predictions
      .flags(row)
      .map((flag) => `${flag}. `)
      .join(""),
  );
  return { name, training, rows, range, model, predictions, results, flags };
});

async function sheetOf({ model, rows, range }) {
  const { workbook } = await createEmbedded();
  await addPredictionsWithModel(workbook, model, gridOf(rows), { range });
  return workbook;
}

async function expectSheet(workbook, { rows, results, flags, predictions }) {
  const [, ...found] = valuesOf(await workbook.readTable({ kind: "sheet", name: "Predictions" }));
  const wanted = results.map((own, row) => [...own, flags[row], ...predictions.bounds(row)]);
  const shown = found.map((row) =>
    row
      .slice(rows[0].length)
      .slice(0, wanted[0].length)
      .map((cell) => cell ?? ""),
  );
  expectSameResults(shown, wanted);
}

describe.each(CASES)("a model of $name", (one) => {
  const { name, training, rows, range, model, predictions, results, flags } = one;
  const written = (format) => {
    const path = join(folder, `${name}.${format}`);
    writeFileSync(path, EXPORTS[format](model));
    return path;
  };

  test("predicts alike in ONNX Runtime and NumPy", () => {
    const numbers = results.map((_, row) => [valueRead(predictions.inputs.at(-1), row)]);
    const categories = name === "text" ? TEXTS.map((text) => [String(text ?? "")]) : undefined;
    expectSameResults(
      runScript(process.execPath, ["-e", RUN_ONNX], { path: written("onnx"), numbers, categories }),
      results,
    );
    const given = { path: written("py"), rows: rows.slice(1), more: training.slice(1) };
    expectSameResults(runScript(python(), ["-c", RUN_NUMPY], given).before, results);
  });

  test("predicts alike in its formulas, and reads back from its sheet", async () => {
    const workbook = await sheetOf(one);
    await expectSheet(workbook, one);
    expect((await findModel(workbook)).preparation).toEqual(model.preparation);
  });

  test("predicts alike in its named functions", async () => {
    expectSameResults(
      inPlainIronCalc(model, rows, ["prediction", "flags", ...(range ? ["low", "high"] : ["probability"])]),
      results.map((own, row) => [own[0], flags[row], ...(range ? predictions.bounds(row) : [own[2]])]),
    );
    expect((await addOneColumnWithModel((await createEmbedded()).workbook, model, gridOf(rows))).notes).toEqual([]);
  });
});

test("LibreOffice calculates the same predictions", async () => {
  const files = await Promise.all(CASES.map(async (one) => (await sheetOf(one)).toXlsx()));
  for (const [i, bytes] of (await recalculate(files)).entries()) await expectSheet(openXlsx(bytes, "a.xlsx"), CASES[i]);
});

test("the library forecasts a horizon in place of a table", async () => {
  const { bytes } = await train(monthlyRows());
  const { rows, bytes: csv } = await predict(bytes, undefined, { horizon: 2, range: 0.9 });
  expect(rows.map(({ index, time }) => [index, time])).toEqual([
    [0, "2023-01-31"],
    [1, "2023-02-28"],
  ]);
  expect(new TextDecoder().decode(csv)).toMatch(/Month,prediction,low,high\r?\n2023-01-31,/);
  await expect(predict(bytes, undefined)).rejects.toThrow("Give either a table");
  await expect(predict(bytes, monthlyRows(), { horizon: 2 })).rejects.toThrow("Give either a table");
});

test("What if takes a model of text", async () => {
  const sheet = openXlsx((await whatIf((await train(messageRows())).bytes)).bytes, "a.xlsx");
  const cells = valuesOf(await sheet.readTable({ kind: "sheet", name: "What if" })).flat();
  expect(cells).toContain("refund");
  expect(cells.filter((cell) => cell?.error)).toEqual([]);
});
