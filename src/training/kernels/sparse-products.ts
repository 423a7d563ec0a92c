// The matrix products for a chunk that is mostly zeros, as after a ReLU or with one-hot inputs. The numbers that are not
// zero are listed, and each adds a multiple of one row of a panel to a strip of results that is held in registers.
// The terms come in the dense products' order, so finite operands give the same bits.
import { clear } from "./algebra";
import { MOST_CHUNK_ROWS, pack, PANEL_BYTES, panels } from "./blocked-products";
import { transpose } from "./gather";
import { add, addProduct, SINGLE, SIZE, splat, VECTOR } from "./vector";

const STRIP: usize = 8 * VECTOR;
/** The results come in whole strips of this many numbers. */
export const STRIP_WIDTH: usize = STRIP / SIZE;
/** Either of a product's sides may run along a chunk's rows. */
const MOST_DEPTH: usize = MOST_CHUNK_ROWS;
const MOST_ROWS: usize = MOST_CHUNK_ROWS;
/** A number, then the place in the panel of the row that it multiplies. */
const TERM: usize = 2 * SIZE;

/** After the dense products' panels: a panel, a strip of results for each row, each row's end, and the terms. */
const RESULTS: usize = MOST_DEPTH * STRIP;
const ENDS: usize = RESULTS + MOST_ROWS * STRIP;
const TERMS: usize = ENDS + MOST_ROWS * 4;
export const SPARSE_BYTES: usize = TERMS + (MOST_ROWS * MOST_DEPTH + 1) * TERM;

// @inline
function workspace(): usize {
  return panels() + PANEL_BYTES;
}

/** The share of the numbers that are not zero. */
export function densityOf(at: usize, bytes: usize): f32 {
  let counts = splat(0);
  const end = at + bytes;
  // A true lane is −1 in each of its 32-bit words.
  do counts = i32x4.sub(counts, v128.ne<Real>(v128.load(at), splat(0)));
  while ((at += VECTOR) < end);
  const pairs = i32x4.add(counts, v128.shuffle<i32>(counts, counts, 2, 3, 0, 1));
  return <f32>(i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1)) / <f32>(bytes / 4);
}

/** Every number is written, and kept only if it is not zero, because a branch would be mispredicted half the time. */
function listTerms(rows: usize, depth: usize, a: usize, aStride: usize, aStep: usize): void {
  const panel = workspace();
  const panelEnd = panel + depth * STRIP;
  let term = panel + TERMS;
  for (let row: usize = 0; row < rows; row++, a += aStride) {
    let from = a;
    let place = panel;
    do {
      const bits = SINGLE ? <u64>load<u32>(from) : load<u64>(from);
      if (SINGLE) store<u32>(term, <u32>bits);
      else store<u64>(term, bits);
      store<u32>(term, place, SIZE);
      // The shift drops the sign.
      term += <usize>(bits << (SINGLE ? 33 : 1) != 0) * TERM;
      from += aStep;
    } while ((place += STRIP) != panelEnd);
    store<u32>(panel + row * 4, term, ENDS);
  }
}

/** Adds each row's terms to its strip of C. */
function addTerms(rows: usize, c: usize, cStride: usize): void {
  let term = workspace() + TERMS;
  for (let row: usize = 0; row < rows; row++, c += cStride) {
    const end = <usize>load<u32>(workspace() + row * 4, ENDS);
    if (term == end) continue;
    let c0 = v128.load(c);
    let c1 = v128.load(c, 16);
    let c2 = v128.load(c, 32);
    let c3 = v128.load(c, 48);
    let c4 = v128.load(c, 64);
    let c5 = v128.load(c, 80);
    let c6 = v128.load(c, 96);
    let c7 = v128.load(c, 112);
    do {
      const a = v128.load_splat<Real>(term);
      const b = <usize>load<u32>(term, SIZE);
      c0 = addProduct(c0, a, v128.load(b));
      c1 = addProduct(c1, a, v128.load(b, 16));
      c2 = addProduct(c2, a, v128.load(b, 32));
      c3 = addProduct(c3, a, v128.load(b, 48));
      c4 = addProduct(c4, a, v128.load(b, 64));
      c5 = addProduct(c5, a, v128.load(b, 80));
      c6 = addProduct(c6, a, v128.load(b, 96));
      c7 = addProduct(c7, a, v128.load(b, 112));
    } while ((term += TERM) != end);
    v128.store(c, c0);
    v128.store(c, c1, 16);
    v128.store(c, c2, 32);
    v128.store(c, c3, 48);
    v128.store(c, c4, 64);
    v128.store(c, c5, 80);
    v128.store(c, c6, 96);
    v128.store(c, c7, 112);
  }
}

function addBias(rows: usize, c: usize, stride: usize, bias: usize): void {
  for (const last = bias + rows * SIZE; bias < last; bias += SIZE) {
    const offset = v128.load_splat<Real>(bias);
    const end = c + stride;
    do v128.store(c, add(v128.load(c), offset));
    while ((c += VECTOR) < end);
  }
}

/** What combineRowsBlocked does, skipping B's zeros. `rows` is a multiple of STRIP_WIDTH. */
export function combineSparseRows(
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
  // The lanes must run across units, so this works out C's transpose.
  const panel = workspace();
  const results = panel + RESULTS;
  const chunkRows = stride / SIZE;
  for (let k: usize = 0; k < depth; k += MOST_DEPTH) {
    const count = min(depth - k, MOST_DEPTH);
    listTerms(chunkRows, count, b + k * stride, SIZE, stride);
    for (let row: usize = 0; row < rows; row += STRIP_WIDTH) {
      const source = a + row * aStride + k * aStep;
      const to = c + row * stride;
      if (aStep == SIZE) transpose(source, aStride, STRIP_WIDTH, count * SIZE, panel, STRIP);
      else pack(panel, source, aStep, count, STRIP);
      if (k == 0) clear(results, chunkRows * STRIP);
      else transpose(to, stride, STRIP_WIDTH, stride, results, STRIP);
      addTerms(chunkRows, results, STRIP);
      transpose(results, STRIP, chunkRows, STRIP, to, stride);
    }
  }
  if (bias) addBias(rows, c, stride, bias);
}

/** What addOuterProducts does, skipping A's zeros. `columns` is a multiple of STRIP_WIDTH. */
export function addSparseOuterProducts(
  rows: usize,
  columns: usize,
  a: usize,
  b: usize,
  stride: usize,
  c: usize,
  cStride: usize,
): void {
  for (let row: usize = 0; row < rows; row += MOST_ROWS) {
    const height = min(rows - row, MOST_ROWS);
    listTerms(height, stride / SIZE, a + row * stride, stride, SIZE);
    for (let column: usize = 0; column < columns; column += STRIP_WIDTH) {
      transpose(b + column * stride, stride, STRIP_WIDTH, stride, workspace(), STRIP);
      addTerms(height, c + row * cStride + column * SIZE, cStride);
    }
  }
}
