// The tokens that a network's token numbers stand for.

export const TOKEN_UNITS = ["words", "letters"] as const;
export type TokenUnit = (typeof TOKEN_UNITS)[number];

export interface Vocabulary {
  unit: TokenUnit;
  /** In the order of their numbers, which count from 1. */
  tokens: string[];
}

/** The name of the sheet's column of tokens. */
export const VOCABULARY = "vocabulary";
/** The first token. It comes before every sentence, and after it. */
export const BOUNDARY = "¶";
export const BOUNDARY_NUMBER = 1;
/** Among letters, the token for a space. */
export const SPACE = "␣";

/** Characters that look alike and are typed by chance, each with the one that it is read as. */
export const READ_AS = [
  ["’", "'"],
  ["\u00A0", " "],
  ["\u3000", " "],
  [SPACE, " "],
] as const;

export function normalized(text: string): string {
  return READ_AS.reduce((soFar, [typed, read]) => soFar.replaceAll(typed, read), text.normalize("NFC"));
}

/** Tokens that differ only in case are one. Lower case has two sigmas, and spreadsheets differ on which they give. */
export function keyOf(token: string): string {
  return token.toLowerCase().replaceAll("ς", "σ");
}

/** The scripts that put no space between words. */
export const UNSPACED =
  /[\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/u;

/** The characters beside which a token may end with no space: punctuation, and those of unspaced scripts. */
export function breaksOf({ unit, tokens }: Vocabulary): string {
  const needsNoSpace = (token: string): boolean =>
    unit === "letters" || UNSPACED.test(token) || !/[\p{L}\p{N}]/u.test(token);
  return [...new Set(` .,;:!?"“”()。、，！？${tokens.filter(needsNoSpace).map(keyOf).join("")}`)].join("");
}

/** The most characters that are tried as one token of a prompt. There is room for an unknown word. */
export function longestToken({ unit, tokens }: Vocabulary): number {
  return Math.max(unit === "words" ? 20 : 2, ...tokens.map((token) => keyOf(token).length));
}

export function tokenNoun(unit: TokenUnit): string {
  return unit === "words" ? "word" : "letter";
}
