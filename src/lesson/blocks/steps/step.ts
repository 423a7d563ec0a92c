// A step is what a sort of node means to a student: its wording, and the mistakes that can be made in it. Its formula,
// its equation and its values all come from the node.
import type { Matrix } from "../../../core/matrix";
import { calculator } from "../../../network/graph/calculate";
import { blocksReadBy, isLabelled, type Labelled, type Node } from "../../../network/graph/node";
import type { CalculatedKind, Subject, Suspect } from "../block";
import type { OperandReader } from "../operand-reader";

export interface Step<Part extends string = string, Optional extends string = never> extends Partial<
  Pick<
    CalculatedKind<Part, Optional>,
    "caption" | "sentence" | "reason" | "format" | "rearranges" | "crossings" | "mistakes"
  >
> {
  /** What to call the blocks that it reads, from left to right. */
  parts?: readonly (Part | Optional)[] | ((operand: Labelled) => Part | Optional | undefined);
  /** Part of a cell's working, where the usual way to write that is not the way that it is calculated. */
  working?(node: Node, read: OperandReader<Part | Optional>): string | undefined;
}

/** The cast is safe as long as only nodes that read such parts are given this step. */
export function step<Part extends string = never, Optional extends string = never>(record: Step<Part, Optional>): Step {
  return record as unknown as Step;
}

/** A block's name in a sentence or a reason. Its label takes its place. */
export function mention(name: string): string {
  return `{${name}}`;
}

export function nodeOf({ block }: Pick<Subject, "block">): Labelled {
  if (!block.node) throw new Error(`${block.name} is not in the graph.`);
  return block.node;
}

/** What another expression over the same blocks gives, on the suspect's numbers. */
export function valuesOf(node: Node, suspect: Pick<Suspect, "block" | "operands">): Matrix {
  const [read, parts] = [blocksReadBy(nodeOf(suspect)), Object.keys(suspect.block.operands)];
  return calculator((other) => suspect.operands[parts[read.indexOf(other as Labelled)]])(node);
}

/** A block's expression, with each node that is written out in it passed through `change`. */
export function rewritten(block: Node, change: (node: Node) => Node): Node {
  return change({ ...block, operands: block.operands.map((x) => (isLabelled(x) ? x : rewritten(x, change))) });
}
