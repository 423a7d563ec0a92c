/** What is known of a student. All of it is text, so that an ID keeps its leading zeros. */
export interface Student {
  /** Empty in a set that was made with no class list. */
  name: string;
  /** The part of `name` that the class list gave as the family name. */
  familyName?: string;
  /** The institution's own. */
  id?: string;
  email?: string;
  username?: string;
  section?: string;
  /** Canvas gives a mark to whoever has this number, so no other ID may stand in for it. */
  canvasId?: string;
  /** The participant's number, which Moodle draws anew for each assignment. */
  moodleId?: string;
}

export type StudentDetail = Exclude<keyof Student, "name" | "familyName">;

/** Each detail's header, in the key and in the marks. */
export const DETAIL_HEADERS: Record<StudentDetail, string> = {
  id: "id",
  email: "email",
  username: "username",
  section: "section",
  canvasId: "canvas id",
  moodleId: "moodle id",
};

export const DETAILS = Object.keys(DETAIL_HEADERS) as StudentDetail[];

/** The details that at least one of the students has. */
export function detailsOf(students: readonly (Student | undefined)[]): StudentDetail[] {
  return DETAILS.filter((detail) => students.some((student) => student?.[detail]));
}

/** A text's words, without case, punctuation or Latin accents, which file systems and platforms drop. */
export function wordsInName(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "");
  return plain.toLowerCase().match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
}

/** Splits a name as its class list did. A whole name is split at its comma, at "van" and the like, or at its last word. */
export function givenAndFamily({ name, familyName }: Student): [given: string, family: string] {
  if (familyName && name.endsWith(familyName)) return [name.slice(0, -familyName.length).trim(), familyName];
  if (familyName && name.startsWith(familyName))
    return [name.slice(familyName.length).replace(/^[, ]+/, ""), familyName];
  const [, family, given] = /^([^,]+),\s*(.+)$/.exec(name) ?? [];
  if (given) return [given, family];
  const particle = name.search(/ \p{Ll}+ .*\p{Lu}/u);
  const space = particle >= 0 ? particle : name.lastIndexOf(" ");
  return [name.slice(0, Math.max(space, 0)), name.slice(space + 1)];
}

/** An ID without the "#" that Brightspace puts before it, or the ".0" that it gains in a column of decimals. */
export function cleanId(text: string): string {
  return text.replace(/^#/, "").replace(/^(\d+)[.,]0{1,2}$/, "$1");
}

/** Part of a file's name, with only what every file system allows. Its 50 characters take at most 200 bytes. */
export function fileNamePart(text: string): string {
  return [...text.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, 50).join("").replace(/^-|-$/g, "");
}

/** Numbered, so that two students of one name differ. */
export function numberedFileName(stem: string, student: string, index: number, count: number): string {
  const number = String(index + 1).padStart(String(count).length, "0");
  const name = fileNamePart(student);
  return `${stem}-${number}${name && `-${name}`}.xlsx`;
}
