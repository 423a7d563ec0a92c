import { readFileSync } from "node:fs";
import { checkIteration } from "../../src/actions/iteration";
import { readWholeSheet } from "../../src/actions/open-sheet";
import { absoluteAddress, areaAddress } from "../../src/core/cells";
import { readTable } from "../../src/data/detect/table";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { checkSheet } from "../../src/lesson/check/check";
import { summaryOf } from "../../src/lesson/check/summary";
import { blankChoices, variantsOf } from "../../src/lesson/exercise/variant";
import { hintsFor } from "../../src/lesson/explain/hints";
import { designOf } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset, PRESET_NAMES } from "../../src/lesson/presets/presets";
import { markSheet } from "../../src/marking/mark";
import { readKey } from "../../src/sheets/class/key-sheet";
import { chainPlans } from "../../src/sheets/iteration/layout";
import { createEmbedded, HOSTS } from "../support/hosts";
import { gridOf, handle, withSheet } from "../support/sheets";
import { createUser } from "../support/user";
import { keyOf } from "./hand-worker";

const REORDERED = {
  hidden_input: "TRANSPOSE(b_h)+TRANSPOSE(MMULT(W_h,TRANSPOSE(input)))",
  hidden_activations: "1/(EXP(-hidden_input)+1)",
  w_output: "b_o+MMULT(hidden_activations,TRANSPOSE(W_o))",
  output: "EXP(w_output)/(1+EXP(w_output))",
  error_output: "-output+target",
  loss: "0.5*SUMPRODUCT(error_output,error_output)",
  slope_output: "(1-output)*output",
  delta_output: "slope_output*error_output",
  slope_hidden_activations: "hidden_activations-hidden_activations^2",
  error_hidden: "W_o*delta_output",
  delta_hidden_activations: "slope_hidden_activations*error_hidden",
  W_o_new: "TRANSPOSE(MMULT(TRANSPOSE(hidden_activations),delta_output))*learning_rate+W_o",
  b_o_new: "SUM(delta_output)*learning_rate+b_o",
  W_h_new: "MMULT(TRANSPOSE(delta_hidden_activations),input)*learning_rate+W_h",
  b_h_new: "MMULT(TRANSPOSE(delta_hidden_activations),ones)*learning_rate+b_h",
};

/** Each gives a formula, or one for each cell. `at` is a cell's address, with a null for a whole row or column. */
const cellByCell = (at) => ({
  hidden_input: (i, j) => `SUMPRODUCT(${at("input", i, null)},${at("W_h", j, null)})+${at("b_h", j, 0)}`,
  hidden_activations: (i, j) => `1/(1+EXP(-${at("hidden_input", i, j)}))`,
  w_output: (i) => `${[0, 1, 2].map((j) => `${at("hidden_activations", i, j)}*${at("W_o", 0, j)}`).join("+")}+b_o`,
  output: (i) => `1/(1+EXP(-${at("w_output", i, 0)}))`,
  error_output: (i) => `${at("target", i, 0)}-${at("output", i, 0)}`,
  loss: "SUMXMY2(target,output)/2",
  slope_output: (i) => `${at("output", i, 0)}*(1-${at("output", i, 0)})`,
  delta_output: (i) => `${at("error_output", i, 0)}*${at("slope_output", i, 0)}`,
  slope_hidden_activations: (i, j) => `${at("hidden_activations", i, j)}*(1-${at("hidden_activations", i, j)})`,
  error_hidden: (i, j) => `${at("delta_output", i, 0)}*${at("W_o", 0, j)}`,
  delta_hidden_activations: (i, j) => `${at("error_hidden", i, j)}*${at("slope_hidden_activations", i, j)}`,
  W_o_new: (_, j) => `${at("W_o", 0, j)}+learning_rate*SUMPRODUCT(delta_output,${at("hidden_activations", null, j)})`,
  b_o_new: "b_o+learning_rate*SUM(delta_output)",
  W_h_new: (i, j) =>
    `${at("W_h", i, j)}+learning_rate*SUMPRODUCT(${at("delta_hidden_activations", null, i)},${at("input", null, j)})`,
  b_h_new: (i) => `${at("b_h", i, 0)}+learning_rate*SUM(${at("delta_hidden_activations", null, i)})`,
});

const mapped = (formulas, change) =>
  Object.fromEntries(Object.entries(formulas).map(([block, formula], index) => [block, change(formula, block, index)]));

const SPELLINGS = {
  textbook: ({ design }) =>
    Object.fromEntries(
      design.exercise.blanks.map((block) => [
        block,
        hintsFor(block, design)
          .at(-1)
          .replace(/^[^=]*=/, ""),
      ]),
    ),
  reordered: () => REORDERED,
  addresses: ({ names }) =>
    mapped(REORDERED, (formula) =>
      formula.replace(/\w+/g, (word) =>
        names.has(word.toLowerCase()) ? absoluteAddress(names.get(word.toLowerCase())) : word,
      ),
    ),
  "cell by cell": ({ names }) =>
    cellByCell((name, row, column) => {
      const area = names.get(name.toLowerCase());
      return areaAddress({
        row: area.row + (row ?? 0),
        column: area.column + (column ?? 0),
        rows: row === null ? area.rows : 1,
        columns: column === null ? area.columns : 1,
      });
    }),
  "scratch cells": ({ names, type }) =>
    mapped(REORDERED, (formula, block, index) => {
      const scratch = { ...names.get(block.toLowerCase()), row: 12 * index, column: 90 };
      type(scratch, `=2*(${formula})`);
      return `${areaAddress(scratch)}/2`;
    }),
};

const SPECIES = [
  ["length", "width", "kind"],
  ...Array.from({ length: 18 }, (_, i) => [1 + i / 7, ((i * 7) % 5) + i / 9, "abc"[i % 3]]),
];
const practice = { mode: "practice", tolerance: 0, seed: 1 };
const tutorial = variantsOf(buildLesson({}), ["A", "B"], practice);

async function attempt(spelling, changes = {}, variants = tutorial) {
  const [{ lesson }] = variants;
  const host = await createEmbedded();
  const [id] = await host.workbook.addSheets((taken) => chainPlans(lesson, 1, taken));
  const { names } = await host.workbook.readSheet(id);
  const type = (cell, text) => host.user.type(id, cell, text);
  const formulas = { ...SPELLINGS[spelling]({ names, type, design: designOf(lesson) }), ...changes };
  for (const [block, formula] of Object.entries(formulas)) {
    const { row, column, rows, columns } = names.get(block.toLowerCase());
    if (typeof formula === "string") type({ row, column }, formula && `=${formula}`);
    else
      for (let i = 0; i < rows * columns; i++) {
        const [down, across] = [Math.floor(i / columns), i % columns];
        type({ row: row + down, column: column + across }, `=${formula(down, across)}`);
      }
  }
  const mark = async () => {
    const saved = openXlsx(await host.workbook.toXlsx(), "exercise.xlsx");
    const marks = markSheet(await saved.readSheet(undefined, { wholeSheet: true }), keyOf(variants));
    return { ...marks, score: marks.blocks.filter(({ outcome }) => /right|follow/.test(outcome)).length };
  };
  return { ...host, id, mark, summary: async () => summaryOf(await checkIteration(host.workbook, id)) };
}

describe.each(Object.keys(SPELLINGS))("with right formulas spelt as %s", (spelling) => {
  test.each([
    ["no slip", {}, []],
    [
      "a slip that gives errors",
      { hidden_input: "MMULT(input,W_h)+TRANSPOSE(b_h)" },
      ["hidden_input: missing transpose"],
    ],
    ["a slip that gives numbers", { hidden_input: "MMULT(input,TRANSPOSE(W_h))" }, ["hidden_input: forgotten bias"]],
    [
      "a slip that overflows the rest",
      { w_output: "-9999*MMULT(hidden_activations,TRANSPOSE(W_o))" },
      ["w_output: other mistake"],
    ],
    ["a misspelt name", { error_output: "taget-output" }, ["error_output: other mistake"]],
    ["a blocked spill", { output: "b_o*SEQUENCE(999,1)" }, ["output: other mistake"]],
    [
      "a second slip behind the first",
      { hidden_input: "MMULT(input,W_h)", delta_output: "error_output" },
      ["hidden_input: missing transpose", "delta_output: forgotten slope"],
    ],
  ])("%s costs only its own marks, in the marks and the check", async (_, changes, mistakes) => {
    const { mark, summary } = await attempt(spelling, changes);
    const score = 15 - mistakes.length;
    expect(await mark()).toMatchObject({ score, mistakes, notes: [] });
    expect(await summary()).toMatch(
      new RegExp(`^${score} of 15 blocks right${score < 15 ? `, and ${15 - score} faults? to look at` : ""}.$`),
    );
  });

  test("a blank costs one mark", async () => {
    expect(await (await attempt(spelling, { output: "" })).mark()).toMatchObject({ score: 14, mistakes: [] });
  });
});

test("a slip costs one mark when a later formula repeats it, and signs that cancel cost none", async () => {
  const repeated = {
    hidden_input: "MMULT(input,TRANSPOSE(W_h))",
    hidden_activations: "1/(1+EXP(-MMULT(input,TRANSPOSE(W_h))))",
  };
  const first = await attempt("reordered", repeated);
  expect((await first.mark()).mistakes).toEqual(["hidden_input: forgotten bias"]);
  expect(await first.summary()).toMatch(/^14 of 15/);
  const updates = Object.entries(REORDERED).filter(([block]) => block.endsWith("_new"));
  const descending = mapped(Object.fromEntries(updates), (formula) => `-${formula}`);
  const second = await attempt("reordered", { error_output: "output-target", ...descending });
  expect((await second.mark()).mistakes).toEqual([]);
});

test("formulas that do nothing, or only work each other out, earn nothing", async () => {
  const idle = mapped(REORDERED, (_, block) =>
    block.endsWith("_new")
      ? block.slice(0, -4)
      : block === "loss"
        ? "0*b_o"
        : /hidden/.test(block)
          ? "0*target*W_o"
          : "0*target",
  );
  expect((await (await attempt("reordered", idle)).mark()).score).toBe(0);
  const circle = { error_output: "delta_output/slope_output" };
  expect((await (await attempt("reordered", circle)).mark()).outcomes.get("error_output")).toBe("wrong");
});

test("a deleted name costs its own block alone", async () => {
  const { user, id, mark } = await attempt("reordered");
  user.deleteName(id, "output");
  expect(await mark()).toMatchObject({ score: 14, notes: [expect.stringMatching(/The name output is missing/)] });
});

test("a formula that the graph cannot calculate is judged by its values, and both say so", async () => {
  const { mark, summary } = await attempt("reordered", { b_o_new: "b_o+learning_rate*SUBTOTAL(9,delta_output)" });
  const why = "by its values alone, as its formula uses SUBTOTAL, which Gridprop cannot calculate.";
  expect(await mark()).toMatchObject({ score: 15, notes: [`b_o_new was marked ${why}`] });
  expect(await summary()).toBe(`15 of 15 blocks right. b_o_new was judged ${why}`);
});

test("a classmate's givens are flagged as theirs", async () => {
  const { layers } = tutorial[1].lesson.network;
  const [[W_h, b_h], [W_o, b_o]] = layers.map(({ weights, bias }) => [(i, j) => weights[i][j], (i) => bias[i]]);
  const { mark } = await attempt("reordered", { W_h, b_h, W_o, b_o });
  expect((await mark()).copiedFrom).toBe(tutorial[1].lesson.exercise.variant);
});

test("a right formula keeps its mark when a variant's numbers overflow it, as format 1's could", async () => {
  const book = buildLesson({ recipe: preset("book") });
  book.network.layers[0].weights = [
    [-3.1, 0.5, -1.7, 2.2],
    [0.8, -2.4, 3.3, 0.4],
  ];
  const exercise = { ...practice, variant: "ABCDE-1", blanks: blankChoices({ ...designOf(book), exercise: {} }) };
  const variants = [{ student: "", lesson: { ...book, scoring: "none", exercise } }];
  const { mark, summary } = await attempt("textbook", { hidden_activations: "1/(1+EXP(-hidden_input))" }, variants);
  const marks = await mark();
  expect(new Set(marks.outcomes.values())).toEqual(new Set(["right"]));
  expect(marks.notes).toEqual([expect.stringMatching(/^hidden_activations has its mark/)]);
  expect(await summary()).toBe("14 of 14 blocks right, and 1 fault to look at.");
});

test("a format 1 exercise is marked against its key by what its formulas calculate", async () => {
  const bytesOf = (name) => readFileSync(`test/fixtures/format-1/${name}.xlsx`);
  const keyBook = openXlsx(bytesOf("key"), "key.xlsx");
  const key = readKey(await keyBook.readSheet((await keyBook.listSheets())[0].id));
  const workbook = await openEmbeddedWorkbook(bytesOf("exercise"), "exercise.xlsx");
  const sheet = handle({ workbook, user: createUser(workbook.book, () => {}) }, (await workbook.listSheets())[0].id);
  const { blanks } = key.design.exercise;
  const design = { ...key.design, exercise: { ...key.design.exercise, mode: "practice" } };
  for (const [block, formula] of Object.entries(SPELLINGS.textbook({ design })))
    await sheet.type(block, block === blanks[0] ? "=1/0" : `=0+${formula}`);
  const { outcomes } = markSheet(await workbook.readSheet(sheet.id), key);
  expect([...outcomes.values()]).toEqual(blanks.map((_, i) => (i === 0 ? "wrong" : "follow-through")));
});

test.each([
  ...PRESET_NAMES.map((name) => [name, () => ({ recipe: preset(name) })]),
  [
    "a table with three classes and held-out rows",
    () => ({ data: { table: readTable(gridOf(SPECIES)), target: 2, trainRows: 12 } }),
  ],
])("on %s, every block's own formula, respelt, is tried and found right", async (_, request) => {
  const { workbook, sheet } = await withSheet(request());
  const written = await readWholeSheet(workbook, sheet.id);
  const { blocks } = checkSheet({ ...written, formula: (cell) => written.formula(cell)?.replace("=", "=+") });
  expect(blocks.filter(({ status, valuesOnly }) => status !== "right" || valuesOnly)).toEqual([]);
});

describe.each(HOSTS)("the check, on the $name host", ({ create }) => {
  const findingsAfter = async (name, block, formula, scratch?) => {
    const { workbook, user, sheet } = await withSheet(name, create);
    if (scratch) user.type(sheet.id, { row: 0, column: 30 }, scratch);
    await sheet.type(block, formula);
    return (await checkIteration(workbook)).findings;
  };

  test.each([
    ["tutorial", "hidden_input", "=MMULT(input,TRANSPOSE(W_h))", "forgotten-bias"],
    ["tutorial", "hidden_input", "=AE1#", "forgotten-bias", "=MMULT(input,TRANSPOSE(W_h))"],
    ["tutorial", "hidden_input", "=MMULT(input^2,TRANSPOSE(W_h))+TRANSPOSE(b_h)", undefined],
    ["tutorial", "b_o_new", "=b_o+0.1*SUM(delta_output)", "rate-typed"],
    ["tutorial", "b_o_new", "=learning_rate*SUM(delta_output)", "step-alone"],
    ["single-layer", "W_o_new", "=W_o+MMULT(TRANSPOSE(delta_output),input)", "rate-missing"],
    ["mazur", "error_hidden", "=MMULT(delta_output,W_o_start)", undefined],
  ])(
    "finds a formula that is right only by chance: on %s, %s %s",
    async (name, block, formula, mistake, ...scratch) => {
      expect(await findingsAfter(name, block, formula, scratch[0])).toMatchObject([
        { block, mistake, message: expect.stringContaining("has the right value only by chance") },
      ]);
    },
  );

  test("names overflow as the cause when a user's numbers defeat a right formula", async () => {
    const { workbook, sheet } = await withSheet("book", create);
    await sheet.type("hidden_activations", "=1/(1+EXP(-hidden_input))");
    expect((await checkIteration(workbook)).findings).toEqual([]);
    await sheet.type("W_h", -1, 0, 2);
    const [finding, ...others] = (await checkIteration(workbook)).findings;
    expect([finding.mistake, others]).toEqual([undefined, []]);
    expect(finding.message).toMatch(
      /shows #NUM!, though its formula is right. The numbers are the cause: EXP\(4764\) overflows/,
    );
  });
});
