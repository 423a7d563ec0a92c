// Each loss turns a tile's output sums into deltas, and gives the tile's weighted loss. A row that only pads the
// tile has a weight of 0. `stride` is the distance between two units' values.
import { activate, largestOf, multiplyBySlopes, softmax } from "./activations";
import { exp, log1p } from "./elementary";
import { Layer } from "./layers";
import { add, addProduct, all, divide, isPositive, larger, multiply, subtract, sumOfLanes, VECTOR } from "./vector";

export function squaredLoss(layer: Layer, targets: usize, rowWeights: usize, stride: usize): f64 {
  const values = layer.values;
  const deltas = layer.deltas;
  const bytes = layer.units * stride;
  activate(layer.activation, values, bytes);
  let loss = all(0);
  for (let at: usize = 0; at < bytes;) {
    for (let row: usize = 0; row < stride; row += VECTOR, at += VECTOR) {
      const error = subtract(v128.load(targets + at), v128.load(values + at));
      const weighted = multiply(error, v128.load(rowWeights + row));
      v128.store(deltas + at, weighted);
      loss = addProduct(loss, error, weighted);
    }
  }
  multiplyBySlopes(layer.activation, values, deltas, bytes);
  return sumOfLanes(loss) / 2;
}

/** `evenRows` says that every weight is 1 or 0, so that one logarithm, of a product, can serve for the whole tile. */
export function sigmoidCrossEntropy(
  layer: Layer,
  targets: usize,
  rowWeights: usize,
  stride: usize,
  evenRows: bool,
): f64 {
  const sums = layer.values;
  const deltas = layer.deltas;
  const bytes = layer.units * stride;
  // exp(−|sum|) gets a loop of its own, because a processor overlaps short chains of arithmetic better than one long one.
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    v128.store(deltas + at, exp(v128.or(v128.load(sums + at), all(-0.0))));
  }
  let loss = all(0);
  for (let at: usize = 0; at < bytes;) {
    // Less 1, to keep a tiny loss's digits. Each factor is at most 2, and a tile is too short for it to overflow.
    let product = all(0);
    for (let row: usize = 0; row < stride; row += VECTOR, at += VECTOR) {
      const sum = v128.load(sums + at);
      const target = v128.load(targets + at);
      const weight = v128.load(rowWeights + row);
      const decay = v128.load(deltas + at);
      const output = divide(larger(decay, v128.and(isPositive(sum), all(1))), add(decay, all(1)));
      v128.store(deltas + at, multiply(subtract(target, output), weight));
      loss = addProduct(loss, subtract(larger(sum, all(0)), multiply(sum, target)), weight);
      const counted = multiply(decay, weight);
      if (evenRows) product = addProduct(counted, product, add(counted, all(1)));
      else loss = addProduct(loss, log1p(decay), weight);
    }
    if (evenRows) loss = add(loss, log1p(product));
  }
  return sumOfLanes(loss);
}

export function softmaxCrossEntropy(layer: Layer, targets: usize, rowWeights: usize, stride: usize): f64 {
  const values = layer.values;
  const deltas = layer.deltas;
  const bytes = layer.units * stride;
  let loss = all(0);
  for (let row: usize = 0; row < stride; row += VECTOR) {
    const weight = v128.load(rowWeights + row);
    const largest = largestOf(values + row, values + bytes, stride);
    let shortfall = all(0);
    let mass = all(0);
    for (let at = row; at < bytes; at += stride) {
      const target = v128.load(targets + at);
      shortfall = addProduct(shortfall, target, subtract(largest, v128.load(values + at)));
      mass = add(mass, target);
    }
    const total = softmax(values + row, values + bytes, stride, largest);
    for (let at = row; at < bytes; at += stride) {
      v128.store(deltas + at, multiply(subtract(v128.load(targets + at), v128.load(values + at)), weight));
    }
    loss = addProduct(loss, addProduct(shortfall, mass, log1p(subtract(total, all(1)))), weight);
  }
  return sumOfLanes(loss);
}
