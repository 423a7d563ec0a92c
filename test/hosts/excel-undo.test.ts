// Ctrl+Z, from ExcelApi 1.20, and edits that arrive while the add-in is writing.
import fc from "fast-check";
import { checkIteration, generate } from "../../src/actions/iteration";
import { reset, runIterations, saveRun, stepSheet } from "../../src/actions/macro";
import { hasCode, UserError } from "../../src/core/errors";
import type { SheetEdit } from "../../src/core/sheet/plan";
import { localRunner } from "../../src/workers/runner";
import { createExcel } from "../support/hosts";
import { handle } from "../support/sheets";
import { at, block, IDENTITY, lesson } from "./sample-plan";

test.each(["windows", "mac", "web"] as const)("on %s each action is one step above the user's own", async (profile) => {
  const host = await createExcel({ profile });
  const { workbook, office, user } = host;
  user.type("first", at("A1"), "mine");
  const [id] = await generate(workbook, { chain: 2 });
  await stepSheet(workbook, id);
  await stepSheet(workbook, id);
  await reset(workbook);
  for (const iteration of [2, 1, 0]) {
    office.undo();
    expect([await handle(host, id).number("iteration"), (await checkIteration(workbook, id)).findings]).toEqual([
      iteration,
      [],
    ]);
  }
  office.undo();
  expect([user.sheetNames(), user.value("first", at("A1"))]).toEqual([["Sheet1"], "mine"]);
  office.undo();
  expect(user.value("first", at("A1"))).toBeNull();
});

test("before ExcelApi 1.20 a write empties the list", async () => {
  const { workbook, office, user } = await createExcel();
  user.type("first", at("A1"), "mine");
  expect(office.undoList.length).toBe(1);
  await generate(workbook, {});
  expect(office.undo()).toBe(false);
});

test("where Excel refuses to merge steps, the work is done unmerged, and each step leaves a sound sheet or none", async () => {
  const { workbook, office, user } = await createExcel({ profile: "windows" });
  office.refusesUndoGroups = true;
  const [id] = await generate(workbook, {});
  expect(office.undoList.length).toBeGreaterThan(1);
  while (office.undo() && user.sheetNames().length > 1)
    expect((await checkIteration(workbook, id)).findings).toEqual([]);
  expect(user.sheetNames()).toEqual(["Sheet1"]);
});

async function start() {
  const host = await createExcel({ profile: "web" });
  const [id] = await host.workbook.addSheets(() => [lesson()]);
  const since = await host.workbook.readSheet(id);
  const writes = [{ name: "answer", rows: 2, columns: 2, content: { values: [[7]] } }, IDENTITY];
  const write = () => host.workbook.writeBlocks(id, writes, { unchanged: { since, blocks: ["W_h", "input"] } });
  const read = async (name: string) => block(await host.workbook.readSheet(id), name).flat();
  return { ...host, id, write, read };
}

test("Undo can't reach the half of a write that failed, nor a sheet that failed", async () => {
  const { workbook, office, user, write, read } = await start();
  office.failAtSync(3, { partway: 0.6 });
  await write();
  // One step is the second try. The other is the first, with its rollback.
  for (let step = 0; step < 2; step++) {
    office.undo();
    expect([await read("answer"), await read("W_h")]).toEqual([
      [null, null, null, null],
      [0.5, -1, 2, 0.25],
    ]);
  }
  office.refusedCommands = /^Calculate$/;
  await expect(workbook.addSheets(() => [lesson("B")])).rejects.toThrow();
  office.undo();
  expect(user.sheetNames()).not.toContain("B");
});

test("a write that Excel refuses to merge is made unmerged", async () => {
  const { office, write, read } = await start();
  office.refusesUndoGroups = true;
  await write();
  expect(await read("W_h")).toEqual([1, 0, 0, 1]);
});

test("where a merged run can't add a sheet, sheets are added unmerged, and writes are still one step each", async () => {
  const { workbook, office, user } = await createExcel({ profile: "web" });
  office.failsWhenMerged = /^Add$/;
  const [id] = await generate(workbook, {});
  expect([user.sheetNames().length, (await checkIteration(workbook, id)).findings]).toEqual([2, []]);
  // A second failure would delete its sheet, and so empty the list.
  const steps = office.undoList.length;
  await generate(workbook, {});
  expect(office.undoList.length).toBeGreaterThan(steps);
  office.failsWhenMerged = /^Calculate$/;
  await stepSheet(workbook, id);
  expect((await checkIteration(workbook, id)).findings).toEqual([]);
});

test("a failure that is not the merging's fault leaves later runs merged", async () => {
  const { workbook, office } = await createExcel({ profile: "web" });
  office.refusedCommands = /^Formulas$/;
  await expect(generate(workbook, {})).rejects.toThrow(/GeneralException/);
  office.refusedCommands = undefined;
  await generate(workbook, {});
  expect(office.undoList.length).toBe(1);
});

describe("editSheet", () => {
  const EDITS: SheetEdit[] = [
    { kind: "write", area: at("B6:C7"), content: { values: [[1, "x"]] } },
    { kind: "name", name: "total", area: at("B10") },
    { kind: "name", name: "fresh", area: at("B11") },
    { kind: "write", area: at("H3:H16"), content: { arrayFormula: "=W_h" } },
  ];
  const INSERT: SheetEdit = { kind: "insert", axis: "row", span: { first: 1, count: 2 } };

  async function editing(profile: "web" | "minimum") {
    const { workbook, office } = await createExcel({ profile });
    const [id] = await workbook.addSheets(() => [lesson()]);
    const contents = () => {
      const { constants, formulas, names } = office.book.sheet(id);
      const cells = {};
      constants.forEach((value, row, column) => (cells[`${row} ${column}`] = value));
      formulas.forEach(({ text }, row, column) => (cells[`${row} ${column}`] = { text }));
      return { cells, names: Object.fromEntries(names.map(({ name, area }) => [name, area])) };
    };
    return { office, contents, edit: (edits: SheetEdit[]) => workbook.editSheet(id, edits) };
  }

  test.each(["blank", "value"] as const)(
    "puts cells and names back wherever it fails (spills read as %s)",
    async (spilled) => {
      const { office, contents, edit } = await editing("minimum");
      office.spilledFormulas = spilled;
      const [before, { state }] = [contents(), office.book];
      office.resetCounts();
      await edit(EDITS);
      const { syncs } = office;
      for (let partway = 0; partway <= 1; partway += 1 / 16) {
        office.book.state = state;
        office.failAtSync(syncs, { partway });
        await expect(edit(EDITS)).rejects.toThrow(/Try again|then try again/);
        expect(contents()).toEqual(before);
      }
    },
  );

  test.each([
    [{ refusesUndoGroups: true }, [...EDITS, INSERT]],
    [{ failsWhenMerged: /^Insert$/ }, [...EDITS, INSERT]],
    [{ failsWhenMerged: /^Calculate$/ }, EDITS],
  ])("under %o makes each edit once", async (refusal, edits) => {
    const willing = await editing("web");
    await willing.edit(edits);
    const refusing = await editing("web");
    Object.assign(refusing.office, refusal);
    await refusing.edit(edits);
    expect(refusing.contents()).toEqual(willing.contents());
  });

  test("never inserts twice: it says that cells have moved, and the next try is unmerged", async () => {
    const { office, contents, edit } = await editing("web");
    office.failsWhenMerged = /^Calculate$/;
    await expect(edit([INSERT])).rejects.toThrow(/already moved/);
    expect(contents().names.input).toEqual(at("B5:C6"));
    await edit([INSERT]);
    expect(contents().names.input).toEqual(at("B7:C8"));
  });
});

test("Undo is reported as a change", async () => {
  const { workbook, office, id, write } = await start();
  await write();
  const listener = jest.fn();
  workbook.onChange(listener);
  await workbook.listSheets();
  office.undo();
  await workbook.listSheets();
  expect(listener).toHaveBeenCalledWith({ sheetId: id, kind: "edited" });
});

describe.each([1, 2, 3])("a co-author's edit just before sync %d of a guarded write", (sync) => {
  test.each([
    ["9", 9],
    ["=4+4", 8],
    ["oops", "oops"],
    ["", null],
  ])("is kept when it is %j, and nothing of ours stays", async (typed, value) => {
    const { office, coauthor, id, write, read } = await start();
    office.beforeSync(sync, () => coauthor.type(id, at("F3"), typed));
    const failure = await write().catch((error) => error);
    expect([hasCode(failure, "sheet-edited"), failure.message]).toEqual([true, expect.stringMatching(/^F3 in W_h/)]);
    expect([await read("W_h"), await read("answer")]).toEqual([
      [0.5, value, 2, 0.25],
      [null, null, null, null],
    ]);
    expect(coauthor.formula(id, at("F3"))).toBe(typed.startsWith("=") ? typed : undefined);
  });

  test("is no obstacle when it is outside the blocks", async () => {
    const { office, coauthor, id, write, read } = await start();
    office.beforeSync(sync, () => coauthor.type(id, at("M1"), "note"));
    await write();
    expect([await read("W_h"), coauthor.value(id, at("M1"))]).toEqual([[1, 0, 0, 1], "note"]);
  });

  test("loses no weight when it inserts a row above them", async () => {
    const { office, coauthor, id, write, read } = await start();
    office.beforeSync(sync, () => coauthor.insertRows(id, 1, 1));
    const written = await write().then(
      () => true,
      () => false,
    );
    expect(await read("W_h")).toEqual(written ? [1, 0, 0, 1] : [0.5, -1, 2, 0.25]);
  });
});

test("an edit to a block that the write only rests on stops it", async () => {
  const { coauthor, id, write, read } = await start();
  coauthor.type(id, at("B3"), "5");
  await expect(write()).rejects.toThrow(/B3 in input/);
  expect(await read("W_h")).toEqual([0.5, -1, 2, 0.25]);
});

test.each([
  ["Step", (workbook) => stepSheet(workbook)],
  ["Run", async (workbook) => saveRun(workbook, await runIterations(workbook, localRunner, 3))],
])("a co-author's new weight is never lost to %s, whenever it arrives", async (_name, act) => {
  const host = await createExcel({ profile: "web" });
  const { workbook, office, coauthor } = host;
  const [id] = await generate(workbook, {});
  const [weight, untrained] = [await handle(host, id).area("W_h"), office.book.state];
  office.resetCounts();
  await act(workbook);
  const { syncs } = office;
  // Either the action starts from the new weight, or it leaves it there and writes nothing.
  office.book.state = untrained;
  coauthor.type(id, weight, "9");
  await act(workbook);
  const trainedFromIt = coauthor.value(id, weight);
  for (let sync = 1; sync <= syncs; sync++) {
    office.book.state = untrained;
    office.beforeSync(sync, () => coauthor.type(id, weight, "9"));
    const failure = await act(workbook).catch((error) => error);
    expect([sync, coauthor.value(id, weight)]).toEqual([sync, failure ? 9 : trainedFromIt]);
    if (failure)
      expect([failure.message, await handle(host, id).number("iteration")]).toEqual([
        expect.stringMatching(/edit is kept/),
        0,
      ]);
  }
});

test("whatever fails, and however far Undo goes, every sheet that is left passes the check", async () => {
  const failure = fc.option(
    fc.record({ sync: fc.integer({ min: 1, max: 5 }), partway: fc.double({ min: 0, max: 1, noNaN: true }) }),
  );
  const move = fc.record({ action: fc.constantFrom("generate", "step", "reset", "undo", "undo"), failure });
  const session = fc.asyncProperty(
    fc.array(move, { minLength: 6, maxLength: 10 }),
    fc.boolean(),
    async (moves, unmerged) => {
      const { workbook, office } = await createExcel({ profile: "web" });
      office.refusesUndoGroups = unmerged;
      await generate(workbook, {});
      const actions = {
        generate: () => generate(workbook, {}),
        step: () => stepSheet(workbook),
        reset: () => reset(workbook),
        undo: async () => office.undo(),
      };
      for (const { action, failure } of moves) {
        if (failure) office.failAtSync(failure.sync, failure);
        await actions[action]().catch((error) => expect(error).toBeInstanceOf(UserError));
        office.resetCounts();
        for (const { id } of office.book.state.sheets.slice(1))
          expect((await checkIteration(workbook, id)).findings).toEqual([]);
      }
    },
  );
  await fc.assert(session, { numRuns: 5, seed: 1 });
});
