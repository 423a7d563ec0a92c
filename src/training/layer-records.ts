// What each kind's kernel needs besides the fields that every layer has: the rest of its record in kernels/layers.
import type { AnyLayer } from "../network/layers/kinds";
import type { Shape } from "../network/layers/shape";
import type { Address } from "./kernel-pool";

export interface RecordContext {
  input: Shape;
  output: Shape;
  /** The record of the map with these weights. The layer's bias, if any, goes with the ones named "weights". */
  affine(weights: string): Address;
  /** Room for a tile of this many numbers a row. */
  tile(units: number): Address;
  record(fields: Fields): Address;
}

export type Fields = Record<string, number>;

interface LayerRecord<Layer> {
  fields(layer: Layer, context: RecordContext): Fields;
  /** A row's multiply-adds in the forward pass. */
  cost(layer: Layer, input: Shape, output: Shape): number;
}

function windowFields([windowHeight, windowWidth]: Shape, { input, output }: RecordContext): Fields {
  const [, imageWidth, channels = 1] = input;
  return { imageWidth, channels, windowHeight, windowWidth, outputHeight: output[0], outputWidth: output[1] };
}

/** In the order of kernels/layers/index.ts. Dropout's kernel comes after them all. */
export const LAYER_RECORDS: Record<string, LayerRecord<Required<AnyLayer>>> = {
  dense: {
    fields: (_, { affine }) => ({ map: affine("weights") }),
    cost: ({ weights }) => weights.length * weights[0].length,
  },
  convolution: {
    fields: ({ size, weights }, context) => ({
      ...windowFields(size, context),
      filters: context.affine("weights"),
      patch: context.tile(weights[0].length),
    }),
    cost: ({ weights }, _, [height, width, filters]) => height * width * (filters + 2) * weights[0].length,
  },
  pooling: {
    fields: ({ size }, context) => windowFields(size, context),
    cost: () => 0,
  },
  recurrent: {
    fields: (_, { input: [steps], output: [units], affine, tile }) => ({
      steps,
      fromInput: affine("weights"),
      fromState: affine("recurrentWeights"),
      states: tile(steps * units),
      scratch: tile(units),
    }),
    cost: (_, [steps, features], [units]) => steps * units * (features + units + 20),
  },
  attention: {
    fields(layer, { input: [steps, features], affine, tile, record }) {
      const projection = (name: "query" | "key" | "value"): Address => {
        const units = steps * layer[name].length;
        return record({ map: affine(name), values: tile(units), deltas: tile(units) });
      };
      return {
        steps,
        causal: Number(!!layer.causal),
        query: projection("query"),
        key: projection("key"),
        value: projection("value"),
        shares: tile(steps * steps),
        scoreDeltas: tile(steps),
        stepErrors: tile(features),
      };
    },
    cost: ({ key, value }, [steps, features]) => steps * (2 * key.length + value.length) * (features + 2 * steps),
  },
};

export function recordOf({ kind = "dense" }: AnyLayer): LayerRecord<AnyLayer> {
  if (!LAYER_RECORDS[kind]) throw new Error(`No kernel trains a ${kind} layer.`);
  return LAYER_RECORDS[kind];
}
