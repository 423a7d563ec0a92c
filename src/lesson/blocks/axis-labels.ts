import type { Axis } from "../../network/graph/axis";
import { sizeOf } from "../../network/layers/shape";
import { targetColumns } from "../../network/loss-graph";
import { type AnyArchitecture, firstClassNumber, layerShapes } from "../design";
import type { Vocabulary } from "../text/vocabulary";

export interface Labels {
  inputs?: string[];
  outputs?: string[];
  /** In the order of their numbers on the sheet. */
  classes?: string[];
  vocabulary?: Vocabulary;
}

/** All of a layer's outputs, flattened. */
export function unitsOf(architecture: AnyArchitecture, layer: number): Axis {
  return { of: "units", layer, size: sizeOf(layerShapes(architecture)[layer + 1]) };
}

export function targetAxis(architecture: AnyArchitecture): Axis {
  return targetColumns(architecture.layers, { shape: layerShapes(architecture)[architecture.layers.length] });
}

export function axisLabel(axis: Axis, design: AnyArchitecture, labels: Labels): Axis["label"] {
  if (axis.label) return axis.label;
  switch (axis.of) {
    case "rows":
      return (row) => `row ${row + 1}`;
    case "heldOutRows":
      return (row) => `held out ${row + 1}`;
    case "classes":
      return (index) => `${axis.prefix} ${labels.classes?.[index] ?? index + firstClassNumber(design)}`;
    case "history":
      return (column) => ["iteration", "loss"][column];
    case "units":
      if (axis.layer < 0) return (unit) => labels.inputs?.[unit] ?? `input ${unit + 1}`;
      if (axis.layer === design.layers.length - 1) return (unit) => labels.outputs?.[unit] ?? `output ${unit + 1}`;
      return (unit) => (design.layers.length > 2 ? `hidden ${axis.layer + 1}.${unit + 1}` : `hidden ${unit + 1}`);
    default:
      return undefined;
  }
}
