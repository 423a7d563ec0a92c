import type { CellError } from "../../core/cells";
import {
  broadcast,
  detached,
  ERRORS,
  isErrorValue,
  isSingle,
  itemsOf,
  type Scalar,
  toNumber,
  UnsupportedError,
} from "../values";
import { general, MANY, type SheetFunction } from "./sheet-function";

/** Between these sizes, Excel writes a number's 15 digits with no exponent. */
const PLAIN_NUMBERS = { from: 1e-4, to: 1e15 };
const LONGEST_TEXT = 32_767;

function toText(scalar: Scalar): string | CellError {
  const value = detached(scalar, "makes text from the weights") ?? "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value !== "number") return value;
  const rounded = Number(value.toPrecision(15));
  if (rounded !== 0 && (Math.abs(rounded) < PLAIN_NUMBERS.from || Math.abs(rounded) >= PLAIN_NUMBERS.to))
    throw new UnsupportedError("makes text from a very large or very small number");
  return String(rounded);
}

/** A function of its arguments as text. One that counts characters turns those back into numbers. */
export function ofTexts(fewest: number, most: number, value: (...texts: string[]) => Scalar): SheetFunction {
  return general(fewest, most, (values) =>
    broadcast(values, (cells) => {
      const texts = cells.map(toText);
      return texts.find(isErrorValue) ?? value(...(texts as string[]));
    }),
  );
}

/** Spreadsheets differ on how many characters a surrogate pair counts for. */
function countable(text: string): string {
  if (/[\uD800-\uDFFF]/.test(text)) throw new UnsupportedError("counts the characters of unusual text");
  return text;
}

function count(text: string, least: number, value: (whole: number) => Scalar): Scalar {
  const number = toNumber(text);
  return typeof number === "number" && number >= least ? value(Math.trunc(number)) : ERRORS.value;
}

function numberValue(text: string, mark: string, group: string): Scalar {
  const [whole, fraction = "", ...more] = text.replaceAll(" ", "").split(mark);
  const digits = `${whole.replaceAll(group, "")}.${fraction}`;
  const [, plain, percent] = /^(-?(?:\d+\.\d*|\.\d+))(%?)$/.exec(digits.replace(/%\.$/, ".%")) ?? [];
  if (plain !== undefined && more.length === 0) return Number(plain) / (percent ? 100 : 1);
  if (/^[?A-Za-z/]+$/.test(text)) return ERRORS.value;
  throw new UnsupportedError("reads a number that is written in an unusual way");
}

export const TEXT: Record<string, SheetFunction> = {
  "&": ofTexts(2, 2, (a, b) => a + b),
  EXACT: ofTexts(2, 2, (a, b) => a === b),
  TRIM: ofTexts(1, 1, (text) => text.replace(/ +/g, " ").replace(/^ | $/g, "")),
  LOWER: ofTexts(1, 1, (text) => text.toLowerCase()),
  CHAR: ofTexts(1, 1, (code) =>
    count(code, 1, (whole) => {
      if (whole > 127) throw new UnsupportedError("makes a character that depends on the computer's code page");
      return String.fromCharCode(whole);
    }),
  ),
  LEN: ofTexts(1, 1, (text) => countable(text).length),
  MID: ofTexts(3, 3, (text, start, length) =>
    count(start, 1, (first) => count(length, 0, (taken) => countable(text).slice(first - 1, first - 1 + taken))),
  ),
  LEFT: ofTexts(2, 2, (text, length) => count(length, 0, (taken) => countable(text).slice(0, taken))),
  RIGHT: ofTexts(2, 2, (text, length) => count(length, 0, (taken) => (taken ? countable(text).slice(-taken) : ""))),
  TEXTJOIN: general(3, MANY, (values) => {
    const texts = values.flatMap(itemsOf).map(toText);
    if (!values.slice(0, 2).every(isSingle) || !["TRUE", "FALSE"].includes(texts[1] as string))
      throw new UnsupportedError("joins text in an unusual way");
    const [separator, skipsEmpty, ...parts] = texts as string[];
    const joined = parts.filter((part) => part !== "" || skipsEmpty === "FALSE").join(separator);
    return texts.find(isErrorValue) ?? (joined.length <= LONGEST_TEXT ? joined : ERRORS.value);
  }),
  FIND: ofTexts(2, 2, (wanted, text) => countable(text).indexOf(wanted) + 1 || ERRORS.value),
  SUBSTITUTE: ofTexts(3, 3, (text, old, replacement) => (old ? text.split(old).join(replacement) : text)),
  REPT: ofTexts(2, 2, (text, times) =>
    count(times, 0, (whole) => (whole * text.length <= LONGEST_TEXT ? text.repeat(whole) : ERRORS.value)),
  ),
  NUMBERVALUE: ofTexts(3, 3, numberValue),
  ISTEXT: general(1, 1, (values) => broadcast(values, ([value]) => typeof value === "string")),
};
