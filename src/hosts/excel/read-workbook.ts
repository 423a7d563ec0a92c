// The open workbook for the formula graph: sheets with all their cells, names and tables.
import { parseA1Ref } from "@borgar/fx";
import { type Area, singleCell } from "../../core/cells";
import { UserError } from "../../core/errors";
import type { TableDefinition, WorkbookSnapshot } from "../../formulas/workbook-snapshot";
import { cellCount } from "../areas";
import { namesInUse, sortNames } from "../stored/references";
import { blankSheet, type DefinedName, type StoredSheet } from "../stored/sheet";
import { snapshotOfWorkbook } from "../stored/workbook-snapshot";
import type { WholeReadOptions } from "../workbook";
import type { ErrorNames } from "./error-values";
import { AREA_PROPERTIES, areaIfAny, areaOfRange } from "./ranges";
import { listSheets } from "./read";
import { CellCopy } from "./read-cells";

/** A hundred requests, which is minutes on the web. */
const MOST_CELLS = 5_000_000;
const NAME_PROPERTIES = "items/name,items/formula";

/** Excel may give a name's formula in the user's own language, so lists of ranges and numbers are put back into English. */
function definitionOf({ name, formula }: Excel.NamedItem): DefinedName {
  const text = String(formula).replace(/^=/, "");
  if (/^-?\d+,\d+(E[+-]?\d+)?$/i.test(text)) return { name, formula: text.replace(",", ".") };
  const parts = text.match(/('[^']*'|[^;'])+/g) ?? [];
  return { name, formula: parts.every((part) => parseA1Ref(part)) ? parts.join() : text };
}

/** Whether any formula or name read so far contains one of these words. A false match only costs an extra read. */
function mentions(words: string[], read: StoredSheet[], names: DefinedName[]): boolean {
  const spellings = words.map((word) =>
    word.replaceAll("'", "''").replace(/[^\p{L}\d]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`),
  );
  const pattern = new RegExp(spellings.join("|"), "iu");
  // A model's functions lead to its large sheet, so a workbook's names count only if they are used.
  const used = read.flatMap(({ formulas }) => namesInUse(formulas, names));
  let found = [...used, ...read.flatMap(({ formulaNames }) => formulaNames)].some(({ formula }) =>
    pattern.test(formula),
  );
  for (const { formulas } of read) formulas.forEach(({ text }) => (found ||= pattern.test(text)));
  return found;
}

/** Excel shows an array entered with Ctrl+Shift+Enter as the same text in each of its cells. */
function joinLegacyArrays({ formulas, results }: CellCopy["sheet"]): void {
  formulas.forEach(({ text }, row, column) => {
    const repeats = (down: number, across: number): boolean => formulas.get(row + down, column + across)?.text === text;
    if (!repeats(1, 0) && !repeats(0, 1)) return;
    // Only a formula over ranges can be an array, and not one whose result depends on the cell that it is in.
    if (!/:|MMULT|TRANSPOSE/.test(text) || /[@[]|(ROW|COLUMN|RAND)\(\)/.test(text)) return;
    const area = singleCell({ row, column });
    while (repeats(area.rows, 0)) area.rows++;
    while (Array.from({ length: area.rows }).every((_, down) => repeats(down, area.columns))) area.columns++;
    formulas.clear(area);
    formulas.set(row, column, { text, array: area });
    results.spills.set(row, column, area);
  });
}

async function readCells(
  source: Excel.Worksheet,
  used: Area | undefined,
  errorNames: ErrorNames,
): Promise<StoredSheet> {
  const copy = new CellCopy(source, "formulas", errorNames);
  await copy.read(used ? [used] : []);
  await copy.findSpills();
  await copy.errors.translate(source);
  joinLegacyArrays(copy.sheet);
  return copy.sheet;
}

async function readTables(context: Excel.RequestContext, sources: Excel.Worksheet[]): Promise<TableDefinition[]> {
  const tables = sources.flatMap(({ tables: { items } }, sheet) =>
    items.map((table) => ({
      table,
      sheet,
      range: table.getRange().load(AREA_PROPERTIES),
      columns: table.columns.load("items/name"),
    })),
  );
  if (tables.length > 0) await context.sync();
  return tables.map(({ table, sheet, range, columns }) => ({
    name: table.name,
    area: { ...areaOfRange(range), sheet },
    columns: columns.items.map(({ name }) => name),
    hasHeader: table.showHeaders,
    hasTotals: table.showTotals,
  }));
}

export async function readWorkbook(
  context: Excel.RequestContext,
  errorNames: ErrorNames,
  { sheetIds }: WholeReadOptions = {},
): Promise<WorkbookSnapshot> {
  const infos = await listSheets(context);
  const application = context.application.load("calculationMode");
  const names = context.workbook.names.load(NAME_PROPERTIES);
  const sources = infos.map(({ id }) => context.workbook.worksheets.getItem(id).load("id,name"));
  const usedRanges = sources.map((source) => {
    source.names.load(NAME_PROPERTIES);
    source.tables.load("items/name,items/showHeaders,items/showTotals");
    return source.getUsedRangeOrNullObject(true).load(AREA_PROPERTIES);
  });
  await context.sync();
  const tables = await readTables(context, sources);
  if (application.calculationMode === "Manual" && sheetIds?.length !== 0) application.calculate("Recalculate");

  const globalNames = names.items.map(definitionOf);
  const sheets = infos.map(({ id, name, hidden = false }, index): StoredSheet => ({
    ...blankSheet(id, name),
    ...sortNames(sources[index].names.items.map(definitionOf), name),
    hidden,
  }));
  const read = new Map<number, StoredSheet>();
  const isWanted = ({ id, name }: StoredSheet, index: number): boolean => {
    if (read.has(index)) return false;
    const words = [name, ...tables.flatMap((table) => (table.area.sheet === index ? table.name : []))];
    return !sheetIds || sheetIds.includes(id) || (read.size > 0 && mentions(words, [...read.values()], globalNames));
  };
  for (let cells = 0; ;) {
    const wanted = sheets.flatMap((sheet, index) =>
      isWanted(sheet, index) ? { index, used: areaIfAny(usedRanges[index]) } : [],
    );
    if (wanted.length === 0) break;
    for (const { used } of wanted) cells += used ? cellCount(used) : 0;
    if (cells > MOST_CELLS)
      throw new UserError(
        "over-limit",
        `These sheets use more than ${MOST_CELLS / 1e6} million cells, which is too many to read.`,
      );
    for (const { index, used } of wanted) {
      const { constants, formulas, results } = await readCells(sources[index], used, errorNames);
      read.set(index, { ...sheets[index], constants, formulas, results });
    }
  }
  const activeId = infos.find(({ active }) => active)?.id ?? "";
  return snapshotOfWorkbook(
    { sheets: sheets.map((sheet, index) => read.get(index) ?? sheet), activeId, globalNames },
    tables,
  );
}
