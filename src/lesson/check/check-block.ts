// The check's verdict on one calculated block, from its values and its formula together.
import { cellIn } from "../../core/sheet/reading";
import { operandsOf } from "../blocks/block";
import { formulaContents } from "../blocks/contents";
import { allNumbers, type ValuesOf } from "../blocks/reference-values";
import type { BlockVerdict } from "./findings";
import { mayBeHandWorking, numericalFailure, unknownFormula, wrongFormula } from "./formula-faults";
import type { FormulaJudge } from "./formula-judge";
import { allowingRounding, type BlockEvidence, hasFormula, isAnswer, judgeEntries, judgeValues } from "./judge";

/** The formulas that the sheet was made with need no trial, which keeps the check of a large sheet quick. */
function isAsWritten({ sheet, design, block, area, negated }: BlockEvidence): boolean {
  if ([block.name, ...operandsOf(block)].some((name) => negated.has(name))) return false;
  const content = formulaContents(design)(block);
  if ("arrayFormula" in content) return sheet.formula(area) === content.arrayFormula;
  const formulas = "formulas" in content ? content.formulas : [];
  return formulas.every((texts, row) =>
    texts.every((text, column) => sheet.formula(cellIn(area, row, column)) === text),
  );
}

/** The verdict on a block whose values are not right, though its formula is right on the trial numbers. */
function rightFormula(
  evidence: BlockEvidence,
  byValues: BlockVerdict,
  formulas: FormulaJudge,
  sound: ValuesOf,
  afterSlip: boolean,
): BlockVerdict {
  const { block, area, found } = evidence;
  const outcome = formulas.outcomeOn(block, area, sound);
  if (byValues.status === "wrong" && (outcome?.kind === "overflows" || outcome?.kind === "saturates")) {
    // In an exercise the student did not choose the numbers, so a right formula that fails on them still counts as right.
    return { ...numericalFailure(evidence, outcome), status: isAnswer(evidence) ? "right" : "wrong" };
  }
  if (!outcome || outcome.kind === "differs" || (byValues.status === "wrong" && !afterSlip)) return byValues;
  return { status: isAnswer(evidence) || allNumbers(found) ? "right" : "waiting" };
}

/** `sound` has each block's values with no slip, and `afterSlip` says whether an earlier block may differ from those. */
export function checkBlock(
  evidence: BlockEvidence,
  formulas: FormulaJudge,
  sound: ValuesOf,
  afterSlip: boolean,
): BlockVerdict & { byFormula?: boolean } {
  const { sheet, block, area } = evidence;
  const entries = judgeEntries(evidence);
  if (entries) return entries;
  const byValues = allowingRounding(evidence, judgeValues);
  if (!hasFormula(sheet, area)) return byValues;
  if (byValues.status !== "wrong" && !isAnswer(evidence) && isAsWritten(evidence)) return byValues;

  const formula = formulas.verdict(block, area);
  if (formula.kind === "unknown") return { ...byValues, valuesOnly: unknownFormula(evidence, formula.reason) };
  if (formula.kind === "right") {
    const isRight = byValues.status === "right";
    return { ...(isRight ? byValues : rightFormula(evidence, byValues, formulas, sound, afterSlip)), byFormula: true };
  }
  if (mayBeHandWorking(evidence, formula)) return byValues;
  if (formula.afterSlip === "follows" && byValues.status !== "wrong") return { ...byValues, byFormula: true };
  return { ...wrongFormula(evidence, formula), byFormula: true };
}
