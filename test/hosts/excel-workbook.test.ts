import { UserError } from "../../src/core/errors";
import { createExcel } from "../support/hosts";
import { at, block, IDENTITY, lesson, planOf, PRODUCT } from "./sample-plan";

const WRITES = [
  IDENTITY,
  { ...IDENTITY, name: "product" },
  { name: "labels", rows: 14, columns: 1, content: { values: [[1]] } },
];

async function start() {
  const host = await createExcel();
  const [id] = await host.workbook.addSheets(() => [lesson()]);
  const syncsOf = async (work: () => Promise<unknown>) => {
    host.office.resetCounts();
    await work();
    return host.office.syncs;
  };
  const contents = () =>
    host.office.book.state.sheets.map(({ name, names, constants, formulas }) => {
      const cells: unknown[] = [];
      constants.forEach((...cell) => cells.push(cell));
      formulas.forEach(({ text }, ...cell) => cells.push([text, ...cell]));
      return { name, names, cells };
    });
  return { ...host, id, syncsOf, contents };
}

test("each call takes few syncs", async () => {
  const { workbook, id, syncsOf } = await start();
  expect({
    addSheets: await syncsOf(() => workbook.addSheets(() => [lesson("A"), lesson("B")])),
    listSheets: await syncsOf(() => workbook.listSheets()),
    readSheet: await syncsOf(() => workbook.readSheet(id)),
    readTable: await syncsOf(() => workbook.readTable({ kind: "sheet", name: "A" })),
    writeBlocks: await syncsOf(() => workbook.writeBlocks(id, WRITES)),
  }).toEqual({ addSheets: 3, listSheets: 1, readSheet: 2, readTable: 2, writeBlocks: 3 });
});

test("many blocks are written with calculation suspended, as one undo step that spares a co-author's edit", async () => {
  const { workbook, office, user } = await createExcel({ profile: "web" });
  const names = Array.from({ length: 30 }, (_, i) => `block_${i}`);
  const blocks = Object.fromEntries(names.map((name, i) => [name, [`A${i + 1}`, { values: [[1]] }]]));
  const [id] = await workbook.addSheets(() => [
    planOf("Many", { ...blocks, total: ["B1", { formulas: [["=SUM(A1:A30)"]] }] }),
  ]);
  const writes = names.map((name) => ({ name, rows: 1, columns: 1, content: { values: [[2]] } }));
  const options = { unchanged: { since: await workbook.readSheet(id), blocks: names } };
  const total = () => user.value(id, { row: 0, column: 1 });
  office.fills.length = 0;
  await workbook.writeBlocks(id, writes, options);
  expect([office.fills, total()]).toEqual([[{ cells: 30, suspended: true }], 60]);
  office.undo();
  expect(total()).toBe(30);
  office.beforeSync(3, () => user.type(id, { row: 29, column: 0 }, "100"));
  await expect(workbook.writeBlocks(id, writes, options)).rejects.toThrow(UserError);
  expect(total()).toBe(129);
});

test("formats, page setup and charts reach Excel", async () => {
  const { office } = await start();
  expect(office.settings["'It''s 1'!B15:C15"]).toMatchObject({
    "Format.Font.Bold": true,
    "Format.Borders.InsideVertical.Style": "Continuous",
  });
  expect(office.settings["'It''s 1'!B1:C1"]).toEqual({ "Format.ColumnWidth": 66.75 });
  expect(office.settings["It's 1"]).toMatchObject({ ShowGridlines: false, FrozenRows: 1, "PageBreak.A17": true });
  expect(office.charts).toMatchObject([
    {
      type: "XYScatterLinesNoMarkers",
      position: "B18:E30",
      series: [
        { x: at("B3:B4"), y: at("C3:C4"), settings: { "Format.Line.Color": "#2F6FB5" } },
        { name: "Points", settings: { MarkerStyle: "Circle" } },
      ],
    },
    { type: "BarClustered", settings: { "Title.Text": "Bars", "Legend.Visible": false }, series: [{ x: at("H3:H4") }] },
  ]);
});

test("many cells and long texts are cut to fit the payload limit", async () => {
  const { workbook } = await createExcel();
  const numbers = Array.from({ length: 6000 }, (_, row) =>
    Array.from({ length: 10 }, (_, column) => Math.sin(row * 10 + column)),
  );
  const texts = Array.from({ length: 300 }, (_, row) => [`${row}${"é".repeat(10_000)}`]);
  const [id] = await workbook.addSheets(() => [
    planOf("Big", { numbers: ["A1:J6000", { values: numbers }], texts: ["K1:K300", { values: texts }] }),
  ]);
  const reversed = [...numbers].reverse();
  await workbook.writeBlocks(id, [{ name: "numbers", rows: 6000, columns: 10, content: { values: reversed } }]);
  const sheet = await workbook.readSheet(id);
  expect(JSON.stringify([block(sheet, "numbers"), block(sheet, "texts")]) === JSON.stringify([reversed, texts])).toBe(
    true,
  );
  const table = await workbook.readTable({ kind: "sheet", name: "Big" });
  expect([table.value(5999, 9), table.value(299, 10)]).toEqual([numbers[0][9], texts[299][0]]);
});

test("values are fresh under manual calculation, which stays on", async () => {
  const { workbook, user, office, id } = await start();
  office.manualCalculation = true;
  user.type(id, at("B3"), "2");
  expect(user.value(id, at("B9"))).toBe(5.5);
  expect(block(await workbook.readSheet(id), "total")).toEqual([[8]]);
  await workbook.writeBlocks(id, [IDENTITY]);
  expect(user.value(id, at("B9"))).toBe(11);
  const [added] = await workbook.addSheets(() => [lesson("New")]);
  expect([user.value(added, at("B9")), office.manualCalculation]).toEqual([5.5, true]);
});

test("spills are told from typed numbers when Excel gives their values as formulas", async () => {
  const { workbook, user, office, id } = await start();
  office.spilledFormulas = "value";
  user.type(id, at("E10"), "6");
  const sheet = await workbook.readSheet(id);
  expect([sheet.isSpilled(at("C7")), sheet.isSpilled(at("E10")), block(sheet, "product")]).toEqual([
    true,
    false,
    PRODUCT,
  ]);
});

test.each([
  ["editingCell", true, /finish editing a cell/],
  ["workbookProtected", true, /structure is protected/],
  ["otherWorkbookInFront", true, /Another workbook is in front/],
  ["dynamicArrays", false, /does not spill/],
] as const)("adding a sheet with %s set to %s says so, and works afterwards", async (setting, value, message) => {
  const { workbook, office, contents } = await start();
  const before = contents();
  office[setting] = value;
  await expect(workbook.addSheets(() => [lesson("New")])).rejects.toThrow(message);
  expect(contents()).toEqual(before);
  office[setting] = !value;
  await expect(workbook.addSheets(() => [lesson("New")])).resolves.toHaveLength(1);
});

test("a protected sheet and a selection of several areas are named", async () => {
  const { workbook, office, id } = await start();
  office.protectedSheets.add(id);
  await expect(workbook.writeBlocks(id, WRITES)).rejects.toThrow(/"It's 1" is protected/);
  office.severalAreasSelected = true;
  await expect(workbook.readTable({ kind: "selection" })).rejects.toThrow(/not several areas/);
});

test("a sheet that the user adds under the same name meanwhile is left alone", async () => {
  const { workbook, user } = await createExcel();
  let theirs = "";
  const adding = workbook.addSheets(() => {
    theirs = user.addSheet("B", [["mine"]]);
    return [lesson("A"), lesson("B")];
  });
  await expect(adding).rejects.toThrow(/already has a sheet/);
  expect([user.sheetNames(), user.value(theirs, at("A1"))]).toEqual([["Sheet1", "B"], "mine"]);
});

describe.each([0, 0.005, 0.02, 0.3, 0.7, 1])("a failure after %d of a batch", (partway) => {
  test("leaves the blocks as they were, at every sync", async () => {
    const { workbook, office, id, contents } = await start();
    const before = contents();
    for (const sync of [1, 2, 3]) {
      office.failAtSync(sync, { partway });
      await expect(workbook.writeBlocks(id, WRITES)).rejects.toThrow(UserError);
      expect(contents()).toEqual(before);
    }
    await workbook.writeBlocks(id, WRITES);
    expect(block(await workbook.readSheet(id), "total")).toEqual([[2]]);
  });

  test("leaves no sheet", async () => {
    const { workbook, office, contents } = await start();
    const before = contents();
    const add = () => workbook.addSheets(() => [lesson("A"), lesson("B")]);
    for (const sync of [1, 2]) {
      office.failAtSync(sync, { partway });
      await expect(add()).rejects.toThrow(UserError);
      expect(contents()).toEqual(before);
    }
  });

  test("in the charts and page set-up is made good", async () => {
    const { workbook, office, contents } = await start();
    const [, whole] = contents();
    office.failAtSync(3, { partway });
    await workbook.addSheets(() => [lesson("A"), lesson("B")]);
    expect(contents().slice(2)).toEqual(["A", "B"].map((name) => ({ ...whole, name })));
    expect(office.charts.map(({ series }) => series.length).sort()).toEqual([1, 1, 1, 2, 2, 2]);
  });
});

test("a sheet that can't be removed at once goes before the retry", async () => {
  const { workbook, office, user } = await createExcel();
  office.failAtSync(2, { partway: true });
  office.failAtSync(3);
  await expect(workbook.addSheets(() => [lesson()])).rejects.toThrow(/unfinished sheet will be removed/);
  await workbook.addSheets(() => [lesson()]);
  expect(user.sheetNames()).toEqual(["Sheet1", "It's 1"]);
});

test("the selection is followed even if the pane opened while a cell was being edited", async () => {
  const { workbook, office, user, id } = await start();
  const listener = jest.fn();
  office.editingCell = true;
  workbook.onSelectionChange(listener);
  await expect(workbook.selection()).rejects.toThrow(/finish editing/);
  office.editingCell = false;
  await workbook.selection();
  await workbook.selection();
  user.select(id, at("B3"));
  await workbook.selection();
  expect(listener).toHaveBeenCalledTimes(1);
});

describe("the test host", () => {
  const onSheet = async <Result>(work: (sheet: Excel.Worksheet) => Result) => {
    await createExcel();
    return Excel.run(async (context) => {
      const result = work(context.workbook.worksheets.getActiveWorksheet());
      await context.sync();
      return result;
    });
  };

  test("parses text as Excel does, and keeps the old value for a NaN", async () => {
    const range = await onSheet((sheet) => {
      const cells = sheet.getRange("A1:E1");
      cells.formulas = [["007", "-1+3", "'007", 5, "=1/(1+EXP(A1:B1*200))"]];
      cells.formulas = [[null, null, null, NaN, null]];
      return cells.load("values");
    });
    expect(JSON.stringify(range.values)).toBe('[[7,2,"007",5,"#NUM!"]]');
  });

  test("reads a whole column as null", async () => {
    expect((await onSheet((sheet) => sheet.getRange("A1:A1048576").load("values"))).values).toBeNull();
  });

  test.each<[string, (sheet: Excel.Worksheet) => unknown, object]>([
    ["an illegal name", (sheet) => sheet.names.add("W1", sheet.getRange("A1")), { code: "InvalidArgument" }],
    ["a call after ExcelApi 1.12", (sheet) => sheet.getRange("A1").getDirectDependents(), { code: "ApiNotFound" }],
    [
      "a call that it doesn't know",
      (sheet) => sheet.getRange("A1").unmerge(),
      { message: expect.stringMatching(/doesn't know Unmerge/) },
    ],
    [
      "a request over 5 MB",
      (sheet) => (sheet.getRange("A1").formulas = [["x".repeat(5e6)]]),
      { code: "RequestPayloadSizeLimitExceeded" },
    ],
  ])("refuses %s", async (_name, work, error) => {
    await expect(onSheet(work)).rejects.toMatchObject(error);
  });
});
