// Forward and backward propagation through dense layers, for one chunk of rows.
import { activate, Activation, largestOf, softmax } from "./activations";
import { addAffineGradient, applyAffine, applyTransposed } from "./affine";
import { copy } from "./algebra";
import { activateLayer, findDeltas } from "./dense";
import { gather } from "./gather";
import { sigmoidCrossEntropy, softmaxCrossEntropy, squaredLoss } from "./losses";
import { Model, Rows } from "./records";
import { backwardSingleRow, forwardSingleRow } from "./single-row";
import { roundUp, SIZE, VECTOR } from "./vector";

/** The distance between two units' values. */
// @inline
function strideOf(count: usize): usize {
  return roundUp(count * SIZE, VECTOR);
}

/** Where a chunk of `matrix` is: in place if the rows are packed, else gathered into `room`. */
// @inline
function chunkOf(rows: Rows, matrix: usize, columns: usize, start: usize, count: usize, room: usize): usize {
  if (rows.packed) return matrix + start * columns * SIZE;
  gather(matrix, columns, rows.order, start, count, room, strideOf(count));
  return room;
}

function packMatrix(matrix: usize, columns: usize, start: usize, count: usize, room: usize): void {
  gather(matrix, columns, 0, start, count, room, strideOf(count));
  copy(matrix + start * columns * SIZE, room, columns * strideOf(count));
}

export function packChunk(model: Model, rows: Rows, start: usize, count: usize): void {
  packMatrix(rows.input, model.first.inputs, start, count, model.inputs);
  packMatrix(rows.target, model.last.units, start, count, model.targets);
}

// @inline
function isSingleRow(rows: Rows, count: usize): bool {
  return count == 1 && !rows.packed;
}

/** Leaves the output layer's sums in its `values`. */
function forward(model: Model, rows: Rows, start: usize, count: usize): void {
  const stride = strideOf(count);
  let layer = model.first;
  if (isSingleRow(rows, count)) return forwardSingleRow(model, rows, start);
  layer.input = chunkOf(rows, rows.input, layer.inputs, start, count, model.inputs);
  for (; ; layer = layer.next) {
    applyAffine(layer, layer.input, layer.values, stride);
    if (layer == model.last) return;
    activateLayer(layer, layer.units * stride);
  }
}

export function predictChunk(model: Model, rows: Rows, start: usize, count: usize): void {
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

/** Gives the chunk's loss, and leaves the output layer's deltas. */
export function measureChunk(model: Model, rows: Rows, start: usize, count: usize): f64 {
  forward(model, rows, start, count);
  const stride = strideOf(count);
  const layer = model.last;
  const targets = chunkOf(rows, rows.target, layer.units, start, count, model.targets);

  let weights = model.rowWeights;
  if (rows.weights) gather(rows.weights, 1, rows.order, start, count, weights, stride);
  // The run of ones is followed by zeros.
  else weights = model.ones + (model.chunkRows - count) * SIZE;
  for (let at = count * SIZE; at < stride; at += SIZE) store<Real>(model.rowWeights + at, 0);

  if (!model.crossEntropy) return squaredLoss(layer, targets, weights, stride);
  if (layer.activation == Activation.Softmax) return softmaxCrossEntropy(layer, targets, weights, stride);
  return sigmoidCrossEntropy(layer, targets, weights, stride, !rows.weights);
}

/** Adds to the negative gradient, for the chunk that was just measured. */
export function backward(model: Model, rows: Rows, count: usize): void {
  if (isSingleRow(rows, count)) return backwardSingleRow(model);
  const stride = strideOf(count);
  for (let layer = model.last; ; layer = layer.previous) {
    addAffineGradient(model, layer, layer.input, layer.deltas, stride);
    if (layer == model.first) return;
    const hidden = layer.previous;
    applyTransposed(layer, layer.deltas, hidden.deltas, stride);
    findDeltas(hidden, hidden.units * stride);
  }
}
