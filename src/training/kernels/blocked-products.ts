// The matrix products for large weights, blocked for the cache in the manner of Goto and van de Geijn: each operand
// is copied a panel at a time into a small contiguous buffer, where it stays in the fastest cache while it is reused.
import { clear } from "./algebra";
import { transpose } from "./gather";
import { addCombinedRows } from "./products";
import { paddedBytes, SIZE, VECTOR } from "./vector";

/** A strip is as wide as a cache line, and as the widest block of results that fits in registers. */
const STRIP: usize = 4 * VECTOR;
const PANEL_DEPTH: usize = 128;
const PANEL_ROWS: usize = 16;
export const MOST_CHUNK_ROWS: usize = 256;
const A_PANEL_BYTES: usize = PANEL_DEPTH * PANEL_ROWS * SIZE;

/** The panels come first in free memory, aligned to a cache line. */
export const PANEL_BYTES: usize = A_PANEL_BYTES + PANEL_DEPTH * MOST_CHUNK_ROWS * SIZE;

// @inline
export function panels(): usize {
  return (__heap_base + STRIP - 1) & ~(STRIP - 1);
}

/** Copies `count` runs of `bytes`, which are `stride` apart, next to each other. */
export function pack(to: usize, from: usize, stride: usize, count: usize, bytes: usize): void {
  const end = from + count * stride;
  if (bytes % STRIP == 0) {
    do {
      let at: usize = 0;
      do {
        v128.store(to + at, v128.load(from + at));
        v128.store(to + at, v128.load(from + at, 16), 16);
        v128.store(to + at, v128.load(from + at, 32), 32);
        v128.store(to + at, v128.load(from + at, 48), 48);
      } while ((at += STRIP) < bytes);
      to += bytes;
    } while ((from += stride) < end);
  } else {
    for (; from < end; from += stride) {
      for (let at: usize = 0; at < bytes; at += VECTOR, to += VECTOR) v128.store(to, v128.load(from + at));
    }
  }
}

/** What combineRows does, to the same bits. A must be contiguous along its rows or along its columns. */
export function combineRowsBlocked(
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
  const aPanel = panels();
  const bPanel = aPanel + A_PANEL_BYTES;
  const transposed = aStep != SIZE;
  clear(c, rows * stride);
  for (let k: usize = 0; k < depth; k += PANEL_DEPTH) {
    const count = min(depth - k, PANEL_DEPTH);
    for (let at: usize = 0; at < stride; at += STRIP) {
      pack(bPanel + at * count, b + k * stride + at, stride, count, min(stride - at, STRIP));
    }
    for (let row: usize = 0; row < rows; row += PANEL_ROWS) {
      const height = min(rows - row, PANEL_ROWS);
      const source = a + row * aStride + k * aStep;
      if (transposed) pack(aPanel, source, aStep, count, paddedBytes(height));
      const from = transposed ? aPanel : source;
      const step = transposed ? paddedBytes(height) : SIZE;
      const lastBias = bias && k + count == depth ? bias + row * SIZE : 0;
      for (let at: usize = 0; at < stride; at += STRIP) {
        const to = c + row * stride + at;
        const length = min(stride - at, STRIP);
        addCombinedRows(height, count, from, aStride, step, bPanel + at * count, length, to, stride, lastBias);
      }
    }
  }
}

/**
 * What addDotProducts does, as a sum of outer products, which needs no adding across lanes. `columns` is a multiple
 * of four.
 */
export function addOuterProducts(
  rows: usize,
  columns: usize,
  a: usize,
  b: usize,
  stride: usize,
  c: usize,
  cStride: usize,
): void {
  const panel = panels();
  const depth = stride / SIZE;
  const end = columns * SIZE;
  const panelWidth = max<usize>(16384 / (depth * STRIP), 1) * STRIP;
  for (let first: usize = 0; first < end; first += panelWidth) {
    const width = min(end - first, panelWidth);
    for (let at: usize = 0; at < width; at += STRIP) {
      const length = min(width - at, STRIP);
      transpose(b + (first + at) * depth, stride, length / SIZE, stride, panel + at * depth, length);
    }
    for (let row: usize = 0; row < rows; row += 8) {
      const height = min<usize>(rows - row, 8);
      for (let at: usize = 0; at < width; at += STRIP) {
        const to = c + row * cStride + first + at;
        const length = min(width - at, STRIP);
        addCombinedRows(height, depth, a + row * stride, stride, SIZE, panel + at * depth, length, to, cStride, 0);
      }
    }
  }
}
