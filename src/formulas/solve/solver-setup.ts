// The set-up that Excel's Solver saves with a sheet, as hidden names.
import { absoluteAddress } from "../../core/cells";
import type { FormulaGraph } from "../graph";

/** What to do with the loss: make it least, greatest, or equal to a number. */
export type Goal = "minimum" | "maximum" | number;

/** By Solver's number for each, from 1. */
const RELATIONS = ["<=", "=", ">=", "integer", "binary", "all different"] as const;

export interface SolverConstraint {
  left: string;
  relation: (typeof RELATIONS)[number] | "unknown";
  right: string;
}

/** Cells and limits are formulas, without their "=". */
export interface SolverSetup {
  loss?: string;
  weights?: string;
  goal: Goal;
  constraints: SolverConstraint[];
  /** "Make Unconstrained Variables Non-Negative", which is ticked unless someone clears it. */
  assumesNonNegative: boolean;
}

export function solverSetupOf({ workbook }: FormulaGraph, sheet: number): SolverSetup | undefined {
  const definitions = new Map(
    workbook.names.filter((entry) => entry.sheet === sheet).map(({ name, formula }) => [name.toLowerCase(), formula]),
  );
  const saved = (key: string): string | undefined => {
    const area = workbook.sheets[sheet].names.get(`solver_${key}`);
    return area ? absoluteAddress(area) : definitions.get(`solver_${key}`);
  };
  const [loss, weights] = [saved("opt"), saved("adj")];
  if (loss === undefined && weights === undefined) return undefined;
  const type = Number(saved("typ"));
  // The names of a deleted constraint stay behind, so only the count tells which are in force.
  const count = Math.min(Number(saved("num")) || 0, definitions.size);
  return {
    loss,
    weights,
    goal: type === 1 ? "maximum" : type === 3 ? Number(saved("val") ?? 0) : "minimum",
    constraints: Array.from({ length: count }, (_, index) => ({
      left: saved(`lhs${index + 1}`) ?? "#REF!",
      relation: RELATIONS[Number(saved(`rel${index + 1}`)) - 1] ?? "unknown",
      right: saved(`rhs${index + 1}`) ?? "#REF!",
    })),
    assumesNonNegative: Number(saved("neg")) === 1,
  };
}
