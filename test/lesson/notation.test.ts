import { lessonOnSheet } from "../../src/actions/exercise";
import { rewriteEquations } from "../../src/actions/headings";
import { checkAll, checkIteration, summaryOf } from "../../src/actions/iteration";
import { runIterations, saveRun, stepSheet } from "../../src/actions/macro";
import { repair } from "../../src/actions/repair";
import { addGradientCheck, explainSelection, hintsFor, walkThrough } from "../../src/actions/tutor";
import { combine, map } from "../../src/core/matrix";
import { cellsIn } from "../../src/core/sheet/reading";
import { blocksOf } from "../../src/lesson/blocks/blocks";
import { labelsOf } from "../../src/lesson/blocks/labels";
import { workedOut } from "../../src/lesson/blocks/reference-values";
import { variantsOf } from "../../src/lesson/exercise/variant";
import { sentenceFor } from "../../src/lesson/explain/sentences";
import { designOf, givenValues } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { markSheet } from "../../src/marking/mark";
import { feedbackPlan } from "../../src/sheets/class/feedback-sheet";
import { iterationPlan } from "../../src/sheets/iteration/layout";
import { localRunner } from "../../src/workers/runner";
import { expectClose } from "../support/close";
import { HOSTS } from "../support/hosts";
import { handle, withSheet } from "../support/sheets";
import { keyOf, typingInto } from "./hand-worker";
import { CASES, expectIteration } from "./layers/on-sheet";

const notation = "textbook";
const mazur = preset("mazur").spec;
const textbook = (changes = {}) => ({ recipe: recipeOf({ ...mazur, ...changes }), notation });
const textsOf = (plan) => plan.regions.flatMap(({ content }) => content?.values?.flat() ?? []);

function workedValues(lesson) {
  const [design, givens] = [designOf(lesson), givenValues(lesson)];
  return workedOut(design, blocksOf(design), ({ name }) => givens.get(name));
}

async function cellHolding(workbook, text) {
  const sheet = await workbook.readSheet(undefined, { wholeSheet: true });
  return [...cellsIn(sheet.used)].find((cell) => sheet.value(cell) === text);
}

test.each(CASES)(
  "on $name, it gives PyTorch's step, distinct labels and no wording of the other sign",
  async (oracle) => {
    const lesson = buildLesson({ recipe: recipeOf(oracle.spec), notation });
    const design = designOf(lesson);
    await expectIteration(workedValues(lesson), oracle.first);
    const labels = [...labelsOf(design).values()];
    expect(new Set(labels).size).toBe(labels.length);
    const words = [
      ...walkThrough(design).map(({ why }) => why),
      ...blocksOf(design).map((block) => sentenceFor(block, design, 0, 0)),
    ];
    expect(
      words.filter((text) => /should move|falls short|minus|undefined|[{}]|hidden_input|\bW_o\b/.test(text)),
    ).toEqual([]);
  },
);

// The figures are those of Matt Mazur's worked example.
test("a sheet has the textbook's signs, labels and gradients, and chains, checks and repairs", async () => {
  const host = await withSheet({ ...textbook(), chain: 2 });
  const { workbook, sheet, user } = host;
  expectClose((await sheet.values("delta_output"))[0][0], 0.138498562, 1e-8);
  expectClose((await sheet.values("gradient_W_o"))[0][0], 0.082167041, 1e-8);
  expectClose((await sheet.values("W_o_new"))[0][0], 0.35891648, 1e-8);
  expectClose(await handle(host, host.ids[1]).number("loss"), await sheet.number("loss_new"), 1e-12);
  for (const text of ["Z1", "A1", "dZ2", "dW1", "W1 − rate × dW1", "gradient_W_h"])
    expect(await cellHolding(workbook, text)).toBeDefined();

  user.select(sheet.id, await sheet.cell("gradient_W_o"));
  const { equation, chainRule } = await explainSelection(workbook);
  expect([equation, chainRule.factors.map(({ source }) => source)]).toEqual([
    "dW2 = dZ2ᵀ · A1",
    ["dA2", "g′(Z2)", "A1"],
  ]);
  expectClose(chainRule.gradient, 0.082167041, 1e-8);

  const findings = async () => (await checkAll(workbook)).flatMap((report) => report.findings);
  expect(await findings()).toEqual([]);
  await sheet.type("error_output", "=target-output");
  expect((await findings()).map(({ message }) => message)).toEqual([
    expect.stringMatching(/in dA2 \(error_output\) .* the error is output minus target/),
  ]);
  await repair(workbook, sheet.id, "error_output");
  expect(await findings()).toEqual([]);
});

test("Step and Run give the walkthrough's weights, and a lost name is found by its label", async () => {
  const weights = [];
  for (const notation of ["walkthrough", "textbook"]) {
    const { workbook, sheet, user } = await withSheet({ ...textbook({ trainBias: true }), notation });
    await stepSheet(workbook);
    await saveRun(workbook, await runIterations(workbook, localRunner, 5));
    weights.push(await sheet.values("b_h"));
    const area = await sheet.area("W_h");
    user.deleteName(sheet.id, "W_h");
    await repair(workbook, sheet.id, "W_h");
    expect(await sheet.area("W_h")).toEqual(area);
  }
  expectClose(weights[1], weights[0], 1e-12);
  expect(labelsOf(designOf(buildLesson(textbook({ trainBias: true })))).get("gradient_b_h")).toBe("db1");
});

test.each([true, false])("the gradient check agrees, with trainBias %s", async (trainBias) => {
  const host = await withSheet(textbook({ trainBias }));
  const id = await addGradientCheck(host.workbook, host.sheet.id, { block: "b_h", layer: 0, unit: 1 });
  expect(await handle(host, id).number("verdict")).toBe("They agree");
});

test("a textbook sheet worked throughout in the other sign passes, with a note", async () => {
  const { workbook, sheet } = await withSheet(textbook());
  await sheet.type("error_output", "=target-output");
  for (const name of ["W_h", "W_o"]) await sheet.type(`${name}_new`, `=${name}+learning_rate*gradient_${name}`);
  expect(summaryOf(await checkIteration(workbook))).toMatch(/^All .* error as target − output, which is as right/);
});

test("an exercise states its signs, and its hints, marks and feedback have its labels", () => {
  const request = textbook({ title: "Week 3", labels: { W_o: "V", hidden_input: "=net-in" } });
  const variants = variantsOf(buildLesson(request), [""], { mode: "practice", tolerance: 0.001, seed: 1 });
  const [{ lesson }] = variants;
  const [design, valuesOf] = [designOf(lesson), workedValues(lesson)];
  expect(textsOf(iterationPlan(lesson, "Exercise"))).toEqual(expect.arrayContaining(["Week 3", "dV", "=net-in"]));
  expect(lesson.introduction[1]).toMatch(/^The error is A2 − Y, and each gradient is subtracted/);
  expect(hintsFor("W_o_new", design).slice(1)).toEqual([
    "To make V_new (W_o_new, 2 × 2), you need V (W_o, 2 × 2), learning_rate (1 × 1), dV (gradient_W_o, 2 × 2).",
    "V_new = V − rate × dV",
    "In its first cell, type =W_o-learning_rate*gradient_W_o",
  ]);
  expect(hintsFor("hidden_activations", design)[2]).toContain("(=net-in)");
  const answers = Object.fromEntries(design.exercise.blanks.map((name) => [name, valuesOf(name)]));
  const marksFor = (typed) => markSheet(typingInto(lesson)(typed), keyOf(variants));
  expect(marksFor(answers).blocks.filter(({ outcome }) => outcome !== "right")).toEqual([]);
  const uphill = combine(valuesOf("W_o"), answers.W_o_new, (old, updated) => 2 * old - updated);
  const slipped = marksFor({ ...answers, gradient_W_o: map(answers.gradient_W_o, (value) => -value), W_o_new: uphill });
  expect(textsOf(feedbackPlan("", slipped, design)).join("\n")).toMatch(
    /Week 3[^]*in dV \(gradient_W_o\).*takes no minus/,
  );
});

test.each([
  [{ labels: { W_9: "W" } }, /^labels.W_9 is not a block. The blocks are input, /],
  [{ labels: { W_h: "W_o" } }, /another block's name/],
  [{ labels: { W_h: "two\nlines" } }, /^labels.W_h must be one line/],
  [{ title: 3 }, /^title must be one line/],
])("a spec with %j is refused", (changes, message) => {
  expect(() => buildLesson(textbook(changes))).toThrow(message);
});

test.each(HOSTS)(
  "on $name, an overtyped heading reaches the tutor, findings, equations and exercises",
  async ({ create }) => {
    const { workbook, user, sheet } = await withSheet("mazur", create);
    await workbook.editSheet(sheet.id, [{ kind: "insert", axis: "row", span: { first: 3, count: 1 } }]);
    user.type(sheet.id, await cellHolding(workbook, "W_h"), "Θ");
    user.type(sheet.id, await cellHolding(workbook, "hidden_input"), "net");
    user.type(sheet.id, { row: 0, column: 0 }, "Week 3");
    user.select(sheet.id, await sheet.cell("hidden_input"));
    expect((await explainSelection(workbook)).equation).toBe("net = input · Θᵀ + b_hᵀ");
    expect(await rewriteEquations(workbook, sheet.id)).toBeGreaterThan(1);
    expect(await cellHolding(workbook, "input · Θᵀ + b_hᵀ")).toBeDefined();
    expect(await rewriteEquations(workbook, sheet.id)).toBe(0);
    const [{ lesson }] = variantsOf(await lessonOnSheet(workbook, sheet.id), [""], {
      mode: "practice",
      tolerance: 0,
      seed: 1,
    });
    expect(textsOf(iterationPlan(lesson, "Exercise"))).toEqual(expect.arrayContaining(["Week 3", "net", "Θ_new"]));
    await sheet.type("hidden_input", "=input");
    expect((await checkIteration(workbook)).findings[0].message).toContain("in net (hidden_input)");
  },
);

test("the tutor gives a filter's nine terms and a maximum's winner, and lights the cells that it used", async () => {
  const { workbook, user, sheet } = await withSheet({
    input: [Array.from({ length: 16 }, (_, i) => (i * 7) % 5)],
    inputShape: [4, 4],
    target: [[1]],
    layers: [
      { kind: "convolution", size: [3, 3], activation: "linear", weights: [[1, 1, 1, 1, 1, 1, 1, 1, 1]], bias: false },
      { kind: "pooling", size: [2, 2] },
      { activation: "linear", units: 1 },
    ],
  });
  const explain = async (name, row = 0) => (
    user.select(sheet.id, await sheet.cell(name, row)),
    explainSelection(workbook)
  );
  const { substituted, operands } = await explain("hidden_input", 2);
  expect(substituted.split(" + ")).toHaveLength(9);
  expect(operands[0].cells.map((row) => row.filter(({ isUsed }) => isUsed).length)).toEqual([0, 0, 9, 0]);
  const sums = (await sheet.values("hidden_input")).flat();
  const place = sums.indexOf(Math.max(...sums));
  const pooled = await explain("hidden_activations_2");
  expect(pooled.winner).toContain(`${sums[place]}, in ${await sheet.address(pooled.operands[0].block, 0, place)}`);
  expect(pooled.operands[0].cells[0].findIndex(({ isWinner }) => isWinner)).toBe(place);
});
