// From what the command line names to what the actions take.
import { basename } from "node:path";
import { type FileOptions, readDataFile } from "../actions/data-file";
import type { InputFile } from "../actions/input-file";
import type { CellGrid } from "../data/cells";
import { ROLES } from "../data/roles";
import { findColumn, indexOfName, readTable, type Table, type TableOptions } from "../data/table";
import type { TaskKind } from "../data/target";
import { decodeText } from "../data/text";
import { UserError } from "../errors";
import { parseSpecText } from "../network/spec";
import { preset } from "../sheets/lessons/presets";
import { type Recipe, recipeOf } from "../sheets/lessons/recipe";
import { readInput } from "./files";
import { list } from "./options";

export interface OutputFlags {
  output: string;
  force?: boolean;
}

export interface NetworkFlags {
  preset?: string;
  spec?: string;
  hidden?: number[];
  learningRate?: number;
  seed?: number;
}

export interface ReadingFlags extends FileOptions, Pick<TableOptions, "decimal" | "dateOrder"> {
  header?: "yes" | "no";
}

export interface ColumnFlags extends ReadingFlags {
  target?: string;
  task?: TaskKind;
  ignore?: string[];
  role?: string[];
}

export function fileAt(path: string): InputFile {
  return { name: path, bytes: async () => readInput(path) };
}

export function recipeFrom(flags: NetworkFlags): Recipe | undefined {
  if (flags.spec !== undefined) return recipeOf(parseSpecText(decodeText(readInput(flags.spec), flags.spec)));
  return flags.preset === undefined ? undefined : preset(flags.preset);
}

/** A report names its source, and the folders on this machine are no business of the report's readers. */
export async function gridAt(path: string, options: FileOptions): Promise<CellGrid> {
  return readDataFile({ ...fileAt(path), name: basename(path) }, options);
}

export function readOptions({ header, decimal, dateOrder }: ReadingFlags): TableOptions {
  return { hasHeader: header && header === "yes", decimal, dateOrder };
}

function roleChoice(text: string): NonNullable<TableOptions["roles"]>[number] {
  const [, column, wanted] = /^(.+)=(\w+)$/s.exec(text) ?? [];
  const role = ROLES.find((name) => name === wanted);
  if (!role) throw new UserError(`--role takes a column, "=" and one of ${ROLES.join(", ")}, not "${text}".`);
  return { column, role };
}

export function tableIn(grid: CellGrid, flags: ColumnFlags): { table: Table; target: number } {
  const options = readOptions(flags);
  const chosen = (flags.role ?? []).map(roleChoice);
  let table = readTable(grid, { ...options, roles: chosen });
  if (flags.ignore) {
    // A header may itself have a comma in it.
    const names = table.columns.map(({ name }) => name);
    const ignored = flags.ignore.flatMap((text) => (indexOfName(names, text) >= 0 ? [text] : list(text)));
    const indices = new Set(ignored.map((column) => findColumn(table, column)));
    const columns = table.columns.map(({ name, position }, index) =>
      indices.has(index) ? ({ name, position, role: "ignored", reason: "your choice" } as const) : table.columns[index],
    );
    table = { ...table, columns };
  }
  return { table, target: flags.target === undefined ? table.columns.length - 1 : findColumn(table, flags.target) };
}

export function extensionOf<Extension extends string>(path: string, allowed: readonly Extension[]): Extension {
  const extension = allowed.find((candidate) => path.toLowerCase().endsWith(`.${candidate}`));
  if (!extension)
    throw new UserError(
      `The output's name must end in ${allowed.map((name) => `.${name}`).join(" or ")}, unlike ${path}.`,
    );
  return extension;
}
