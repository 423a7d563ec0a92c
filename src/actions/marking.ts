// Marking students' files against the lecturer's key.
import { messageOf, UserError } from "../core/errors";
import { SETTINGS_NAMES } from "../core/sheet/settings";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import type { WorkbookReader } from "../hosts/workbook";
import { openXlsx } from "../hosts/xlsx/xlsx-reader";
import { type Design, isIterationSheet, readDesign } from "../lesson/design";
import { setOf } from "../lesson/exercise/variant";
import { isReceipt, senderInReceipt } from "../marking/class/platform-names";
import { answeredIn, type ClassResults, classResults, scoreOf, type Submission } from "../marking/class/results";
import { type Key } from "../marking/key";
import { type Marks, markSheet } from "../marking/mark";
import { CLASS_LIST_NAME } from "../sheets/class/class-list-sheet";
import { readKey } from "../sheets/class/key-sheet";
import type { InputFile } from "./input-file";
import { pathOf, type SubmittedFile, unpacked } from "./submitted-files";

/** Files that may well be a student's work, so that each gets a row even if it can't be read. */
const WORK = /\.(xls[xmb]?|xlt[xm]|ods|numbers|rar|7z)$/i;

async function open(file: InputFile): Promise<WorkbookReader> {
  return openXlsx(await file.bytes(), file.name);
}

async function keyIn(file: InputFile): Promise<Key> {
  const workbook = await open(file);
  const sheets = await workbook.listSheets();
  const [key, list] = [SETTINGS_NAMES.key, CLASS_LIST_NAME].map((name) =>
    sheets.find(({ names }) => names.includes(name)),
  );
  if (!key)
    throw new UserError(
      "invalid-file",
      `${file.name} is not an answer key. Use the key.xlsx that came with the class set.`,
      { file: file.name },
    );
  return readKey(await workbook.readSheet(key.id), list && (await workbook.readSheet(list.id)));
}

/** In format 1, sets with equal seeds have equal variant codes, so only the task and the student tell them apart. */
function assertSameSet(sheet: SheetSnapshot, key: Key): void {
  const design = readDesign(sheet);
  const entry = design.exercise && key.entries.get(design.exercise.variant);
  if (!entry || setOf(design.exercise?.variant ?? "")) return;
  const task = ({ inputs, layers, rows, loss, exercise }: Design): string =>
    JSON.stringify([inputs, layers, rows, loss, exercise?.blanks]);
  const introduction = String(sheet.value({ row: 1, column: 0 }));
  const [, student = entry.student] = /^\w+ exercise [A-Z]{5}-\d+, for (.+)\.$/.exec(introduction) ?? [];
  const isForAnother = entry.student !== "" && student !== entry.student;
  if (isForAnother || task(design) !== task(key.design))
    throw new UserError("invalid-submission", "It is from another set: its exercise is not in this key.", {
      sheet: sheet.name,
    });
}

/** A file may hold several copies of the exercise. The one with the most answers is marked. */
async function markFile(file: InputFile, key: Key): Promise<Pick<Submission, "marks" | "otherVariants">> {
  const workbook = await open(file);
  const sheets = await workbook.listSheets();
  if (sheets.some(({ names }) => names.includes(SETTINGS_NAMES.key)))
    throw new UserError("invalid-submission", "It is an answer key.", { file: file.name });
  const copies: { name: string; marks: Marks }[] = [];
  let problem: unknown;
  for (const { id, name } of sheets.filter(({ names }) => isIterationSheet(names))) {
    try {
      const sheet = await workbook.readSheet(id, { wholeSheet: true });
      assertSameSet(sheet, key);
      copies.push({ name, marks: markSheet(sheet, key) });
    } catch (error) {
      problem ??= error;
    }
  }
  if (copies.length === 0)
    throw problem ?? new UserError("invalid-submission", "It has no exercise sheet.", { file: file.name });
  copies.sort((a, b) => answeredIn(b.marks) - answeredIn(a.marks) || scoreOf(b.marks) - scoreOf(a.marks));
  const [{ name, marks }] = copies;
  if (copies.length > 1)
    marks.notes.push(`It has ${copies.length} copies of the exercise; the sheet ${name} is marked.`);
  const variants = new Set(copies.map((copy) => copy.marks.variant));
  return { marks, otherVariants: [...variants].slice(1) };
}

async function submissionOf(file: SubmittedFile, key: Key): Promise<Submission> {
  const path = pathOf(file);
  const about = { file: file.name, path, isGarbled: file.isGarbled };
  const isAttachment = file.isFound && !WORK.test(file.name);
  const noWorkbook = { ...about, isAttachment, problem: "No Excel workbook was handed in." };
  try {
    if (isReceipt(file.name)) {
      const receipt = senderInReceipt(new TextDecoder().decode(await file.bytes()));
      return { ...noWorkbook, isAttachment: true, receipt };
    }
    return isAttachment ? noWorkbook : { ...about, ...(await markFile(file, key)) };
  } catch (error) {
    return isAttachment ? noWorkbook : { ...about, problem: messageOf(error) };
  }
}

/**
 * Marks workbooks, and zips of them. A file that cannot be read gets a result that says why.
 * `beforeFile` is told how far the marking is, from 0 to 1, and may throw to stop it.
 */
export async function markFiles(
  files: readonly SubmittedFile[],
  keyFile: InputFile,
  beforeFile?: (count: number, share: number) => void | Promise<void>,
): Promise<ClassResults> {
  const key = await keyIn(keyFile);
  const submissions: Submission[] = [];
  for await (const [file, share] of unpacked(files)) {
    await beforeFile?.(submissions.length + 1, share);
    submissions.push(await submissionOf(file, key));
  }
  const marking = classResults(submissions, key);
  const handedIn = marking.results.filter(({ file }) => file);
  // A zip has a row of its own only if it could not be opened.
  if (handedIn.every(({ file = "" }) => /\.zip$/i.test(file))) {
    const reasons = handedIn.flatMap(({ notes }) => notes);
    throw new UserError("not-found", [...reasons, "There is no workbook to mark among those files."].join(" "));
  }
  return marking;
}
