// Each example does what its explanation says.
import { runIterations, saveRun } from "../../../src/actions/macro";
import { sum } from "../../../src/core/matrix";
import { runToEnd } from "../../../src/core/task";
import { IMAGES } from "../../../src/lesson/presets/groups/images";
import { SEQUENCES } from "../../../src/lesson/presets/groups/sequences";
import { networkOf } from "../../../src/network/from-spec";
import { parameterCount } from "../../../src/network/network";
import { heldOutLoss, networkOutput } from "../../../src/network/reference";
import { runMacro } from "../../../src/training/macro";
import { localRunner } from "../../../src/workers/runner";
import { withSheet } from "../../support/sheets";

const PRESETS = { ...IMAGES.presets, ...SEQUENCES.presets };

async function opened(name) {
  const host = await withSheet({ recipe: PRESETS[name] });
  const train = async (iterations = PRESETS[name].iterations) =>
    saveRun(host.workbook, await runIterations(host.workbook, localRunner, iterations));
  return { sheet: host.sheet, train };
}

/** For how many of ten seeds the claim holds of the trained network. */
function seedsThat(spec, iterations, holds) {
  return [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].filter((seed) => {
    const network = networkOf({ ...spec, seed }, spec);
    return holds({ ...network, layers: runToEnd(runMacro({ network, examples: spec, iterations })).layers });
  }).length;
}

test("the edge filter lights up along the upright edge only, and follows a typed pixel", async () => {
  const { sheet } = await opened("edge-filter");
  expect((await sheet.values("hidden_activations")).flat()).toEqual([0, 0, 3, 3, 0, 0, 3, 3, 0, 0, 2, 2, 0, 0, 1, 1]);
  await sheet.type("input", 5);
  expect(await sheet.number("hidden_activations")).toBe(4);
});

test("the trained filters know nearly all shapes in places where they have not seen them", async () => {
  const { spec, heldOut, iterations } = PRESETS.shapes;
  expect(new Set([...spec.input, ...heldOut.input].map(String)).size).toBe(spec.input.length + heldOut.input.length);
  const { sheet, train } = await opened("shapes");
  expect(await sheet.number("test_accuracy")).toBeLessThan(0.5);
  await train();
  expect([await sheet.number("accuracy"), await sheet.number("test_accuracy")]).toEqual([1, 1]);
  const knowsMost = ({ layers }) =>
    networkOutput(layers, heldOut.input, spec.inputShape).filter(
      (row, i) => heldOut.target[i][row.indexOf(Math.max(...row))],
    ).length >=
    heldOut.input.length - 1;
  expect(seedsThat(spec, iterations, knowsMost)).toBeGreaterThanOrEqual(9);
});

test("the gradient fades to under a hundredth, and training stalls until U_h is larger", async () => {
  const [faded, kept] = [await opened("fading-gradient"), await opened("fading-gradient")];
  const sizes = (await faded.sheet.values("delta_sizes_h")).flat();
  expect(sizes).toEqual(sizes.toSorted((a, b) => a - b));
  expect(sizes[0]).toBeLessThan(sizes.at(-1) / 100);
  for (const unit of [0, 1]) await kept.sheet.type("U_h", 0.9, unit, unit);
  for (const { train } of [faded, kept]) await train();
  // Answering 0.5 costs 0.125 a row.
  expect(await faded.sheet.number("training_loss")).toBeGreaterThan(0.12);
  expect(await kept.sheet.number("training_loss")).toBeLessThan(0.0125);
});

test("attention gathers on the marked step, and a dense network of its size fails on held-out rows", async () => {
  const { spec, heldOut, iterations } = PRESETS.attention;
  const { sheet, train } = await opened("attention");
  await train();
  const onMarked = [];
  for (const marked of [0, 1, 2, 3]) {
    await sheet.type("iteration", marked);
    onMarked.push(...(await sheet.values("attention_h")).map((shares) => shares[marked]));
  }
  expect(sum(onMarked) / onMarked.length).toBeGreaterThan(0.6);
  const guessing = await sheet.number("test_baseline_error");
  expect(await sheet.number("test_squared_error")).toBeLessThan(guessing / 20);

  const drawn = [
    { kind: "attention", units: 1 },
    { activation: "linear", units: 1 },
  ];
  const dense = [{ activation: "tanh", units: 1 }, drawn[1]];
  const sizeOf = (layers) => sum(networkOf({ ...spec, layers }, spec).layers.map(parameterCount));
  expect([spec.layers, drawn, dense].map(sizeOf)).toEqual([14, 14, 15]);
  const isWithin = (share) => (network) => 2 * heldOutLoss(network, heldOut) < share * guessing;
  expect(seedsThat({ ...spec, layers: drawn }, iterations, isWithin(1 / 20))).toBeGreaterThanOrEqual(9);
  expect(seedsThat({ ...spec, layers: dense }, iterations, isWithin(1 / 2))).toBe(0);
});
