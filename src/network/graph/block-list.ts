import { blocksReadBy, type Labelled, type Node } from "./node";
import { GIVEN } from "./operations/leaves";

/** Calculated blocks, in an order in which each follows those that it reads. */
export class BlockList {
  readonly blocks: Labelled[] = [];
  private readonly known: Set<Node>;

  /** `earlier` are in another list already. */
  constructor(earlier: readonly Node[] = []) {
    this.known = new Set(earlier);
  }

  /** Also lists any working that the block reads. */
  add<Block extends Labelled>(block: Block): Block {
    if (this.known.has(block) || block.operation === GIVEN) return block;
    this.known.add(block);
    for (const operand of blocksReadBy(block)) this.add(operand);
    this.blocks.push(block);
    return block;
  }
}
