import { check, exercise } from "../../src";
import { addExercise } from "../../src/actions/exercise";
import { checkIteration, summaryOf } from "../../src/actions/iteration";
import { hintsFor } from "../../src/actions/tutor";
import { columnLetters } from "../../src/core/cells";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { variantsOf } from "../../src/lesson/exercise/variant";
import { givenValues } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { markSheet } from "../../src/marking/mark";
import { iterationPlan } from "../../src/sheets/iteration/layout";
import { createEmbedded } from "../support/hosts";
import { blockValues, handle } from "../support/sheets";
import { handIn, marksOf } from "../support/students";
import { each, keyOf, rounded, typingInto, workThrough } from "./hand-worker";

const RELU = {
  input: [[0.3, 1.2]],
  target: [[0.7]],
  layers: [
    {
      activation: "relu",
      weights: [
        [0.5, 1],
        [2, -1],
        [0.25, 1],
      ],
    },
    { activation: "linear", weights: [[1, 2, 3]] },
  ],
  learningRate: 0.03,
};

test.each([
  ["ReLU", recipeOf(RELU)],
  ...["tutorial", "mazur", "xor", "perceptron"].map((name) => [name, preset(name)]),
])("whole-number variants of %s are distinct and small, and every step matters", (_, recipe) => {
  const options = { mode: "assessed", numbers: "whole", tolerance: 0.001, seed: 3 } as const;
  const variants = variantsOf(buildLesson({ recipe }), new Array(12).fill(""), options);
  const key = keyOf(variants);
  expect(new Set(variants.map(({ lesson }) => JSON.stringify(lesson.network.layers))).size).toBe(12);
  for (const { lesson } of variants) {
    const givens = givenValues(lesson);
    expect([0.1, 0.2, 0.5]).toContain(lesson.network.learningRate);
    givens.delete("learning_rate");
    expect([...givens.values()].flat(2).filter((value) => !Number.isInteger(value) || Math.abs(value) > 50)).toEqual(
      [],
    );
    for (const [block, values] of Object.entries(workThrough(lesson))) {
      const old = givens.get(block.replace(/_new$/, ""));
      const work = each(values, (value, i, j) => Math.abs(value - (old?.[i][j] ?? 0)));
      expect(Math.max(...work.flat())).toBeGreaterThan(0.004);
    }
    const lost = (write) => markSheet(typingInto(lesson)(workThrough(lesson, write)), key).mistakes;
    expect(lost(rounded(3))).toEqual([]);
    const slip = (block, values) =>
      rounded(3)(block, block === "w_output" ? each(values, (x, i, j) => x + Number(i + j === 0)) : values);
    expect(lost(slip)).toEqual([expect.stringMatching(/^w_output/)]);
  }
});

test("a spec's numbers are kept on request, and replacing them is said", async () => {
  const kept = await exercise({ spec: RELU, count: 2, keepNumbers: true });
  const workbook = openXlsx(await kept.files[1].make(), "x.xlsx");
  const [{ id }] = await workbook.listSheets();
  expect([await blockValues(workbook, id, "W_o"), await blockValues(workbook, id, "learning_rate")]).toEqual([
    [[1, 2, 3]],
    [[0.03]],
  ]);
  expect(kept.notes).toEqual([]);
  expect((await exercise({ spec: RELU, count: 2 })).notes).toMatchObject([{ option: "keepNumbers" }]);
  await expect(exercise({ count: 1, keepNumbers: true, wholeNumbers: true })).rejects.toThrow("cannot be used with");
});

test("the key has a solution for each variant, which the check passes, and a question states its conventions", async () => {
  const { key, files } = await exercise({ preset: "mazur", count: 3, wholeNumbers: true });
  const { ok, sheets } = await check(await key.make());
  expect(ok).toBe(true);
  expect(sheets.map(({ summary }) => summary)).toEqual(new Array(3).fill("13 of 13 blocks right."));
  const workbook = openXlsx(await files[2].make(), "x.xlsx");
  const sheet = await workbook.readSheet(undefined, { wholeSheet: true });
  const words = [2, 3, 4].map((row) => sheet.value({ row, column: 0 })).join(" ");
  expect(words).toMatch(/Name: _+.*target − output, and each step is added.*half the squared error, summed/);
});

test.each(["tutorial", "momentum"])("a question on %s is one page", (name) => {
  const [{ lesson }] = variantsOf(buildLesson({ recipe: preset(name) }), [""], {
    mode: "assessed",
    tolerance: 0,
    seed: 1,
  });
  const { pageBreaks, print } = iterationPlan(lesson, "Exercise");
  // Only a page that runs over to the right has a scale.
  expect([pageBreaks, print.scale]).toEqual([[], undefined]);
});

test("a stop gets in while a key is being made", async () => {
  const { key } = await exercise({ preset: "tutorial", keepNumbers: true, count: 300 });
  await expect(key.make(AbortSignal.timeout(1))).rejects.toMatchObject({ name: "TimeoutError" });
});

test("a forward-only exercise has no backward pass, and is marked", async () => {
  const { key, files } = await exercise({ preset: "mazur", count: 1, blank: ["forward"] });
  const [{ names }] = await openXlsx(await files[0].make(), "x.xlsx").listSheets();
  expect(names.filter((name) => /^(error|slope|delta|loss)|_new$/.test(name))).toEqual([]);
  const answers = {
    hidden_input: "=MMULT(input,TRANSPOSE(W_h))+TRANSPOSE(b_h)",
    hidden_activations: "=1/(1+EXP(0-hidden_input))",
  };
  const rows = await marksOf([await handIn(await files[0].make(), answers)], await key.make());
  expect(rows).toMatchObject([{ score: 2, "out of": 4 }]);
});

test.each(["tutorial", "shapes", "attention"])("on %s, following every last hint gets every mark", async (name) => {
  const host = await createEmbedded();
  const lesson = buildLesson({ recipe: preset(name) });
  const sheet = handle(host, await addExercise(host.workbook, lesson, { mode: "practice", seed: 1 }));
  const { design } = await checkIteration(host.workbook);
  const { blanks } = design.exercise;
  for (const block of blanks) {
    const hint = hintsFor(block, design).at(-1);
    const formula = hint.slice(hint.indexOf("="));
    const filled = (row, column) =>
      formula.replaceAll(":$A1", `:$A${row + 1}`).replaceAll(":A$1", `:${columnLetters(column)}$1`);
    await (hint.startsWith("Fill") ? sheet.fill(block, filled) : sheet.type(block, formula));
  }
  expect(summaryOf(await checkIteration(host.workbook))).toBe(`${blanks.length} of ${blanks.length} blocks right.`);
});
