import { highHalves, LANES, lowHalves, SINGLE, SIZE, VECTOR, zipHigh, zipLow } from "./vector";

const COLUMNS_AT_ONCE: usize = 32;

// @inline
function rowAt(order: usize, position: usize, last: usize): usize {
  position = min(position, last);
  return order ? load<usize>(order + position * 4) : position;
}

/** Transposes `bytes` of each row. The rows are `pitch` apart. */
function transposeRows(
  matrix: usize,
  pitch: usize,
  bytes: usize,
  order: usize,
  start: usize,
  count: usize,
  chunk: usize,
  stride: usize,
): void {
  const last = start + count - 1;
  for (let position = start; position <= last; position += LANES, chunk += VECTOR) {
    const row0 = matrix + rowAt(order, position, last) * pitch;
    const row1 = matrix + rowAt(order, position + 1, last) * pitch;
    const row2 = SINGLE ? matrix + rowAt(order, position + 2, last) * pitch : 0;
    const row3 = SINGLE ? matrix + rowAt(order, position + 3, last) * pitch : 0;
    let to = chunk;
    let at: usize = 0;
    for (; at + VECTOR <= bytes; at += VECTOR, to += LANES * stride) {
      const a = v128.load(row0 + at);
      const b = v128.load(row1 + at);
      if (SINGLE) {
        const c = v128.load(row2 + at);
        const d = v128.load(row3 + at);
        storeHalves(to, stride, zipLow(a, b), zipLow(c, d));
        storeHalves(to + 2 * stride, stride, zipHigh(a, b), zipHigh(c, d));
      } else {
        storeHalves(to, stride, a, b);
      }
    }
    for (; at < bytes; at += SIZE, to += stride) {
      let column = v128.load_lane<Real>(row1 + at, v128.load_splat<Real>(row0 + at), 1);
      if (SINGLE) column = v128.load_lane<f32>(row3 + at, v128.load_lane<f32>(row2 + at, column, 2), 3);
      v128.store(to, column);
    }
  }
}

// @inline
function storeHalves(to: usize, stride: usize, a: v128, b: v128): void {
  v128.store(to, lowHalves(a, b));
  v128.store(to + stride, highHalves(a, b));
}

/**
 * Copies `count` rows of a row-major matrix into a chunk, transposed: those at `start` and on in `order`.
 * The last row is repeated to fill the last vector.
 */
export function gather(
  matrix: usize,
  columns: usize,
  order: usize,
  start: usize,
  count: usize,
  chunk: usize,
  stride: usize,
): void {
  const pitch = columns * SIZE;
  // A few columns at a time, so that their part of the chunk stays in the fastest cache until it is full.
  for (let column: usize = 0; column < columns; column += COLUMNS_AT_ONCE) {
    const bytes = min(columns - column, COLUMNS_AT_ONCE) * SIZE;
    transposeRows(matrix + column * SIZE, pitch, bytes, order, start, count, chunk + column * stride, stride);
  }
}

/**
 * Copies `count` runs of `bytes`, which are `fromStride` apart, so that each becomes a column. The runs are whole vectors,
 * and there is a multiple of four of them, or of two in float64.
 */
export function transpose(
  from: usize,
  fromStride: usize,
  count: usize,
  bytes: usize,
  to: usize,
  toStride: usize,
): void {
  for (; count >= 4; count -= 4, from += 4 * fromStride, to += 4 * SIZE) {
    let at = from;
    let column = to;
    const end = from + bytes;
    do {
      const a = v128.load(at);
      const b = v128.load(at + fromStride);
      const c = v128.load(at + 2 * fromStride);
      const d = v128.load(at + 3 * fromStride);
      if (SINGLE) {
        storeHalves(column, toStride, zipLow(a, b), zipLow(c, d));
        storeHalves(column + 2 * toStride, toStride, zipHigh(a, b), zipHigh(c, d));
      } else {
        storeHalves(column, toStride, a, b);
        storeHalves(column + VECTOR, toStride, c, d);
      }
      column += LANES * toStride;
    } while ((at += VECTOR) < end);
  }
  if (count) transposeRows(from, fromStride, bytes, 0, 0, count, to, toStride);
}
