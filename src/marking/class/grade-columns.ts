// Blackboard's columns of grades. An upload fills one only if it has the whole header, with the column's number.
import { UserError } from "../../core/errors";
import { quoted } from "../../core/wording";
import { wordsInName } from "./student";

export interface GradeColumn {
  /** "Week 3 [Total Pts: 10 Score] |1281892" */
  header: string;
  hasGrades: boolean;
}

/** Points are undefined for a calculated column, whose header says "up to 100". */
export function parseHeader(header: string): { title: string; points?: number } | undefined {
  const [, title, inBrackets = ""] = /^(.+?) *(?:\[([^[]*)\])? *\|\d+$/.exec(header) ?? [];
  const [, digits] = /: *(\d[\d.,]*)/.exec(inBrackets) ?? [];
  const points = digits ? Number(digits.replace(/,(?=\d{3}\b)/g, "").replace(",", ".")) : undefined;
  return title ? { title, points } : undefined;
}

/** The columns of a class list that can be given grades. */
export function gradeColumnsIn(headers: readonly string[], rows: readonly (readonly string[])[]): GradeColumn[] {
  return headers.flatMap((header, column) =>
    parseHeader(header)?.points ? { header, hasGrades: rows.some((cells) => /^[\d.,]+%?$/.test(cells[column])) } : [],
  );
}

/** The column with this title. With no title, the only one that is still empty: no other's grades can be overwritten. */
export function columnFor(columns: readonly GradeColumn[], title?: string): GradeColumn | undefined {
  const words = (text = ""): string => wordsInName(text).join(" ");
  const matches = columns.filter(({ header, hasGrades }) =>
    title === undefined ? !hasGrades : words(parseHeader(header)?.title) === words(title),
  );
  if (matches.length < 2 || title === undefined) return matches.length === 1 ? matches[0] : undefined;
  const headers = matches.map(({ header }) => quoted(header)).join(" or ");
  throw new UserError("invalid-option", `Several columns are called ${quoted(title)}. Give ${headers}.`, {
    field: "assignment",
  });
}
