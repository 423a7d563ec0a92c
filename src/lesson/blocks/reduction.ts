// How a total over the examples becomes the sheet's sum or mean.
import { divisorOf } from "../../network/reference";
import { type Design, rowsPerStep, stepNames } from "../design";

/** The divisor, and its text to append to the total in a formula or an equation. The texts are empty for a sum. */
export interface ReductionStep {
  divisor: number;
  formula: string;
  equation: string;
  substituted: string;
}

function stepRowsFormula(design: Design): string {
  return `ROWS(${stepNames(design).input})`;
}

export function reductionOf(design: Design): ReductionStep {
  const divisor = divisorOf(design.reduction, rowsPerStep(design));
  if (design.reduction === "sum") return { divisor, formula: "", equation: "", substituted: "" };
  return { divisor, formula: `/${stepRowsFormula(design)}`, equation: " / n", substituted: ` / ${divisor}` };
}

/** A sum over the held-out rows is scaled to as many rows as `loss` has, or the two curves could not be compared. */
export function heldOutReduction(design: Design): ReductionStep {
  const { reduction, heldOutRows } = design;
  const mean = { formula: "/ROWS(test_input)", equation: " / held-out rows", substituted: ` / ${heldOutRows}` };
  if (reduction === "mean") return { ...mean, divisor: heldOutRows };
  return {
    divisor: heldOutRows / rowsPerStep(design),
    formula: `${mean.formula}*${stepRowsFormula(design)}`,
    equation: `${mean.equation} × n`,
    substituted: `${mean.substituted} × ${rowsPerStep(design)}`,
  };
}
