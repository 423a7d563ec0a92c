// Units that each take a weighted sum and apply an activation. Dense, convolution and recurrent layers are made of them.
import type { ActivationName } from "../activations";
import { fieldError } from "../fields";
import { type Axis, ONE } from "../graph/axis";
import type { FunctionName } from "../graph/functions";
import type { Labelled, Node, Wording } from "../graph/node";
import { add, apply } from "../graph/operations/elementwise";
import { transposed } from "../graph/operations/reshape";
import type { BlockOptions, Flow, LayerBuilder } from "./builder";
import type { LayerFields, LayerSizes } from "./layer-fields";
import { unitCount } from "./layer-kind";
import type { Shape } from "./shape";

export const UNIT_FIELDS = ["units", "weights", "bias"] as const;

export function unitSizes({ units, weights, bias = true }: LayerFields, field: string, gates = 1): LayerSizes {
  return { units: unitCount(units, weights, "weights", field, gates), hasBias: !!bias };
}

/** Gives the function that adds the layer's biases, if it has any, to each row of sums. */
export function biasFor(
  layer: LayerBuilder,
  units: Axis,
  hasBias: boolean,
  wording: Wording = {},
): (sums: Node) => Node {
  if (!hasBias) return (sums) => sums;
  const start = { fill: 0 };
  const row = transposed(
    layer.parameter("bias", layer.names.bias, { rows: units, columns: ONE }, { start, ...wording }),
  );
  return (sums) => add(sums, row);
}

export function weightedSums(layer: LayerBuilder, sums: Node, options: BlockOptions = {}): Labelled {
  return layer.block(layer.names.sums, sums, {
    kind: "sums",
    error: { name: layer.names.delta, role: "delta" },
    ...options,
  });
}

/** The activation as a function of one number, which softmax is not. */
export function cellByCell(layer: LayerBuilder, activation: ActivationName): FunctionName {
  if (activation !== "softmax") return activation;
  throw fieldError(`${layer.field}.activation`, "is softmax, which only an output layer can use");
}

export function activations(layer: LayerBuilder, activation: ActivationName, sums: Labelled, shape: Shape): Flow {
  const node = apply(cellByCell(layer, activation), sums);
  return { ...layer.output(node, shape, { kind: "activations", slope: layer.names.slope }), sums };
}
