// Each caption's claim holds on at least nine of ten seeds, and each exhibit shows what the reference calculates.
import { checkIteration } from "../../../src/actions/iteration";
import { runIterations, saveRun } from "../../../src/actions/macro";
import { repair } from "../../../src/actions/repair";
import { runToEnd } from "../../../src/core/task";
import { buildLesson } from "../../../src/lesson/presets/build-lesson";
import { preset } from "../../../src/lesson/presets/presets";
import { heldOutLoss, iterate, lossOf, networkOutput } from "../../../src/network/reference";
import { runMacro } from "../../../src/training/macro";
import { localRunner } from "../../../src/workers/runner";
import { expectClose } from "../../support/close";
import { withSheet } from "../../support/sheets";

function trained(network, examples, iterations) {
  return { ...network, layers: runToEnd(runMacro({ network, examples, iterations })).layers };
}

function expectMostSeeds(name, claim) {
  const recipe = preset(name);
  const failures = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].filter((seed) => {
    const lesson = buildLesson({ recipe, seed });
    return !claim({
      ...lesson,
      train: (network = lesson.network) => trained(network, lesson.examples, recipe.iterations),
    });
  });
  expect(failures.slice(1)).toEqual([]);
  // Seed 1 is the one that a student meets.
  expect(failures).not.toContain(1);
}

function blockValues(network, examples) {
  const { graph, valuesOf } = iterate(network, examples);
  const nodes = [...graph.forward.blocks, ...graph.backward.blocks];
  return (name) => valuesOf(nodes.find(({ label }) => label.name === name)).flat();
}

/** Answering 0 would cost this. */
const guessing = ({ target }) => target.flat().reduce((total, value) => total + value ** 2 / 2, 0);

describe("the memory task", () => {
  test("an LSTM unit learns it, opens its input gate at the mark, and then keeps its cell", () => {
    expectMostSeeds("lstm", ({ train, heldOut }) => {
      const network = { ...train(), batchSize: undefined };
      const values = blockValues(network, heldOut);
      const gates = (stem, row) => [1, 2, 3, 4].map((step) => values(`${stem}_t${step}_h`)[row]);
      const usesGates = heldOut.input.every((_, row) => {
        const [written, mark] = [gates("input_gate", row), row % 4];
        const kept = gates("forget_gate", row).slice(mark + 1);
        return written.indexOf(Math.max(...written)) === mark && kept.every((share) => share > 0.8);
      });
      return usesGates && heldOutLoss(network, heldOut) < guessing(heldOut) / 10;
    });
  });

  test.each(["lstm", "forgetting"])("%s's table shows each step's state", async (name) => {
    const { sheet } = await withSheet(name);
    const states = ["state_t1_h", "state_t2_h", "state_t3_h", "hidden_activations"].map((one) => sheet.number(one));
    expect((await sheet.values("each_step")).map((row) => row.at(-1))).toEqual(await Promise.all(states));
    expect(await sheet.values("its_answer")).toEqual([[await sheet.number("target")], [await sheet.number("output")]]);
  });

  test("a plain recurrent unit does not", () => {
    expect(preset("forgetting").spec.input).toEqual(preset("lstm").spec.input);
    expectMostSeeds("forgetting", ({ train, heldOut }) => heldOutLoss(train(), heldOut) > guessing(heldOut) / 2);
  });
});

describe("residual", () => {
  const withoutShortcuts = (network) => ({ ...network, layers: network.layers.flatMap((one) => one.layers ?? one) });
  const sizes = (network, examples, suffixes) => {
    const values = blockValues(network, examples);
    return suffixes.map((suffix) => Math.hypot(...values(`delta_hidden_activations${suffix}`)));
  };
  const bothSizes = ({ network, examples }) => [
    sizes(network, examples, ["_1_1", "_2_1", "_3_1", "_4_1", "_5_1"]),
    sizes(withoutShortcuts(network), examples, ["", "_2", "_3", "_4", "_5"]),
  ];

  test("shortcuts keep the delta's size, and only with them is XOR learned", () => {
    expectMostSeeds("residual", (lesson) => {
      const { train, network, examples } = lesson;
      const [kept, faded] = bothSizes(lesson).map((each) => each[0] / each[4]);
      const [good, stuck] = [network, withoutShortcuts(network)].map((start) => lossOf(train(start), examples));
      return kept >= 1 && faded < 0.01 && good < 0.05 && stuck > 0.69;
    });
  });

  test("the sheet's two columns are the two networks' deltas", async () => {
    const { sheet } = await withSheet("residual");
    const [kept, faded] = bothSizes(buildLesson({ recipe: preset("residual") }));
    expectClose(
      await sheet.values("delta_sizes"),
      kept.flatMap((size, layer) => [size, faded[layer]]),
      1e-12,
    );
  });
});

describe("normalization", () => {
  const without = (network) => ({ ...network, layers: network.layers.toSpliced(1, 1) });
  const around = (network, examples) =>
    [network, iterate(network, examples).updated].map((one) => lossOf(one, examples));

  test("makes a rate safe that otherwise explodes", () => {
    expectMostSeeds("normalization", ({ train, network, examples }) => {
      const [before, after] = around(without(network), examples);
      const [, gently] = around({ ...without(network), learningRate: 0.00001 }, examples);
      return lossOf(train(), examples) < 0.03 && after > 1000 * before && gently < before;
    });
  });

  test.each([{}, { optimizer: "adam" }])("the sheet's table is the two networks' losses, with %j", async (change) => {
    const recipe = { ...preset("normalization"), spec: { ...preset("normalization").spec, ...change } };
    const { network, examples } = buildLesson({ recipe });
    const shown = (await (await withSheet({ recipe })).sheet.values("losses_compared")).flat();
    const expected = [network, without(network)].flatMap((one) => around(one, examples));
    shown.forEach((loss, i) => expect(loss / expected[i]).toBeCloseTo(1, 9));
  });
});

describe("autoencoder", () => {
  test("the pictures come back, and their codes go round in order", () => {
    expectMostSeeds("autoencoder", ({ train, examples }) => {
      const network = train();
      const rebuilt = networkOutput(network.layers, examples.input).flat().map(Math.round);
      const codes = blockValues(network, examples)("hidden_activations");
      const [x, y] = [0, 1].map((axis) => (row) => codes[2 * (row % 8) + axis]);
      const turns = examples.input.map((_, row) => Math.sign(x(row) * y(row + 1) - y(row) * x(row + 1)));
      return String(rebuilt) === String(examples.input) && new Set(turns).size === 1;
    });
  });

  test("the target follows a typed pixel", async () => {
    const { workbook, sheet } = await withSheet("autoencoder");
    await sheet.type("input", 0.5, 1, 8);
    expect(await sheet.values("target")).toEqual(await sheet.values("input"));
    expect((await checkIteration(workbook)).findings).toEqual([]);
  });
});

describe("digits", () => {
  const likeliest = (row) => row.indexOf(Math.max(...row));

  test("it learns generated strokes, and reads the drawing that it starts with", () => {
    const drawing = [...preset("digits").point[0].start.join("")].map((mark) => Number(mark === "#"));
    expectMostSeeds("digits", ({ train, heldOut }) => {
      const [drawn, ...read] = networkOutput(train().layers, [drawing, ...heldOut.input], [8, 8]).map(likeliest);
      return drawn === 2 && read.filter((digit, row) => heldOut.target[row][digit]).length >= 0.9 * read.length;
    });
  });

  test("the probabilities follow a drawing in any numbers or text", async () => {
    const { workbook, sheet } = await withSheet("digits");
    await saveRun(workbook, await runIterations(workbook, localRunner, 500));
    const { network, examples } = buildLesson({ recipe: preset("digits") });
    await sheet.type("drawing", "x", 0, 0);
    await sheet.type("drawing", 4, 0, 1);
    await sheet.type("drawing", -3, 0, 7);
    const pixels = [...preset("digits").point[0].start.join("")].map((mark, i) => (i < 2 ? 1 : (mark === "#") / 4));
    const [expected] = networkOutput(trained(network, examples, 500).layers, [pixels], [8, 8]);
    expectClose(await sheet.values("drawn_output"), expected, 1e-9);
    expect((await checkIteration(workbook)).findings).toEqual([]);
  });
});

test.each([
  ["residual", "hidden_activations_2", "=hidden_activations_2_1", "forgotten-shortcut"],
  ["normalization", "error_hidden", "=error_normalized_h_2/deviation_h_2", "statistics-held-fixed"],
  ["lstm", "forget_gate_t4_h", "=1/(1+EXP(-INDEX(sums_t4_h,1,1)))", "wrong-gate"],
  ["autoencoder", "w_output", "=MMULT(hidden_activations,TRANSPOSE(W_o))", "forgotten-bias"],
])("on %s, a slip in %s is named, and repaired", async (name, block, formula, mistake) => {
  const { workbook, sheet } = await withSheet(name);
  await saveRun(workbook, await runIterations(workbook, localRunner, 1));
  await sheet.type(block, formula);
  expect(JSON.stringify((await checkIteration(workbook)).findings)).toContain(mistake);
  await repair(workbook, sheet.id, block);
  expect((await checkIteration(workbook)).findings).toEqual([]);
});
