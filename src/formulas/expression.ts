// A formula's text as a tree. Its references are relative, so all the cells of a filled range share one tree.
import { type AstExpression, parseA1Ref, parseStructRef, type ReferenceStruct } from "@borgar/fx";
import { type Cell, type CellValue } from "../core/cells";
import { FUNCTIONS } from "./functions";
import type { SheetFunction } from "./functions/sheet-function";
import { parseFormula, SPILL_FUNCTION } from "./syntax";
import type { Grid } from "./values";

/** A row or column number, or a distance from the formula's own. */
export interface Coordinate {
  at: number;
  isRelative: boolean;
}

/** The first and the last. Absent for all of them, as the rows of `A:B` are. */
export type Extent = [Coordinate, Coordinate] | undefined;

export type Expression =
  | { type: "constant"; value: CellValue | Grid }
  | { type: "range"; sheet?: string; rows: Extent; columns: Extent }
  /** `Sales[Cost]` */
  | { type: "table"; reference: ReferenceStruct }
  /** A defined name, or a variable of LET or LAMBDA. */
  | { type: "name"; sheet?: string; name: string }
  /** `A1#` */
  | { type: "spill"; anchor: Expression }
  | { type: "call"; name: string; definition: SheetFunction; operands: Expression[] }
  | { type: "let"; name: string; value: Expression; body: Expression }
  | { type: "lambda"; parameters: string[]; body: Expression }
  /** `reason` completes "The formula …". Without `operands`, there is no telling which cells it reads. */
  | { type: "unsupported"; name?: string; reason: string; operands?: Expression[] };

/** They read cells that their arguments don't refer to. */
const READS_ANY_CELL = ["INDIRECT", "GETPIVOTDATA", "TABLE"];

function referenceTo(text: string, cell: Cell): Expression {
  const inOtherWorkbook: Expression = {
    type: "unsupported",
    reason: `refers to another workbook, in ${text}`,
    operands: [],
  };
  if (/^\[[^\]]*\]!/.test(text)) return inOtherWorkbook;
  // A variable may be called r or c, which a defined name may not.
  if (/^[rc]$/i.test(text)) return { type: "name", name: text };
  const reference = text.endsWith("]") ? parseStructRef(text) : parseA1Ref(text);
  if (!reference) return { type: "unsupported", reason: `refers to ${text}` };
  const [sheet, ...rest] = reference.context ?? [];
  if (rest.length > 0) return inOtherWorkbook;
  if ("name" in reference) return { type: "name", sheet, name: reference.name };
  if (!("range" in reference)) return { type: "table", reference };
  const { top, bottom, left, right, $top, $bottom, $left, $right } = reference.range;
  const coordinate = (at: number, isFixed: boolean | null | undefined, own: number): Coordinate => ({
    at: isFixed ? at : at - own,
    isRelative: !isFixed,
  });
  const hasRows = typeof top === "number" && typeof bottom === "number";
  const hasColumns = typeof left === "number" && typeof right === "number";
  return {
    type: "range",
    sheet,
    rows: hasRows ? [coordinate(top, $top, cell.row), coordinate(bottom, $bottom, cell.row)] : undefined,
    columns: hasColumns ? [coordinate(left, $left, cell.column), coordinate(right, $right, cell.column)] : undefined,
  };
}

function callOf(name: string, operands: Expression[]): Expression {
  const definition = FUNCTIONS.get(name);
  if (!definition) {
    const reason = /^\w/.test(name) ? `uses ${name}, which Gridprop cannot calculate` : `uses the operator "${name}"`;
    return { type: "unsupported", name, reason, operands: READS_ANY_CELL.includes(name) ? undefined : operands };
  }
  const [fewest, most] = definition.arity;
  if (operands.length < fewest || operands.length > most)
    return { type: "unsupported", name, reason: `uses ${name} with an unusual number of arguments`, operands };
  return { type: "call", name, definition, operands };
}

function constantOf(node: AstExpression): CellValue {
  if (node.type === "ErrorLiteral") return { error: node.value };
  if (node.type !== "Literal") throw new SyntaxError("An array constant holds only constants");
  return node.value;
}

function converted(node: AstExpression | null, cell: Cell): Expression {
  const convert = (child: AstExpression | null): Expression => converted(child, cell);
  switch (node?.type) {
    case undefined:
      return { type: "constant", value: null };
    case "Literal":
    case "ErrorLiteral":
      return { type: "constant", value: constantOf(node) };
    case "ArrayExpression":
      return { type: "constant", value: node.elements.map((row) => row.map(constantOf)) };
    case "ReferenceIdentifier":
      return referenceTo(node.value, cell);
    case "UnaryExpression":
      return callOf(`unary ${node.operator}`, node.arguments.map(convert));
    case "BinaryExpression":
      return callOf(node.operator, node.arguments.map(convert));
    case "CallExpression":
      if (node.callee.name === SPILL_FUNCTION) return { type: "spill", anchor: convert(node.arguments[0]) };
      return callOf(node.callee.name?.toUpperCase() ?? "LAMBDA on the spot", node.arguments.map(convert));
    case "LambdaExpression":
      return { type: "lambda", parameters: node.params.map(({ name }) => name), body: convert(node.body) };
    case "LetExpression":
      return node.declarations.reduceRight<Expression>(
        (body, { id, init }) => ({ type: "let", name: id.name, value: convert(init), body }),
        convert(node.body),
      );
  }
}

/** The tree of the formula in `cell`. */
export function parseExpression(formula: string, cell: Cell): Expression {
  try {
    return converted(parseFormula(formula), cell);
  } catch {
    return { type: "unsupported", reason: "is written in an unusual way" };
  }
}
