import fc from "fast-check";
import { addGradientCheck } from "../../src/actions/tutor";
import { layerNames } from "../../src/lesson/blocks/names";
import { readDesign } from "../../src/lesson/design";
import { expectClose } from "../support/close";
import { HOSTS } from "../support/hosts";
import { anySpec, handle, withSheet } from "../support/sheets";

async function checking(from, parameter, create?) {
  const host = await withSheet(from, create);
  const gradient = handle(host, await addGradientCheck(host.workbook, host.sheet.id, parameter));
  return { sheet: host.sheet, gradient, verdict: () => gradient.number("verdict") };
}

const FIRST_OUTPUT_WEIGHT = { layer: 1, unit: 0, from: 0 };

describe.each(HOSTS)("on the $name host", ({ create }) => {
  // The figure is that of Matt Mazur's worked example.
  test("the gradient check follows its sheet, and disagrees when a delta is wrong", async () => {
    const host = await withSheet("mazur", create);
    const gradient = handle(host, await addGradientCheck(host.workbook, host.sheet.id, { layer: 0, unit: 0, from: 0 }));
    expectClose(
      [await gradient.number("measured_slope"), await gradient.number("backprop_slope")],
      [0.000438568, 0.000438568],
      1e-9,
    );
    expect(await gradient.number("verdict")).toBe("They agree");
    await host.sheet.type("delta_hidden_activations", "=error_hidden");
    expect(await gradient.number("verdict")).toBe("They differ");
  });
});

test.each([
  ["a reversed sign", "=W_o-learning_rate*MMULT(TRANSPOSE(delta_output),hidden_activations)"],
  ["a dropped slope", "=W_o+learning_rate*MMULT(TRANSPOSE(error_output),hidden_activations)"],
  ["a dropped rate", "=W_o+MMULT(TRANSPOSE(delta_output),hidden_activations)"],
  ["no step", "=W_o"],
])("an update with %s differs, though its delta is right", async (_, formula) => {
  const { sheet, verdict } = await checking("mazur", FIRST_OUTPUT_WEIGHT);
  await sheet.type("W_o_new", formula);
  expect(await verdict()).toBe("They differ");
});

test.each([
  ["gradient", "nudged", 0, /one 1/],
  ["gradient", "nudged", 2, /one 1/],
  ["gradient", "epsilon", 0, /above 0/],
  ["gradient", "epsilon", "small", /above 0/],
  ["gradient", "epsilon", 0.5, /make epsilon smaller/],
  ["gradient", "epsilon", 1e-18, /too near 0 to measure with this epsilon/],
  ["sheet", "learning_rate", 0, /no step/],
  ["sheet", "learning_rate", "fast", /holds no number/],
  ["sheet", "W_h", "one", /holds no number/],
  ["sheet", "hidden_activations", "=TANH(hidden_input)", /not this network's/],
])("with the %s's %s at %p, it says why it can't tell", async (which, name, typed, reason) => {
  const opened = await checking("mazur", FIRST_OUTPUT_WEIGHT);
  await opened[which].type(name, typed);
  expect(await opened.verdict()).toMatch(reason);
});

test("a sum on ReLU's corner is named as that, and is checked once it has moved off", async () => {
  const weights = [
    [0.5, 0.3],
    [0.2, -0.4],
  ];
  const spec = {
    input: ["00", "01", "10", "11"].map((bits) => [...bits].map(Number)),
    target: [[1], [0], [0], [1]],
    layers: [
      { activation: "relu", weights, bias: [0, 0] },
      { activation: "sigmoid", weights: [[0.7, -0.6]], bias: [0] },
    ],
    learningRate: 0.5,
  };
  const { sheet, verdict } = await checking(spec, { layer: 0, unit: 0 });
  expect(await verdict()).toMatch(/ReLU's corner/);
  await sheet.type("b_h", 0.1);
  expect(await verdict()).toBe("They agree");
});

test("on any network, a right update agrees and one that is 1% off differs, unless the slope is about 0", async () => {
  let agreed = 0;
  for (const spec of [...fc.sample(anySpec(), { seed: 21, numRuns: 25 }), "salary", "book"]) {
    const host = await withSheet(spec);
    const design = readDesign(await host.workbook.readSheet());
    const { layers } = design;
    const last = layers.length - 1;
    const adding = (parameter) => addGradientCheck(host.workbook, host.sheet.id, parameter);
    if (layers[0].activation === "step") {
      await expect(adding({ layer: 0, unit: 0, from: 0 })).rejects.toThrow(/no slope/);
      continue;
    }
    const parameters = [
      { layer: last, unit: 0, ...(!layers[last].hasBias && { from: 0 }) },
      { layer: 0, unit: layers[0].units - 1, from: 0 },
    ];
    let gradient;
    for (const parameter of parameters) {
      gradient = handle(host, await adding(parameter));
      const isFlat = Math.abs(await gradient.number("measured_slope")) < 1e-5;
      const verdict = await gradient.number("verdict");
      expect(verdict).toMatch(isFlat ? /They agree|too near 0/ : /They agree/);
      if (verdict === "They agree") agreed++;
    }
    if ((await gradient.number("verdict")) !== "They agree") continue;
    const name = layerNames(design, 0).weights;
    const [old, updated] = [await host.sheet.values(name), await host.sheet.values(`${name}_new`)];
    await host.sheet.fill(`${name}_new`, (i, j) => old[i][j] + 1.01 * (updated[i][j] - old[i][j]));
    expect(await gradient.number("verdict")).toBe("They differ");
  }
  expect(agreed).toBeGreaterThan(35);
});

test.each([
  ["mazur", "loss", "=SUMSQ(error_output)", /not this network's/],
  ["mazur", "loss", "=SUMSQ(error_output)/2.001", /not this network's/],
  ["adam", "W_o_new", "=W_o+learning_rate*direction_W_o", /^The step is wrong/],
  ["adam", "corrected1_W_o", "=moment1_W_o_new", /^The step is wrong/],
  ["momentum", "velocity_W_o_new", "=0.1*gradient_W_o", /^The step is wrong/],
  ["weight-decay", "W_o_new", "=W_o", /^The step is wrong/],
])("on %s, a right slope is not enough while %s is %s", async (name, block, formula, reason) => {
  const { sheet, verdict } = await checking(name, FIRST_OUTPUT_WEIGHT);
  expect(await verdict()).toBe("They agree");
  await sheet.type(block, formula);
  expect(await verdict()).toMatch(reason);
});
