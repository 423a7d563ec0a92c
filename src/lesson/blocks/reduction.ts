// How a total over the rows of output becomes the sheet's sum or mean.
import { outputLayer } from "../../network/layers/kinds";
import { type Design, layerShapes, rowsPerStep } from "../design";

/** The rows of `output` in one step. */
export function lossRows(design: Design): number {
  const steps = outputLayer(design.layers).eachStep ? layerShapes(design)[design.layers.length][0] : 1;
  return rowsPerStep(design) * steps;
}

/** What a step's total is divided by, if no sequence is padded. */
export function stepDivisor(design: Design): number {
  return design.reduction === "mean" ? lossRows(design) : 1;
}

/** A sum over the held-out rows is scaled to as many rows as `loss` has, or the two curves could not be compared. */
export function heldOutScale(design: Design): number {
  return design.reduction === "mean" ? 1 : rowsPerStep(design) / design.heldOutRows;
}
