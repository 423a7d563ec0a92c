// The fields that a layer may have. Each kind picks from these, and they give its spec, its form and its line in a
// sheet's settings.
import * as v from "valibot";
import type { Matrix } from "../../core/matrix";
import type { ActivationName } from "../activations";
import { FIELDS, wholeNumberField } from "../fields";

/** What a layer is, apart from its sizes and its numbers. */
export interface LayerOptions {
  activation?: ActivationName;
  /** The window's height and width. */
  size?: number[];
  padding?: number;
  stride?: number;
  /** Whether a step attends only to itself and the steps before it. */
  causal?: boolean;
  heads?: number;
  /** Whether it gives a row for every step of a sequence. */
  eachStep?: boolean;
  /** The share of the layer's outputs that each iteration drops. */
  dropout?: number;
}

/** Each option's default, which is left out of a layer. */
export const OPTION_DEFAULTS: Record<keyof LayerOptions, unknown> = {
  activation: undefined,
  size: undefined,
  padding: 0,
  stride: 1,
  causal: false,
  heads: 1,
  eachStep: false,
  dropout: 0,
};

/** What a layer's parameters imply. */
export interface LayerSizes {
  /** Units, filters, the width of an embedding, or the length of a value. */
  units?: number;
  hasBias?: boolean;
  /** The length of a query or a key. */
  keyUnits?: number;
  projectionUnits?: number;
  vocabulary?: number;
  hasPositions?: boolean;
}

export interface LayerParameters {
  /** A row for each unit, or in an embedding, for each token. */
  weights?: Matrix;
  recurrentWeights?: Matrix;
  query?: Matrix;
  key?: Matrix;
  value?: Matrix;
  projection?: Matrix;
  positions?: Matrix;
  gain?: number[];
  bias?: number[] | null;
}

export const MATRIX_FIELDS = [
  "weights",
  "recurrentWeights",
  "query",
  "key",
  "value",
  "projection",
  "positions",
] as const;
/** On a sheet, each is a column. Neither decays. */
export const VECTOR_FIELDS = ["gain", "bias"] as const;

/** As users write a layer. Where a size stands in place of a parameter, its numbers are drawn. */
export interface LayerFields
  extends
    LayerOptions,
    Omit<LayerParameters, "projection" | "positions" | "bias">,
    Pick<LayerSizes, "units" | "keyUnits" | "vocabulary"> {
  projection?: Matrix | boolean | number;
  positions?: Matrix | boolean;
  bias?: number[] | boolean | null;
}

export type FieldName = keyof LayerFields | "layers";

export const FIELD_SCHEMAS: Record<keyof LayerFields, v.GenericSchema> = {
  activation: FIELDS.activation,
  size: FIELDS.size,
  padding: wholeNumberField(0, 1000),
  stride: wholeNumberField(1, 1000),
  causal: FIELDS.flag,
  heads: FIELDS.count,
  eachStep: FIELDS.flag,
  dropout: FIELDS.dropout,
  units: FIELDS.count,
  keyUnits: FIELDS.count,
  vocabulary: FIELDS.count,
  weights: FIELDS.matrix,
  recurrentWeights: FIELDS.matrix,
  query: FIELDS.matrix,
  key: FIELDS.matrix,
  value: FIELDS.matrix,
  projection: v.union(
    [v.boolean(), FIELDS.count, FIELDS.matrix],
    "must be a list of rows, a number of outputs, or true",
  ),
  positions: v.union([v.boolean(), FIELDS.matrix], "must be a list of rows, or true to have them drawn"),
  gain: FIELDS.numbers,
  bias: FIELDS.bias,
};
