// Makes a block of a node of the graph.
import type { Matrix } from "../../core/matrix";
import { term } from "../../core/number-display";
import { calculator, magnitudes } from "../../network/graph/calculate";
import { blocksReadBy, expressionOf, is, type Labelled, type Node } from "../../network/graph/node";
import { APPLY, isApplied, isOperator } from "../../network/graph/operations/elementwise";
import { GIVEN, PATTERN } from "../../network/graph/operations/leaves";
import { PRODUCT } from "../../network/graph/operations/product";
import { cellText, expressionText, formulaOf, type Naming } from "../../network/graph/print";
import type { BlockPlacement, CalculatedBlock, CalculatedKind, Parts, SheetSection } from "./block";
import { stepOf } from "./steps";

export function placementOf(node: Labelled, nameOf: Naming, section: SheetSection): BlockPlacement {
  const { layer, parameter, caption, sentence, reason, shaded } = node.label;
  return {
    name: nameOf(node),
    section,
    layer,
    rows: node.rows,
    columns: node.columns,
    node,
    parameter,
    caption,
    sentence,
    reason,
    shaded,
  };
}

function isConstant(node: Node): boolean {
  return (
    node.operation === PATTERN || (is(node, APPLY) && node.attributes.name === "linear" && node.attributes.isDerivative)
  );
}

function multiplies(block: Node): boolean {
  return expressionOf(block).some(
    (node) =>
      (node === block || !node.label) &&
      (node.operation === PRODUCT || isOperator(node, "multiply") || isApplied(node, "square")),
  );
}

export function blockFrom(node: Labelled, nameOf: Naming, section: SheetSection): CalculatedBlock {
  const { parts: own = [], working, ...step } = stepOf(node);
  const read = blocksReadBy(node);
  const parts = new Map<Node, string>(
    read.map((operand, i) => [operand, (typeof own === "function" ? own(operand) : own[i]) ?? `operand${i + 1}`]),
  );
  const valueIn = <Value>(values: Parts<Value>, operand: Node): Value | undefined => values[parts.get(operand) ?? ""];
  const naming =
    (names: Parts<string>): Naming =>
    (operand) =>
      valueIn(names, operand) ?? nameOf(operand);
  const known = (values: Parts<Matrix>) => (operand: Node) => valueIn(values, operand);
  const copiesInput = step.rearranges && read[0].operation === GIVEN && !node.label.parameter;

  const kind: CalculatedKind = {
    caption: () => "",
    ...step,
    ...(copiesInput && { format: "data" }),
    role: "calculated",
    equation: (names) =>
      node.label.equation ?? expressionText(node, "maths", naming(names.rate ? { ...names, rate: "rate" } : names)),
    formula: (names) => formulaOf(node, naming(names)),
    plainFormula: (names) => formulaOf(node, naming(names), true),
    expected: (values) => calculator(known(values))(node),
    substitute(reader, { row, column }) {
      const text = (operand: Node, i: number, j: number): string | undefined => {
        const part = parts.get(operand);
        return part ? term(reader.number(part, i, j)) : working?.(operand, reader);
      };
      return working?.(node, reader) ?? cellText(node, [row, column], "maths", text);
    },
    roundingScale(sizes) {
      const size = magnitudes(known(sizes))(node);
      return (row, column) => Math.abs(size[row][column]);
    },
    magnifies: multiplies(node)
      ? read
          .filter(({ operation }) => operation !== GIVEN && operation !== PATTERN)
          .map((operand) => parts.get(operand)!)
      : undefined,
    isConstant: () => isConstant(node),
  };
  const { adjoint } = node.label;
  const of = adjoint?.of.label && nameOf(adjoint.of as Labelled);
  return {
    ...placementOf(node, nameOf, section),
    ...(adjoint && of && { adjoint: { of, role: adjoint.role } }),
    kind,
    operands: Object.fromEntries(read.map((operand) => [parts.get(operand)!, nameOf(operand)])),
  };
}
