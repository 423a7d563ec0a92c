// Changes the values of some cells in a file's own XML, so that all else in the file stays as it was.
import { cellAddress, type CellValue, isError } from "../../core/cells";
import type { SheetCell } from "../../formulas/workbook-snapshot";
import { columnOf } from "../areas";
import { formulaForFile, textForFile } from "./file-syntax";
import { DATA_TABLES } from "./read-cells";
import type { XlsxFile } from "./xlsx-file";

/** A cell keeps its formula and its format. Undefined leaves it with no value, for Excel to calculate. */
export interface ValueChange {
  cell: SheetCell;
  value: CellValue | undefined;
  /** The cell loses its formula after all. */
  replacesFormula?: boolean;
  /** Written out in full if the cell shares its formula, as the cell that holds the text may be losing it. */
  ownFormula?: string;
}

/** By row, then by column. */
type Changes = Map<number, Map<number, ValueChange>>;

/** Matches an element, capturing its prefix, attributes and content. Only for elements that never nest. */
function elementPattern(name: string): RegExp {
  return new RegExp(String.raw`<(\w+:|)${name}(\s[^>]*?|)(?:/>|>([^]*?)</\1${name}\s*>)`, "g");
}

const [SHEET_DATA, ROW, CELL, VALUE, FORMULA] = ["sheetData", "row", "c", "v", "f"].map(elementPattern);
const BEFORE_CALCULATION = elementPattern("(?:sheets|functionGroups|externalReferences|definedNames)");
const addressIn = (attributes: string): string | undefined => /\sr=["'](\w+)/.exec(attributes)?.[1];

function cellXml(prefix: string, attributes: string, content: string, change: ValueChange): string {
  const { value, replacesFormula, ownFormula } = change;
  let [type, text] = ["", String(value)];
  if (typeof value === "string") [type, text] = ["str", textForFile(value)];
  else if (typeof value === "boolean") [type, text] = ["b", String(Number(value))];
  else if (value && isError(value)) [type, text] = ["e", value.error];
  const stored = value === undefined || value === null ? "" : `<${prefix}v>${text}</${prefix}v>`;
  const kept = attributes.replace(replacesFormula ? /\s(t|vm|cm)=["']\w*["']/g : /\s(t|vm)=["']\w*["']/g, "");
  const withFormula = content.replace(FORMULA, (whole, _prefix, own: string) => {
    if (replacesFormula) return "";
    return ownFormula && /["']shared["']/.test(own) ? `<${prefix}f>${formulaForFile(ownFormula)}</${prefix}f>` : whole;
  });
  // The value follows the formula, and comes before any extensions.
  const inner = withFormula.replace(VALUE, "").replace(/(?=<(\w+:)?extLst)|$/, () => stored);
  return `<${prefix}c${kept}${type && ` t="${type}"`}>${inner}</${prefix}c>`;
}

/**
 * Rewrites the rows of a sheet or the cells of a row, and adds those that are missing in their places. An element without
 * an address follows the one before it.
 */
function merged<Change>(
  xml: string,
  pattern: RegExp,
  positionOf: (address: string) => number,
  changes: Map<number, Change>,
  write: (position: number, attributes: string | undefined, content: string) => string,
): string {
  const pending = [...changes.keys()].sort((a, b) => b - a);
  const addedBefore = (end: number): string => {
    let added = "";
    while (pending[pending.length - 1] < end) added += write(pending.pop() as number, undefined, "");
    return added;
  };
  let position = -1;
  /** What follows the last element, such as a row's extensions, stays last. */
  let tail = xml;
  const rewritten = xml.replace(pattern, (whole, _prefix, attributes: string, content = "", offset: number) => {
    tail = xml.slice(offset + whole.length);
    const address = addressIn(attributes);
    position = address ? positionOf(address) : position + 1;
    const added = addedBefore(position);
    if (pending[pending.length - 1] === position) pending.pop();
    return added + (changes.has(position) ? write(position, attributes, content) : whole);
  });
  return rewritten.slice(0, rewritten.length - tail.length) + addedBefore(Infinity) + tail;
}

function patchedSheet(xml: string, changes: Changes): string {
  return xml.replace(SHEET_DATA, (_whole, prefix: string, own: string, rows = "") => {
    const writeRow = (row: number, attributes = ` r="${row + 1}"`, cells: string): string => {
      const values = changes.get(row) ?? new Map();
      const writeCell = (
        column: number,
        cellAttributes = ` r="${cellAddress({ row, column })}"`,
        content: string,
      ): string => cellXml(prefix, cellAttributes, content, values.get(column));
      return `<${prefix}row${attributes}>${merged(cells, CELL, columnOf, values, writeCell)}</${prefix}row>`;
    };
    return `<${prefix}sheetData${own}>${merged(rows, ROW, (address) => Number(address) - 1, changes, writeRow)}</${prefix}sheetData>`;
  });
}

/** Sets fullCalcOnLoad. The schema puts calcPr straight after the sheets and the defined names. */
function calculatingOnLoad(xml: string): string {
  const request = ' fullCalcOnLoad="1"';
  const calculation = /<(\w+:)?calcPr\b/;
  if (calculation.test(xml))
    return xml.replace(/\sfullCalcOnLoad=["']\w*["']/, "").replace(calculation, `$&${request}`);
  // An extension may hold elements of the same names.
  const [own] = xml.split(/<(?:\w+:)?extLst/);
  const [last] = [...own.matchAll(BEFORE_CALCULATION)].slice(-1);
  const end = last.index + last[0].length;
  return `${xml.slice(0, end)}<${last[1]}calcPr${request}/>${xml.slice(end)}`;
}

type Patch = [path: string, change: (xml: string) => string | undefined];

/** Excel takes a file for damaged if its calculation chain lists a cell with no formula, and rebuilds a missing chain. */
function withoutCalculationChain(file: XlsxFile): Patch[] {
  const chain = file.package.related(file.path).find(({ kind }) => kind === "calcChain");
  if (!chain) return [];
  const unlisted = (xml: string): string =>
    xml.replace(elementPattern("(?:Override|Relationship)"), (whole) => (whole.includes("calcChain") ? "" : whole));
  return [
    [chain.path, () => undefined],
    ["[Content_Types].xml", unlisted],
    [file.path.replace(/[^/]*$/, "_rels/$&.rels"), unlisted],
  ];
}

/** Excel is asked to calculate as it opens the file if a formula is left with no value, or there is a what-if table. */
export function withValues(file: XlsxFile, changes: readonly ValueChange[]): Uint8Array {
  const bySheet = new Map<number, Changes>();
  for (const change of changes) {
    const { cell } = change;
    const rows: Changes = bySheet.get(cell.sheet) ?? new Map();
    bySheet.set(cell.sheet, rows.set(cell.row, (rows.get(cell.row) ?? new Map()).set(cell.column, change)));
  }
  const patches = [...bySheet].map(([sheet, rows]): Patch => [
    file.entries[sheet].path,
    (xml) => patchedSheet(xml, rows),
  ]);
  if (changes.some(({ replacesFormula }) => replacesFormula)) patches.push(...withoutCalculationChain(file));
  const hasDataTable = file.entries.some(({ id }) => file.sheet(id).unread.has(DATA_TABLES));
  if (hasDataTable || changes.some(({ value }) => value === undefined)) patches.push([file.path, calculatingOnLoad]);
  return file.package.rewritten(new Map(patches));
}
