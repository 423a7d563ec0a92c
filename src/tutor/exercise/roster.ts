import type { CellGrid } from "../../data/cells";
import { valuesOf } from "../../data/grid-values";
import { labelOf } from "../../data/text";
import { UserError } from "../../errors";

const HEADER =
  /^((first|last|full|given|family|student|sur|fore)[ _-]?)?(names?|students?|id|number|e-?mail( address)?)$/i;
const NAME_HEADER = /name|^students?$/i;

/** One student a row. Under a header, the name is made of the columns of names; without one, of all the columns. */
export function readRoster(grid: CellGrid): string[] {
  const rows = valuesOf(grid)
    .map((cells) => cells.map(labelOf))
    .filter((cells) => cells.some((cell) => /[\p{L}\p{N}]/u.test(cell)));
  const headerRow = rows.findIndex(
    (cells) => HEADER.test(cells[0]) || cells.filter((cell) => HEADER.test(cell)).length > 1,
  );
  const header = rows[headerRow] ?? [];
  const nameColumns = [...header.keys()].filter((column) => NAME_HEADER.test(header[column]));
  const students = rows.slice(headerRow + 1).map((cells) => {
    const joined = (some: string[]): string => some.filter(Boolean).join(" ").replace(/\s+/g, " ");
    return joined(nameColumns.map((column) => cells[column])) || joined(cells);
  });
  if (students.length === 0) throw new UserError(`${grid.source} lists no students. Put one on each line.`);
  return students;
}

/** Numbered, so that two students of one name differ, and with only what every file system allows. */
export function exerciseFileName(student: string, index: number, count: number): string {
  const number = String(index + 1).padStart(String(count).length, "0");
  const name = [...student.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, 50).join("").replace(/^-|-$/g, "");
  return `exercise-${number}${name && `-${name}`}.xlsx`;
}
