import { readNumber } from "../data/parse/number-text";

/** An amount of money as people type it: 100, $100, 1,000, 1.000,50 € or 0,5. Undefined for anything else. */
export function typedAmount(text: string): number | undefined {
  const read = readNumber(text);
  if (!read || read.bound || read.measured || text.includes("%")) return undefined;
  // 1.000 is one and 1,000 a thousand, except beside a currency whose decimal mark is the comma.
  const readings =
    /€|kr|zł|Kč/i.test(read.unit) && /\d\.\d{3}\b/.test(text) ? [read.comma, read.point] : [read.point, read.comma];
  return readings.find((amount) => amount >= 0 && amount < Infinity);
}

/** A share as people type it: 0.3, 0,3 or 30%. Undefined for anything else, or outside 0 to 1. */
export function typedShare(text: string): number | undefined {
  const read = readNumber(text.trim());
  if (!read || read.bound || read.measured) return undefined;
  return [read.point, read.comma].find((share) => share >= 0 && share <= 1);
}
