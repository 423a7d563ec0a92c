// The instructions that a graph is lowered to, before its working has any place in memory.
import { ACTIVATION_NAMES } from "../../network/activations";
import type { Address } from "../kernel-pool";
import type { Place } from "../parameters";

/** These three are in the order of the enums in kernels/graph, where each kernel says what its fields mean. */
export const KERNELS = [
  "arithmetic",
  "function",
  "timesDerivative",
  "zeros",
  "product",
  "panels",
  "dotProducts",
  "totals",
  "maxima",
  "gatheredMaxima",
  "oneHot",
  "lookUp",
  "addToRows",
  "gather",
  "scatter",
  "scatterPicked",
  "addLoss",
] as const;
export const OPERATORS = ["add", "subtract", "multiply", "divide", "mask", "power"];
export const FUNCTION_NAMES = [...ACTIVATION_NAMES, "negate", "square", "sqrt", "exp", "log", "softplus", "flush"];

/** A run of numbers. With neither an address nor contents it is working, whose room is reused after its last reader. */
export interface Storage {
  length: number;
  address?: Address;
  contents?: readonly number[] | Int32Array;
}

/** A matrix within some storage. Slices and reshapes are only other views of the same numbers. */
export interface View extends Place {
  storage: Storage;
}

export interface Instruction {
  kernel: (typeof KERNELS)[number];
  form?: number;
  result: View;
  a?: View;
  b?: View;
  c?: View;
  depth?: number;
  groups?: number;
  /** By default, those of one group of the result. */
  rows?: number;
  columns?: number;
}

export function codeOf(names: readonly string[], name: string): number {
  if (!names.includes(name)) throw new Error(`The trainer has no kernel for ${name}.`);
  return names.indexOf(name);
}

export function matrix(rows: number, columns: number, { address, contents }: Partial<Storage> = {}): View {
  return { storage: { length: rows * columns, address, contents }, offset: 0, rows, columns, stride: columns };
}

export function filled(rows: number, columns: number, value: number): View {
  return matrix(rows, columns, { contents: Array<number>(rows * columns).fill(value) });
}

/** A parameter's place, in the vector at `address`. */
export function placed(address: Address, place: Place): View {
  return { storage: { length: place.offset + place.rows * place.stride, address, contents: undefined }, ...place };
}

export function isContiguous({ rows, columns, stride }: View): boolean {
  return rows === 1 || stride === columns;
}

/** Of a contiguous view. */
export function reshaped(view: View, rows: number): View {
  const columns = (view.rows * view.columns) / rows;
  return { storage: view.storage, offset: view.offset, rows, columns, stride: columns };
}

export function haveSameShape(a: View, b: View): boolean {
  return a.rows === b.rows && a.columns === b.columns;
}

/** A list of instructions in the making. */
export class Schedule {
  readonly instructions: Instruction[] = [];
  private readonly sources = new Map<View, Instruction>();

  add(instruction: Instruction): View {
    this.instructions.push(instruction);
    this.sources.set(instruction.result, instruction);
    return instruction.result;
  }

  /** The instruction whose result is exactly this view. One that is fused into its reader is dropped as unread. */
  sourceOf(view: View): Instruction | undefined {
    return this.sources.get(view);
  }

  apply(name: string, a: View, result = matrix(a.rows, a.columns)): View {
    return this.add({ kernel: "function", form: codeOf(FUNCTION_NAMES, name), result, a });
  }

  copy(from: View, to?: View): View {
    return this.apply("linear", from, to);
  }

  /** The same numbers in this many rows. */
  reshape(view: View, rows: number): View {
    return view.rows === rows ? view : reshaped(isContiguous(view) ? view : this.copy(view), rows);
  }
}
