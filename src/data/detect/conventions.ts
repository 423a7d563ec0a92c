// Decides what "1,234" and "01/02/2024" mean from the cells around them.
import type { CellGrid } from "../../core/cells";
import { quantile } from "../../core/statistics";
import { quoted } from "../../core/wording";
import type { ColumnConventions } from "../parse/column-conventions";
import { type DateOrder, readDate } from "../parse/date-text";
import { type DecimalMark, readNumber } from "../parse/number-text";
import { type ColumnCells, describeCell, textAt, valueAt } from "./column-cells";
import type { FormatEvidence, Scan } from "./quantities";

export interface Conventions {
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
}

const FEWEST_SPACED_DATES = 8;
/** An even series may miss three steps in a row. */
const [EVEN, UNEVEN] = [4.5, 50];

/** Blank, or a serial number from 1927 to 2118. */
function couldBeDate(value: number): boolean {
  return !(value < 10_000 || value > 80_000);
}

function provenChoice<Choice>(evidence: FormatEvidence[], first: Choice, second: Choice): Choice | undefined {
  const forFirst = evidence.some(({ onlyFirst }) => onlyFirst !== undefined);
  const forSecond = evidence.some(({ onlySecond }) => onlySecond !== undefined);
  return forFirst === forSecond ? undefined : forFirst ? first : second;
}

export function isMostlyQuantities({ numbers, dates, odd }: Scan): boolean {
  return numbers + dates > odd;
}

/** The conventions that these columns prove, if they agree. */
export function conventionsOf(scans: readonly Scan[]): Conventions {
  const quantities = scans.filter(isMostlyQuantities);
  const [decimals, orders] = [quantities.map((scan) => scan.decimal), quantities.map((scan) => scan.dateOrder)];
  return {
    decimal: provenChoice<DecimalMark>(decimals, "point", "comma"),
    dateOrder: provenChoice<DateOrder>(orders, "day-first", "month-first"),
  };
}

/** The decimal mark when no cell proves one: from the file's separator, a currency sign or the numbers' sizes. */
function presumedDecimal(grid: CellGrid, scan: Scan, example: string): DecimalMark | undefined {
  if (grid.separator === "," || /[$£¥₹]/.test(example)) return "point";
  if (example.includes(",")) return scan.hundreds ? "point" : undefined;
  return scan.hundreds ? undefined : "point";
}

/** The longest gap between different dates, over the usual one. */
function unevenness(dates: Float64Array): number {
  const sorted = Float64Array.from(new Set(dates.filter(Number.isFinite).map(Math.floor))).sort();
  if (sorted.length < FEWEST_SPACED_DATES) return NaN;
  const gaps = sorted
    .subarray(1)
    .map((date, i) => date - sorted[i])
    .sort();
  return gaps[gaps.length - 1] / quantile(gaps, 0.5);
}

/** 1/1/2015, 2/1/2015 … 1/1/2016 are month after month in one order, and twelve days of each January in the other. */
function evenlySpacedOrder(cells: ColumnCells, { values }: Scan): DateOrder | undefined {
  const swapped = values.map((value, index) =>
    typeof valueAt(cells, index) === "string" ? (readDate(textAt(cells, index))?.["month-first"] ?? value) : value,
  );
  const [dayFirst, monthFirst] = [values, swapped].map(unevenness);
  if (!(Math.min(dayFirst, monthFirst) < EVEN && Math.max(dayFirst, monthFirst) > UNEVEN)) return undefined;
  return dayFirst < monthFirst ? "day-first" : "month-first";
}

/** Why a column cannot be read in any one way, naming the cell. */
export function inconsistencyIn(cells: ColumnCells, scan: Scan): string | undefined {
  const cell = (index: number): string => describeCell(cells, index);
  const [odd] = scan.oddTexts.values();
  if (odd !== undefined)
    return `${cell(odd)} is not a ${scan.dates > scan.numbers ? "date" : "number"}. Correct or clear it`;
  // Excel turns a typed 1.5 into 1 May. Only a date that has lost its format may stand among dates as a number.
  if (scan.firstDate !== undefined && scan.firstNumber !== undefined && !scan.values.every(couldBeDate)) {
    return `${cell(scan.firstDate)} is a date, but ${cell(scan.firstNumber)} is a number. Make them all one or the other`;
  }
  const [one, another] = scan.units.values();
  if (another !== undefined) return `${cell(one)} and ${cell(another)} are in different units. Convert them to one`;
  const [unit] = scan.units.keys();
  const learned = cells.remembered?.unit;
  if (unit && learned && unit !== learned) {
    return `${cell(one)} is in ${quoted(unit)}, but the model learned this column in ${quoted(learned)}. Convert it`;
  }
  for (const [{ onlyFirst, onlySecond }, what] of [
    [scan.decimal, "use different decimal marks"],
    [scan.dateOrder, "put the day and the month in different orders"],
  ] as const) {
    if (onlyFirst === undefined || onlySecond === undefined) continue;
    return `${cell(onlyFirst)} and ${cell(onlySecond)} ${what}. Write them alike`;
  }
  return undefined;
}

/**
 * Puts the final readings in `scan.values` and `conventions`, or says which cell stands in the way.
 * `table` is the fallback for cells that stay ambiguous within their column.
 */
export function resolveAmbiguities(
  cells: ColumnCells,
  scan: Scan,
  table: Conventions,
  conventions: ColumnConventions,
): string | undefined {
  const { grid, rows, judge } = cells;
  const own = conventionsOf([scan]);
  const reread = (read: (text: string) => number | undefined): void =>
    rows.forEach((_, index) => {
      if (typeof valueAt(cells, index) === "string")
        scan.values[index] = read(textAt(cells, index)) ?? scan.values[index];
    });
  if (scan.numbers > 0) conventions.decimal = own.decimal ?? table.decimal;
  if (scan.decimal.either !== undefined) {
    const cell = describeCell(cells, scan.decimal.either);
    if (!own.decimal) {
      const likely = table.decimal ?? presumedDecimal(grid, scan, textAt(cells, scan.decimal.either));
      if (!likely && judge.choice("decimal") === undefined) {
        return `${cell} could have decimals or thousands. Write it with no thousands mark, or set the decimal mark`;
      }
      conventions.decimal = judge.decide("decimal", cell, likely === "point") ? "point" : "comma";
    }
    if (conventions.decimal === "comma") {
      reread((text) => readNumber(text)?.comma);
      if (!cells.remembered && !rows.some((_, index) => textAt(cells, index).includes(",")))
        conventions.pointsAreThousands = true;
    }
  }
  if (scan.dates > 0) conventions.dateOrder = own.dateOrder ?? table.dateOrder;
  if (scan.dateOrder.either !== undefined) {
    const cell = describeCell(cells, scan.dateOrder.either);
    if (!own.dateOrder) {
      const likely = table.dateOrder ?? evenlySpacedOrder(cells, scan);
      if (!likely && judge.choice("dateOrder") === undefined) {
        return `${cell} could have the day or the month first. Write dates like 2024-01-31, or set the date order`;
      }
      conventions.dateOrder = judge.decide("dateOrder", cell, likely === "day-first") ? "day-first" : "month-first";
    }
    if (conventions.dateOrder === "month-first") reread((text) => readDate(text)?.["month-first"]);
  }
  return undefined;
}
