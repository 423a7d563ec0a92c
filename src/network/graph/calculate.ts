// The reference: a graph's values in plain matrix code.
import type { Matrix } from "../../core/matrix";
import type { Node } from "./node";

export type Values = (node: Node) => Matrix;

function memoised(known: (node: Node) => Matrix | undefined, step: (operands: Matrix[], node: Node) => Matrix): Values {
  const done = new Map<Node, Matrix>();
  const valuesOf: Values = (node) => {
    const values = done.get(node) ?? known(node) ?? step(node.operands.map(valuesOf), node);
    done.set(node, values);
    return values;
  };
  return valuesOf;
}

/** Calculates each node once, on demand. `known` supplies the givens, and may stand in for any other node. */
export function calculator(known: (node: Node) => Matrix | undefined): Values {
  return memoised(known, (operands, node) => node.operation.value(operands, node));
}

/** The size of what goes into each cell, from absolute values. Rounding scales with that, even where terms cancel. */
export function magnitudes(known: (node: Node) => Matrix | undefined): Values {
  return memoised(known, (operands, node) => (node.operation.magnitude ?? node.operation.value)(operands, node));
}
