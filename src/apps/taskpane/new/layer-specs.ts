// From the form's shapes and layers to a spec's.
import { fieldsOf, kindOf, MAX_LAYER_WIDTH } from "../../../actions/new-sheet";
import { UserError } from "../../../core/errors";
import type { LayerKindName, LayerSpec } from "../../../network/layers/kinds";
import type { LayerDraft } from "../components/HiddenLayers";
import { optionalWhole, wholeNumber } from "../form-values";

export const FIRST_SIZE = "2 × 2";

/** Reads "6 × 6", "6x6x3" or "6, 6". */
export function sizesOf(label: string, text: string, example: string, most = 2): number[] {
  const parts = text.split(/[\s,;x×*]+/i).filter(Boolean);
  if (parts.length < 2 || parts.length > most)
    throw new UserError("invalid-option", `${label} must be written like ${example}.`);
  return parts.map((part) => wholeNumber(`Each number in ${label}`, part, 1, MAX_LAYER_WIDTH));
}

/** An embedding is not among them, as it comes with rows of tokens. */
export function suitsRows(kind: LayerKindName, isFlat: boolean): boolean {
  return isFlat ? !!kindOf({ kind }).takesFlatList : !fieldsOf({ kind }).includes("vocabulary");
}

/** A draft keeps its kind when the rows change shape, but is dense for as long as that kind does not suit them. */
export function draftKind({ kind = "dense" }: LayerDraft, isFlat: boolean): LayerKindName {
  return suitsRows(kind, isFlat) ? kind : "dense";
}

/** A new residual holds one layer, like the one that it replaces. */
export function innerDrafts({ layers, units, activation }: LayerDraft): LayerDraft[] {
  return layers ?? [{ units, activation }];
}

/** `number` is the layer's place, as the form shows it: "2", or inside a residual, "2.1". */
export function layerSpecOf(draft: LayerDraft, number: string, bias: boolean, isFlat: boolean): LayerSpec {
  const [kind, { size = FIRST_SIZE, padding = "", stride = "", heads = "" }] = [draftKind(draft, isFlat), draft];
  const values: Record<string, () => unknown> = {
    units: () => wholeNumber(`Hidden layer ${number}'s units`, draft.units, 1, MAX_LAYER_WIDTH),
    size: () => sizesOf(`Window ${number}`, size, "3 × 3"),
    padding: () => optionalWhole(`Padding ${number}`, padding, 0),
    stride: () => optionalWhole(`Stride ${number}`, stride),
    heads: () => optionalWhole(`Heads ${number}`, heads),
    activation: () => draft.activation,
    causal: () => draft.causal,
    projection: () => draft.projection,
    eachStep: () => !isFlat && draft.eachStep,
    bias: () => bias,
    layers: () => innerDrafts(draft).map((inner, i) => layerSpecOf(inner, `${number}.${i + 1}`, bias, isFlat)),
  };
  return { kind, ...Object.fromEntries(fieldsOf({ kind }).map((field) => [field, values[field]?.()])) };
}
