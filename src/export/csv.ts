import Papa from "papaparse";
import type { Constant } from "../sheets/plan";

/** Text that a spreadsheet would run as a formula. A signed number is not. */
const FORMULA = /^(?![+-][\d.,\s]*\d([eE][+-]?\d+)?%?$)[=+\-@\t\r]/;
/** Text that would otherwise be read as a number or a date. */
const LOOKS_NUMERIC = /^0\d|^\d+\/\d+$/;
const ROWS_AT_A_TIME = 10_000;

/** `rowAt` is called for each row in turn, so that a large table is never held twice. */
export function csvText(rows: number, rowAt: (row: number) => Constant[]): string {
  const pieces: string[] = [];
  for (let first = 0; first < rows; first += ROWS_AT_A_TIME) {
    const some = Array.from({ length: Math.min(ROWS_AT_A_TIME, rows - first) }, (_, offset) =>
      rowAt(first + offset).map((value) => (typeof value === "boolean" ? String(value).toUpperCase() : value)),
    );
    const quotes = (value: unknown): boolean => typeof value === "string" && LOOKS_NUMERIC.test(value);
    pieces.push(Papa.unparse(some, { escapeFormulae: FORMULA, quotes, newline: "\n" }), "\n");
  }
  // Excel reads a file as UTF-8 only after this mark, which other programs are better off without.
  return (pieces.some((piece) => /[^\0-\x7f]/.test(piece)) ? "\uFEFF" : "") + pieces.join("");
}
