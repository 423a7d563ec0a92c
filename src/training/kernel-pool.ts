import binaries from "../../build/kernels.json";
import { UserError } from "../core/errors";
import type { Precision } from "./fit-options";

/** A position in the kernels' memory, in bytes. */
export type Address = number;

/** What kernels/index.ts exports. The comments are there. */
export interface Kernels {
  memory: WebAssembly.Memory;
  firstFreeAddress(): Address;
  advance(model: Address, rows: Address, pass: number, start: number, end: number, quota: number): number;
  takeLoss(): number;
  run(first: Address, end: Address): void;
  runAlong(first: Address, end: Address, vectors: Address, count: number, bytes: number): void;
  copyRows(to: Address, matrix: Address, columns: number, rows: Address, start: number, count: number): void;
  setNumber(at: Address, value: number): void;
  setGradient(vectors: Address, address: Address): void;
  setOrder(rows: Address, order: Address): void;
  shuffle(rows: Address, start: number, end: number): void;
  startBatches(size: number, seed: number): void;
  startOptimizer(vectors: Address, kind: number, rate: number, fall: number, decay: number, taken: number): void;
  step(vectors: Address, divisor: number): void;
  dot(a: Address, b: Address, bytes: number): number;
  linearCombination(result: Address, x: number, a: Address, y: number, b: Address, bytes: number): void;
  copy(to: Address, from: Address, bytes: number): number;
  addAndClear(to: Address, from: Address, bytes: number): void;
  clear(at: Address, bytes: number): void;
  firstSumsOfPairs(state: Address, steps: Address, pairs: number, sums: Address): void;
  tabulateTrees(tables: Address): void;
  treeSumsOfPairs(tables: Address, steps: Address, pairs: number, sums: Address, stride: number): void;
  nextSumsOfRows(
    activation: number,
    rows: number,
    inputs: number,
    values: Address,
    weights: Address,
    bias: Address,
    sums: Address,
    stride: number,
  ): void;
  softmaxOfRows(rows: number, classes: number, label: number, sums: Address): void;
}

const modules: Partial<Record<Precision, WebAssembly.Module>> = {};

/** Held weakly: the next fit reuses the memory, and the garbage collector frees it if none comes. */
const spares: Partial<Record<Precision, WeakRef<Kernels>>> = {};

function compile(precision: Precision): WebAssembly.Module {
  const binary = Uint8Array.from(atob(binaries[precision]), (character) => character.charCodeAt(0));
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(binary)) {
    throw new UserError(
      "host-failure",
      "Training needs WebAssembly SIMD, which this browser or copy of Excel lacks or has turned off. " +
        "Update it (on a Mac or iPad, to Safari 16.4 or later), or use Excel on the web in a current browser.",
    );
  }
  return new WebAssembly.Module(binary);
}

/** An instance for one task alone, since several tasks may be under way on one thread. Its memory may hold anything. */
export function borrowKernels(precision: Precision): Kernels {
  const spare = spares[precision]?.deref();
  delete spares[precision];
  return spare ?? (new WebAssembly.Instance((modules[precision] ??= compile(precision))).exports as unknown as Kernels);
}

export function returnKernels(precision: Precision, kernels: Kernels): void {
  spares[precision] = new WeakRef(kernels);
}
