// Each loss turns a chunk's output sums into deltas, and gives the chunk's weighted loss. A row that only pads the
// chunk has a weight of 0. `stride` is the distance between two units' values.
import { largestOf, softmax } from "./activations";
import { activateLayer, findDeltas } from "./dense";
import { exp, log1p } from "./elementary";
import { Layer } from "./records";
import { add, addProduct, divide, isPositive, maximum, multiply, splat, subtract, sumOfLanes, VECTOR } from "./vector";

export function squaredLoss(layer: Layer, targets: usize, rowWeights: usize, stride: usize): f64 {
  const values = layer.values;
  const deltas = layer.deltas;
  const bytes = layer.units * stride;
  activateLayer(layer, bytes);
  let loss = splat(0);
  for (let at: usize = 0; at < bytes;) {
    for (let row: usize = 0; row < stride; row += VECTOR, at += VECTOR) {
      const error = subtract(v128.load(targets + at), v128.load(values + at));
      const weighted = multiply(error, v128.load(rowWeights + row));
      v128.store(deltas + at, weighted);
      loss = addProduct(loss, error, weighted);
    }
  }
  findDeltas(layer, bytes);
  return sumOfLanes(loss) / 2;
}

/** `unweighted` says that every weight is 1 or 0, so that one logarithm, of a product, can serve for the whole chunk. */
export function sigmoidCrossEntropy(
  layer: Layer,
  targets: usize,
  rowWeights: usize,
  stride: usize,
  unweighted: bool,
): f64 {
  const sums = layer.values;
  const deltas = layer.deltas;
  const bytes = layer.units * stride;
  // exp(−|sum|) gets a loop of its own, because a processor overlaps short chains of arithmetic better than one long one.
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    v128.store(deltas + at, exp(v128.or(v128.load(sums + at), splat(-0.0))));
  }
  let loss = splat(0);
  for (let at: usize = 0; at < bytes;) {
    // Π(1 + power) − 1: without the 1, a tiny loss keeps its digits. No factor is over 2, so a chunk cannot overflow it.
    let product = splat(0);
    for (let row: usize = 0; row < stride; row += VECTOR, at += VECTOR) {
      const sum = v128.load(sums + at);
      const target = v128.load(targets + at);
      const weight = v128.load(rowWeights + row);
      const power = v128.load(deltas + at);
      const output = divide(maximum(power, v128.and(isPositive(sum), splat(1))), add(power, splat(1)));
      v128.store(deltas + at, multiply(subtract(target, output), weight));
      loss = addProduct(loss, subtract(maximum(sum, splat(0)), multiply(sum, target)), weight);
      const counted = multiply(power, weight);
      if (unweighted) product = addProduct(counted, product, add(counted, splat(1)));
      else loss = addProduct(loss, log1p(power), weight);
    }
    if (unweighted) loss = add(loss, log1p(product));
  }
  return sumOfLanes(loss);
}

/** Σ target × (log Σ exp(sum − largest) + largest − sum), which cannot overflow. */
export function softmaxCrossEntropy(layer: Layer, targets: usize, rowWeights: usize, stride: usize): f64 {
  const values = layer.values;
  const deltas = layer.deltas;
  const bytes = layer.units * stride;
  let loss = splat(0);
  for (let row: usize = 0; row < stride; row += VECTOR) {
    const weight = v128.load(rowWeights + row);
    const largest = largestOf(values + row, values + bytes, stride);
    let gaps = splat(0);
    let targetTotal = splat(0);
    for (let at = row; at < bytes; at += stride) {
      const target = v128.load(targets + at);
      gaps = addProduct(gaps, target, subtract(largest, v128.load(values + at)));
      targetTotal = add(targetTotal, target);
    }
    const total = softmax(values + row, values + bytes, stride, largest);
    for (let at = row; at < bytes; at += stride) {
      v128.store(deltas + at, multiply(subtract(v128.load(targets + at), v128.load(values + at)), weight));
    }
    loss = addProduct(loss, addProduct(gaps, targetTotal, log1p(subtract(total, splat(1)))), weight);
  }
  return sumOfLanes(loss);
}
