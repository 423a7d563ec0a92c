import type { Workbook, WorkbookReader } from "../hosts/workbook";
import { secretSeed, type VariantOptions, variantsOf } from "../lesson/exercise/variant";
import type { Lesson } from "../lesson/lesson";
import { presentationOf } from "../lesson/presentation";
import { readExamples, readNetwork } from "../lesson/state";
import { chainPlans } from "../sheets/iteration/layout";
import { isState, isTrainingRows, openSheet } from "./open-sheet";

export { blankChoices, FORWARD_PASS, MAX_VARIANTS } from "../lesson/exercise/variant";
export { designOf } from "../lesson/lesson";

export type ExerciseRequest = Partial<VariantOptions>;

export const TOLERANCE_BY_HAND = 0.001;

/** By default it is assessed, takes formulas only unless it is in whole numbers, and has a seed that nobody can guess. */
export function exerciseOptions(request: ExerciseRequest): VariantOptions {
  const { mode = "assessed", numbers, blanks, tolerance = numbers === "whole" ? TOLERANCE_BY_HAND : 0, seed } = request;
  return { mode, numbers, blanks, tolerance, seed: String(seed ?? "").trim() || secretSeed() };
}

/** Whether a seed that the user chose is short enough to be found by trying seeds in turn. */
export function isGuessable(seed = ""): boolean {
  return /^.{1,15}$/.test(seed.trim());
}

/** One exercise in this workbook, with no key. */
export async function addExercise(workbook: Workbook, lesson: Lesson, request: ExerciseRequest): Promise<string> {
  const [variant] = variantsOf(lesson, [""], exerciseOptions(request));
  const [id] = await workbook.addSheets((taken) => chainPlans(variant.lesson, 1, taken));
  return id;
}

/** The network and rows that an iteration sheet holds now, to make exercises from. */
export async function lessonOnSheet(workbook: WorkbookReader, sheetId: string): Promise<Lesson> {
  const { sheet, design } = await openSheet(workbook, sheetId, isState, isTrainingRows);
  const words = {
    sheetName: sheet.name,
    title: sheet.name,
    introduction: [],
    labels: {},
    presentation: presentationOf(design),
  };
  const [network, examples] = [readNetwork(sheet, design), readExamples(sheet, design)];
  return { ...words, network, examples, scoring: "none", initialisation: design.initialisation };
}
