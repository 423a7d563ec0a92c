import { singleCell } from "../../core/cells";
import type { TableDefinition } from "../../formulas/workbook-snapshot";
import { forEachCell } from "../areas";
import { areaOnSheet } from "../stored/references";
import { type DefinedName, type StoredSheet, storedValueAt, type StoredWorkbook } from "../stored/sheet";
import { firstUncalculated } from "./placeholders";
import { readDrawing } from "./read-charts";
import { tablesOf, withPlainReferences } from "./table-references";
import { unsupportedFeatures } from "./unsupported-features";
import { XlsxFile } from "./xlsx-file";

export interface OpenedWorkbook extends StoredWorkbook {
  /** What the file has that saving would leave out. */
  unsupported: string[];
}

function plainNames(names: DefinedName[], file: XlsxFile, tables: TableDefinition[]): DefinedName[] {
  return names.map((entry) => ({ ...entry, formula: withPlainReferences(entry.formula, file, tables) ?? "#REF!" }));
}

/**
 * Rewrites table references as ranges, and replaces formulas that read other workbooks with their values. Returns
 * whether any formula was replaced.
 */
function makeFormulasPlain(sheet: StoredSheet, file: XlsxFile, tables: TableDefinition[]): boolean {
  const position = file.entries.findIndex(({ id }) => id === sheet.id);
  let isReplaced = false;
  sheet.formulas.forEach((formula, row, column) => {
    if (!formula.text.includes("[")) return;
    const text = withPlainReferences(formula.text, file, tables, { sheet: position, row, column });
    sheet.formulas.set(row, column, text === undefined ? undefined : { ...formula, text });
    if (text !== undefined) return;
    isReplaced = true;
    forEachCell(sheet.results?.spills.get(row, column) ?? singleCell({ row, column }), (down, across) => {
      sheet.constants.set(down, across, storedValueAt(sheet, down, across) ?? undefined);
      sheet.results?.values.set(down, across, undefined);
    });
    sheet.results?.spills.set(row, column, undefined);
  });
  return isReplaced;
}

/** Everything that the embedded host keeps. A sheet without calculated values comes without results. */
export async function readWholeXlsx(bytes: Uint8Array, fileName: string): Promise<OpenedWorkbook> {
  const file = new XlsxFile(bytes, fileName);
  const partsOf = (sheetPath: string, wanted: string): string[] =>
    file.package.related(sheetPath).flatMap(({ kind, path }) => (kind === wanted ? [path] : []));
  const tables = tablesOf(file);
  const sheets: StoredSheet[] = [];
  const unsupported = new Map<string, string[]>();
  for (const { id, name, path } of file.entries) {
    const { sheet } = file.sheet(id);
    const drawings = partsOf(path, "drawing").map((part) =>
      readDrawing(file.package, part, (text) => areaOnSheet(text, name)),
    );
    const lost = drawings.flatMap((drawing) => drawing.unsupported);
    if (makeFormulasPlain(sheet, file, tables))
      lost.unshift("formulas that read other workbooks, which become their values");
    unsupported.set(id, lost);
    sheets.push({
      ...sheet,
      charts: drawings.flatMap(({ charts }) => charts),
      formulaNames: plainNames(sheet.formulaNames, file, tables),
      results: (await firstUncalculated(file, id)) ? undefined : sheet.results,
    });
  }
  return {
    sheets,
    activeId: file.activeId,
    globalNames: plainNames(file.globalNames, file, tables),
    unsupported: unsupportedFeatures(file, unsupported),
  };
}
