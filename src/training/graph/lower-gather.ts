// Gathers and scatters. A maximum over gathered windows, and its gradient, are fused so that no copies are made.
import type { Gathering } from "../../network/graph/operations/gather";
import { matrix, OPERATORS, reshaped, type Schedule, type View } from "./instructions";

/** The bits of a maximum's form, as in kernels/graph/reductions.ts. */
export const [GIVES_PLACE, IS_CAUSAL, ARE_ADJACENT] = [1, 2, 4];
const VECTOR_BYTES = 16;

function table(contents: Int32Array): View {
  return matrix(1, contents.length, { contents });
}

export class GatherLowering {
  /** What each gather's result was copied from, with a row for each example. */
  private readonly origins = new Map<View, { from: View; indices: readonly number[] }>();
  /** The places of maxima, which always lie within their windows. */
  private readonly places = new Set<View>();

  constructor(
    private readonly schedule: Schedule,
    /** The bytes in a number. */
    private readonly size: number,
  ) {}

  gather({ examples, indices }: Gathering, whole: View, result: View): View {
    const [from, b] = [this.schedule.reshape(whole, examples), table(Int32Array.from(indices()))];
    this.schedule.add({ kernel: "gather", result: reshaped(result, examples), a: from, b });
    this.origins.set(result, { from, indices: indices() });
    return result;
  }

  /** If `windows` is a gather that adds no zeros. */
  maxima(form: number, windows: View, result: View): View | undefined {
    const origin = this.origins.get(windows);
    if (!origin || form & IS_CAUSAL || origin.indices.includes(-1)) return undefined;
    const [{ from, indices }, depth, lanes] = [origin, windows.columns, VECTOR_BYTES / this.size];
    const count = indices.length / depth;
    const byLane = new Int32Array(Math.ceil(count / lanes) * lanes * depth).map((_, i) => {
      const window = Math.floor(i / (lanes * depth)) * lanes + (i % lanes);
      return indices[Math.min(window, count - 1) * depth + (Math.floor(i / lanes) % depth)];
    });
    if (byLane.every((index, i) => i % lanes === 0 || index === byLane[i - 1] + 1)) form |= ARE_ADJACENT;
    const byExample = reshaped(result, from.rows);
    this.schedule.add({ kernel: "gatheredMaxima", form, result: byExample, a: from, b: table(byLane), depth });
    if (form & GIVES_PLACE) this.places.add(result);
    return result;
  }

  scatter({ examples, indices }: Gathering, copies: View, whole: View): View {
    const { schedule } = this;
    const [result, b] = [reshaped(whole, examples), table(Int32Array.from(indices()))];
    const picked = indices().includes(-1) ? undefined : this.picked(copies);
    if (picked) {
      const [a, c] = picked.map((view) => schedule.reshape(view, examples));
      schedule.add({ kernel: "scatterPicked", form: copies.columns, result, a, b, c, depth: a.columns });
    } else schedule.add({ kernel: "scatter", result, a: schedule.reshape(copies, examples), b, depth: b.columns });
    return whole;
  }

  /** If `copies` is a column of errors times the one-hot rows of a maximum's places: those two columns. */
  private picked(copies: View): [errors: View, places: View] | undefined {
    const { kernel, form = 0, a, b } = this.schedule.sourceOf(copies) ?? {};
    if (kernel !== "arithmetic" || OPERATORS[form] !== "multiply" || a!.columns > 1) return undefined;
    const picks = this.schedule.sourceOf(b!);
    return picks?.kernel === "oneHot" && this.places.has(picks.a!) ? [a!, picks.a!] : undefined;
  }
}
