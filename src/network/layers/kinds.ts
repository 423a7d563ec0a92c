// The list of layer kinds, and what can be asked of a layer of any of them.
import * as v from "valibot";
import { asColumn, type Matrix } from "../../core/matrix";
import type { ActivationName } from "../activations";
import { fieldError, fieldProblem } from "../fields";
import { attention } from "./attention";
import { convolution } from "./convolution";
import { dense, type DenseConfig, type DenseLayer } from "./dense";
import { embedding } from "./embedding";
import { gru } from "./gru";
import {
  FIELD_SCHEMAS,
  type FieldName,
  type LayerFields,
  type LayerOptions,
  type LayerParameters,
  type LayerSizes,
  MATRIX_FIELDS,
  OPTION_DEFAULTS,
  VECTOR_FIELDS,
} from "./layer-fields";
import type { LayerKind } from "./layer-kind";
import { lstm } from "./lstm";
import { normalization } from "./normalization";
import { pooling } from "./pooling";
import { recurrent } from "./recurrent";
import { residual } from "./residual";

export const LAYER_KINDS = {
  dense,
  convolution,
  pooling,
  recurrent,
  lstm,
  gru,
  attention,
  embedding,
  normalization,
  residual,
};

export type LayerKindName = keyof typeof LAYER_KINDS;

interface OfKind {
  /** By default, dense. */
  kind?: LayerKindName;
}

/** A layer as users write it. */
export interface LayerSpec extends OfKind, LayerFields {
  layers?: LayerSpec[];
}

/** A layer without its numbers. */
export interface LayerConfig extends OfKind, LayerOptions, LayerSizes {
  layers?: LayerConfig[];
}

export interface AnyLayer extends OfKind, LayerOptions, LayerParameters {
  layers?: AnyLayer[];
}

export function kindOf({ kind = "dense" }: OfKind): LayerKind {
  return LAYER_KINDS[kind] as LayerKind;
}

export function fieldsOf(layer: OfKind): FieldName[] {
  return [...kindOf(layer).fields, "dropout"];
}

const REQUIRED: readonly FieldName[] = ["activation", "size", "layers"];
const MOST_INNER_LAYERS = 8;
const MOST_NESTING = 3;

function schemaAt(depth: number): v.GenericSchema<unknown, LayerSpec> {
  const layers =
    depth === MOST_NESTING
      ? v.never(`can't be nested more than ${MOST_NESTING} deep`)
      : v.pipe(
          v.array(schemaAt(depth + 1), "must be a list of layers"),
          v.nonEmpty("needs at least one layer"),
          v.maxLength(MOST_INNER_LAYERS, `can have at most ${MOST_INNER_LAYERS} layers`),
        );
  const options = (Object.keys(LAYER_KINDS) as LayerKindName[]).map((kind) => {
    const entries = fieldsOf({ kind }).map((field) => {
      const schema = field === "layers" ? layers : FIELD_SCHEMAS[field];
      return [field, REQUIRED.includes(field) ? schema : v.optional(schema)];
    });
    const name = kind === "dense" ? v.optional(v.literal(kind)) : v.literal(kind);
    return v.strictObject(
      { ...(Object.fromEntries(entries) as object), kind: name },
      fieldProblem(kindOf({ kind }).noun),
    );
  });
  return v.variant("kind", options, ({ path, received }) =>
    path ? `must be one of ${Object.keys(LAYER_KINDS).join(", ")}, not ${received}` : "must be an object",
  );
}

export const layerSchema = schemaAt(0);

type Dense<Layer> = Layer &
  ("hasBias" extends keyof Layer
    ? DenseConfig
    : "units" extends keyof Layer
      ? { activation: ActivationName }
      : DenseLayer);

/** Whether every unit sees the whole of an example, as in the walkthrough. */
export function isDense<Layer extends OfKind & LayerOptions>(layer: Layer): layer is Dense<Layer> {
  return (layer.kind ?? "dense") === "dense" && !layer.eachStep;
}

export function outputLayer<Layer extends OfKind>(layers: readonly Layer[]): Dense<Layer> {
  const last = layers[layers.length - 1];
  if ((last.kind ?? "dense") === "dense") return last as Dense<Layer>;
  throw fieldError(
    `layers[${layers.length - 1}].kind`,
    `is ${last.kind}, but the last layer must be dense: add one after it`,
  );
}

/** Each layer, and after a residual, those that it holds. */
export function allLayers<Layer extends { layers?: Layer[] }>(layers: readonly Layer[]): Layer[] {
  return layers.flatMap((layer) => [layer, ...allLayers(layer.layers ?? [])]);
}

function optionsOf(layer: OfKind & LayerOptions): OfKind & LayerOptions {
  const options = Object.entries(OPTION_DEFAULTS).flatMap(([name, usual]) => {
    const value = layer[name as keyof LayerOptions];
    return value === undefined || value === usual ? [] : [[name, value]];
  });
  return { ...(layer.kind && layer.kind !== "dense" && { kind: layer.kind }), ...Object.fromEntries(options) };
}

function configAt(layer: LayerSpec, field: string): LayerConfig {
  const layers = layer.layers?.map((inner, i) => configAt(inner, `${field}.layers[${i}]`));
  return { ...optionsOf(layer), ...kindOf(layer).sizes?.(layer, field), ...(layers && { layers }) };
}

/** `index` is the layer's place, for messages. */
export function configOf(layer: LayerSpec, index = 0): LayerConfig {
  return configAt(layer, `layers[${index}]`);
}

/** A parameter's key, as `Parameter` has it, and its values. A bias or a gain is a column. */
export type ParameterEntry = [key: string, values: Matrix];

/** The parameters whose values it holds. */
export function parametersOf(layer: LayerSpec): ParameterEntry[] {
  const entries: ParameterEntry[] = [];
  for (const key of MATRIX_FIELDS) if (Array.isArray(layer[key])) entries.push([key, layer[key]]);
  for (const key of VECTOR_FIELDS) if (Array.isArray(layer[key])) entries.push([key, asColumn(layer[key])]);
  const inner = (layer.layers ?? []).flatMap((held, i) =>
    parametersOf(held).map(([key, values]): ParameterEntry => [`layers.${i}.${key}`, values]),
  );
  return [...entries, ...inner];
}

function fieldOf(key: string): string {
  return key.slice(key.lastIndexOf(".") + 1);
}

export function isBias(key: string): boolean {
  return fieldOf(key) === "bias";
}

/** Whether it has one number for each unit. Weight decay leaves those alone. */
export function isVector(key: string): boolean {
  return (VECTOR_FIELDS as readonly string[]).includes(fieldOf(key));
}

export function layerFrom(
  config: OfKind & LayerOptions & { layers?: LayerConfig[] },
  parameters: readonly ParameterEntry[],
): AnyLayer {
  const own = parameters
    .filter(([key]) => !key.includes("."))
    .map(([key, values]) => [key, isVector(key) ? values.flat() : values]);
  const layers = config.layers?.map((inner, i) => {
    const prefix = `layers.${i}.`;
    const held = parameters.filter(([key]) => key.startsWith(prefix));
    return layerFrom(
      inner,
      held.map(([key, values]) => [key.slice(prefix.length), values]),
    );
  });
  const noBias = kindOf(config).fields.includes("bias") && { bias: null };
  return { ...optionsOf(config), ...noBias, ...Object.fromEntries(own), ...(layers && { layers }) };
}

export function mapParameters<Layer extends AnyLayer>(
  layer: Layer,
  change: (values: Matrix, key: string) => Matrix,
): Layer {
  const changed = parametersOf(layer).map(([key, values]): ParameterEntry => [key, change(values, key)]);
  return { ...layer, ...layerFrom(layer, changed) };
}
