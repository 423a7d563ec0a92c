// Marks in the form that each platform's grade book imports.
import { UserError } from "../../core/errors";
import type { Constant } from "../../core/sheet/plan";
import type { Marks } from "../mark";
import { DEFAULT_ASSIGNMENT, type Platform, PLATFORM_NAMES } from "./platform-names";
import { type ClassResults, detailedStudent, scoreOf, settled } from "./results";
import { givenAndFamily, type Student } from "./student";

export interface GradebookOptions {
  /** The header of the grade book's column. */
  assignment?: string;
  /** What full marks are worth there. By default, one point for each step. */
  points?: number;
}

export interface Gradebook {
  /** With the header. */
  rows: Constant[][];
  students: number;
  /** Students with a mark whom the platform could not recognise. */
  unidentified: string[];
}

interface Grade {
  student: Student;
  grade: number;
  marks: Marks;
}

interface Format {
  /** What the platform finds a student by. */
  needs: string;
  identifies(student: Student): unknown;
  rows(grades: readonly Grade[], options: Required<GradebookOptions>): (Constant | undefined)[][];
}

const FORMATS: Record<Platform, Format> = {
  // Canvas needs these headers in this order. It tries each ID in turn, then the name.
  canvas: {
    needs: "a name",
    identifies: ({ name }) => name,
    rows: (grades, { assignment, points }) => [
      ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment],
      ["Points Possible", null, null, null, null, points],
      ...grades.map(({ student: { name, canvasId, id, username, email, section }, grade }) => [
        name,
        canvasId,
        id === canvasId ? null : id,
        username ?? email,
        section,
        grade,
      ]),
    ],
  },
  // An assignment's grading worksheet needs Identifier, Grade and Last modified. The grade book's own import is told
  // which column to go by, so one file serves both.
  moodle: {
    needs: "a participant's number, an email, an ID or a username",
    identifies: ({ moodleId, email, id, username }) => moodleId ?? email ?? id ?? username,
    rows: (grades, { points }) => [
      [
        ...["Identifier", "Full name", "ID number", "Email address", "Username"],
        ...["Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments"],
      ],
      ...grades.map(({ student: { moodleId, name, id, email, username }, grade, marks }) => [
        ...[moodleId && `Participant ${moodleId}`, name, id, email, username],
        ...[grade, points, "-", marks.mistakes.join("; ")],
      ]),
    ],
  },
  blackboard: {
    needs: "a username",
    identifies: ({ username }) => username,
    rows: (grades, { assignment }) => [
      ["Last Name", "First Name", "Username", "Student ID", assignment],
      ...grades.map(({ student: { name, username, id }, grade }) => [
        ...givenAndFamily(name).reverse(),
        username,
        id,
        grade,
      ]),
    ],
  },
};

/** A student with no settled mark gets no row, since an empty grade would erase one that is there already. */
export function gradebookOf(marking: ClassResults, platform: Platform, options: GradebookOptions = {}): Gradebook {
  const outOf = marking.key.design.exercise.blanks.length;
  const { assignment, points = outOf } = options;
  if (!(points > 0))
    throw new UserError("invalid-option", "Full marks must be worth more than 0 points.", { field: "points" });
  const { needs, identifies, rows } = FORMATS[platform];
  const all = settled(marking).map((result): Grade => {
    const grade = Math.round((100 * points * scoreOf(result.marks)) / outOf) / 100;
    return { student: detailedStudent(result) ?? { name: "" }, grade, marks: result.marks };
  });
  if (all.length === 0)
    throw new UserError("invalid-submission", `No student has a mark to send to ${PLATFORM_NAMES[platform]}.`);
  // A name that two students share identifies neither.
  const names = [...marking.key.roster.values()].map(({ name }) => name);
  const isAmbiguous = ({ name, ...details }: Student): boolean =>
    names.indexOf(name) !== names.lastIndexOf(name) && Object.keys(details).every((detail) => detail === "section");
  const isIdentified = ({ student }: Grade): boolean => !!identifies(student) && !isAmbiguous(student);
  const grades = all.filter(isIdentified);
  if (grades.length === 0) {
    throw new UserError(
      "invalid-submission",
      `${PLATFORM_NAMES[platform]} needs ${needs} for each student, and none is known. Mark the zip as ` +
        `${PLATFORM_NAMES[platform]} gave it, or add them to the key's Class list sheet.`,
    );
  }
  const table = rows(grades, { assignment: assignment?.trim() || DEFAULT_ASSIGNMENT, points });
  return {
    rows: table.map((row) => row.map((cell) => cell ?? null)),
    students: grades.length,
    unidentified: all.filter((one) => !isIdentified(one)).map(({ student, marks }) => student.name || marks.variant),
  };
}
