import type { Task } from "../core/task";
import type { AnyLayer } from "../network/layers/kinds";
import { Arena, roundUp } from "./arena";
import type { Flat, Precision, TrainingRows } from "./fit-options";
import type { Address, Kernels } from "./kernel-pool";
import { layOut, type MemoryLayout, type ModelOptions } from "./layout";
import type { HalfResult } from "./mailbox";
import type { Partner } from "./partner";
import { KernelPass, type PlacedRows } from "./passes";

/** Cost is counted in float32 multiply-adds, not by the clock, so that pauses never move. This much takes about two milliseconds. */
const COST_BETWEEN_PAUSES = 30e6;
const COST_OF_A_PASS = 3000;
const COST_OF_AN_UPDATE = 12;
const COST_OF_A_COPY = 40;
const COST_OF_A_SHORT_PASS = 1e6;
const COST_OF_A_MASK = 200_000;
const COST_OF_A_DRAW = 500;
/** A batch is cut in two if its training costs this much, which is several times what a message between threads does. */
const COST_OF_A_LARGE_BATCH = 6e6;
/** With fewer rows, swapping the gradients costs as much as calculating them. */
const ROWS_OF_A_LARGE_BATCH = 48;

/** A network in the kernels' memory, with a count of the arithmetic done, which says when its task should pause. */
export class Engine<Kind extends AnyLayer = AnyLayer> {
  readonly arena: Arena;
  readonly kernels: Kernels;
  readonly layout: MemoryLayout<Kind>;
  readonly inputs: number;
  readonly outputs: number;
  /** Takes one half of each large batch. The results are the same without one. */
  partner: Partner | undefined;
  /** Once this is set, every pass ends at once, with a loss that means nothing. */
  stopRequested = false;
  /** The summed loss of the last pass. */
  loss = 0;
  private readonly parameterCost: number;
  private readonly forwardCost: number;
  private batchSize = 1;
  private seed = 0;
  private batchesRun = 0;
  private otherGradient: Address = 0;
  private costSincePause = 0;

  constructor(options: ModelOptions<Kind>, precision: Precision) {
    this.arena = new Arena(precision);
    this.kernels = this.arena.kernels;
    this.layout = layOut(this.arena, options);
    this.inputs = this.layout.inputs;
    this.outputs = this.layout.outputs;
    this.parameterCost = this.layout.vectors.bytes / 4;
    this.forwardCost = (this.arena.size / 4) * this.layout.forwardCost;
    // The last task on these kernels may have been abandoned in the middle of a pass.
    this.kernels.takeLoss();
  }

  get pauseIsDue(): boolean {
    return this.costSincePause >= COST_BETWEEN_PAUSES;
  }

  /** Room for `count` rows. */
  reserveRows(count: number, weights: Address = 0, order: Address = 0): PlacedRows {
    const { arena } = this;
    const input = arena.reserve((count + 3) * this.inputs * arena.size);
    const target = arena.reserve((count + 3) * this.outputs * arena.size);
    const record = arena.record({ count, input, target, weights, order, packed: 0 });
    return { record, count, input, target, packed: false, shuffled: false };
  }

  /** Copies the rows in, unless stopped. If they are `shuffled`, or otherwise taken out of order, they are not packed. */
  *placeRows({ input, target, weights }: TrainingRows, shuffled = false): Task<never, PlacedRows> {
    const { arena } = this;
    const count = input.length / this.inputs;
    if (!Number.isInteger(count) || !count || target.length !== count * this.outputs) {
      throw new Error("The rows do not fit the network.");
    }
    if (weights && weights.length !== count) throw new Error("There must be one weight for each row.");
    const { isFused } = this.layout.passes;
    if (weights && !isFused) throw new Error("Only a network of dense layers can weigh its rows.");
    const order = shuffled ? arena.reserve(count * 4) : 0;
    if (order) {
      const positions = arena.integers(order, count);
      for (let row = 0; row < count; row++) positions[row] = row;
    }
    const rows = this.reserveRows(count, weights && this.placeWeights(weights), order);
    yield* this.copyIn(input, rows.input);
    yield* this.copyIn(target, rows.target);
    const packed = isFused && !order;
    if (packed) yield* this.runRange(rows, KernelPass.pack, 0, count);
    return { ...rows, packed, shuffled };
  }

  startBatches(size: number, seed: number): void {
    this.batchSize = size;
    this.seed = seed;
    this.kernels.startBatches(size, seed);
  }

  /** Counts the cost of going `times` over the parameters. */
  countVectorPasses(times: number): void {
    this.costSincePause += times * (4 * this.parameterCost + 200);
  }

  trainingCost(rows: number): number {
    return rows * this.rowCost(KernelPass.gradient);
  }

  /** Whether a batch of this many rows is cut in two. */
  isLarge(rows: number): boolean {
    return rows >= ROWS_OF_A_LARGE_BATCH && this.trainingCost(rows) >= COST_OF_A_LARGE_BATCH;
  }

  /** Turns dropout on, with this iteration's masks, for a batch of `count` rows from position `start`. */
  useMasks(seed: number, iteration: number, start: number, count: number): void {
    const { masks } = this.layout;
    masks?.draw(seed, iteration, start, count);
    if (masks) this.costSincePause += COST_OF_A_MASK + count * masks.cells * COST_OF_A_DRAW;
  }

  removeMasks(): void {
    this.layout.masks?.turnOff();
  }

  /** A pass over rows that are not `isLarge`, with no pause and without the cost of making a generator. */
  runShortPass(rows: PlacedRows, pass: number): void {
    this.advance(rows, pass, 0, rows.count, rows.count);
    this.loss = this.kernels.takeLoss();
  }

  *runPass(rows: PlacedRows, pass: number): Task<never, void> {
    if (pass === KernelPass.train && !this.layout.passes.isFused) this.loss = yield* this.runEpoch(rows);
    else if (rows.count * this.rowCost(pass) < COST_OF_A_SHORT_PASS) {
      if (!this.stopRequested) this.runShortPass(rows, pass);
      if (this.pauseIsDue) this.resume(yield);
    } else if (pass !== KernelPass.train) this.loss = yield* this.runBatch(rows, pass, 0, rows.count);
    else if (this.isLarge(this.batchSize)) this.loss = yield* this.runEpoch(rows);
    else this.loss = yield* this.runRange(rows, pass, 0, rows.count);
  }

  /** A pass, on this thread alone, over the rows from position `start` up to `end`. Gives their summed loss. */
  *runRange(rows: PlacedRows, pass: number, start: number, end: number): Task<never, number> {
    for (let position = start; position < end && !this.stopRequested;) {
      const quota = Math.ceil(Math.max(COST_BETWEEN_PAUSES - this.costSincePause, 1) / this.rowCost(pass));
      position = this.advance(rows, pass, position, end, quota);
      if (this.pauseIsDue) this.resume(yield);
    }
    return this.kernels.takeLoss();
  }

  /** Runs passes whose result is needed even after a stop. They still pause, and a stop takes effect afterwards. */
  *toTheEnd<Result>(task: Task<never, Result>): Task<never, Result> {
    let stop = this.stopRequested;
    this.stopRequested = false;
    let step = task.next();
    for (; !step.done; step = task.next()) if (yield) stop = true;
    this.stopRequested = stop;
    return step.value;
  }

  /** Takes what a `yield` gave back. */
  resume(stop: boolean | undefined): void {
    if (stop) this.stopRequested = true;
    if (this.pauseIsDue) this.costSincePause = 0;
  }

  restore(from: Address): void {
    this.kernels.copy(this.layout.vectors.parameters, from, this.layout.vectors.bytes);
  }

  /** Copies the parameters, or with more `bytes` the optimizer's state too, and says whether all are finite. */
  save(to: Address, bytes = this.layout.vectors.bytes): boolean {
    this.countVectorPasses(1);
    return this.kernels.copy(to, this.layout.vectors.parameters, bytes) !== 0;
  }

  private rowCost(pass: number): number {
    const stepCost = pass === KernelPass.train ? (COST_OF_AN_UPDATE * this.parameterCost) / this.batchSize : 0;
    return (pass >= KernelPass.gradient ? 3 : 1) * this.forwardCost + stepCost;
  }

  private advance(rows: PlacedRows, pass: number, start: number, end: number, quota: number): number {
    const reached = this.layout.passes.advance(rows, pass, start, end, quota);
    this.costSincePause += (reached - start + 4) * this.rowCost(pass) + COST_OF_A_PASS;
    return reached;
  }

  /** What the kernels' training pass does, but a batch at a time, for a compiled graph or for batches that are cut in two. */
  private *runEpoch(rows: PlacedRows): Task<never, number> {
    const { kernels, batchSize } = this;
    let loss = 0;
    for (let start = 0; start < rows.count && !this.stopRequested; start += batchSize) {
      const end = Math.min(start + batchSize, rows.count);
      if (rows.shuffled) kernels.shuffle(rows.record, start, end);
      this.useMasks(this.seed, this.batchesRun++, start, end - start);
      loss += yield* this.runBatch(rows, KernelPass.gradient, start, end);
      kernels.step(this.layout.vectors.record, end - start);
      this.countVectorPasses(3);
    }
    this.removeMasks();
    return loss;
  }

  /**
   * A large batch's two halves are summed apart and then added, whether a partner takes one or not, so that the bits
   * never depend on the number of cores.
   */
  private *runBatch(rows: PlacedRows, pass: number, start: number, end: number): Task<never, number> {
    const { arena, kernels, layout } = this;
    const middle = start + roundUp((end - start) / 2, rows.packed ? layout.passes.chunkRows : 4);
    if (!this.isLarge(end - start) || middle >= end) return yield* this.runRange(rows, pass, start, end);
    const bounds = [start, middle, end];
    const own = this.partner?.half ?? 0;
    const bytes = pass === KernelPass.gradient ? layout.vectors.bytes : 0;
    if (bytes) this.otherGradient ||= arena.zeros(bytes);

    const loss = yield* this.runRange(rows, pass, bounds[own], bounds[own + 1]);
    const other = yield* this.swap(loss, bytes);
    let otherLoss: number;
    if (other) {
      arena.bytes(this.otherGradient, bytes).set(other.gradient.subarray(0, bytes));
      otherLoss = other.loss;
    } else {
      layout.passes.setGradient(this.otherGradient);
      otherLoss = yield* this.runRange(rows, pass, bounds[1 - own], bounds[2 - own]);
      layout.passes.setGradient(layout.vectors.negativeGradient);
    }
    if (bytes) kernels.addAndClear(layout.vectors.negativeGradient, this.otherGradient, bytes);
    return loss + otherLoss;
  }

  /** Sends this half's loss and gradient, and waits for the other's. Gives nothing if that will not come. */
  private *swap(loss: number, bytes: number): Task<never, HalfResult | undefined> {
    const { partner } = this;
    if (!partner || partner.gone || this.stopRequested) return undefined;
    partner.send(loss, this.arena.bytes(this.layout.vectors.negativeGradient, bytes));
    while (!partner.gone && !this.stopRequested) {
      const result = partner.receive();
      if (result) return result;
      this.resume(yield);
    }
    return undefined;
  }

  private placeWeights(weights: Flat): Address {
    let total = 0;
    for (let row = 0; row < weights.length; row++) total += weights[row] < 0 ? NaN : weights[row];
    if (!(total > 0 && total < Infinity)) throw new Error("Row weights must be finite, 0 or more, and not all 0.");
    const address = this.arena.reserve(weights.length * this.arena.size);
    const placed = this.arena.numbers(address, weights.length);
    for (let row = 0; row < weights.length; row++) placed[row] = (weights[row] / total) * weights.length;
    return address;
  }

  private *copyIn(source: Flat, address: Address): Task<never, void> {
    const placed = this.arena.numbers(address, source.length);
    const slice = COST_BETWEEN_PAUSES / COST_OF_A_COPY;
    for (let start = 0; start < source.length && !this.stopRequested; start += slice) {
      if (start > 0) this.resume(yield);
      placed.set(source.subarray(start, start + slice), start);
    }
  }
}
