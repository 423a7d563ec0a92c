// How Canvas, Moodle and Blackboard name the files in their downloads of submissions.
import type { Student } from "./student";

export type Platform = "canvas" | "moodle" | "blackboard";

/** Moodle has two: an assignment's grading worksheet, and the grade book's own import. */
export const IMPORTERS = ["canvas", "moodle", "moodleGrades", "blackboard"] as const;
export type Importer = (typeof IMPORTERS)[number];

export const IMPORTER_NAMES: Record<Importer, string> = {
  canvas: "Canvas",
  moodle: "Moodle",
  moodleGrades: "Moodle's grade import",
  blackboard: "Blackboard",
};

export const DEFAULT_ASSIGNMENT = "Backpropagation exercise";

/** What a platform put before the name of a student's file. The student can't change it. */
export interface Stamp {
  platform: Platform;
  /** As it is in the file's name. */
  prefix: string;
  /** The same for all of one student's files. */
  account: string;
  /** The name is empty under anonymous marking, and in Blackboard. */
  sender: Student;
  late?: boolean;
  /** Later attempts sort after earlier ones. */
  attempt?: string;
  /** "2026-03-01 10:00:00" */
  submitted?: string;
  /** It is from a Moodle group, whose members it does not name. */
  isGroup?: boolean;
}

/** "Ana Example_1234_assignsubmission_file_", as a folder or before the file's name. */
function moodleStamp(name: string): Stamp | undefined {
  const [prefix, fullName, moodleId] = /^(.*?)_(\d+)_assignsubmission_[a-z]+_?/.exec(name) ?? [];
  if (!prefix) return undefined;
  const isAnonymous = /^(participante?|partecipante|deelnemer|teilnehmer.{0,3})$/i.test(fullName);
  const sender = { name: isAnonymous ? "" : fullName.replaceAll("_", " "), moodleId };
  return { platform: "moodle", prefix: prefix.replace(/_?$/, "_"), account: moodleId, sender };
}

const GROUP_WORD =
  /\b(teams?|groups?|grp|groupe|gruppe|grupo|gruppo|groep|grupp|grupa|equipo|equipe|pair|squad)(?!\p{L})/iu;

/** Whether a name in Moodle's download is more like a group's, "Team 7" or "B2", than a person's. */
export function isGroupName(name: string): boolean {
  return GROUP_WORD.test(name) || /(?<!\d)\d\d?$|[&+]|группа|组|班|グループ/i.test(name);
}

/**
 * Whether these could as well be groups' names, with no word that says so. Moodle requires two names of a person, so
 * "Backproppers" is nobody's. A few people's names end in s, but most teams' do, as in "Red Pandas".
 */
export function mayBeGroupNames(names: readonly string[]): boolean {
  const isNobodys = (name: string): boolean => /^[\p{sc=Latin}\d]+$|^the |[!?#]/iu.test(name);
  const plurals = names.filter((name) => /[^s]s$/.test(name));
  return names.some(isNobodys) || plurals.length >= names.length / 2;
}

/** "Week 3_aexample_attempt_2026-03-01-10-00-00_". The word "attempt" is in the teacher's language. */
function blackboardStamp(name: string): Stamp | undefined {
  const words = "attempt|poging|tentative|intento|tentativa|tentativo|versuch|försök";
  const pattern = new RegExp(`^(.+?_.+?)_(?:${words})_(\\d{4}-\\d\\d-\\d\\d)-(\\d\\d-\\d\\d-\\d\\d)`, "i");
  const [prefix, account, date, time] = pattern.exec(name) ?? [];
  if (!prefix) return undefined;
  const submitted = `${date} ${time.replaceAll("-", ":")}`;
  const sender = { name: "", username: account.slice(account.lastIndexOf("_") + 1) };
  return { platform: "blackboard", prefix: `${prefix}_`, account, sender, attempt: submitted, submitted };
}

/** "exampleana_LATE_11_5501_": the name, a late mark, the student's number, then the file's or "text". */
function canvasStamp(name: string): Stamp | undefined {
  const pattern =
    /^(?:(?!LATE_|anon_)([^\s\p{Lu}.]+?)_)?(LATE_|late_)?(\d+|anon_[a-zA-Z\d]{5})_(?:(\d+)_|(?=text|link))/u;
  const [prefix, squashed = "", late, account, attachment = ""] = pattern.exec(name) ?? [];
  const isAnonymous = account?.startsWith("anon");
  if (!prefix || (!squashed && !isAnonymous)) return undefined;
  const sender = isAnonymous ? { name: "" } : { name: squashed, canvasId: account };
  return { platform: "canvas", prefix, account, sender, late: !!late, attempt: attachment.padStart(20, "0") };
}

/** The outermost first. */
export function stampsIn(path: readonly string[]): Stamp[] {
  return path.flatMap((name) => moodleStamp(name) ?? blackboardStamp(name) ?? canvasStamp(name) ?? []);
}

/** Blackboard puts a receipt beside each attempt, which starts "Name: Ana Example (aexample)". */
export function senderInReceipt(text: string): Student | undefined {
  const [, name, username] = /^[^:\n]{1,20}: *(.+?) \((\S+)\)\s*$/.exec(text.split("\n", 1)[0].slice(0, 500)) ?? [];
  return name ? { name, username } : undefined;
}

export function isReceipt(fileName: string): boolean {
  return /_\d{4}(-\d\d){5}\.txt$/.test(fileName);
}
