// A model's named functions, in IronCalc as it comes and in our own engine, against the model's own predictions.
import { addOneColumnWithModel } from "../../src/actions/model";
import { valuesOf } from "../../src/data/detect/grid-values";
import * as ironcalc from "../../src/hosts/embedded/ironcalc";
import { predictTable } from "../../src/model/predict";
import { outlineOf } from "../../src/sheets/model/formula-columns";
import { modelFunctions } from "../../src/sheets/model/model-functions";
import { modelPlan } from "../../src/sheets/model/model-sheet";
import { textGrid } from "../data/grids";
import { BLEND_TASKS, blendModel, NARROW_ROWS, narrowModel, NEW_BLEND_ROWS } from "../support/blends";
import { createEmbedded } from "../support/hosts";
import { expectedResults, expectSameResults, NEW_ROWS, trained } from "../support/models";
import { inPlainIronCalc } from "../support/plain-ironcalc";
import { gridOf } from "../support/sheets";
import { linearModel, untidyCsv } from "../support/untidy-tables";

function wanted(model, rows) {
  const { table, prediction, probabilities, bounds } = predictTable(gridOf(rows), model, {
    range: model.ranges && 0.9,
  });
  const chance = (shares) => {
    const claims = shares.map((share, i) => share * (model.target.classWeights?.[i] ?? 1));
    return shares[shares.length === 2 ? model.target.positive : claims.indexOf(Math.max(...claims))];
  };
  return Array.from({ length: table.rows }, (_, row) => [
    prediction(row),
    ...(model.target.labels ? [chance(probabilities(row))] : bounds(row)),
  ]);
}

const resultsOf = ({ target, ranges }) => [
  "prediction",
  ...(target.labels ? ["probability"] : ranges ? ["low", "high"] : []),
];

describe("in plain IronCalc", () => {
  test.each(Object.entries(NARROW_ROWS))("those of a model of one %s agree with it", (role, rows) => {
    const model = narrowModel(role);
    expectSameResults(inPlainIronCalc(model, rows, resultsOf(model)), wanted(model, rows));
  });

  test.each(BLEND_TASKS)("a %s blend's functions agree with it", (task) => {
    const model = blendModel(task, { hasGap: true });
    expectSameResults(inPlainIronCalc(model, NEW_BLEND_ROWS, resultsOf(model)), wanted(model, NEW_BLEND_ROWS));
  });

  test.each([
    ["regression", "sigmoid"],
    ["numbered", "leaky-relu"],
  ])(
    "those of a %s model with awkward names and %s units agree, and flag what is unusual",
    async (kind, activation) => {
      const { model } = await trained(kind, activation);
      expectSameResults(inPlainIronCalc(model, NEW_ROWS, resultsOf(model)), wanted(model, NEW_ROWS));
      expect(inPlainIronCalc(model, NEW_ROWS, ["flags"]).flat()).toEqual([
        "",
        "No value that the model can use, so this is only a guess. ",
        "-kind: unseen category. ",
        "",
        "=skewed: far outside the training range. ",
      ]);
    },
  );
});

describe("in our own engine", () => {
  afterEach(() => jest.restoreAllMocks());

  async function shown(model, grid) {
    const { workbook } = await createEmbedded();
    const { notes } = await addOneColumnWithModel(workbook, model, grid);
    const [header, ...rows] = valuesOf(await workbook.readTable({ kind: "sheet", name: "Predictions" }));
    expect(header.slice(grid.columns)).toEqual(["prediction"]);
    return { notes, rows: rows.map((row) => row.slice(-1)) };
  }

  test.each(BLEND_TASKS)("a %s blend's function agrees with it, with no help from IronCalc", async (task) => {
    const [model, calculate] = [blendModel(task, { hasGap: true }), jest.spyOn(ironcalc, "calculateSheets")];
    const { rows, notes } = await shown(model, gridOf(NEW_BLEND_ROWS));
    expectSameResults(
      rows,
      wanted(model, NEW_BLEND_ROWS).map((row) => row.slice(0, 1)),
    );
    const calculated = calculate.mock.calls.map(([{ sheets }]) => sheets[0].name);
    expect([notes, calculated.includes("Predictions")]).toEqual([[], false]);
  });

  test.each([
    ["english", [/text in .*"Seen", "Month".*, so the sheet holds/]],
    ["german", []],
  ])("an untidy table in %s agrees, as its text is read by the function or before it", async (language, said) => {
    const [{ model }, grid] = [linearModel(untidyCsv(language)), textGrid(untidyCsv(language))];
    const { rows, notes } = await shown(model, grid);
    expectSameResults(rows, expectedResults(predictTable(grid, model)));
    expect(notes).toEqual(said.map((pattern) => expect.stringMatching(pattern)));
  });
});

test("a model of 253 columns with long names has functions that Excel can hold, and one of 254 has none", () => {
  const wide = (columns) => {
    const header = Array.from({ length: columns + 1 }, (_, i) => `a long name for the measurement ${i}`);
    const rows = Array.from({ length: 24 }, (_, row) =>
      header.map((_, i) => (((row + 3) * (i + 7)) % 251) / 4 + row / 7),
    );
    const { model } = linearModel([header, ...rows].join("\n"));
    return {
      model,
      rows: [header, rows[0]],
      functions: modelFunctions(model, outlineOf(modelPlan(model, "Jo's model (2")), []),
    };
  };
  const { model, rows, functions } = wide(253);
  expect(Math.max(...functions.missing.map(({ formula }) => formula.length))).toBeLessThanOrEqual(8192);
  expectSameResults(inPlainIronCalc(model, rows, ["prediction"]), [[predictTable(gridOf(rows), model).prediction(0)]]);
  expect(wide(254).functions).toBeUndefined();
});
