// The marker's verdict on one answer: by what its formula calculates where that can be told, or else by its values.
import { gatherOperands } from "../lesson/blocks/expected";
import type { ValuesOf } from "../lesson/blocks/reference-values";
import type { BlockComparison } from "../lesson/check/comparison";
import type { BlockVerdict } from "../lesson/check/findings";
import { mayBeHandWorking, numericalFailure, unknownFormula, wrongFormula } from "../lesson/check/formula-faults";
import type { FormulaJudge } from "../lesson/check/formula-judge";
import {
  allowingRounding,
  type BlockEvidence,
  compareWith,
  fault,
  hasFormula,
  judgeEntries,
  wrongValues,
} from "../lesson/check/judge";

export interface AnswerVerdict extends BlockVerdict {
  byFormula?: boolean;
}

interface AnswerEvidence extends BlockEvidence {
  /** Each block's values, given the student's slips but none of their rounding. */
  unrounded: ValuesOf;
}

/** An answer is right if it follows from the key's values, or from the student's own, as written or to full digits. */
function byValues({ unrounded, ...given }: AnswerEvidence, truth: ValuesOf): BlockVerdict {
  return allowingRounding(given, (evidence) => {
    const exact = { ...evidence, rounding: { error: 0, ...evidence.rounding, inOperands: false } };
    const from = (valuesOf: ValuesOf): BlockComparison =>
      compareWith(exact, gatherOperands(evidence.block, valuesOf) ?? {});
    const withKey = from(truth);
    if (withKey.wrong.length === 0) return { status: "right" };
    const withOwn = evidence.operands ? compareWith(evidence, evidence.operands) : withKey;
    const follows = withOwn.wrong.length === 0 || (evidence.rounding?.inOperands && from(unrounded).wrong.length === 0);
    return follows ? { status: "right" } : wrongValues(evidence, withOwn);
  });
}

function rightFormula(evidence: BlockEvidence, formulas: FormulaJudge, truth: ValuesOf): BlockVerdict {
  const outcome = formulas.outcomeOn(evidence.block, evidence.area, truth);
  if (!outcome || outcome.kind === "agrees") return { status: "right" };
  if (outcome.kind === "differs")
    return fault(evidence, outcome.cell, "has a formula that is wrong for this variant's numbers");
  return { ...numericalFailure(evidence, outcome), status: "right" };
}

/** `truth` has the key's values. */
export function markBlock(evidence: AnswerEvidence, formulas: FormulaJudge, truth: ValuesOf): AnswerVerdict {
  const { sheet, block, area } = evidence;
  const entries = judgeEntries(evidence);
  if (entries?.finding?.mistake === "typed-number" || !hasFormula(sheet, area))
    return entries ?? byValues(evidence, truth);

  const formula = formulas.verdict(block, area);
  // A #SPILL! on a right formula is an earlier block's, passed on.
  if (formula.kind === "right") return { ...rightFormula(evidence, formulas, truth), byFormula: true };
  if (entries) return entries;
  if (formula.kind === "unknown")
    return { ...byValues(evidence, truth), valuesOnly: unknownFormula(evidence, formula.reason) };
  if (formula.afterSlip) return { status: "right", byFormula: true };
  if (mayBeHandWorking(evidence, formula)) return byValues(evidence, truth);
  return { ...wrongFormula(evidence, formula), byFormula: true };
}
