import { addExercise } from "../../../src/actions/exercise";
import { checkIteration } from "../../../src/actions/iteration";
import { runIterations, saveRun, stepSheet } from "../../../src/actions/macro";
import { addGradientCheck } from "../../../src/actions/tutor";
import { build } from "../../../src/core/matrix";
import { isCalculated } from "../../../src/lesson/blocks/block";
import { blocksOf } from "../../../src/lesson/blocks/blocks";
import { formulaContent } from "../../../src/lesson/blocks/formulas";
import { summaryOf } from "../../../src/lesson/check/summary";
import { buildLesson } from "../../../src/lesson/presets/build-lesson";
import { recipeOf } from "../../../src/lesson/presets/recipe";
import { localRunner } from "../../../src/workers/runner";
import { smallSpec } from "../../network/stacks";
import { createEmbedded, HOSTS } from "../../support/hosts";
import { handle, withSheet } from "../../support/sheets";
import { byReference, CASES, expectIteration } from "./on-sheet";

const specOf = (name) => CASES.find((each) => each.name === name).spec;
const notRight = async (workbook) => (await checkIteration(workbook)).blocks.filter(({ status }) => status !== "right");

test.each(CASES)("$name matches PyTorch, at first and after Steps and a Run", async ({ spec, first, tenth }) => {
  const { workbook, sheet } = await withSheet(spec);
  await expectIteration(sheet.values, first);
  await stepSheet(workbook);
  await saveRun(workbook, await runIterations(workbook, localRunner, 7));
  await stepSheet(workbook);
  await expectIteration(sheet.values, tenth);
  expect(await notRight(workbook)).toEqual([]);
});

test.each(HOSTS)("a stack of every kind works on the $name host", async ({ create }) => {
  const spec = {
    input: build(2, 6, (row, column) => Math.sin(7 * row + column)),
    inputShape: [3, 2],
    target: [[1], [0]],
    layers: [
      { kind: "attention", units: 2, causal: true },
      { kind: "pooling", size: [1, 2] },
      { kind: "recurrent", activation: "tanh", units: 2 },
      { activation: "linear", units: 1 },
    ],
  };
  const { workbook, sheet } = await withSheet(spec, create);
  await expectIteration(sheet.values, byReference(spec));
  expect(await notRight(workbook)).toEqual([]);
});

test.each([...Array(16).keys()])("random stack %i agrees with the reference, and passes the check", async (seed) => {
  const spec = smallSpec(seed);
  const { workbook, sheet } = await withSheet(spec);
  await expectIteration(sheet.values, byReference(spec));
  expect(await notRight(workbook)).toEqual([]);
});

const stacked = (first, second) => ({
  input: build(2, 9, (row, column) => Math.sin(1 + 11 * row + 2 * column)),
  inputShape: [3, 3],
  target: [[1], [0]],
  layers: [first, second, { activation: "linear", units: 1 }],
});
const filters = { kind: "convolution", size: [2, 2], activation: "tanh", units: 2 };
const head = { kind: "attention", units: 2, causal: true };
const row = (name, index) => `INDEX(${name},${index + 1},0)`;

test.each([
  [
    specOf("recurrent"),
    [
      ["sums_t2_h", "forgotten-state", "MMULT(input_t2_h,TRANSPOSE(W_h))+TRANSPOSE(b_h)"],
      ["sums_t3_h", "missing-transpose", "MMULT(input_t3_h,TRANSPOSE(W_h))+MMULT(state_t2_h,U_h)+TRANSPOSE(b_h)"],
      ["sums_t4_h", "forgotten-bias", "MMULT(input_t4_h,TRANSPOSE(W_h))+MMULT(state_t3_h,TRANSPOSE(U_h))"],
      ["error_t2_h", "needless-transpose", "MMULT(delta_t3_h,TRANSPOSE(U_h))"],
    ],
  ],
  [
    stacked(filters, { kind: "pooling", size: [2, 2] }),
    [
      ["hidden_activations_2", "average-pooling", (i, j) => `AVERAGE(${row("tiles_h_2", 2 * i + j)})`],
      ["error_hidden", "error-to-whole-tile", (i, j) => `INDEX(error_hidden_2,${(i >> 2) + 1},${j + 1})`],
      [
        "patches_h",
        "filter-flipped",
        (i, j) => `INDEX(input,${(i >> 2) + 1},${[0, 1, 3, 4][i % 4] + [4, 3, 1, 0][j] + 1})`,
      ],
    ],
  ],
  [
    stacked({ ...filters, size: [3, 1], units: 1 }, { ...filters, size: [1, 2] }),
    [
      [
        "error_hidden",
        "overlap-forgotten",
        (i) => `INDEX(error_patches_h_2,${[1, 1, 2, 3, 3, 4][i]},${[1, 2, 2][i % 3]})`,
      ],
    ],
  ],
  [
    stacked(head, head),
    [
      ["scores_h", "forgotten-scale", (i, j) => `SUMPRODUCT(${row("queries_h", i)},${row("keys_h", i - (i % 3) + j)})`],
      [
        "scores_h",
        "scale-without-root",
        (i, j) => `SUMPRODUCT(${row("queries_h", i)},${row("keys_h", i - (i % 3) + j)})/2`,
      ],
      [
        "scores_h",
        "steps-swapped",
        (i, j) => `SUMPRODUCT(${row("keys_h", i)},${row("queries_h", i - (i % 3) + j)})/SQRT(2)`,
      ],
      ["causal_mask_h", "mask-reversed", (i, j) => `IF(${j}>=${i % 3},1,0)`],
      ["scores_h_exp", "forgotten-causal-mask", "EXP(scores_h-scores_h_max)"],
      ["scores_h_exp", "mask-times-score", "EXP(scores_h*causal_mask_h-scores_h_max)"],
      ["delta_scores_h", "softmax-cell-by-cell", "error_attention_h*attention_h*(1-attention_h)"],
      ["error_hidden", "forgotten-path", "MMULT(delta_values_h_2,W_v_h_2)"],
    ],
  ],
  [
    specOf("lstm"),
    [
      ["candidate_t2_h", "wrong-gate", "TANH(INDEX(sums_t2_h,1,1):INDEX(sums_t2_h,2,3))"],
      ["error_cell_t2_h", "forgotten-path", "error_cell_t3_h*forget_gate_t3_h"],
    ],
  ],
  [
    specOf("transformer"),
    [
      ["one_hot_h", "counted-from-zero", "IF(tokens_h={0,1,2,3,4,5},1,0)"],
      ["hidden_activations", "forgotten-positions", "MMULT(one_hot_h,W_h)"],
      ["normalized_h_4", "divided-by-variance", "centred_h_4/deviation_h_4^2"],
      ["hidden_activations_4", "forgotten-gain", "normalized_h_4+TRANSPOSE(b_h_4)"],
      ["hidden_activations_3", "forgotten-shortcut", "hidden_activations_3_3"],
      ["error_hidden_3", "statistics-held-fixed", "error_normalized_h_4/deviation_h_4"],
      ["error_hidden_2", "forgotten-path", "error_hidden_3"],
    ],
  ],
])("planted mistakes are found in their blocks, and named (%#)", async (spec, slips) => {
  for (const [block, mistake, formula] of slips) {
    const { workbook, sheet } = await withSheet(spec);
    if (typeof formula === "string") await sheet.type(block, `=${formula}`);
    else await sheet.fill(block, (i, j) => `=${formula(i, j)}`);
    expect((await checkIteration(workbook)).findings).toMatchObject([{ block, mistake }]);
  }
});

describe.each(["convolution-pooling", "recurrent", "causal-attention", "gru", "transformer"])("%s", (name) => {
  test("its exercise is right once every blank has its formula", async () => {
    const host = await createEmbedded();
    const lesson = buildLesson({ recipe: recipeOf(specOf(name)) });
    const sheet = handle(host, await addExercise(host.workbook, lesson, { mode: "practice", tolerance: 0, seed: 1 }));
    const { design, findings } = await checkIteration(host.workbook);
    const { blanks } = design.exercise;
    expect(findings).toEqual([]);
    for (const block of blocksOf(design).filter(isCalculated)) {
      if (!blanks.includes(block.name)) continue;
      const content = formulaContent(block, design);
      if ("arrayFormula" in content) await sheet.type(block.name, content.arrayFormula);
      else await sheet.fill(block.name, (i, j) => content.formulas[i][j]);
    }
    expect(summaryOf(await checkIteration(host.workbook))).toBe(`${blanks.length} of ${blanks.length} blocks right.`);
  });

  test("its first layer passes the gradient check", async () => {
    const host = await withSheet(specOf(name));
    const id = await addGradientCheck(host.workbook, host.sheet.id, { layer: 0, unit: 1, from: 0 });
    expect(await handle(host, id).number("verdict")).toBe("They agree");
  });
});
