// Marks one student's sheet against the key.
import { cellAddress } from "../core/cells";
import { UserError } from "../core/errors";
import type { Matrix } from "../core/matrix";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import { type Block, isGiven, isParameter } from "../lesson/blocks/block";
import { blocksOf } from "../lesson/blocks/blocks";
import { type ValuesOf, workedOut } from "../lesson/blocks/reference-values";
import { type MarkingContext, shareRight, unearnedAnswers } from "../lesson/check/follow-through";
import { locateBlock } from "../lesson/check/locate";
import { mistakeNamed } from "../lesson/check/mistakes";
import { type Negated, signNote } from "../lesson/check/signs";
import { trialsFor } from "../lesson/check/trials";
import { withTextAsNumbers } from "../lesson/check/typed-answers";
import { readDesign } from "../lesson/design";
import { findCopy } from "./copying";
import { repeatsOfHabits } from "./habits";
import { judgeAnswers, type JudgedAnswer, numbersOf } from "./judge-answers";
import type { Key, KeyEntry } from "./key";

/** "follow-through" is right given the student's own earlier wrong answers, and earns the mark too. */
export type MarkOutcome = "right" | "follow-through" | "wrong" | "blank";

export interface BlockMark {
  block: string;
  outcome: MarkOutcome;
  /** Why it is wrong, in a few words: "forgotten slope". */
  mistake?: string;
  /** A sentence for the student. */
  message?: string;
}

export interface Marks {
  variant: string;
  student: KeyEntry["student"];
  outcomes: Map<string, MarkOutcome>;
  blocks: BlockMark[];
  /** The variant whose typed answers or givens are on the sheet, if not the student's own. */
  copiedFrom?: string;
  /** "delta_output: forgotten slope" */
  mistakes: string[];
  notes: string[];
  /** The blocks that the student gives the opposite sign, by a convention that is as right as ours. */
  negated: Negated;
}

/** The mark scheme, worked out once for all the submissions. */
interface Scheme {
  blocks: readonly Block[];
  trials: ValuesOf[];
  /** Every block's right values, by variant. */
  truths: Map<string, ValuesOf>;
}

/** Some programs save only 15 digits. */
const SAVED_PRECISION = 1e-13;

const schemes = new WeakMap<Key, Scheme>();

function schemeOf(key: Key): Scheme {
  const known = schemes.get(key);
  if (known) return known;
  const blocks = blocksOf(key.design);
  const truths = new Map<string, ValuesOf>();
  for (const [variant, { givens }] of key.entries)
    truths.set(
      variant,
      workedOut(key.design, blocks, ({ name }) => givens.get(name)),
    );
  const [first] = truths.values();
  const scheme = { blocks, truths, trials: trialsFor(key.design, blocks, first("target")) };
  schemes.set(key, scheme);
  return scheme;
}

function sameValues(found: Matrix, given: Matrix | undefined): boolean {
  const same = (value: number, i: number, j: number): boolean =>
    Math.abs(found[i][j] - value) <= SAVED_PRECISION * Math.abs(value);
  return !!given?.every((row, i) => row.every((value, j) => same(value, i, j)));
}

function asCopied(answer: JudgedAnswer): JudgedAnswer {
  return { ...answer, status: "wrong", finding: undefined, mistake: undefined, roundedTo: undefined };
}

function markOf(answer: JudgedAnswer, context: MarkingContext): BlockMark {
  const { block, status, finding, followsSlip, roundedTo } = answer;
  const mark = { block: block.name, message: finding?.message };
  if (status === "blank") return { ...mark, outcome: "blank" };
  if (status !== "right" || roundedTo)
    return { ...mark, outcome: "wrong", mistake: mistakeNamed(block, finding?.mistake)?.label ?? "other mistake" };
  return {
    ...mark,
    outcome: followsSlip && shareRight(answer, context.truth, context) < 1 ? "follow-through" : "right",
  };
}

function notesOn(answers: readonly JudgedAnswer[], sheet: SheetSnapshot): string[] {
  return answers.flatMap(({ block, status, finding, valuesOnly, roundedTo }) => {
    if (valuesOnly) return [`${block.name} was marked by its values alone, as ${valuesOnly}.`];
    if (locateBlock(sheet, block).finding) return finding?.message ?? [];
    if (status !== "right" || roundedTo || !finding?.cell) return [];
    return [
      `${block.name} has its mark: its formula is right, and fails in ${cellAddress(finding.cell)} only as this variant's numbers are so large.`,
    ];
  });
}

export function markSheet(sheet: SheetSnapshot, key: Key): Marks {
  const claimed = readDesign(sheet).exercise;
  if (!claimed) throw new UserError("invalid-submission", "It is not an exercise.", { sheet: sheet.name });
  const scheme = schemeOf(key);
  const [entry, truth] = [key.entries.get(claimed.variant), scheme.truths.get(claimed.variant)];
  if (!entry || !truth)
    throw new UserError(
      "invalid-submission",
      `It is from another set: its variant, ${claimed.variant}, is not in this key.`,
      { sheet: sheet.name },
    );

  const question = { ...scheme, design: key.design, truth };
  const { answers: judged, context, negated } = judgeAnswers(withTextAsNumbers(sheet, key.design, truth), question);
  const others = new Map([...scheme.truths].filter(([variant]) => variant !== claimed.variant));
  const copy = findCopy(
    judged.filter(({ byFormula }) => !byFormula),
    context,
    others,
  );
  const answers = judged.map((answer) => (copy?.blocks.has(answer.block.name) ? asCopied(answer) : answer));
  const unearned = unearnedAnswers(answers, context);
  const repeats = repeatsOfHabits(answers.filter(({ block }) => !unearned.has(block.name)));
  const blocks = answers.map((answer): BlockMark => {
    const { name } = answer.block;
    const refused = (mistake: string, message: string): BlockMark => ({
      block: name,
      outcome: "wrong",
      mistake,
      message,
    });
    if (copy?.blocks.has(name))
      return refused("another variant's values", `${name} holds the answers of another variant, not of this one.`);
    if (unearned.has(name))
      return refused(
        "no working",
        `${name} agrees with the answers before it, but shows no working on this variant's numbers.`,
      );
    return repeats.has(name) ? { block: name, outcome: "follow-through" } : markOf(answer, context);
  });

  const notes = [signNote(negated, key.design) ?? [], notesOn(answers, sheet)].flat();
  const givens = scheme.blocks.filter(isGiven).map((block) => ({ block, found: numbersOf(sheet, block) }));
  const changed = givens.filter(({ block, found }) => !sameValues(found, truth(block.name)));
  if (changed.length > 0) notes.push(`The givens were changed: ${changed.map(({ block }) => block.name).join(", ")}.`);
  if (claimed.mode !== key.design.exercise.mode || claimed.tolerance !== key.design.exercise.tolerance) {
    notes.push("The exercise's settings were changed.");
  }
  const weights = givens.filter(({ block }) => isParameter(block));
  const holdsWeightsOf = ([, other]: [string, ValuesOf]): boolean =>
    weights.every(({ block, found }) => sameValues(found, other(block.name)));
  const pastedFrom = changed.some((given) => weights.includes(given))
    ? [...others].find(holdsWeightsOf)?.[0]
    : undefined;

  return {
    variant: claimed.variant,
    student: entry.student,
    outcomes: new Map(blocks.map(({ block, outcome }) => [block, outcome])),
    blocks,
    copiedFrom: copy?.variant ?? pastedFrom,
    mistakes: blocks.flatMap(({ block, mistake }) => (mistake ? `${block}: ${mistake}` : [])),
    notes,
    negated,
  };
}
