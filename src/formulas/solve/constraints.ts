// Solver's constraints, as bounds on single weights and as relations between nodes of the tape.
import { UserError } from "../../core/errors";
import { quoted } from "../../core/wording";
import { compareNumbers } from "../operations";
import type { Tape } from "../tape";
import type { SolverConstraint } from "./solver-setup";

export interface Bounds {
  lower: Float64Array;
  upper: Float64Array;
}

/** The node `lesser` must not exceed the node `greater`. */
export interface Constraint {
  lesser: number;
  greater: number;
  isEquality: boolean;
  /** As Solver lists it. */
  text: string;
}

const COMPARISONS = ["<=", "=", ">="];

function textOf({ left, relation, right }: SolverConstraint, sheet: string): string {
  const text = COMPARISONS.includes(relation) ? `${left} ${relation} ${right}` : `${left} = ${relation}`;
  return text
    .replaceAll(`'${sheet.replaceAll("'", "''")}'!`, "")
    .replaceAll(`${sheet}!`, "")
    .replaceAll("$", "");
}

function refusal(constraint: SolverConstraint, sheet: string, reason: string): UserError {
  const message = `Solver's set-up on ${quoted(sheet)} has the constraint ${textOf(constraint, sheet)}. ${reason}`;
  return new UserError("not-allowed", message, { sheet });
}

/** The left and the right side of each in turn, as formulas. */
export function sidesOf(constraints: readonly SolverConstraint[], sheet: string): string[] {
  const discrete = constraints.find(({ relation }) => !COMPARISONS.includes(relation));
  if (discrete)
    throw refusal(discrete, sheet, "Following slopes can't find whole numbers. Use Solver, or delete that constraint.");
  return constraints.flatMap(({ left, right }) => [`=${left}`, `=${right}`]);
}

/** `sides` has the nodes of the formulas from `sidesOf`. The weights are the tape's first nodes. */
export function constraintsOf(
  saved: readonly SolverConstraint[],
  sides: readonly (readonly (number | undefined)[])[],
  tape: Tape,
  weightCount: number,
  sheet: string,
): Bounds & { constraints: Constraint[]; notes: string[] } {
  const lower = new Float64Array(weightCount).fill(-Infinity);
  const upper = new Float64Array(weightCount).fill(Infinity);
  const constraints: Constraint[] = [];
  const notes = new Set<string>();
  const isConstant = (node: number): boolean => tape.operation(node) === "constant";
  const bound = (weight: number, limit: number, isLower: boolean, isUpper: boolean): void => {
    if (isLower) lower[weight] = Math.max(lower[weight], tape.values[limit]);
    if (isUpper) upper[weight] = Math.min(upper[weight], tape.values[limit]);
  };
  saved.forEach((constraint, index) => {
    const [left, right] = [sides[2 * index], sides[2 * index + 1]];
    const [isEquality, text] = [constraint.relation === "=", textOf(constraint, sheet)];
    if (left.length !== right.length && Math.min(left.length, right.length) !== 1)
      throw refusal(constraint, sheet, "Its two sides have different numbers of cells. Put it right in Solver.");
    for (let place = 0; place < Math.max(left.length, right.length); place++) {
      const pair = [left[place % left.length], right[place % right.length]];
      const [lesser, greater] = constraint.relation === ">=" ? pair.reverse() : pair;
      if (lesser === undefined || greater === undefined)
        throw refusal(constraint, sheet, "It compares text or an error, where it needs numbers.");
      if (isConstant(lesser) && isConstant(greater)) {
        const excess = compareNumbers(tape.values[lesser], tape.values[greater]);
        if (isEquality ? excess !== 0 : excess > 0)
          notes.add(`The constraint ${text} is broken at a cell that none of the weights can change.`);
      } else if (lesser < weightCount && isConstant(greater)) bound(lesser, greater, isEquality, true);
      else if (greater < weightCount && isConstant(lesser)) bound(greater, lesser, true, isEquality);
      else constraints.push({ lesser, greater, isEquality, text });
    }
  });
  return { lower, upper, constraints, notes: [...notes] };
}
