// Small models as a user would build them, cell by cell, in a file with no calculated values.
import { cellAddress } from "../../src/core/cells";
import { seededRandom } from "../../src/core/random";
import { parseArea } from "../../src/hosts/areas";
import { Book } from "../../src/hosts/embedded/book";
import { readWholeXlsx } from "../../src/hosts/xlsx/read-workbook";
import { writeXlsx } from "../../src/hosts/xlsx/xlsx-writer";
import { escapeXml } from "../../src/hosts/xlsx/xml";
import { xlsxOf } from "../hosts/handmade-files";

function cellXml(address, entry) {
  if (typeof entry === "number") return `<c r="${address}"><v>${entry}</v></c>`;
  const [first] = address.split(":");
  if (entry.startsWith("{="))
    return `<c r="${first}"><f t="array" ref="${address}">${escapeXml(entry.slice(2, -1))}</f></c>`;
  if (entry.startsWith("=")) return `<c r="${address}"><f>${escapeXml(entry.slice(1))}</f></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${escapeXml(entry)}</t></is></c>`;
}

/** `cells` are by address, with an array formula as "{=…}" under its range. `solver` has Solver's names, without "solver_". */
export function fileOf(cells, { solver = {}, names = {}, table = undefined } = {}) {
  const rows = [];
  for (const [address, entry] of Object.entries(cells)) {
    const { row, column } = parseArea(address);
    (rows[row] ??= [])[column] = cellXml(address, entry);
  }
  const definitions = [
    ...Object.entries(solver).map(
      ([key, text]) => `<definedName name="solver_${key}" localSheetId="0" hidden="1">${text}</definedName>`,
    ),
    ...Object.entries(names).map(([name, text]) => `<definedName name="${name}">${text}</definedName>`),
  ];
  return xlsxOf(rows.map((xml, row) => `<row r="${row + 1}">${xml.join("")}</row>`).join(""), {
    workbook: `<definedNames>${definitions.join("")}</definedNames>`,
    table,
  });
}

/** With all the parts that another program needs to open it. */
export async function completed(file) {
  const stored = await readWholeXlsx(file, "own.xlsx");
  const book = new Book(stored);
  return writeXlsx({ ...stored, sheets: stored.sheets.map(({ id }) => book.calculated(id)) });
}

/** Rows from A1 down. `entries` is given the row's number and a source of random numbers. */
export function rowsOf(count, entries, first = 1) {
  const random = seededRandom(3);
  const cells = {};
  for (let row = first; row < first + count; row++)
    entries(row, random).forEach((entry, column) => (cells[cellAddress({ row: row - 1, column })] = entry));
  return cells;
}
