// What a kind of layer provides: its fields, and its forward nodes. Everything else is derived from those.
import type { Matrix } from "../../core/matrix";
import { fieldError } from "../fields";
import type { Flow, LayerBuilder } from "./builder";
import type { FieldName, LayerFields, LayerOptions, LayerSizes } from "./layer-fields";

/** `Needs` are the options and sizes that a layer of this kind always has. */
export interface LayerKind<Needs extends keyof (LayerOptions & LayerSizes) = never> {
  label: string;
  /** With its article, for messages: "a convolution". */
  noun: string;
  /** Whether its input can be a flat list, and need not be an image or a sequence. */
  takesFlatList?: boolean;
  /** Besides `dropout`, which every kind has. */
  fields: readonly FieldName[];
  /** `field` is the layer's place in the spec, for messages. */
  sizes?(layer: LayerFields, field: string): LayerSizes;
  forward(
    layer: LayerBuilder,
    input: Flow,
    config: LayerOptions & LayerSizes & Required<Pick<LayerOptions & LayerSizes, Needs>>,
  ): Flow;
}

/** A layer's number of units: its matrix's rows, or else its `units`. With gates, each unit has a row for each. */
export function unitCount(
  units: number | undefined,
  matrix: Matrix | undefined,
  name: string,
  field: string,
  gates = 1,
): number {
  if (matrix && matrix.length % gates !== 0)
    throw fieldError(`${field}.${name}`, `has ${matrix.length} rows, but needs ${gates} for each unit`);
  if (matrix && units !== undefined && units * gates !== matrix.length) {
    const rows = `${name === "weights" ? "weights have" : `${name} has`} ${matrix.length} rows`;
    throw fieldError(`${field}.units`, `is ${units}, but its ${rows}`);
  }
  const count = matrix ? matrix.length / gates : units;
  if (count === undefined) throw fieldError(field, `needs either units or ${name}`);
  return count;
}
