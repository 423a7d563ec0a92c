// Dates, as serial numbers in the 1900 system.
import { ERRORS, UnsupportedError } from "../values";
import { general, type SheetFunction, wholeNumbers } from "./sheet-function";
import { ofTexts } from "./text";

const SERIAL_OF_1970 = 25_569;
const MILLISECONDS_IN_A_DAY = 86_400_000;

function serialOf(year: number, month: number, day: number): number {
  const serial = SERIAL_OF_1970 + Date.UTC(year, month - 1, day) / MILLISECONDS_IN_A_DAY;
  // Excel takes 1900 for a leap year, and adds 1900 to a short year.
  if (year > 1900 && year < 9999 && serial > 366 && serial < 2_958_000) return serial;
  throw new UnsupportedError("makes a date near the ends of Excel's calendar");
}

export const DATES: Record<string, SheetFunction> = {
  DATE: general(3, 3, (values) => {
    const numbers = wholeNumbers(values);
    return Array.isArray(numbers) ? serialOf(numbers[0], numbers[1], numbers[2]) : numbers;
  }),
  DATEVALUE: ofTexts(1, 1, (text) => {
    const [year, month, day] = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(text)?.slice(1).map(Number) ?? [];
    if (year === undefined) throw new UnsupportedError("reads a date whose meaning depends on the region");
    const isReal = month >= 1 && month <= 12 && day >= 1 && serialOf(year, month, day) < serialOf(year, month + 1, 1);
    return isReal ? serialOf(year, month, day) : ERRORS.value;
  }),
};
