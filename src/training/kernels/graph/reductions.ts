// Totals and maxima along each row of `a`, which is `depth` long.
import { add, highHalves, LANES, maximum, multiply, SINGLE, SIZE, splat, sumOfLanes, VECTOR } from "../vector";
import { firstBytes, Instruction, storePart } from "./instruction";

// @inline
function termAt(hasFactor: bool, a: usize, b: usize): v128 {
  return hasFactor ? multiply(v128.load(a), v128.load(b)) : v128.load(a);
}

// @inline
function totalsOf(hasFactor: bool, step: Instruction): void {
  const whole = (step.depth * SIZE - 1) & ~(VECTOR - 1);
  const mask = firstBytes(step.depth * SIZE - whole);
  for (let row: usize = 0, a = step.a, b = step.b; row < step.rows; row++, a += step.aStride, b += step.bStride) {
    let total = v128.and(termAt(hasFactor, a + whole, b + whole), mask);
    for (let at: usize = 0; at < whole; at += VECTOR) total = add(total, termAt(hasFactor, a + at, b + at));
    store<Real>(step.result + row * step.resultStride, <Real>sumOfLanes(total));
  }
}

/** Of `a`, or of a × b. */
export function totals(step: Instruction): void {
  if (step.b) totalsOf(true, step);
  else totalsOf(false, step);
}

/** The bits of `form`. */
const GIVES_PLACE = 1;
const IS_CAUSAL = 2;

export function maxima(step: Instruction): void {
  const depth = step.depth;
  for (let row: usize = 0, place: usize = 0, a = step.a; row < step.rows; row++, a += step.aStride) {
    place = place < depth ? place + 1 : 1;
    const bytes = (step.form & IS_CAUSAL ? place : depth) * SIZE;
    const whole = (bytes - 1) & ~(VECTOR - 1);
    let lanes = v128.bitselect(v128.load(a + whole), splat(-Infinity), firstBytes(bytes - whole));
    for (let at: usize = 0; at < whole; at += VECTOR) lanes = maximum(lanes, v128.load(a + at));
    lanes = maximum(lanes, highHalves(lanes, lanes));
    if (SINGLE) lanes = maximum(lanes, v128.shuffle<f32>(lanes, lanes, 1, 1, 1, 1));
    let result = v128.extract_lane<Real>(lanes, 0);
    if (step.form & GIVES_PLACE) {
      let at: usize = 0;
      while (load<Real>(a + at) < result) at += SIZE;
      result = <Real>(at / SIZE + 1);
    }
    store<Real>(step.result + row * step.resultStride, result);
  }
}

/** The cells of `a` that a vector's worth of indices name. */
// @inline
function cellsAt(areAdjacent: bool, a: usize, indices: usize): v128 {
  const first = a + load<usize>(indices) * SIZE;
  if (areAdjacent) return v128.load(first);
  const pair = v128.load_lane<Real>(a + load<usize>(indices, 4) * SIZE, v128.load_splat<Real>(first), 1);
  if (!SINGLE) return pair;
  const three = v128.load_lane<f32>(a + load<usize>(indices, 8) * SIZE, pair, 2);
  return v128.load_lane<f32>(a + load<usize>(indices, 12) * SIZE, three, 3);
}

// @inline
function maximaOfWindows(areAdjacent: bool, step: Instruction): void {
  const bytes = step.columns * SIZE;
  const windowBytes = step.depth * LANES * 4;
  const toPlaces = step.rows * bytes;
  for (let row: usize = 0; row < step.rows; row++) {
    const a = step.a + row * step.aStride;
    const result = step.result + row * bytes;
    let indices = step.b;
    let at: usize = 0;
    do {
      const end = indices + windowBytes;
      let largest = cellsAt(areAdjacent, a, indices);
      let place = splat(1);
      let winner = place;
      while ((indices += LANES * 4) < end) {
        const cells = cellsAt(areAdjacent, a, indices);
        place = add(place, splat(1));
        winner = maximum(winner, v128.and(place, v128.gt<Real>(cells, largest)));
        largest = maximum(largest, cells);
      }
      storePart(result + at, largest, bytes - at);
      storePart(result + at + toPlaces, winner, bytes - at);
    } while ((at += VECTOR) < bytes);
  }
}

/**
 * The maxima of a gather's rows, without making its copies. A row of `a` or of the result is one example, and the
 * places follow the maxima. For each
 * vector of results in turn, `b` has `depth` vectors of indices. `form` says that
 * the indices in each vector are neighbours.
 */
export function gatheredMaxima(step: Instruction): void {
  if (step.form) maximaOfWindows(true, step);
  else maximaOfWindows(false, step);
}
