// Chooses the kernel for a matrix product.
import type { Product } from "../../network/graph/operations/product";
import { roundUp } from "../arena";
import { filled, isContiguous, matrix, reshaped, type Schedule, type View } from "./instructions";

/** As in kernels/graph/products.ts. */
const PANEL_BYTES = 64;
const [TRANSPOSES_A, HAS_PANELS] = [1, 2];
/** With fewer rows on the left, transposing the right costs more than it saves. */
const ROWS_THAT_REPAY_PANELS = 4;
/** Rows this far apart compete for the same few lines of the fastest cache. */
const LONG_STRIDE_BYTES = 256;

export class ProductLowering {
  /** Each matrix's panels, and those of its transpose. Every step of a recurrence shares them. */
  private readonly panels = [new Map<View, View>(), new Map<View, View>()];

  constructor(
    private readonly schedule: Schedule,
    /** The bytes in a number. */
    private readonly size: number,
  ) {}

  /** Its `c` is a row of zeros, which a sum that follows may replace. */
  lower(a: View, b: View, { transposeLeft, transposeRight, groups }: Product): View {
    const { schedule } = this;
    const [rows, depth] = transposeLeft ? [a.columns, a.rows / groups] : [a.rows / groups, a.columns];
    const columns = transposeRight ? b.rows / groups : b.columns;
    const common = { result: matrix(groups * rows, columns), a, b, c: filled(1, columns, 0), depth, groups };

    const picks = schedule.sourceOf(a);
    if (picks?.kernel === "oneHot" && groups === 1 && !transposeRight)
      return schedule.add({ ...common, kernel: transposeLeft ? "addToRows" : "lookUp", a: picks.a });
    // The kernels' vectors run along the result's rows, so a single column is found as a row: (aᵀ · b)ᵀ = bᵀ · a.
    if (columns === 1 && rows > 1 && groups === 1 && isContiguous(b)) {
      const row = this.lower(reshaped(b, 1), a, { transposeLeft: false, transposeRight: !transposeLeft, groups });
      return reshaped(row, rows);
    }
    if (transposeRight && !transposeLeft && rows < ROWS_THAT_REPAY_PANELS)
      return schedule.add({ ...common, kernel: "dotProducts" });

    const form = transposeLeft ? TRANSPOSES_A : 0;
    const isSpread = b.stride * this.size >= LONG_STRIDE_BYTES && rows >= 16 && depth > 32;
    if (!transposeRight && !isSpread) return schedule.add({ ...common, kernel: "product", form });
    const known = this.panels[Number(transposeRight)];
    if (!known.has(b) || groups > 1) {
      const width = PANEL_BYTES / this.size;
      // A transpose writes up to three rows too many.
      const result = matrix(1, groups * depth * roundUp(columns, width) + 3 * width);
      schedule.add({ kernel: "panels", form: Number(transposeRight), result, a: b, columns, depth, groups });
      if (groups > 1) return schedule.add({ ...common, kernel: "product", form: form | HAS_PANELS, b: result });
      known.set(b, result);
    }
    return schedule.add({ ...common, kernel: "product", form: form | HAS_PANELS, b: known.get(b) });
  }
}
