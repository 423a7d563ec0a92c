// Softmax along each row, in four short steps. Each row is first shifted by its largest sum, so that EXP cannot overflow.
import type { Label, Labelled, Node } from "./node";
import { apply, divide, masked, multiply, subtract } from "./operations/elementwise";
import { rowMaxima, rowTotals } from "./operations/reduce";

export interface Softmax {
  maxima: Labelled;
  powers: Labelled;
  totals: Labelled;
  /** Still to be labelled. */
  shares: Node;
}

const ENDINGS = { maxima: "max", powers: "exp", totals: "total" };

/** p × (error − Σ p × error), along each row. */
function gradient(error: Node, shares: Node): Node {
  const { name, layer, suffix } = shares.label!;
  const label: Label = {
    name: `mean_error_${name}`,
    layer,
    suffix,
    caption: "Each row's error, weighted by its shares",
    sentence: () => "This row's errors, averaged with its shares as the weights.",
    reason:
      "A row's shares add up to 1, so one can gain only what the others lose. Each error will be measured against this average.",
    kind: "error",
    adjoint: { of: shares, role: "error" },
  };
  return multiply(shares, subtract(error, { ...rowTotals(multiply(shares, error)), label }));
}

/** With a causal mask, a masked sum may be far the largest, and subtracting it would underflow every power to 0. */
export function softmax(sums: Labelled, causalMask?: Node): Softmax {
  const { name, layer, suffix } = sums.label;
  const working = (kind: keyof typeof ENDINGS, node: Node): Labelled => {
    const isWorking = !(causalMask && kind === "powers");
    return { ...node, label: { name: `${name}_${ENDINGS[kind]}`, stem: name, kind, layer, suffix, isWorking } };
  };
  const maxima = working("maxima", rowMaxima(sums, { causalMask }));
  const shifted = apply("exp", subtract(sums, maxima));
  const powers = working("powers", causalMask ? masked(shifted, causalMask) : shifted);
  const totals = working("totals", rowTotals(powers));
  return { maxima, powers, totals, shares: { ...divide(powers, totals), customGradient: { operand: sums, gradient } } };
}
