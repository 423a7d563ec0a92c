// Brackets and series, for printing operations.

export type CellNotation = "formula" | "maths";
export type PythonLibrary = "numpy" | "torch";
export type Notation = CellNotation | PythonLibrary;

export const PRECEDENCE = { condition: 0, sum: 1, product: 2, power: 3, atom: 4 } as const;

/** A longer series is cut short for a reader, but never in a formula. */
const MOST_TERMS = 100;

/** The text with the inside of its brackets and the sign of each number's exponent taken out. */
function outermost(text: string): string {
  let [depth, kept] = [0, ""];
  for (const character of text) {
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    else if (depth === 0) kept += character;
  }
  return kept.replace(/\b(\d[\d.]*e)[+-]/gi, "$1");
}

export function precedenceOf(text: string): number {
  const outer = outermost(text);
  if (/[<>=]| if | where /.test(outer)) return PRECEDENCE.condition;
  if (/[+\-−]/.test(outer)) return PRECEDENCE.sum;
  if (/[^*]\*[^*]|^\*|\*$|[/×·@Σ½]/.test(outer)) return PRECEDENCE.product;
  return /[\^*²√ ]/.test(outer) ? PRECEDENCE.power : PRECEDENCE.atom;
}

/** In brackets, unless it binds at least as tightly as `least`. */
export function bracketed(text: string, least: number = PRECEDENCE.atom): string {
  return precedenceOf(text) >= least ? text : `(${text})`;
}

export function seriesText(terms: readonly string[], separator: string, notation: CellNotation): string {
  if (notation === "formula") return terms.join(separator.trim());
  const rest = terms.length > MOST_TERMS ? [`… (${terms.length} terms)`] : [];
  return [...terms.slice(0, MOST_TERMS), ...rest].join(separator);
}

/** The name that a script imports the library by. */
export function moduleOf(library: Notation): string {
  return library === "torch" ? "torch" : "np";
}

export function isPython(notation: Notation): notation is PythonLibrary {
  return notation === "numpy" || notation === "torch";
}

export function indexes(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
