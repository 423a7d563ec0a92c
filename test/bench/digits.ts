// A small convolutional network on optdigits, by the macro and by TensorFlow.js, from the same weights and on the same
// batches. Prints the held-out accuracy and the CPU seconds, as JSON: node digits.cjs CONTENDER.
import { readFileSync } from "node:fs";
import { build, transpose } from "../../src/core/matrix";
import { seededRandom, shuffled } from "../../src/core/random";
import { runToEnd } from "../../src/core/task";
import { batchOf } from "../../src/network/batches";
import { networkOf } from "../../src/network/from-spec";
import { parseSpec } from "../../src/network/spec";
import { predictFlat } from "../../src/training/fit";
import { runMacro } from "../../src/training/macro";
import { tensorFlowOn } from "./contenders";
import { DIGITS, indexOfLargest } from "./workloads";

const { file, filters, batchSize, iterations, learningRate } = DIGITS;
const lines = shuffled(readFileSync(file, "utf8").trim().split("\n"), seededRandom(1));
const examplesOf = (part) => {
  const rows = part.map((line) => line.split(",").map(Number));
  return {
    input: rows.map((row) => row.slice(0, 64).map((pixel) => pixel / 16)),
    target: rows.map((row) => Array.from({ length: 10 }, (_, digit) => Number(digit === row[64]))),
  };
};
const [examples, heldOut] = [lines.slice(0, DIGITS.trainingRows), lines.slice(DIGITS.trainingRows)].map(examplesOf);
const layers = [
  { kind: "convolution", size: [3, 3], units: filters, activation: "relu" },
  { kind: "pooling", size: [2, 2] },
  { units: 10, activation: "softmax" },
];
const rules = { loss: "cross-entropy", reduction: "mean", optimizer: "adam", batchSize, learningRate };
const network = networkOf(parseSpec({ ...examples, inputShape: [8, 8], layers, ...rules }), examples);

const gridprop = (precision) => async () => (count) => {
  const result = runToEnd(runMacro({ network, examples, iterations: count, precision }));
  return () => [...predictFlat(result.layers, Float64Array.from(heldOut.input.flat()), [8, 8])];
};

/** The wasm back end has no gradient for conv2d's filters, so both are given ready-made patches and a fused product. */
const tensorFlow = (backend) => async () => {
  const tf = await tensorFlowOn(backend);
  const indices = build(36, 9, (at, cell) => 8 * (Math.floor(at / 6) + Math.floor(cell / 3)) + (at % 6) + (cell % 3));
  const patchesOf = (input) => tf.tensor2d(input.flatMap((row) => indices.map((patch) => patch.map((i) => row[i]))));
  const batches = Array.from({ length: examples.input.length / batchSize }, (_, i) => {
    const { input, target } = batchOf(examples, i, batchSize);
    return [patchesOf(input), tf.tensor2d(target)];
  });
  return (count) => {
    const [convolution, output] = [network.layers[0], network.layers[2]].map(({ weights, bias }) => ({
      b: tf.variable(tf.tensor(transpose(weights))),
      bias: tf.variable(tf.tensor(bias)),
    }));
    const sums = (patches) => {
      const maps = tf.fused.matMul({ a: patches, ...convolution, activation: "relu" }).reshape([-1, 6, 6, filters]);
      return tf.fused.matMul({ a: tf.maxPool(maps, 2, 2, "valid").reshape([-1, 9 * filters]), ...output });
    };
    const optimizer = tf.train.adam(learningRate, 0.9, 0.999, 1e-8);
    const variables = [convolution, output].flatMap(Object.values);
    for (let i = 0; i < count; i++) {
      const [patches, target] = batches[i % batches.length];
      tf.tidy(
        () => void optimizer.minimize(() => tf.losses.softmaxCrossEntropy(target, sums(patches)), false, variables),
      );
    }
    return () => [...sums(patchesOf(heldOut.input)).dataSync()];
  };
};

const CONTENDERS = {
  float32: gridprop("float32"),
  float64: gridprop("float64"),
  "TF.js wasm": tensorFlow("wasm"),
  "TF.js cpu": tensorFlow("cpu"),
};

CONTENDERS[process.argv[2]]().then((train) => {
  train(iterations / 3);
  const start = process.cpuUsage();
  const predictHeldOut = train(iterations);
  const { user, system } = process.cpuUsage(start);
  const outputs = predictHeldOut();
  const right = heldOut.target.filter((target, row) => target[indexOfLargest(outputs.slice(10 * row, 10 * row + 10))]);
  console.log(JSON.stringify({ accuracy: right.length / heldOut.target.length, seconds: (user + system) / 1e6 }));
});
