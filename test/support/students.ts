import { classSet } from "../../src/actions/class-set";
import { markFiles } from "../../src/actions/marking";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { marksTable } from "../../src/marking/class/marks-table";
import { handle } from "./sheets";
import { createUser } from "./user";

export const ANSWERS = {
  error_output: "=target-output",
  delta_output: "=error_output*slope_output",
  W_o_new: "=W_o+learning_rate*MMULT(TRANSPOSE(delta_output),hidden_activations)",
};

export async function setExercises(students, changes = {}) {
  const options = { mode: "assessed", blanks: Object.keys(ANSWERS), tolerance: 0, seed: 1, ...changes };
  const [key, ...files] = await Promise.all(
    (await classSet(buildLesson({}), students, options)).map(({ make }) => make()),
  );
  return { key, files };
}

/** The file as a student hands it in, having typed into these blocks. A function fills a block cell by cell. */
export async function handIn(file, answers, { onCopy = false } = {}) {
  const workbook = await openEmbeddedWorkbook(file, "exercise.xlsx");
  const user = createUser(workbook.book, () => {});
  const [{ id }] = await workbook.listSheets();
  const sheet = handle({ workbook, user }, onCopy ? user.copySheet(id) : id);
  for (const [block, answer] of Object.entries(answers)) {
    if (typeof answer === "function") await sheet.fill(block, await answer(sheet));
    else if (answer !== undefined) await sheet.type(block, answer);
  }
  return workbook.toXlsx();
}

export const named = (bytes, name) => ({ name, bytes: async () => bytes });

export function rowsOf(marking) {
  const [header, ...rows] = marksTable(marking);
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

/** One row for each file. */
export async function marksOf(files, key) {
  const marking = await markFiles(
    files.map((bytes, i) => named(bytes, `${i}.xlsx`)),
    named(key, "key.xlsx"),
  );
  return rowsOf(marking).filter(({ file }) => file);
}
