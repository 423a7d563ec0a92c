import { seededRandom, shuffled } from "../../src/core/random";
import { mean } from "../../src/core/statistics";
import { runToEnd } from "../../src/core/task";
import { SAMPLES } from "../../src/data/samples";
import { predictTable } from "../../src/model/predict";
import { trainModel } from "../../src/model/train";
import { gridOf } from "../data/grids";
import { generated, jobFor, QUICK, rings, train } from "./tables";

const numbersIn = (value: unknown): number[] =>
  typeof value === "number"
    ? [value]
    : value && typeof value === "object"
      ? Object.values(value).flatMap(numbersIn)
      : [];
const warned = (report, kind: string) =>
  report.warnings.filter((one) => one.kind === kind).map(({ columns }) => columns);

describe("a default run", () => {
  const progress = [];
  let result;
  beforeAll(() => (result = runToEnd(trainModel(structuredClone(jobFor(rings(300)))), (news) => progress.push(news))));

  test("finds what a linear model cannot, and says so", () => {
    const { verdict, importance, rows, metrics, curves } = result.report;
    expect(verdict).toMatchObject({ metric: "AUC", versusLinear: "better", versusBaseline: "better" });
    expect(verdict.network.value).toBeGreaterThan(0.95);
    expect(verdict.sentences[1]).toContain("Cross-validated on 300 rows");
    expect(rows).toEqual({ usable: 300, training: 240, heldOut: 300, final: 300 });
    expect(importance.at(-1).column).toBe("noise");
    expect(metrics.suggestion.threshold).toBeCloseTo(metrics.classes[1].rows / 300, 1);
    expect(curves.training.at(-1)).toBeLessThan(curves.training[0] / 2);
    expect(result.report.warnings.map(({ kind }) => kind)).toEqual(["imbalance"]);
  });

  test("predicts new rows", () => {
    const fresh = rings(200, 2);
    const scored = predictTable(gridOf(fresh), result.model);
    expect(mean(fresh.slice(1).map((row, i) => Number(scored.prediction(i) === row[4])))).toBeGreaterThan(0.92);
  });

  test("gives plain, finite data, and progress that only advances", () => {
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
    const fractions = progress.map(({ fraction }) => fraction);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect([...new Set(progress.map(({ stage }) => stage))]).toEqual([
      "preparing",
      "searching",
      "assessing",
      "refitting",
    ]);
  });

  test("is reproduced by the report's seed and settings, and by no other seed", () => {
    const { seed, settings } = result.report;
    expect(train(rings(300), { seed, settings })).toEqual(result);
    expect(train(rings(300), { seed: 2, settings }).model).not.toEqual(result.model);
  });
});

test("the samples train well, and the rents beat a straight line", () => {
  expect(train(SAMPLES.iris.values()).report.verdict.network.value).toBeGreaterThan(0.85);
  const { verdict, metrics, heldOut } = train(SAMPLES.rents.values()).report;
  expect([verdict.versusLinear, metrics.r2 > 0.9]).toEqual(["better", true]);
  expect(heldOut.actual).toEqual(heldOut.rowNumbers.map((row) => SAMPLES.rents.values()[row - 1][5]));
});

test("it says when a straight line is as good", () => {
  const line = generated(["a", "b", "y"], 150, (random) => [random(), random()].concat(random())).map((row, i) =>
    i ? [row[0], row[1], 5 * row[0] + row[2]] : row,
  );
  expect(train(line).report.verdict.sentences[0]).toContain("no better than a linear model");
});

test("a few useful columns are found among many", () => {
  const header = [...Array.from({ length: 30 }, (_, i) => `x${i}`), "y"];
  const { report } = train(
    generated(header, 200, (random) => {
      const x = Array.from({ length: 30 }, () => 2 * random() - 1);
      return [...x, x[0] + Math.sin(3 * x[1]) + 0.3 * random()];
    }),
  );
  expect([report.recipe.focus, report.verdict.versusLinear]).toEqual([true, "better"]);
});

test("a skewed column keeps its logarithm only where that straightens its effect", () => {
  const values = generated(["curved", "straight", "y"], 200, (random) => {
    const [a, b] = [random(), random()].map((u) => Math.exp(4 * u));
    return [a, b, 10 * Math.log(a) + b];
  });
  const { inputs } = train(values, { settings: QUICK }).model.preparation;
  expect(inputs.map(({ transform }) => transform !== null)).toEqual([true, false]);
});

describe("held-out rows", () => {
  test("have no effect on the search, the preparation or the weights", () => {
    const settings = { split: { kind: "first", rows: 80 } };
    const spoilt = rings(120).map((row, i) =>
      i <= 80 ? row : [1e6 * i, null, "new", -i, i % 2 ? "within" : "outside"],
    );
    const [clean, changed] = [rings(120), spoilt].map((values) => train(values, { settings }));
    expect({ ...changed.model, importance: [], record: {} }).toEqual({ ...clean.model, importance: [], record: {} });
    expect([changed.report.trials, changed.report.curves]).toEqual([clean.report.trials, clean.report.curves]);
    expect(changed.report.verdict.network).not.toEqual(clean.report.verdict.network);
  });

  test("of a random split have no effect on each other's predictions", () => {
    const held = { settings: { split: { kind: "random", heldOutShare: 0.2 } } };
    const clean = train(rings(100), held).report;
    const [spared, ...others] = clean.heldOut.rowNumbers;
    const changed = train(
      rings(100).map((row, i) => (others.includes(i + 1) ? [50, 1e6, "new", null, row[4]] : row)),
      held,
    ).report;
    expect([changed.heldOut.rowNumbers[0], changed.heldOut.probability[0]]).toEqual([
      spared,
      clean.heldOut.probability[0],
    ]);
    expect(changed.trials).toEqual(clean.trials);
  });

  test("score shuffled labels at chance, even for a network that learns them by heart", () => {
    const overfit = { hidden: [{ activation: "relu", units: 40 }], weightDecay: 0, transform: false };
    const verdicts = [1, 2, 3, 4, 5, 6, 7, 8].map((seed) => {
      const [header, ...rows] = rings(200, seed);
      const labels = shuffled(
        rows.map((row) => row[4]),
        seededRandom(seed),
      );
      const values = [header, ...rows.map((row, i) => row.with(4, labels[i]))];
      return train(values, { seed, settings: seed % 2 ? {} : overfit }).report.verdict;
    });
    // One AUC's deviation is about 0.1 here, so the mean's is 0.035.
    expect(Math.abs(mean(verdicts.map(({ network }) => network.value)) - 0.5)).toBeLessThan(0.1);
    expect(verdicts.filter(({ sentences }) => sentences[0].startsWith("Do not rely")).length).toBeGreaterThanOrEqual(7);
  });
});

describe("warnings", () => {
  const extended = (name: string, cell: (row, i: number) => unknown, values = rings(200)) =>
    train(
      values.map((row, i) => [i ? cell(row, i) : name, ...row]),
      { settings: QUICK },
    ).report;

  test.each([
    ["a number", (row, i) => (row[4] === "within" ? 100 : 0) + (i % 17)],
    ["several labels for each class", (row, i) => (row[4] === "within" ? "aceg" : "bdfh")[i % 4]],
    ["being blank", (row, i) => (row[4] === "within" ? null : i % 17)],
  ])("name a column that gives the class away by %s", (_, cell) => {
    expect(warned(extended("leak", cell), "gives away")).toEqual([["leak"]]);
  });

  test("name a column that gives a number away", () => {
    expect(
      warned(
        extended("tax", (row) => Math.log(row[5]), SAMPLES.rents.values()),
        "gives away",
      ),
    ).toEqual([["tax"]]);
  });

  test("are not fooled by a table sorted by its target", () => {
    expect(
      warned(
        extended("batch", (_, i) => i % 2, SAMPLES.iris.values()),
        "gives away",
      ).flat(),
    ).not.toContain("batch");
  });

  test("name redundant columns and copied rows", () => {
    expect(
      warned(
        extended("twin", (row) => 3 - 250 * row[0]),
        "redundant",
      ),
    ).toEqual([["x", "twin"]]);
    expect(
      warned(
        extended("twin", (row) => (row[2] === "left" ? "z" : "a")),
        "redundant",
      ),
    ).toEqual([["side", "twin"]]);
    expect(warned(train([...rings(60), ...rings(60).slice(1)], { settings: QUICK }).report, "duplicates")).toHaveLength(
      1,
    );
  });
});

describe("an expert's settings", () => {
  test("are used as given", () => {
    const hidden = [
      { activation: "sigmoid", units: 5 },
      { activation: "relu", units: 3 },
    ];
    const given = {
      hidden,
      optimizer: "momentum",
      learningRate: 0.05,
      batchSize: 16,
      epochs: 7,
      weightDecay: 0,
      transform: false,
    };
    const { model, report } = train(rings(100), { settings: given });
    expect(model.networks[0].layers.map((layer) => [layer.activation, layer.weights.length])).toEqual([
      ["sigmoid", 5],
      ["relu", 3],
      ["sigmoid", 1],
    ]);
    expect([report.recipe, report.curves.epochs.length]).toEqual([{ ...given, focus: false }, 7]);
  });

  test("with no hidden layer and no decay give the least-squares line", () => {
    const points = generated(["x", "y"], 50, (random, i) => [i + random(), 3 * i + 20 * random()]);
    const [xs, ys] = [0, 1].map((column) => points.slice(1).map((row) => row[column]));
    const slope = mean(xs.map((x, i) => (x - mean(xs)) * ys[i])) / mean(xs.map((x) => (x - mean(xs)) ** 2));
    const { model } = train(points, { settings: { hidden: [], weightDecay: 0 } });
    expect(predictTable(gridOf([["x"], [10]]), model).prediction(0)).toBeCloseTo(mean(ys) + slope * (10 - mean(xs)), 1);
  });

  test("weigh the classes in the prediction, and leave the probabilities true", () => {
    const blind = generated(["x", "y"], 200, (random, i) => [random(), i % 5 === 0 ? "rare" : "common"]);
    const typical = (classWeights) => {
      const { model } = train(blind, { settings: { hidden: [], classWeights } });
      const scored = predictTable(gridOf([["x"], [0.5]]), model);
      return [scored.prediction(0), scored.probabilities(0)[1], model.target.threshold];
    };
    expect([undefined, [1, 16]].map(typical)).toEqual([
      ["common", expect.closeTo(0.2, 1), 0.5],
      ["rare", expect.closeTo(0.2, 1), 1 / 17],
    ]);
    expect(typical("balanced").slice(1)).toEqual([expect.closeTo(0.2, 1), expect.closeTo(0.2, 9)]);
  });

  test("may hold out rows of one class only", () => {
    const { report } = train(SAMPLES.iris.values().slice(0, 101), {
      settings: { ...QUICK, split: { kind: "first", rows: 80 } },
    });
    expect([report.verdict.metric, report.metrics.auc, report.rows.final]).toEqual(["accuracy", null, 80]);
  });
});

test.each([
  ["one class", rings(40).map((row, i) => (i ? row.with(4, "same") : row)), {}, /only one value/],
  ["an empty target", rings(40).map((row, i) => (i ? row.with(4, null) : row)), {}, /"where", is empty/],
  ["too few rows", rings(12), {}, /Too few rows: the table has 12 rows/],
  [
    "a rare class",
    rings(40).map((row, i) => (i ? row.with(4, i < 3 ? "a" : "b") : row)),
    {},
    /class "a" .* has 2 rows/,
  ],
  [
    "no usable column",
    generated(["id", "k", "y"], 40, (_, i) => [`c${i}`, 1, i % 2]),
    {},
    /no usable column.*"id": identifier; "k": constant/,
  ],
  ["an odd cell", rings(40).with(7, ["oops", 1, "left", 1, "within"]), {}, /A8 \("oops"\) is not a number/],
  ["labels as a number", rings(40), { task: "regression" }, /holds labels/],
  ["numbers as classes", SAMPLES.rents.values(), { task: "multiclass" }, /more than 100 classes/],
  [
    "one class to train on",
    SAMPLES.iris.values(),
    { settings: { split: { kind: "first", rows: 50 } } },
    /all have the same/,
  ],
  ["nothing to test on", rings(40), { settings: { split: { kind: "first", rows: 40 } } }, /0 to test on/],
  ["a hidden softmax", rings(40), { settings: { hidden: [{ activation: "softmax", units: 2 }] } }, /cannot be softmax/],
  [
    "a rate that runs away",
    SAMPLES.rents.values(),
    { settings: { ...QUICK, optimizer: "sgd", learningRate: 1e4 } },
    /Lower the learning rate/,
  ],
])("%s is refused", (_, values, more, message) => {
  expect(() => train(values, more)).toThrow(
    expect.objectContaining({ name: "UserError", message: expect.stringMatching(message) }),
  );
});

test("odd but usable tables give finite reports", () => {
  const tables = [
    generated(["x", "y"], 20, (random, i) => [random(), i % 2]),
    generated(["x", "y"], 24, (random, i) => [i === 3 ? 1 : 0, i % 2]).map((row, i) => [i ? (i * 7) % 5 : "z", ...row]),
    generated(["x", "y"], 40, (random, i) => [random(), i === 0 ? "lone" : i % 2 ? "a" : "b"]),
    generated(["x", "y"], 40, (random, i) => [i === 5 ? 1e30 : random(), 1e12 * random()]),
    generated(["x", "y"], 40, (random, i) => [i % 4 ? null : random(), i < 37 ? 0.5 : i]),
  ];
  for (const [seed, values] of tables.entries()) {
    const result = train(values, { seed });
    expect(numbersIn(result).filter((value) => !Number.isFinite(value))).toEqual([]);
    expect(JSON.stringify(result)).not.toMatch(/NaN|Infinity|undefined/);
  }
});

test.each(["preparing", "searching", "training", "assessing", "refitting"])(
  "Stop while %s keeps a model, and says so",
  (stage) => {
    const task = trainModel(jobFor(rings(200), { settings: { split: { kind: "random", heldOutShare: 0.2 } } }));
    let step = task.next();
    const isTime = (news) => news?.stage === stage && (stage !== "searching" || news.message.includes("relu"));
    while (!step.done && !isTime(step.value)) step = task.next();
    let pauses = 0;
    for (step = task.next(true); !step.done; step = task.next()) pauses++;
    const { model, report } = step.value;
    expect([report.stoppedWhile, report.warnings[0].kind, pauses < 200]).toEqual([stage, "stopped", true]);
    expect(numbersIn(step.value).every(Number.isFinite)).toBe(true);
    expect(report.rows.final).toBeLessThan(200);
    expect(report.verdict.network.value > 0.9).toBe(stage !== "preparing");
    // The verdict is this very model's.
    const scored = predictTable(gridOf(rings(200)), model);
    expect(report.heldOut.probability).toEqual(
      report.heldOut.rowNumbers.map((row) => expect.closeTo(scored.probabilities(row - 2)[1], 12)),
    );
  },
);
