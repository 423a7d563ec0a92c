// Sign conventions. The walkthrough's error is target − output and its step is added; textbooks take output − target and
// subtract. Any choice of signs for the backward pass is right if it leads to the right update.
import { dot, map, type Matrix } from "../../core/matrix";
import { isTextbook } from "../../network/notation";
import { type Block, type CalculatedBlock, isCalculated, operandsOf } from "../blocks/block";
import { SIGN_REVERSED } from "../blocks/common-mistakes";
import { expectedValues, gatherOperands } from "../blocks/expected";
import { labelOf } from "../blocks/labels";
import { allNumbers, type ValuesOf } from "../blocks/reference-values";
import type { Design } from "../design";
import type { BlockVerdict } from "./findings";

/** The blocks that a sheet holds with the opposite sign to the reference's. */
export type Negated = ReadonlySet<string>;

export const NONE_NEGATED: Negated = new Set();

/** Below this cosine with the expected values, a block is too far wrong to show which sign was meant. */
const CLEAR_DIRECTION = 0.9;

export interface SignContext {
  design: Design;
  blocks: readonly Block[];
  /** Every block's values on numbers that hide no sign, as a 0 would. */
  trial: ValuesOf;
  /** The sheet's own values, as they stand. */
  shown: ValuesOf;
}

/** A sheet judged under one choice of signs. */
export interface Judgement {
  negated: Negated;
  verdicts: ReadonlyMap<string, BlockVerdict>;
}

/** Turns a block's values from the sheet's sign to the reference's, or back. */
export function signed(values: Matrix, name: string, negated: Negated): Matrix {
  return negated.has(name) ? map(values, (value) => 0 - value) : values;
}

export function signedValues(valuesOf: ValuesOf, negated: Negated): ValuesOf {
  return (name) => {
    const values = valuesOf(name);
    return values && signed(values, name, negated);
  };
}

/** One of the block's formulas, with its "=", rewritten for the sheet's signs. */
export function signedFormula(formula: string, block: Block, negated: Negated): string {
  // 0-x and not -x, as "-" binds tighter than "^" in Excel.
  const body = formula.slice(1).replace(/[A-Za-z_][\w.]*/g, (word) => (negated.has(word) ? `(0-${word})` : word));
  return negated.has(block.name) ? `=0-(${body})` : `=${body}`;
}

/** The sign that a block's own formula passes on from negated operands, or 0 if it gives other values altogether. */
function inheritedSign(block: CalculatedBlock, negated: Negated, { design, trial }: SignContext): number {
  if (!operandsOf(block).some((name) => negated.has(name))) return 1;
  const [operands, usual] = [gatherOperands(block, signedValues(trial, negated)), trial(block.name)?.flat()];
  if (!operands || !usual) return 0;
  const values = expectedValues(block, operands, design).flat();
  // A block of zeros fits both, and is taken to be linear.
  return [-1, 1].find((sign) => values.every((value, i) => value === sign * usual[i])) ?? 0;
}

/** The blocks whose sign is a matter of convention: the output's error, and all that are linear in it. */
function signableBlocks(context: SignContext): Set<string> {
  const signable = new Set(["error_output"]);
  for (const block of context.blocks.filter(isCalculated))
    if (inheritedSign(block, signable, context) < 0) signable.add(block.name);
  return signable;
}

/** The sign that a block's values show, given the signs before it. */
function shownSign(block: CalculatedBlock, negated: Negated, { design, shown }: SignContext): number | undefined {
  const operands = gatherOperands(
    block,
    signedValues((name) => allNumbers(shown(name)), negated),
  );
  const found = allNumbers(shown(block.name))?.flat();
  if (!operands || !found) return undefined;
  const expected = expectedValues(block, operands, design).flat();
  const cosine = dot(found, expected) / Math.sqrt(dot(found, found) * dot(expected, expected));
  return Math.abs(cosine) > CLEAR_DIRECTION ? Math.sign(cosine) : undefined;
}

/** Undefined if a formula that the exercise supplies would go wrong under these signs. */
function chooseSigns(
  context: SignContext,
  signable: ReadonlySet<string>,
  choose: (block: CalculatedBlock, earlier: Negated) => number | undefined,
): Negated | undefined {
  const negated = new Set<string>();
  for (const block of context.blocks.filter(isCalculated)) {
    const isSupplied = context.design.exercise?.blanks.includes(block.name) === false;
    const inherited = inheritedSign(block, negated, context);
    if (isSupplied && inherited === 0) return undefined;
    const sign = (isSupplied ? undefined : choose(block, negated)) ?? inherited;
    if (signable.has(block.name) && sign < 0) negated.add(block.name);
  }
  return negated;
}

/**
 * The signs that the values show, and then two steady conventions, under which a slip of sign is blamed where it is
 * made: negated from the first negated block on, and throughout. In those, a gradient keeps its usual sign.
 */
function candidateSigns(context: SignContext, signable: ReadonlySet<string>): Negated[] {
  const shown = chooseSigns(context, signable, (block, earlier) => shownSign(block, earlier, context));
  const steadyFrom = (first = ""): Negated | undefined =>
    chooseSigns(context, signable, (block) => (block.parameter ? 1 : block.name === first ? -1 : undefined));
  const isChosen = (name: string): boolean => context.design.exercise?.blanks.includes(name) ?? true;
  const candidates = [steadyFrom([...(shown ?? [])][0]), steadyFrom([...signable].find(isChosen)), shown];
  return [...new Map(candidates.flatMap((one) => (one?.size ? [[[...one].join(), one] as const] : []))).values()];
}

/** Whether each change of sign is the sheet's own, and is taken up by an update that goes the right way. */
function isBorneOut({ negated, verdicts }: Judgement, signable: ReadonlySet<string>, context: SignContext): boolean {
  const mistakeIn = (name: string): string | undefined => verdicts.get(name)?.finding?.mistake;
  const leadsToUpdate = new Set<string>();
  const calculated = context.blocks.filter(isCalculated);
  for (const block of calculated.toReversed()) {
    const goesRightWay =
      verdicts.get(block.name)?.status === "right" ||
      (mistakeIn(block.name) ?? SIGN_REVERSED.name) !== SIGN_REVERSED.name;
    // An update that follows a reversed gradient is right in itself, but goes uphill.
    const passesOn =
      leadsToUpdate.has(block.name) && !(block.parameter && mistakeIn(block.name) === SIGN_REVERSED.name);
    if (signable.has(block.name) ? passesOn : block.parameter && goesRightWay)
      for (const name of operandsOf(block)) leadsToUpdate.add(name);
  }
  return calculated
    .filter((block) => negated.has(block.name) && inheritedSign(block, negated, context) > 0)
    .every(({ name }) => leadsToUpdate.has(name) && mistakeIn(name) !== SIGN_REVERSED.name);
}

export function wrongCount({ verdicts }: Judgement): number {
  return [...verdicts.values()].filter(({ status }) => status === "wrong").length;
}

/** The sheet judged under each other choice of signs that it bears out. `usual` is its judgement under ours. */
export function otherConventions<Result extends Judgement>(
  usual: Result,
  context: SignContext,
  judge: (negated: Negated) => Result,
): Result[] {
  const isWrong = ({ name, section }: Block): boolean =>
    (section === "backward" || section === "update") && usual.verdicts.get(name)?.status === "wrong";
  if (!context.blocks.some(isWrong)) return [];
  const signable = signableBlocks(context);
  return candidateSigns(context, signable)
    .map(judge)
    .filter((judgement) => isBorneOut(judgement, signable, context));
}

/** The error in the sheet's own notation, and then the other way round. */
export function errorSigns(design: Design): string[] {
  const signs = ["target − output", "output − target"];
  return isTextbook(design) ? signs.reverse() : signs;
}

/** What to tell the reader of a sheet that has its own signs. */
export function signNote(negated: Negated, design: Design): string | undefined {
  const [first, ...others] = negated;
  const [ours, theirs] = errorSigns(design);
  if (first === "error_output") return `It takes the error as ${theirs}, which is as right as ${ours}.`;
  return (
    first &&
    `It gives ${labelOf(first, design)}${others.length > 0 ? " and later blocks" : ""} the opposite sign, and allows for that later.`
  );
}
