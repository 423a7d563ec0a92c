// A pass over the rows runs in slices, so that the caller can pause. Each call takes whole chunks from `start`
// until it reaches `end` or has done `quota` rows or more, and gives the position that it reached.
import { backward, measureChunk, packChunk, predictChunk } from "./chunk";
import { step } from "./optimizers";
import { Model, ParameterVectors, Rows } from "./records";

/** Mirrors KernelPass in ../passes.ts. */
enum Pass {
  Pack,
  Predict,
  Measure,
  Gradient,
  Train,
}

let loss: f64 = 0;
let batchRows: usize = 0;
let randomState: u64 = 0;

/** The summed loss since this was last called. */
export function takeLoss(): f64 {
  const total = loss;
  loss = 0;
  return total;
}

export function addLoss(value: f64): void {
  loss += value;
}

/** Where later passes add their negative gradient. */
export function setGradient(vectors: ParameterVectors, address: usize): void {
  vectors.negativeGradient = address;
}

export function setOrder(rows: Rows, order: usize): void {
  rows.order = order;
}

export function startBatches(size: usize, seed: u32): void {
  batchRows = size;
  randomState = seed;
}

/** Fisher and Yates's shuffle, a chunk at a time, with the SplitMix64 generator. */
export function shuffle(rows: Rows, start: usize, end: usize): void {
  const order = rows.order;
  const count = rows.count;
  let state = randomState;
  for (let position = start; position < end; position++) {
    state += ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;
    let bits = (state ^ (state >> 30)) * (((<u64>0xbf58476d) << 32) | 0x1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * (((<u64>0x94d049bb) << 32) | 0x133111eb);
    const other = position + <usize>(((bits >> 32) * <u64>(count - position)) >> 32);
    const row = load<u32>(order + other * 4);
    store<u32>(order + other * 4, load<u32>(order + position * 4));
    store<u32>(order + position * 4, row);
  }
  randomState = state;
}

/** A training pass starts at 0, and shuffles the rows as it goes. A pass of packed rows starts on a whole chunk. */
export function advance(model: Model, rows: Rows, pass: Pass, start: usize, end: usize, quota: usize): usize {
  const batch = pass == Pass.Train ? batchRows : rows.count;
  let batchStart = start - (start % batch);
  for (const limit = min(start + quota, end); start < limit;) {
    const batchEnd = min(batchStart + batch, end);
    const count = min(batchEnd - start, model.chunkRows);
    if (pass == Pass.Train && rows.order) shuffle(rows, start, start + count);
    if (pass == Pass.Pack) packChunk(model, rows, start, count);
    else if (pass == Pass.Predict) predictChunk(model, rows, start, count);
    else loss += measureChunk(model, rows, start, count);
    if (pass >= Pass.Gradient) backward(model, rows, count);
    start += count;
    if (pass == Pass.Train && start == batchEnd) {
      step(model.vectors, <f64>(batchEnd - batchStart));
      batchStart = batchEnd;
    }
  }
  if (pass == Pass.Pack) rows.packed = 1;
  return start;
}
