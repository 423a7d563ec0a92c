import { sum } from "../core/matrix";
import { dropoutMask } from "../network/dropout";
import type { Mask } from "../network/forward-graph";
import { cellCount } from "../network/graph/axis";
import type { Arena } from "./arena";
import type { Address } from "./kernel-pool";

/** One batch's dropout masks, which are the reference's own. */
export class DropoutMasks {
  /** In all the masks of one example. */
  readonly cells: number;
  private readonly addresses: Address[];
  /** The position of the batch's first row. Undefined while dropout is off. */
  private first: number | undefined;

  /** `masks` are those of a graph for one example. */
  constructor(
    private readonly arena: Arena,
    private readonly masks: readonly Mask[],
    mostRows: number,
  ) {
    this.cells = sum(masks.map(({ node }) => cellCount(node)));
    this.addresses = masks.map(({ node }) => arena.reserve(mostRows * cellCount(node) * arena.size));
  }

  /** Turns dropout on, with this iteration's masks, for a batch of `count` rows from position `start`. */
  draw(seed: number, iteration: number, start: number, count: number): void {
    this.masks.forEach((mask, i) => {
      const { rows, columns } = mask.node;
      const node = { ...mask.node, rows: { ...rows, size: count * rows.size } };
      const numbers = this.arena.numbers(this.addresses[i], cellCount(node));
      dropoutMask(seed, iteration, { ...mask, node }).forEach((row, k) => numbers.set(row, k * columns.size));
    });
    this.first = start;
  }

  turnOff(): void {
    this.first = undefined;
  }

  /** Copies each mask's part for `count` rows from position `start`. While dropout is off, that is all ones. */
  copyTo(destinations: readonly Address[], start: number, count: number): void {
    const { arena, first } = this;
    this.masks.forEach(({ node }, i) => {
      if (first === undefined) arena.numbers(destinations[i], count * cellCount(node)).fill(1);
      else arena.kernels.copyRows(destinations[i], this.addresses[i], cellCount(node), 0, start - first, count);
    });
  }
}
