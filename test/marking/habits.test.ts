import { addExercise } from "../../src/actions/exercise";
import { checkIteration, generate, summaryOf } from "../../src/actions/iteration";
import { repair } from "../../src/actions/repair";
import { seededRandom } from "../../src/core/random";
import { variantsOf } from "../../src/lesson/exercise/variant";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { markSheet } from "../../src/marking/mark";
import { each, keyOf, rounded, typingInto, workThrough } from "../lesson/hand-worker";
import { createEmbedded } from "../support/hosts";
import { handle } from "../support/sheets";
import { handIn, marksOf, setExercises } from "../support/students";

const STUDENTS = Number(process.env.STUDENTS ?? 3);
const mapBlocks = (answers, change) =>
  Object.fromEntries(Object.entries(answers).map(([name, values]) => [name, change(name, values)]));

describe.each(["tutorial", "mazur", "xor"])("typed answers to %s, within 0.001", (name) => {
  const options = { mode: "assessed", tolerance: 0.001, seed: 9 } as const;
  const variants = variantsOf(buildLesson({ recipe: preset(name) }), new Array(STUDENTS).fill(""), options);
  const key = keyOf(variants);
  const mistakesOf = (fill) =>
    variants.map(({ lesson }) => markSheet(typingInto(lesson)(fill(lesson)), key).mistakes.join("; "));
  const unlike = (pattern, fill) => mistakesOf(fill).filter((text) => !pattern.test(text));

  test.each([
    ["a decimal comma", (value) => value.toFixed(3).replace(".", ",")],
    ["a point and a true minus", (value) => ` ${value.toFixed(3).replace("-", "−")}`],
  ])("text with %s is read as numbers", (_, spell) => {
    expect(unlike(/^$/, (lesson) => mapBlocks(workThrough(lesson), (_, values) => each(values, spell)))).toEqual([]);
  });

  test.each([
    ["rounded at each step", (lesson) => workThrough(lesson, rounded(2))],
    ["rounded only when written", (lesson) => mapBlocks(workThrough(lesson), rounded(2))],
    ["cut off", (lesson) => workThrough(lesson, (_, values) => each(values, (x) => Number(x.toFixed(3).slice(0, -1))))],
    ["as two figures", (lesson) => workThrough(lesson, (_, values) => each(values, (x) => Number(x.toPrecision(2))))],
  ])("two decimals, %s, are one mistake", (_, fill) => {
    // A step can vanish in so few digits, and unchanged weights earn nothing.
    expect(unlike(/^\w+: too few decimals(; \w+_new: no update)*$/, fill)).toEqual([]);
  });

  test("one slip costs one mark when the calculator keeps more digits than the sheet", () => {
    const random = seededRandom(1);
    const misjudged = key.design.exercise.blanks.flatMap((block) =>
      [3, 4].flatMap((decimals) => {
        const shift = (value, i, j) => (i + j === 0 ? value + 0.05 + 2 * random() : value);
        const slip = (at, values) => (at === block ? each(values, shift) : values);
        return unlike(new RegExp(`^${block}: [^;]+$`), (lesson) =>
          mapBlocks(workThrough(lesson, slip), rounded(decimals)),
        );
      }),
    );
    expect(misjudged).toEqual([]);
  });

  test("any signs for the errors and deltas are right, if the updates are", () => {
    const random = seededRandom(2);
    for (const share of [1, 0.5, 0.5, 0.5]) {
      const negate = (block, values) =>
        /^(error|delta)/.test(block) && random() < share ? each(values, (value) => -value) : values;
      expect(unlike(/^$/, (lesson) => mapBlocks(workThrough(lesson, rounded(3)), negate))).toEqual([]);
    }
  });
});

const updates = (sign, rate = "learning_rate") => ({
  W_o_new: `=W_o${sign}${rate}*MMULT(TRANSPOSE(delta_output),hidden_activations)`,
  W_h_new: `=W_h${sign}${rate}*MMULT(TRANSPOSE(delta_hidden_activations),input)`,
  b_o_new: `=b_o${sign}${rate}*MMULT(TRANSPOSE(delta_output),ones)`,
  b_h_new: `=b_h${sign}${rate}*MMULT(TRANSPOSE(delta_hidden_activations),ones)`,
});
const BACKWARD = {
  error_output: "=target-output",
  delta_output: "=error_output*slope_output",
  error_hidden: "=MMULT(delta_output,W_o)",
  delta_hidden_activations: "=error_hidden*slope_hidden_activations",
};
const TEXTBOOK = { ...BACKWARD, error_output: "=output-target", ...updates("-") };

describe("formulas", () => {
  let set;
  beforeAll(async () => (set = await setExercises([""], { blanks: Object.keys(TEXTBOOK) })));

  test.each([
    ["output − target, subtracted", TEXTBOOK, null],
    [
      "the minus taken at the delta",
      { ...TEXTBOOK, delta_output: "=-1*error_output*slope_output", ...updates("+") },
      null,
    ],
    ["output − target, added", { ...TEXTBOOK, ...updates("+") }, "error_output: sign reversed"],
    ["target − output, subtracted", { ...BACKWARD, ...updates("-") }, "W_o_new: sign reversed"],
    [
      "the textbook's, with a slope forgotten",
      { ...TEXTBOOK, delta_output: "=error_output" },
      "delta_output: forgotten slope",
    ],
    [
      "the textbook's, with a sign slip",
      { ...TEXTBOOK, error_hidden: "=0-MMULT(delta_output,W_o)" },
      "error_hidden: sign reversed",
    ],
    ["the textbook's, with one update added", { ...TEXTBOOK, W_h_new: updates("+").W_h_new }, "W_h_new: sign reversed"],
    ["the rate typed in", { ...BACKWARD, ...updates("+", "0.1") }, "W_o_new: rate typed in"],
    ["the textbook's, with the rate typed in", { ...TEXTBOOK, ...updates("-", "0.1") }, "W_o_new: rate typed in"],
    ["the rate left out", { ...BACKWARD, ...updates("+", "1") }, "W_o_new: rate missing"],
  ])("%s", async (_, answers, mistakes) => {
    const [row] = await marksOf([await handIn(set.files[0], answers)], set.key);
    expect(row).toMatchObject({ mistakes, score: mistakes ? 7 : 8 });
  });

  test("a sigmoid of a spill, as Excel writes it for a dragged range, is right, and a slip before it costs one mark", async () => {
    const { key, files } = await setExercises([""], { blanks: ["hidden_input", "hidden_activations"] });
    const sums = "=MMULT(input,TRANSPOSE(W_h))";
    const hidden_activations = async (sheet) => {
      const formula = `=1/(1+EXP(-${await sheet.address("hidden_input")}#))`;
      return (row, column) => (row + column === 0 ? formula : "");
    };
    const work = [`${sums}+TRANSPOSE(b_h)`, sums].map((hidden_input) =>
      handIn(files[0], { hidden_input, hidden_activations }),
    );
    expect(await marksOf(await Promise.all(work), key)).toMatchObject([
      { score: 2 },
      { score: 1, mistakes: "hidden_input: forgotten bias" },
    ]);
  });

  test("the other sign is wrong where the sheet supplies an update that adds", async () => {
    const { key, files } = await setExercises([""], { blanks: ["error_output", "W_o_new"] });
    const answers = { error_output: TEXTBOOK.error_output, W_o_new: TEXTBOOK.W_o_new };
    expect(await marksOf([await handIn(files[0], answers)], key)).toMatchObject([{ score: 1 }]);
  });
});

describe("the check", () => {
  test("passes the textbook's signs with a note, and mends a slip in those signs", async () => {
    const host = await createEmbedded();
    const sheet = handle(host, (await generate(host.workbook, {}))[0]);
    const downhill = await sheet.values("W_h_new");
    for (const [block, formula] of Object.entries(TEXTBOOK)) if (block !== "W_h_new") await sheet.type(block, formula);
    const { findings } = await checkIteration(host.workbook);
    expect(findings).toMatchObject([{ block: "W_h_new", mistake: "sign-reversed" }]);
    await repair(host.workbook, sheet.id, "W_h_new");
    expect(await sheet.values("W_h_new")).toEqual(downhill);
    expect(summaryOf(await checkIteration(host.workbook))).toMatch(/^All .* agree .* output − target/);
  });

  test("names too few decimals once", async () => {
    const host = await createEmbedded();
    const options = { mode: "practice", tolerance: 0.001, seed: 1 } as const;
    const lesson = buildLesson({ recipe: preset("mazur") });
    const sheet = handle(host, await addExercise(host.workbook, lesson, options));
    const answers = workThrough(variantsOf(lesson, [""], options)[0].lesson, rounded(2));
    for (const [block, values] of Object.entries(answers)) await sheet.fill(block, (i, j) => values[i][j]);
    expect(summaryOf(await checkIteration(host.workbook))).toBe("12 of 13 blocks right, and 1 fault to look at.");
  });
});
