// The table in a file, whether that is a workbook or delimited text.
import type { CellGrid } from "../data/cells";
import { readDelimited } from "../data/delimited";
import { quoted } from "../data/text";
import { UserError } from "../errors";
import { nothingToRead, sameName } from "../hosts/rules";
import type { SheetInfo } from "../hosts/workbook";
import type { InputFile } from "./input-file";

export interface FileOptions {
  sheet?: string;
  encoding?: string;
}

const WORKBOOK_EXTENSION = /\.(xls[xmb]?|xlt[xm]|ods)$/i;

/** Of several sheets, only the one named after the file is taken unasked. */
function defaultSheet(sheets: readonly SheetInfo[], fileName: string): SheetInfo | undefined {
  const stem = fileName.replace(WORKBOOK_EXTENSION, "");
  return sheets.length === 1 ? sheets[0] : sheets.find(({ name }) => sameName(name, stem));
}

export async function readDataFile(
  file: InputFile,
  { sheet: sheetName, encoding }: FileOptions = {},
): Promise<CellGrid> {
  const bytes = await file.bytes();
  if (!WORKBOOK_EXTENSION.test(file.name)) {
    if (sheetName !== undefined) throw new UserError(`${file.name} is text, so it has no sheets to choose from.`);
    return readDelimited(bytes, file.name, encoding);
  }
  const { openXlsx } = await import("../hosts/xlsx/xlsx-reader");
  const workbook = openXlsx(bytes, file.name);
  const sheets = await workbook.listSheets();
  const sheet =
    sheetName === undefined ? defaultSheet(sheets, file.name) : sheets.find(({ name }) => sameName(name, sheetName));
  if (sheet) return workbook.readTable({ kind: "sheet", name: sheet.name });

  // Empty sheets, such as an old workbook's Sheet2 and Sheet3, make no choice ambiguous.
  const grids: CellGrid[] = [];
  for (const { name } of sheetName === undefined ? sheets : []) {
    const grid = await workbook.readTable({ kind: "sheet", name }).catch((error: unknown) => {
      if (error instanceof UserError && error.message === nothingToRead(name).message) return undefined;
      throw error;
    });
    if (grid?.rows && grids.push(grid) > 1) break;
  }
  if (grids.length === 1) return grids[0];
  const problem = sheetName === undefined ? "has several sheets" : `has no sheet ${quoted(sheetName)}`;
  throw new UserError(
    `${file.name} ${problem}. Choose one with --sheet: ${sheets.map(({ name }) => quoted(name)).join(", ")}.`,
  );
}
