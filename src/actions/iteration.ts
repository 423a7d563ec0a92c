// Making iteration sheets, and checking them.
import { UserError } from "../core/errors";
import type { AddOptions, ReadOptions, Workbook, WorkbookReader } from "../hosts/workbook";
import type { CheckResult, Finding } from "../lesson/check/findings";
import { isIterationSheet } from "../lesson/design";
import { buildLesson, type LessonRequest } from "../lesson/presets/build-lesson";
import { readWholeSheet } from "./open-sheet";

export { summaryOf } from "../lesson/check/summary";

/** Returns the new sheets' ids. That of a data sheet comes last. */
export async function generate(workbook: Workbook, request: LessonRequest, options?: AddOptions): Promise<string[]> {
  const lesson = buildLesson(request);
  const { chainPlans } = await import("../sheets/iteration/layout");
  return workbook.addSheets((taken) => chainPlans(lesson, request.chain ?? 1, taken), options);
}

/** Checks the active sheet unless an id is given. */
export async function checkIteration(
  workbook: WorkbookReader,
  sheetId?: string,
  options?: ReadOptions,
): Promise<CheckResult> {
  const { checkSheet } = await import("../lesson/check/check");
  return checkSheet(await readWholeSheet(workbook, sheetId, options));
}

export async function checkAll(workbook: WorkbookReader): Promise<CheckResult[]> {
  const sheets = (await workbook.listSheets()).filter(({ names }) => isIterationSheet(names));
  if (sheets.length === 0) throw new UserError("not-found", "The workbook has no iteration sheet to check.");
  const results: CheckResult[] = [];
  for (const { id } of sheets) results.push(await checkIteration(workbook, id));
  // In a chain, an error that arrives through a link is reported only on the sheet where it starts.
  const hasRoot = results.some(({ findings }) => findings.some((finding) => !finding.linked));
  // A fault in a data sheet belongs to no cell of the sheets that read it, and each of them says the same.
  const said = new Set<string>();
  const isNew = ({ block, message }: Finding): boolean =>
    block !== "data_rows" || (!said.has(message) && !!said.add(message));
  return results.map((result) => ({
    ...result,
    findings: result.findings.filter((finding) => !(finding.linked && hasRoot) && isNew(finding)),
  }));
}
