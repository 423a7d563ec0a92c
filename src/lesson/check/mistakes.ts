// Finds the named mistake, of those that a block's kind knows, that gives the block's wrong values.
import type { Matrix } from "../../core/matrix";
import { type Block, isCalculated, type NamedMistake, type Suspect } from "../blocks/block";
import { MISSING_TRANSPOSE, transposeSurplus, TYPED_NUMBER } from "../blocks/common-mistakes";

export interface TriedSuspect extends Suspect {
  /** Whether an outcome accounts for all the wrong cells. */
  isExplainedBy(outcome: Matrix): boolean;
}

export const TOO_FEW_DECIMALS: NamedMistake = {
  name: "too-few-decimals",
  label: "too few decimals",
  lesson: "The method is right, but too few decimals are kept for this exercise's tolerance.",
};

export const GIVEN_TYPED: NamedMistake = {
  name: "given-typed",
  label: "given number typed in",
  lesson: "A given number is typed into the formula, so it won't follow that number's cell.",
};

/** The mistakes that the check can name in this block. */
export function mistakesOf(block: Block): NamedMistake[] {
  return isCalculated(block) ? [...(block.kind.mistakes ?? []), MISSING_TRANSPOSE, TYPED_NUMBER] : [];
}

export function mistakeNamed(block: Block, name: string | undefined): NamedMistake | undefined {
  return [...mistakesOf(block), TOO_FEW_DECIMALS, GIVEN_TYPED].find((mistake) => mistake.name === name);
}

/** The known mistake, if any, that explains a block's wrong cells on each set of numbers that it was tried on. */
export function nameMistake(suspects: readonly TriedSuspect[]): string | undefined {
  const [suspect] = suspects;
  const candidates = (suspect.block.kind.mistakes ?? []).filter((mistake) =>
    suspects.every((each) => mistake.outcomes(each).some((values) => values && each.isExplainedBy(values))),
  );
  const name = (candidates.find((mistake) => mistake.shownBy?.(suspect)) ?? candidates.at(0))?.name;
  const givesErrors = suspect.found.some((row) => row.some(Number.isNaN));
  const surplus = transposeSurplus(suspect);
  if (name ?? (surplus === 0 || !givesErrors)) return name;
  return mistakeNamed(suspect.block, surplus < 0 ? "missing-transpose" : "needless-transpose")?.name;
}
