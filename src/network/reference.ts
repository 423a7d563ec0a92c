// One iteration of backpropagation, by calculating its graph in plain matrix code.
// Sheets and the fast trainer are both held to this.
import { build, type Matrix } from "../core/matrix";
import { batchOf } from "./batches";
import { dropoutMask } from "./dropout";
import { exampleRows, type ForwardGraph, forwardGraph } from "./forward-graph";
import { numbered } from "./graph/axis";
import { calculator, type Values } from "./graph/calculate";
import type { Node } from "./graph/node";
import { reshape } from "./graph/operations/reshape";
import { type IterationGraph, iterationGraph } from "./iteration-graph";
import { type AnyLayer, configOf, mapParameters, parametersOf } from "./layers/kinds";
import { type Shape, sizeOf } from "./layers/shape";
import { lossGraph } from "./loss-graph";
import type { AnyNetwork, ByParameter, Examples, Network, TrainingState } from "./network";
import { DEFAULT_SEED } from "./spec";

export interface Iteration<Kind extends AnyLayer> {
  graph: IterationGraph;
  /** Of any node of that graph. */
  valuesOf: Values;
  /** Of the loss, for each layer's trained parameters. */
  gradients: ByParameter<Matrix>[];
  loss: number;
  updated: Network<Kind>;
}

function forwardGivens(
  { input, parameters }: ForwardGraph,
  layers: readonly AnyLayer[],
  rows: Matrix,
): Map<Node, Matrix> {
  const values = layers.map((layer) => new Map(parametersOf(layer)));
  const givens = new Map<Node, Matrix>(parameters.map(({ node, key }) => [node, values[node.label.layer].get(key)!]));
  return givens.set(input, rows);
}

/** The iteration at which the network stands: on its batch, with its masks and its optimizer's state. */
function calculated(network: AnyNetwork, examples: Examples): Pick<Iteration<AnyLayer>, "graph" | "valuesOf"> {
  const { layers, state, seed = DEFAULT_SEED } = network;
  const iteration = state?.iteration ?? 0;
  const { input, target } = batchOf(examples, iteration, network.batchSize);
  const settings = { ...network, layers: layers.map(configOf) };
  const graph = iterationGraph(settings, network.inputShape ?? [input[0].length], exampleRows(input.length));

  const givens = forwardGivens(graph.forward, layers, input);
  givens
    .set(graph.loss.target, target)
    .set(graph.rate, [[network.learningRate]])
    .set(graph.iteration, [[iteration]]);
  if (graph.loss.decay) givens.set(graph.loss.decay, [[network.weightDecay!]]);
  for (const mask of graph.forward.masks) givens.set(mask.node, dropoutMask(seed, iteration, mask));
  for (const { parameter, state: slots } of graph.updates) {
    const held = state?.slots[parameter.node.label.layer]?.[parameter.key];
    for (const { slot, old } of slots)
      givens.set(old, held?.[slot.name] ?? build(old.rows.size, old.columns.size, () => 0));
  }
  return { graph, valuesOf: calculator((node) => givens.get(node)) };
}

export function iterate<Kind extends AnyLayer>(network: Network<Kind>, examples: Examples): Iteration<Kind> {
  const { graph, valuesOf } = calculated(network, examples);
  const perLayer = <Value>(): ByParameter<Value>[] => network.layers.map(() => ({}));
  const [gradients, values] = [perLayer<Matrix>(), perLayer<Matrix>()];
  const state: TrainingState = { iteration: (network.state?.iteration ?? 0) + 1, slots: perLayer() };
  for (const { parameter, gradient, state: slots, updated } of graph.updates) {
    const [{ layer }, { key }] = [parameter.node.label, parameter];
    values[layer][key] = valuesOf(updated);
    if (!gradient) continue;
    gradients[layer][key] = valuesOf(gradient);
    state.slots[layer][key] = Object.fromEntries(slots.map(({ slot, updated }) => [slot.name, valuesOf(updated)]));
  }
  const layers = network.layers.map((layer, i) => mapParameters(layer, (_, key) => values[i][key]!));
  return { graph, valuesOf, gradients, loss: valuesOf(graph.loss.loss)[0][0], updated: { ...network, layers, state } };
}

/** The sheet's `loss`: on the present batch, with its dropout masks and weight decay. */
export function lossOf(network: AnyNetwork, examples: Examples): number {
  const { graph, valuesOf } = calculated(network, examples);
  return valuesOf(graph.loss.loss)[0][0];
}

/** The sheet's `loss_new`: the updated weights, on the batch and the masks from before the update. */
export function lossAfter(network: AnyNetwork, updated: AnyNetwork, examples: Examples): number {
  return lossOf({ ...network, layers: updated.layers }, examples);
}

function plainForward(
  layers: readonly AnyLayer[],
  input: Matrix,
  inputShape?: Shape,
): [ForwardGraph, Map<Node, Matrix>] {
  const graph = forwardGraph(layers.map(configOf), inputShape ?? [input[0].length], exampleRows(input.length));
  return [graph, forwardGivens(graph, layers, input)];
}

/** Over all the rows, with no dropout and no weight decay. */
export function heldOutLoss(network: AnyNetwork, { input, target }: Examples): number {
  const [forward, givens] = plainForward(network.layers, input, network.inputShape);
  const graph = lossGraph(forward, { ...network, layers: network.layers.map(configOf) });
  givens.set(graph.target, target);
  return calculator((node) => givens.get(node))(graph.dataLoss)[0][0];
}

/** What the last of these layers gives, as one flat row for each example. */
export function networkOutput(layers: readonly AnyLayer[], input: Matrix, inputShape?: Shape): Matrix {
  if (input.length === 0) return [];
  const [forward, givens] = plainForward(layers, input, inputShape);
  const { node, shape } = forward.output;
  const flat = reshape(node, { rows: forward.input.rows, columns: numbered("value", sizeOf(shape)) });
  return calculator((other) => givens.get(other))(flat);
}
