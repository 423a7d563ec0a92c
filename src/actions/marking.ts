// Marking students' files against the lecturer's key.
import { messageOf, UserError } from "../errors";
import type { WorkbookReader } from "../hosts/workbook";
import { openXlsx } from "../hosts/xlsx/xlsx-reader";
import { isIterationSheet } from "../sheets/iteration/design";
import type { Constant } from "../sheets/plan";
import { SETTINGS_NAMES } from "../sheets/settings";
import { type Key, readKey } from "../tutor/exercise/key";
import { type Marks, markSheet } from "../tutor/exercise/mark";
import { marksTable, type Submission } from "../tutor/exercise/marks-table";
import type { InputFile } from "./input-file";

async function open(file: InputFile): Promise<WorkbookReader> {
  return openXlsx(await file.bytes(), file.name);
}

async function keyIn(file: InputFile): Promise<Key> {
  const workbook = await open(file);
  const sheet = (await workbook.listSheets()).find(({ names }) => names.includes(SETTINGS_NAMES.key));
  if (!sheet) throw new UserError(`${file.name} is not an answer key. Use the key.xlsx that came with the class set.`);
  return readKey(await workbook.readSheet(sheet.id));
}

/** A student may have made other sheets to try things on, or copies. The first of this key's exercises counts. */
async function markFile(file: InputFile, key: Key): Promise<Marks> {
  const workbook = await open(file);
  const sheets = await workbook.listSheets();
  if (sheets.some(({ names }) => names.includes(SETTINGS_NAMES.key))) throw new UserError("It is an answer key.");
  const marked: Marks[] = [];
  let problem: unknown;
  for (const { id } of sheets.filter(({ names }) => isIterationSheet(names))) {
    try {
      marked.push(markSheet(await workbook.readSheet(id), key));
    } catch (error) {
      problem ??= error;
    }
  }
  if (marked.length === 0) throw problem ?? new UserError("It has no exercise sheet.");
  if (marked.length > 1) marked[0].notes.push(`It has ${marked.length} copies of the exercise; the first is marked.`);
  return marked[0];
}

/** A header, then one row for each file. A file that cannot be read gets a row that says why. */
export async function markFiles(files: readonly InputFile[], keyFile: InputFile): Promise<Constant[][]> {
  const key = await keyIn(keyFile);
  const submissions: Submission[] = [];
  for (const file of files) {
    const outcome = await markFile(file, key).then(
      (marks) => ({ marks }),
      (error: unknown) => ({ problem: messageOf(error) }),
    );
    submissions.push({ file: file.name, ...outcome });
  }
  return marksTable(submissions, key);
}
