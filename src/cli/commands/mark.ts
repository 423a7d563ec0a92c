import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { markFiles } from "../../actions/marking";
import { csvBytes } from "../../export/csv";
import { marksSummary } from "../../tutor/exercise/marks-table";
import { assertWritable, explained, writeOutput } from "../files";
import { extensionOf, fileAt, type OutputFlags } from "../inputs";
import { say } from "../messages";

/** A folder stands for its workbooks, since Windows shells don't expand *.xlsx. */
function pathsAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = explained("read", path, () => readdirSync(path));
  // Excel leaves a ~$ file beside each open workbook.
  return names
    .filter((name) => /\.xlsx$/i.test(name) && !name.startsWith("~$"))
    .sort()
    .map((name) => join(path, name));
}

export async function mark(given: string[], flags: OutputFlags & { key: string }): Promise<void> {
  extensionOf(flags.output, ["csv"]);
  assertWritable(flags.output, flags);
  const paths = given.flatMap(pathsAt).filter((path) => resolve(path) !== resolve(flags.key));
  const namesSuffice = new Set(paths.map((path) => basename(path))).size === paths.length;
  const files = paths.map((path) => ({ ...fileAt(path), name: namesSuffice ? basename(path) : path }));
  const table = await markFiles(files, fileAt(flags.key));
  writeOutput(
    flags.output,
    csvBytes(table.length, (row) => table[row]),
    flags,
  );
  say(`${marksSummary(table)} Wrote ${flags.output}.`);
}
