import { classSet } from "../../src/actions/class-set";
import { isCalculated } from "../../src/lesson/blocks/block";
import { blocksOf } from "../../src/lesson/blocks/blocks";
import { formulaText } from "../../src/lesson/blocks/formulas";
import { workedOut } from "../../src/lesson/blocks/reference-values";
import { variantsOf } from "../../src/lesson/exercise/variant";
import { designOf, givenValues } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { handIn, marksOf } from "../support/students";
import { everything } from "./rule-specs";

test.each([
  ["adam", "moment1_W_o_new", "=0.1*gradient_W_o", "old moment left out"],
  ["momentum", "velocity_W_o_new", "=gradient_W_o", "old velocity left out"],
])("an exercise on %s has state of its own, and is marked", async (optimizer, slipped, slip, label) => {
  const lesson = buildLesson(everything({ optimizer }));
  const options = { mode: "assessed" as const, tolerance: 0.001, seed: 1 };
  const [key, file] = await Promise.all((await classSet(lesson, ["A"], options)).map(({ make }) => make()));
  const [{ lesson: variant }] = variantsOf(lesson, [{ name: "A" }], options);
  const design = designOf(variant);
  const asked = blocksOf(design)
    .filter(isCalculated)
    .filter(({ name }) => variant.exercise.blanks.includes(name));
  const right = Object.fromEntries(asked.map((block) => [block.name, formulaText(block, design)]));
  const givens = givenValues(variant);
  const truth = workedOut(design, blocksOf(design), ({ name }) => givens.get(name));
  const typed = Object.fromEntries(
    asked.map(({ name }) => [name, () => (row, column) => Number(truth(name)[row][column].toPrecision(5))]),
  );
  const mark = async (answers) => (await marksOf([await handIn(file, answers)], key))[0];

  expect(await mark(right)).toMatchObject({ percent: 100, notes: null });
  expect(await mark(typed)).toMatchObject({ percent: 100, notes: null });
  expect(await mark({ ...right, [slipped]: slip })).toMatchObject({
    score: asked.length - 1,
    mistakes: `${slipped}: ${label}`,
    W_o_new: "follow-through",
  });
});
