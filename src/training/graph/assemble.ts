// Gives a schedule's matrices their places in memory, and writes its instructions there.
import { type Arena, roundUp } from "../arena";
import type { Address } from "../kernel-pool";
import { type Instruction, isContiguous, KERNELS, reshaped, type Storage, type View } from "./instructions";

export type Program = () => void;

const CACHE_LINE = 64;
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
  const working = instructions.map((step) => new Set(viewsOf(step).map(({ storage }) => storage)));
  const lastUse = new Map(working.flatMap((storages, i) => [...storages].map((storage) => [storage, i])));
  const [offsets, free] = [new Map<Storage, number>(), new Map<number, number[]>()];
  let end = 0;
  working.forEach((storages, i) => {
    const own = [...storages].filter(isWorking);
    for (const storage of own) {
      if (offsets.has(storage)) continue;
      const offset = free.get(storage.length)?.pop();
      offsets.set(storage, offset ?? end);
      // A line apart, so that matrices of the same size don't compete for the same lines of the cache.
      if (offset === undefined) end += roundUp(storage.length * size, CACHE_LINE) + CACHE_LINE;
    }
    for (const storage of own) {
      if (lastUse.get(storage) !== i) continue;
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
    const { kernels, size } = arena;
    const instructions = needed(schedule).map(flattened);
    const [offsets, bytes] = allocate(instructions, size);
    if (bytes > this.room.bytes) this.room = { address: arena.zeros(bytes), bytes };

    const fields = (view: View | undefined): [Address, stride: number] => {
      if (!view) return [0, 0];
      const { storage, offset, rows, stride } = view;
      const start = isWorking(storage) ? this.room.address + offsets.get(storage)! : this.addressOf(storage);
      return [start + offset * size, rows === 1 ? 0 : stride * size];
    };
    // Instruction in kernels/graph/instruction.ts.
    const words = instructions.flatMap((instruction) => {
      const { kernel, form = 0, result, a, b, c, groups = 1 } = instruction;
      const { rows = result.rows / groups, columns = result.columns } = instruction;
      const spread = kernel === "arithmetic" ? [a, b].findIndex((view) => view!.columns < columns) + 1 : 0;
      const views = [result, a, b, c].flatMap(fields);
      return [KERNELS.indexOf(kernel), form, rows, columns, ...views, instruction.depth ?? spread, groups];
    });
    const first = arena.reserve(4 * words.length);
    arena.integers(first, words.length).set(words);
    const end = first + 4 * words.length;
    return () => kernels.run(first, end);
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
