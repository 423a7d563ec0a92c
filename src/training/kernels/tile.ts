// Forward and backward propagation for one tile of rows.
import { activate, Activation, largestOf, multiplyBySlopes, softmax } from "./activations";
import { gather } from "./gather";
import { after, before, Model, Rows } from "./layers";
import { sigmoidCrossEntropy, softmaxCrossEntropy, squaredLoss } from "./losses";
import { addDotProducts, combineRows } from "./products";
import { all, roundUp, SIZE, VECTOR } from "./vector";

// @inline
function strideOf(count: usize): usize {
  return roundUp(count * SIZE, VECTOR);
}

/** Dot products take four units at a time, so those that pad a layer must be 0, whatever an earlier tile left. */
// @inline
function clearPadding(values: usize, units: usize, stride: usize): void {
  const end = values + roundUp(units, 4) * stride;
  for (let at = values + units * stride; at < end; at += VECTOR) v128.store(at, all(0));
}

/** Leaves the output layer's sums in its `values`. */
function forward(model: Model, rows: Rows, start: usize, count: usize): void {
  const stride = strideOf(count);
  let layer = model.first;
  gather(rows.input, layer.inputs, rows.order, start, count, layer.input, stride);
  for (; ; layer = after(layer)) {
    const rowBytes = roundUp(layer.inputs, 4) * SIZE;
    combineRows(
      layer.units,
      layer.inputs,
      layer.weights,
      rowBytes,
      SIZE,
      layer.input,
      layer.values,
      stride,
      layer.bias,
    );
    if (layer == model.last) return;
    activate(layer.activation, layer.values, layer.units * stride);
  }
}

export function predictTile(model: Model, rows: Rows, start: usize, count: usize): void {
  forward(model, rows, start, count);
  const stride = strideOf(count);
  const units = model.last.units;
  const values = model.last.values;
  const end = values + units * stride;
  if (model.last.activation == Activation.Softmax) {
    for (let at = values; at < values + stride; at += VECTOR) softmax(at, end, stride, largestOf(at, end, stride));
  } else {
    activate(model.last.activation, values, units * stride);
  }
  let to = rows.target + start * units * SIZE;
  for (let row: usize = 0; row < count; row++) {
    for (let at = values + row * SIZE; at < end; at += stride, to += SIZE) store<Real>(to, load<Real>(at));
  }
}

/** Gives the tile's loss, and leaves the output layer's deltas. */
export function measureTile(model: Model, rows: Rows, start: usize, count: usize): f64 {
  forward(model, rows, start, count);
  const stride = strideOf(count);
  const layer = model.last;
  gather(rows.target, layer.units, rows.order, start, count, model.targets, stride);

  let weights = model.rowWeights;
  if (rows.weights) gather(rows.weights, 1, rows.order, start, count, weights, stride);
  // The run of ones is followed by zeros.
  else weights = model.ones + (model.tileRows - count) * SIZE;
  for (let at = count * SIZE; at < stride; at += SIZE) store<Real>(model.rowWeights + at, 0);

  if (!model.crossEntropy) return squaredLoss(layer, model.targets, weights, stride);
  if (layer.activation == Activation.Softmax) return softmaxCrossEntropy(layer, model.targets, weights, stride);
  return sigmoidCrossEntropy(layer, model.targets, weights, stride);
}

/** Adds the pull of the tile that was just measured. */
export function backward(model: Model, count: usize): void {
  const stride = strideOf(count);
  const toPull = model.pull - model.parameters;
  for (let layer = model.last; ; layer = before(layer)) {
    const columns = roundUp(layer.inputs, 4);
    clearPadding(layer.input, layer.inputs, stride);
    addDotProducts(layer.units, columns, layer.deltas, layer.input, stride, layer.weights + toPull);
    if (layer.trainBias) {
      clearPadding(layer.deltas, layer.units, stride);
      addDotProducts(1, roundUp(layer.units, 4), model.ones, layer.deltas, stride, layer.bias + toPull);
    }
    if (layer == model.first) return;
    const hidden = before(layer);
    combineRows(layer.inputs, layer.units, layer.weights, SIZE, columns * SIZE, layer.deltas, hidden.deltas, stride, 0);
    multiplyBySlopes(hidden.activation, hidden.values, hidden.deltas, hidden.units * stride);
  }
}
