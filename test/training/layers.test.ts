import fc from "fast-check";
import { build } from "../../src/core/matrix";
import { seededRandom } from "../../src/core/random";
import { runToEnd } from "../../src/core/task";
import { networkOf } from "../../src/network/from-spec";
import { add, apply, divide, multiply } from "../../src/network/graph/operations/elementwise";
import { total } from "../../src/network/graph/operations/reduce";
import { parametersOf } from "../../src/network/layers/kinds";
import { OPTIMIZERS } from "../../src/network/optimizers";
import { heldOutLoss, iterate, lossOf, networkOutput as referencePredict } from "../../src/network/reference";
import { parseSpec } from "../../src/network/spec";
import { fit, predictFlat } from "../../src/training/fit";
import { engineForMacro, runMacro, runMacroOn } from "../../src/training/macro";
import graphs from "../fixtures/graphs.json";
import oracle from "../fixtures/layers.json";
import { anyStack } from "../network/stacks";
import { expectClose } from "../support/close";
import { flatten } from "./networks";

const networkFrom = (spec) => networkOf(parseSpec(spec), spec);
const numbersOf = (layers) => layers.flatMap(parametersOf).flatMap(([, values]) => values.flat());
const run = (network, examples, iterations, more = {}) =>
  runToEnd(runMacro({ network, examples, iterations, ...more }));
const slotsOf = ({ slots }) =>
  slots.flatMap((layer) =>
    Object.keys(layer)
      .sort()
      .flatMap((name) => Object.values(layer[name]).flat(2)),
  );

function randomRows({ input, target }, count, seed) {
  const random = seededRandom(seed);
  return {
    input: build(count, input[0].length, () => 2 * random() - 1),
    target: build(count, target[0].length, (row, column) => Number(column === row % target[0].length)),
  };
}

/** The macro's losses, weights and state, against the reference's from the same start. */
function expectTheReference(start, examples, iterations, heldOut, { precision = "float64", tolerance = 1e-10 } = {}) {
  const result = run(start, examples, iterations, { heldOut, precision });
  expect(result).toMatchObject({ outcome: "finished", iterations });
  let network = start;
  result.history.forEach((point, i) => {
    if (i > 0) network = iterate(network, examples).updated;
    expectClose([point.loss, point.heldOutLoss], [lossOf(network, examples), heldOutLoss(network, heldOut)], tolerance);
  });
  expectClose(numbersOf(result.layers), numbersOf(network.layers), tolerance);
  expect(result.state.iteration).toBe(network.state.iteration);
  expectClose(slotsOf(result.state), slotsOf(network.state), tolerance);
}

describe.each([
  ["float64", 1e-11],
  ["float32", 1e-4],
])("in %s", (precision, tolerance) => {
  test.each([...oracle.cases, ...graphs.cases])(
    "the first and tenth iterations match PyTorch: $name",
    ({ spec, first, tenth }) => {
      for (const [count, expected] of [
        [1, first],
        [10, tenth],
      ]) {
        const { layers, history } = run(networkFrom(spec), spec, count, { precision });
        expectClose(history[count - 1].loss, expected.loss, tolerance);
        expectClose(numbersOf(layers), numbersOf(expected.updatedLayers), tolerance);
      }
    },
  );

  test("wide layers match the reference, whatever is left over from their panels", () => {
    const width = fc.integer({ min: 90, max: 150 });
    fc.assert(
      fc.property(width, width, width, fc.integer({ min: 17, max: 70 }), (inputs, first, second, count) => {
        const rows = randomRows({ input: [Array(inputs)], target: [Array(2)] }, count, 1);
        const layers = [first, second, 2].map((units) => ({ units, activation: "tanh" }));
        const network = networkFrom({ ...rows, layers, optimizer: "momentum", reduction: "mean" });
        expectTheReference(network, rows, 1, randomRows(rows, 1, 2), { precision, tolerance });
      }),
      { seed: 4, numRuns: 4 },
    );
  });

  test.each([
    [6, 90, 70],
    [40, 20, 20],
  ])(
    "any stack up to %i wide, under any rule and from any iteration, matches the reference",
    (widest, most, numRuns) => {
      const rows = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: most }));
      fc.assert(
        fc.property(anyStack(widest), rows, fc.nat(2), fc.boolean(), ({ spec, rowsOf }, count, done, trainBias) => {
          const examples = rowsOf(count);
          let network = { ...networkFrom(spec), learningRate: 0.01 / count, trainBias };
          // Where the true gradient is 0, Adam magnifies float32's rounding into a whole step.
          if (precision === "float32" && network.optimizer === "adam") network.optimizer = "momentum";
          for (let i = 0; i < done; i++) network = iterate(network, examples).updated;
          const options = { precision, tolerance: Math.max(tolerance, 1e-9) };
          expectTheReference(network, examples, 3, rowsOf(3), options);
        }),
        { seed: 1, numRuns },
      );
    },
  );
});

test("the first of a pooling window's equal values takes the gradient", () => {
  const spec = {
    inputShape: [2, 3],
    input: [[1, 0, 1, 0, 1, 0]],
    target: [[3]],
    layers: [
      { kind: "convolution", size: [1, 2], weights: [[1, 1]], activation: "linear" },
      { kind: "pooling", size: [2, 2] },
      { weights: [[1]], activation: "linear" },
    ],
  };
  expectTheReference(networkFrom(spec), spec, 1, spec);
});

describe("a rule under a name that has no fused kernel matches the reference", () => {
  const slot = { name: "size", stem: "size", torch: "", wording: () => ({}) };
  const directions = {
    "cell by cell": ({ gradient, carry }) => {
      const size = carry(slot, (old) => add(multiply(0.9, old), apply("square", gradient)), {});
      return divide(gradient, apply("sqrt", add(size, 0.01)));
    },
    "over a whole matrix": ({ gradient, carry }) => {
      const velocity = carry(slot, (old) => add(multiply(0.5, old), gradient), {});
      return divide(velocity, apply("sqrt", add(total(apply("square", velocity)), 1)));
    },
  };
  afterEach(() => delete OPTIMIZERS.unknown);

  test.each([...Object.keys(directions), ...Object.keys(OPTIMIZERS)])("%s", (name) => {
    OPTIMIZERS.unknown = OPTIMIZERS[name] ?? { slots: [slot], direction: directions[name] };
    const rows = randomRows({ input: [Array(41)], target: [Array(2)] }, 3, 1);
    const wide = { ...rows, layers: [37, 2].map((units) => ({ units, activation: "tanh" })), weightDecay: 0.1 };
    for (const spec of [wide, graphs.cases.find((known) => known.name === "transformer").spec])
      expectTheReference({ ...networkFrom(spec), optimizer: "unknown" }, spec, 3, spec);
  });
});

test("the memory of a pass does not grow with the rows that it measures", () => {
  const { spec } = graphs.cases.find(({ name }) => name === "two-blocks");
  const bytesFor = (count) => {
    const repeated = (rows) => Array.from({ length: count }, (_, i) => rows[i % rows.length]);
    const heldOut = { input: repeated(spec.input), target: repeated(spec.target) };
    const job = { network: networkFrom(spec), examples: spec, heldOut, iterations: 0 };
    const engine = engineForMacro(job);
    runToEnd(runMacroOn(engine, job));
    return engine.arena.reserve(0);
  };
  expect(bytesFor(4096) - bytesFor(128)).toBeLessThan(4096 * 8 * (spec.input[0].length + spec.target[0].length));
});

test("wide layers and batches that are cut in two match the reference, with dropout and wrapping", () => {
  const layers = [
    { units: 70, activation: "tanh", dropout: 0.3 },
    { units: 133, activation: "tanh" },
    { units: 2, activation: "linear" },
  ];
  const rows = randomRows({ input: [Array(141)], target: [Array(2)] }, 90, 1);
  const network = networkFrom({ ...rows, layers, optimizer: "momentum", reduction: "mean", learningRate: 0.01 });
  for (const batchSize of [undefined, 71])
    expectTheReference({ ...network, batchSize }, rows, 2, randomRows(rows, 2, 2));
});

test("one long run and several short ones agree, and held-out rows change nothing", () => {
  fc.assert(
    fc.property(anyStack(), ({ spec }) => {
      let network = { ...networkFrom(spec), learningRate: 0.01 };
      const whole = run(network, spec, 12, { heldOut: spec });
      for (const iterations of [1, 0, 7, 4]) {
        const { layers, state } = run(network, spec, iterations);
        network = { ...network, layers, state };
      }
      expectClose(numbersOf(network.layers), numbersOf(whole.layers), 1e-9);
      expect(network.state.iteration).toBe(12);
    }),
    { seed: 2, numRuns: 40 },
  );
});

test("after divergence, the state and the held-out loss belong to the weights given back", () => {
  const { spec } = oracle.cases.find(({ name }) => name === "momentum");
  const network = { ...networkFrom(spec), learningRate: 0.3 };
  const result = run(network, spec, 5000, { heldOut: spec });
  expect(result.iterations).toBeGreaterThan(0);
  expect(result).toEqual({ ...run(network, spec, result.iterations, { heldOut: spec }), outcome: "diverged" });
});

test("a stopped run gives the state and the held-out curve of a run of that length", () => {
  const { spec } = oracle.cases.find(({ name }) => name === "causal-attention");
  const job = { network: networkFrom(spec), examples: spec, heldOut: randomRows(spec, 5, 1), iterations: 1e9 };
  const task = runMacro(job);
  task.next();
  let step = task.next(true);
  while (!step.done) step = task.next();
  expect(step.value).toEqual({
    ...runToEnd(runMacro({ ...job, iterations: step.value.iterations })),
    outcome: "stopped",
  });
});

test("a fit and a prediction take any stack, with dropout only in training", () => {
  fc.assert(
    fc.property(anyStack(), ({ spec }) => {
      const network = { ...networkFrom(spec), learningRate: 0.01, reduction: "mean", batchSize: undefined };
      // A fit's mean is over rows, and the sheet's over steps.
      fc.pre(!spec.layers.at(-1).eachStep);
      network.inputShape ??= [spec.input[0].length];
      const rows = flatten(spec);
      const expected = iterate(network, spec).updated;
      const options = {
        ...network,
        optimizer: network.optimizer ?? "sgd",
        training: rows,
        validation: rows,
        epochs: 1,
      };
      const { layers, validationLoss } = runToEnd(fit(options));
      expectClose(numbersOf(layers), numbersOf(expected.layers), 1e-9);
      expectClose(validationLoss[0], heldOutLoss(expected, spec), 1e-9);
      const outputs = referencePredict(layers, spec.input, spec.inputShape);
      expectClose([...predictFlat(layers, rows.input, network.inputShape)], outputs, 1e-12);
    }),
    { seed: 3, numRuns: 40 },
  );
});
