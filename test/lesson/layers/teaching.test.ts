import { checkAll, checkIteration } from "../../../src/actions/iteration";
import { repair } from "../../../src/actions/repair";
import { build, map } from "../../../src/core/matrix";
import { requireArea } from "../../../src/core/sheet/reading";
import { isCalculated, isLessonStep, operandsOf } from "../../../src/lesson/blocks/block";
import { blocksOf } from "../../../src/lesson/blocks/blocks";
import { workedOut } from "../../../src/lesson/blocks/reference-values";
import { readDesign } from "../../../src/lesson/design";
import { variantsOf } from "../../../src/lesson/exercise/variant";
import { explainCell } from "../../../src/lesson/explain/explain";
import { walkThrough } from "../../../src/lesson/explain/walk";
import { designOf, givenValues } from "../../../src/lesson/lesson";
import { buildLesson } from "../../../src/lesson/presets/build-lesson";
import { recipeOf } from "../../../src/lesson/presets/recipe";
import { markSheet } from "../../../src/marking/mark";
import { expectClose } from "../../support/close";
import { handle, withSheet } from "../../support/sheets";
import { keyOf, typingInto } from "../hand-worker";
import { CASES } from "./on-sheet";

const output = { activation: "linear", units: 1 };
const over = (inputShape, layers, rows = 2) => ({
  input: build(rows, inputShape[0] * inputShape[1], (row, column) => Math.sin(1 + 11 * row + 2 * column)),
  inputShape,
  target: build(rows, 1, (row) => row % 2),
  layers: [...layers, output],
});
const filters = { kind: "convolution", size: [2, 2], activation: "tanh", units: 2 };
const recurrent = { kind: "recurrent", activation: "tanh", units: 2 };
const STACKS = [
  over([4, 5], [filters, filters, { kind: "pooling", size: [2, 2] }]),
  over([3, 2], [{ kind: "attention", units: 2 }, { kind: "attention", units: 2, causal: true }, recurrent]),
];

function evaluate(text) {
  const code = text
    .replaceAll("−", "-")
    .replaceAll("×", "*")
    .replaceAll("²", "**2")
    .replace(/√(\d+)/, "√($1)");
  const functions = { exp: Math.exp, tanh: Math.tanh, max: Math.max, sqrt: Math.sqrt };
  return new Function(...Object.keys(functions), `return ${code.replaceAll("√", "sqrt").replace("½", "0.5")}`)(
    ...Object.values(functions),
  );
}

describe.each(STACKS)("on stack %#", (spec) => {
  test("the tutor explains every block, its arithmetic gives the cell's value, and the walk is in order", async () => {
    const sheet = await (await withSheet(spec)).workbook.readSheet();
    const design = readDesign(sheet);
    const steps = walkThrough(design);
    const order = steps.map(({ block }) => block);
    expect(steps.filter(({ why }) => why.length < 30)).toEqual([]);
    for (const block of blocksOf(design).filter(isCalculated)) {
      const area = requireArea(sheet, block.name);
      const cell = { row: area.row + area.rows - 1, column: area.column + area.columns - 1 };
      const { sentence, substituted, remark } = explainCell(sheet, design, block, cell);
      expect([sentence, substituted, remark ?? ""].join()).not.toMatch(/undefined|NaN/);
      if (!/…| if | where |place/.test(substituted))
        expectClose(evaluate(substituted.split(" = ")[0]), sheet.value(cell), 2e-3, substituted);
      if (!isLessonStep(block)) continue;
      for (const operand of operandsOf(block)) expect(order.indexOf(operand)).toBeLessThan(order.indexOf(block.name));
    }
  });

  test("a chain passes the check, and an overtyped block is found and repaired", async () => {
    const host = await withSheet({ recipe: recipeOf(spec), chain: 2 });
    expectClose(await handle(host, host.ids[1]).number("loss"), await host.sheet.number("loss_new"), 1e-12);
    await host.sheet.type("hidden_activations_3", 7, 1, 1);
    const findings = async () => (await checkAll(host.workbook)).flatMap((report) => report.findings);
    expect(await findings()).toMatchObject([{ block: "hidden_activations_3" }]);
    await repair(host.workbook, host.sheet.id, "hidden_activations_3");
    expect(await findings()).toEqual([]);
  });
});

test("more rows than fit on a page pass the check", async () => {
  const { workbook } = await withSheet(
    over([3, 2], [{ kind: "attention", units: 1 }, { kind: "pooling", size: [2, 1] }, recurrent], 25),
  );
  expect((await checkIteration(workbook)).findings).toEqual([]);
});

test.each(CASES)("on $name, working typed to 3 decimals gets full marks, and zeros get few", ({ spec }) => {
  const variants = variantsOf(buildLesson({ recipe: recipeOf(spec) }), [""], {
    mode: "assessed",
    tolerance: 0.001,
    seed: 1,
  });
  const [{ lesson }] = variants;
  const [design, givens] = [designOf(lesson), givenValues(lesson)];
  const blocks = blocksOf(design);
  const answers = {};
  for (const name of design.exercise.blanks) {
    const valuesOf = workedOut(design, blocks, (block) => answers[block.name] ?? givens.get(block.name));
    answers[name] = map(valuesOf(name), (value) => Number(value.toFixed(3)));
  }
  const zeros = Object.fromEntries(Object.entries(answers).map(([name, values]) => [name, map(values, () => 0)]));
  const earned = (typed) =>
    markSheet(typingInto(lesson)(typed), keyOf(variants))
      .blocks.filter(({ outcome }) => outcome !== "wrong" && outcome !== "blank")
      .map(({ block }) => block);
  expect(earned(answers)).toEqual(design.exercise.blanks);
  expect(earned(zeros)).toEqual([]);
});

test.each([
  [over([33, 1], [recurrent]), /^layers\[0\] is a recurrent layer of 33 steps/],
  [
    over(
      [22, 22],
      [
        { kind: "pooling", size: [1, 1] },
        { ...filters, size: [11, 11] },
      ],
    ),
    /^layers\[1\].size puts a cell in 121/,
  ],
  [over([2000, 1], [{ kind: "attention", units: 1 }]), /live cells/],
  [over([4, 4], [{ ...filters, units: 1_000_000 }]), /at most 4000/],
])("a sheet past the limits is refused (%#)", (spec, message) => {
  expect(() => buildLesson({ recipe: recipeOf(spec) })).toThrow(message);
});
