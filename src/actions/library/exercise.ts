import { UserError } from "../../core/errors";
import { quoted } from "../../core/wording";
import { rowsPerStep } from "../../lesson/design";
import { MAX_VARIANTS } from "../../lesson/exercise/variant";
import { ROWS_BY_HAND } from "../../lesson/exercise/whole-numbers";
import { designOf } from "../../lesson/lesson";
import { buildLesson } from "../../lesson/presets/build-lesson";
import { readRoster, without } from "../../marking/class/roster";
import { DEFAULT_SEED } from "../../network/spec";
import { classSet } from "../class-set";
import { isGuessable } from "../exercise";
import type { PlannedFile } from "../planned-file";
import { openRoster, type Roster, rosterTable } from "../roster";
import { gridOfRows, inputFile, isRows, type Note, type Notes, notesFor, type TableInput } from "./input";
import { type LessonOptions, lessonRequest } from "./lesson-options";

export interface ExerciseOptions extends LessonOptions {
  /** The number of students, where there is no class list. */
  count?: number;
  /** A class list, or a grade book's export. */
  roster?: TableInput;
  rosterSheet?: string;
  rosterHeader?: boolean;
  /** The columns that make up a name, by header or by number from 1. */
  nameColumns?: string[];
  /** Students to take off the list, by name, ID, email, username or place in the list. */
  leaveOut?: (string | number)[];
  /** The same seed makes the same set. The default is a secret one, saved in the key, or 1 for practice. */
  seed?: string | number;
  /** Draw the variants in small whole numbers, to be worked by hand. */
  wholeNumbers?: boolean;
  /** Give every student the network's own weights and rate. */
  keepNumbers?: boolean;
  /** The blocks to leave blank, or "forward" for the forward pass. By default every step. */
  blank?: string[];
  /** Lets the pane give hints and verdicts. */
  practice?: boolean;
  /** Accept typed answers this close. By default none are, or with `wholeNumbers` 0.001. */
  tolerance?: number;
}

export interface ExerciseResult {
  mode: "practice" | "assessed";
  /** Keep it from the students. */
  key: PlannedFile;
  /** One for each student. */
  files: PlannedFile[];
  /** The class list as it was read: a header, then the students. */
  roster?: string[][];
  /** A student who tries seeds in turn could make the key. */
  isSeedGuessable: boolean;
  notes: Note[];
}

async function rosterOf(input: TableInput, options: ExerciseOptions, notes: Notes): Promise<Roster> {
  const choices = { hasHeader: options.rosterHeader, nameColumns: options.nameColumns };
  if (isRows(input)) return readRoster(gridOfRows(input), choices);
  const sheet = options.rosterSheet ?? (options.data === undefined ? options.sheet : undefined);
  const file = inputFile(input, "the class list");
  const { sheets, likeliestSheet, read, codePageNote } = await openRoster(file, options.encoding);
  if (codePageNote) notes.add({ message: codePageNote, option: "encoding" });
  if ((sheet ?? likeliestSheet) === undefined && sheets.length > 1)
    throw new UserError(
      "invalid-option",
      `${file.name} has several sheets. Choose one with \`rosterSheet\`: ${sheets.map(quoted).join(", ")}.`,
      { file: file.name, field: "rosterSheet" },
    );
  return read(sheet, choices);
}

function assertStudentsGiven(options: ExerciseOptions): void {
  const { count, roster, rosterSheet, rosterHeader, nameColumns, leaveOut } = options;
  if ((roster === undefined) === (count === undefined))
    throw new UserError("invalid-option", "Say who the exercises are for, with `count` or `roster`.");
  if (count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= MAX_VARIANTS))
    throw new UserError("invalid-option", `\`count\` must be a whole number from 1 to ${MAX_VARIANTS}.`);
  if (roster === undefined && (rosterSheet ?? rosterHeader ?? nameColumns ?? leaveOut) !== undefined)
    throw new UserError("invalid-option", "`rosterSheet`, `rosterHeader`, `nameColumns` and `leaveOut` need `roster`.");
}

export async function exercise(options: ExerciseOptions): Promise<ExerciseResult> {
  assertStudentsGiven(options);
  const { count, blank, tolerance, practice, wholeNumbers, keepNumbers } = options;
  if (wholeNumbers && keepNumbers)
    throw new UserError("invalid-option", "`wholeNumbers` cannot be used with `keepNumbers`.");
  const notes = notesFor(options);
  const roster =
    options.roster === undefined
      ? undefined
      : without(await rosterOf(options.roster, options, notes), options.leaveOut ?? []);
  notes.add(...(roster?.leftOut ?? []).map((row) => ({ message: `Left out ${row}.` })));

  // Without `data`, `sheet` and `encoding` apply to the class list, so the lesson must not see them.
  const ownOptions = options.data === undefined ? { ...options, sheet: undefined, encoding: undefined } : options;
  const request = await lessonRequest(ownOptions, notes);
  const lesson = buildLesson(request);
  const numbers = wholeNumbers ? "whole" : keepNumbers ? "kept" : "decimals";
  if (numbers === "decimals" && options.spec && /"weights":/.test(JSON.stringify(request.recipe?.spec.layers)))
    notes.add({
      message: "Each variant has its own weights, in place of the spec's.",
      option: "keepNumbers",
      value: "",
    });
  if (wholeNumbers && rowsPerStep(designOf(lesson)) > ROWS_BY_HAND)
    notes.add({ message: `Each exercise has ${ROWS_BY_HAND} of the rows, so that it can be worked by hand.` });
  const mode = practice ? "practice" : "assessed";
  const seed = options.seed ?? (practice ? DEFAULT_SEED : undefined);
  const students = roster?.students ?? new Array<string>(count ?? 0).fill("");
  const [key, ...files] = await classSet(
    lesson,
    students,
    { mode, numbers, blanks: blank, tolerance, seed },
    roster?.gradeColumns,
  );

  const isSeedGuessable = !practice && isGuessable(seed?.toString());
  return { mode, key, files, roster: roster && rosterTable(roster), isSeedGuessable, notes: notes.all };
}
