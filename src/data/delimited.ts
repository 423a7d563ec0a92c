import Papa from "papaparse";
import { UserError } from "../errors";
import type { CellGrid } from "./cells";
import { mostCommon } from "./statistics";
import { decodeText } from "./text";

const MAX_DELIMITED_BYTES = 400_000_000;
const MAX_CELLS = 30_000_000;
const MAX_LINES = 2_000_000;

const BLOCK_ROWS = 2048;
const PREVIEW_ROWS = 100;
/** A tie goes to the earlier, since commas also turn up inside numbers and sentences. */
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

function separated(whole: string): { text: string; delimiter: string; firstRow: number } {
  const declared = /^"?sep=(.)"?\n/i.exec(whole);
  if (declared) return { text: whole.slice(declared[0].length), delimiter: declared[1], firstRow: 1 };
  const head = whole.slice(0, 1_000_000);
  const delimiter = likeliestSeparator(head);
  if (delimiter) return { text: whole, delimiter, firstRow: 0 };
  const numbersInColumns = /^ *[-+.\d]\S* +[-+.]*\d/m.test(head);
  if (!numbersInColumns) return { text: whole, delimiter: "\t", firstRow: 0 };
  return { text: whole.replace(/ +/g, " ").replace(/^ | $/gm, ""), delimiter: " ", firstRow: 0 };
}

/** Reads .csv, .tsv and the like. Every cell is text as typed, or blank: `readTable` works out what it means. */
export function readDelimited(bytes: Uint8Array, name: string, encoding?: string): CellGrid {
  if (bytes.length > MAX_DELIMITED_BYTES) {
    throw new UserError(`${name} is over the limit of ${MAX_DELIMITED_BYTES / 1e6} MB. Use a sample of its rows.`);
  }
  const { text, delimiter, firstRow } = separated(decodeText(bytes, name, encoding));
  const head = preview(text.slice(0, 1_000_000), delimiter);
  const width = usualWidth(head);
  // R leaves out the header of its column of row names.
  const unnamedFirst = head.length > 2 && head[0].length === width - 1 && width > 2 && head.slice(1).every(isRowNamed);
  const opening = head.slice(0, head.findIndex((row) => row.length === width) + 1);
  const widest = Math.max(width, ...opening.map((row) => row.length));

  const blocks: Block[] = [];
  let pending: string[][] = [];
  let rows = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    // Fast mode would split the whole text into lines at once.
    fastMode: false,
    step: ({ data, errors }) => {
      const fault = faultOf(data, errors.length > 0, widest, delimiter);
      if (fault) throw new UserError(`Row ${firstRow + rows + 1} of ${name} ${fault}`);
      if (++rows > MAX_LINES || rows * widest > MAX_CELLS) {
        const limits = `${MAX_LINES / 1e6} million rows or ${MAX_CELLS / 1e6} million cells`;
        throw new UserError(`${name} is over the limit of ${limits}. Use a sample of its rows.`);
      }
      if (pending.push(rows === 1 && unnamedFirst ? ["", ...data] : data) < BLOCK_ROWS) return;
      blocks.push(packed(pending));
      pending = [];
    },
  });
  blocks.push(packed(pending));
  return gridOf(blocks, { source: name, origin: { row: firstRow, column: 0 }, rows, columns: widest }, delimiter[0]);
}

function isRowNamed(row: string[], index: number): boolean {
  return row[0] === String(index + 1) && row.at(-1) !== "";
}

function faultOf(fields: string[], badQuotes: boolean, widest: number, delimiter: string): string | undefined {
  if (badQuotes)
    return `has a quotation mark that is not closed. Close it, or double it ("") if it is part of the text.`;
  if (fields.length <= widest || fields.slice(widest).every((field) => field.trim() === "")) return undefined;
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
