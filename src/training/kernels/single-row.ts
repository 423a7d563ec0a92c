// Dense layers on one row. Its chunk would fill only one lane, so here the lanes run across units instead.
// Only the output layer's sums and deltas keep the usual layout, for the losses.
import { clear, copy } from "./algebra";
import { activateLayer, findDeltas } from "./dense";
import { addDotProducts, combineRows } from "./products";
import { Model, Rows } from "./records";
import { add, addProduct, paddedBytes, roundUp, SIZE, VECTOR } from "./vector";

export function forwardSingleRow(model: Model, rows: Rows, position: usize): void {
  let layer = model.first;
  const row = rows.order ? load<usize>(rows.order + position * 4) : position;
  layer.input = model.inputs;
  copy(layer.input, rows.input + row * layer.inputs * SIZE, paddedBytes(layer.inputs));
  for (; ; layer = layer.next) {
    for (let at = layer.inputs * SIZE; at < paddedBytes(layer.inputs); at += SIZE) store<Real>(layer.input + at, 0);
    if (layer.bias) copy(layer.values, layer.bias, paddedBytes(layer.units));
    else clear(layer.values, paddedBytes(layer.units));
    addDotProducts(1, layer.units, layer.input, layer.weights, paddedBytes(layer.inputs), layer.values, 0);
    if (layer == model.last) break;
    activateLayer(layer, paddedBytes(layer.units));
  }
  for (let unit = layer.units; unit-- > 0;) {
    v128.store(layer.values + unit * VECTOR, v128.load_splat<Real>(layer.values + unit * SIZE));
  }
}

export function backwardSingleRow(model: Model): void {
  const toGradient = model.vectors.negativeGradient - model.vectors.parameters;
  let layer = model.last;
  for (let unit: usize = 1; unit < roundUp(layer.units, 4); unit++) {
    store<Real>(layer.deltas + unit * SIZE, unit < layer.units ? load<Real>(layer.deltas + unit * VECTOR) : 0);
  }
  for (; ; layer = layer.previous) {
    const width = paddedBytes(layer.inputs);
    const input = layer.input;
    const deltas = layer.deltas;
    for (let unit: usize = 0, to = layer.weights + toGradient, units = layer.units; unit < units; unit++) {
      const delta = v128.load_splat<Real>(deltas + unit * SIZE);
      for (let at = input; at < input + width; at += VECTOR, to += VECTOR) {
        v128.store(to, addProduct(v128.load(to), delta, v128.load(at)));
      }
    }
    const biasGradient = layer.bias + toGradient;
    for (let at: usize = 0, end = layer.trainBias ? paddedBytes(layer.units) : 0; at < end; at += VECTOR) {
      v128.store(biasGradient + at, add(v128.load(biasGradient + at), v128.load(deltas + at)));
    }
    if (layer == model.first) return;
    const hidden = layer.previous;
    combineRows(1, layer.units, deltas, 0, SIZE, layer.weights, hidden.deltas, width, 0);
    findDeltas(hidden, width);
  }
}
