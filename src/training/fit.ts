import type { Task } from "../core/task";
import type { AnyLayer } from "../network/layers/kinds";
import { type Shape, sizeOf } from "../network/layers/shape";
import { Checkpoints } from "./checkpoints";
import { Engine } from "./engine";
import { FIT_OPTIMIZERS, type FitOptions, type FitProgress, type FitResult, type Flat } from "./fit-options";
import { LBfgs } from "./l-bfgs";
import { modelInputShape } from "./layout";
import { KernelPass, type PlacedRows } from "./passes";

export type * from "./fit-options";

/** Runs epochs, by mini-batches or by L-BFGS. */
interface Solver {
  /** The mean training loss of the last epoch, and the same with any penalty that the solver measures. */
  readonly loss: number;
  readonly objective: number;
  /** Measures both at the engine's parameters. */
  evaluate(): Task<never, unknown>;
  /** Runs an epoch. False if it can go no lower. */
  iterate(): Task<never, boolean>;
}

export function rowCountOf(options: FitOptions<AnyLayer>): number {
  return Math.ceil(options.training.input.length / sizeOf(modelInputShape(options)));
}

export function batchSizeOf(options: FitOptions<AnyLayer>): number {
  const { batchSize = Infinity } = options;
  if (batchSize < 1 || Math.floor(batchSize) !== batchSize) throw new Error("A batch must be a whole number of rows.");
  return Math.min(batchSize, rowCountOf(options));
}

function miniBatchSolver(engine: Engine, rows: PlacedRows, options: FitOptions<AnyLayer>): Solver {
  const { optimizer, epochs, learningRate = 0.001, schedule, weightDecay = 0, seed = 1 } = options;
  const { record } = engine.layout.vectors;
  const batchSize = batchSizeOf(options);
  const fall = schedule === "linear" ? 1 / (epochs * Math.ceil(rows.count / batchSize)) : 0;
  engine.kernels.startOptimizer(record, FIT_OPTIMIZERS.indexOf(optimizer), learningRate, fall, weightDecay, 0);
  engine.startBatches(batchSize, seed);
  function* runPass(pass: number): Task<never, boolean> {
    yield* engine.runPass(rows, pass);
    solver.loss = solver.objective = engine.loss / rows.count;
    return true;
  }
  const solver = {
    loss: NaN,
    objective: NaN,
    evaluate: () => runPass(KernelPass.measure),
    iterate: () => runPass(KernelPass.train),
  };
  return solver;
}

export function* fitOn<Kind extends AnyLayer>(
  engine: Engine<Kind>,
  options: FitOptions<Kind>,
): Task<FitProgress, FitResult<Kind>> {
  const { epochs, patience = Infinity } = options;
  const batched = options.optimizer !== "l-bfgs";
  const training = yield* engine.placeRows(options.training, batched && batchSizeOf(options) < rowCountOf(options));
  const validation = options.validation && (yield* engine.placeRows(options.validation));
  const solver: Solver = batched
    ? miniBatchSolver(engine, training, options)
    : new LBfgs(engine, training, { ...options, layers: [] });
  const checkpoints = new Checkpoints(engine);
  const start = checkpoints.snapshot();
  const trainingLoss: number[] = [];
  const validationLoss: number[] = [];

  function* runEpochs(): Task<FitProgress, FitResult["outcome"]> {
    yield* solver.evaluate();
    if (engine.stopRequested) return "stopped";
    if (!checkpoints.isBounded(solver.objective)) return "diverged";
    checkpoints.setFirstLoss(solver.objective, 1);
    for (let epoch = 1; epoch <= epochs; epoch++) {
      const moved = yield* solver.iterate();
      if (validation && moved) yield* engine.runPass(validation, KernelPass.measure);
      if (engine.stopRequested) return "stopped";
      if (!moved) return "converged";
      const score = validation && engine.loss / validation.count;
      if (!checkpoints.accept(epoch, solver.objective, score)) return "diverged";
      trainingLoss.push(solver.loss);
      if (score !== undefined) validationLoss.push(score);
      engine.resume(yield { epochs: epoch, trainingLoss: solver.loss, validationLoss: score });
      if (engine.stopRequested) return "stopped";
      if (validation && epoch - checkpoints.best.count >= patience) return "converged";
    }
    return "finished";
  }

  let outcome = yield* runEpochs();
  let kept = validation || outcome === "diverged" ? checkpoints.best : checkpoints.latest;
  // An epoch's loss is measured before its last step, which may be the one that ran away.
  while (batched && kept.count > 0 && !engine.stopRequested) {
    engine.restore(kept.address);
    yield* solver.evaluate();
    if (engine.stopRequested || checkpoints.isBounded(solver.objective)) break;
    outcome = "diverged";
    kept = checkpoints.best.count < kept.count ? checkpoints.best : start;
  }
  if (engine.stopRequested && outcome !== "diverged") outcome = "stopped";
  return { layers: checkpoints.layersAt(kept), epochs: kept.count, trainingLoss, validationLoss, outcome };
}

/** The engine for a fit. Whoever makes it releases its arena. */
export function engineForFit<Kind extends AnyLayer>(options: FitOptions<Kind>): Engine<Kind> {
  const batched = options.optimizer !== "l-bfgs";
  const maskRows = batched ? batchSizeOf(options) : 0;
  return new Engine({ ...options, slots: batched ? 2 : 0, maskRows }, options.precision ?? "float64");
}

export function* fit<Kind extends AnyLayer>(options: FitOptions<Kind>): Task<FitProgress, FitResult<Kind>> {
  const engine = engineForFit(options);
  try {
    return yield* fitOn(engine, options);
  } finally {
    engine.arena.release();
  }
}

const NUMBERS_IN_A_SLICE = 32_768;

/** The outputs for row-major inputs, row-major, in float64. It does not pause: give a long table in parts. */
export function predictFlat(layers: readonly AnyLayer[], input: Flat, inputShape?: Shape): Float64Array {
  const engine = new Engine({ layers, inputShape }, "float64");
  const { arena, inputs, outputs } = engine;
  const count = input.length / inputs;
  if (!Number.isInteger(count)) throw new Error("The rows do not fit the network.");
  const output = new Float64Array(count * outputs);
  const rows = engine.reserveRows(Math.min(count, Math.max(64, Math.ceil(NUMBERS_IN_A_SLICE / (inputs + outputs)))));
  for (let next = 0; next < count; next += rows.count) {
    // The last slice overlaps the one before, so that all are the same size.
    const start = Math.min(next, count - rows.count);
    arena.numbers(rows.input, rows.count * inputs).set(input.subarray(start * inputs, (start + rows.count) * inputs));
    engine.layout.passes.advance(rows, KernelPass.predict, 0, rows.count, rows.count);
    output.set(arena.numbers(rows.target, rows.count * outputs), start * outputs);
  }
  arena.release();
  return output;
}
