// The three matrix products of a dense layer, on one chunk.
import { addOuterProducts, combineRowsBlocked } from "./blocked-products";
import { addDotProducts, combineRows } from "./products";
import { Layer, Model } from "./records";
import { addSparseOuterProducts, combineSparseRows, densityOf, STRIP_WIDTH } from "./sparse-products";
import { paddedBytes, SIZE } from "./vector";

/** Packing pays when an operand overflows the fastest cache, and each panel of it serves enough rows of the result. */
// @inline
function isLarge(rows: usize, depth: usize, stride: usize): bool {
  return rows >= 16 && depth * stride > 16384;
}

/**
 * How many of a product's `results` to find by skipping the zeros of a chunk of `units`. Listing its numbers must be
 * repaid by several strips of results, and filling a panel by enough units and rows.
 */
// @inline
function sparseResults(results: usize, chunk: usize, units: usize, stride: usize): usize {
  const pays = results >= 4 * STRIP_WIDTH && units >= 32 && stride >= 24 * SIZE;
  return pays && densityOf(chunk, units * stride) < 0.65 ? results - (results % STRIP_WIDTH) : 0;
}

// @inline
function product(
  rows: usize,
  depth: usize,
  a: usize,
  aStride: usize,
  aStep: usize,
  b: usize,
  c: usize,
  stride: usize,
  bias: usize,
): void {
  const sparse = sparseResults(rows, b, depth, stride);
  if (sparse) {
    combineSparseRows(sparse, depth, a, aStride, aStep, b, c, stride, bias);
    rows -= sparse;
    a += sparse * aStride;
    c += sparse * stride;
    if (bias) bias += sparse * SIZE;
  }
  if (isLarge(rows, depth, stride)) combineRowsBlocked(rows, depth, a, aStride, aStep, b, c, stride, bias);
  else combineRows(rows, depth, a, aStride, aStep, b, c, stride, bias);
}

/** sums = W × input + b. */
export function applyAffine(layer: Layer, input: usize, sums: usize, stride: usize): void {
  product(layer.units, layer.inputs, layer.weights, paddedBytes(layer.inputs), SIZE, input, sums, stride, layer.bias);
}

/** Adds deltas × inputᵀ to the weights' negative gradient, and the deltas' totals to the bias's. */
export function addAffineGradient(model: Model, layer: Layer, input: usize, deltas: usize, stride: usize): void {
  const toGradient = model.vectors.negativeGradient - model.vectors.parameters;
  const gradient = layer.weights + toGradient;
  const rowBytes = paddedBytes(layer.inputs);
  // This many of the inputs go by outer products, which are faster once there are enough units to repay a transpose.
  const outer: usize = layer.units >= 32 && layer.units * layer.inputs >= 8192 ? layer.inputs & ~3 : 0;
  const sparse = sparseResults(outer, deltas, layer.units, stride);
  if (sparse) addSparseOuterProducts(layer.units, sparse, deltas, input, stride, gradient, rowBytes);
  if (sparse < outer) {
    const rest = input + sparse * stride;
    addOuterProducts(layer.units, outer - sparse, deltas, rest, stride, gradient + sparse * SIZE, rowBytes);
  }
  if (outer < layer.inputs) {
    const rest = input + outer * stride;
    addDotProducts(layer.units, layer.inputs - outer, deltas, rest, stride, gradient + outer * SIZE, rowBytes);
  }
  if (layer.trainBias) addDotProducts(1, layer.units, model.ones, deltas, stride, layer.bias + toGradient, 0);
}

/** errors = Wᵀ × deltas. */
export function applyTransposed(layer: Layer, deltas: usize, errors: usize, stride: usize): void {
  product(layer.inputs, layer.units, layer.weights, SIZE, paddedBytes(layer.inputs), deltas, errors, stride, 0);
}
