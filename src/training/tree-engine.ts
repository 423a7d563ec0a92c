// Places boosted trees and their rows in the kernels' memory: see kernels/trees.
import { Arena, padded, roundUp } from "./arena";
import type { Address, Kernels } from "./kernel-pool";

/** What kernels/trees/index.ts exports. The comments are there. */
interface TreeKernels extends Kernels {
  startTree(booster: Address, l2: number): void;
  addLevel(booster: Address, level: number, l2: number): void;
  finishTree(booster: Address, rate: number, l2: number): void;
  addLeaves(forest: Address): void;
}

const MOST_BINS = 256;
const MOST_DEPTH = 6;
/** Of one output: four histograms, each with a pair of integers for each bin of each leaf that is still to be split. */
const PAIRED_HISTOGRAM_BYTES = 4 * (MOST_BINS * 32 * 8 + 64);
/** As an output sum, it has a probability of 0. */
const IMPOSSIBLE = -1e4;
const CHUNK_ROWS = 8;

export interface BoostingJob {
  rows: number;
  /** For each feature, its number of thresholds, and how many of them each row is above. */
  features: { thresholds: readonly number[]; bins: Uint8Array }[];
  /** Row after row, one for each output. */
  target: Float32Array;
  /** The output sums that every row starts with. */
  prior: number[];
  classifies: boolean;
  depth: number;
  learningRate: number;
  l2: number;
  /** How many features each level tries, and the share of the rows that choose each tree's tests. */
  drawn: number;
  rowShare: number;
  seed: number;
}

/** Grows one tree after another. Whoever makes it releases its arena. */
export class Booster {
  readonly arena = new Arena("float32");
  private readonly kernels = this.arena.kernels as TreeKernels;
  private readonly record: Address;
  private readonly bestTest: Uint32Array;
  private readonly leaves: Float64Array;

  constructor(private readonly job: BoostingJob) {
    const { arena } = this;
    const { rows, features, target, prior, classifies, depth, drawn, rowShare, seed } = job;
    if (depth > MOST_DEPTH) throw new Error(`A tree has at most ${MOST_DEPTH} levels.`);
    const outputs = prior.length;
    const width = outputs === 1 ? 1 : padded(outputs + 1);
    const [paddedRows, rowBytes] = [roundUp(rows, 16), 4 * width];
    const forEachRow = (bytes: number): Address => arena.reserve(paddedRows * bytes);
    const forEachLeaf = (bytes: number): Address => arena.reserve(bytes << MOST_DEPTH);
    const placed = features.map(({ bins, thresholds }, index) => {
      const address = forEachRow(1);
      arena.bytes(address, rows).set(bins);
      return arena.record({ bins: address, thresholds: thresholds.length, index });
    });
    const binCount = features.reduce((most, { thresholds }) => Math.max(most, thresholds.length + 1), 0);
    const fields = {
      ...{ rows, outputs, rowBytes, classifies: Number(classifies), depth },
      ...{ features: arena.reserve(4 * placed.length), featureCount: placed.length, drawn },
      ...{ sampleLimit: Math.ceil(rowShare * 2 ** 32) - 1, seed },
      ...{ sums: forEachRow(rowBytes), targets: arena.zeros(paddedRows * rowBytes) },
      ...{ residuals: forEachRow(rowBytes), hessians: forEachRow(rowBytes), pairs: forEachRow(8) },
      ...{ leafOf: forEachRow(1), sample: forEachRow(4), sampleCount: 0 },
      histograms: arena.zeros(outputs === 1 ? PAIRED_HISTOGRAM_BYTES : (binCount * rowBytes) << (depth - 1)),
      ...{ totals: forEachLeaf(2 * rowBytes), gains: arena.reserve(16 * MOST_BINS) },
      ...{ steps: forEachLeaf(rowBytes), curvatures: forEachLeaf(rowBytes), leaves: forEachLeaf(8 * outputs) },
      ...{ bestFeature: 0, bestBin: 0 },
    };
    this.record = arena.record(fields);
    arena.integers(fields.features, placed.length).set(placed);
    const sums = arena.numbers(fields.sums, paddedRows * width).fill(classifies ? IMPOSSIBLE : 0);
    const targets = arena.numbers(fields.targets, rows * width);
    for (let row = 0; row < rows; row++) {
      for (let k = 0; k < outputs; k++) {
        sums[row * width + k] = prior[k];
        targets[row * width + k] = target[row * outputs + k];
      }
    }
    this.bestTest = arena.integers(this.record, Object.keys(fields).length).subarray(-2);
    this.leaves = doubles(arena, fields.leaves, outputs << depth);
  }

  startTree(): void {
    this.kernels.startTree(this.record, this.job.l2);
  }

  /** Gives the level's test, as indices of a feature and of its threshold. */
  addLevel(level: number): { feature: number; threshold: number } {
    this.kernels.addLevel(this.record, level, this.job.l2);
    return { feature: this.bestTest[0], threshold: this.bestTest[1] };
  }

  /** Gives the tree's leaves, which the next call overwrites. */
  finishTree(): Float64Array {
    this.kernels.finishTree(this.record, this.job.learningRate, this.job.l2);
    return this.leaves;
  }
}

function doubles({ kernels }: Arena, address: Address, count: number): Float64Array {
  return new Float64Array(kernels.memory.buffer, address, count);
}

/** Oblivious trees. Where a level's feature is above its threshold, level l adds 2^l to the leaf's number. */
export interface Forest {
  depth: number;
  outputs: number;
  /** `depth` for each tree. */
  features: number[];
  thresholds: number[];
  /** Tree after tree, leaf after leaf, one value for each output. */
  leaves: number[];
}

/** The total of each row's leaves, row after row. `featureOf` is asked only for features that a tree tests. */
export function forestSums(
  { depth, outputs, features, thresholds, leaves }: Forest,
  rows: number,
  featureOf: (row: number, feature: number) => number,
): Float64Array {
  const arena = new Arena("float32");
  const tested = [...new Set(features)];
  const fields = {
    ...{ trees: features.length / depth, depth, outputs, features: arena.reserve(4 * features.length) },
    ...{ thresholds: arena.reserve(8 * thresholds.length), leaves: arena.reserve(8 * leaves.length) },
    ...{ values: arena.reserve(8 * CHUNK_ROWS * (Math.max(0, ...tested) + 1)) },
    sums: arena.reserve(8 * CHUNK_ROWS * outputs),
  };
  const record = arena.record(fields);
  arena.integers(fields.features, features.length).set(features);
  doubles(arena, fields.thresholds, thresholds.length).set(thresholds);
  doubles(arena, fields.leaves, leaves.length).set(leaves);
  const values = doubles(arena, fields.values, (fields.sums - fields.values) / 8);
  const chunkSums = doubles(arena, fields.sums, CHUNK_ROWS * outputs);
  const sums = new Float64Array(rows * outputs);
  for (let first = 0; first < rows; first += CHUNK_ROWS) {
    const count = Math.min(CHUNK_ROWS, rows - first);
    for (const feature of tested) {
      for (let row = 0; row < count; row++) values[feature * CHUNK_ROWS + row] = featureOf(first + row, feature);
    }
    (arena.kernels as TreeKernels).addLeaves(record);
    for (let i = 0; i < count * outputs; i++) sums[first * outputs + i] = chunkSums[i];
  }
  arena.release();
  return sums;
}
