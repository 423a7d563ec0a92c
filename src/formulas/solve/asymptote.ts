// Whether the objective only approaches its least value as the weights grow, as it does on separable data.
import { CODES, OPERATIONS } from "../operations";
import { MOST_OPERANDS } from "../tape";
import { Objective } from "./objective";

/** How far the weights are multiplied. Even a slight penalty on their size shows by the last. */
const FACTORS = [2, 4, 16, 256, 65_536, 1e12];
/** Shares of the objective: less is rounding, and more is a real change. */
const CHANGE = { rounding: 1e-14, real: 1e-9 };

/** In the extended reals, where EXP may be infinite and 0·LN(0) is 0. A sheet has errors there, but they have limits. */
export class ExtendedObjective extends Objective {
  override at(weights: Float64Array): number {
    const { values, job } = this;
    const { codes, operands } = job.tape;
    values.set(weights);
    for (const node of job.nodes) {
      const [code, at] = [codes[node], MOST_OPERANDS * node];
      const [a, b] = [values[operands[at]], values[operands[at + 1]]];
      const result = OPERATIONS[code].value(a, b, values[operands[at + 2]]);
      if (code === CODES["*"] && (a === 0 || b === 0)) values[node] = 0;
      else if ((code === CODES.LN || code === CODES.LOG) && a === 0) values[node] = -Infinity;
      else values[node] = typeof result === "number" ? result : NaN;
    }
    const objective = this.ofLoss(values[job.output]);
    return Number.isFinite(objective) ? objective : NaN;
  }
}

/**
 * What the objective tends to, if it falls all the way as some of the weights grow without end. Two rays are tried:
 * all the weights, and only the largest, as when one column alone separates some of the rows.
 */
export function asymptoteFrom(
  objective: ExtendedObjective,
  weights: Float64Array,
  scales: Float64Array,
): number | undefined {
  const { lower, upper, constraints } = objective.job;
  if (constraints.length > 0) return undefined;
  const sizes = weights.map((value, weight) => {
    const isFree = objective.isUsed[weight] && !Number.isFinite(value > 0 ? upper[weight] : lower[weight]);
    return isFree ? Math.abs(value) / scales[weight] : 0;
  });
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  const here = objective.at(weights);
  const [rounding, real] = [CHANGE.rounding * Math.abs(here), CHANGE.real * Math.abs(here)];
  for (const smallest of [0, largest / 4]) {
    const along = (factor: number): number =>
      objective.at(weights.map((value, weight) => (sizes[weight] > smallest ? factor * value : value)));
    let limit = here;
    const neverRises = FACTORS.every((factor) => {
      const before = limit;
      limit = along(factor);
      return limit <= before + rounding;
    });
    // A loss that ignores the weights' size, such as a correlation, is level both ways.
    const hasFallen = (): boolean => FACTORS.some((factor) => along(1 / factor) > here + real);
    if (neverRises && limit < here - rounding && hasFallen()) return limit;
  }
  return undefined;
}
