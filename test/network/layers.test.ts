import fc from "fast-check";
import { dropoutMask } from "../../src/network/dropout";
import { networkOf } from "../../src/network/from-spec";
import { configText, parseConfig } from "../../src/network/layers/config-text";
import { configOf, mapParameters, parametersOf } from "../../src/network/layers/kinds";
import { heldOutLoss, iterate, lossAfter, lossOf } from "../../src/network/reference";
import { parseSpec } from "../../src/network/spec";
import graphs from "../fixtures/graphs.json";
import gru from "../fixtures/gru.json";
import oracle from "../fixtures/layers.json";
import { expectClose } from "../support/close";
import { smallSpec } from "./stacks";

const networkFrom = (spec) => networkOf(parseSpec(spec), spec);

test.each([...oracle.cases, ...graphs.cases, ...gru.cases])(
  "the first and tenth iterations match PyTorch: $name",
  ({ spec, first, tenth }) => {
    let network = networkFrom(spec);
    for (let count = 1; count <= 10; count++) {
      const { graph, valuesOf, loss, updated } = iterate(network, spec);
      const expected = { 1: first, 10: tenth }[count];
      if (expected) {
        expectClose(valuesOf(graph.forward.output.node), expected.output, 1e-11);
        expectClose([loss, lossAfter(network, updated, spec)], [expected.loss, expected.loss_new], 1e-11);
        expected.updatedLayers.forEach((layer, i) => {
          const found = new Map(parametersOf(updated.layers[i]));
          for (const [key, values] of parametersOf(layer)) expectClose(found.get(key), values, 1e-11, key);
        });
      }
      network = updated;
    }
  },
);

test("every gradient of any stack is right, by finite differences", () => {
  fc.assert(
    fc.property(
      fc.nat(1e6).map((seed) => smallSpec(seed, true)),
      (spec) => {
        const network = iterate(networkFrom(spec), spec).updated;
        const { gradients } = iterate(network, spec);
        network.layers.forEach((layer, i) => {
          for (const [name, values] of parametersOf(layer)) {
            const lossAt = (row, column, nudge) => {
              const nudged = values.with(row, values[row].with(column, values[row][column] + nudge));
              const changed = mapParameters(layer, (old, which) => (which === name ? nudged : old));
              return lossOf({ ...network, layers: network.layers.with(i, changed) }, spec);
            };
            const measured = values.map((cells, r) =>
              cells.map((_, c) => (lossAt(r, c, 1e-6) - lossAt(r, c, -1e-6)) / 2e-6),
            );
            expectClose(gradients[i][name], measured, 1e-6, name);
          }
        });
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("a layer's text in the settings gives its config back", () => {
  fc.assert(
    fc.property(
      fc.nat(1e6).map((seed) => smallSpec(seed)),
      ({ layers }) => {
        for (const config of layers.map(configOf)) expect(parseConfig(configText(config))).toEqual(config);
      },
    ),
    { seed: 1 },
  );
  for (const text of ["", "3 swish", "pooling 0x2", "3 relu, dropout 1", "3 relu, dropout x", "recurrent, 2"]) {
    expect(parseConfig(text)).toBeUndefined();
  }
});

test("the first of a tile's equal values takes the gradient, and leftover columns take none", () => {
  const spec = {
    input: [[1, 2, 9, 2, 0, 9]],
    inputShape: [2, 3],
    target: [[7]],
    layers: [
      { kind: "convolution", size: [1, 1], activation: "linear", weights: [[1]] },
      { kind: "pooling", size: [2, 2] },
      { activation: "linear", weights: [[1]] },
    ],
  };
  const { graph, valuesOf } = iterate(networkFrom(spec), spec);
  const [copy, pooled] = graph.forward.layers.map(({ node }) => node);
  expect(valuesOf(pooled)).toEqual([[2]]);
  expect(valuesOf(graph.backward.errors.get(copy)).flat()).toEqual([0, 5, 0, 0, 0, 0]);
});

test("a mask drops its share, keeps the mean, and differs by seed, iteration and layer", () => {
  const mask = (seed, iteration, ...path) =>
    dropoutMask(seed, iteration, { node: { rows: { size: 100 }, columns: { size: 100 } }, share: 0.2, path }).flat();
  expect(new Set(mask(1, 0, 0))).toEqual(new Set([0, 1.25]));
  expect(mask(1, 0, 0).filter((value) => value === 0).length / 1e4).toBeCloseTo(0.2, 1.7);
  const masks = [
    mask(1, 0, 0),
    mask(1, 0, 0),
    mask(2, 0, 0),
    mask(1, 1, 0),
    mask(1, 0, 1),
    mask(1, 0, 1, 0),
    mask(1, 0, 1, 1),
  ];
  expect(new Set(masks.map(String)).size).toBe(6);
});

const output = { activation: "linear", units: 1 };
const image = { input: [[1, 2, 3, 4, 5, 6]], inputShape: [2, 3], target: [[1]] };
const filter = { kind: "convolution", size: [2, 2], activation: "relu", units: 1 };

test("held-out rows have no dropout and no weight decay", () => {
  const hidden = { activation: "tanh", units: 8 };
  const plain = networkFrom({ ...image, layers: [hidden, output] });
  const regularised = networkFrom({ ...image, layers: [{ ...hidden, dropout: 0.5 }, output], weightDecay: 1 });
  expect(heldOutLoss(regularised, image)).toBe(lossOf(plain, image));
});

test.each([
  [{ inputShape: [2, 2] }, filter, /^inputShape is 2 × 2 = 4 values, but a row of input has 6/],
  [{ inputShape: [6] }, filter, /^inputShape must be \[height/],
  [{ inputShape: undefined }, filter, /^layers\[0\] is a convolution, .* flat list of 6: set inputShape/],
  [{}, { ...filter, size: [3, 1] }, /^layers\[0\].size is 3 × 1, which does not fit in the 2 × 3 image/],
  [{}, { ...filter, size: 2 }, /^layers\[0\].size must be \[height, width\]/],
  [{}, { ...filter, weights: [[1, 2]] }, /^layers\[0\].weights\[0\] has 2 values, .* patch is 4/],
  [{}, { ...filter, activation: "softmax" }, /^layers\[0\].activation is softmax, which only/],
  [{}, { kind: "capsule" }, /^layers\[0\].kind must be one of dense, .*"capsule"/],
  [{}, { kind: "lstm", weights: [[1, 2, 3]] }, /^layers\[0\].weights has 1 rows, but needs 4 for each unit/],
  [{}, { kind: "attention", units: 3, heads: 2 }, /^layers\[0\].heads is 2, which does not divide the 3/],
  [{}, { kind: "residual", layers: [output] }, /^layers\[0\].layers give a flat list of 1, .* 2 × 3/],
  [
    {},
    { kind: "residual", layers: [{ kind: "normalization", gain: [1] }] },
    /^layers\[0\].layers\[0\].gain has 1 values/,
  ],
  [{}, { kind: "embedding", units: 2 }, /^layers\[0\] needs either weights, or both vocabulary and units/],
  [{}, { kind: "embedding", units: 2, vocabulary: 6 }, /^inputShape must be left out/],
  [
    { inputShape: undefined },
    { kind: "embedding", units: 2, vocabulary: 5 },
    /^input\[0\]\[5\] is 6, but must be a token's/,
  ],
  [{}, 7, /^layers\[0\] must be an object/],
  [{}, { kind: "pooling" }, /^layers\[0\].size is missing/],
  [{}, { kind: "pooling", size: [1, 1], units: 2 }, /^layers\[0\].units is not a field of a pooling layer/],
  [{ inputShape: [1, 2, 3] }, { kind: "attention", units: 2 }, /^layers\[0\] is an attention layer, .* 1 × 2 × 3/],
  [{}, { kind: "attention" }, /^layers\[0\] needs either units or value/],
  [
    {},
    { kind: "attention", units: 1, query: [[1, 2, 3]], key: [[1], [2]] },
    /^layers\[0\].key has 2 rows, but the number of outputs of query is 1/,
  ],
  [{}, { ...output, kind: "recurrent", recurrentWeights: [[1, 2]] }, /^layers\[0\].recurrentWeights\[0\] has 2/],
  [{}, { ...filter, dropout: 1 }, /^layers\[0\].dropout must be at least 0 and below 1/],
  [{ layers: [filter] }, filter, /^layers\[0\].kind is convolution, but the last layer must be dense/],
  [{ layers: [output, filter, output] }, filter, /^layers\[1\] is a convolution, .* flat list of 1\.$/],
  [{ layers: [{ ...output, dropout: 0.5 }] }, filter, /^layers\[0\].dropout is for hidden layers/],
  [{ optimizer: "rmsprop" }, filter, /^optimizer must be one of sgd, momentum, adam/],
  [{ batchSize: 0 }, filter, /^batchSize must be a whole number/],
])("%j with %j is refused by its field", (changes, layer, message) => {
  expect(() => networkFrom({ ...image, layers: [layer, output], ...changes })).toThrow(message);
});
