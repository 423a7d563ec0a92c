// The backward pass, derived from a forward graph by reverse-mode differentiation.
import type { Axis } from "./axis";
import { BlockList } from "./block-list";
import { inOrder, is, isInline, isLabelled, type Labelled, type Node, type Place } from "./node";
import { add, APPLY, apply, derivativeOf, multiply } from "./operations/elementwise";
import { GIVEN, ones } from "./operations/leaves";
import { product } from "./operations/product";
import { rowTotals } from "./operations/reduce";
import { CONCATENATE, concatenate, extents } from "./operations/slice";
import { Stacks } from "./stacks";

/** What comes back to a node from one of the nodes that use it. */
interface Contribution {
  error: Node;
  /** The nearest block after it that has an error of its own. */
  through: Node;
}

export interface BackwardPass {
  blocks: Labelled[];
  /** The error at each forward node that has one. It has the sign of the error that the pass started from. */
  errors: Map<Node, Node>;
}

/** Errors of different parts of a node are put side by side, and all others are added. */
function sumOf(errors: readonly Node[]): Node {
  const added = (terms: readonly Node[]): Node => terms.reduce((total, term) => add(total, term));
  const parts = errors.filter((error) => isInline(error, CONCATENATE));
  if (parts.length < 2) return added(errors);
  const { along } = parts[0].attributes;
  const pieces = parts
    .flatMap((part) =>
      part.operands.map((piece, k) => ({ piece, offset: part.attributes.offsets[k], extent: extents(part).parts[k] })),
    )
    .sort((a, b) => a.offset - b.offset);
  const overlap = pieces.some(({ offset, extent }, k) => offset + extent > pieces[k + 1]?.offset);
  if (overlap || parts.some(({ attributes }) => attributes.along !== along)) return added(errors);
  const joined = concatenate(
    along,
    pieces.map(({ piece }) => piece),
    parts[0],
    pieces.map(({ offset }) => offset),
  );
  return added([joined, ...errors.filter((error) => !isInline(error, CONCATENATE))]);
}

class Derivation extends BlockList implements BackwardPass {
  readonly errors = new Map<Node, Node>();
  private readonly received = new Map<Node, Contribution[]>();
  private readonly columnsOfOnes = new Map<string, Labelled>();
  private readonly stacks = new Stacks(this);

  receive(node: Node, contribution: Contribution): void {
    this.received.set(node, [...(this.received.get(node) ?? []), contribution]);
  }

  /** A product with a column of ones adds up the rows, in one array formula. */
  private onesFor(rows: Axis, { layer, suffix }: Place): Labelled {
    const isShared = rows.of !== "positions";
    const key = `${isShared} ${rows.size}`;
    const name = isShared ? "ones" : `ones_${suffix}`;
    const column = this.columnsOfOnes.get(key) ?? {
      ...ones(rows),
      label: { name, kind: "ones", layer, isWorking: true },
    };
    this.columnsOfOnes.set(key, column);
    return this.add(column);
  }

  /** An operand that was broadcast takes the total of its copies' errors. */
  private unbroadcast(error: Node, node: Node, place: Place): Node {
    const narrowed = node.columns.of === "one" && error.columns.of !== "one" ? rowTotals(error) : error;
    if (node.rows.of !== "one" || error.rows.of === "one") return narrowed;
    return product(this.onesFor(error.rows, place), narrowed, { transposeLeft: true });
  }

  private errorAt(node: Node, contributions: readonly Contribution[]): Node {
    const place = contributions[0].through.label!;
    const errors = this.stacks.merged(
      contributions.map(({ error }) => error),
      node,
    );
    const total = sumOf(errors.map((error) => this.unbroadcast(error, node, place)));
    // A block that arrives unchanged, as it does through a residual's sum, needs no second name.
    if (total.label) return total;
    const error = { ...total, rows: node.rows, columns: node.columns };
    if (!node.error) return error;
    const { role, sizes, ...wording } = node.error;
    const through = contributions.map((contribution) => contribution.through);
    const block = this.add({ ...error, label: { ...wording, kind: "error", adjoint: { of: node, role, through } } });
    return this.stacks.record(block, sizes);
  }

  /** Sends the node's error on to those of its operands that need one. */
  visit(node: Node, needsError: ReadonlySet<Node>): void {
    const contributions = this.received.get(node);
    if (!contributions) return;
    // As in the walkthrough, a slope comes before the error that it multiplies.
    const slope = this.slopeOf(node);
    const error = this.errorAt(node, contributions);
    this.errors.set(node, error);
    const through = node.label && error.label ? node : contributions[0].through;
    const { customGradient, operation } = node;
    (customGradient ? [customGradient.operand] : node.operands).forEach((operand, k) => {
      if (!needsError.has(operand)) return;
      const share = slope
        ? multiply(error, slope)
        : (customGradient?.gradient(error, node) ?? operation.gradient?.(error, node, k));
      if (share) this.receive(operand, { error: share, through });
    });
  }

  private slopeOf(node: Node): Labelled | undefined {
    if (!node.slope || !is(node, APPLY) || !isLabelled(node)) return undefined;
    const { layer, suffix, step } = node.label;
    const adjoint = { of: node, role: "slope" } as const;
    return this.add({
      ...derivativeOf(node),
      label: { name: node.slope, kind: "slope", layer, suffix, step, adjoint },
    });
  }
}

/**
 * Sends `error` back from the node `from`, as far as every node that is or depends on one of `wanted`.
 * `forward` lists every block that already exists, the error among them.
 */
export function backward(
  forward: readonly Node[],
  from: Labelled,
  error: Labelled,
  wanted: readonly Node[],
): BackwardPass {
  const order = inOrder(forward);
  const needsError = new Set(wanted);
  for (const node of order) if (node.operands.some((operand) => needsError.has(operand))) needsError.add(node);
  const derivation = new Derivation(order);
  // If the error is already that of a weighted sum, the sheet still shows it as the delta.
  derivation.receive(from, { error: from.error?.role === "delta" ? apply("linear", error) : error, through: error });
  // Parameters come last, when every step that shares them has its error.
  const isParameter = (node: Node): boolean =>
    node.operation === GIVEN || (!node.label && node.operands.every(isParameter));
  order.reverse();
  for (const node of [...order.filter((node) => !isParameter(node)), ...order.filter(isParameter)])
    derivation.visit(node, needsError);
  return derivation;
}
