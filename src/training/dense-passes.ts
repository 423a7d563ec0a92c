// Finds a graph that is only a chain of dense layers, and gives it to the fused kernels. Their records' fields are
// explained, in this order, in kernels/records.ts.
import { sum } from "../core/matrix";
import { ACTIVATION_NAMES, type ActivationName } from "../network/activations";
import type { ForwardGraph } from "../network/forward-graph";
import { type FunctionName, FUNCTIONS } from "../network/graph/functions";
import { is, type Node } from "../network/graph/node";
import { APPLY, isOperator } from "../network/graph/operations/elementwise";
import { GIVEN } from "../network/graph/operations/leaves";
import { PRODUCT } from "../network/graph/operations/product";
import { RESHAPE } from "../network/graph/operations/reshape";
import type { LossName } from "../network/network";
import { type Arena, padded, roundUp } from "./arena";
import type { Address } from "./kernel-pool";
import type { ParameterVectors } from "./parameters";
import type { Passes } from "./passes";

/** activation(input · weightsᵀ + biasᵀ) */
export interface DenseMatch {
  input: Node;
  weights: Node;
  bias?: Node;
  activation: ActivationName;
}

const CHUNK_BYTES = 32_768;

function matchSums(sums: Node, name: string): DenseMatch | undefined {
  const [weighed, biasRow] = isOperator(sums, "add") ? sums.operands : [sums];
  const activation = ACTIVATION_NAMES.find((known) => known === name);
  if (!activation || !is(weighed, PRODUCT) || !weighed.attributes.transposeRight) return undefined;
  const [[input, weights], bias] = [weighed.operands, biasRow?.operands[0]];
  const isBias = !biasRow || (biasRow.operation === RESHAPE && bias.operation === GIVEN);
  return weights.operation === GIVEN && isBias ? { input, weights, bias, activation } : undefined;
}

function matchLayer(node: Node): DenseMatch | undefined {
  return is(node, APPLY) ? matchSums(node.operands[0], node.attributes.name) : undefined;
}

/** The layers, from the first, if the whole graph is such a chain. */
export function matchDense({ input, output }: ForwardGraph): DenseMatch[] | undefined {
  const layers: DenseMatch[] = [];
  let layer = output.softmax ? matchSums(output.sums!, "softmax") : matchLayer(output.node);
  for (; layer; layer = matchLayer(layer.input)) {
    layers.unshift(layer);
    if (layer.input === input) return output.node.rows.of === "positions" ? undefined : layers;
  }
  return undefined;
}

/** As many rows as keep a chunk near the fastest cache, yet enough to repay reading the weights. The kernels take 256 at most. */
function chunkRowsFor(widths: readonly number[], size: number): number {
  const rows = CHUNK_BYTES / (2 * sum(widths) * size);
  return Math.min(roundUp(Math.max(rows, 64), 16), 256);
}

export function densePasses(
  arena: Arena,
  layers: readonly DenseMatch[],
  vectors: ParameterVectors,
  { loss, trainBias = true }: { loss?: LossName; trainBias?: boolean },
): Passes {
  const { kernels, size } = arena;
  const widths = [layers[0].input.columns.size, ...layers.map(({ weights }) => weights.rows.size)];
  const chunkRows = chunkRowsFor(widths, size);
  const chunk = (units: number): Address => arena.zeros(padded(units) * chunkRows * size);
  const addressOf = (parameter: Node): Address => vectors.parameters + vectors.placeOf(parameter).offset * size;

  const fieldCount = 12;
  const addresses = layers.map(() => arena.reserve(4 * fieldCount));
  const values = widths.map(chunk);
  layers.forEach(({ weights, bias, activation }, i) => {
    const needsSums = FUNCTIONS[activation as FunctionName]?.derivative?.of === "argument";
    const record = Object.values({
      previous: addresses[i - 1] ?? 0,
      next: addresses[i + 1] ?? 0,
      inputs: widths[i],
      units: widths[i + 1],
      activation: ACTIVATION_NAMES.indexOf(activation),
      weights: addressOf(weights),
      bias: bias ? addressOf(bias) : 0,
      trainBias: Number(trainBias && bias !== undefined),
      input: values[i],
      values: values[i + 1],
      deltas: chunk(widths[i + 1]),
      sums: needsSums ? chunk(widths[i + 1]) : 0,
    });
    arena.integers(addresses[i], fieldCount).set(record);
  });

  const ones = arena.zeros((chunkRows + 4) * size);
  arena.numbers(ones, chunkRows).fill(1);
  const model = arena.record({
    first: addresses[0],
    last: addresses[layers.length - 1],
    crossEntropy: Number(loss === "cross-entropy"),
    chunkRows,
    inputs: values[0],
    targets: chunk(widths[layers.length]),
    rowWeights: chunk(1),
    ones,
    vectors: vectors.record,
  });
  return {
    isFused: true,
    chunkRows,
    advance: (rows, pass, start, end, quota) => kernels.advance(model, rows.record, pass, start, end, quota),
    setGradient: (address) => kernels.setGradient(vectors.record, address),
  };
}
