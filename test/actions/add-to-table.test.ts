import { readFileSync } from "node:fs";
import { addTable } from "../../src/actions/add-table";
import { addToTable } from "../../src/actions/add-to-table";
import { listModels, loadModel, saveModel } from "../../src/actions/model";
import { chooseTarget } from "../../src/actions/table";
import { valuesOf } from "../../src/data/detect/grid-values";
import { readTable } from "../../src/data/detect/table";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { predictTable } from "../../src/model/predict";
import { localRunner } from "../../src/workers/runner";
import { createExcel, HOSTS } from "../support/hosts";
import { expectSameResults } from "../support/models";
import { linearModel } from "../support/untidy-tables";

const HEADER = ["floor area", "kind [#1]", "rent"];
const ROWS = Array.from({ length: 40 }, (_, i) => [
  30 + ((i * 7) % 50),
  ["flat", "house"][i % 2],
  400 + ((i * 37) % 91) + 9 * i,
]);
const result = linearModel([HEADER, ...ROWS].join("\n"));

async function setUp(host, values = [HEADER, ...ROWS.slice(0, 6)]) {
  const { workbook } = host;
  const modelId = await saveModel(workbook, result);
  const sheetId = await addTable(workbook, "Homes", values);
  const read = () => workbook.readTable({ kind: "sheet", name: "Homes" });
  const grid = await read();
  const add = (options?, use?) => addToTable(workbook, localRunner, { modelId, grid, ...use }, options);
  return { ...host, modelId, sheetId, grid, values, add, cells: async () => valuesOf(await read()), read };
}

async function inExcelTable(profile?) {
  const made = await setUp(await createExcel({ profile }));
  const area = { row: 0, column: 0, rows: 7, columns: 3 };
  made.office.book.edit(made.sheetId, (sheet) => (sheet.tables = [{ area, hasHeader: true }]));
  return made;
}

const namesIn = async (workbook) =>
  (await workbook.listNames()).map(({ name }) => name).filter((name) => /^PREDICT/.test(name));

describe.each(HOSTS)("on the $name host", ({ create }) => {
  test("the column agrees, follows an edit, passes over a total, and comes out again", async () => {
    const values = [
      HEADER,
      ...ROWS.slice(0, 6),
      ["Total", null, ROWS.slice(0, 6).reduce((sum, row) => sum + row[2], 0)],
    ];
    const { add, cells, grid, user, sheetId, read } = await setUp(await create(), values);
    const { isDoubtful, remove } = await add({ range: 0.8 });
    const expectLive = async (table) => {
      const { prediction, bounds } = predictTable(table, result.model, { range: 0.8 });
      const wanted = ROWS.slice(0, 6).map((_, row) => [prediction(row), ...bounds(row)]);
      const headers = ["PREDICT_rent", "PREDICT_rent_low_80", "PREDICT_rent_high_80"];
      expectSameResults(
        (await cells()).map((row) => row.slice(3)),
        [headers, ...wanted, [null, null, null]],
      );
    };
    expect(isDoubtful).toBe(false);
    await expectLive(grid);
    user.type(sheetId, { row: 1, column: 0 }, "77");
    await expectLive(await read());
    user.type(sheetId, { row: 1, column: 0 }, "30");
    await remove();
    expect(await cells()).toEqual(values);
  });

  test("the way back keeps what was typed over the column", async () => {
    const { add, cells, user, sheetId } = await setUp(await create());
    const { remove } = await add();
    user.type(sheetId, { row: 2, column: 3 }, "mine");
    await remove();
    expect((await cells()).map((row) => row[3])).toEqual([null, null, "mine", null, null, null, null]);
  });

  test("the way back reaches cells that inserted rows have pushed down, but not the next table's", async () => {
    const { add, cells, user, sheetId } = await setUp(await create());
    const { remove } = await add();
    user.type(sheetId, { row: 2, column: 3 }, "mine");
    user.type(sheetId, { row: 9, column: 3 }, "PREDICT_rent");
    user.type(sheetId, { row: 10, column: 3 }, "=PREDICT_rent(A2,B2)");
    user.insertRows(sheetId, 5, 3);
    await remove();
    expect((await cells()).flatMap((row) => row[3] ?? [])).toEqual(["mine", "PREDICT_rent", expect.any(Number)]);
  });

  test("the way back leaves an earlier column that has been moved into its place", async () => {
    const { add, cells, user, sheetId, read } = await setUp(await create());
    await add();
    const { remove } = await add({}, { grid: await read() });
    user.insertColumns(sheetId, 1, 1);
    const before = await cells();
    await expect(remove()).rejects.toThrow(/no longer where it was put/);
    expect(await cells()).toEqual(before);
  });

  test("cells in the way are left, and named", async () => {
    const { add, cells, user, sheetId } = await setUp(await create());
    user.type(sheetId, { row: 4, column: 4 }, "a note");
    const before = await cells();
    await expect(add({ withSiblings: true })).rejects.toThrow(/need D1:E7/);
    expect(await cells()).toEqual(before);
  });

  test("a row that a formula reads otherwise is reported", async () => {
    const { add } = await setUp(await create(), [HEADER, ...ROWS.slice(0, 3), [50, "ｈｏｕｓｅ", 1]]);
    const { isDoubtful, notes } = await add();
    expect([isDoubtful, notes.join(" ")]).toEqual([
      true,
      expect.stringMatching(/In 1 row, starting with row 5,.*"kind \[#1\]"/),
    ]);
  });

  test("a second model has names of its own, and the first keeps its column", async () => {
    const { workbook, add, cells, read } = await setUp(await create());
    await add();
    const modelId = await saveModel(workbook, result);
    await add({}, { modelId, grid: await read() });
    expect((await cells())[0].slice(3)).toEqual(["PREDICT_rent", "PREDICT_rent_2"]);
    const siblings = (stem) => ["", "_flags", "_low", "_high"].map((end) => `PREDICT_${stem}${end}`);
    expect(await namesIn(workbook)).toEqual([...siblings("rent"), ...siblings("rent_2")]);
  });
});

test("the column is neither an input nor the target of the next model", async () => {
  const { add, read } = await setUp(await HOSTS[0].create(), [HEADER, ...ROWS]);
  await add();
  const { table, target } = chooseTarget(readTable(await read()));
  expect([target, table.columns[3]]).toMatchObject([2, { role: "ignored", reason: "prediction" }]);
});

test("a renamed model sheet keeps its functions", async () => {
  const { workbook, add, modelId } = await setUp(await HOSTS[0].create());
  const before = await namesIn(workbook);
  workbook.book.rename(modelId, "Rent's model");
  expect([(await add()).isDoubtful, await namesIn(workbook)]).toEqual([false, before]);
});

test.each([1, 2])("a model saved in format %i gets its functions when they are first needed", async (format) => {
  const workbook = await openEmbeddedWorkbook(readFileSync(`test/fixtures/format-${format}/model.xlsx`), "model.xlsx");
  const [{ id: modelId }] = await listModels(workbook);
  const { inputs } = (await loadModel(workbook, modelId)).preparation;
  const rows = [0, 1].map((i) =>
    inputs.map((input) => ("labels" in input ? input.labels[i] : [input.min, input.max][i])),
  );
  await addTable(workbook, "New", [inputs.map(({ name }) => name), ...rows]);
  const grid = await workbook.readTable({ kind: "sheet", name: "New" });
  expect((await addToTable(workbook, localRunner, { modelId, grid })).isDoubtful).toBe(false);
});

describe("in an Excel table", () => {
  test("it is a calculated column, which one Undo takes out", async () => {
    const { add, cells, office, values } = await inExcelTable("windows");
    expect(await add()).toMatchObject({ grows: true, isDoubtful: false });
    expect(office.calculatedColumns).toEqual({ PREDICT_rent: "=PREDICT_rent([@[floor area]],[@[kind '['#1']]])" });
    office.undo();
    expect(await cells()).toEqual(values);
  });

  test.each([
    ["no LAMBDA", { hasLambda: false }, /needs LAMBDA/],
    ["a filter", { filtered: true }, /is filtered/],
  ])("with %s, nothing changes", async (_, state, message) => {
    const { add, cells, office, values } = await inExcelTable();
    Object.assign(office, state);
    await expect(add()).rejects.toThrow(message);
    expect(await cells()).toEqual(values);
  });
});

test("an Excel with no LAMBDA saves the model with no names", async () => {
  const { workbook, office } = await createExcel();
  office.hasLambda = false;
  await saveModel(workbook, result);
  expect([(await listModels(workbook)).length, await workbook.listNames()]).toEqual([1, []]);
});

test.each([
  ["an Excel table", inExcelTable],
  ["plain cells", async () => setUp(await createExcel())],
])("a failure at any sync leaves %s as it was, or whole", async (_, make) => {
  const { add, cells, office, values } = await make();
  office.resetCounts();
  const first = await add({ withSiblings: true });
  const [syncs, whole] = [office.syncs, await cells()];
  await first.remove();
  for (let sync = 1; sync <= syncs; sync++) {
    office.resetCounts();
    office.failAtSync(sync, { partway: true });
    const added = await add({ withSiblings: true }).catch(() => undefined);
    office.resetCounts();
    expect(await cells()).toEqual(added ? whole : values);
    await added?.remove();
  }
});
