// Reads a column as numbers or dates, and settles what "1,234" and "01/02/2024" mean from the cells around them.
import { cellAddress, type CellGrid } from "./cells";
import { type DateOrder, readDate } from "./date-text";
import { type DecimalMark, readNumber } from "./number-text";
import { isMissingNumber, labelOf, quoted } from "./text";

export interface Conventions {
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
}

/** What a column's cells say of a choice between two readings. Each entry is the index of the first such cell. */
interface Evidence {
  onlyFirst?: number;
  onlySecond?: number;
  /** Cells that can be read either way, with different results. */
  either?: number;
}

export interface Scan {
  position: number;
  /** With a decimal point and the day first, where that is possible. NaN is blank or odd. */
  values: Float64Array;
  numbers: number;
  dates: number;
  booleans: number;
  /** Cells that are none of those, and not blank. */
  odd: number;
  /** The first few different odd texts, each with its first index. */
  oddTexts: Map<string, number>;
  /** Some are written like 007, as codes are. */
  padded: boolean;
  /** Some are written like 987: beside 1.234, that hints at thousands. */
  hundreds: boolean;
  decimal: Evidence;
  dateOrder: Evidence;
  currencies: Map<string, number>;
}

export const MANY_ODD_TEXTS = 10;
const PLAIN = /^-?(?:0|[1-9]\d{0,17})(?:\.\d{1,40})?$/;
const LIKE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;

function weigh(evidence: Evidence, first: number, second: number, index: number): number {
  if (Number.isNaN(first)) evidence.onlySecond ??= index;
  else if (Number.isNaN(second)) evidence.onlyFirst ??= index;
  else if (first !== second) evidence.either ??= index;
  return Number.isNaN(first) ? second : first;
}

function scanText(scan: Scan, typed: string, index: number): number {
  if (PLAIN.test(typed)) {
    scan.numbers++;
    if (!typed.includes(".")) scan.hundreds ||= typed.length === 3;
    else if (scan.decimal.onlyFirst === undefined || scan.decimal.either === undefined) {
      scan.decimal[LIKE_THOUSANDS.test(typed) ? "either" : "onlyFirst"] ??= index;
    }
    return Number(typed);
  }
  if (isMissingNumber(typed)) return NaN;
  const text = labelOf(typed);
  const number = readNumber(text);
  if (number) {
    scan.numbers++;
    scan.padded ||= /^0\d+$/.test(text);
    scan.hundreds ||= /^\D*[1-9]\d\d\D*$/.test(text);
    if (number.currency && !scan.currencies.has(number.currency)) scan.currencies.set(number.currency, index);
    return weigh(scan.decimal, number.point, number.comma, index);
  }
  if (/^(true|false)$/i.test(text)) {
    scan.booleans++;
    return Number(text.length === "true".length);
  }
  const date = readDate(text);
  if (date) {
    scan.dates++;
    return weigh(scan.dateOrder, date["day-first"], date["month-first"], index);
  }
  scan.odd++;
  if (scan.oddTexts.size <= MANY_ODD_TEXTS && !scan.oddTexts.has(text)) scan.oddTexts.set(text, index);
  return NaN;
}

export function scanColumn(grid: CellGrid, rows: Uint32Array, position: number): Scan {
  const values = new Float64Array(rows.length).fill(NaN);
  const counts = { numbers: 0, dates: 0, booleans: 0, odd: 0, padded: false, hundreds: false };
  const scan: Scan = {
    position,
    values,
    ...counts,
    oddTexts: new Map(),
    decimal: {},
    dateOrder: {},
    currencies: new Map(),
  };
  for (let index = 0; index < rows.length; index++) {
    const value = grid.value(rows[index], position);
    if (typeof value === "string") {
      if (scan.odd > 0 && scan.oddTexts.has(value)) scan.odd++;
      else values[index] = scanText(scan, value, index);
    } else if (typeof value === "boolean") {
      scan.booleans++;
      values[index] = Number(value);
    } else if (typeof value === "number" && Number.isFinite(value)) {
      scan[grid.numberKind(rows[index], position) === "date" ? "dates" : "numbers"]++;
      values[index] = value;
    }
  }
  return scan;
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
  const [one, another] = scan.currencies.values();
  if (another !== undefined)
    return `${cell(one)} and ${cell(another)} are in different currencies. Convert them to one`;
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
      return `${cell(scan.decimal.either)} could have decimals or thousands. Write it with no thousands mark`;
    if (decimal === "comma") reread((text) => readNumber(text)?.comma);
  }
  if (scan.dateOrder.either !== undefined) {
    const order = own.dateOrder ?? table.dateOrder;
    if (!order)
      return `${cell(scan.dateOrder.either)} could have the day or the month first. Write dates like 2024-01-31`;
    if (order === "month-first") reread((text) => readDate(text)?.["month-first"]);
  }
  return undefined;
}
