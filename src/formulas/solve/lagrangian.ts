// The augmented Lagrangian method (Nocedal and Wright, Numerical Optimization, chapter 17): a constrained problem as a
// series of problems with only bounds. Without constraints, the Lagrangian is the objective.
import { quantile } from "../../core/statistics";
import { CODES } from "../operations";
import type { Constraint } from "./constraints";
import type { Point, SolveJob } from "./objective";

/** In a constraint's own unit. */
const FEASIBILITY_TOLERANCE = 1e-9;
const PENALTY = { first: 10, growth: 5, largest: 1e13 };
/** The penalty grows unless a round cuts the violation to this share. */
const SUFFICIENT_PROGRESS = 0.25;

/** The median distance from the median, or failing that the size. */
function spreadOf(values: readonly number[]): number {
  const median = (numbers: readonly number[]): number => quantile(Float64Array.from(numbers).sort(), 0.5);
  const centre = median(values);
  return median(values.map((value) => Math.abs(value - centre))) || Math.abs(centre) || 1;
}

/** Units in which the objective and the constraints are comparable: how much each varies among the starts. */
export class Normalization {
  readonly constraints: readonly Constraint[];
  readonly objectiveUnit: number;
  readonly units: number[];
  private readonly tolerances: number[];

  constructor({ constraints, tape }: SolveJob, starts: readonly Point[]) {
    this.constraints = constraints;
    this.objectiveUnit = spreadOf(starts.map(({ objective }) => objective));
    this.units = constraints.map((_, index) => spreadOf(starts.map(({ residuals }) => residuals[index])));
    // A sum that must be 1 is held to that size, however widely the starts were drawn.
    const limitOf = (node: number): number => (tape.codes[node] === CODES.constant ? Math.abs(tape.values[node]) : 0);
    this.tolerances = constraints.map(
      ({ lesser, greater }, index) =>
        FEASIBILITY_TOLERANCE * (limitOf(lesser) || limitOf(greater) || this.units[index]),
    );
  }

  private excess({ residuals }: Point, index: number): number {
    return this.constraints[index].isEquality ? Math.abs(residuals[index]) : Math.max(0, residuals[index]);
  }

  /** The largest, in its constraint's unit. */
  violation(point: Point): number {
    return this.units.reduce((most, unit, index) => Math.max(most, this.excess(point, index) / unit), 0);
  }

  violated(point: Point): Constraint[] {
    return this.constraints.filter((_, index) => this.excess(point, index) > this.tolerances[index]);
  }
}

export class AugmentedLagrangian {
  /** Both are in normalized units. */
  private readonly multipliers: Float64Array;
  private penalty = PENALTY.first;
  private lastError = Infinity;

  constructor(private readonly normalization: Normalization) {
    this.multipliers = new Float64Array(normalization.units.length);
  }

  /** No larger penalty would help, so the constraints can't be met from here. */
  get isExhausted(): boolean {
    return this.penalty > PENALTY.largest;
  }

  /** A residual in its unit. An inactive inequality's stops where its multiplier would turn negative. */
  private clamped(residuals: Float64Array, index: number): number {
    const { constraints, units } = this.normalization;
    const residual = residuals[index] / units[index];
    return constraints[index].isEquality ? residual : Math.max(residual, -this.multipliers[index] / this.penalty);
  }

  value(objective: number, residuals: Float64Array): number {
    let total = 0;
    for (let index = 0; index < residuals.length; index++) {
      const residual = this.clamped(residuals, index);
      total += residual * (this.multipliers[index] + (this.penalty * residual) / 2);
    }
    return objective + this.normalization.objectiveUnit * total;
  }

  /** Of `value`, with respect to each residual. */
  partials(residuals: Float64Array): Float64Array {
    const { objectiveUnit, units } = this.normalization;
    return this.multipliers.map(
      (multiplier, index) =>
        (objectiveUnit * (multiplier + this.penalty * this.clamped(residuals, index))) / units[index],
    );
  }

  raisePenalty(): void {
    this.penalty *= PENALTY.growth;
  }

  /** Ends a round at `point`. True if that is feasible, and only active constraints have multipliers. */
  update(point: Point): boolean {
    const steps = this.multipliers.map((_, index) => this.clamped(point.residuals, index));
    steps.forEach((step, index) => (this.multipliers[index] += this.penalty * step));
    const error = steps.reduce((most, step) => Math.max(most, Math.abs(step)), 0);
    const isSatisfied = error <= 10 * FEASIBILITY_TOLERANCE && this.normalization.violated(point).length === 0;
    if (!isSatisfied && error > SUFFICIENT_PROGRESS * this.lastError) this.raisePenalty();
    this.lastError = error;
    return isSatisfied;
  }
}
