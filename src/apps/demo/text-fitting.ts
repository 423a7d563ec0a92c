// Fitting text into a width. IronCalc's grid cuts off whatever is too wide, which can leave a different number.
import { format } from "numfmt";

/** Gives a text's width in pixels, in one font. */
export type Ruler = (text: string) => number;

export const ELLIPSIS = "…";
const formatted = (pattern: string, value: number): string => format(pattern, value, { throws: false });

/** The ways that Excel shortens a General number, from the most significant digits to the fewest. */
function* shorterForms(value: number): Generator<string> {
  const magnitude = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 10; digits >= 1; digits--) {
    const decimals = digits - 1 - magnitude;
    if (decimals >= 0 && magnitude > -10)
      yield formatted(decimals > 0 ? `0.${"#".repeat(decimals)}` : "0", value).replace(/\.$/, "");
    yield formatted(`0.${"#".repeat(digits - 1)}E+00`, value).replace(".E", "E");
  }
  if (magnitude < 0) yield formatted("0", value);
}

/** As in Excel, a General number is rounded to fit, and any other that doesn't fit shows as ####. */
export function fittedNumber(value: number, pattern: string | undefined, width: number, ruler: Ruler): string {
  const whole = formatted(pattern ?? "General", value);
  if (ruler(whole) <= width) return whole;
  if (pattern === undefined && value !== 0)
    for (const form of shorterForms(value)) if (ruler(form) <= width) return form;
  return "#".repeat(Math.max(Math.floor(width / ruler("#")), 1));
}

/** Ends text that is too wide with an ellipsis, which never falls inside a number. */
export function fittedText(text: string, width: number, ruler: Ruler): string {
  if (text.length === 1 || ruler(text) <= width) return text;
  let kept = "";
  for (const [piece] of text.matchAll(/[-−]?\d+(?:[.,:/-]\d+)*(?:e[-+−]?\d+)?%?|[^]/giu)) {
    if (ruler(kept + piece + ELLIPSIS) > width) break;
    kept += piece;
  }
  return kept + ELLIPSIS;
}

export function wrapText(text: string, width: number, ruler: Ruler): string[] {
  const lines: string[] = [];
  for (const paragraph of text.split("\n")) {
    const [first, ...words] = paragraph.split(" ");
    lines.push(first);
    for (const word of words) {
      const longer = `${lines[lines.length - 1]} ${word}`;
      if (ruler(longer) <= width) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
  }
  return lines;
}
