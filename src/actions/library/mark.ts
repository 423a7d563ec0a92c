import type { Constant } from "../../core/sheet/plan";
import type { GradebookOptions } from "../../marking/class/gradebook";
import { marksTable } from "../../marking/class/marks-table";
import type { Importer } from "../../marking/class/platform-names";
import type { ClassSummary } from "../../marking/class/summary";
import { classSummary, feedbackFiles, gradebookFile, marksFile } from "../class-results";
import { markFiles } from "../marking";
import type { PlannedFile } from "../planned-file";
import { type FileInput, inputFile, type Listeners } from "./input";

export interface MarkOptions extends Pick<Listeners, "onProgress"> {
  /** The key that came with the class set. */
  key: FileInput;
}

export interface MarkResult {
  summary: ClassSummary;
  /** A header, then a row for each file and for each student who handed in nothing. */
  rows: Constant[][];
  /** The rows as a file. An .xlsx has the summary too. */
  file(format: "csv" | "xlsx"): Promise<Uint8Array>;
  /** A .csv for a platform to import. `note` says who is in it, and who is not. */
  gradebook(importer: Importer, options?: GradebookOptions): { bytes: Uint8Array; note: string };
  /** A workbook for each student who has a mark. They show the right formulas. */
  feedback(): PlannedFile[];
}

export async function mark(files: readonly FileInput[], { key, onProgress }: MarkOptions): Promise<MarkResult> {
  const marking = await markFiles(
    files.map((file, index) => inputFile(file, `file ${index + 1}`)),
    inputFile(key, "the key"),
    (count) => onProgress?.(`File ${count}`),
  );
  return {
    summary: classSummary(marking),
    rows: marksTable(marking),
    file: (format) => marksFile(marking, format),
    gradebook: (importer, options = {}) => gradebookFile(marking, importer, options),
    feedback: () => feedbackFiles(marking),
  };
}
