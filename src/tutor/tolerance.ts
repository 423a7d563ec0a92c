import { map, maximum, total } from "../network/matrix";
import { divisorOf } from "../network/reference";
import type { CalculatedBlock } from "../sheets/iteration/block";
import type { Design } from "../sheets/iteration/design";
import { entry, expectedValues, type Operands } from "./expected";

const RELATIVE_TOLERANCE = 1e-9;
/** Engines differ in where they flush a tiny product to zero. */
const UNDERFLOW = 1e-290;

type CellSize = (row: number, column: number) => number;

/** The size of what goes into each cell. Rounding scales with that, not with a result in which terms cancel. */
function operandSize(block: CalculatedBlock, operands: Operands, design: Design): CellSize {
  const sizes = Object.fromEntries(Object.entries(operands).map(([part, values]) => [part, map(values, Math.abs)]));
  switch (block.kind) {
    case "sums":
    case "hiddenError":
    case "newWeights":
    case "newBias":
    case "columnMeans": {
      const sumOfTerms = expectedValues(block, sizes, design);
      return (row, column) => sumOfTerms[row][column];
    }
    case "error":
    case "delta":
      return (row, column) => maximum(Object.values(sizes).map((values) => entry(values, row, column)));
    // A saturated sum is large, but it makes its activation no less exact.
    case "activations":
      return (row, column) => Math.min(1, sizes.sums[row][column]);
    case "slope":
    case "softmax":
    case "powers":
      return () => 1;
    case "binaryLoss":
    case "softmaxLoss":
      return () => total(sizes.sums) / divisorOf(design.reduction, design.rows);
    case "squaredError":
      return () => total(sizes.target);
    default:
      return () => 0;
  }
}

/** Whether a cell's value counts as the expected one. */
export type Closeness = (found: number, expected: number, row: number, column: number) => boolean;

/** `allowance` is for answers rounded by hand. */
export function closeness(block: CalculatedBlock, operands: Operands, design: Design, allowance: number): Closeness {
  let size: CellSize | undefined;
  return (found, expected, row, column) => {
    const excess = Math.abs(found - expected) - allowance - UNDERFLOW;
    if (!Number.isFinite(excess)) return false;
    if (excess <= RELATIVE_TOLERANCE * Math.max(Math.abs(expected), allowance)) return true;
    size ??= operandSize(block, operands, design);
    return excess <= RELATIVE_TOLERANCE * size(row, column);
  };
}
