// Finds the other variant, if any, that a sheet's numbers belong to.
import { type Matrix, sum } from "../core/matrix";
import { isCarried, operandsOf } from "../lesson/blocks/block";
import { gatherOperands } from "../lesson/blocks/expected";
import type { ValuesOf } from "../lesson/blocks/reference-values";
import { compareBlock } from "../lesson/check/comparison";
import { type Answer, digitsIn, type MarkingContext, needsNoCalculation } from "../lesson/check/follow-through";
import { toleranceForRounding } from "../lesson/check/typed-answers";

export interface CopiedVariant {
  variant: string;
  /** The typed blocks that hold that variant's answers. */
  blocks: Set<string>;
}

type Typed = Pick<Answer, "block" | "found">;

/** The tolerance for matching when the exercise allows no typed answers, and so has none of its own. */
const USUAL_TOLERANCE = 0.001;
/** A chance match with any of the variants is less likely than 1 in 10 to this power. */
const DIGITS_OF_PROOF = 3;
const CELLS_SAMPLED = 4;

function distance(found: Matrix, other: Matrix | undefined): number {
  let total = 0;
  for (let row = 0; row < Math.min(found.length, CELLS_SAMPLED); row++) {
    for (let column = 0; column < Math.min(found[0].length, CELLS_SAMPLED); column++) {
      const [a, b] = [found[row][column], other?.[row][column] ?? NaN];
      total += Math.abs(a - b) / (Math.abs(a) + Math.abs(b)) || 0;
    }
  }
  return total;
}

/**
 * The evidence of copying is blocks that are wrong for the student's own numbers, but right for another variant's:
 * either outright, or given the earlier answers, as when the classmate made a slip.
 */
function findCopyWithin(
  tolerance: number,
  typed: readonly Typed[],
  { design, blocks, truth, own, roundingError }: MarkingContext,
  others: ReadonlyMap<string, ValuesOf>,
): CopiedVariant | undefined {
  const agrees = ({ block, found }: Typed, valuesOf: ValuesOf): boolean => {
    const operands = gatherOperands(block, valuesOf);
    const rounding = { error: roundingError };
    return !!operands && compareBlock(block, design, found, operands, tolerance, rounding).wrong.length === 0;
  };
  const worked = typed.filter(
    (answer) => answer.found.flat().every(Number.isFinite) && !needsNoCalculation(answer, truth),
  );
  const unexplained = worked.filter((answer) => !agrees(answer, truth) && !agrees(answer, own));
  const proofIn = (answers: Typed[]): boolean =>
    sum(answers.map(({ found }) => digitsIn(found.flat(), tolerance))) >= DIGITS_OF_PROOF + Math.log10(others.size);
  if (others.size === 0 || !proofIn(unexplained)) return undefined;

  const [[variant, other]] = [...others]
    .map(([code, valuesOf]) => {
      const apart = sum(unexplained.map(({ block, found }) => distance(found, valuesOf(block.name))));
      return [code, valuesOf, apart] as const;
    })
    .sort((a, b) => a[2] - b[2]);
  const parameters = new Set(blocks.filter(isCarried).map(({ name }) => name));
  const withOtherWeights: ValuesOf = (name) => (parameters.has(name) ? other : own)(name);
  const copied = unexplained.filter((answer) => agrees(answer, other) || agrees(answer, withOtherWeights));
  if (!proofIn(copied)) return undefined;
  const names = new Set(copied.map(({ block }) => block.name));
  for (const answer of worked) {
    const followsCopy = operandsOf(answer.block).some((name) => names.has(name)) && !agrees(answer, truth);
    if (agrees(answer, other) || (followsCopy && agrees(answer, own))) names.add(answer.block.name);
  }
  return { variant, blocks: names };
}

/** The tighter tolerance gives more digits of proof, and the looser one finds a copy that has too few decimals. */
export function findCopy(
  typed: readonly Typed[],
  context: MarkingContext,
  others: ReadonlyMap<string, ValuesOf>,
): CopiedVariant | undefined {
  const tight = context.design.exercise?.tolerance || USUAL_TOLERANCE;
  const loose = toleranceForRounding(context.roundingError);
  return (
    findCopyWithin(tight, typed, context, others) ??
    (loose > tight ? findCopyWithin(loose, typed, context, others) : undefined)
  );
}
