// A model in use over the following month: trained further, checked on later rows, and read by an analyst.
import { readFileSync } from "node:fs";
import { typedAmount, typedShare } from "../../src/actions/amounts";
import { sum } from "../../src/core/matrix";
import { seededRandom, shuffled } from "../../src/core/random";
import { mean } from "../../src/core/statistics";
import { runToEnd } from "../../src/core/task";
import { readDelimited } from "../../src/data/detect/delimited";
import { valuesOf } from "../../src/data/detect/grid-values";
import { readTarget } from "../../src/data/prepare/target";
import { checkModels } from "../../src/model/monitor/check-models";
import { jobToTrainFurther, predictTable } from "../../src/model/predict";
import { atThreshold } from "../../src/model/report/decisions";
import { trainModel } from "../../src/model/train";
import { findSplit } from "../../src/model/validation/plan";
import { gridOf } from "../data/grids";
import { generated, jobFor, train } from "./tables";

const LINEAR = { settings: { hidden: [] } };
const rowsIn = (name: string) =>
  valuesOf(readDelimited(readFileSync(`test/fixtures/using/${name}.csv`), name)).filter(([first]) => first !== null);
const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const day = (i: number) => new Date(Date.UTC(2021, 0, 1 + i)).toISOString().slice(0, 10);
const actual = (values) => values.slice(1).map((row) => Number(row.at(-1)));
function predicted(values, model) {
  const { prediction } = predictTable(gridOf(values), model);
  return values.slice(1).map((_, row) => prediction(row));
}
const rmse = (values, { model }) =>
  Math.sqrt(mean(predicted(values, model).map((y, i) => (y - values[i + 1].at(-1)) ** 2)));
const further = (values, { model }, settings = {}) =>
  runToEnd(trainModel({ ...jobToTrainFurther(gridOf(values), model, 1), settings }));
const warned = ({ report }, kind: string) =>
  report.warnings.filter((one) => one.kind === kind).map(({ columns }) => columns);
function labelled(values) {
  const { table, target: targetIndex } = jobFor(values);
  return { table, targetIndex, target: readTarget(table, targetIndex) };
}

describe("training further", () => {
  const [table, fresh, later] = ["table", "new", "later"].map((name) => rowsIn(`further-on-few-rows/${name}`));
  const dearer = (values) => values.map((row, i) => (i ? row.with(-1, 1.3 * row.at(-1)) : row));
  let first;
  beforeAll(() => (first = train(table)));

  test("on a few like rows saves nothing worse", () => {
    const second = further(fresh, first);
    expect(rmse(later, second)).toBeLessThanOrEqual(1.05 * rmse(later, first));
    expect(second.report.further.before.value).toBeCloseTo(rmse(fresh, first), 9);
  });

  test("on a few rows of a changed world follows them, and reports the model that it saves", () => {
    const second = further(dearer(fresh), first);
    expect(rmse(dearer(later), second)).toBeLessThan(rmse(dearer(later), first) / 2);
    const { low, high } = second.report.verdict.network;
    expect([low < rmse(dearer(later), second), rmse(dearer(later), second) < high]).toEqual([true, true]);
  });

  test("for one epoch leaves a good model good, and a ruinous rate is not saved", () => {
    const own = rowsIn("further-for-one-epoch/table");
    const saved = train(own, {
      settings: { hidden: [{ units: 16, activation: "tanh" }], optimizer: "adam", epochs: 100, weightDecay: 0 },
    });
    expect(further(own, saved, { epochs: 1, learningRate: 1e-4 }).report.verdict.tone).toBe("good");
    expect(further(own, saved, { epochs: 1, learningRate: 2 }).model).toEqual(saved.model);
  });
});

describe("the split", () => {
  const walks = (seed: number) => {
    const levels = [0, 0, 0];
    return generated(["a", "b", "y"], 400, (random) => levels.map((_, i) => (levels[i] += normal(random))), seed);
  };
  const curve = generated(["x", "z", "y"], 400, (random) =>
    ((x) => [x, random(), Math.sin(6 * x) + 0.2 * random()])(random()),
  );
  const sortedBy = ([header, ...rows], column: number) => [header, ...rows.toSorted((a, b) => a[column] - b[column])];

  test.each([1, 2, 3, 4, 5])("follows the rows of undated random walks, unless they are shuffled (%i)", (seed) => {
    const [header, ...rows] = walks(seed);
    expect(findSplit(labelled([header, ...rows]))).toEqual({ kind: "order" });
    expect(findSplit(labelled([header, ...shuffled(rows, seededRandom(1))]))).toBeUndefined();
  });

  test.each([0, 2])("is random for a table that is only sorted by its column %i", (column) =>
    expect(findSplit(labelled(sortedBy(curve, column)))).toBeUndefined(),
  );

  test("is random for a table that is sorted by a category, and then by its classes", () => {
    const values = generated(["Region", "x", "won"], 400, (random) => [
      "ABCDE"[Math.floor(5 * random())],
      random(),
      random() < 0.5 ? "yes" : "no",
    ]);
    const sorted = values.slice(1).sort((a, b) => `${a[0]}${a[2]}`.localeCompare(`${b[0]}${b[2]}`));
    expect(findSplit(labelled([values[0], ...sorted]))).toBeUndefined();
  });

  test.each(["undated-drift", "groups-on-shared-days"])("gives %s an honest score", (name) => {
    const result = train(rowsIn(`${name}/table`), LINEAR);
    expect(result.report.verdict.network.value).toBeGreaterThan(0.4 * rmse(rowsIn(`${name}/later`), result));
  });

  test("stays by group where the shared dates tell nothing", () => {
    const values = generated(["Patient", "Date", "a", "y"], 600, (random, i) => [
      `P${i % 30}`,
      day(Math.floor(i / 30)),
      random(),
      ((i % 30) % 7) + random(),
    ]);
    expect(findSplit(labelled(values))).toEqual({ kind: "group", column: 0 });
  });
});

describe("notes", () => {
  const meter = generated(["Start", "End", "y"], 300, (random) => {
    const [start, used] = [1e5 * random(), 50 * random()];
    return [start, start + used, used > 25 ? "high" : "low"];
  });

  test.each([
    ["dates", rowsIn("gap-between-dates/table")],
    ["readings", meter],
  ])("call no two %s redundant whose gap is the signal", (_, values) => {
    const result = train(values, LINEAR);
    expect([warned(result, "redundant"), result.report.verdict.network.value > 0.95]).toEqual([[], true]);
  });

  test("name a total that includes the target", () =>
    expect(warned(train(rowsIn("part-of-a-total/table"), LINEAR), "gives away")).toEqual([["Total"]]));

  test("call no rows copies that only agree", () => {
    const values = rowsIn("alike-is-not-copied/table");
    for (const table of [values, values.map((row) => row.slice(1))])
      expect(warned(train(table, LINEAR), "duplicates")).toEqual([]);
  });

  test("doubt a lone spike in a series, and not a yearly one", () => {
    const values = generated(["Day", "y"], 800, (random, i) => [
      day(i),
      100 + 30 * (i % 7) + 5 * random() + (i % 365 === 357 || i === 600 ? 400 : 0),
    ]);
    expect(train(values, LINEAR).report.secondLook.rows.map(({ rowNumber }) => rowNumber)).toEqual([602]);
  });
});

describe("targets", () => {
  test("that are never negative get no negative prediction", () => {
    const values = rowsIn("never-negative/table");
    const { model, report } = train(values, LINEAR);
    expect([Math.min(...predicted(values, model)), Math.min(...report.heldOut.predicted)]).toEqual([0, 0]);
  });

  test("that count events add up", () => {
    const values = rowsIn("rare-counts/table");
    expect(Math.abs(sum(predicted(values, train(values).model)) / sum(actual(values)) - 1)).toBeLessThan(0.15);
  });

  test("that are ratings keep their order and their scale, whatever their header", () => {
    const values = generated(["a", "Q7"], 300, (random) =>
      ((a) => [a, Math.max(1, Math.min(5, Math.round(6 * a + random() - 0.5)))])(random()),
    );
    expect(predicted([["a", "Q7"], [-9], [9]], train(values, LINEAR).model)).toEqual([1, 5]);
  });

  test.each([
    [
      ["Yes", "No", "Yes", "No", "Y", "n"],
      ["No", "Yes"],
    ],
    [
      ["Male", "Female", "Male", "Female", "M", "F"],
      ["Female", "Male"],
    ],
    [
      ["A", "B", "AB", "O"],
      ["A", "AB", "B", "O"],
    ],
    [
      ["High", "Low", "Medium"],
      ["Low", "Medium", "High"],
    ],
  ])("of %j have the classes %j", (cells, labels) =>
    expect(
      labelled(generated(["a", "y"], 60, (random, i) => [random(), cells[i % cells.length]])).target.labels,
    ).toEqual(labels),
  );
});

describe("a decision", () => {
  const leavers = generated(["a", "y"], 300, (random) => ((a) => [a, random() < a * a ? "churn" : "stay"])(random()));
  const { model, report } = train(leavers, { settings: { hidden: [], costMissed: 4 } });

  test("is scored for the class to act on, and at the threshold that is now set", () => {
    expect(report.metrics.precision).toBe(report.metrics.classes[0].precision);
    const { decision, verdict } = atThreshold(report, 0);
    const share = leavers.filter((row) => row[1] === "churn").length / 300;
    expect(decision.expectedCosts.atThreshold).toBeCloseTo(1 - share, 12);
    expect(verdict.sentences.at(-1)).toContain(`At a threshold of 0, it gets ${(100 * share).toFixed(1)}%`);
  });

  test("keeps its costs in training further", () =>
    expect(further(leavers, { model }).report.decision.costs).toEqual({ missed: 4, falseAlarm: 1 }));

  test("ranks a call list, and flags an empty row", () => {
    const list = predictTable(
      gridOf([
        ["name", "a"],
        ["x", 0.1],
        ["y", null],
        ["z", 0.9],
      ]),
      model,
      { ranked: true },
    );
    expect([[...list.table.gridRows], [0, 1, 2].map((row) => list.flags(row).length)]).toEqual([
      [3, 2, 1],
      [0, 1, 0],
    ]);
  });

  test("takes a threshold as people type it", () => {
    expect(["0.3", "0,3", " 30% ", ".3"].map(typedShare)).toEqual([0.3, 0.3, 0.3, 0.3]);
    expect(["30", "-0.3", "<0.3", ""].map(typedShare)).toEqual(Array(4).fill(undefined));
  });

  test("takes costs as people type them", () =>
    expect(["1,000", "$100", "0,5", "1.000 €", "1e3", "-5", "5%", "x"].map(typedAmount)).toEqual([
      1000,
      100,
      0.5,
      1000,
      1000,
      undefined,
      undefined,
      undefined,
    ]));
});

describe("a linear model", () => {
  const rents = (rows: number, seed: number, { slope = 12, larger = 0 } = {}) =>
    generated(
      ["Area", "Side", "Rent"],
      rows,
      (random) => {
        const [area, isSouth] = [30 + larger + 60 * random(), random() < 0.3];
        return [area, isSouth ? "south" : "north", 200 + slope * area + 80 * Number(isSouth) + 10 * normal(random)];
      },
      seed,
    );
  const { model, report } = train(rents(300, 1));
  const check = (values) => runToEnd(checkModels(gridOf(values), [{ name: "rents", model }])).models[0];

  test("has its coefficients in the user's units", () =>
    expect(report.coefficients.terms.map(({ term, values }) => [term, values[0]])).toEqual([
      ["Intercept", expect.closeTo(200, -1)],
      ["Area, per unit", expect.closeTo(12, 0.7)],
      ["Side: south, against north", expect.closeTo(80, -1)],
    ]));

  test("is seldom said to have slipped or shifted on like rows", () => {
    const checks = Array.from({ length: 40 }, (_, seed) => check(rents(100, seed + 2)));
    expect(
      checks.filter(({ status, shifted }) => status === "slipped" || shifted.length > 0).length,
    ).toBeLessThanOrEqual(2);
  });

  test("slips when the world changes, and names the column that has shifted", () => {
    const dearer = rents(100, 2, { slope: 12.4 });
    expect(check(dearer)).toMatchObject({
      status: "slipped",
      score: { value: expect.closeTo(rmse(dearer, { model }), 9) },
    });
    expect(check(rents(100, 2, { larger: 25 })).shifted.map(({ column }) => column)).toContain("Area");
  });

  test("is not judged on its own rows", () => {
    expect(check(rents(300, 1))).toMatchObject({ status: "unclear", rows: 0, seenRows: 300, score: null });
    expect(check(rents(350, 1))).toMatchObject({ rows: 50, seenRows: 300 });
  });
});
