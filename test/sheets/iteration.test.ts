import fc from "fast-check";
import { checkAll, checkIteration, generate } from "../../src/actions/iteration";
import { parameterValues } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset, PRESET_NAMES } from "../../src/lesson/presets/presets";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { networkOf } from "../../src/network/from-spec";
import { iterate, lossOf } from "../../src/network/reference";
import { chainPlans } from "../../src/sheets/iteration/layout";
import { freeSheetName } from "../../src/sheets/sheet-names";
import oracle from "../fixtures/one-step.json";
import { expectClose } from "../support/close";
import { HOSTS } from "../support/hosts";
import { anySpec, handle, withSheet } from "../support/sheets";

describe.each(HOSTS)("on the $name host", ({ create }) => {
  test.each(oracle.cases)("the sheet for $name calculates what PyTorch does", async ({ spec, expected }) => {
    const { workbook, sheet } = await withSheet(spec, create);
    for (const [name, values] of Object.entries(expected)) expectClose(await sheet.values(name), values, 1e-11, name);
    expect((await checkIteration(workbook)).findings).toEqual([]);
  });

  test("an edit to a chain's first sheet flows to its last", async () => {
    const host = await withSheet({ recipe: preset("mazur"), chain: 4 }, create);
    await host.sheet.type("W_h", -0.7, 1, 0);
    await host.sheet.type("input", 0.9);
    await host.sheet.type("learning_rate", 2);
    const spec = structuredClone({ ...preset("mazur").spec, learningRate: 2 });
    [spec.layers[0].weights[1][0], spec.input[0][0]] = [-0.7, 0.9];
    let network = networkOf(spec, spec);
    for (const [count, id] of host.ids.entries()) {
      network = iterate(network, spec).updated;
      expectClose(await handle(host, id).values("W_h_new"), network.layers[0].weights, 1e-13);
      expect(await handle(host, id).number("iteration")).toBe(count);
    }
    expect((await checkAll(host.workbook)).flatMap(({ findings }) => findings)).toEqual([]);

    await host.sheet.type("target", "none");
    expect((await checkAll(host.workbook)).map(({ findings }) => findings.length)).toEqual([1, 0, 0, 0]);
  });

  test("a taken sheet name is left to its owner", async () => {
    const { workbook, user } = await create();
    const mine = user.addSheet("TUTORIAL", [["mine"]]);
    await generate(workbook, {});
    expect(user.sheetNames()).toContain("Tutorial (2)");
    expect(user.value(mine, { row: 0, column: 0 })).toBe("mine");
  });
});

test("any network's sheet agrees with the reference, saturated or not", async () => {
  await fc.assert(
    fc.asyncProperty(anySpec({ scales: [1, 1, 5000], mostHidden: 8 }), async (spec) => {
      const { updated, loss } = iterate(networkOf(spec, spec), spec);
      const { workbook, sheet } = await withSheet(spec);
      for (const [name, values] of parameterValues(updated.layers))
        expectClose(await sheet.values(`${name}_new`), values, 1e-9, name);
      expectClose(await sheet.values("loss"), loss, 1e-10);
      // Huge updated weights magnify rounding in the second pass; the check holds that one step by step.
      if (Math.max(...spec.input.flat().map(Math.abs)) <= 1)
        expectClose(await sheet.values("loss_new"), lossOf(updated, spec), 1e-9);
      expect((await checkIteration(workbook)).blocks.filter(({ status }) => status !== "right")).toEqual([]);
    }),
    { seed: 2, numRuns: 80 },
  );
});

test("the tutorial has the walkthrough's formulas, under its three headings", () => {
  const [plan] = chainPlans(buildLesson({}), 1, []);
  const regionOf = (name) =>
    plan.regions.find(({ area }) => area === plan.names.find((entry) => entry.name === name).area);
  const formulas = {
    hidden_input: "=MMULT(input,TRANSPOSE(W_h))+TRANSPOSE(b_h)",
    error_output: "=target-output",
    slope_output: "=output*(1-output)",
    delta_output: "=error_output*slope_output",
    error_hidden: "=MMULT(delta_output,W_o)",
    W_h_new: "=W_h+learning_rate*MMULT(TRANSPOSE(delta_hidden_activations),input)",
  };
  for (const [name, arrayFormula] of Object.entries(formulas)) expect(regionOf(name).content).toEqual({ arrayFormula });
  expect(
    plan.regions
      .filter(({ style }) => /^(forward|backward|update)Heading$/.test(style))
      .map(({ content }) => content.values[0][0].split(",")[0]),
  ).toEqual(["1. Forward propagation", "2. Backward propagation", "3. Updating weights"]);
  expect(regionOf("W_h")).toMatchObject({ style: "givenCells", area: { rows: 3, columns: 5 } });
});

test("no two regions of any sheet overlap, and none leaves the page", () => {
  const lessons = [
    ...PRESET_NAMES.map((name) => buildLesson({ recipe: preset(name) })),
    ...fc
      .sample(anySpec({ mostHidden: 8 }), { seed: 3, numRuns: 40 })
      .map((spec) => buildLesson({ recipe: recipeOf(spec) })),
  ];
  for (const lesson of lessons) {
    const [{ regions, charts, columnWidths }] = chainPlans(lesson, 1, []);
    const cells = [...regions, ...charts].flatMap(({ area }) =>
      Array.from({ length: area.rows * area.columns }, (_, i) => [
        area.row + Math.floor(i / area.columns),
        area.column + (i % area.columns),
      ]),
    );
    expect(new Set(cells.map(String)).size).toBe(cells.length);
    expect(cells.filter(([, column]) => column >= columnWidths.length)).toEqual([]);
  }
});

test("any wanted name gives a legal, free sheet name", () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit: "grapheme", maxLength: 50 }), fc.constantFrom("History", "'a'", "a/b")),
      (wanted) => {
        const first = freeSheetName(wanted, []);
        for (const name of [first, freeSheetName(wanted, [first.toLowerCase()])])
          expect(name).toMatch(/^(?!'|history$)[^/\\?*:[\]]{1,31}(?<!')$/i);
        expect(freeSheetName(wanted, [first])).not.toBe(first);
      },
    ),
    { seed: 4 },
  );
});
