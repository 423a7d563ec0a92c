import type { CellError } from "../../core/cells";
import { broadcast, detached, isErrorValue, type Scalar, UnsupportedError } from "../values";
import { general, type SheetFunction } from "./sheet-function";

/** Between these sizes, Excel writes a number's 15 digits with no exponent. */
const PLAIN_NUMBERS = { from: 1e-4, to: 1e15 };

function toText(scalar: Scalar): string | CellError {
  const value = detached(scalar, "makes text from the weights") ?? "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value !== "number") return value;
  const rounded = Number(value.toPrecision(15));
  if (rounded !== 0 && (Math.abs(rounded) < PLAIN_NUMBERS.from || Math.abs(rounded) >= PLAIN_NUMBERS.to))
    throw new UnsupportedError("makes text from a very large or very small number");
  return String(rounded);
}

function ofTwoTexts(combine: (a: string, b: string) => Scalar): SheetFunction {
  return general(2, 2, (values) =>
    broadcast(values, (cells) => {
      const [a, b] = cells.map(toText);
      return isErrorValue(a) ? a : isErrorValue(b) ? b : combine(a, b);
    }),
  );
}

export const TEXT: Record<string, SheetFunction> = {
  "&": ofTwoTexts((a, b) => a + b),
  EXACT: ofTwoTexts((a, b) => a === b),
  ISTEXT: general(1, 1, (values) => broadcast(values, ([value]) => typeof value === "string")),
};
