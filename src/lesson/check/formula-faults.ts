// What to tell a user about a formula, where its present values are not the whole story.
import { type Cell, isError } from "../../core/cells";
import { shown } from "../../core/number-display";
import { describeContent } from "../../core/sheet/reading";
import { formulaText } from "../blocks/formulas";
import type { BlockVerdict } from "./findings";
import type { FormulaOutcome, WrongFormula } from "./formula-judge";
import { type BlockEvidence, compareWith, fault, toleranceOf, wrongValues } from "./judge";
import { GIVEN_TYPED } from "./mistakes";

/**
 * Whether a wrong formula may be hand working, such as =0.59*B4. Where typed answers are allowed, that is judged by its
 * values.
 */
export function mayBeHandWorking(evidence: BlockEvidence, { mistake }: WrongFormula): boolean {
  return toleranceOf(evidence) > 0 && [undefined, "rate-typed", GIVEN_TYPED.name].includes(mistake);
}

export function wrongFormula(
  evidence: BlockEvidence,
  { cell, mistake }: Pick<WrongFormula, "cell" | "mistake">,
): BlockVerdict {
  const comparison = evidence.operands && compareWith(evidence, evidence.operands);
  if (!comparison)
    return fault(evidence, cell, "has a formula that would be wrong even if the blocks before it were right", mistake);
  if (comparison.wrong.length > 0) return wrongValues(evidence, comparison, { mistake });
  const what = "has the right value only by chance: with other numbers on the sheet, its formula gives a wrong one";
  return fault(evidence, cell, what, mistake);
}

function shownAt({ sheet }: BlockEvidence, cell: Cell): string {
  const value = sheet.value(cell);
  return typeof value === "number" ? `is ${shown(value)}` : describeContent(value);
}

/** The finding for a right formula that fails on this sheet's numbers, by overflow or saturation. */
export function numericalFailure(
  evidence: BlockEvidence,
  outcome: Extract<FormulaOutcome, { kind: "overflows" | "saturates" }>,
): BlockVerdict {
  let cause = "the weighted sums are so large that the activations round to the ends of their range";
  if (outcome.kind === "overflows") {
    const { operation, operands } = outcome.overflow;
    const isCall = /^\w+$/.test(operation) && operands.length > 0;
    const step = isCall ? `${operation}(${operands.map((value) => shown(value)).join(", ")})` : "a step in it";
    cause = `${step} overflows, being larger than any number that Excel can hold`;
  }
  const remedy = `Smaller inputs or weights avoid that, and so does ${formulaText(evidence.block, evidence.design)}`;
  const what = `${shownAt(evidence, outcome.cell)}, though its formula is right. The numbers are the cause: ${cause}`;
  return fault(evidence, outcome.cell, `${what}. ${remedy}`);
}

/** Why a block was judged by its values alone. Undefined for #NAME?, where the formula is simply wrong. */
export function unknownFormula({ sheet, area }: BlockEvidence, reason: string): string | undefined {
  const value = sheet.value(area);
  return isError(value) && value.error === "#NAME?" ? undefined : `its formula ${reason}`;
}
