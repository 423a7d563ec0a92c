import { SELF_CHECKS } from "../../src/actions/self-test/checks";
import { ScratchSheets } from "../../src/actions/self-test/scratch";
import { reportText, selfTest } from "../../src/actions/self-test/self-test";
import { excelInspector } from "../../src/hosts/excel/self-test/inspector";
import { localRunner } from "../../src/workers/runner";
import { createExcel } from "../support/hosts";

const PRIVATE = [["Patient"], ["confidential-value"]];
const checkNamed = (words) => SELF_CHECKS.find(({ title }) => title.includes(words))!;

async function start(profile = "windows") {
  const host = await createExcel({ profile });
  const sheetId = host.user.addSheet("Confidential", PRIVATE);
  const scratch = new ScratchSheets(host.workbook, excelInspector);
  const run = (options?) => selfTest(scratch, excelInspector, localRunner, { eventMilliseconds: 100, ...options });
  async function expectNoTrace(report) {
    await scratch.remove();
    expect([host.user.sheetNames(), host.office.book.state.activeId]).toEqual([["Sheet1", "Confidential"], sheetId]);
    expect(host.office.book.state.globalNames).toEqual([]);
    expect(host.user.value(sheetId, { row: 1, column: 0 })).toBe(PRIVATE[1][0]);
    expect(reportText(report)).not.toMatch(/confidential|patient/i);
  }
  return { ...host, scratch, run, expectNoTrace };
}

const statuses = ({ results }) => results.map(({ status }) => status);

/** The host silently skips the commands that `isIgnored` picks. */
const ignores = (isIgnored) => (office) => {
  const execute = office.execute.bind(office);
  office.execute = (json) => {
    const request = JSON.parse(json);
    const Actions = request.Actions.filter((action) => !isIgnored(action.Name, JSON.stringify(action.ArgumentInfo)));
    return execute(JSON.stringify({ ...request, Actions }));
  };
};
const alters = (from, to) => (office) => {
  const execute = office.execute.bind(office);
  office.execute = (json) => execute(json.replaceAll(from, to));
};
const answers = (from, to) => (office) => {
  const execute = office.execute.bind(office);
  office.execute = (json) => execute(json).replaceAll(from, to);
};

const FAULTS = [
  ["added and shown", "never shows a new sheet", ignores((name) => name === "Activate"), /Another sheet/],
  ["Text stays text", "parses marked text", alters(`"'007"`, `"007"`), /"007", and is 7/],
  ["Text stays text", "rounds to single precision", answers(String(1 / 3), String(Math.fround(1 / 3))), /A2 was/],
  ["too large", "loses a late cell", alters(",51999]", ",0]"), /J5200 was 51999/],
  ["new selection", "raises no events", (office) => (office.onEvent = () => {}), /no event/],
  ["reports an edit", "raises no events", (office) => (office.onEvent = () => {}), /no event/],
  ["spills", "has no dynamic arrays", (office) => (office.dynamicArrays = false), /no dynamic arrays/],
  ["agrees with the reference", "has another EXP", alters("EXP(", "SINH("), /finds fault with hidden_activations/],
  ["agrees with the reference", "drops an edit", ignores((_, values) => /\[\[-1\.5]]/.test(values)), /did not change/],
  ["no @", "adds an @", answers("MMULT(input", "MMULT(@input"), /reads back as .*@input/],
  ["inside a spill", "lets a spill win", ignores((_, values) => /"Arguments":\[\[\[1]]]/.test(values)), /no cell/],
  [
    "Step and Run",
    "ignores writes to a finished sheet",
    (office, { plans }) => ignores((name) => plans.size > 0 && /^(Formulas|Clear)$/.test(name))(office),
    /Step did not/,
  ],
  ["loss chart", "keeps its guessed series", ignores((name) => name === "Delete"), /Series1/],
  ["loss chart", "drops titles", ignores((name) => name === "Text"), /axis title/],
  ["landscape", "ignores page setup", ignores((name) => name === "Orientation"), /portrait/],
  ["inserted row", "leaves names behind", alters('"Insert"', '"GetEntireRow"'), /did not move/],
  ["protected sheet", "ignores protection", ignores((name) => name === "Protect"), /not refused/],
  ["prediction formulas", "has another TANH", alters("TANH(", "SINH("), /Row 2 predicts/],
  [
    "named function",
    "has an INDEX that takes only the first place",
    alters("INDEX(grid,down,across)", "INDEX(grid,1,1)"),
    /does not show/,
  ],
] as const;

test("every check has a faulty Excel below", () => {
  expect(new Set(FAULTS.map(([words]) => checkNamed(words)))).toEqual(new Set(SELF_CHECKS));
});

test.each(FAULTS)('"%s" fails on an Excel that %s', async (words, _fault, impair, message) => {
  const { office, scratch } = await start();
  impair(office, scratch);
  const bench = { ...scratch, inspector: excelInspector, runner: localRunner, eventMilliseconds: 100 };
  await expect(checkNamed(words).run(bench as never)).rejects.toThrow(message);
});

test("a sound Excel passes every check, and is left as it was", async () => {
  const { run, expectNoTrace } = await start("web");
  const report = await run();
  expect(report.results.filter(({ status }) => status !== "pass")).toEqual([]);
  expect(reportText(report)).toMatch(
    /^Gridprop [\d.]+, Excel 16.* on OfficeOnline, ExcelApi 1\.20, calculation Automatic/,
  );
  await expectNoTrace(report);
});

test("Stop ends it after the check under way", async () => {
  const { run, expectNoTrace } = await start();
  const controller = new AbortController();
  const report = await run({ signal: controller.signal, onProgress: (done) => done === 2 && controller.abort() });
  expect(statuses(report)).toEqual(SELF_CHECKS.map((_, index) => (index < 2 ? "pass" : "not run")));
  await expectNoTrace(report);
});

test("typing in a cell is no failure, and removal waits for it", async () => {
  const { run, office, scratch, expectNoTrace } = await start();
  const report = await run({ onProgress: (done) => (office.editingCell ||= done === 2) });
  expect(statuses(report)).not.toContain("fail");
  await scratch.remove(() => (office.editingCell = false));
  await expectNoTrace(report);
});

test.each([3, 4, 5, 6, 7, 8, 9, 10, 11, 12])("a failure at sync %i leaves no sheet behind", async (sync) => {
  const { run, office, expectNoTrace } = await start();
  const controller = new AbortController();
  office.failAtSync(sync, { partway: true });
  const report = await run({ signal: controller.signal, onProgress: (done) => done === 2 && controller.abort() });
  office.resetCounts();
  await expectNoTrace(report);
});

test("a message that names one of the user's sheets is left out", async () => {
  const { run, workbook, expectNoTrace } = await start();
  workbook.addSheets = () => Promise.reject(new Error("The sheets are Sheet1 and Confidential."));
  const report = await run();
  expect(report.results[0]).toMatchObject({ status: "fail", detail: expect.stringContaining("left out") });
  await expectNoTrace(report);
});

test("a sheet that Excel keeps is owned up to", async () => {
  const { office, scratch } = await start();
  await SELF_CHECKS[0].run(scratch as never);
  ignores((name) => name === "Delete")(office);
  await expect(scratch.remove()).rejects.toThrow("could not all be removed (Gridprop test)");
});
