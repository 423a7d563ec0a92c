// Answers that are typed as numbers: how they are spelled, and how they are rounded.
import { cellAddress } from "../../core/cells";
import type { Matrix } from "../../core/matrix";
import { cellIn, findArea, valuesIn } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { readNumber } from "../../data/parse/number-text";
import type { ValuesOf } from "../blocks/reference-values";
import type { Design } from "../design";

/** Just under one unit, so that digits may be cut off as well as rounded, but the last one may not be wrong. */
const NEARLY_A_UNIT = 0.99;

/**
 * The sheet with its answers' text read as numbers. A spreadsheet keeps "0,59" as text where its decimal mark is a
 * point, and the other way round. "1,250" is read in whichever way is nearer to the right answer.
 */
export function withTextAsNumbers(sheet: SheetSnapshot, { exercise }: Design, truth: ValuesOf): SheetSnapshot {
  const numbers = new Map<string, number>();
  for (const name of exercise?.blanks ?? []) {
    const area = findArea(sheet, name);
    if (!area) continue;
    valuesIn(sheet, area).forEach((values, row) =>
      values.forEach((value, column) => {
        const cell = cellIn(area, row, column);
        if (typeof value !== "string" || sheet.isSpilled(cell) || sheet.formula(cell) !== undefined) return;
        const reading = readNumber(value.trim());
        if (!reading || reading.unit || reading.bound) return;
        const miss = (number: number): number => Math.abs(number - (truth(name)?.[row]?.[column] ?? 0));
        const [nearer] = [reading.point, reading.comma].filter(Number.isFinite).sort((a, b) => miss(a) - miss(b));
        numbers.set(cellAddress(cell), nearer);
      }),
    );
  }
  return numbers.size === 0
    ? sheet
    : { ...sheet, value: (cell) => numbers.get(cellAddress(cell)) ?? sheet.value(cell) };
}

function decimalsOf(value: number): number {
  const [digits, exponent] = Number(value.toPrecision(15)).toExponential().split("e");
  return (digits.split(".")[1]?.length ?? 0) - Number(exponent);
}

/** Half a unit in the last decimal place of the typical block. Whole numbers are taken to be exact. */
export function roundingErrorIn(blocks: readonly Matrix[]): number {
  const decimals = blocks
    .filter((values) => values.flat().every(Number.isFinite))
    .map((values) => values.flat().reduce((most, value) => Math.max(most, decimalsOf(value)), 0))
    .filter((count) => count > 0)
    .sort((a, b) => a - b);
  return decimals.length > 0 ? 0.5 * 10 ** -decimals[Math.floor(decimals.length / 2)] : 0;
}

/** Half a unit in a number's last digit, counting at least two significant ones. */
export function errorOfOwnDigits(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return 0;
  return 0.5 * 10 ** -Math.max(decimalsOf(value), 1 - Math.floor(Math.log10(Math.abs(value))));
}

/** The tolerance that suits a student who rounds this much. */
export function toleranceForRounding(roundingError: number): number {
  return 2 * NEARLY_A_UNIT * roundingError;
}
