// Limited-memory BFGS (Nocedal and Wright, Numerical Optimization, algorithms 7.4 and 7.5), for any objective.
import type { Task } from "../core/task";

const HISTORY_SIZE = 10;
const MAX_TRIALS = 25;
/** The weak Wolfe conditions, which can be met across a ReLU's corner too. */
const SUFFICIENT_DECREASE = 1e-4;
const CURVATURE_CONDITION = 0.9;

/** Where the parameters live, and the arithmetic on vectors of their size. */
export interface ParameterSpace<Vector> {
  parameters: Vector;
  newVector(): Vector;
  copy(to: Vector, from: Vector): void;
  /** `to` becomes a·x + b·y. */
  linearCombination(to: Vector, a: number, x: Vector, b: number, y: Vector): void;
  dot(x: Vector, y: Vector): number;
  isStopped(): boolean;
  countVectorPasses?(count: number): void;
}

/** A step that was taken, and how the gradient changed over it. */
interface Pair<Vector> {
  step: Vector;
  change: Vector;
  curvature: number;
  coefficient: number;
}

export abstract class LBfgsMethod<Vector> {
  objective = NaN;
  protected readonly gradient: Vector;
  private readonly origin: Vector;
  private readonly direction: Vector;
  private readonly originGradient: Vector;
  /** The newest first. Only the first `stored` mean anything. */
  private readonly pairs: Pair<Vector>[];
  private converged = false;
  private stored = 0;
  private scale = 1;

  constructor(
    private readonly space: ParameterSpace<Vector>,
    /** It has converged once a step lowers the objective by no more than this share. */
    private readonly tolerance: number,
  ) {
    this.origin = space.newVector();
    this.direction = space.newVector();
    this.gradient = space.newVector();
    this.originGradient = space.newVector();
    this.pairs = Array.from({ length: HISTORY_SIZE }, () => ({
      step: space.newVector(),
      change: space.newVector(),
      curvature: 0,
      coefficient: 0,
    }));
  }

  /** Sets `objective` and `gradient` from the parameters. An objective of NaN makes the line search step back. */
  abstract evaluate(): Task<never, void>;

  /** Moves the parameters downhill. If it cannot, or is stopped, it gives false and leaves them anywhere. */
  *iterate(): Task<never, boolean> {
    const { space, origin, gradient, originGradient, objective } = this;
    const { parameters } = space;
    if (this.converged) return false;
    space.copy(origin, parameters);
    space.countVectorPasses?.(1);
    space.copy(originGradient, gradient);
    while (!(yield* this.lineSearch(objective))) {
      if (this.stored === 0 || space.isStopped()) return false;
      // The stored pairs may have given a bad direction, so try again with steepest descent.
      this.stored = 0;
    }
    const pair = this.pairs[HISTORY_SIZE - 1];
    space.linearCombination(pair.step, 1, parameters, -1, origin);
    space.linearCombination(pair.change, 1, gradient, -1, originGradient);
    this.remember(pair);
    this.converged = objective - this.objective <= this.tolerance * Math.abs(objective);
    return true;
  }

  private remember(pair: Pair<Vector>): void {
    const { space } = this;
    pair.curvature = space.dot(pair.step, pair.change);
    const scale = pair.curvature / space.dot(pair.change, pair.change);
    if (scale > 0 && scale < Infinity) {
      for (let i = HISTORY_SIZE - 1; i > 0; i--) this.pairs[i] = this.pairs[i - 1];
      this.pairs[0] = pair;
      this.stored = Math.min(this.stored + 1, HISTORY_SIZE);
      this.scale = scale;
    } else {
      this.stored = Math.min(this.stored, HISTORY_SIZE - 1);
    }
  }

  /** The two-loop recursion. With nothing remembered, it goes straight downhill for a length of 1 at most. */
  private chooseDirection(): void {
    const { direction, originGradient, pairs, stored } = this;
    const { space } = this;
    space.linearCombination(direction, -1, originGradient, 0, originGradient);
    for (let i = 0; i < stored; i++) {
      const pair = pairs[i];
      pair.coefficient = space.dot(pair.step, direction) / pair.curvature;
      space.linearCombination(direction, 1, direction, -pair.coefficient, pair.change);
    }
    const scale = stored > 0 ? this.scale : Math.min(1, 1 / Math.sqrt(space.dot(direction, direction)));
    space.linearCombination(direction, scale, direction, 0, direction);
    for (let i = stored - 1; i >= 0; i--) {
      const pair = pairs[i];
      const correction = pair.coefficient - space.dot(pair.change, direction) / pair.curvature;
      space.linearCombination(direction, 1, direction, correction, pair.step);
    }
    space.countVectorPasses?.(4 * stored + 8);
  }

  /** Looks along a new direction for a point that meets the Wolfe conditions. `start` is the objective at the origin. */
  private *lineSearch(start: number): Task<never, boolean> {
    const { space, origin, direction } = this;
    const { parameters } = space;
    this.chooseDirection();
    // The directional derivative at the origin.
    const derivative = space.dot(this.originGradient, direction);
    if (!(derivative < 0)) return false;

    let short = 0;
    let long = Infinity;
    let length = 1;
    for (let trial = 1; ; trial++) {
      space.linearCombination(parameters, 1, origin, length, direction);
      yield* this.evaluate();
      if (space.isStopped()) return false;
      const rise = this.objective - start;
      if (rise <= SUFFICIENT_DECREASE * length * derivative) {
        const meetsCurvature = space.dot(this.gradient, direction) >= CURVATURE_CONDITION * derivative;
        if (meetsCurvature || trial >= MAX_TRIALS) return true;
        short = length;
        length = long === Infinity ? 4 * length : (short + long) / 2;
      } else if (trial >= MAX_TRIALS) {
        if (short === 0 || length === short) return false;
        length = short;
      } else {
        long = length;
        // The lowest point of the parabola through what is known, kept clear of the ends.
        const share = (-derivative * length) / (2 * (rise - derivative * length));
        length = short > 0 ? (short + long) / 2 : length * (share > 0.1 ? Math.min(share, 0.5) : 0.1);
      }
    }
  }
}
