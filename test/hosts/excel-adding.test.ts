// Adding sheets in an Excel that refuses parts of them, or in which they take many requests.
import { checkIteration, generate } from "../../src/actions/iteration";
import type { SheetPlan } from "../../src/core/sheet/plan";
import { createExcelWorkbook } from "../../src/hosts/excel/excel-workbook";
import { createExcel } from "../support/hosts";
import { at, block, lesson, planOf, PRODUCT } from "./sample-plan";

async function start(profile?) {
  const host = await createExcel({ profile });
  const warnings: string[] = [];
  host.workbook.onWarning((message) => warnings.push(message));
  return { ...host, warnings };
}

function withBlankSeries(): SheetPlan {
  const plan = lesson();
  Object.assign(plan.charts[0].series[0], { x: at("B12:B13"), y: at("C12:C13") });
  return plan;
}

describe("what a sheet works without", () => {
  test("a chart over blank cells is made, and the cells stay blank", async () => {
    const { workbook, office, warnings } = await start();
    await workbook.addSheets(() => [withBlankSeries()]);
    expect(office.charts[0].series[0]).toMatchObject({ x: at("B12:B13"), y: at("C12:C13") });
    expect([block(await workbook.readSheet(), "answer").flat(), warnings]).toEqual([[null, null, null, null], []]);
  });

  test.each([
    [{ refusedCharts: /Scatter/ }, [1], /refused to add the chart "Loss"\.$/],
    [{ refusedCharts: /./ }, [], /"Loss", or to add the chart "Bars"/],
    [{ refusesChartStyling: true }, [2, 1], /refused to format the charts\.$/],
    [{ refusedCommands: /^Freeze/ }, [2, 1], /refused to freeze the headings\.$/],
    [{ refusedCommands: /^(Merge|Bold|Style)$/ }, [2, 1], /refused to format the cells\.$/],
    [{ refusedCommands: /^(ColumnWidth|RowHeight)$/ }, [2, 1], /refused to size the rows and columns\.$/],
    [{ refusedCommands: /^Gridlines$/ }, [2, 1], /refused to hide the gridlines\.$/],
    [{ refusesPageSetup: true }, [2, 1], /refused to set up the pages for printing\.$/],
  ])("under %o the sheet is whole and in front, and the user is told", async (refusal, series, warning) => {
    const { workbook, office, warnings } = await start("windows");
    Object.assign(office, refusal);
    await workbook.addSheets(() => [withBlankSeries()]);
    const sheet = await workbook.readSheet();
    expect([block(sheet, "product"), block(sheet, "answer").flat()]).toEqual([PRODUCT, [null, null, null, null]]);
    expect(office.charts.map((chart) => chart.series.length)).toEqual(series);
    expect(warnings).toEqual([expect.stringMatching(warning)]);
    expect(office.undoList.length).toBe(1);
  });

  test.each([0, 1, 3])("a chart that Excel starts with %d series ends with ours alone", async (count) => {
    const { workbook, office, warnings } = await start();
    office.guessedSeries = count;
    await workbook.addSheets(() => [lesson()]);
    const names = office.charts.map(({ series }) => series.map(({ name }) => name));
    expect([names, warnings]).toEqual([[["=a!B1", "Points"], ["=a!B1"]], []]);
  });

  test("a sheet goes if a stand-in number can't be taken out of its blank series", async () => {
    const { workbook, office, user } = await start();
    office.failAtSync(3, { partway: 0.05 });
    office.failAtSync(4);
    await expect(workbook.addSheets(() => [withBlankSeries()])).rejects.toThrow(/GeneralException/);
    expect(user.sheetNames()).toEqual(["Sheet1"]);
  });

  test("starting to type once the cells are written doesn't cost the sheet", async () => {
    const { workbook, office, user, warnings } = await start();
    await workbook.addSheets(() => [withBlankSeries()], { onProgress: () => (office.editingCell = true) });
    expect([user.sheetNames().length, warnings.length]).toEqual([2, 1]);
  });

  test("links, frozen columns and print set-up reach Excel, and add no block to the sheet", async () => {
    const { workbook, office, warnings } = await start();
    const plan = lesson("A");
    plan.regions.push({ area: at("K1"), style: "link", content: { values: [["Total"]] } });
    const spans = { titleRows: { first: 0, count: 2 }, titleColumns: { first: 0, count: 1 } };
    const print = { scale: 80, columnBreaks: [7], area: at("A1:K30"), ...spans };
    const links = [{ cell: at("K1"), text: "Total", target: "total" }];
    const [id] = await workbook.addSheets(() => [{ ...plan, frozenColumns: 2, print, links }]);
    expect(office.settings["A!K1"]).toMatchObject({ Hyperlink: "total", "Format.Font.Size": 9 });
    expect(office.settings.A).toMatchObject({
      FrozenRows: 1,
      FrozenColumns: 2,
      "PageBreak.H1": true,
      "PageLayout.Zoom": { scale: 80 },
      "PageLayout.PrintArea": "A1:K30",
      "PageLayout.TitleRows": "A1:XFD2",
      "PageLayout.TitleColumns": "A1:A1048576",
    });
    office.printNames[id].Drucktitel = "=A!$A:$A;A!$1:$2";
    expect([(await workbook.readSheet(id)).names.size, warnings]).toEqual([plan.names.length, []]);
  });
});

describe("an Excel that doesn't spill", () => {
  test("is refused the walkthrough, and left as it was", async () => {
    const { workbook, user } = await start("2019");
    await expect(generate(workbook, {})).rejects.toThrow(/needs dynamic arrays/);
    expect(user.sheetNames()).toEqual(["Sheet1"]);
  });

  test("still gets a sheet that has no arrays", async () => {
    const { workbook, user } = await start("2019");
    const [id] = await workbook.addSheets(() => [planOf("Plain", { sum: ["B2", { formulas: [["=1+2"]] }] })]);
    expect(user.value(id, at("B2"))).toBe(3);
  });

  test("is told apart under manual calculation too, by a probe that leaves no cell behind", async () => {
    const { workbook, user, office } = await start();
    office.manualCalculation = true;
    const [id] = await workbook.addSheets(() => [planOf("A", { pair: ["A3:B3", { arrayFormula: "={3,4}" }] })]);
    expect(["A1", "B1", "B3"].map((cell) => user.value(id, at(cell)))).toEqual([null, null, 4]);
  });
});

describe("many filled formulas", () => {
  const ROWS = 26_000;
  const column = (formula: (row: number) => string) => ({
    formulas: Array.from({ length: ROWS }, (_, row) => [formula(row + 1)]),
    filledDown: true,
  });
  const plan = () =>
    planOf("Long", {
      result: [`A1:A${ROWS}`, column((row) => `=B${row}+C${row}`)],
      left: [`B1:B${ROWS}`, column((row) => `=D${row}*2`)],
      right: [`C1:C${ROWS}`, column((row) => `=D${row}`)],
      given: [`D1:D${ROWS}`, { values: Array.from({ length: ROWS }, (_, row) => [row]) }],
    });

  test("go a part at a time with calculation suspended, show progress, and are one undo step", async () => {
    const { workbook, office, user } = await start("web");
    const shares: number[] = [];
    const [id] = await workbook.addSheets(() => [plan()], { onProgress: (share) => shares.push(share) });
    expect(office.fills.filter(({ cells, suspended }) => cells > 50_000 || !suspended)).toEqual([]);
    expect(office.fills.reduce((sum, { cells }) => sum + cells, 0)).toBe(4 * ROWS);
    expect([new Set(shares).size, shares.at(-1), shares]).toEqual([4, 1, [...shares].sort()]);
    const rows = [0, 16_666, 16_667, ROWS - 1];
    expect(rows.map((row) => user.formula(id, { row, column: 0 }))).toEqual(
      rows.map((row) => `=B${row + 1}+C${row + 1}`),
    );
    expect(office.undoList.length).toBe(1);
  });

  test("can be stopped, which leaves no sheet", async () => {
    const { workbook, user } = await start("web");
    const stop = new AbortController();
    const options = { signal: stop.signal, onProgress: (share) => share > 0 && stop.abort() };
    await expect(workbook.addSheets(() => [plan()], options)).rejects.toMatchObject({ code: "stopped" });
    expect(user.sheetNames()).toEqual(["Sheet1"]);
  });

  test("leave a sheet that says it is unfinished if the pane is closed among them", async () => {
    const { workbook, office } = await start();
    const execute = office.execute.bind(office);
    const closed = new Promise((resolve) => {
      office.execute = (request) => (office.syncs === 3 ? (resolve(0), new Promise(() => {})) : execute(request));
    });
    const settings = { name: "gridprop_iteration", area: at("F1:G1") };
    void workbook.addSheets(() => [{ ...plan(), names: [settings] }]);
    await closed;
    office.execute = execute;
    await expect(checkIteration(createExcelWorkbook(), office.book.state.sheets[1].id)).rejects.toThrow(
      /Long is unfinished/,
    );
  });
});
