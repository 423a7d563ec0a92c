// The iteration sheet's plan. With few rows it reads from top to bottom, as the classic walkthrough does.
import type { SheetPlan } from "../../core/sheet/plan";
import { designOf, type Lesson } from "../../lesson/lesson";
import { assertWithinLimits } from "../../lesson/limits";
import { dataSheetPlan } from "../data-sheet";
import { columnsFor, Page } from "../page";
import { freeSheetName, freeSheetNames } from "../sheet-names";
import { longPlan } from "./long-layout";
import {
  hasRowForEachExample,
  type HeadedSection,
  leadOf,
  lossChart,
  SECTION_HEADINGS,
  type SheetParts,
  sheetParts,
} from "./sections";

const PAGE_COLUMNS = 14;
/** With more rows than this, blocks one below another would be screens apart. */
const MOST_STACKED_ROWS = 20;

function stackedPlan(name: string, parts: SheetParts): SheetPlan {
  const { title, design, paragraphs, figures, blocks, scaling, settings } = parts;
  const page = new Page(name, columnsFor([...blocks.map(({ panel }) => panel), ...scaling, settings], PAGE_COLUMNS));
  page.title(title);
  for (const paragraph of paragraphs) page.paragraph(paragraph);
  page.figures(figures);
  for (const [section, { text, style }] of Object.entries(SECTION_HEADINGS)) {
    const own = blocks.filter(({ block }) => block.section === section);
    // The totals come before each row's class.
    if (section === "scores")
      own.sort((a, b) => Number(hasRowForEachExample(a.block)) - Number(hasRowForEachExample(b.block)));
    if (own.length === 0 && section !== "support") continue;
    page.heading(text, style);
    const lead = leadOf(section as HeadedSection, design);
    if (lead) page.paragraph(lead);
    page.panels([
      ...own.map(({ panel }) => panel),
      ...(section === "support" ? [...scaling, settings] : []),
      ...(section === "record" ? [lossChart(page, design)] : []),
    ]);
  }
  return page.plan();
}

export function iterationPlan(lesson: Lesson, name: string, previous?: string): SheetPlan {
  const parts = sheetParts(lesson, previous);
  const isLong = (parts.design.batchSize ?? Math.max(parts.design.rows, parts.design.heldOutRows)) > MOST_STACKED_ROWS;
  return isLong ? longPlan(name, parts) : stackedPlan(name, parts);
}

/** One sheet, or a chain of them in which each starts from the weights that the one before it ends with. */
function lessonPlans(lesson: Lesson, sheets: number, takenNames: readonly string[]): SheetPlan[] {
  if (sheets === 1) return [iterationPlan(lesson, freeSheetNames([lesson.sheetName], takenNames)[0])];
  const wanted = Array.from({ length: sheets }, (_, i) => `${lesson.sheetName.slice(0, 22)} ${i + 1}`);
  return freeSheetNames(wanted, takenNames).map((name, i, names) => {
    // The title gives no iteration number, as training the first sheet would put it out of date.
    const title = `${lesson.title}: sheet ${i + 1} of ${sheets}`;
    // The iteration count is a link, but each sheet's dropout masks are drawn here, for its own iteration.
    const { state = { iteration: 0, slots: [] } } = lesson.network;
    const network = { ...lesson.network, state: { ...state, iteration: state.iteration + i } };
    // The introduction is about the starting weights, which only the first sheet has.
    // Only the first sheet is trained, so the macro can record scores only there.
    const scoring = i > 0 && lesson.dataSheet ? "none" : lesson.scoring;
    return iterationPlan(
      { ...lesson, network, title, scoring, introduction: i === 0 ? lesson.introduction : [] },
      name,
      names[i - 1],
    );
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
