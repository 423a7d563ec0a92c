// Gives a schedule's matrices their places in memory, and writes its instructions there.
import { type Arena, roundUp } from "../arena";
import type { Address } from "../kernel-pool";
import { type Instruction, isContiguous, KERNELS, reshaped, type Storage, type View } from "./instructions";

/** Where its instructions start and end. */
export interface Program {
  first: Address;
  end: Address;
}

const CACHE_LINE = 64;
const FIELDS = 14;
const CELL_BY_CELL: readonly Instruction["kernel"][] = ["arithmetic", "function", "timesDerivative", "zeros"];

function viewsOf({ result, a, b, c }: Instruction): View[] {
  return [result, a, b, c].filter((view) => view !== undefined);
}

function isWorking({ address, contents }: Storage): boolean {
  return address === undefined && !contents;
}

/** Leaves out the instructions whose results are never read. */
function needed(instructions: readonly Instruction[]): Instruction[] {
  const read = new Set<Storage>();
  const kept = instructions.toReversed().filter((instruction) => {
    const { storage } = instruction.result;
    if (instruction.kernel !== "addLoss" && isWorking(storage) && !read.has(storage)) return false;
    for (const view of viewsOf(instruction)) read.add(view.storage);
    return true;
  });
  return kept.reverse();
}

/** Where nothing is spread along a row or down a column, all the cells can go as one long row. */
function flattened(instruction: Instruction): Instruction {
  const { kernel, result, a, b } = instruction;
  const fits = (view: View): boolean =>
    view.rows * view.columns === 1
      ? kernel === "arithmetic"
      : isContiguous(view) && view.rows === result.rows && view.columns === result.columns;
  if (!CELL_BY_CELL.includes(kernel) || !viewsOf(instruction).every(fits)) return instruction;
  return { ...instruction, result: reshaped(result, 1), a: a && reshaped(a, 1), b: b && reshaped(b, 1) };
}

/** Each working storage's offset in bytes. The room most recently freed is taken first, as it is still in the cache. */
function allocate(instructions: readonly Instruction[], size: number): [Map<Storage, number>, bytes: number] {
  const lastUses = new Map<Storage, number>();
  instructions.forEach((step, i) => viewsOf(step).forEach(({ storage }) => lastUses.set(storage, i)));
  const [offsets, free] = [new Map<Storage, number>(), new Map<number, number[]>()];
  let end = 0;
  instructions.forEach((step, i) => {
    const { storage } = step.result;
    if (isWorking(storage) && !offsets.has(storage)) {
      const offset = free.get(storage.length)?.pop();
      offsets.set(storage, offset ?? end);
      // A line apart, so that matrices of the same size don't compete for the cache, and a gather can spill.
      if (offset === undefined) end += roundUp(storage.length * size, CACHE_LINE) + CACHE_LINE;
    }
    for (const { storage } of viewsOf(step)) {
      if (!isWorking(storage) || lastUses.get(storage) !== i) continue;
      lastUses.delete(storage);
      if (!free.has(storage.length)) free.set(storage.length, []);
      free.get(storage.length)!.push(offsets.get(storage)!);
    }
  });
  return [offsets, end];
}

/** Programs run one at a time and leave nothing in their working, so those of one assembler share its room. */
export class Assembler {
  private room = { address: 0, bytes: 0 };

  constructor(private readonly arena: Arena) {}

  assemble(schedule: readonly Instruction[]): Program {
    const { arena } = this;
    const { size } = arena;
    const instructions = needed(schedule).map(flattened);
    const [offsets, bytes] = allocate(instructions, size);
    if (bytes > this.room.bytes) this.room = { address: arena.zeros(bytes), bytes };
    const room = this.room.address;

    // Instruction in kernels/graph/instruction.ts.
    const words = new Uint32Array(FIELDS * instructions.length);
    instructions.forEach((instruction, i) => {
      const { kernel, form = 0, result, a, b, c, groups = 1 } = instruction;
      const { rows = result.rows / groups, columns = result.columns } = instruction;
      const spread = kernel !== "arithmetic" ? 0 : a!.columns < columns ? 1 : b!.columns < columns ? 2 : 0;
      const fields = [KERNELS.indexOf(kernel), form, rows, columns];
      for (const view of [result, a, b, c]) {
        const start =
          view && (isWorking(view.storage) ? room + offsets.get(view.storage)! : this.addressOf(view.storage));
        fields.push(view ? start! + view.offset * size : 0, view && view.rows > 1 ? view.stride * size : 0);
      }
      fields.push(instruction.depth ?? spread, groups);
      words.set(fields, FIELDS * i);
    });
    const first = arena.reserve(words.byteLength);
    arena.integers(first, words.length).set(words);
    return { first, end: first + words.byteLength };
  }

  private addressOf(storage: Storage): Address {
    if (storage.address !== undefined) return storage.address;
    const { arena } = this;
    const { contents, length } = storage;
    const address = (storage.address = arena.reserve(length * arena.size));
    (contents instanceof Int32Array ? arena.integers(address, length) : arena.numbers(address, length)).set(contents!);
    return address;
  }
}
