import Papa from "papaparse";
import type { CellGrid } from "../../core/cells";
import { UserError } from "../../core/errors";
import { mostCommon } from "../../core/statistics";
import { decodeText, firstAccentedWord } from "../parse/decoding";
import { assertNotTooWide } from "./layout";

const MAX_DELIMITED_BYTES = 400_000_000;
const MAX_CELLS = 30_000_000;
const MAX_LINES = 2_000_000;

const BLOCK_ROWS = 2048;
const PREVIEW_ROWS = 100;
/** In order of preference. The comma is late, since commas also turn up inside numbers and sentences. */
const SEPARATORS = ["\t", ";", "|", ","];

/** Many rows' cells in one string: a string for each cell would take several times the memory. */
interface Block {
  text: string;
  /** Where each cell starts in `text`, then where the last one ends. */
  cellStarts: Uint32Array;
  /** Each row's first cell, then the number of cells. */
  rowStarts: Uint32Array;
}

function packed(rows: string[][]): Block {
  const rowStarts = new Uint32Array(rows.length + 1);
  rows.forEach((row, i) => (rowStarts[i + 1] = rowStarts[i] + row.length));
  const cellStarts = new Uint32Array(rowStarts[rows.length] + 1);
  let cell = 0;
  for (const row of rows) for (const field of row) cellStarts[cell + 1] = cellStarts[cell++] + field.length;
  return { text: rows.map((row) => row.join("")).join(""), cellStarts, rowStarts };
}

function preview(text: string, delimiter: string): string[][] {
  return Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: PREVIEW_ROWS, skipEmptyLines: "greedy" }).data;
}

function usualWidth(rows: string[][]): number {
  return mostCommon(rows.map((row) => row.length).reverse()) ?? 1;
}

/** The separator that splits the most rows alike. Papa's own guess is misled by titles and decimal commas. */
function likeliestSeparator(head: string): string | undefined {
  let best: string | undefined;
  let bestCount = 0;
  for (const separator of SEPARATORS) {
    // Papa sees a quote only directly after the separator.
    const delimiter = head.includes(`${separator} "`) && !head.includes(`${separator}"`) ? `${separator} ` : separator;
    const rows = preview(head, delimiter);
    const width = usualWidth(rows);
    const count = width > 1 ? rows.filter((row) => row.length === width).length : 0;
    if (count > bestCount) [best, bestCount] = [delimiter, count];
  }
  return best;
}

function separated(whole: string, spacesPartCells: boolean): { text: string; delimiter: string; firstRow: number } {
  const declared = /^"?sep=(.)"?\n/i.exec(whole);
  if (declared) return { text: whole.slice(declared[0].length), delimiter: declared[1], firstRow: 1 };
  const head = whole.slice(0, 1_000_000);
  // R's write.table quotes every name, and its cells may well hold commas.
  const delimiter = /^"[^"\n]*"( "[^"\n]*")+\n/.test(head) ? undefined : likeliestSeparator(head);
  if (delimiter) return { text: whole, delimiter, firstRow: 0 };
  if (!spacesPartCells || !isPartedBySpaces(head)) return { text: whole, delimiter: "\t", firstRow: 0 };
  return { text: withSingleSpaces(whole), delimiter: " ", firstRow: 0 };
}

/** Leaves one space between cells. R's \" inside quotes becomes the usual "". */
function withSingleSpaces(text: string): string {
  return text
    .replace(/"(?:[^"\\\n]|\\.)*"| {2,}/g, (match) => (match[0] === " " ? " " : match.replaceAll('\\"', '""')))
    .replace(/^ | $/gm, "");
}

/** A single column of names has spaces too, so it takes quotes or a column of numbers to show that they part cells. */
function isPartedBySpaces(head: string): boolean {
  if (/^ *[-+.\d]\S* +[-+.]*\d|^"[^"\n]*" +["\d]/m.test(head)) return true;
  const rows = preview(withSingleSpaces(head), " ");
  const width = usualWidth(rows);
  const numbersIn = (row: string[]): number => row.filter((cell) => Number.isFinite(Number(cell))).length;
  const isHeaded = width > 2 && rows[0].length >= width - 1 && numbersIn(rows[0]) === 0;
  const alike = rows.filter((row) => row.length === width && numbersIn(row) >= (isHeaded ? 1 : 2));
  return alike.length >= Math.max(2, 0.9 * (rows.length - 1));
}

const [QUOTE, LINE_FEED] = [34, 10];

/** Counts the line ends outside quotes, which is much quicker than parsing. */
function rowCount(text: string): number {
  let [count, isQuoted] = [0, false];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === QUOTE) isQuoted = !isQuoted;
    else if (code === LINE_FEED && !isQuoted) count++;
  }
  return count;
}

function assertWithinLimits(name: string, rows: number, columns: number): void {
  if (rows <= MAX_LINES && rows * columns <= MAX_CELLS) return;
  const limits = `${MAX_LINES / 1e6} million rows or ${MAX_CELLS / 1e6} million cells`;
  throw new UserError("over-limit", `${name} is over the limit of ${limits}. Use a sample of its rows.`, {
    file: name,
  });
}

/** Reads .csv, .tsv and the like. Every cell is text as typed, or blank: `readTable` works out what it means. */
export function readDelimited(
  bytes: Uint8Array,
  name: string,
  encoding?: string,
  { spacesPartCells = true } = {},
): CellGrid {
  if (bytes.length > MAX_DELIMITED_BYTES) {
    throw new UserError(
      "over-limit",
      `${name} is over the limit of ${MAX_DELIMITED_BYTES / 1e6} MB. Use a sample of its rows.`,
      { file: name },
    );
  }
  const decoded = decodeText(bytes, name, encoding);
  const codePageSample = !encoding && decoded.encoding === "windows-1252" ? firstAccentedWord(decoded.text) : undefined;
  const { text, delimiter, firstRow } = separated(decoded.text, spacesPartCells);
  const head = preview(text.slice(0, 1_000_000), delimiter);
  const width = usualWidth(head);
  // R leaves out the header of its column of row names.
  const unnamedFirst =
    head.length > 2 && head[0].length === width - 1 && width > 2 && hasRowNames(head.slice(1), width);
  const opening = head.slice(0, head.findIndex((row) => row.length === width) + 1);
  const widest = Math.max(width, ...opening.map((row) => row.length));
  assertNotTooWide({ source: name, columns: widest });
  assertWithinLimits(name, rowCount(text), widest);

  const blocks: Block[] = [];
  let pending: string[][] = [];
  let [rows, columns] = [0, widest];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    // Fast mode would split the whole text into lines at once.
    fastMode: false,
    step: ({ data, errors }) => {
      const fault = faultOf(data, errors.length > 0, widest, delimiter);
      if (fault)
        throw new UserError("invalid-file", `Row ${firstRow + rows + 1} of ${name} ${fault}`, {
          file: name,
          cell: `A${firstRow + rows + 1}`,
        });
      if (data.length > columns) columns = Math.max(columns, data.findLastIndex((field) => field.trim() !== "") + 1);
      assertWithinLimits(name, ++rows, columns);
      if (pending.push(rows === 1 && unnamedFirst ? ["", ...data] : data) < BLOCK_ROWS) return;
      blocks.push(packed(pending));
      pending = [];
    },
  });
  blocks.push(packed(pending));
  return gridOf(
    blocks,
    { source: name, origin: { row: firstRow, column: 0 }, rows, columns, codePageSample },
    delimiter[0],
  );
}

function hasRowNames(rows: string[][], width: number): boolean {
  const names = new Set(rows.map(([name]) => name));
  const areNames = [...names].every((name) => /^\d+$|\p{L}/u.test(name));
  // The first row under a title or a detail is the header, with a word over a column of numbers.
  const startsWithData = rows[0].every(
    (cell, column) => /\d|^(NA)?$/.test(cell) || !/^[-\d.,]+$/.test(rows[1][column]),
  );
  return names.size === rows.length && areNames && startsWithData && rows.some((row) => row[width - 1]);
}

function faultOf(fields: string[], badQuotes: boolean, widest: number, delimiter: string): string | undefined {
  if (badQuotes)
    return `has a quotation mark that is not closed. Close it, or double it ("") if it is part of the text.`;
  // Whatever lies past an empty cell is a note beside the table.
  if (fields.length <= widest || fields[widest].trim() === "") return undefined;
  const separator = JSON.stringify(delimiter[0]);
  return `has ${fields.length} values where the others have ${widest}. Put quotes around a value that holds ${separator}.`;
}

// Apart from the parser, so that the grid's closures do not keep the whole text alive.
function gridOf(blocks: Block[], shape: Omit<CellGrid, "value" | "numberKind">, separator: string): CellGrid {
  return {
    ...shape,
    separator,
    numberKind: () => "plain",
    value(row, column) {
      const { text, cellStarts, rowStarts } = blocks[Math.floor(row / BLOCK_ROWS)];
      const cell = rowStarts[row % BLOCK_ROWS] + column;
      if (cell >= rowStarts[(row % BLOCK_ROWS) + 1]) return null;
      return text.slice(cellStarts[cell], cellStarts[cell + 1]) || null;
    },
  };
}
