// The objective: the loss, negated when maximising, or its squared distance from a target.
import { CODES } from "../operations";
import { MOST_OPERANDS, Tape, type TapeData } from "../tape";
import type { Bounds, Constraint } from "./constraints";
import type { Goal } from "./solver-setup";

/** Survives cloning. The weights are the tape's first nodes. */
export interface SolveJob extends Bounds {
  tape: TapeData;
  output: number;
  /** Those from the weights to the loss and the constraints. */
  nodes: Int32Array;
  constraints: Constraint[];
  goal: Goal;
  seed: number;
}

export interface Point {
  weights: Float64Array;
  objective: number;
  loss: number;
  /** For each constraint, its lesser side minus its greater. */
  residuals: Float64Array;
}

/** Excel's EXP overflows at 709.78. Stopping short of that leaves room for another engine's rounding. */
const LARGEST_EXPONENTIAL = Math.exp(700);
/** Excel and LibreOffice snap a difference to 0 below about 4e-15 of its terms, and LN(1-p) then fails. */
const SNAP_TO_ZERO = 2e-14;

export class Objective {
  readonly tape: Tape;
  /** Whether each weight feeds the loss or a constraint. */
  readonly isUsed: boolean[];
  readonly start: Float64Array;
  /** Of the latest evaluation. */
  readonly values: Float64Array;
  readonly residuals: Float64Array;
  private readonly adjoints: Float64Array;
  private readonly exponentials: Int32Array;

  /** One that is never evaluated at the same time as `twin` can share its memory. */
  constructor(
    readonly job: SolveJob,
    twin?: Objective,
  ) {
    const { tape, nodes, lower, output, constraints } = job;
    this.tape = new Tape(tape);
    this.start = tape.values.slice(0, lower.length);
    this.values = twin?.values ?? tape.values.slice();
    this.residuals = new Float64Array(constraints.length);
    this.adjoints = twin?.adjoints ?? new Float64Array(tape.values.length);
    this.exponentials = nodes.filter((node) => tape.codes[node] === CODES.EXP);
    this.isUsed = Array.from(lower, () => false);
    const markUsed = (node: number): void => void (node < lower.length && (this.isUsed[node] = true));
    [output, ...constraints.flatMap(({ lesser, greater }) => [lesser, greater])].forEach(markUsed);
    for (const node of nodes)
      for (let at = MOST_OPERANDS * node; at < MOST_OPERANDS * (node + 1); at++) markUsed(tape.operands[at]);
  }

  /** The nearest value within its bounds. */
  projected(weight: number, value: number): number {
    return Math.min(Math.max(value, this.job.lower[weight]), this.job.upper[weight]);
  }

  ofLoss(loss: number): number {
    const { goal } = this.job;
    return goal === "minimum" ? loss : goal === "maximum" ? -loss : (loss - goal) ** 2;
  }

  /** NaN where a spreadsheet could show an error in the loss or a constraint. */
  at(weights: Float64Array): number {
    const { values } = this;
    values.set(weights);
    this.tape.forward(values, this.job.nodes, SNAP_TO_ZERO);
    for (const node of this.exponentials) if (values[node] > LARGEST_EXPONENTIAL) return NaN;
    return this.readOutputs();
  }

  /** With none of the margins that `at` keeps from errors. */
  exactPoint(weights: Float64Array): Point {
    this.values.set(weights);
    this.tape.forward(this.values, this.job.nodes);
    return this.latestPoint(this.readOutputs());
  }

  latestPoint(objective: number): Point {
    const { values, start, residuals, job } = this;
    return {
      weights: values.slice(0, start.length),
      objective,
      loss: values[job.output],
      residuals: residuals.slice(),
    };
  }

  private readOutputs(): number {
    const { values, residuals, job } = this;
    job.constraints.forEach(({ lesser, greater }, index) => (residuals[index] = values[lesser] - values[greater]));
    return residuals.some(Number.isNaN) ? NaN : this.ofLoss(values[job.output]);
  }

  /**
   * Of the objective plus each residual times its multiplier, at the latest evaluation. A weight with no derivative
   * there, as under SQRT at 0, gets 0.
   */
  gradient(into: Float64Array, multipliers: ArrayLike<number> = []): void {
    const { adjoints, values } = this;
    const { goal, output, nodes, constraints } = this.job;
    adjoints.fill(0);
    adjoints[output] = goal === "minimum" ? 1 : goal === "maximum" ? -1 : 2 * (values[output] - goal);
    for (let index = 0; index < multipliers.length; index++) {
      adjoints[constraints[index].lesser] += multipliers[index];
      adjoints[constraints[index].greater] -= multipliers[index];
    }
    this.tape.backward(values, adjoints, nodes);
    for (let weight = 0; weight < into.length; weight++)
      into[weight] = Number.isFinite(adjoints[weight]) ? adjoints[weight] : 0;
  }
}
