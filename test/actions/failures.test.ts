// Every action, with Excel failing at each of its syncs in turn.
import { addTable } from "../../src/actions/add-table";
import { addModelLesson } from "../../src/actions/background-model";
import { addExercise } from "../../src/actions/exercise";
import { checkIteration, generate } from "../../src/actions/iteration";
import { redraw, reset, runIterations, saveRun, stepSheet } from "../../src/actions/macro";
import { addPredictions, loadModel, saveModel } from "../../src/actions/model";
import { overview } from "../../src/actions/overview";
import { repair } from "../../src/actions/repair";
import { selectBlock } from "../../src/actions/select-block";
import { addGradientCheck, explainSelection } from "../../src/actions/tutor";
import { addWhatIf } from "../../src/actions/what-if";
import { UserError } from "../../src/core/errors";
import { valuesOf } from "../../src/data/detect/grid-values";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { localRunner } from "../../src/workers/runner";
import { createExcel } from "../support/hosts";
import { NEW_ROWS, trained, trainingRows } from "../support/models";
import { gridOf, handle } from "../support/sheets";

let result;
beforeAll(async () => (result = await trained("binary")));

const recipe = preset("mazur");
async function onSheet(host) {
  const [id] = await generate(host.workbook, { recipe });
  await stepSheet(host.workbook);
  return handle(host, id);
}

/** Each sets a workbook up, and gives the action, which the pane's "Try again" would call a second time. */
const ACTIONS = {
  generate:
    ({ workbook }) =>
    () =>
      generate(workbook, { recipe, chain: 2 }),
  check: async (host) => (await onSheet(host), () => checkIteration(host.workbook)),
  overview: async (host) => (
    await onSheet(host),
    async () => overview(host.workbook, await host.workbook.listSheets())
  ),
  step: async (host) => (await onSheet(host), () => stepSheet(host.workbook)),
  "starting a run": async (host) => (await onSheet(host), () => runIterations(host.workbook, localRunner, 5)),
  async "saving a run"(host) {
    await onSheet(host);
    const finished = await runIterations(host.workbook, localRunner, 5);
    return () => saveRun(host.workbook, finished);
  },
  reset: async (host) => (await onSheet(host), () => reset(host.workbook)),
  "new random weights": async (host) => (await onSheet(host), () => redraw(host.workbook, 5)),
  async repair(host) {
    const sheet = await onSheet(host);
    await sheet.fill("output", () => 0.5);
    return () => repair(host.workbook, sheet.id, "output");
  },
  async "walking and explaining"(host) {
    const { id } = await onSheet(host);
    return async () => (await selectBlock(host.workbook, id, "W_h_new"), explainSelection(host.workbook));
  },
  async "a gradient check"(host) {
    const { id } = await onSheet(host);
    return () => addGradientCheck(host.workbook, id, { layer: 0, unit: 1, from: 1 });
  },
  "an exercise":
    ({ workbook }) =>
    () =>
      addExercise(workbook, buildLesson({ recipe }), { mode: "practice", tolerance: 0, seed: 1 }),
  "a table of marks or samples":
    ({ workbook }) =>
    () =>
      addTable(workbook, "Marks", NEW_ROWS),
  "reading a table":
    ({ workbook }) =>
    () =>
      workbook.readTable({ kind: "sheet", name: "Mine" }),
  "saving a model":
    ({ workbook }) =>
    () =>
      saveModel(workbook, result),
  async "loading a model"({ workbook }) {
    const id = await saveModel(workbook, result);
    return () => loadModel(workbook, id);
  },
  async predict({ workbook }) {
    const id = await saveModel(workbook, result);
    return () => addPredictions(workbook, id, gridOf(NEW_ROWS));
  },
  async "what if"({ workbook }) {
    const id = await saveModel(workbook, result);
    return () => addWhatIf(workbook, id);
  },
  async "a model's lesson"({ workbook }) {
    const id = await saveModel(workbook, result);
    return () => addModelLesson(workbook, localRunner, { modelId: id, grid: gridOf(trainingRows("binary", 8)) });
  },
};

async function contents({ workbook, user }) {
  const sheets = {};
  for (const name of user.sheetNames().slice(1))
    sheets[name] = valuesOf(await workbook.readTable({ kind: "sheet", name }));
  return sheets;
}

async function prepared(setUp) {
  const host = await createExcel();
  host.user.addSheet("Mine", [
    ["my", "cells"],
    [1, 2],
  ]);
  const act = await setUp(host);
  const before = await contents(host);
  host.office.resetCounts();
  return { host, act, before };
}

test.each(Object.entries(ACTIONS))(
  "%s is whole or undone after a failure at any sync, and works on a retry",
  async (name, setUp) => {
    const { host, act, before } = await prepared(setUp);
    const { state, charts } = host.office.undoList.now();
    await act();
    const { syncs } = host.office;
    const after = await contents(host);
    let refusals = 0;
    for (let sync = 1; sync <= syncs; sync++) {
      for (const partway of [0, 0.5, 1]) {
        [host.office.book.state, host.office.charts] = [state, [...charts]];
        host.office.failAtSync(sync, { partway });
        // Only the sync of charts and page set-up, and the two for named functions, may fail without failing the action.
        const failure = await act().then(
          () => undefined,
          (error) => error,
        );
        host.office.resetCounts();
        if (failure) {
          refusals++;
          expect(failure).toBeInstanceOf(UserError);
          expect(await contents(host)).toEqual(before);
          await act();
        }
        expect(await contents(host)).toEqual(after);
      }
    }
    expect(refusals).toBeGreaterThanOrEqual(3 * (syncs - (name === "saving a model" ? 3 : 1)));
  },
);

test.each([
  ["editingCell", /finish|editing/i],
  ["workbookProtected", /protected/i],
])("with %s, generating says why and adds nothing", async (state, message) => {
  const { workbook, office, user } = await createExcel();
  office[state] = true;
  await expect(generate(workbook, {})).rejects.toThrow(message);
  expect(user.sheetNames()).toHaveLength(1);
});

test("under manual calculation, Step takes fresh values, a chain passes the check, and the mode is left alone", async () => {
  const losses = [];
  for (const manual of [false, true]) {
    const host = await createExcel();
    host.office.manualCalculation = manual;
    const ids = await generate(host.workbook, { recipe, chain: 3 });
    await handle(host, ids[0]).type("learning_rate", 3);
    await stepSheet(host.workbook, ids[0]);
    expect((await checkIteration(host.workbook, ids[2])).findings).toEqual([]);
    losses.push([await handle(host, ids[0]).number("loss"), host.office.manualCalculation === manual]);
  }
  expect(losses[1]).toEqual(losses[0]);
});

test("the tutorial takes at most 5 syncs to generate, and 3 to check", async () => {
  const { workbook, office } = await createExcel();
  await generate(workbook, {});
  expect(office.syncs).toBeLessThanOrEqual(5);
  office.resetCounts();
  await checkIteration(workbook);
  expect(office.syncs).toBeLessThanOrEqual(3);
});

test("looking, explaining and checking write nothing, so the user's undo list survives them", async () => {
  const host = await createExcel();
  const { workbook, office } = host;
  const { id } = await onSheet(host);
  expect(office.writes).toBeGreaterThan(0);
  office.resetCounts();
  await selectBlock(workbook, id, "W_h_new");
  await Promise.all([
    overview(workbook, await workbook.listSheets()),
    explainSelection(workbook),
    checkIteration(workbook),
    workbook.readTable({ kind: "selection" }),
  ]);
  expect(office.writes).toBe(0);
});
