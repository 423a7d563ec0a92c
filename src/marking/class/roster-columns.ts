// Finds a class list's header, and which of its columns hold the names and each detail.
import { type HeaderKind, headerKind, isTitle } from "./roster-headers";
import { type StudentDetail, wordsInName } from "./student";

export type RosterRows = readonly (readonly string[])[];

export type RosterColumns = Partial<Record<StudentDetail | "role", number>> & {
  /** Those of `names` that hold the family name, if the headers say. */
  family: number[];
  /** In the order in which they are joined. */
  names: number[];
};

const HEADER_SEARCH_ROWS = 20;
const OTHER_PEOPLE =
  /tut[eo]|teach|instruct|lectur|advis|supervis|mentor|staff|parent|guardian|enseign|profes|do[cz]ent/i;

export const isEmail = (text: string): boolean => /^[^\s@<>]+@[^\s@<>]+\.[^\s@<>]+$/.test(text);
const isNumeric = (text: string): boolean => /^[\d.]+$/.test(text);
const isCode = (text: string): boolean => /\d/.test(text) && !/[\s@]/.test(text);
const isWords = (text: string): boolean => /\p{L}/u.test(text) && !isEmail(text) && !isCode(text);

export const filled = (cells: readonly string[]): string[] => cells.filter(Boolean);
const columnOf = (rows: RosterRows, column: number): string[] => filled(rows.map((cells) => cells[column]));

function mostly(values: readonly string[], test: (value: string) => boolean): boolean {
  return values.filter(test).length > values.length / 2;
}

function countsRows(values: readonly string[]): boolean {
  return values.every((value, index) => value.replace(/\.$/, "") === String(index + 1));
}

/** How many of the row's cells are known headers. */
function headerScore(rows: RosterRows, index: number): number {
  const cells = rows[index];
  // A word that runs down its column, such as the role "Student", is a value.
  const others = rows.filter((other) => other.some((cell, column) => cell !== cells[column]));
  const known = cells.filter((cell, column) => headerKind(cell) && !others.some((other) => other[column] === cell));
  if (known.length === 0 || cells.some(isEmail)) return 0;
  if (known.length > 1) return known.length;
  // One known word could be a student's name, as "Ho" and "Nama" are, unless only titles come before it.
  const isTitleRow = (above: readonly string[]): boolean =>
    filled(above).length < filled(cells).length || isTitle(filled(above)[0]) || /name|^students?$/i.test(known[0]);
  const isFirst = rows.slice(0, index).every(isTitleRow);
  const isShort = /^[a-z]{1,3}$/.test(wordsInName(known[0]).join("")) && !/^(id|no|nom|#)\.?$/i.test(known[0]);
  return isFirst && !isShort && !isNumeric(cells[0]) ? 1 : 0;
}

/**
 * Whether a row looks like a header in an unknown language: it has words where the rows below have numbers or emails.
 */
function standsOut(cells: readonly string[], below: RosterRows): boolean {
  const isData = (text: string): boolean => isEmail(text) || isCode(text);
  const overData = (column: number): boolean => below.length > 0 && below.every((other) => isData(other[column]));
  return !cells.some(isData) && cells.some((cell, column) => cell && overData(column));
}

/** Where the students start. `hasHeader`, from the user, overrides the detection of a header. */
export function findStart(rows: RosterRows, hasHeader?: boolean): { start: number; header?: readonly string[] } {
  if (hasHeader === false) return { start: 0 };
  const scores = rows.slice(0, HEADER_SEARCH_ROWS).map((_, index) => headerScore(rows, index));
  const best = Math.max(0, ...scores);
  if (best > 0) return { start: scores.indexOf(best) + 1, header: rows[scores.indexOf(best)] };
  const isLoneTitle = (cells: readonly string[]): boolean => filled(cells).length === 1 && isTitle(filled(cells)[0]);
  const first = Math.max(
    0,
    rows.findIndex((cells) => !isLoneTitle(cells)),
  );
  const isHeader = hasHeader ?? standsOut(rows[first], rows.slice(first + 1));
  return isHeader ? { start: first + 1, header: rows[first] } : { start: first };
}

/** With no header to go by: the first column of words, and the next too if the first has only one word a row. */
function guessedNames(rows: RosterRows, free: readonly number[]): number[] {
  const [first, second] = free.filter((column) => mostly(columnOf(rows, column), isWords));
  if (first === undefined) return [];
  const isWhole = mostly(columnOf(rows, first), (name) => name.includes(" "));
  return !isWhole && second === first + 1 ? [first, second] : [first];
}

function nameColumns(rows: RosterRows, headed: (kind: HeaderKind) => number[]): number[] {
  const [given, family] = [headed("given").slice(0, 1), headed("family")];
  const whole = headed("fullName").slice(0, 1);
  const students = headed("student").filter((column) => mostly(columnOf(rows, column), isWords));
  const plain = [...headed("name"), ...students].slice(0, 1);
  if (given.length > 0 && family.length > 0) return [...given, ...headed("middle"), ...family];
  if (whole.length > 0) return whole;
  // Beside "Vorname", "Name" is the family name; beside "Apellidos", "Nombre" is the given one.
  const [part] = [...given, ...family];
  const includesPart = (cells: readonly string[]): boolean => ` ${cells[plain[0]]} `.includes(` ${cells[part]} `);
  const isWhole = plain.length > 0 && rows.filter(includesPart).length > rows.length / 2;
  return isWhole ? plain : [...given, ...plain, ...family];
}

export function findColumns(rows: RosterRows, header: readonly string[] = []): RosterColumns {
  const all = [...(rows[0] ?? []).keys()].filter((column) => columnOf(rows, column).length > 0);
  const kinds = header.map(headerKind);
  const headed = (kind: HeaderKind): number[] => all.filter((column) => kinds[column] === kind);
  const holding = (test: (value: string) => boolean) => (column: number) => mostly(columnOf(rows, column), test);

  // Canvas leaves out its SIS columns for a teacher who may not see them.
  const isCanvas =
    header.some((cell) => /^SIS (User|Login) ID$/.test(cell)) ||
    (header.includes("Section") && rows.some(([first]) => first === "Points Possible"));
  const canvasId = isCanvas ? all.find((column) => header[column] === "ID") : undefined;
  // Moodle's grading worksheet starts each row with "Participant 123", in the user's language.
  const isParticipant = (value: string): boolean => /^(particip|teilnehmer|partecip|deelnemer)\D*\d+$/i.test(value);
  const moodleId = all.length > 1 && holding(isParticipant)(0) ? 0 : undefined;
  const free = all.filter((column) => !kinds[column] && column !== moodleId);
  // Under known headers, an unknown one such as "Tutor email" or "Phone" is not the student's.
  const unheaded = kinds.some(Boolean) ? free.filter((column) => !header[column]) : free;
  const isOwn = (column: number): boolean =>
    !OTHER_PEOPLE.test(header[column] ?? "") && new Set(columnOf(rows, column)).size === columnOf(rows, column).length;
  const [email] = [
    ...headed("email"),
    ...[...headed("username"), ...unheaded, ...free.filter(isOwn)].filter(holding(isEmail)),
  ];
  const numbers = [...headed("number"), ...headed("student"), ...unheaded].filter(holding(isCode));
  const ids = [...headed("id"), ...numbers.filter((column) => !countsRows(columnOf(rows, column)))];

  const named = nameColumns(rows, headed);
  // An unquoted "Example, Ana" under the one header "Name" has spilled into the next column.
  const spilled = unheaded.filter((column) => column === named[0] + 1 && filled(header).length === 1);
  const notOthers = free.filter(
    (column) => !/course|module|program/i.test(header[column] ?? "") && !OTHER_PEOPLE.test(header[column] ?? ""),
  );
  // "Name" beside "Vorname" is a family name, and a "tussenvoegsel" such as "van der" is a part of one.
  const isFamily = (column: number): boolean =>
    kinds[column] === "family" ||
    /^tussenvoegsel/i.test(header[column]) ||
    (kinds[column] === "name" && kinds[named[0]] === "given");
  return {
    family: named.length > 1 ? named.filter(isFamily) : [],
    names: named.length > 0 ? [...named, ...spilled.filter(holding(isWords))] : guessedNames(rows, notOthers),
    id: ids.find((column) => column !== canvasId && column !== moodleId) ?? canvasId,
    email,
    username: headed("username")[0],
    section: headed("section")[0],
    role: headed("role")[0],
    canvasId,
    moodleId,
  };
}
