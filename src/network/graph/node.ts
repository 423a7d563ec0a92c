// A node is one operation on other nodes, and gives a matrix. A node with a label is a block of the sheet and a line
// of the scripts. One without is written out inside those that use it.
import type { Area } from "../../core/cells";
import type { Matrix } from "../../core/matrix";
import type { Axes } from "./axis";
import type { CellNotation, Notation } from "./text";

export interface Node<Attributes = unknown> extends Axes {
  operation: Operation<Attributes>;
  operands: readonly Node[];
  attributes: Attributes;
  label?: Label;
  /** What the backward pass is to call this node's error. Without it, the error is no block of its own. */
  error?: ErrorLabel;
  /** For an activation: what the backward pass is to call its derivative. */
  slope?: string;
  /** For the last node of a few whose joint gradient has a simpler form, as softmax's has. */
  customGradient?: { operand: Node; gradient(error: Node, node: Node): Node };
}

/** Prints a node's operands: by name if they have one, and otherwise written out. */
export interface Printer {
  notation: Notation;
  /** Whether to write formulas as a beginner would, with no guard against overflow. */
  isPlain: boolean;
  text(node: Node): string;
  /** A reference to part of a node, if that part is a range on a sheet. */
  range(node: Node, area: Area): string | undefined;
}

export interface CellPrinter extends Printer {
  notation: CellNotation;
  cell(node: Node, row: number, column: number): string;
}

export interface Operation<Attributes = unknown> {
  name: string;
  /** For the reference. It must share nothing with `text` and `cell`, or the check would prove nothing. */
  value(operands: readonly Matrix[], node: Node<Attributes>): Matrix;
  /**
   * The share of the node's error that goes to one operand, in other operations. If the operand was broadcast, it may
   * have the node's shape. Nothing goes back through an operation that has no such rule.
   */
  gradient?(error: Node, node: Node<Attributes>, operand: number): Node;
  /** The size of what goes into each cell, from its operands' sizes: rounding scales with that. By default, `value`. */
  magnitude?(operands: readonly Matrix[], node: Node<Attributes>): Matrix;
  /** The whole matrix as one expression. Only a formula may be missing. */
  text(print: Printer, node: Node<Attributes>): string | undefined;
  cell(print: CellPrinter, node: Node<Attributes>, row: number, column: number): string;
  /** For a node that is part of another: where an area of it lies in that one. */
  within?(area: Area, node: Node<Attributes>): [Node, Area] | undefined;
}

export interface CellWords {
  row: number;
  column: number;
  /** "row 3" */
  example: string;
  /** The unit that the cell belongs to: "hidden unit 2". */
  unit: string;
  /** For a weight, the unit or input that it comes from. */
  from: string;
}

/** Whatever is missing comes from the label's kind. */
export interface Wording {
  /** One short line under the name. */
  caption?: string;
  /** What one cell is. */
  sentence?(cell: CellWords): string;
  /** Why the node comes when it does. */
  reason?: string;
}

/** The sorts of step that have wording or named mistakes of their own. */
export type StepKind =
  | "given"
  | "ones"
  | "copy"
  | "sums"
  | "stepSums"
  | "activations"
  | "gate"
  | "oneHot"
  | "lookup"
  | "scaled"
  | "dropout"
  | "residual"
  | "patches"
  | "winner"
  | "pooling"
  | "scores"
  | "mixture"
  | "causalMask"
  | "maxima"
  | "powers"
  | "totals"
  | "softmax"
  | "normalized"
  | "outputError"
  | "loss"
  | "penalty"
  | "penalisedLoss"
  | "slope"
  | "error"
  | "gradient"
  | "decayedGradient"
  | "deltaRule"
  | "descent"
  | "frozen"
  | "velocity"
  | "firstMoment"
  | "secondMoment"
  | "correction"
  | "direction";

/** Where in the network a node is. */
export interface Place {
  /** The spec's layer, from 0. The layers inside a residual share its number. */
  layer: number;
  /** Tells those apart: "h", "h_2_1", "o". */
  suffix?: string;
  /** In an unrolled layer, from 0. */
  step?: number;
}

export interface Label extends Wording, Place {
  name: string;
  /** If the name is another block's plus an ending, that block's name. A later pass keeps the ending last. */
  stem?: string;
  kind?: StepKind;
  /** In place of the printed equation, where the usual way to write it is not the safe way to calculate it. */
  equation?: string;
  /** Best shown under a colour scale. */
  shaded?: boolean;
  /** Working that a reader can skip, such as softmax's row totals. */
  isWorking?: boolean;
  /** In an unrolled layer: the name of the block that stacks this node's like from every step. */
  stack?: string;
  /** For a node of the backward pass: the forward node that it belongs to. */
  adjoint?: Adjoint;
  /** For a gradient, a state or an update: the name of its parameter. */
  parameter?: string;
}

export interface Adjoint {
  of: Node;
  role: "error" | "slope" | "delta";
  /** The forward nodes that the error came back through. */
  through?: readonly Node[];
}

export interface ErrorLabel extends Wording, Place {
  name: string;
  /** The error at a weighted sum is called a delta. */
  role: "error" | "delta";
  stack?: string;
  /** With `stack`: the name of a block that shows how much error reaches each step. */
  sizes?: string;
}

export type Labelled<Attributes = unknown> = Node<Attributes> & { label: Label };

export function node<Attributes>(
  operation: Operation<Attributes>,
  operands: readonly Node[],
  { rows, columns }: Axes,
  attributes: Attributes,
): Node<Attributes> {
  return { operation, operands, attributes, rows, columns };
}

export function is<Attributes>(candidate: Node, operation: Operation<Attributes>): candidate is Node<Attributes> {
  return candidate.operation === operation;
}

/** Only a node with no label may be rearranged into another form: one with a label is a block in its own right. */
export function isInline<Attributes>(candidate: Node, operation: Operation<Attributes>): candidate is Node<Attributes> {
  return !candidate.label && is(candidate, operation);
}

export function isLabelled(candidate: Node): candidate is Labelled {
  return !!candidate.label;
}

/** All that the roots are calculated from, and the roots, each after its operands. It goes no further than `isLeaf`. */
export function inOrder(roots: readonly Node[], isLeaf: (candidate: Node) => boolean = () => false): Node[] {
  const ordered = new Set<Node>();
  const visit = (next: Node): void => {
    if (ordered.has(next)) return;
    if (!isLeaf(next)) next.operands.forEach(visit);
    ordered.add(next);
  };
  roots.forEach(visit);
  return [...ordered];
}

/** The nodes of one block's formula, in order: the blocks that it reads, those written out in it, and itself. */
export function expressionOf(block: Node): Node[] {
  return inOrder([block], (candidate) => candidate !== block && isLabelled(candidate));
}

/** The blocks that a block's formula reads, from left to right. */
export function blocksReadBy(block: Node): Labelled[] {
  return expressionOf(block).slice(0, -1).filter(isLabelled);
}
