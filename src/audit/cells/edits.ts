// Formulas as text: their tokens and shapes, and the edits that turn one into another.
import { type Token, tokenize, tokenTypes } from "@borgar/fx";
import { cached } from "./collections";

export type Change =
  | { kind: "reference" | "anchor" | "operator" | "function"; from: string; to: string }
  | { kind: "swap"; first: string; second: string }
  | { kind: "missing" | "extra"; part: "factor" | "term" | "power"; text: string }
  | { kind: "derivative"; unit: string; from: string; to: string }
  | { kind: "brackets" | "transpose" | "sign" | "fill" | "form" | "rewrite" };

export interface Edit {
  text: string;
  change: Change;
}

const REFERENCES: string[] = [tokenTypes.REF_RANGE, tokenTypes.REF_NAMED];
const MOST_CACHED = 500;
const recentTokens = new Map<string, Token[]>();
/** Each activation's derivative in terms of its value `a`, the usual spelling first. */
export const DERIVATIVES: Record<string, (a: string) => string[]> = {
  "a sigmoid": (a) => [`${a}*(1-${a})`, `(1-${a})*${a}`],
  tanh: (a) => [`(1-${a}^2)`, `(1-${a}*${a})`, `(1-POWER(${a},2))`],
  ReLU: (a) => [`IF(${a}>0,1,0)`, `(${a}>0)`],
};

export const NO_DERIVATIVE = "a linear unit";

/** Without the factors and powers of 1 that an edit has left in it. */
export function tidied(original: string, edit: Edit): Edit {
  const idle = /(?<=[\w)])[*^]1(?![\d.^%E])/g;
  return original.match(idle) ? edit : { ...edit, text: edit.text.replace(idle, "") };
}

export function isReference({ type }: Token): boolean {
  return REFERENCES.includes(type);
}

export function tokensOf(text: string): readonly Token[] {
  if (recentTokens.size > MOST_CACHED) recentTokens.clear();
  return cached(recentTokens, text, () =>
    tokenize(text, { negativeNumbers: false }).filter(({ type }) => type !== tokenTypes.WHITESPACE),
  );
}

/** A formula with its references numbered: equal for the like formulas of different units. */
export function shapeOf(text: string): string {
  const seen = new Map<string, number>();
  const numbered = (reference: string): string =>
    `${reference.includes(":") ? ":" : "_"}${seen.get(reference) ?? seen.set(reference, seen.size).size - 1}`;
  return tokensOf(text)
    .map((token) => (isReference(token) ? numbered(token.value.replaceAll("$", "")) : token.value))
    .join("");
}

/** The reference with its $ signs in the given form: "$$", "_$", "$_" or "__". */
export function anchored(reference: string, form: string): string {
  const start = reference.lastIndexOf("!") + 1;
  const [column, row] = [...form].map((sign) => (sign === "$" ? "$" : ""));
  const address = reference
    .slice(start)
    .replace(/\$?\b([A-Z]{1,3})\$?(\d+)\b/g, (_, letters, digits) => column + letters + row + digits);
  return reference.slice(0, start) + address;
}

/** The change that turns one formula into another, if it is one token wherever it stands, or one factor or term. */
export function changeBetween(wrong: string, right: string): Change | undefined {
  const [before, after] = [tokensOf(wrong), tokensOf(right)];
  if (before.length !== after.length) {
    const [short, long] = [before, after]
      .sort((a, b) => a.length - b.length)
      .map((own) => own.map(({ value }) => value));
    const count = long.length - short.length;
    const isLeftOut = (at: number): boolean => `${[...long.slice(0, at), ...long.slice(at + count)]}` === `${short}`;
    if (count === 1) return long.some((value, at) => value === "-" && isLeftOut(at)) ? { kind: "sign" } : undefined;
    const start = long.findIndex(
      (value, at) =>
        /^[-+*]$/.test(value) &&
        /[\w)]$/.test(long[at - 1]) &&
        /[\w)]$/.test(long[at + count - 1] ?? "") &&
        isLeftOut(at),
    );
    const kind = before.length < after.length ? "missing" : "extra";
    // A term's first factor has its operator after it.
    const first = long.find(
      (_, at) => count === 2 && long[at + 1] === "*" && /^[-+=(,]$/.test(long[at - 1]) && isLeftOut(at),
    );
    if (start < 0) return first ? { kind, part: "factor", text: first } : undefined;
    const text = long.slice(start + 1, start + count).join("");
    if (text.split("(").length !== text.split(")").length) return undefined;
    return { kind, part: long[start] === "*" ? "factor" : "term", text };
  }
  const changed = before.flatMap((token, at) => (token.value === after[at].value ? [] : [[token, after[at]]]));
  if (new Set(changed.map(([a, b]) => `${a.value} ${b.value}`)).size !== 1) return undefined;
  const [[{ type, value: from }, { value: to }]] = changed;
  const isAnchor = from.replaceAll("$", "") === to.replaceAll("$", "");
  return { kind: type === tokenTypes.OPERATOR ? "operator" : isAnchor ? "anchor" : "reference", from, to };
}

/** Parts a formula that is one ROUND into what it rounds and its digits. */
export function roundingOf(text: string): { inner: string; digits: string } | undefined {
  const [, inner, digits] = /^=\s*ROUND\((.*),\s*([^,()]+)\)\s*$/i.exec(text) ?? [];
  let depth = 0;
  const isWhole = inner && [...inner].every((own) => (depth += Number(own === "(") - Number(own === ")")) >= 0);
  return isWhole ? { inner: `=${inner}`, digits } : undefined;
}

/** The edit, rounded as the formula that it replaces was. */
export function roundedLike(original: string, edit: Edit): Edit {
  const digits = roundingOf(original)?.digits;
  return digits && !roundingOf(edit.text) ? { ...edit, text: `=ROUND(${edit.text.slice(1)},${digits})` } : edit;
}
