// The iteration sheet's plan: a front page that holds the whole iteration, and the rest below and beside it.
import type { SheetPlan } from "../../core/sheet/plan";
import { designOf, type Lesson } from "../../lesson/lesson";
import { assertWithinLimits } from "../../lesson/limits";
import { dataSheetPlan } from "../data-sheet";
import { freeSheetName, freeSheetNames } from "../sheet-names";
import { drawBackMatter } from "./back-matter";
import { type Density, frontPage, FROZEN_ROWS } from "./front-page";
import { sheetParts } from "./parts";

function laidOut(
  lesson: Lesson,
  name: string,
  previous?: string,
  density?: Density,
): { plan: SheetPlan; density: Density } {
  const parts = sheetParts(lesson, previous);
  const page = frontPage(parts, density);
  drawBackMatter(page, parts);
  const { breaks: pageBreaks, print } = page.pages;
  const plan = { ...page.canvas.plan(name), pageBreaks, print, ...(parts.hasTable && { frozenRows: FROZEN_ROWS }) };
  return { plan, density: page.density };
}

export function iterationPlan(lesson: Lesson, name: string): SheetPlan {
  return laidOut(lesson, name).plan;
}

/** One sheet, or a chain of them in which each starts from the weights that the one before it ends with. */
function lessonPlans(lesson: Lesson, sheets: number, takenNames: readonly string[]): SheetPlan[] {
  if (sheets === 1) return [iterationPlan(lesson, freeSheetNames([lesson.sheetName], takenNames)[0])];
  const wanted = Array.from({ length: sheets }, (_, i) => `${lesson.sheetName.slice(0, 22)} ${i + 1}`);
  // The sheets are alike, so the search for the best layout is made once.
  let density: Density | undefined;
  return freeSheetNames(wanted, takenNames).map((name, i, names) => {
    // The title gives no iteration number, as training the first sheet would put it out of date.
    const title = `${lesson.title}: sheet ${i + 1} of ${sheets}`;
    // The iteration count is a link, but each sheet's dropout masks are drawn here, for its own iteration.
    const { state = { iteration: 0, slots: [] } } = lesson.network;
    const network = { ...lesson.network, state: { ...state, iteration: state.iteration + i } };
    // The introduction is about the starting weights, which only the first sheet has.
    // Only the first sheet is trained, so the macro can record scores only there.
    const scoring = i > 0 && lesson.dataSheet ? "none" : lesson.scoring;
    const sheet = laidOut(
      { ...lesson, network, title, scoring, introduction: i === 0 ? lesson.introduction : [] },
      name,
      names[i - 1],
      density,
    );
    density = sheet.density;
    return sheet.plan;
  });
}

/** The lesson's sheets, and after them its data sheet if it has batches. */
export function chainPlans(lesson: Lesson, sheets: number, takenNames: readonly string[]): SheetPlan[] {
  assertWithinLimits(designOf(lesson), sheets);
  if (!lesson.network.batchSize) return lessonPlans(lesson, sheets, takenNames);
  const dataSheet = freeSheetName(`${lesson.sheetName.slice(0, 22)} data`, takenNames);
  return [
    ...lessonPlans({ ...lesson, dataSheet }, sheets, [...takenNames, dataSheet]),
    dataSheetPlan(lesson, dataSheet),
  ];
}
