// From marked files to the class's results: whose each mark is, which file counts, and who handed in nothing.
import { counted, quoted } from "../../core/wording";
import type { Key } from "../key";
import type { Marks } from "../mark";
import type { Stamp } from "./platform-names";
import { type Arrival, type Sender, sendersOf } from "./senders";
import type { Student } from "./student";

/** A file that could not be marked has a `problem` in place of marks. */
export interface Submission extends Omit<Arrival, "owner"> {
  file: string;
  marks?: Marks;
  problem?: string;
  /** The variants of the other exercises that the file has from this set. */
  otherVariants?: string[];
  /** Not a workbook, such as a PDF. It gets a row only if it is all that its sender handed in. */
  isAttachment?: boolean;
}

export type ResultStatus =
  | "marked"
  | "unreadable"
  /** It is another student's exercise, so it has no score. */
  | "flagged"
  /** Another file of its sender's counts. */
  | "superseded"
  /** The student handed in nothing. */
  | "missing";

export interface Result {
  status: ResultStatus;
  file?: string;
  student?: Student;
  variant?: string;
  marks?: Marks;
  stamp?: Stamp;
  /** What the lecturer must decide before this student has a mark. */
  flag?: string;
  notes: string[];
  /** Whether it is the one file of its student's that goes into the summary, the feedback and the grade book. */
  counts?: boolean;
}

export interface ClassResults {
  key: Key;
  /** One for each file, then one for each listed student who handed in nothing. */
  results: Result[];
}

export function scoreOf({ outcomes }: Marks): number {
  return [...outcomes.values()].filter((outcome) => outcome === "right" || outcome === "follow-through").length;
}

export function answeredIn({ outcomes }: Marks): number {
  return [...outcomes.values()].filter((outcome) => outcome !== "blank").length;
}

function grouped<Item, Group>(items: readonly Item[], groupOf: (item: Item) => Group): Map<Group, Item[]> {
  const groups = new Map<Group, Item[]>();
  for (const item of items) if (!groups.get(groupOf(item))?.push(item)) groups.set(groupOf(item), [item]);
  return groups;
}

function whose(variant: string, key: Key): string {
  const name = key.roster.get(variant)?.name;
  return name ? `the exercise set for ${name}` : `variant ${variant}`;
}

function resultOf(submission: Submission, sender: Sender | undefined, key: Key): Result {
  const { file, marks, problem = "", otherVariants = [] } = submission;
  const owner = marks && key.roster.get(marks.variant);
  const student = sender?.student ?? owner;
  const result = { file, student, stamp: sender?.stamp };
  if (!marks) return { ...result, status: "unreadable", notes: [problem] };

  const { variant, copiedFrom } = marks;
  const notes = [...marks.notes];
  if (owner?.name && student !== owner) {
    const how = sender?.stamp ? `${student?.name} handed in` : `The file named for ${student?.name} holds`;
    const isListed = [...key.roster.values()].includes(student as Student);
    if (!isListed) notes.push("The sender could not be picked out on the class list.");
    notes.push(`It would score ${scoreOf(marks)}.`);
    return { ...result, status: "flagged", variant, marks, notes, flag: `${how} ${whose(variant, key)}.` };
  }
  if (sender?.stamp?.isGroup) {
    notes.push(`It came from the group ${quoted(sender.stamp.sender.name)}, whose other members get no mark from it.`);
  } else if (sender?.isAssumed && sender.stamp) {
    const { name, username } = sender.stamp.sender;
    notes.push(`Its sender, ${quoted(name || username || sender.stamp.account)}, was not found on the class list.`);
  } else if (sender?.hasNamesake) {
    notes.push("Its sender's name fits several students, so it counts for the one whose exercise it is.");
  }
  const subject = student?.name ? `${student.name}'s file` : file;
  const flags = [
    ...(copiedFrom ? [`${subject} has values from ${whose(copiedFrom, key)}.`] : []),
    ...otherVariants.map((other) => `${subject} also holds ${whose(other, key)}.`),
  ];
  return { ...result, status: "marked", variant, marks, notes, flag: flags.join(" ") || undefined };
}

/**
 * Identifies a file's sender. A unique name is preferred to an account, as a second assignment for late work gives a
 * student a second account.
 */
function signatureOf({ stamp, student }: Result, key: Key): string | undefined {
  if (!stamp) return undefined;
  const { name, username } = stamp.sender;
  const hasNamesake = [...key.roster.values()].some((other) => other !== student && other.name === student?.name);
  return username ?? (name && hasNamesake ? `${name} (${stamp.account})` : name || stamp.account);
}

/** Flags a variant that several people sent, as there is no telling which of them owns it. */
function flagSharedVariants(marked: readonly Result[], key: Key): void {
  // A set of one is the same for everybody.
  if (key.roster.size === 1 && ![...key.roster.values()][0].name) return;
  for (const [variant = "", same] of grouped(marked, (result) => result.variant)) {
    const senders = [...new Set(same.flatMap((result) => signatureOf(result, key) ?? []))];
    if (senders.length < 2) continue;
    const some = senders.length > 4 ? [...senders.slice(0, 3), `${senders.length - 3} others`] : senders;
    const flag = `${some.slice(0, -1).join(", ")} and ${some.at(-1)} each handed in ${whose(variant, key)}.`;
    for (const result of same) result.flag = [result.flag, flag].filter(Boolean).join(" ");
  }
}

/** The latest attempt that has answers, or where there is no order, the file with the most. */
function preferred(a: Result, b: Result): Result {
  const rank = ({ marks, stamp }: Result): (number | string)[] => {
    const answered = marks ? answeredIn(marks) : 0;
    // Canvas's files all belong to the last attempt, so their order only settles a tie.
    return [Math.sign(answered), stamp?.submitted ?? "", answered, stamp?.attempt ?? "", marks ? scoreOf(marks) : 0];
  };
  const [first, second] = [rank(a), rank(b)];
  const at = first.findIndex((value, index) => value !== second[index]);
  return at >= 0 && second[at] > first[at] ? b : a;
}

function chooseAmong(files: readonly Result[], key: Key, isSigned: (result: Result) => boolean): void {
  const signed = files.filter(isSigned);
  const chosen = (signed.length > 0 ? signed : files).reduce(preferred);
  chosen.counts = true;
  for (const result of signed) {
    // Files from different senders are no resubmissions.
    if (result === chosen || !result.marks || signatureOf(result, key) !== signatureOf(chosen, key)) continue;
    result.status = "superseded";
    result.notes.push(`${chosen.file} counts instead. This one would score ${scoreOf(result.marks)}.`);
  }
  const rest = files.filter(({ status }) => status === "marked");
  for (const result of rest.length > 1 ? rest : []) {
    result.notes.push(`The same variant as ${rest[rest[0] === result ? 1 : 0].file}.`);
  }
  if (new Set(rest.map(({ marks }) => marks && scoreOf(marks))).size > 1) chosen.notes.push("This one counts.");
}

export function classResults(submissions: readonly Submission[], key: Key): ClassResults {
  const arrivals = submissions.map((one) => ({ ...one, owner: one.marks && key.roster.get(one.marks.variant) }));
  const senders = sendersOf(arrivals, [...key.roster.values()]);
  const sendersWithRow = new Set(
    senders.filter((_, index) => !submissions[index].isAttachment).map((one) => one?.student),
  );
  const signed = new Set<Result>();
  const results = submissions.flatMap((submission, index) => {
    const sender = senders[index];
    if (submission.isAttachment && (!sender?.stamp || sendersWithRow.has(sender.student))) return [];
    sendersWithRow.add(sender?.student);
    const result = resultOf(submission, sender, key);
    if (sender) signed.add(result);
    return [result];
  });

  const marked = results.filter(({ status }) => status === "marked");
  flagSharedVariants(marked, key);
  for (const files of grouped(marked, ({ student }) => student).values())
    chooseAmong(files, key, (one) => signed.has(one));

  const present = grouped(results, ({ student }) => student);
  const nameless = present.get(undefined)?.length ?? 0;
  const byVariant = grouped(results, ({ variant }) => variant);
  for (const [variant, student] of key.roster) {
    if (!student.name || present.has(student)) continue;
    const taken = byVariant.get(variant)?.[0];
    const notes = ["No file was found under this name."];
    if (taken) notes.push(`${taken.file} holds this exercise.`);
    else if (nameless > 0) notes.push(`${counted(nameless, "unreadable file")} could not be traced to a student.`);
    results.push({ status: "missing", student, variant, notes });
  }
  return { key, results };
}

/** The class list's details, with what only the platform knows. */
export function detailedStudent({ student, stamp }: Result): Student | undefined {
  const { moodleId = student?.moodleId } = stamp?.sender ?? {};
  return student && { ...stamp?.sender, ...student, ...(moodleId && { moodleId }) };
}

/** The marks that can go back to students: one each, and none while any file of theirs is flagged. */
export function settled({ results }: ClassResults): (Result & { marks: Marks })[] {
  const flagged = new Set(results.filter(({ flag }) => flag).map(({ student }) => student));
  return results.filter(
    (result): result is Result & { marks: Marks } => !!result.counts && !flagged.has(result.student),
  );
}
