import { UserError } from "../core/errors";
import type { Matrix } from "../core/matrix";
import { runToEnd, type Task } from "../core/task";
import { batchRows } from "../network/batches";
import { exampleRows } from "../network/forward-graph";
import { calculator } from "../network/graph/calculate";
import { type IterationGraph, iterationGraph } from "../network/iteration-graph";
import { type AnyLayer, configOf } from "../network/layers/kinds";
import type { Shape } from "../network/layers/shape";
import type { LossGraph } from "../network/loss-graph";
import type { AnyNetwork, Examples } from "../network/network";
import { OPTIMIZERS } from "../network/optimizers";
import { DEFAULT_SEED } from "../network/spec";
import { type Checkpoint, Checkpoints } from "./checkpoints";
import { Engine } from "./engine";
import { FIT_OPTIMIZERS } from "./fit-options";
import { CompiledUpdate } from "./graph/update";
import type { LossPoint, MacroJob, MacroProgress, MacroResult } from "./macro-job";
import { FUSED_SCALES, readSlots, type Scales, writeSlots } from "./optimizer-state";
import { KernelPass, type PlacedRows } from "./passes";

const MOST_POINTS = 512;
const MILLISECONDS_BETWEEN_REPORTS = 50;

/** The loss at evenly spaced iterations. The spacing doubles whenever there are too many. */
class History {
  private points: LossPoint[] = [];
  private spacing = 1;

  wants(iteration: number): boolean {
    return iteration % this.spacing === 0;
  }

  add(point: LossPoint): void {
    this.points.push(point);
    if (this.points.length <= MOST_POINTS) return;
    this.points = this.points.filter((_, index) => index % 2 === 0);
    this.spacing *= 2;
  }

  endingAt(last: LossPoint): LossPoint[] {
    return [...this.points.filter(({ iteration }) => iteration < last.iteration), last];
  }
}

function flattened(rows: Matrix): Float64Array {
  const width = rows[0]?.length ?? 0;
  if (rows.some((row) => row.length !== width)) throw new Error("The rows do not fit the network.");
  const numbers = new Float64Array(rows.length * width);
  rows.forEach((row, i) => numbers.set(row, i * width));
  return numbers;
}

/** With no pause, because even a stopped run needs its rows, to give the starting loss. */
function place(engine: Engine, { input, target }: Examples, outOfOrder = false): PlacedRows {
  const rows = { input: flattened(input), target: flattened(target) };
  return runToEnd(engine.placeRows(rows, outOfOrder));
}

/** The rows of one batch, and the function that makes them a given iteration's. */
function placeBatches(
  engine: Engine,
  { network, examples }: MacroJob<AnyLayer>,
): [PlacedRows, (iteration: number) => void] {
  const { batchSize } = network;
  if (batchSize === undefined) return [place(engine, examples), () => {}];
  const { arena, kernels } = engine;
  const { count, input, target } = place(engine, examples, true);
  // The row numbers go round and then on for one more batch, so that every batch is a window on them.
  const order = arena.reserve(4 * (count + batchSize));
  arena.integers(order, count + batchSize).set(batchRows(0, count + batchSize, count));
  const record = arena.record({ count: batchSize, input, target, weights: 0, order, packed: 0 });
  const select = (iteration: number): void => kernels.setOrder(record, order + 4 * ((iteration * batchSize) % count));
  return [{ record, count: batchSize, input, target, packed: false, shuffled: true }, select];
}

/** How many outputs count towards the loss, in `size` rows from row `first`, wrapping round. */
function outputCounter(
  { target, count }: LossGraph,
  rows: Examples["target"],
): (first: number, size: number) => number {
  const countOf = (row: number[]): number => calculator((node) => (node === target ? [row] : undefined))(count)[0][0];
  if (count.operands.length === 0) {
    const each = countOf(rows[0]);
    return (_, size) => size * each;
  }
  const before = [0];
  for (const row of rows) before.push(before[before.length - 1] + countOf(row));
  const upTo = (end: number): number => Math.floor(end / rows.length) * before[rows.length] + before[end % rows.length];
  return (first, size) => upTo(first + size) - upTo(first);
}

/** The usual rules have a fused kernel, which fits use too. Any other update is compiled from its nodes. */
function updaterFor(
  { arena, kernels, layout: { vectors } }: Engine,
  graph: IterationGraph,
  network: AnyNetwork,
): [Pick<CompiledUpdate, "step">, Scales] {
  const { optimizer = "sgd", learningRate, weightDecay = 0, state } = network;
  const fused = FIT_OPTIMIZERS.findIndex((name) => name === optimizer);
  if (fused < 0) return [new CompiledUpdate(arena, vectors, graph, network), {}];
  kernels.startOptimizer(vectors.record, fused, learningRate, 0, weightDecay, state?.iteration ?? 0);
  return [{ step: (_, divisor) => kernels.step(vectors.record, divisor) }, FUSED_SCALES];
}

function inputShapeOf({ network, examples }: MacroJob<AnyLayer>): Shape {
  return network.inputShape ?? [examples.input[0].length];
}

function slotCount({ network }: MacroJob<AnyLayer>): number {
  return OPTIMIZERS[network.optimizer ?? "sgd"].slots.length;
}

export function batchSizeOfMacro({ network, examples }: MacroJob<AnyLayer>): number {
  return network.batchSize ?? examples.input.length;
}

/** The engine for a macro. Whoever makes it releases its arena. */
export function engineForMacro<Kind extends AnyLayer>(job: MacroJob<Kind>): Engine<Kind> {
  const { network, precision = "float64" } = job;
  const sizes = { inputShape: inputShapeOf(job), slots: slotCount(job), maskRows: batchSizeOfMacro(job) };
  return new Engine({ ...network, ...sizes }, precision);
}

export function* runMacroOn<Kind extends AnyLayer>(
  engine: Engine<Kind>,
  job: MacroJob<Kind>,
): Task<MacroProgress<Kind>, MacroResult<Kind>> {
  const { network, iterations } = job;
  const { weightDecay = 0, seed = DEFAULT_SEED } = network;
  const { kernels, layout } = engine;
  const { vectors } = layout;
  const isMean = network.reduction === "mean";
  const first = network.state?.iteration ?? 0;
  const [batch, selectBatch] = placeBatches(engine, job);
  const heldOut = job.heldOut?.input.length ? place(engine, job.heldOut) : undefined;
  const isLarge = engine.isLarge(batch.count);
  const settings = { ...network, layers: network.layers.map(configOf) };
  const graph = iterationGraph(settings, inputShapeOf(job), exampleRows(1));
  const [update, scales] = updaterFor(engine, graph, network);
  writeSlots(vectors, graph.updates, scales, network.state?.slots ?? []);
  const countOutputs = outputCounter(graph.loss, job.examples.target);
  const heldOutDivisor = heldOut && isMean ? outputCounter(graph.loss, job.heldOut!.target)(0, heldOut.count) : 1;
  const checkpoints = new Checkpoints(engine, (1 + slotCount(job)) * vectors.bytes);
  const history = new History();

  /** The engine's parameters must be the checkpoint's. */
  function* pointAt({ count: iteration, score: loss }: Checkpoint): Task<never, LossPoint> {
    if (!heldOut) return { iteration, loss };
    engine.removeMasks();
    const total = yield* engine.toTheEnd(engine.runRange(heldOut, KernelPass.measure, 0, heldOut.count));
    const heldOutLoss = total / heldOutDivisor;
    return Number.isFinite(heldOutLoss) ? { iteration, loss, heldOutLoss } : { iteration, loss };
  }

  function* describe(checkpoint: Checkpoint): Task<never, MacroProgress<Kind>> {
    engine.restore(checkpoint.address);
    const slots = readSlots(vectors, graph.updates, scales, network.layers.length, checkpoint.address);
    return {
      iterations: checkpoint.count,
      layers: checkpoints.layersAt(checkpoint),
      state: { iteration: first + checkpoint.count, slots },
      history: history.endingAt(yield* pointAt(checkpoint)),
    };
  }

  // The clock decides only when to report, never what the result is.
  let lastReport = performance.now();
  for (let iteration = 0; ; iteration++) {
    // Compiling a graph again, only to measure the last loss, costs more than an unused gradient.
    const pass = iteration < iterations || !layout.passes.isFused ? KernelPass.gradient : KernelPass.measure;
    selectBatch(first + iteration);
    if (layout.masks) engine.useMasks(seed, first + iteration, 0, batch.count);
    if (!isLarge) engine.runShortPass(batch, pass);
    else if (iteration === 0) yield* engine.toTheEnd(engine.runPass(batch, pass));
    else yield* engine.runPass(batch, pass);
    if (engine.stopRequested && iteration > 0) return { ...(yield* describe(checkpoints.latest)), outcome: "stopped" };

    const counted = countOutputs((first + iteration) * batch.count, batch.count);
    const divisor = isMean ? counted : 1;
    const squares = weightDecay && kernels.dot(vectors.parameters, vectors.parameters, vectors.decayedBytes);
    const loss = engine.loss / divisor + (weightDecay / 2) * squares;
    if (iteration === 0) checkpoints.setFirstLoss(loss, counted / divisor);
    if (!checkpoints.accept(iteration, loss)) {
      if (iteration > 0) return { ...(yield* describe(checkpoints.best)), outcome: "diverged" };
      throw new UserError(
        "diverged",
        "The loss is too large to calculate, even before training. Use smaller inputs or weights.",
      );
    }
    if (iteration >= iterations) return { ...(yield* describe(checkpoints.latest)), outcome: "finished" };
    if (history.wants(iteration)) history.add(yield* pointAt(checkpoints.latest));

    // A long pass has paused on its own, and may never leave a pause due here.
    if (engine.pauseIsDue || isLarge || (heldOut && history.wants(iteration))) {
      const reporting = iteration > 0 && performance.now() - lastReport >= MILLISECONDS_BETWEEN_REPORTS;
      const progress = reporting ? yield* describe(checkpoints.latest) : undefined;
      if (reporting) lastReport = performance.now();
      if (reporting || engine.pauseIsDue) engine.resume(yield progress);
    }
    update.step(first + iteration, divisor);
  }
}

/** After divergence, the last good weights are those with the lowest loss: from there on it only got worse. */
export function* runMacro(job: MacroJob): Task<MacroProgress, MacroResult> {
  const engine = engineForMacro(job);
  try {
    return yield* runMacroOn(engine, job);
  } finally {
    engine.arena.release();
  }
}
