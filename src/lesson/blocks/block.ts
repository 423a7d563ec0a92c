// A block is a named rectangle of an iteration sheet. Its kind holds its wording, formula, reference values and
// mistakes.
import type { Matrix } from "../../core/matrix";
import type { Random } from "../../core/random";
import type { Axis } from "../../network/graph/axis";
import type { Labelled } from "../../network/graph/node";
import type { Design } from "../design";
import type { OperandReader } from "./operand-reader";

/** Where on the sheet a block goes. */
export type SheetSection =
  "headline" | "given" | "batch" | "forward" | "backward" | "update" | "scores" | "heldOut" | "support" | "record";

/** What a block is called and where it goes. A `caption`, `sentence` or `reason` here overrides its kind's. */
export interface BlockPlacement {
  name: string;
  section: SheetSection;
  rows: Axis;
  columns: Axis;
  /** The layer that it belongs to, from 0. */
  layer: number;
  /** For an update, a gradient, a state or a starting value: the name of the weights or biases that it belongs to. */
  parameter?: string;
  caption?: string;
  sentence?(cell: CellSubject): string;
  reason?: string;
  /** Shown under a colour scale, as an image is. */
  shaded?: boolean;
  /** The node that it is printed from, if it is part of a network's graph. */
  node?: Labelled;
  /** In the backward pass: the forward block that it belongs to. */
  adjoint?: { of: string; role: "error" | "slope" | "delta" };
}

export interface Block extends BlockPlacement {
  kind: ConstantKind | CalculatedKind;
  /** The blocks that it is calculated from, by the part that each plays. */
  operands: Readonly<Record<string, string>>;
}

export interface CalculatedBlock extends Block {
  kind: CalculatedKind;
}

export interface ConstantBlock extends Block {
  kind: ConstantKind;
}

export interface Subject {
  block: Block;
  design: Design;
}

export interface CellSubject extends Subject {
  row: number;
  column: number;
  /** "row 3" */
  example: string;
  /** The unit that the cell belongs to: "hidden unit 2". */
  unit: string;
  /** For a weight, the unit or input that it comes from. */
  from: string;
}

/** By default, decimals that suit the size of the block's first values. `parameters` suits all of its layer's. */
export type NumberStyle = "general" | "decimals" | "percent" | "class" | "data" | "parameters" | { code: string };

/**
 * A value for each operand, by its part. In every kind, `old` is a value before its update, and `sums` are
 * pre-activations.
 */
export type Parts<Value, Part extends string = string, Optional extends string = never> = Readonly<
  Record<Part, Value> & Partial<Record<Optional, Value>>
>;
export type Operands = Parts<Matrix>;

/** One array formula, or a formula for each cell where Excel has no array form without LAMBDA. Neither has its "=". */
export type BlockFormula = string | ((row: number, column: number) => string);

export type CellSize = (row: number, column: number) => number;

interface Wording {
  /** One short line under the block's name. */
  caption(subject: Subject): string;
  /** What one cell is. By default, the caption. */
  sentence?(cell: CellSubject): string;
  /** Why the block comes when it does, for the walk-through and the first hint. `layer` is "the hidden layer". */
  reason?(subject: Subject & { layer: string }): string;
  format?: NumberStyle;
}

/** A block of numbers that are typed in, or that the macro writes. */
export interface ConstantKind extends Wording {
  role:
    | "input"
    | "target"
    | "weights"
    | "bias"
    | "rate"
    | "decay"
    | "state"
    | "mask"
    | "start"
    | "count"
    | "history"
    | "score"
    | "link";
  /** For a block that is given by formulas which read the data sheet. `data` names one of that sheet's blocks. */
  fromData?(data: (name: string) => string, subject: Subject): BlockFormula;
  /** The lowest value that a cell may hold. */
  least?: number;
  /** The caption to use on a chain's later sheets, where the block is a link. */
  chainedCaption?: string;
  /** Random values to test formulas on. `own` are those on the sheet, if they are all numbers. */
  trial?(subject: Subject, random: Random, own: Matrix | undefined): Matrix;
}

export interface CalculatedKind<Part extends string = string, Optional extends string = never> extends Wording {
  role: "calculated";
  /** The right-hand side, for the printed page. "·" is a matrix product, and "×" goes cell by cell. */
  equation(names: Parts<string, Part, Optional>, subject: Subject): string;
  formula(names: Parts<string, Part, Optional>, subject: Subject): BlockFormula;
  /** What a beginner would type, with no guard against overflow. */
  plainFormula?(names: Parts<string, Part, Optional>, subject: Subject): BlockFormula;
  /**
   * The block's values by the reference. It must not use `formula`, as the check relies on the two being independent.
   */
  expected(values: Parts<Matrix, Part, Optional>, subject: Subject): Matrix;
  /** One cell's equation, in its own numbers. */
  substitute(read: OperandReader<Part | Optional>, cell: Subject & { row: number; column: number }): string;
  /**
   * The size of what goes into a cell, given the operands' absolute values. Rounding scales with that, not with a
   * result in which terms cancel. `terms` is for a sum of products.
   */
  roundingScale?: "terms" | ((sizes: Parts<Matrix, Part, Optional>, subject: Subject) => CellSize);
  /** The operands whose rounding errors this step multiplies, so that an answer worked by hand is allowed more. */
  magnifies?: readonly (Part | Optional)[];
  /** It only copies cells, so an exercise does not ask for it. */
  rearranges?: boolean;
  /** Whether its values are the same whatever its operands hold. */
  isConstant?(subject: Subject): boolean;
  /**
   * For a step with corners, such as ReLU: a formula that counts the cells where two passes fall on opposite sides of
   * one.
   */
  crossings?(one: Block, other: Block): string | undefined;
  /** If two mistakes give the same values, the first is named, unless the other's `shownBy` holds. */
  mistakes?: readonly Mistake<Part, Optional>[];
}

/** A block with wrong values. */
export interface Suspect<Part extends string = string, Optional extends string = never> extends Subject {
  block: CalculatedBlock;
  operands: Parts<Matrix, Part, Optional>;
  expected: Matrix;
  /** NaN where a cell holds no number. */
  found: Matrix;
  /** The formula behind the first wrong cell, or "" for a typed number. */
  formula: string;
  /** The sheet's own learning rate, when the operands are other numbers than the sheet's. */
  rateOnSheet?: number;
  /** Any other block of the sheet, if it holds numbers. */
  valuesOf(name: string): Matrix | undefined;
  /** Follows operands back from this block: ("delta", "error") gives the error that its delta was made from. */
  upstream(part: Part, ...further: string[]): Matrix | undefined;
  /** What the right step gives when some of its operands are replaced. */
  using(changes: Partial<Record<Part | Optional, Matrix>>): Matrix;
}

export interface NamedMistake {
  name: string;
  /** Short enough for a marks column. */
  label: string;
  lesson: string;
  /** In its place, where the textbook's sign would make it untrue. */
  textbookLesson?: string;
}

export interface Mistake<Part extends string = string, Optional extends string = never> extends NamedMistake {
  /** What the block would hold. There may be several ways to make the mistake, or none in this block. */
  outcomes(suspect: Suspect<Part, Optional>): (Matrix | undefined | false)[];
  /** Whether the formula shows this mistake. It breaks a tie between mistakes that give the same values. */
  shownBy?(suspect: Suspect<Part, Optional>): boolean;
}

export interface BlockMaker<Part extends string, Optional extends string = never> {
  (placement: BlockPlacement, operands: Parts<string, Part, Optional>): CalculatedBlock;
  kind: CalculatedKind;
}

/** Defines a kind of calculated block, and returns the function that makes blocks of it. */
export function calculated<Part extends string, Optional extends string = never>(
  record: Omit<CalculatedKind<Part, Optional>, "role">,
): BlockMaker<Part, Optional> {
  // The cast is safe: only `make` builds blocks of this kind, and its signature requires the right operands.
  const kind = { ...record, role: "calculated" } as unknown as CalculatedKind;
  const make = (placement: BlockPlacement, operands: Parts<string, Part, Optional>): CalculatedBlock => {
    const present = Object.entries<string | undefined>(operands).filter(([, name]) => name !== undefined);
    return { ...placement, kind, operands: Object.fromEntries(present) as Block["operands"] };
  };
  return Object.assign(make, { kind });
}

export function constant(kind: ConstantKind): (placement: BlockPlacement) => ConstantBlock {
  return (placement) => ({ ...placement, kind, operands: {} });
}

export function isCalculated(block: Block): block is CalculatedBlock {
  return block.kind.role === "calculated";
}

export function readsDataSheet({ kind }: Block): boolean {
  return kind.role !== "calculated" && !!kind.fromData;
}

/** Whether it is one of the numbers that the iteration starts from, rather than a record that the macro keeps. */
export function isGiven(block: Block): block is ConstantBlock {
  return !isCalculated(block) && (block.section === "given" || block.section === "heldOut");
}

export function isParameter({ kind }: Block): boolean {
  return kind.role === "weights" || kind.role === "bias";
}

/** Whether a step copies `X_new` back into it: a parameter, or an optimizer's state. */
export function isCarried(block: Block): boolean {
  return isParameter(block) || block.kind.role === "state";
}

/** Whether it is a step of the forward pass, the backward pass or the update. */
export function isLessonStep(block: Block): block is CalculatedBlock {
  return isCalculated(block) && ["forward", "backward", "update"].includes(block.section);
}

export function operandsOf(block: Block): string[] {
  return Object.values(block.operands);
}

export function blockShape(block: Block): { rows: number; columns: number } {
  return { rows: block.rows.size, columns: block.columns.size };
}

export function blockCellCount(block: Block): number {
  return block.rows.size * block.columns.size;
}
