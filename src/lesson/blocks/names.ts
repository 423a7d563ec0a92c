import { outputLayer } from "../../network/layers/kinds";
import { type LayerNames, namesAt } from "../../network/layers/names";
import type { AnyArchitecture } from "../design";

export function layerNames({ layers }: AnyArchitecture, layer: number): LayerNames {
  return namesAt([layer], layer === layers.length - 1);
}

export function startName(name: string): string {
  return `${name}_start`;
}

export function heldOutName(name: string): string {
  return `test_${name}`;
}

/** "the output layer", "hidden layer 2" */
export function layerPhrase({ layers }: AnyArchitecture, layer: number): string {
  if (layer === layers.length - 1) return "the output layer";
  return layers.length === 2 ? "the hidden layer" : `hidden layer ${layer + 1}`;
}

/** "input 2", "hidden unit 3", "the output" */
export function unitPhrase(architecture: AnyArchitecture, layer: number, unit: number): string {
  const { layers } = architecture;
  if (layer < 0) return `input ${unit + 1}`;
  if (layer === layers.length - 1) return outputLayer(layers).units === 1 ? "the output" : `output ${unit + 1}`;
  return layers.length === 2 ? `hidden unit ${unit + 1}` : `unit ${unit + 1} of ${layerPhrase(architecture, layer)}`;
}
