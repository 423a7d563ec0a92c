// A class list's cells, as students.
import { type CellGrid, columnLetters } from "../../core/cells";
import { UserError } from "../../core/errors";
import { counted, quoted } from "../../core/wording";
import { valuesOf } from "../../data/detect/grid-values";
import { keyOf, labelOf } from "../../data/parse/labels";
import { MAX_VARIANTS } from "../../lesson/exercise/variant";
import { type GradeColumn, gradeColumnsIn } from "./grade-columns";
import { filled, findColumns, findStart, isEmail, type RosterColumns, type RosterRows } from "./roster-columns";
import { headerKind } from "./roster-headers";
import { cleanId, DETAILS, givenAndFamily, type Student } from "./student";

/** The user's overrides, for a list that was misread. */
export interface RosterOptions {
  hasHeader?: boolean;
  /** The columns that make up a name, by header or by number from 1. */
  nameColumns?: string[];
}

export interface Roster {
  students: Student[];
  /** Every column's header, or its letter where it has none. */
  columns: string[];
  /** Those that the names were taken from. */
  nameColumns: string[];
  /** Whether its header is that of a class list, in a language that is known here. */
  hasKnownHeader: boolean;
  /** Each row that is not a student, and why. */
  leftOut: string[];
  gradeColumns: GradeColumn[];
}

/** Room for a full set whose students are listed several times, beside a year's grades. */
const MAX_CELLS = 2_000_000;
const NOT_A_STUDENT =
  /^((max(imum)? )?points( possible)?|(due )?date|(grand |sub)?total\b.*|(class |overall )?average|\d+ students|count\b.*\d.*)$/i;
/** The accounts with which a teacher sees a course as a student does, in Canvas and in Blackboard. */
const PREVIEW_ACCOUNT = /^student, test$|_previewuser\b/i;
const STAFF =
  /teach|instruct|lectur|tutor|^ta$|assistant|observer|designer|grader|enseignant|profes|dozent|docent|trainer/i;

function columnIndex(wanted: string, columns: readonly string[], source: string): number {
  const named = columns.findIndex((header) => keyOf(header) === keyOf(wanted));
  const index = named >= 0 ? named : Number(wanted) - 1;
  if (index in columns) return index;
  throw new UserError(
    "invalid-roster",
    `${source} has no column ${quoted(wanted)}. It has ${columns.map(quoted).join(", ")}.`,
    { column: wanted },
  );
}

function studentIn(cells: readonly string[], columns: RosterColumns): Student {
  const parts = filled(columns.names.map((column) => cells[column]));
  // Chinese, Japanese and Korean names put the family name first.
  if (parts.every((part) => /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+$/u.test(part))) parts.reverse();
  // A list pasted from a document or an email may have "1. Ana Example <ana@example.edu>".
  const [, number, name = "", address] =
    /^(?:\d+[.)] +|\d\d? +(?=\p{L})|(\d{3,}) +)?(.*?)(?: *<(\S+@\S+)>)?$/u.exec(parts.join(" ")) ?? [];
  const student: Student = { name, ...(number && { id: number }), ...(address && { email: address }) };
  for (const detail of DETAILS) {
    const value = cells[columns[detail] ?? -1];
    if (value && value !== "-") student[detail] = detail === "moodleId" ? value.replace(/^\D+/, "") : cleanId(value);
  }
  const familyName = filled(columns.family.map((column) => cells[column])).join(" ");
  if (familyName && familyName !== givenAndFamily(student)[1]) student.familyName = familyName;
  if (student.email && !isEmail(student.email)) delete student.email;
  return { ...student, name: name || student.id || student.username || student.email || filled(cells).join(" ") };
}

function whyNotAStudent(cells: readonly string[], student: Student, columns: RosterColumns): string | undefined {
  const { id, email, username, canvasId } = student;
  const identifying = [...columns.names, columns.id, columns.email, columns.username].filter((at) => at !== undefined);
  if (identifying.length > 0 && identifying.every((column) => !cells[column])) return "it names nobody";
  // A form may number more rows than it fills.
  if (columns.names.length > 0 && /^\d{1,3}$/.test(filled(cells).join(" "))) return "it names nobody";
  if (!email && NOT_A_STUDENT.test(filled(cells)[0])) return "it is not a student";
  const { name } = student;
  if (PREVIEW_ACCOUNT.test(name) || PREVIEW_ACCOUNT.test(username ?? "") || (canvasId && /^test student$/i.test(name)))
    return "it is a teacher's preview account";
  const role = cells[columns.role ?? -1] ?? "";
  if (STAFF.test(role) && !/student/i.test(role)) return `its role is ${role}`;
  const isNote =
    filled(cells).length === 1 && !cells[columns.names[0]] && columns.names.length > 0 && /\s/.test(id ?? "");
  return isNote ? "it is not a student" : undefined;
}

/**
 * How many rows under the header describe the columns of grades, as Google Classroom's dates and points do in any
 * language: they have a label and figures, but no first name and no email, in a list whose other rows all have emails.
 */
function subheaderCount(body: RosterRows, { names, email = -1 }: RosterColumns): number {
  const describesColumns = (cells: readonly string[]): boolean =>
    filled(names.map((column) => cells[column])).length < names.length &&
    filled(cells.slice(0, email + 1)).length === 1 &&
    cells.slice(email + 1).some((cell) => /\d/.test(cell));
  const count = body.findIndex((cells) => !describesColumns(cells));
  return count > 1 && body.slice(count).every((cells) => cells[email]) ? count : 0;
}

/** The list without some students, each given by name, ID, email or username, or by place in the list, from 1. */
export function without(roster: Roster, unwanted: readonly (string | number)[]): Roster {
  const removed = unwanted.map((wanted) => {
    const matches = roster.students.filter(({ name, id, email, username }, index) =>
      [name, id, email, username, String(index + 1)].some((text) => text && keyOf(text) === keyOf(String(wanted))),
    );
    if (matches.length === 1) return matches[0];
    const problem = matches.length === 0 ? "nobody on the class list" : matches.map(({ name }) => name).join(" and ");
    throw new UserError("invalid-option", `${quoted(String(wanted))} fits ${problem}.`, { field: "leaveOut" });
  });
  return {
    ...roster,
    students: roster.students.filter((student) => !removed.includes(student)),
    leftOut: [...roster.leftOut, ...[...new Set(removed)].map(({ name }) => `${quoted(name)}: as you asked`)],
  };
}

export function readRoster(grid: CellGrid, options: RosterOptions = {}): Roster {
  const { source } = grid;
  if (grid.rows * grid.columns > MAX_CELLS || grid.rows > 10 * MAX_VARIANTS)
    throw new UserError(
      "over-limit",
      `${source} is too large for a class list, which has at most ${counted(MAX_VARIANTS, "student")}.`,
    );
  const rows = valuesOf(grid)
    .map((cells) => cells.map((cell) => labelOf(cell).replace(/\s+/g, " ")))
    .filter((cells) => cells.some((cell) => /[\p{L}\p{N}]/u.test(cell)));
  const noStudents = new UserError("invalid-roster", `${source} lists no students. Put one on each line.`);
  if (rows.length === 0) throw noStudents;

  const { start, header } = findStart(rows, options.hasHeader ?? grid.hasHeader);
  const body = rows.slice(start).filter((cells) => cells.some((cell, column) => cell !== header?.[column]));
  const labels = rows[0].map((_, column) => header?.[column] || `Column ${columnLetters(grid.origin.column + column)}`);
  const columns = findColumns(body, header);
  if (options.nameColumns) columns.names = options.nameColumns.map((wanted) => columnIndex(wanted, labels, source));
  columns.family = columns.family.filter((column) => columns.names.includes(column));

  const describe = (cells: readonly string[], why: string): string => `${quoted(filled(cells).join(", "))}: ${why}`;
  const leftOut = rows.slice(0, header ? start - 1 : start).map((cells) => describe(cells, "it is a title"));
  const students: Student[] = [];
  const seen = new Set<string>();
  const subheaders = subheaderCount(body, columns);
  leftOut.push(...body.slice(0, subheaders).map((cells) => describe(cells, "it is not a student")));
  for (const cells of body.slice(subheaders)) {
    const student = studentIn(cells, columns);
    // Two students may share a name, so only an ID, an email or a username shows that one is listed twice.
    const { name, id, email, username } = student;
    const identity = keyOf([name, id, email, username].join("\0"));
    const isRepeat = !!(id ?? email ?? username) && seen.has(identity);
    const why = whyNotAStudent(cells, student, columns) ?? (isRepeat ? "it is listed twice" : undefined);
    if (why) leftOut.push(describe(cells, why));
    else students.push(student);
    seen.add(identity);
  }
  if (students.length === 0) throw noStudents;
  const hasKnownHeader = columns.names.some((column) => headerKind(header?.[column] ?? ""));
  return {
    students,
    hasKnownHeader,
    columns: labels,
    nameColumns: columns.names.map((column) => labels[column]),
    leftOut,
    gradeColumns: gradeColumnsIn(header ?? [], body),
  };
}
