// What is made from a class's results: the marks and summary sheets, the grade book's file and the feedback.
import { UserError } from "../core/errors";
import type { SheetPlan } from "../core/sheet/plan";
import { counted } from "../core/wording";
import { csvBytes } from "../export/csv";
import type { Workbook } from "../hosts/workbook";
import { gradebookOf, type GradebookOptions } from "../marking/class/gradebook";
import { marksTable } from "../marking/class/marks-table";
import { type Importer, IMPORTER_NAMES } from "../marking/class/platform-names";
import { type ClassResults, settled } from "../marking/class/results";
import { numberedFileName } from "../marking/class/student";
import { classSummary } from "../marking/class/summary";
import { feedbackPlan } from "../sheets/class/feedback-sheet";
import { marksPlan } from "../sheets/class/marks-sheet";
import { summaryPlan } from "../sheets/class/summary-sheet";
import { type PlannedFile, plannedFile } from "./planned-file";

export { classSummary, costliest } from "../marking/class/summary";
export { DEFAULT_ASSIGNMENT, IMPORTER_NAMES, IMPORTERS } from "../marking/class/platform-names";

function resultPlans(marking: ClassResults, taken: readonly string[]): SheetPlan[] {
  return [marksPlan(marking, taken), summaryPlan(classSummary(marking), taken)];
}

export async function addResults(workbook: Workbook, marking: ClassResults): Promise<void> {
  await workbook.addSheets((taken) => resultPlans(marking, taken));
}

/** The marks as .csv, or with the class summary as .xlsx. */
export async function marksFile(marking: ClassResults, extension: "csv" | "xlsx"): Promise<Uint8Array> {
  if (extension === "xlsx") return plannedFile("marks.xlsx", (taken) => resultPlans(marking, taken)).make();
  const table = marksTable(marking);
  return csvBytes(table.length, (row) => table[row]);
}

const MOST_NAMED = 20;

/** `note` says who is in the file, who is not, and how to import it. */
export function gradebookFile(
  marking: ClassResults,
  importer: Importer,
  options: GradebookOptions,
): { bytes: Uint8Array; note: string } {
  const { rows, students, unidentified, advice } = gradebookOf(marking, importer, options);
  const unmarked = new Set(marking.results.flatMap(({ student }) => (student?.name ? [student] : [])));
  for (const { student } of settled(marking)) if (student) unmarked.delete(student);
  const names = [...unmarked].slice(0, MOST_NAMED).map(({ name }) => name);
  if (unmarked.size > MOST_NAMED) names.push("and the others in the marks");
  const sentences = [
    `It has marks for ${counted(students, "student")}.`,
    unmarked.size > 0 &&
      `It leaves out ${counted(unmarked.size, "student")} with a flag or no mark: ${names.join("; ")}.`,
    unidentified.length > 0 &&
      `Enter these yourself, as ${IMPORTER_NAMES[importer]} could not tell who they are: ${unidentified.join("; ")}.`,
    advice,
  ];
  // Blackboard wants every value in quotes.
  const bytes = csvBytes(rows.length, (row) => rows[row], { quoteAll: importer === "blackboard" });
  return { bytes, note: sentences.filter(Boolean).join(" ") };
}

export const FEEDBACK_WARNING = "They show the right formulas, so hand them back after the last deadline.";

/** A workbook for each student who has a mark. */
export function feedbackFiles(marking: ClassResults): PlannedFile[] {
  const results = settled(marking);
  if (results.length === 0) throw new UserError("not-found", "No student has a mark to give feedback on.");
  const students = [...new Set([...marking.key.roster.values(), ...results.map(({ student }) => student)])];
  return results.map(({ student, marks }) => {
    const name = student?.name ?? "";
    // The number is the one on the student's exercise.
    const fileName = numberedFileName("feedback", name, students.indexOf(student), marking.key.roster.size);
    return plannedFile(fileName, () => [feedbackPlan(name, marks, marking.key.design)]);
  });
}
