// Rows that sum up or annotate a table, and are not examples.
import type { CellGrid, CellValue } from "./cells";
import { isQuantity } from "./header";
import { type DecimalMark, readNumber } from "./number-text";
import { indices } from "./statistics";
import { isBlank, keyOf, labelOf } from "./text";

export const TOTAL_LABEL =
  /^((grand |sub-? ?)?totals?( .{1,30})?|.{1,40} total|sum|summe|gesamt\S*|ergebnis|totale|totaal|suma|итого|合計|合计|总计|average|avg|mean|median|count|min(imum)?|max(imum)?|st(d|d?\.? ?dev)\.?):?$/i;
/** The rest may be labels or names, as "average" and "Max" are, so they need more proof. */
const PLAIN_TOTAL = /^((grand |sub-? ?)?totals?|sum|summe|gesamt\S*):?$/i;
const MOST_EXTRAS = 12;

function numberIn(value: CellValue, mark: DecimalMark): number {
  if (typeof value !== "string") return typeof value === "number" ? value : NaN;
  const plain = mark === "point" && value.trim() !== "" ? Number(value) : NaN;
  return Number.isNaN(plain) ? (readNumber(labelOf(value))?.[mark] ?? NaN) : plain;
}

type Summary = "sum" | "mean";

function summarises(
  grid: CellGrid,
  row: number,
  column: number,
  above: Uint32Array,
  mark: DecimalMark,
  summary: Summary,
): boolean {
  const claimed = numberIn(grid.value(row, column), mark);
  if (!claimed) return false;
  let [total, count, terms] = [0, 0, 0];
  for (const other of above) {
    const value = numberIn(grid.value(other, column), mark);
    if (!Number.isNaN(value)) count++;
    if (value) [total, terms] = [total + value, terms + 1];
  }
  // A mean is shown to fewer digits than a sum.
  const [actual, tolerance] = summary === "sum" ? [total, 1e-4] : [total / count, 0.02];
  return terms >= 2 && Math.abs(actual - claimed) <= tolerance * Math.abs(claimed);
}

/** Whether at least this share of a row's numbers are the sums, or the means, of the rows above. */
export function isSummedUp(
  grid: CellGrid,
  row: number,
  above: Uint32Array,
  share: number,
  summary: Summary = "sum",
): boolean {
  const numbers = indices(grid.columns).filter((column) => isQuantity(grid.value(row, column)));
  let spare = Math.floor(numbers.length * (1 - share));
  for (const column of numbers) {
    const agrees = (["point", "comma"] as const).some((mark) => summarises(grid, row, column, above, mark, summary));
    if (!agrees && --spare < 0) return false;
  }
  return numbers.length > 0;
}

function extraKind(grid: CellGrid, row: number, above: Uint32Array): "totals" | "title or note" | undefined {
  const filled = indices(grid.columns).filter((column) => !isBlank(grid.value(row, column)));
  const [column] = filled;
  const first = grid.value(row, column);
  const label = labelOf(first);
  const recent = above.subarray(-200);
  const amongNumbers = recent.filter((other) => isQuantity(grid.value(other, column))).length > recent.length / 2;
  const usualCells = indices(grid.columns).filter((other) => !isBlank(grid.value(above[0], other))).length;
  const setApart = above[above.length - 1] < row - 1;

  if (!isQuantity(first)) {
    if (recent.some((other) => keyOf(labelOf(grid.value(other, column))) === keyOf(label))) return undefined;
    const outOfPlace = amongNumbers || setApart || filled.length < usualCells;
    if (PLAIN_TOTAL.test(label)) return "totals";
    if (TOTAL_LABEL.test(label) && (outOfPlace || isSummedUp(grid, row, above, 0.75, "mean"))) return "totals";
    const prose = amongNumbers || setApart || /^(#|\*|```|\(|(source|note)s?\b)/i.test(label);
    if (filled.length === 1 && usualCells > 1 && prose) return "title or note";
  }
  // Without a label, only the arithmetic gives a totals row away; over a few rows it could be chance.
  return above.length >= 8 && isSummedUp(grid, row, above, 0.75) ? "totals" : undefined;
}

/** The totals and footnotes at the foot of a table. */
export function trailingExtras(grid: CellGrid, rows: Uint32Array): Map<number, "totals" | "title or note"> {
  const extras = new Map<number, "totals" | "title or note">();
  for (let last = rows.length - 1; last > 0 && extras.size < MOST_EXTRAS; last--) {
    const kind = extraKind(grid, rows[last], rows.subarray(0, last));
    if (!kind) break;
    extras.set(rows[last], kind);
  }
  return extras;
}
