// Settles what "1,234" and "01/02/2024" mean from the cells around them.
import { cellAddress, type CellGrid } from "./cells";
import { type DateOrder, readDate } from "./date-text";
import { type DecimalMark, readNumber } from "./number-text";
import type { Evidence, Scan } from "./quantities";
import { labelOf, quoted } from "./text";

export interface Conventions {
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
}

/** Blank, or a serial number from 1927 to 2118. */
function couldBeDate(value: number): boolean {
  return !(value < 10_000 || value > 80_000);
}

function shown<Choice>(evidence: Evidence[], first: Choice, second: Choice): Choice | undefined {
  const forFirst = evidence.some(({ onlyFirst }) => onlyFirst !== undefined);
  const forSecond = evidence.some(({ onlySecond }) => onlySecond !== undefined);
  return forFirst === forSecond ? undefined : forFirst ? first : second;
}

/** The conventions that these columns prove, if they agree. */
export function conventionsOf(scans: readonly Scan[]): Conventions {
  const quantities = scans.filter((scan) => scan.numbers + scan.dates > scan.odd);
  const [decimals, orders] = [quantities.map((scan) => scan.decimal), quantities.map((scan) => scan.dateOrder)];
  return {
    decimal: shown<DecimalMark>(decimals, "point", "comma"),
    dateOrder: shown<DateOrder>(orders, "day-first", "month-first"),
  };
}

/** With no proof in the table, only a reading that nobody would doubt is taken. */
function presumedDecimal(grid: CellGrid, scan: Scan, example: string): DecimalMark | undefined {
  if (grid.separator === "," || /[$£¥₹]/.test(example)) return "point";
  if (example.includes(",")) return scan.hundreds ? "point" : undefined;
  return scan.hundreds ? undefined : "point";
}

/** Puts the final readings in `scan.values`, or says which cell stands in the way. */
export function settle(grid: CellGrid, rows: Uint32Array, scan: Scan, table: Conventions): string | undefined {
  const textAt = (index: number): string => labelOf(grid.value(rows[index], scan.position));
  const cell = (index: number): string => {
    const address = cellAddress({ row: grid.origin.row + rows[index], column: grid.origin.column + scan.position });
    return `${address} (${quoted(textAt(index))})`;
  };
  const [odd] = scan.oddTexts.values();
  if (odd !== undefined)
    return `${cell(odd)} is not a ${scan.dates > scan.numbers ? "date" : "number"}. Correct or clear it`;
  // Excel turns a typed 1.5 into 1 May. Only a date that has lost its format may stand among dates as a number.
  if (scan.firstDate !== undefined && scan.firstNumber !== undefined && !scan.values.every(couldBeDate)) {
    return `${cell(scan.firstDate)} is a date, but ${cell(scan.firstNumber)} is a number. Make them all one or the other`;
  }
  const [one, another] = scan.units.values();
  if (another !== undefined) return `${cell(one)} and ${cell(another)} are in different units. Convert them to one`;
  for (const [{ onlyFirst, onlySecond }, what] of [
    [scan.decimal, "use different decimal marks"],
    [scan.dateOrder, "put the day and the month in different orders"],
  ] as const) {
    if (onlyFirst === undefined || onlySecond === undefined) continue;
    return `${cell(onlyFirst)} and ${cell(onlySecond)} ${what}. Write them alike`;
  }

  const own = conventionsOf([scan]);
  const reread = (read: (text: string) => number | undefined): void =>
    rows.forEach((row, index) => {
      if (typeof grid.value(row, scan.position) === "string")
        scan.values[index] = read(textAt(index)) ?? scan.values[index];
    });
  if (scan.decimal.either !== undefined) {
    const decimal = own.decimal ?? table.decimal ?? presumedDecimal(grid, scan, textAt(scan.decimal.either));
    if (!decimal)
      return `${cell(scan.decimal.either)} could have decimals or thousands. Write it with no thousands mark, or set the decimal mark`;
    if (decimal === "comma") reread((text) => readNumber(text)?.comma);
  }
  if (scan.dateOrder.either !== undefined) {
    const order = own.dateOrder ?? table.dateOrder;
    if (!order)
      return `${cell(scan.dateOrder.either)} could have the day or the month first. Write dates like 2024-01-31, or set the date order`;
    if (order === "month-first") reread((text) => readDate(text)?.["month-first"]);
  }
  return undefined;
}
