// From a broken iteration sheet to the edits that mend one of its faults.
import { UserError } from "../../core/errors";
import { type Matrix, sum } from "../../core/matrix";
import type { SheetEdit } from "../../core/sheet/plan";
import { findArea, ifReadable, numbersIn, requireArea } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { type Block, isCalculated, isCarried } from "../../lesson/blocks/block";
import { blocksOf } from "../../lesson/blocks/blocks";
import { startName } from "../../lesson/blocks/names";
import { checkSheet } from "../../lesson/check/check";
import { leastOf } from "../../lesson/check/givens";
import { isAnswer } from "../../lesson/check/judge";
import { locateBlock } from "../../lesson/check/locate";
import { hasDataSheet, rowsPerStep } from "../../lesson/design";
import { assertHelpAllowed } from "../../lesson/explain/hints";
import { readExamples, readHistory, readLayers, readNetwork, readScalar, readTrainingRules } from "../../lesson/state";
import { carriedValues } from "../../lesson/training-state";
import { parameterCount } from "../../network/network";
import type { MacroJob, MacroResult } from "../../training/macro-job";
import { isOurFormula, recordScores, restoreFormula, restoreValues } from "./contents";
import { RepairDraft, REPLACED_NAME } from "./draft";
import { relabel, restoreName } from "./lost-blocks";
import { adoptRowCounts, restoreShapes } from "./shapes";

/** Iterations × rows × parameters: a few seconds of training. */
const MOST_RETRAINING = 3e9;

export interface RepairOptions {
  /** Later sheets of a chain take this one's rows, so their number must not change. */
  isFollowed?: boolean;
  /** The result of an earlier plan's `retraining`. */
  retrained?: MacroResult;
}

export interface RepairPlan {
  edits: SheetEdit[];
  notes: string[];
  /** The defined name of the list of what is replaced, if anything of the user's is. */
  replacedList?: string;
  /** A trained weight is lost, and this job may find it again. */
  retraining?: MacroJob;
}

function retrainingOf({ sheet, design }: RepairDraft): MacroJob | undefined {
  return ifReadable(() => {
    const [layers, iterations] = [readLayers(sheet, design, startName), readScalar(sheet, "iteration")];
    const work = iterations * rowsPerStep(design) * sum(layers.map(parameterCount));
    if (!Number.isInteger(iterations) || iterations < 1 || work > MOST_RETRAINING) return undefined;
    const network = { layers, ...readTrainingRules(sheet, design) };
    return { network, examples: readExamples(sheet, design), iterations };
  });
}

/**
 * The retrained values, if they match the weights that survive, or else the last loss. They won't if the sheet was
 * edited during training.
 */
function confirmed({ sheet, design }: RepairDraft, retrained?: MacroResult): Map<string, Matrix> | undefined {
  const values = retrained && carriedValues(design, retrained);
  const survivors = blocksOf(design).flatMap((block) => {
    const expected = values?.get(block.name)?.flat();
    const found = expected ? numbersIn(sheet, requireArea(sheet, block.name)).flat() : [];
    return found.map((value, i) => [value, expected?.[i] ?? NaN]).filter(([value]) => value >= leastOf(block));
  });
  if (survivors.length === 0)
    survivors.push([readHistory(sheet), retrained?.history].map((points) => points?.at(-1)?.loss ?? NaN));
  const agrees = survivors.every(([found, expected]) => Math.abs(found - expected) <= 1e-9 * (1 + Math.abs(expected)));
  return agrees ? values : undefined;
}

/** One slip can reshape many blocks, so all of them are mended together. Returns those that were. */
function restoreLayout(draft: RepairDraft, keepsRows: boolean): Block[] {
  const labelled = blocksOf(draft.design);
  const misplaced = (): string[] =>
    blocksOf(draft.design).flatMap((block) => (locateBlock(draft.sheet, block).finding ? block.name : []));
  const names = new Set(misplaced());
  if (!keepsRows) adoptRowCounts(draft);
  for (const name of misplaced()) names.add(name);
  restoreShapes(draft);
  const blocks = blocksOf(draft.design);
  blocks.forEach((block, i) => findArea(draft.sheet, block.name) ?? restoreName(draft, block, labelled[i]));
  const mended = blocks.filter(({ name }) => names.has(name));
  for (const block of mended) relabel(draft, block);
  return mended;
}

export function planRepair(sheet: SheetSnapshot, name: string, options: RepairOptions = {}): RepairPlan {
  const draft = new RepairDraft(sheet);
  assertHelpAllowed(draft.design);
  const asked = blocksOf(draft.design).find((block) => block.name === name);
  if (!asked)
    throw new UserError("not-found", `The sheet ${sheet.name} has no block named ${name}.`, {
      sheet: sheet.name,
      block: name,
    });
  const isMisplaced = !!locateBlock(sheet, asked).finding;
  if (!sheet.used)
    throw new UserError(
      "over-limit",
      `Too much of ${sheet.name} is in use to repair it safely. Clear the cells far from its blocks.`,
      { sheet: sheet.name },
    );
  const keepsRows = !!(options.isFollowed || hasDataSheet(draft.design) || draft.design.exercise || draft.previous);
  const blocks = isMisplaced ? restoreLayout(draft, keepsRows) : [asked];

  const negated = new Set(blocks.some(isCalculated) ? checkSheet(sheet).negated : []);
  for (const block of blocks.filter(isCalculated)) {
    // Mending a shape neither gives an answer away nor replaces a formula of the user's own.
    const formula = draft.sheet.formula(requireArea(draft.sheet, block.name));
    const isUsers =
      isAnswer({ design: draft.design, block }) || (formula !== undefined && !isOurFormula(draft, block, formula));
    if (!isMisplaced || !isUsers) restoreFormula(draft, block, negated);
  }
  if (isCalculated(asked) && !isMisplaced) draft.notes.add(`${name} has its textbook formula.`);

  // The weights come last, because recovering a lost one by retraining needs every other given.
  const givens = blocks.filter((block) => !isCalculated(block) && block.kind.role !== "score");
  for (const block of givens.filter((block) => !isCarried(block))) restoreValues(draft, block);
  const lacksWeights =
    !draft.previous && givens.some(isCarried) && !ifReadable(() => readNetwork(draft.sheet, draft.design));
  const retraining = lacksWeights ? retrainingOf(draft) : undefined;
  const trained = retraining && ifReadable(() => confirmed(draft, options.retrained));
  for (const block of givens.filter(isCarried)) restoreValues(draft, block, trained?.get(block.name));
  if (blocks.some(({ kind }) => kind.role === "score")) recordScores(draft);

  const edits = draft.finish();
  const replacedList = draft.hasReplaced ? REPLACED_NAME : undefined;
  return { edits, notes: [...draft.notes], replacedList, retraining };
}
