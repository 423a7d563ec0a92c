import { strFromU8, unzipSync } from "fflate";
import { classSet } from "../../src/actions/class-set";
import { addExercise } from "../../src/actions/exercise";
import { checkIteration } from "../../src/actions/iteration";
import { stepSheet } from "../../src/actions/macro";
import { repair } from "../../src/actions/repair";
import { addGradientCheck, explainSelection } from "../../src/actions/tutor";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { summaryOf } from "../../src/lesson/check/summary";
import { variantsOf } from "../../src/lesson/exercise/variant";
import { hintsFor } from "../../src/lesson/explain/hints";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { HOSTS } from "../support/hosts";
import { blockValues, handle } from "../support/sheets";

const lesson = buildLesson({ recipe: preset("mazur") });
const blanks = ["error_output", "delta_output"];
const options = { mode: "practice", blanks, tolerance: 0, seed: 1 };
const statusOf = async (workbook) =>
  Object.fromEntries((await checkIteration(workbook)).blocks.map(({ block, status }) => [block, status]));

describe.each(HOSTS)("on the $name host", ({ create }) => {
  async function exercise(changes = {}) {
    const host = await create();
    return { ...host, sheet: handle(host, await addExercise(host.workbook, lesson, { ...options, ...changes })) };
  }

  test("blocks wait for a blank one, with no errors and no findings, until it is filled in", async () => {
    const { workbook, sheet } = await exercise();
    expect(await sheet.values("W_o_new")).toEqual([
      ["waits for delta_output", null],
      [null, null],
    ]);
    expect(await statusOf(workbook)).toMatchObject({
      output: "right",
      error_output: "blank",
      loss: "waiting",
      W_h_new: "waiting",
    });
    expect(summaryOf(await checkIteration(workbook))).toBe("0 of 2 blocks right.");

    await sheet.type("error_output", "=output-target");
    await sheet.type("delta_output", "=error_output*slope_output");
    expect((await checkIteration(workbook)).findings).toMatchObject([
      { block: "error_output", mistake: "sign-reversed" },
    ]);
    await sheet.type("error_output", "=target-output");
    expect(new Set(Object.values(await statusOf(workbook)))).toEqual(new Set(["right"]));
  });

  test("an assessed exercise gives no verdict, hint, repair, explanation or gradient", async () => {
    const { workbook, user, sheet } = await exercise({ mode: "assessed" });
    await sheet.type("error_output", "=output-target");
    const wrong = await checkIteration(workbook);
    await sheet.type("error_output", "=target-output");
    expect(await checkIteration(workbook)).toEqual(wrong);
    expect(await statusOf(workbook)).toMatchObject({ error_output: "answered", delta_output: "blank" });
    expect(() => hintsFor("delta_output", wrong.design)).toThrow(/assessed/);
    await expect(repair(workbook, sheet.id, "delta_output")).rejects.toThrow(/assessed/);
    await expect(addGradientCheck(workbook, sheet.id, { layer: 0, unit: 0, from: 0 })).rejects.toThrow(
      /give its answers away/,
    );
    await expect(stepSheet(workbook)).rejects.toThrow(/exercise/);
    user.select(sheet.id, await sheet.cell("hidden_input"));
    expect(await explainSelection(workbook)).not.toHaveProperty("equation");
  });

  test("typed, rounded answers pass only within a tolerance that allows them", async () => {
    for (const [tolerance, decimals, status] of [
      [0, 17, "wrong"],
      [0.001, 3, "right"],
      [0.001, 1, "wrong"],
    ]) {
      const { workbook, sheet } = await exercise({ tolerance });
      const [[target], [output]] = [await sheet.values("target"), await sheet.values("output")];
      await sheet.fill("error_output", (_, unit) => (target[unit] - output[unit]).toFixed(decimals));
      expect((await statusOf(workbook)).error_output).toBe(status);
    }
  });

  test("hints go from the idea to a formula that is right", async () => {
    const { workbook, sheet } = await exercise({ blanks: undefined });
    const { design } = await checkIteration(workbook);
    for (const block of design.exercise.blanks) {
      const hints = hintsFor(block, design);
      expect(hints.slice(0, 2).join()).not.toContain("=");
      await sheet.type(block, hints.at(-1).replace(/^[^=]*/, ""));
    }
    expect(summaryOf(await checkIteration(workbook))).toBe("13 of 13 blocks right.");
  });
});

test("a student's file holds no answer, as a value or a formula, and the key holds them all", async () => {
  const [key, student] = await Promise.all(
    (await classSet(lesson, ["A"], { ...options, blanks: undefined })).map(({ make }) => make()),
  );
  const text = Object.values(unzipSync(student))
    .map((part) => strFromU8(part))
    .join();
  expect(text).not.toMatch(/MMULT\(|TRANSPOSE|EXP\(|ᵀ|state="(very)?hidden"/);

  const keyBook = openXlsx(key, "key.xlsx");
  const [table, worked] = await keyBook.listSheets();
  const numbers = (await blockValues(keyBook, table.id, "variants"))
    .flat()
    .filter((value) => typeof value === "number");
  for (const block of ["hidden_activations", "delta_output", "W_h_new"]) {
    for (const answer of (await blockValues(keyBook, worked.id, block)).flat()) {
      expect(numbers.some((value) => Math.abs(value - answer) < 1e-14)).toBe(true);
      expect(text).not.toContain(String(answer).slice(0, 9));
    }
  }
});

test("variants differ from each other, and the same seed makes the same ones", () => {
  const weights = (seed) =>
    variantsOf(lesson, new Array(50).fill(""), { ...options, seed }).map((variant) =>
      JSON.stringify(variant.lesson.network),
    );
  expect(new Set([...weights(1), ...weights(2)]).size).toBe(100);
  expect(weights(1)).toEqual(weights(1));
  expect(() => variantsOf(lesson, [""], { ...options, blanks: ["W_h"] })).toThrow(
    /"W_h" cannot be left blank. Choose from hidden_input/,
  );
});
