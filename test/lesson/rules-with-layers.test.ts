import { checkIteration } from "../../src/actions/iteration";
import { reset, runIterations, saveRun, stepSheet } from "../../src/actions/macro";
import { addGradientCheck } from "../../src/actions/tutor";
import { isCarried } from "../../src/lesson/blocks/block";
import { blocksOf } from "../../src/lesson/blocks/blocks";
import { parameterBlocks } from "../../src/lesson/blocks/parameter-blocks";
import { designOf } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { carriedValues } from "../../src/lesson/training-state";
import { iterate } from "../../src/network/reference";
import { parseSpec } from "../../src/network/spec";
import { localRunner } from "../../src/workers/runner";
import { smallSpec } from "../network/stacks";
import { expectClose } from "../support/close";
import { handle, withSheet } from "../support/sheets";

const SEEDS = [3, 5, 6, 7, 9, 11];

test.each(SEEDS)("random layers and rules %i: the sheet, Step and Run follow the reference", async (seed) => {
  const spec = parseSpec(smallSpec(seed));
  const heldOut = { input: spec.input, target: spec.target };
  const request = { recipe: { ...recipeOf(spec), heldOut, scoring: "numbers" as const } };
  const lesson = buildLesson(request);
  const design = designOf(lesson);
  const names = blocksOf(design)
    .filter(isCarried)
    .map(({ name }) => name);
  let { network } = lesson;
  for (let i = 0; i < 3; i++) network = iterate(network, lesson.examples).updated;
  const expected = names.map((name) => carriedValues(design, network).get(name));

  const host = await withSheet(request);
  const { workbook, sheet } = host;
  for (let i = 0; i < 3; i++) await stepSheet(workbook);
  expectClose(await Promise.all(names.map(sheet.values)), expected, 1e-9);
  await reset(workbook);
  await saveRun(workbook, await runIterations(workbook, localRunner, 3));
  expectClose(await Promise.all(names.map(sheet.values)), expected, 1e-9);
  expect((await checkIteration(workbook)).blocks.filter(({ status }) => status !== "right")).toEqual([]);

  const [{ name, layer }] = parameterBlocks(design);
  const gradient = handle(host, await addGradientCheck(workbook, sheet.id, { block: name, layer, unit: 0, from: 0 }));
  expect(await gradient.number("verdict")).toMatch(/^They agree|too near 0/);
});
