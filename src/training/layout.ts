// Places a network in the kernels' memory, from its graph.
import { sum } from "../core/matrix";
import { exampleRows, type ForwardGraph, forwardGraph } from "../network/forward-graph";
import { cellCount } from "../network/graph/axis";
import { inOrder, is, type Node } from "../network/graph/node";
import { PRODUCT } from "../network/graph/operations/product";
import { type AnyLayer, configOf, isDense, mapParameters, outputLayer, parametersOf } from "../network/layers/kinds";
import type { Shape } from "../network/layers/shape";
import { targetColumns } from "../network/loss-graph";
import type { LossName } from "../network/network";
import type { Arena } from "./arena";
import { densePasses, matchDense } from "./dense-passes";
import { DropoutMasks } from "./dropout-masks";
import { GraphPasses } from "./graph/passes";
import type { Address } from "./kernel-pool";
import { ParameterVectors } from "./parameters";
import type { Passes } from "./passes";

export interface ModelOptions<Kind extends AnyLayer> {
  layers: readonly Kind[];
  inputShape?: Shape;
  /** Without one, the model only predicts. */
  loss?: LossName;
  trainBias?: boolean;
  decayBias?: boolean;
  /** How many vectors of optimizer state follow the parameters. */
  slots?: number;
  /** The rows in a dropout mask. With none, there is no dropout. */
  maskRows?: number;
}

export interface MemoryLayout<Kind extends AnyLayer> {
  vectors: ParameterVectors;
  passes: Passes;
  masks?: DropoutMasks;
  /** The numbers in a row of input, and in a row of the target or, for a model that only predicts, of the output. */
  inputs: number;
  outputs: number;
  /** What a row costs in the forward pass, in multiply-adds. */
  forwardCost: number;
  /** The layers that a copy of the parameters stands for. */
  readLayers(parameters: Address): Kind[];
}

const COST_OF_A_CELL = 20;

export function modelInputShape({ layers: [first], inputShape }: ModelOptions<AnyLayer>): Shape {
  if (inputShape) return inputShape;
  if (!isDense(first)) throw new Error("The first layer's weights don't tell the input's shape, so it must be given.");
  return [first.weights[0].length];
}

function multiplyAdds(node: Node): number {
  if (!is(node, PRODUCT)) return 0;
  return cellCount(node.operands[0]) * node.columns.size;
}

function forwardCostOf({ input, blocks }: ForwardGraph): number {
  // A layer's sums and its activations are two blocks, and are counted as one.
  const cells = cellCount(input) + sum(blocks.map(cellCount)) / 2;
  return sum(inOrder(blocks).map(multiplyAdds)) + COST_OF_A_CELL * cells;
}

export function layOut<Kind extends AnyLayer>(arena: Arena, options: ModelOptions<Kind>): MemoryLayout<Kind> {
  const { layers, loss, trainBias = true, maskRows = 0 } = options;
  const [configs, inputShape] = [layers.map(configOf), modelInputShape(options)];
  const { activation } = outputLayer(configs);
  const suits = loss === "squared" ? activation !== "softmax" : activation === "softmax" || activation === "sigmoid";
  if (loss && !suits) throw new Error(`A ${activation} output does not go with the ${loss} loss.`);
  const forward = forwardGraph(configs, inputShape, exampleRows(1), maskRows > 0);
  const vectors = new ParameterVectors(arena, forward.parameters, options);
  const values = layers.map((layer) => new Map(parametersOf(layer)));
  for (const { node, key } of forward.parameters)
    vectors.write(vectors.parameters, node, values[node.label.layer].get(key));

  const masks = forward.masks.length > 0 ? new DropoutMasks(arena, forward.masks, maskRows) : undefined;
  const dense = matchDense(forward);
  const passes = dense
    ? densePasses(arena, dense, vectors, options)
    : new GraphPasses(arena, { forward, layers: configs, inputShape, loss, trainBias, vectors, masks });
  const nodeOf = (layer: number, key: string): Node =>
    forward.parameters.find((parameter) => parameter.node.label.layer === layer && parameter.key === key)!.node;
  return {
    vectors,
    passes,
    masks,
    inputs: cellCount(forward.input),
    outputs: loss ? targetColumns(configs, forward.output).size : cellCount(forward.output.node),
    forwardCost: forwardCostOf(forward),
    readLayers: (address) =>
      layers.map((layer, i) => mapParameters(layer, (_, key) => vectors.read(address, nodeOf(i, key)))),
  };
}
