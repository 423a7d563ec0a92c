// Times one contender on one of the graph workloads, and prints JSON: node graphs.cjs CONTENDER WORKLOAD.
import { build, transpose } from "../../src/core/matrix";
import { runToEnd } from "../../src/core/task";
import { batchOf } from "../../src/network/batches";
import { runMacro } from "../../src/training/macro";
import { tensorFlowOn } from "./contenders";
import { graphJob } from "./graph-workloads";

const { network, examples, checkedSteps, sampling } = graphJob(process.argv[3]);

/** A whole run of the macro: compiling the graph, the loss at every step, and the checks for divergence. */
const gridprop = (precision) => async () => (iterations) =>
  runToEnd(runMacro({ network, examples, iterations, precision })).history.at(-1).loss;

/** Core operations, fused where they have a gradient, on ready-made batches, one-hot rows and patches. */
async function tensorFlow() {
  const tf = await tensorFlowOn("wasm");
  const { batchSize, inputShape, layers } = network;
  const steps = examples.input[0].length;
  const variables = [];
  const trained = (values) => variables[variables.push(tf.variable(tf.tensor(values))) - 1];
  const affine = (weights, biases?, activation = "linear") => {
    const [b, bias] = [trained(transpose(weights)), biases && trained(biases)];
    return (a) => tf.fused.matMul({ a, b, bias, activation });
  };
  const gelu = (x) => x.mul(tf.sigmoid(x.mul(tf.square(x).mul(0.0713548163).add(1.5957691216))));
  const kinds = {
    embedding(layer) {
      const [weights, positions] = [layer.weights, layer.positions].map(trained);
      return (x) =>
        x
          .matMul(weights)
          .reshape([batchSize, steps, -1])
          .add(positions)
          .reshape([batchSize * steps, -1]);
    },
    normalization(layer) {
      const [gain, bias] = [layer.gain, layer.bias].map(trained);
      return (x) => {
        const centred = x.sub(x.mean(1, true));
        return centred.mul(tf.square(centred).mean(1, true).add(1e-5).rsqrt()).mul(gain).add(bias);
      };
    },
    attention({ query, key, value, projection, heads }) {
      const [roles, joined] = [[query, key, value].map((weights) => affine(weights)), affine(projection)];
      const mask = tf.tensor(build(steps, steps, (row, column) => (column > row ? -1e9 : 0)));
      return (x) => {
        const [q, k, v] = roles.map((role) => role(x).reshape([batchSize, steps, heads, -1]).transpose([0, 2, 1, 3]));
        const scores = q.matMul(k, false, true).mul(Math.sqrt(heads / query.length));
        return joined(tf.softmax(scores.add(mask)).matMul(v).transpose([0, 2, 1, 3]).reshape(x.shape));
      };
    },
    dense({ weights, bias, activation }) {
      const sums = affine(weights, bias);
      return activation === "gelu" ? (x) => gelu(sums(x)) : sums;
    },
    residual(layer) {
      const inner = chain(layer.layers);
      return (x) => x.add(inner(x));
    },
    lstm({ weights, recurrentWeights, bias }) {
      const [fromInput, fromState] = [affine(weights, bias), affine(recurrentWeights)];
      return (x) => {
        let [state, cell] = [0, 1].map(() => tf.zeros([batchSize, bias.length / 4]));
        const states = tf.unstack(fromInput(x).reshape([batchSize, steps, -1]), 1).map((sums) => {
          const [input, forget, candidate, output] = tf.split(sums.add(fromState(state)), 4, 1);
          cell = tf
            .sigmoid(forget)
            .mul(cell)
            .add(tf.sigmoid(input).mul(tf.tanh(candidate)));
          return (state = tf.sigmoid(output).mul(tf.tanh(cell)));
        });
        return tf.stack(states, 1).reshape([batchSize * steps, -1]);
      };
    },
    convolution: ({ weights, bias }) => affine(weights, bias, "relu"),
    pooling: () => (x) => tf.maxPool(x.reshape([batchSize, 6, 6, -1]), 2, 2, "valid").reshape([batchSize, -1]),
  };
  function chain(inner) {
    const parts = inner.map((layer) => kinds[layer.kind ?? "dense"](layer));
    return (x) => parts.reduce((value, part) => part(value), x);
  }

  const model = chain(layers);
  const oneHot = (rows) => rows.flat().map((token) => layers[0].weights.map((_, i) => Number(token === i + 1)));
  const patches = (image) =>
    build(36, 9, (at, cell) => image[8 * (Math.floor(at / 6) + Math.floor(cell / 3)) + (at % 6) + (cell % 3)]);
  const batches = Array.from({ length: examples.input.length / batchSize }, (_, i) => {
    const { input, target } = batchOf(examples, i, batchSize);
    return (inputShape ? [input.flatMap(patches), target] : [input, target].map(oneHot)).map((x) => tf.tensor2d(x));
  });
  const lossAt = (step) => {
    const [input, target] = batches[step % batches.length];
    return tf.losses.softmaxCrossEntropy(target, model(input));
  };
  const optimizer = tf.train.adam(network.learningRate, 0.9, 0.999, 1e-8);
  return (count) => {
    for (let step = 0; step < count; step++)
      tf.tidy(() => void optimizer.minimize(() => lossAt(step), false, variables));
    return count === checkedSteps && tf.tidy(() => lossAt(count).dataSync()[0]);
  };
}

const CONTENDERS = { float32: gridprop("float32"), float64: gridprop("float64"), "TF.js wasm": tensorFlow };

CONTENDERS[process.argv[2]]().then((train) => {
  const secondsFor = (steps) => {
    const start = process.cpuUsage();
    train(steps);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  };
  const loss = train(checkedSteps);
  let steps = 1;
  while (secondsFor(steps) < sampling.seconds) steps *= 2;
  const seconds = Array.from({ length: sampling.count }, () => secondsFor(steps) / steps);
  console.log(JSON.stringify({ loss, seconds }));
});
