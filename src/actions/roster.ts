// A class list in a file, to be shown before a set is made from it.
import type { CellGrid } from "../core/cells";
import { UserError } from "../core/errors";
import { quoted } from "../core/wording";
import { readDelimited } from "../data/detect/delimited";
import { sameName } from "../hosts/rules";
import { readRoster, type Roster, type RosterOptions } from "../marking/class/roster";
import { DETAIL_HEADERS, detailsOf } from "../marking/class/student";
import { codePageNote, isWorkbook } from "./data-file";
import type { InputFile } from "./input-file";

export type { Roster, RosterOptions };

export interface RosterFile {
  /** The names of the sheets that are not empty. A text file has none. */
  sheets: string[];
  /** The only one that looks like a class list, or the one named after the file. */
  likeliestSheet?: string;
  /** Set if a text file's encoding was a guess. */
  codePageNote?: string;
  read(sheet?: string, options?: RosterOptions): Roster;
}

function looksLikeRoster(grid: CellGrid): boolean {
  try {
    return readRoster(grid).hasKnownHeader;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

export async function openRoster(file: InputFile, encoding?: string): Promise<RosterFile> {
  const bytes = await file.bytes();
  // Go by the bytes and not the extension, as Blackboard names its tab-separated text .xls.
  if (!isWorkbook(bytes)) {
    const grid = readDelimited(bytes, file.name, encoding, { spacesPartCells: false });
    const read: RosterFile["read"] = (sheet, options) => {
      if (sheet !== undefined)
        throw new UserError("not-found", `${file.name} is text, so it has no sheets to choose from.`, {
          file: file.name,
        });
      return readRoster(grid, options);
    };
    return { sheets: [], read, codePageNote: codePageNote(grid) };
  }

  const workbook = (await import("../hosts/xlsx/xlsx-reader")).openXlsx(bytes, file.name);
  const grids = new Map<string, CellGrid>();
  let problem: unknown;
  for (const { name } of await workbook.listSheets()) {
    const grid = await workbook.readTable({ kind: "sheet", name }).catch((error: unknown) => void (problem ??= error));
    if (grid?.rows) grids.set(name, grid);
  }
  if (grids.size === 0)
    throw (
      problem ??
      new UserError("invalid-roster", `${file.name} lists no students. Put one on each line.`, { file: file.name })
    );
  const sheets = [...grids.keys()];
  const likely = [...grids].filter(([, grid]) => looksLikeRoster(grid)).map(([name]) => name);
  const stem = file.name.replace(/^.*[\\/]|\.\w+$/g, "");
  const likeliestSheet = sheets.find((name) => sameName(name, stem)) ?? (likely.length === 1 ? likely[0] : undefined);
  return {
    sheets,
    likeliestSheet,
    read(sheet = likeliestSheet ?? sheets[0], options = {}) {
      const [, grid] = [...grids].find(([name]) => sameName(name, sheet)) ?? [];
      if (grid) return readRoster(grid, options);
      throw new UserError(
        "not-found",
        `${file.name} has no list on a sheet ${quoted(sheet)}. It has ${sheets.map(quoted).join(", ")}.`,
        { file: file.name, sheet },
      );
    },
  };
}

/** A header, then each student's name and details. */
export function rosterTable({ students }: Roster): string[][] {
  // Leaves out a column that duplicates an earlier one, such as logins that are the email addresses.
  const details = detailsOf(students).filter((detail, index, all) =>
    all.slice(0, index).every((earlier) => students.some((student) => student[earlier] !== student[detail])),
  );
  return [
    ["student", ...details.map((detail) => DETAIL_HEADERS[detail])],
    ...students.map((student) => [student.name, ...details.map((detail) => student[detail] ?? "")]),
  ];
}
