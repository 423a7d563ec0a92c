// The steps of docs/excel-checklist.md that a program can take. Each uses the pane's own actions, on sheets of its own.
import { type Cell, cellAddress, type CellValue, singleCell } from "../../core/cells";
import { UserError } from "../../core/errors";
import { build } from "../../core/matrix";
import type { Constant, SheetPlan } from "../../core/sheet/plan";
import { cellIn, requireArea, requireNumbers } from "../../core/sheet/reading";
import { valuesOf } from "../../data/detect/grid-values";
import { readTable } from "../../data/detect/table";
import { SAMPLES } from "../../data/samples";
import type { Inspector } from "../../hosts/application";
import type { Workbook } from "../../hosts/workbook";
import { preset } from "../../lesson/presets/presets";
import type { TreesMember } from "../../model/model";
import type { ModelResult } from "../../model/train";
import { withFunctions } from "../../sheets/model/model-functions";
import { modelPlan } from "../../sheets/model/model-sheet";
import { freeSheetName } from "../../sheets/sheet-names";
import type { Runner } from "../../workers/runner";
import { addTable } from "../add-table";
import { addToTable } from "../add-to-table";
import type { ModelUse } from "../background-model";
import { checkIteration, generate } from "../iteration";
import { reset, runIterations, saveRun, stepSheet } from "../macro";
import { addPredictions, saveModel } from "../model";
import { pause } from "./scratch";

const SHEET_NAME = "Gridprop test";

/** Trees ask the most of Excel's arrays, and a search on so few rows might keep none. */
const TWO_TREES: TreesMember = {
  ...{ share: 0.5, depth: 2, outputs: 1, categoryScores: [] },
  features: [0, 1, 1, 0],
  thresholds: [-0.31, 0.27, 0.43, 0.59],
  leaves: [-0.8, 0.1, 0.3, 0.9, -0.2, 0.4, 0.6, 1.1],
};

export interface TestBench {
  workbook: Workbook;
  inspector: Inspector;
  runner: Runner;
  plans: ReadonlyMap<string, SheetPlan>;
  /** How long Excel is given to report an event. */
  eventMilliseconds: number;
}

export interface SelfCheck {
  title: string;
  /** It is skipped unless this one passed. */
  needs?: SelfCheck;
  run(bench: TestBench): Promise<void>;
}

/** A check's assertion failed. The message has only fixed words and the test's own values, so it is safe to share. */
export class UnexpectedResult extends Error {}

/** This Excel lacks something that Gridprop can do without. */
export class Unavailable extends Error {}

function expect(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new UnexpectedResult(otherwise);
}

async function addTutorial({ workbook }: TestBench): Promise<string> {
  const [id] = await generate(workbook, { recipe: { ...preset("tutorial"), sheetName: SHEET_NAME } });
  return id;
}

async function cellOf({ workbook }: TestBench, sheetId: string, block: string, row = 0): Promise<Cell> {
  return cellIn(requireArea(await workbook.readSheet(sheetId, { blocks: () => false }), block), row, 0);
}

async function numberIn({ workbook }: TestBench, sheetId: string, block: string): Promise<number> {
  return requireNumbers(await workbook.readSheet(sheetId), block)[0][0];
}

async function expectRight({ workbook }: TestBench, sheetId: string): Promise<void> {
  const wrong = (await checkIteration(workbook, sheetId)).blocks.find(({ status }) => status !== "right");
  expect(!wrong, `The check finds fault with ${wrong?.block}.`);
}

async function readCells(
  { workbook }: TestBench,
  sheetId: string,
  rows: number,
  columns: number,
): Promise<CellValue[][]> {
  const area = { row: 0, column: 0, rows, columns };
  return valuesOf(await workbook.readTable({ kind: "selection", at: { sheetId, area } }));
}

async function expectRoundTrip(bench: TestBench, values: Constant[][]): Promise<void> {
  const id = await addTable(bench.workbook, SHEET_NAME, values);
  const read = await readCells(bench, id, values.length, values[0].length);
  values.forEach((entries, row) =>
    entries.forEach((value, column) => {
      const found = read[row]?.[column];
      // Excel keeps 15 significant digits of what is entered.
      const isSame = typeof value === "number" ? isClose(found, value, 1e-14) : found === value;
      expect(isSame, `${cellAddress({ row, column })} was ${JSON.stringify(value)}, and is ${JSON.stringify(found)}.`);
    }),
  );
}

function isClose(found: unknown, wanted: number, share: number): boolean {
  return typeof found === "number" && Math.abs(found - wanted) <= share * Math.abs(wanted);
}

async function trainOnRents({ workbook, runner }: TestBench): Promise<{ grid: ModelUse["grid"]; result: ModelResult }> {
  const values = SAMPLES.rents.values().slice(0, 61) as Constant[][];
  const area = { row: 0, column: 0, rows: values.length, columns: values[0].length };
  const sheetId = await addTable(workbook, SHEET_NAME, values);
  const grid = await workbook.readTable({ kind: "selection", at: { sheetId, area } });
  const settings = { hidden: [{ units: 3, activation: "tanh" } as const], epochs: 20 };
  const job = { table: readTable(grid), target: area.columns - 1, seed: 1, settings };
  return { grid, result: await runner.run("model", job) };
}

async function expectCharts({ inspector, plans }: TestBench, sheetId: string): Promise<void> {
  const planned = plans.get(sheetId)?.charts ?? [];
  const charts = await inspector.charts(sheetId);
  expect(charts.length === planned.length, `It has ${charts.length} charts, not ${planned.length}.`);
  planned.forEach(({ title, series, xTitle, yTitle }, index) => {
    const names = charts[index].series.join(", ");
    expect(names === series.map(({ name }) => name).join(", "), `The series of "${title}" are: ${names}.`);
    const isTitled = [xTitle, yTitle].every((text, axis) => !text || charts[index].axisTitles[axis] === text);
    expect(isTitled, `"${title}" lacks an axis title.`);
  });
}

/** Fails unless `cause` makes Excel raise the event. `listen` returns a function that unsubscribes. */
async function expectEvent(
  { eventMilliseconds }: TestBench,
  listen: (heard: () => void) => () => void,
  cause: () => Promise<void>,
): Promise<void> {
  // Late events from making the sheet must not count.
  await pause(eventMilliseconds / 10);
  let wasHeard = false;
  const stop = listen(() => (wasHeard = true));
  try {
    await cause();
    for (let waits = 0; !wasHeard && waits < 50; waits++) await pause(eventMilliseconds / 50);
    expect(wasHeard, "Excel raised no event.");
  } finally {
    stop();
  }
}

const adding: SelfCheck = {
  title: "A new sheet is added and shown",
  async run({ workbook }) {
    const id = await addTable(workbook, SHEET_NAME, [["x"], [1]]);
    const active = (await workbook.listSheets()).find((sheet) => sheet.active);
    expect(active?.id === id, "Another sheet is in front.");
  },
};

const spilling: SelfCheck = {
  title: "An array formula spills",
  needs: adding,
  async run(bench) {
    const id = await addTable(bench.workbook, SHEET_NAME, [
      ["x", "y"],
      [null, null],
      [3, 4],
    ]);
    await bench.inspector.type(id, { row: 1, column: 0 }, "={1,2}");
    const [, [, neighbour]] = await readCells(bench, id, 3, 2);
    expect(
      neighbour === 2,
      "This Excel has no dynamic arrays. Gridprop needs Microsoft 365, Excel 2021 or later, or Excel on the web.",
    );
  },
};

const calculating: SelfCheck = {
  title: "The tutorial sheet agrees with the reference, before and after a weight is changed",
  needs: spilling,
  async run(bench) {
    const id = await addTutorial(bench);
    await expectRight(bench, id);
    const before = await numberIn(bench, id, "loss");
    await bench.inspector.type(id, await cellOf(bench, id, "W_h"), -1.5);
    expect((await numberIn(bench, id, "loss")) !== before, "The loss did not change.");
    await expectRight(bench, id);
  },
};

export const SELF_CHECKS: readonly SelfCheck[] = [
  adding,
  {
    title: "Text stays text, and numbers keep their digits",
    needs: adding,
    run: (bench) =>
      expectRoundTrip(bench, [
        ["=1+1", "1/2", "007", "'quoted", "TRUE", "-x", "größe 数"],
        [1 / 3, -1234567.891, 1e-300, 1e300, 1.5, 0, true],
      ]),
  },
  {
    title: "A table too large for one request is written and read whole",
    needs: adding,
    run: (bench) =>
      expectRoundTrip(
        bench,
        build(5200, 10, (row, column) => 10 * row + column),
      ),
  },
  {
    title: "Excel reports a new selection",
    needs: adding,
    async run(bench) {
      const { workbook } = bench;
      const sheetId = await addTable(workbook, SHEET_NAME, [["x"], [1]]);
      const area = singleCell({ row: 2, column: 1 });
      await expectEvent(
        bench,
        (heard) => workbook.onSelectionChange(heard),
        () => workbook.select({ sheetId, area }),
      );
      const now = await workbook.selection();
      expect(now.sheetId === sheetId && cellAddress(now.area) === cellAddress(area), "Another cell is selected.");
    },
  },
  {
    title: "Excel reports an edit",
    needs: adding,
    async run(bench) {
      const id = await addTable(bench.workbook, SHEET_NAME, [["x"], [1]]);
      await expectEvent(
        bench,
        (heard) => bench.workbook.onChange(({ sheetId, kind }) => sheetId === id && kind === "edited" && heard()),
        () => bench.inspector.type(id, { row: 1, column: 0 }, 2),
      );
    },
  },
  spilling,
  calculating,
  {
    title: "Formulas read back as they were written, with no @",
    needs: spilling,
    async run(bench) {
      const id = await addTutorial(bench);
      const sheet = await bench.workbook.readSheet(id, { wholeSheet: true });
      for (const { area, content } of bench.plans.get(id)?.regions ?? []) {
        if (!content || !("arrayFormula" in content)) continue;
        const found = sheet.formula(area);
        expect(found === content.arrayFormula, `${content.arrayFormula} reads back as ${found}.`);
      }
    },
  },
  {
    title: "A value typed inside a spill is found",
    needs: calculating,
    async run(bench) {
      const id = await addTutorial(bench);
      const cell = await cellOf(bench, id, "delta_output", 1);
      await bench.inspector.type(id, cell, 1);
      const cells = (await checkIteration(bench.workbook, id)).findings.map(
        (found) => found.cell && cellAddress(found.cell),
      );
      expect(
        cells.join() === cellAddress(cell),
        `The check names ${cells.join() || "no cell"}, not ${cellAddress(cell)}.`,
      );
    },
  },
  {
    title: "Step and Run lower the loss, and Reset brings it back",
    needs: calculating,
    async run(bench) {
      const { workbook, runner } = bench;
      const sheetId = await addTutorial(bench);
      const loss = (): Promise<number> => numberIn(bench, sheetId, "loss");
      const first = await loss();
      await stepSheet(workbook, sheetId);
      const stepped = await loss();
      expect(stepped < first, "Step did not lower the loss.");
      await saveRun(workbook, await runIterations(workbook, runner, 100, { sheetId }));
      expect((await loss()) < stepped, "Run did not lower the loss.");
      await expectRight(bench, sheetId);
      await reset(workbook, sheetId);
      expect(isClose(await loss(), first, 1e-12), "Reset did not bring back the first loss.");
    },
  },
  {
    title: "The loss chart has its series and its axis titles",
    needs: spilling,
    run: async (bench) => expectCharts(bench, await addTutorial(bench)),
  },
  {
    title: "The sheet is set to print in landscape",
    needs: spilling,
    run: async (bench) => expect(await bench.inspector.isLandscape(await addTutorial(bench)), "It is in portrait."),
  },
  {
    title: "The check passes after a rename and an inserted row",
    needs: calculating,
    async run(bench) {
      const id = await addTutorial(bench);
      const { row } = await cellOf(bench, id, "output");
      const taken = (await bench.workbook.listSheets()).map(({ name }) => name);
      await bench.inspector.rename(id, freeSheetName("Gridprop's test", taken));
      await bench.inspector.insertRow(id, 1);
      expect((await cellOf(bench, id, "output")).row === row + 1, "The blocks' names did not move down.");
      await expectRight(bench, id);
    },
  },
  {
    title: "Step on a protected sheet says why it can't",
    needs: calculating,
    async run(bench) {
      const id = await addTutorial(bench);
      await bench.inspector.protect(id);
      const refusal = await stepSheet(bench.workbook, id).catch((error: unknown) => error);
      if (refusal instanceof UserError && refusal.message.includes("protected")) return;
      throw refusal ?? new UnexpectedResult("Step was not refused.");
    },
  },
  {
    title: "A model is trained and saved, and its prediction formulas agree with it",
    needs: spilling,
    async run(bench) {
      const { workbook } = bench;
      const { grid, result } = await trainOnRents(bench);
      const [{ rows, columns }, known] = [grid, new Set(bench.plans.keys())];
      const modelId = await saveModel(workbook, result);
      const made = await addPredictions(workbook, modelId, grid);
      const cells = await readCells(bench, made.sheetId, rows, columns + 1);
      for (let row = 1; row < rows; row++) {
        const [found, wanted] = [cells[row]?.[columns], Number(made.predictions.prediction(row - 1))];
        expect(isClose(found, wanted, 1e-9), `Row ${row + 1} predicts ${JSON.stringify(found)}, not ${wanted}.`);
      }
      for (const id of bench.plans.keys()) if (!known.has(id)) await expectCharts(bench, id);
    },
  },
  {
    title: "A model's named function scores an Excel table, and is taken out of it again",
    needs: spilling,
    async run(bench) {
      const { workbook, inspector, runner } = bench;
      if (!(await workbook.defineFunctions([]))) throw new Unavailable("This Excel has no LAMBDA.");
      const { grid, result } = await trainOnRents(bench);
      const { sheetId, rows, columns } = grid;
      const networks = result.model.networks.map((network) => ({ ...network, share: 0.5 }));
      const model = { ...result.model, networks, trees: TWO_TREES };
      const defined = await workbook.listNames();
      const [modelId] = await workbook.addSheets((taken) => [
        withFunctions(modelPlan(model, freeSheetName(SHEET_NAME, taken)), model, defined),
      ]);
      await inspector.makeTable(sheetId, { ...grid.origin, rows, columns });
      const { isDoubtful, grows, remove } = await addToTable(workbook, runner, { modelId, grid });
      expect(grows, "The column was put beside the table, not in it.");
      expect(!isDoubtful, "The column does not show the model's predictions.");
      await remove();
      const width = (await workbook.readTable({ kind: "selection", at: { sheetId, area: singleCell(grid.origin) } }))
        .columns;
      expect(width === columns, `The table is left with ${width} columns, not ${columns}.`);
    },
  },
];
