// L-BFGS on a network in the engine's memory.
import type { Task } from "../core/task";
import type { Engine } from "./engine";
import type { FitOptions } from "./fit-options";
import type { Address } from "./kernel-pool";
import { LBfgsMethod, type ParameterSpace } from "./l-bfgs-method";
import { KernelPass, type PlacedRows } from "./passes";

function spaceOf(engine: Engine): ParameterSpace<Address> {
  const { parameters, bytes } = engine.layout.vectors;
  return {
    parameters,
    newVector: () => engine.arena.reserve(bytes),
    copy: (to, from) => void engine.kernels.copy(to, from, bytes),
    linearCombination: (to, a, x, b, y) => engine.kernels.linearCombination(to, a, x, b, y, bytes),
    dot: (x, y) => engine.kernels.dot(x, y, bytes),
    isStopped: () => engine.stopRequested,
    countVectorPasses: (count) => engine.countVectorPasses(count),
  };
}

export class LBfgs extends LBfgsMethod<Address> {
  /** The mean loss at the engine's parameters, without the penalty that `objective` has. */
  loss = NaN;
  private readonly weightDecay: number;

  constructor(
    private readonly engine: Engine,
    private readonly rows: PlacedRows,
    { weightDecay = 0, tolerance = 1e-7 }: FitOptions,
  ) {
    super(spaceOf(engine), tolerance);
    this.weightDecay = weightDecay;
  }

  /** Finds the loss, objective and gradient at the engine's parameters. */
  *evaluate(): Task<never, void> {
    const { engine, rows, weightDecay, gradient } = this;
    const { kernels } = engine;
    const { parameters, negativeGradient, bytes, decayedBytes } = engine.layout.vectors;
    kernels.clear(negativeGradient, bytes);
    yield* engine.runPass(rows, KernelPass.gradient);
    kernels.linearCombination(gradient, -1 / rows.count, negativeGradient, 0, negativeGradient, bytes);
    kernels.linearCombination(gradient, 1, gradient, weightDecay, parameters, decayedBytes);
    this.loss = engine.loss / rows.count;
    this.objective = this.loss + (weightDecay / 2) * kernels.dot(parameters, parameters, decayedBytes);
    engine.countVectorPasses(6);
  }
}
