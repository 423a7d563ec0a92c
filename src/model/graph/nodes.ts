// What a saved model adds to the graph of operations: a record's cells, the numbers on the model's sheet, and named steps.
// Every node has one row for each record.
import type { Cell } from "../../core/cells";
import type { Matrix } from "../../core/matrix";
import type { Input } from "../../data/prepare/preparation";
import { type Axis, numbered, ONE } from "../../network/graph/axis";
import { type CellPrinter, type Label, type Labelled, type Node, node, type Operation } from "../../network/graph/node";
import { GIVEN } from "../../network/graph/operations/leaves";

export const RECORDS: Axis = { of: "rows", size: 1 };

/** Each method returns the name of the tensor that it makes. Numbers are doubles, with a row for each record. */
export interface OnnxPrinter {
  of(node: Node): string;
  node(operator: string, inputs: string[], attributes?: Record<string, number | string>): string;
  constant(element: "double" | "int64" | "string", values: readonly (number | string)[], shape?: number[]): string;
  scalar(value: number): string;
  cast(tensor: string, element: "double" | "int64"): string;
}

/** Prints the body of a named function, where LET, LAMBDA and MAP are allowed. */
export interface LambdaPrinter extends CellPrinter {
  /** Defines a function once for the whole model, and returns its name. */
  helper(name: string, parameters: string[], body: string): string;
  /** Gives an expression a name in the LET, and returns that. */
  step(name: string, expression: string): string;
}

/**
 * An operation that only a saved model needs. As a formula, `text` must work inside SUMPRODUCT in any spreadsheet, and
 * `cell` in an ordinary cell.
 */
export interface ModelOperation<Attributes = unknown> extends Operation<Attributes> {
  onnx(print: OnnxPrinter, node: Node<Attributes>): string;
  /** For a named function: the whole row as an array, or one value. By default, `text` or `cell`. */
  lambda?(print: LambdaPrinter, node: Node<Attributes>): string | undefined;
  /** The definition of any function that its Python calls. */
  python?: string;
  /** About how many multiplications its formulas cost for one record. */
  work?(node: Node<Attributes>): number;
}

export function isModelOperation(operation: Operation): operation is ModelOperation {
  return "onnx" in operation;
}

/** The `value` of an operation that has a kernel of its own, in `encodeInputs` or in its estimator. */
export const BY_KERNEL = GIVEN.value;

export function width(size: number): Axis {
  return size === 1 ? ONE : numbered("column", size);
}

export function widthOf({ columns }: Node): number {
  return columns.size;
}

/** A node with `size` numbers for each record. */
export function recordNode<Attributes>(
  operation: Operation<Attributes>,
  operands: readonly Node[],
  size: number,
  attributes: Attributes,
): Node<Attributes> {
  return node(operation, operands, { rows: RECORDS, columns: width(size) }, attributes);
}

export interface ColumnOf {
  /** Its place among the preparation's inputs. */
  place: number;
  input: Input;
}

/** A number, or a date's serial number. A blank is NaN; in a formula it is #N/A, and unreadable text another error. */
export const NUMBER_CELL: Operation<ColumnOf> = { ...GIVEN, name: "number cell" };
/** The cell as it is. */
export const TEXT_CELL: Operation<ColumnOf> = { ...GIVEN, name: "text cell" };

export function isCell(candidate: Node): candidate is Node<ColumnOf> {
  return candidate.operation === NUMBER_CELL || candidate.operation === TEXT_CELL;
}

export interface Stored {
  /** The name of a block on the model's sheet. */
  block: string;
  /** Where it starts in that block. Absent if it is the whole. */
  at?: Cell;
  /** Empty for text, which only formulas read from the sheet. */
  values: Matrix;
  /** Whether it is a plain number, and not a matrix that may happen to have one cell. */
  isNumber?: boolean;
}

export const STORED: Operation<Stored> = { ...GIVEN, name: "stored", value: (_, { attributes }) => attributes.values };

export function stored(block: string, values: Matrix, at?: Cell): Node<Stored> {
  return node(STORED, [], { rows: width(values.length), columns: width(values[0].length) }, { block, at, values });
}

export function storedNumber(block: string, value: number, row: number, column: number): Node {
  return node(
    STORED,
    [],
    { rows: ONE, columns: ONE },
    { block, at: { row, column }, values: [[value]], isNumber: true },
  );
}

/** Some rows of a block that is one column of text. */
export function storedTexts(block: string, count: number, row?: number): Node<Stored> {
  const at = row === undefined ? undefined : { row, column: 0 };
  return node(STORED, [], { rows: width(count), columns: ONE }, { block, at, values: [] });
}

/** Tells apart the parts of one block. */
export function storedName({ block, at }: Stored): string {
  return at ? `${block}_${at.row + 1}_${at.column + 1}` : block;
}

export interface StepWords {
  /** For people, and so it may hold the user's text. By default, the name. */
  caption?: string;
  /** Of each of its columns on a sheet. By default, the caption and a number. */
  heading?(column: number): string;
  /** A sheet writes it out inside the formulas that use it, unless that repeats too much work. */
  isWorking?: boolean;
  /** A named function leaves it, and the steps that lead to it from the inputs, to a helper. */
  hasHelper?: boolean;
}

/** Makes a node a line of the script, a name in a LET, and columns of a sheet. `name` has none of the user's text. */
export function step(name: string, of: Node, words: StepWords = {}): Labelled {
  return { ...of, label: { name, layer: 0, ...words } };
}

export function headingOf({ label, columns }: Labelled, column: number): string {
  const { name, caption = name.replaceAll("_", " "), heading }: Label & StepWords = label;
  return heading?.(column) ?? (columns.size === 1 ? caption : `${caption} ${column + 1}`);
}
