// A simple (Elman) recurrent layer: hₜ = f(xₜ · Wᵀ + hₜ₋₁ · Uᵀ + bᵀ), from h₀ = 0.
import { apply } from "../graph/operations/elementwise";
import type { LayerKind } from "./layer-kind";
import { cellByCell, unitSizes } from "./units";
import { RECURRENT_FIELDS, unroll } from "./unroll";

export const recurrent: LayerKind<"activation" | "units" | "hasBias"> = {
  label: "Recurrent",
  noun: "a recurrent layer",
  fields: ["activation", ...RECURRENT_FIELDS],
  sizes: unitSizes,
  forward(layer, input, { activation, hasBias, eachStep, units: count }) {
    const units = layer.units(count, eachStep ? "unit" : undefined);
    return unroll(layer, input, { units, gates: units, drawnFor: activation, hasBias, eachStep }, (step) => [
      apply(cellByCell(layer, activation), step.sums()),
      {
        kind: "activations",
        slope: step.name("slope"),
        reason: `The sums go through the activation function. That gives the state: all that the layer keeps of the steps up to ${step.index + 1}.`,
      },
    ]);
  },
};
