// Runs a compiled graph, from its first instruction to its last, without returning to JavaScript.
import { addLoss } from "../passes";
import { ParameterVectors, Rows } from "../records";
import { SIZE, VECTOR } from "../vector";
import { applyFunction, arithmetic, timesDerivative, zeros } from "./cells";
import { addToRows, gatherCells, lookUp, oneHot, scatterCells, scatterPicked } from "./indexed";
import { Instruction, storePart } from "./instruction";
import { dotProducts, panels, product } from "./products";
import { gatheredMaxima, maxima, totals } from "./reductions";

function takeAsLoss(step: Instruction): void {
  addLoss(load<Real>(step.a));
}

/** In the order of KERNELS in ../../graph/instructions.ts. Called through a table, each is optimised only once it is hot. */
const KERNELS: StaticArray<(step: Instruction) => void> = [
  arithmetic,
  applyFunction,
  timesDerivative,
  zeros,
  product,
  panels,
  dotProducts,
  totals,
  maxima,
  gatheredMaxima,
  oneHot,
  lookUp,
  addToRows,
  gatherCells,
  scatterCells,
  scatterPicked,
  takeAsLoss,
];

export function run(first: usize, end: usize): void {
  for (let at = first; at < end; at += offsetof<Instruction>()) {
    const step = changetype<Instruction>(at);
    unchecked(KERNELS[step.kernel])(step);
  }
}

/** Moves each of the instructions' matrices that starts from `low` up to `high`. */
function shift(first: usize, end: usize, low: usize, high: usize, bytes: isize): void {
  for (let at = first; at < end; at += offsetof<Instruction>()) {
    for (let field = offsetof<Instruction>("result"); field <= offsetof<Instruction>("c"); field += 8) {
      const address = load<usize>(at + field);
      if (address >= low && address < high) store<usize>(at + field, address + bytes);
    }
  }
}

/** Runs `count` times, each time `bytes` further along the parameters, their state and their gradient. */
export function runAlong(first: usize, end: usize, vectors: ParameterVectors, count: usize, bytes: usize): void {
  const high = vectors.negativeGradient + vectors.bytes;
  for (let strip: usize = 1; strip <= count; strip++) {
    run(first, end);
    if (count > 1) shift(first, end, vectors.parameters, high, strip < count ? bytes : bytes - count * bytes);
  }
}

/** Copies the rows of `matrix` whose turns are the `count` from `start`, or with no `rows`, the rows of those numbers. */
export function copyRows(to: usize, matrix: usize, columns: usize, rows: usize, start: usize, count: usize): void {
  const order = rows ? changetype<Rows>(rows).order : 0;
  const bytes = columns * SIZE;
  for (let position = start; position < start + count; position++, to += bytes) {
    const from = matrix + (order ? load<usize>(order + 4 * position) : position) * bytes;
    for (let at: usize = 0; at < bytes; at += VECTOR) storePart(to + at, v128.load(from + at), bytes - at);
  }
}

export function setNumber(at: usize, value: f64): void {
  store<Real>(at, <Real>value);
}
