// Gathers and scatters. A maximum over gathered windows, and its gradient, are fused so that no copies are made.
import type { Gathering } from "../../network/graph/operations/gather";
import { matrix, OPERATORS, reshaped, type Schedule, type View } from "./instructions";

/** The bits of a maximum's form, as in kernels/graph/reductions.ts. */
export const [GIVES_PLACE, IS_CAUSAL] = [1, 2];
const VECTOR_BYTES = 16;

function table(contents: Int32Array): View {
  return matrix(1, contents.length, { contents });
}

/** The longest length of runs into which all the indices fall, each run being neighbouring cells or all zeros. */
function runLength(indices: readonly number[]): number {
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  const continues = (index: number, before: number): boolean => (before < 0 ? index < 0 : index === before + 1);
  return indices.reduce(
    (length, index, i) => (continues(index, indices[i - 1]) ? length : divisor(length, i)),
    indices.length,
  );
}

export class GatherLowering {
  /** What each gather's result was copied from, with a row for each example. */
  private readonly origins = new Map<View, { from: View; indices: readonly number[]; maxima?: View }>();
  /** The places of maxima, which always lie within their windows. */
  private readonly places = new Set<View>();

  constructor(
    private readonly schedule: Schedule,
    /** The bytes in a number. */
    private readonly size: number,
  ) {}

  gather({ examples, indices }: Gathering, whole: View, result: View): View {
    const [from, depth] = [this.schedule.reshape(whole, examples), runLength(indices())];
    const b = table(Int32Array.from(indices().filter((_, i) => i % depth === 0)));
    this.schedule.add({ kernel: "gather", result: reshaped(result, examples), a: from, b, depth });
    this.origins.set(result, { from, indices: indices() });
    return result;
  }

  /** If `windows` is a gather that adds no zeros. */
  maxima(form: number, windows: View, result: View): View | undefined {
    const origin = this.origins.get(windows);
    if (!origin || form & IS_CAUSAL || origin.indices.includes(-1)) return undefined;
    const both = (origin.maxima ??= this.maximaAndPlaces(origin.from, origin.indices, windows.columns));
    const view = { ...result, storage: both.storage, offset: form & GIVES_PLACE ? result.rows : 0 };
    if (form & GIVES_PLACE) this.places.add(view);
    return view;
  }

  private maximaAndPlaces(from: View, indices: readonly number[], depth: number): View {
    const lanes = VECTOR_BYTES / this.size;
    const count = indices.length / depth;
    const byLane = new Int32Array(Math.ceil(count / lanes) * lanes * depth).map((_, i) => {
      const window = Math.floor(i / (lanes * depth)) * lanes + (i % lanes);
      return indices[Math.min(window, count - 1) * depth + (Math.floor(i / lanes) % depth)];
    });
    const form = Number(byLane.every((index, i) => i % lanes === 0 || index === byLane[i - 1] + 1));
    const result = matrix(2 * from.rows, count);
    return this.schedule.add({
      kernel: "gatheredMaxima",
      form,
      result,
      rows: from.rows,
      a: from,
      b: table(byLane),
      depth,
    });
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
