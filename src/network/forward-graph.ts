// A network's forward pass, as a graph.
import type { Axis } from "./graph/axis";
import { BlockList } from "./graph/block-list";
import type { Labelled } from "./graph/node";
import { multiply } from "./graph/operations/elementwise";
import { given } from "./graph/operations/leaves";
import { type Flow, type GraphInProgress, LayerBuilder, type Parameter } from "./layers/builder";
import { kindOf, type LayerConfig } from "./layers/kinds";
import { namesAt } from "./layers/names";
import { type Shape, sizeOf } from "./layers/shape";

export interface Mask {
  node: Labelled;
  /** The share of the outputs that it drops. */
  share: number;
  /** The layer's place, then its place in each residual that holds it. It picks the mask's random numbers. */
  path: readonly number[];
}

export interface ForwardGraph {
  /** One flat row for each example. */
  input: Labelled;
  parameters: Parameter[];
  masks: Mask[];
  /** The calculated blocks, in order. */
  blocks: Labelled[];
  /** What each of the spec's layers gives, before dropout. */
  layers: Flow[];
  /** The last of those. */
  output: Flow;
}

export function exampleRows(size: number): Axis {
  return { of: "rows", size };
}

/** Dropout applies only if `drops`. Throws, naming the layer, where the layers don't fit together. */
export function forwardGraph(
  layers: readonly LayerConfig[],
  inputShape: Shape,
  examples: Axis,
  drops = false,
): ForwardGraph {
  const graph: GraphInProgress = { examples, list: new BlockList(), parameters: [] };
  const [masks, outputs]: [Mask[], Flow[]] = [[], []];

  const dropped = (layer: LayerBuilder, flow: Flow, share: number): Flow => {
    const mask = given({ ...layer.place, name: layer.name("mask") }, flow.node);
    masks.push({ node: mask, share, path: layer.at.path });
    const error = { name: `${layer.names.error}_dropped` };
    const node = layer.block(`dropped_${layer.names.activations}`, multiply(flow.node, mask), {
      kind: "dropout",
      error,
    });
    return { node, shape: flow.shape };
  };

  const through = (configs: readonly LayerConfig[], first: Flow, parent: readonly number[]): Flow =>
    configs.reduce((flow, config, index) => {
      const [path, kind] = [[...parent, index], kindOf(config)];
      const names = namesAt(path, parent.length === 0 && index === configs.length - 1);
      const inner = (input: Flow): Flow => through(config.layers ?? [], input, path);
      const layer = new LayerBuilder(graph, { path, names, noun: kind.noun, inner });
      const output = kind.forward(layer, flow, config);
      if (parent.length === 0) outputs.push(output);
      return drops && config.dropout ? dropped(layer, output, config.dropout) : output;
    }, first);

  const columns: Axis = { of: "units", layer: -1, size: sizeOf(inputShape) };
  const input = given({ name: "input", layer: layers.length - 1 }, { rows: examples, columns });
  const output = through(layers, { node: input, shape: inputShape }, []);
  return { input, parameters: graph.parameters, masks, blocks: graph.list.blocks, layers: outputs, output };
}

/** The input's shape, then each layer's output's. */
export function shapesOf(layers: readonly LayerConfig[], input: Shape): Shape[] {
  return [input, ...forwardGraph(layers, input, exampleRows(1)).layers.map(({ shape }) => shape)];
}

/** In the order in which their numbers are drawn. */
export function parametersIn(layers: readonly LayerConfig[], input: Shape): Parameter[] {
  return forwardGraph(layers, input, exampleRows(1)).parameters;
}
