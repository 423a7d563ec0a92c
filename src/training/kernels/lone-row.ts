// A tile of one row would fill only one lane, so here the lanes run across units, and the two products change roles.
// Only the output layer's sums and deltas keep the usual layout, for the losses.
import { activate, multiplyBySlopes } from "./activations";
import { copy } from "./algebra";
import { after, before, Model, Rows } from "./layers";
import { addDotProducts, combineRows } from "./products";
import { add, addProduct, roundUp, SIZE, VECTOR } from "./vector";

// @inline
function widthOf(count: usize): usize {
  return roundUp(count, 4) * SIZE;
}

export function forwardLoneRow(model: Model, rows: Rows, position: usize): void {
  let layer = model.first;
  const row = rows.order ? load<usize>(rows.order + position * 4) : position;
  layer.input = model.inputs;
  copy(layer.input, rows.input + row * layer.inputs * SIZE, widthOf(layer.inputs));
  for (; ; layer = after(layer)) {
    for (let at = layer.inputs * SIZE; at < widthOf(layer.inputs); at += SIZE) store<Real>(layer.input + at, 0);
    copy(layer.values, layer.bias, widthOf(layer.units));
    addDotProducts(1, layer.units, layer.input, layer.weights, widthOf(layer.inputs), layer.values);
    if (layer == model.last) break;
    activate(layer.activation, layer.values, widthOf(layer.units));
  }
  for (let unit = layer.units; unit-- > 0;) {
    v128.store(layer.values + unit * VECTOR, v128.load_splat<Real>(layer.values + unit * SIZE));
  }
}

export function backwardLoneRow(model: Model): void {
  const toPull = model.pull - model.parameters;
  let layer = model.last;
  for (let unit: usize = 1; unit < roundUp(layer.units, 4); unit++) {
    store<Real>(layer.deltas + unit * SIZE, unit < layer.units ? load<Real>(layer.deltas + unit * VECTOR) : 0);
  }
  for (; ; layer = before(layer)) {
    const width = widthOf(layer.inputs);
    const input = layer.input;
    const deltas = layer.deltas;
    for (let unit: usize = 0, to = layer.weights + toPull, units = layer.units; unit < units; unit++) {
      const delta = v128.load_splat<Real>(deltas + unit * SIZE);
      for (let at = input; at < input + width; at += VECTOR, to += VECTOR) {
        v128.store(to, addProduct(v128.load(to), delta, v128.load(at)));
      }
    }
    const biasPull = layer.bias + toPull;
    for (let at: usize = 0, end = layer.trainBias ? widthOf(layer.units) : 0; at < end; at += VECTOR) {
      v128.store(biasPull + at, add(v128.load(biasPull + at), v128.load(deltas + at)));
    }
    if (layer == model.first) return;
    const hidden = before(layer);
    combineRows(1, layer.units, deltas, 0, SIZE, layer.weights, hidden.deltas, width, 0);
    multiplyBySlopes(hidden.activation, hidden.values, hidden.deltas, width);
  }
}
