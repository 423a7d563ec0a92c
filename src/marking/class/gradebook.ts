// Marks in the form that each platform's grade book imports.
import { UserError } from "../../core/errors";
import type { Constant } from "../../core/sheet/plan";
import { quoted } from "../../core/wording";
import { keyOf } from "../../data/parse/labels";
import { columnFor, parseHeader } from "./grade-columns";
import { DEFAULT_ASSIGNMENT, type Importer, IMPORTER_NAMES } from "./platform-names";
import { type ClassResults, detailedStudent, scoreOf, settled } from "./results";
import { givenAndFamily, type Student } from "./student";

export interface GradebookOptions {
  /** The title of the grade book's column. */
  assignment?: string;
  /** What full marks are worth there. By default, the column's own points if they are known, or one for each step. */
  points?: number;
}

export interface Gradebook {
  /** With the header. */
  rows: Constant[][];
  students: number;
  /** Students with a mark whom the platform could not recognise. */
  unidentified: string[];
  /** How to import it, and what to look out for. */
  advice: string;
}

type Grade = Student & { grade: number };
type Identifier = (student: Student) => string | undefined;

interface Format {
  /** What the importer can find a student by, in words. */
  needs: string;
  /** The file goes by whichever of these finds the most students. */
  identifiers: Identifier[];
  write(
    grades: readonly Grade[],
    column: Required<GradebookOptions>,
  ): { rows: (Constant | undefined)[][]; advice: string };
}

const MOODLE_ACCOUNTS = [
  ["Email address", "email"],
  ["ID number", "id"],
  ["Username", "username"],
] as const;

/**
 * The columns by which Moodle's grade import can find every one of these students. On a blank it stops or, in older
 * versions, gives the mark to the student in the row above.
 */
function moodleAccounts(grades: readonly Grade[]): (typeof MOODLE_ACCOUNTS)[number][] {
  return MOODLE_ACCOUNTS.filter(
    ([, detail]) => new Set(grades.flatMap((grade) => grade[detail]?.toLowerCase() ?? [])).size === grades.length,
  );
}

const FORMATS: Record<Importer, Format> = {
  // Canvas needs these headers in this order. It tries each ID in turn, then the name.
  canvas: {
    needs: "a name",
    identifiers: [({ name, canvasId, id, username, email }) => name && (canvasId ?? id ?? username ?? email ?? name)],
    write: (grades, { assignment, points }) => ({
      rows: [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment],
        ["Points Possible", null, null, null, null, points],
        ...grades.map(({ name, canvasId, id, username, email, section, grade }) => [
          ...[name, canvasId, id === canvasId ? null : id, username ?? email, section, grade],
        ]),
      ],
      advice: `In Grades, choose Import. Canvas finds ${quoted(assignment)} by its title, or offers to make it.`,
    }),
  },
  // Moodle skips a grade that was changed after the row's date, so with no date it skips everyone who has one. There is
  // no "Feedback comments" column, as it would replace the teacher's own.
  moodle: {
    needs: "a participant's number",
    identifiers: [({ moodleId }) => moodleId],
    write(grades, { points }) {
      const accounts = moodleAccounts(grades);
      const now = new Date().toISOString().replace(/\.\d+Z$/, "+00:00");
      return {
        rows: [
          [
            "Identifier",
            "Full name",
            ...accounts.map(([header]) => header),
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
          ],
          ...grades.map((one) => [
            ...[`Participant ${one.moodleId}`, one.name, ...accounts.map(([, detail]) => one[detail])],
            ...[one.grade, points, now],
          ]),
        ],
        advice: `In the assignment, choose Upload grading worksheet. It replaces grades given before now, and is out of ${points}.`,
      };
    },
  },
  moodleGrades: {
    needs: "an email, an ID or a username",
    identifiers: MOODLE_ACCOUNTS.map(
      ([, detail]): Identifier =>
        (student) =>
          student[detail],
    ),
    write(grades, { points }) {
      const accounts = moodleAccounts(grades);
      return {
        rows: [
          ["Full name", ...accounts.map(([header]) => header), "Grade", "Maximum Grade"],
          ...grades.map((one) => [one.name, ...accounts.map(([, detail]) => one[detail]), one.grade, points]),
        ],
        advice: `In Grades, choose Import, and identify users by ${accounts[0][0]}. It is out of ${points}.`,
      };
    },
  },
  blackboard: {
    needs: "a username",
    identifiers: [({ username }) => username],
    write: (grades, { assignment, points }) => ({
      rows: [
        ["Last Name", "First Name", "Username", "Student ID", assignment],
        ...grades.map((one) => [...givenAndFamily(one).reverse(), one.username, one.id, one.grade]),
      ],
      advice: parseHeader(assignment)
        ? `Upload it in the Grade Center. It fills the column ${quoted(assignment)}, out of ${points}.`
        : `Blackboard will add ${quoted(assignment)} as a text column worth 0 points, which totals ignore. Edit that column to ` +
          `be a score out of ${points}, or give the assignment as a column's whole header from a Grade Center download.`,
    }),
  },
};

/** Blackboard's own header and points, where the class list has the assignment's column. */
function blackboardColumn({ key, results }: ClassResults, given: string | undefined): GradebookOptions {
  // Blackboard starts each file's name with the assignment's title.
  const stamp = results.find((result) => result.stamp?.platform === "blackboard")?.stamp;
  const title = given ?? stamp?.account.slice(0, -`_${stamp.sender.username}`.length);
  const assignment = columnFor(key.gradeColumns, title)?.header ?? given;
  return { assignment, points: parseHeader(assignment ?? "")?.points };
}

/** The students whom `identifier` tells apart from all their classmates. */
function identifiedBy(identifier: Identifier, grades: readonly Grade[], classmates: readonly Student[]): Grade[] {
  const keyFor = (student: Student): string => keyOf(identifier(student) ?? "");
  const shared = new Set<string>();
  for (const students of [grades, classmates]) {
    const seen = new Set<string>();
    for (const key of students.map(keyFor)) (seen.has(key) ? shared : seen).add(key);
  }
  return grades.filter((grade) => keyFor(grade) && !shared.has(keyFor(grade)));
}

/** A student with no settled mark gets no row, since an empty grade would erase one that is there already. */
export function gradebookOf(marking: ClassResults, importer: Importer, options: GradebookOptions = {}): Gradebook {
  const outOf = marking.key.design.exercise.blanks.length;
  const title = options.assignment?.trim() || undefined;
  const column = importer === "blackboard" ? blackboardColumn(marking, title) : { assignment: title };
  const { assignment = DEFAULT_ASSIGNMENT } = column;
  const points = options.points ?? column.points ?? outOf;
  if (!(points > 0))
    throw new UserError("invalid-option", "Full marks must be worth more than 0 points.", { field: "points" });
  const results = settled(marking);
  const all = results.map((result): Grade => {
    const grade = Math.round((100 * points * scoreOf(result.marks)) / outOf) / 100;
    return { name: "", ...detailedStudent(result), grade };
  });
  const name = IMPORTER_NAMES[importer];
  if (all.length === 0) throw new UserError("invalid-submission", `No student has a mark to send to ${name}.`);

  // With no participants' numbers, the grade import is the only way into Moodle.
  const usable = importer === "moodle" && !all.some(({ moodleId }) => moodleId) ? "moodleGrades" : importer;
  const { needs, identifiers, write } = FORMATS[usable];
  const [grades] = identifiers
    .map((identifier) => identifiedBy(identifier, all, [...marking.key.roster.values()]))
    .sort((a, b) => b.length - a.length);
  if (grades.length === 0) {
    const isMoodleZip = results.some(({ stamp }) => stamp?.platform === "moodle");
    const doubt =
      isMoodleZip && importer === "moodle" ? " The folders' numbers may be groups', so they are not used." : "";
    const orZip = importer === "moodleGrades" ? "" : `, or mark the zip of students' own files as ${name} gave it`;
    throw new UserError(
      "invalid-submission",
      `${name} needs ${needs} for each student, and none is known. Add them to the key's Class list sheet${orZip}.${doubt}`,
    );
  }
  const { rows, advice } = write(grades, { assignment, points });
  const isUnlisted = usable === "moodle" && ![...marking.key.roster.values()].some((student) => student.name);
  const caution =
    " With no class list, check in Moodle's preview that these are students: a group's number looks the same.";
  return {
    rows: rows.map((row) => row.map((cell) => cell ?? null)),
    students: grades.length,
    unidentified: all.flatMap((one, index) => (grades.includes(one) ? [] : one.name || results[index].marks.variant)),
    advice: isUnlisted ? advice + caution : advice,
  };
}
