import { readFileSync } from "node:fs";
import { addExercise } from "../../src/actions/exercise";
import { checkIteration } from "../../src/actions/iteration";
import { hintsFor } from "../../src/actions/tutor";
import { columnLetters } from "../../src/core/cells";
import { blocksOf } from "../../src/lesson/blocks/blocks";
import { workedOut } from "../../src/lesson/blocks/reference-values";
import { variantsOf } from "../../src/lesson/exercise/variant";
import { givenValues } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { markSheet } from "../../src/marking/mark";
import { parseSpec } from "../../src/network/spec";
import { each, keyOf, rounded, typingInto } from "../lesson/hand-worker";
import { createEmbedded } from "../support/hosts";
import { handle } from "../support/sheets";

const { cases: all } = JSON.parse(readFileSync(`${__dirname}/../fixtures/graphs.json`, "utf8"));

// The stack of two blocks adds no layer kind, and takes as long as all the rest.
const cases = all.filter(({ name }) => name !== "two-blocks");

describe.each(cases.map(({ name, spec }) => [name, spec]))("an exercise on %s", (name, spec) => {
  const lesson = buildLesson({ recipe: recipeOf(parseSpec(spec)) });

  // Drawing whole numbers takes four times the trials.
  const kinds = ["padding-stride", "embedding"].includes(name) ? ["decimals", "whole"] : ["decimals"];

  test.each(kinds)("in %s is marked from typed answers, in either sign", (numbers) => {
    const variants = variantsOf(lesson, ["", ""], { mode: "assessed", numbers, tolerance: 0.001, seed: 1 });
    const key = keyOf(variants);
    const [{ lesson: variant }] = variants;
    const { blanks } = key.design.exercise;
    const [givens, type] = [givenValues(variant), typingInto(variant)];
    const working = (known) =>
      workedOut(key.design, blocksOf(key.design), ({ name }) => givens.get(name) ?? known[name]);
    const mistakes = (valuesOf) =>
      markSheet(type(Object.fromEntries(blanks.map((name) => [name, rounded(5)(name, valuesOf(name))]))), key).mistakes;
    const right = working({});
    expect(mistakes(right)).toEqual([]);
    const slipped = working({
      error_output: each(right("error_output"), (value, i, j) => value + 0.3 * Number(i + j === 0)),
    });
    expect(mistakes(slipped)).toEqual(["error_output: other mistake"]);
    const negated = working({ error_output: each(right("error_output"), (value) => -value) });
    const isBackward = (name) => blocksOf(key.design).find((block) => block.name === name).section === "backward";
    const textbook = mistakes((name) => (isBackward(name) ? negated : right)(name));
    // Where the sheet supplies an update, that one adds.
    const hasSupplied = blocksOf(key.design).some(
      ({ name, section }) => section === "update" && !blanks.includes(name) && !/^b/.test(name),
    );
    if (!hasSupplied) expect(textbook).toEqual([]);
  });

  if (!["normalization", "heads", "embedding"].includes(name)) return;

  test("gets every mark from its last hints", async () => {
    const host = await createEmbedded();
    const options = { mode: "practice", tolerance: 0, seed: 1 } as const;
    const sheet = handle(host, await addExercise(host.workbook, lesson, options));
    const { design } = await checkIteration(host.workbook);
    for (const block of design.exercise.blanks) {
      const hint = hintsFor(block, design).at(-1);
      const formula = hint.slice(hint.indexOf("="));
      const filled = (row, column) =>
        formula.replaceAll(":$A1", `:$A${row + 1}`).replaceAll(":A$1", `:${columnLetters(column)}$1`);
      await (hint.startsWith("Fill") ? sheet.fill(block, filled) : sheet.type(block, formula));
    }
    const marks = markSheet(
      await host.workbook.readSheet(sheet.id, { wholeSheet: true }),
      keyOf(variantsOf(lesson, [""], options)),
    );
    expect(marks.blocks.filter(({ outcome }) => outcome !== "right")).toEqual([]);
    expect(marks.notes).toEqual([]);
  });
});
