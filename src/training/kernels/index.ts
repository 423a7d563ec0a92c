// The kernels' exports: see Kernels in ../kernel-pool.ts. They allocate nothing, as the caller places every array.
import { PANEL_BYTES, panels } from "./blocked-products";
import { SPARSE_BYTES } from "./sparse-products";

export { addAndClear, clear, copy, dot, linearCombination } from "./algebra";
export { firstSumsOfPairs, tabulateTrees, treeSumsOfPairs } from "./coalitions";
export { copyRows, run, runAlong, setNumber } from "./graph/run";
export { startOptimizer, step } from "./optimizers";
export { advance, setGradient, setOrder, shuffle, startBatches, takeLoss } from "./passes";
export { nextSumsOfRows, softmaxOfRows } from "./row-major";

export function firstFreeAddress(): usize {
  return panels() + PANEL_BYTES + SPARSE_BYTES;
}
