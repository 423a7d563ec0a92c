// The operations that pick cells or rows by number.
import { add, SIZE, splat, VECTOR } from "../vector";
import { zeros } from "./cells";
import { Instruction, storePart } from "./instruction";

const ZEROS = memory.data(16);

/** The place, from 0, that the number at `at` names from 1. It is `count` or more if that names none. */
// @inline
function placeAt(at: usize, count: usize): usize {
  const number = load<Real>(at);
  return number >= 1 && number <= <Real>count && number == floor(number) ? <usize>number - 1 : count;
}

export function oneHot(step: Instruction): void {
  zeros(step);
  for (let row: usize = 0; row < step.rows; row++) {
    const place = placeAt(step.a + row * step.aStride, step.columns);
    if (place < step.columns) store<Real>(step.result + row * step.resultStride + place * SIZE, 1);
  }
}

/** oneHot(a) · b + c, where b has `depth` rows. */
export function lookUp(step: Instruction): void {
  const bytes = step.columns * SIZE;
  for (let row: usize = 0; row < step.rows; row++) {
    const place = placeAt(step.a + row * step.aStride, step.depth);
    const b = step.b + place * step.bStride;
    const c = step.c + row * step.cStride;
    const result = step.result + row * step.resultStride;
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      storePart(result + at, add(place < step.depth ? v128.load(b + at) : splat(0), v128.load(c + at)), bytes - at);
    }
  }
}

/** oneHot(a)ᵀ · b + c, where b has `depth` rows. */
export function addToRows(step: Instruction): void {
  const bytes = step.columns * SIZE;
  for (let row: usize = 0; step.c != step.result && row < step.rows; row++) {
    const c = step.c + row * step.cStride;
    const result = step.result + row * step.resultStride;
    for (let at: usize = 0; at < bytes; at += VECTOR) storePart(result + at, v128.load(c + at), bytes - at);
  }
  for (let row: usize = 0; row < step.depth; row++) {
    const place = placeAt(step.a + row * step.aStride, step.rows);
    if (place >= step.rows) continue;
    const b = step.b + row * step.bStride;
    const result = step.result + place * step.resultStride;
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      storePart(result + at, add(v128.load(result + at), v128.load(b + at)), bytes - at);
    }
  }
}

/**
 * A row is one example. Its copies fall into runs of `depth` neighbouring cells, and `b` lists the column of `a` at which
 * each run starts, or −1 for zeros. It writes whole vectors, so a run spills into the next, or into the room after the last.
 */
export function gatherCells(step: Instruction): void {
  const run = step.depth * SIZE;
  for (let row: usize = 0; row < step.rows; row++) {
    const a = step.a + row * step.aStride;
    let to = step.result + row * step.resultStride;
    let indices = step.b;
    const end = to + step.columns * SIZE;
    do {
      const index = load<isize>(indices);
      const from = index < 0 ? ZEROS : a + <usize>index * SIZE;
      v128.store(to, v128.load(from));
      for (let at = VECTOR; at < run; at += VECTOR) v128.store(to + at, v128.load(index < 0 ? ZEROS : from + at));
      indices += 4;
    } while ((to += run) < end);
  }
}

/** Adds each of the `depth` columns of `a` to the column that `b` lists for it. */
export function scatterCells(step: Instruction): void {
  zeros(step);
  const indices = step.b;
  const end = indices + 4 * step.depth;
  for (let row: usize = 0; row < step.rows; row++) {
    const result = step.result + row * step.resultStride;
    for (let at = indices, from = step.a + row * step.aStride; at < end; at += 4, from += SIZE) {
      const index = load<i32>(at);
      if (index >= 0)
        store<Real>(result + <usize>index * SIZE, load<Real>(result + <usize>index * SIZE) + load<Real>(from));
    }
  }
}

/**
 * The scatter of a × oneHot(c), where only one copy in each run is not 0. A row of `a` and `c` has one example's
 * `depth` runs, each of `form` copies.
 */
export function scatterPicked(step: Instruction): void {
  zeros(step);
  const run = <usize>step.form;
  const bytes = step.depth * SIZE;
  for (let row: usize = 0; row < step.rows; row++) {
    const result = step.result + row * step.resultStride;
    const a = step.a + row * step.aStride;
    const c = step.c + row * step.cStride;
    for (let at: usize = 0, indices = step.b; at < bytes; at += SIZE, indices += 4 * run) {
      // This sum has the place, from 0, in its low bits, sooner than a conversion would.
      const place = <usize>reinterpret<u64>(<f64>load<Real>(c + at) + (6755399441055744.0 - 1));
      const to = result + load<usize>(indices + 4 * place) * SIZE;
      store<Real>(to, load<Real>(to) + load<Real>(a + at));
    }
  }
}
