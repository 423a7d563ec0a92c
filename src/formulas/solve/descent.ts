// One run of L-BFGS on scaled weights, kept within their bounds.
import type { Task } from "../../core/task";
import { LBfgsMethod, type ParameterSpace } from "../../training/l-bfgs-method";
import type { AugmentedLagrangian } from "./lagrangian";
import type { Objective, Point } from "./objective";

const TOLERANCE = 1e-12;

/** Told of each evaluation. It may pause. */
export interface Monitor {
  evaluated(): Task<never, void>;
  isStopped(): boolean;
}

function spaceOf(parameters: Float64Array, monitor: Monitor): ParameterSpace<Float64Array> {
  return {
    parameters,
    newVector: () => new Float64Array(parameters.length),
    copy: (to, from) => to.set(from),
    linearCombination(to, a, x, b, y) {
      for (let i = 0; i < to.length; i++) to[i] = a * x[i] + b * y[i];
    },
    dot(x, y) {
      let total = 0;
      for (let i = 0; i < x.length; i++) total += x[i] * y[i];
      return total;
    },
    isStopped: () => monitor.isStopped(),
  };
}

/** Its parameters are each weight's distance from `from`, in units of its scale. They are projected onto the bounds. */
export class Descent extends LBfgsMethod<Float64Array> {
  /** Where the Lagrangian was lowest, and its value there. */
  best: Point;
  lowest: number;
  private readonly steps: Float64Array;
  private readonly weights: Float64Array;

  constructor(
    private readonly target: Objective,
    private readonly lagrangian: AugmentedLagrangian,
    private readonly from: Point,
    private readonly scales: Float64Array,
    private readonly monitor: Monitor,
  ) {
    const steps = new Float64Array(scales.length);
    super(spaceOf(steps, monitor), TOLERANCE);
    this.steps = steps;
    this.weights = from.weights.slice();
    this.best = from;
    this.lowest = lagrangian.value(from.objective, from.residuals);
  }

  *evaluate(): Task<never, void> {
    const { target, lagrangian, from, scales, steps, weights, gradient } = this;
    const { lower, upper } = target.job;
    const unprojected = (i: number): number => from.weights[i] + scales[i] * steps[i];
    for (let i = 0; i < weights.length; i++) weights[i] = target.projected(i, unprojected(i));
    const objective = target.at(weights);
    this.objective = lagrangian.value(objective, target.residuals);
    if (!Number.isNaN(this.objective)) {
      target.gradient(gradient, lagrangian.partials(target.residuals));
      for (let i = 0; i < weights.length; i++) {
        const isBoundActive = weights[i] === (gradient[i] > 0 ? lower[i] : upper[i]);
        gradient[i] = isBoundActive || weights[i] !== unprojected(i) ? 0 : gradient[i] * scales[i];
      }
    }
    if (this.objective < this.lowest) [this.best, this.lowest] = [target.latestPoint(objective), this.objective];
    yield* this.monitor.evaluated();
  }
}
