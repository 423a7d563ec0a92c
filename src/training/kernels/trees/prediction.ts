// Trees applied to rows, in f64, so that a row takes the same branches as on a sheet or in an export.

/** Rows go through the trees this many at a time. */
const CHUNK_ROWS: usize = 8;

/** The record that ../../tree-engine.ts writes. */
// @unmanaged
class Forest {
  trees: usize;
  depth: usize;
  outputs: usize;
  /** A 32-bit feature and a threshold for each test. */
  features: usize;
  thresholds: usize;
  leaves: usize;
  /** The chunk: a run of its rows for each feature. */
  values: usize;
  /** Row after row. */
  sums: usize;
}

/** Doubles each leaf's number, and adds one where the value is above the threshold. */
// @inline
function descend(leaves: v128, values: usize, threshold: v128): v128 {
  return i64x2.sub(i64x2.add(leaves, leaves), f64x2.gt(v128.load(values), threshold));
}

// @inline
function addTwoRows(sums: usize, leaves: usize, numbers: v128, bytes: usize): void {
  const first = leaves + bytes * <usize>i32x4.extract_lane(numbers, 0);
  const second = leaves + bytes * <usize>i32x4.extract_lane(numbers, 2);
  let at: usize = 0;
  do {
    store<f64>(sums + at, load<f64>(sums + at) + load<f64>(first + at));
    store<f64>(sums + bytes + at, load<f64>(sums + bytes + at) + load<f64>(second + at));
  } while ((at += 8) < bytes);
}

/** Sets the chunk's sums to the total of each row's leaves. */
export function addLeaves(forest: Forest): void {
  const depth = forest.depth;
  const bytes: usize = 8 * forest.outputs;
  const sums = forest.sums;
  memory.fill(sums, 0, CHUNK_ROWS * bytes);
  for (let tree: usize = 0; tree < forest.trees; tree++) {
    let a = i64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let first = tree * depth, test = first + depth; test-- > first;) {
      const values = forest.values + 8 * CHUNK_ROWS * load<usize>(forest.features + 4 * test);
      const threshold = v128.load64_splat(forest.thresholds + 8 * test);
      a = descend(a, values, threshold);
      b = descend(b, values + 16, threshold);
      c = descend(c, values + 32, threshold);
      d = descend(d, values + 48, threshold);
    }
    const leaves = forest.leaves + ((tree * bytes) << depth);
    addTwoRows(sums, leaves, a, bytes);
    addTwoRows(sums + 2 * bytes, leaves, b, bytes);
    addTwoRows(sums + 4 * bytes, leaves, c, bytes);
    addTwoRows(sums + 6 * bytes, leaves, d, bytes);
  }
}
