import { counted } from "../../data/text";
import type { Constant } from "../../sheets/plan";
import type { Key } from "./key";
import type { Marks } from "./mark";

/** A file that could not be marked has a `problem` in place of marks. */
export type Submission = { file: string } & ({ marks: Marks; problem?: never } | { marks?: never; problem: string });

/** A header, then one row for each file. */
export function marksTable(submissions: readonly Submission[], key: Key): Constant[][] {
  const { blanks } = key.design.exercise;
  const filesOf = new Map<string, string[]>();
  for (const { file, marks } of submissions) {
    if (marks && !filesOf.get(marks.variant)?.push(file)) filesOf.set(marks.variant, [file]);
  }
  const rows = submissions.map(({ file, marks, problem }): Constant[] => {
    if (!marks)
      return [file, null, null, "unreadable", null, blanks.length, null, null, problem, ...blanks.map(() => null)];
    const outcomes = blanks.map((name) => marks.outcomes.get(name) ?? "blank");
    const score = outcomes.filter((outcome) => outcome === "right" || outcome === "follow-through").length;
    const twin = filesOf.get(marks.variant)?.find((other) => other !== file);
    const notes = [...marks.notes, ...(twin ? [`The same variant as ${twin}.`] : [])].join(" ");
    const percent = Math.round((1000 * score) / blanks.length) / 10;
    return [
      file,
      marks.student || null,
      marks.variant,
      "marked",
      score,
      blanks.length,
      percent,
      marks.mistakes.join("; ") || null,
      notes || null,
      ...outcomes,
    ];
  });
  return [
    ["file", "student", "variant", "status", "score", "out of", "percent", "mistakes", "notes", ...blanks],
    ...rows,
  ];
}

export function marksSummary([header, ...rows]: Constant[][]): string {
  const unreadable = rows.filter((row) => row[header.indexOf("status")] === "unreadable").length;
  const rest = unreadable > 0 ? `, and could not read ${unreadable}: the notes say why` : "";
  return `Marked ${counted(rows.length - unreadable, "file")}${rest}.`;
}
