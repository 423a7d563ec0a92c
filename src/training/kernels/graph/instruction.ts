// One step of a compiled graph, as ../../graph/assemble.ts writes it. Every field is 32 bits, and their order matters.
//
// Matrices are row-major, and a stride is the bytes from one row to the next: 0 repeats a single row. A kernel may read
// a little past the end of a row, but writes only its result.
import { SINGLE, VECTOR } from "../vector";

// @unmanaged
export class Instruction {
  kernel: i32;
  /** Which of the kernel's forms to run. */
  form: i32;
  rows: usize;
  columns: usize;
  result: usize;
  resultStride: usize;
  a: usize;
  aStride: usize;
  b: usize;
  bStride: usize;
  c: usize;
  cStride: usize;
  /** The number of terms in each cell of the result. */
  depth: usize;
  /** The operands' rows fall into this many runs, and `rows` counts those of one run of the result. */
  groups: usize;
}

/** Stores the first `bytes` of a vector. */
// @inline
export function storePart(at: usize, value: v128, bytes: usize): void {
  if (bytes >= VECTOR) v128.store(at, value);
  else if (!SINGLE || bytes == 8) v128.store_lane<f64>(at, value, 0);
  else if (bytes == 4) v128.store_lane<f32>(at, value, 0);
  else {
    v128.store_lane<f64>(at, value, 0);
    v128.store_lane<f32>(at + 8, value, 2);
  }
}

const MASKS = memory.data<i32>([-1, -1, -1, -1, 0, 0, 0, 0]);

/** Ones in the first `bytes` of a vector. */
// @inline
export function firstBytes(bytes: usize): v128 {
  return v128.load(MASKS + VECTOR - bytes);
}
