import { build, type Matrix } from "../core/matrix";
import type { Random } from "../core/random";
import { type ActivationName, ACTIVATIONS } from "./activations";
import type { Parameter } from "./layers/builder";
import { isDense, type LayerConfig } from "./layers/kinds";

export const INITIALISATIONS = ["uniform", "scaled", "xavier", "he"] as const;
/** `uniform` is from 0 to 1; `scaled` is Xavier or He, whichever suits each layer's activation. */
export type Initialisation = (typeof INITIALISATIONS)[number];

export interface LayerShape {
  activation: ActivationName;
  units: number;
}

/** The walkthrough's RAND() suits only a network as small as the walkthrough's own. */
export function defaultInitialisation(layers: readonly LayerConfig[]): Initialisation {
  const classic =
    layers.length === 2 &&
    layers.every(isDense) &&
    layers[0].units <= 5 &&
    layers.every(({ activation }) => activation === "sigmoid");
  return classic ? "uniform" : "scaled";
}

export function randomWeights(layer: LayerShape, inputs: number, scheme: Initialisation, random: Random): Matrix {
  if (scheme === "uniform") return build(layer.units, inputs, random);
  const rule = scheme === "scaled" ? ACTIVATIONS[layer.activation].initialisation : scheme;
  const limit = Math.sqrt(6 / (rule === "he" ? inputs : inputs + layer.units));
  return build(layer.units, inputs, () => (2 * random() - 1) * limit);
}

export function initialValues({ node, start }: Parameter, scheme: Initialisation, random: Random): Matrix {
  const { rows, columns } = node;
  if ("fill" in start) return build(rows.size, columns.size, () => start.fill);
  return randomWeights({ activation: start.drawnFor, units: rows.size }, columns.size, scheme, random);
}
