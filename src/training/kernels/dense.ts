// A dense layer's activation, forward and back, on the first `bytes` of its values.
import { activate, multiplyByDerivatives } from "./activations";
import { copy } from "./algebra";
import { Layer } from "./records";

// @inline
export function activateLayer(layer: Layer, bytes: usize): void {
  if (layer.sums) copy(layer.sums, layer.values, bytes);
  activate(layer.activation, layer.values, bytes);
}

/** Turns the errors in its `deltas` into deltas. */
// @inline
export function findDeltas(layer: Layer, bytes: usize): void {
  multiplyByDerivatives(layer.activation, layer.sums ? layer.sums : layer.values, layer.deltas, bytes);
}
