import type { CellGrid, CellValue } from "./cells";
import { readDate } from "./date-text";
import { readNumber } from "./number-text";
import { indices, quantile } from "./statistics";
import { isMissingNumber, keyOf, labelOf } from "./text";

export interface HeaderHints {
  /** Whether there is a header, if the user says so. */
  hasHeader?: boolean;
  /** Names that the header is expected to hold. */
  names?: readonly string[];
  /** Presume no header where nothing shows one. */
  headerless?: boolean;
}

export interface HeaderPlace {
  headerRow: number | undefined;
  /** The first row that can be data. */
  firstRow: number;
}

interface SampledRow {
  row: number;
  keys: string[];
  kinds: ("quantity" | "text" | "none")[];
  filled: number;
}

const SAMPLE_ROWS = 200;
const MOST_TITLE_ROWS = 30;

/** A number, a date or a truth value, typed or as text. */
export function isQuantity(value: CellValue): boolean {
  if (typeof value !== "string") return typeof value === "number" || typeof value === "boolean";
  const text = labelOf(value);
  return /^(true|false)$/i.test(text) || !!readNumber(text) || !!readDate(text);
}

/** Headers match whatever their case, and whether their words are parted by spaces or underscores. */
export function headerKey(name: string): string {
  return keyOf(name.replaceAll("_", " "));
}

function sampled(grid: CellGrid, row: number): SampledRow {
  const values = Array.from(indices(grid.columns), (column) => grid.value(row, column));
  const keys = values.map((value) => headerKey(labelOf(value)));
  const kinds = values.map((value) => (isQuantity(value) ? "quantity" : isMissingNumber(value) ? "none" : "text"));
  return { row, keys, kinds, filled: keys.filter(Boolean).length };
}

/** Columns named 0, 1, 2 … or by years. */
function countsUp(keys: string[]): boolean {
  const numbers = keys.map(Number);
  const [first] = numbers;
  const plausible = first >= 1900 && first <= 2100 ? numbers.length >= 2 : first === 0 && numbers.length >= 4;
  return plausible && keys.every((key, i) => key === String(first + i));
}

/** The header among rows that have columns of numbers: words where the rows below have numbers. */
function headerOverNumbers(wide: SampledRow[], numeric: number[], filled: Uint32Array): SampledRow[] {
  const isWords = ({ kinds }: SampledRow): boolean => {
    const words = numeric.filter((column) => kinds[column] === "text").length;
    return words > 0 && words >= numeric.filter((column) => kinds[column] === "quantity").length;
  };
  const countsUpIn = ({ keys, kinds }: SampledRow): boolean => countsUp(keys.filter((_, c) => kinds[c] === "quantity"));
  if (countsUpIn(wide[0]) && !wide.slice(1).some(countsUpIn)) return [wide[0]];

  // In a narrow table, "Exported, 1 May" is as wide as the data, and only a blank row sets it apart.
  const afterDetails = wide
    .slice(0, 10)
    .findLastIndex(
      (row, i) =>
        i > 0 &&
        isWords(row) &&
        !filled.includes(row.row - 1) &&
        !wide.slice(0, i).some((other) => other.keys.join() === row.keys.join()),
    );
  const candidates = wide.slice(Math.max(afterDetails, 0));
  const end = candidates.findIndex((row) => !isWords(row));
  return candidates.slice(0, end < 0 ? 1 : end);
}

/** With only text to go by, a header is a row whose words do not recur below it. */
function isHeaderOverText([first, ...rest]: SampledRow[]): boolean {
  const others = rest.filter((row) => row.keys.join() !== first.keys.join());
  const recurring = first.keys.filter((key, column) => key && others.some((row) => row.keys[column] === key));
  return recurring.length < first.filled / 2;
}

export function findHeader(grid: CellGrid, filled: Uint32Array, hints: HeaderHints): HeaderPlace {
  const hasHeader = hints.hasHeader ?? grid.hasHeader;
  const at = (row: number, last: number = row): HeaderPlace => ({ headerRow: row, firstRow: last + 1 });
  if (hasHeader && grid.hasHeader) return at(0);
  if (hasHeader === false && grid.hasHeader === false) return { headerRow: undefined, firstRow: 0 };

  const sample = Array.from(filled.subarray(0, SAMPLE_ROWS), (row) => sampled(grid, row));
  const usual = quantile(Float64Array.from(sample, (row) => row.filled).sort(), 0.75);
  const lower = sample.slice(Math.min(MOST_TITLE_ROWS, Math.floor(sample.length / 2)));
  const numeric = [...indices(grid.columns)].filter((column) => {
    const count = (kind: string): number => lower.filter((row) => row.kinds[column] === kind).length;
    return count("quantity") > count("text");
  });
  // A sparse row of data is no title: it has numbers, and no words, in the columns of numbers.
  const isData = ({ kinds }: SampledRow): boolean => kinds.includes("quantity") && !kinds.includes("text");
  const firstWide = sample.findIndex((row) => row.filled >= Math.max(Math.min(2, usual), 0.6 * usual) || isData(row));
  const wide = sample.slice(firstWide);
  const none = { headerRow: undefined, firstRow: wide[0].row };
  if (hasHeader === false) return none;

  const names = new Set(hints.names?.map(headerKey));
  const matches = sample.slice(0, MOST_TITLE_ROWS).map((row) => row.keys.filter((key) => names.has(key)).length);
  const named = Math.max(...matches) > names.size / 2 ? sample[matches.indexOf(Math.max(...matches))] : undefined;

  // Of several rows of headings (groups, names, units), the names are the row with the most different words.
  const headings = numeric.length > 0 ? headerOverNumbers(wide, numeric, filled) : [];
  if (named) return at(named.row, headings.includes(named) ? headings[headings.length - 1].row : named.row);
  const variety = headings.map((row) => new Set(row.keys.filter(Boolean)).size);
  if (headings.length > 0) {
    return at(headings[variety.indexOf(Math.max(...variety))].row, headings[headings.length - 1].row);
  }
  const overText = numeric.length === 0 && !hints.headerless && isHeaderOverText(wide);
  return hasHeader || overText ? at(wide[0].row) : none;
}
