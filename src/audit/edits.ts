// Small edits to a formula, each of which undoes a common slip.
import { type Token, tokenize, tokenTypes } from "@borgar/fx";

export type Change =
  | { kind: "reference"; from: string; to: string }
  | { kind: "anchor"; from: string; to: string }
  | { kind: "operator"; from: string; to: string }
  | { kind: "swap"; first: string; second: string }
  | { kind: "missing" | "extra"; factor: string }
  | { kind: "slope"; unit: string; from: string; to: string }
  | { kind: "total"; parts: string[] }
  | { kind: "brackets" | "transpose" | "sign" | "fill" | "typed" | "rewrite" };

export interface Edit {
  text: string;
  change: Change;
}

const REFERENCES: string[] = [tokenTypes.REF_RANGE, tokenTypes.REF_NAMED];
const ARITHMETIC = ["-", "+", "*", "/"];

/** Each activation's slope in terms of its value `a`, the usual spelling first. */
const SLOPES: Record<string, (a: string) => string[]> = {
  "a sigmoid": (a) => [`${a}*(1-${a})`, `(1-${a})*${a}`],
  tanh: (a) => [`(1-${a}^2)`, `(1-${a}*${a})`, `(1-POWER(${a},2))`],
  ReLU: (a) => [`IF(${a}>0,1,0)`, `(${a}>0)`],
  "a linear unit": () => ["1"],
};

export function isReference({ type }: Token): boolean {
  return REFERENCES.includes(type);
}

export function tokensOf(text: string): Token[] {
  return tokenize(text, { negativeNumbers: false }).filter(({ type }) => type !== tokenTypes.WHITESPACE);
}

/** A formula's text, to be changed a token at a time. */
export class Editor {
  private readonly tokens: Token[];
  /** For each token that starts a number, a reference, a call or a bracket, the token that ends it. */
  private readonly ends = new Map<number, number>();
  private readonly depths: number[] = [];

  constructor(text: string) {
    this.tokens = tokensOf(text);
    const open: number[] = [];
    this.tokens.forEach((token, index) => {
      if (token.value === ")") this.ends.set(open.pop() ?? 0, index);
      this.depths[index] = open.length;
      if (token.value === "(") open.push(this.tokens[index - 1].type === tokenTypes.FUNCTION ? index - 1 : index);
      else if (isReference(token) || token.type === tokenTypes.NUMBER) this.ends.set(index, index);
    });
  }

  /** Every way to put a $ on one reference, or to take it off. */
  *anchors(): Generator<Edit> {
    for (const [from, places] of this.references()) {
      const start = from.lastIndexOf("!") + 1;
      for (const form of ["$$$1$$$2", "$1$$$2", "$$$1$2", "$1$2"]) {
        const to = from.slice(0, start) + from.slice(start).replace(/\$?\b([A-Z]{1,3})\$?(\d+)\b/g, form);
        if (to !== from) yield { text: this.with(places.map((at) => [at, to])), change: { kind: "anchor", from, to } };
      }
    }
  }

  /** Replaces a reference or a typed number with another: first all its occurrences at once, then each one alone. */
  *substitutions(othersFor: (reference: string) => Iterable<string>): Generator<Edit> {
    const numbers = this.placesOf(({ type, value }) => type === tokenTypes.NUMBER && !["0", "1", "2"].includes(value));
    for (const [from, places] of [...this.references(), ...numbers]) {
      for (const to of othersFor(from)) {
        for (const some of places.length > 1 ? [places, ...places.map((at) => [at])] : [places])
          yield { text: this.with(some.map((at) => [at, to])), change: { kind: "reference", from, to } };
      }
    }
  }

  *operators(): Generator<Edit> {
    for (const [at, { value: from }] of this.tokens.entries()) {
      if (!ARITHMETIC.includes(from) || !this.isBinary(at)) continue;
      for (const to of ARITHMETIC)
        if (to !== from) yield { text: this.with([[at, to]]), change: { kind: "operator", from, to } };
    }
  }

  /** One more pair round a sum, or one pair fewer. */
  *brackets(): Generator<Edit> {
    const change = { kind: "brackets" } as const;
    for (const [start, firstEnd] of this.ends) {
      let hasSum = false;
      for (let at = firstEnd + 1; this.depths[at] === this.depths[start] && this.tokens[at].value !== ",";) {
        const end = this.ends.get(at);
        hasSum ||= ["+", "-"].includes(this.tokens[at].value);
        if (end !== undefined && hasSum) yield { text: this.wrapped(start, end, "("), change };
        at = (end ?? at) + 1;
      }
      if (this.tokens[start].value === "(") yield { text: this.with([start, firstEnd].map((at) => [at, ""])), change };
    }
  }

  *transposes(): Generator<Edit> {
    const change = { kind: "transpose" } as const;
    for (const [start, end] of this.ends) {
      const { value } = this.tokens[start];
      if (/^transpose$/i.test(value)) yield { text: this.with([start, start + 1, end].map((at) => [at, ""])), change };
      else if (/:|^mmult$/i.test(value) || this.tokens[start].type === tokenTypes.REF_NAMED)
        yield { text: this.wrapped(start, end, "TRANSPOSE("), change };
    }
  }

  /** Swaps two references on either side of a "-", a "/" or a comma. */
  *swaps(): Generator<Edit> {
    for (const [at, token] of this.tokens.entries()) {
      const other = this.tokens[at + 2];
      if (!isReference(token) || !other || !isReference(other) || !["-", "/", ","].includes(this.tokens[at + 1].value))
        continue;
      const [first, second] = [token.value, other.value];
      const changes: [number, string][] = [
        [at, second],
        [at + 2, first],
      ];
      yield { text: this.with(changes), change: { kind: "swap", first, second } };
    }
  }

  /** Replaces one activation's slope with another's. */
  *activationSlopes(): Generator<Edit> {
    // Spaces round every token keep A1 from matching inside AA1 or A10.
    const spaced = (tokens: readonly Token[]): string => ` ${tokens.map(({ value }) => value).join("  ")} `;
    const whole = spaced(this.tokens);
    for (const unit of this.references().keys()) {
      for (const [from, spellings] of Object.entries(SLOPES).slice(0, -1)) {
        const found = spellings(unit)
          .map((text) => spaced(tokensOf(text)))
          .find((text) => whole.includes(text));
        if (found === undefined) continue;
        for (const [to, others] of Object.entries(SLOPES)) {
          const text = tokensOf(whole.split(found).join(others(unit)[0]).trim())
            .map(({ value }) => value)
            .join("");
          if (to !== from) yield { text, change: { kind: "slope", unit, from, to } };
        }
      }
    }
  }

  /** The minus sign that a sigmoid needs in its exponent. */
  *exponentSigns(): Generator<Edit> {
    for (const [start, end] of this.ends) {
      if (!/^exp$/i.test(this.tokens[start].value) || this.tokens[start + 2].value === "-") continue;
      const isOneOperand = this.ends.get(start + 2) === end - 1;
      const changes: [number, string][] = isOneOperand
        ? [[start + 1, "(-"]]
        : [
            [start + 1, "(-("],
            [end, "))"],
          ];
      yield { text: this.with(changes), change: { kind: "sign" } };
    }
  }

  *negations(): Generator<Edit> {
    const change = { kind: "sign" } as const;
    for (const [at, { value }] of this.tokens.entries())
      if (value === "-" && !this.isBinary(at)) yield { text: this.with([[at, ""]]), change };
    yield { text: `=-${this.asFactor()}`, change };
  }

  *fewerFactors(): Generator<Edit> {
    for (const [start, end] of this.ends) {
      const before = ["*", "/"].includes(this.tokens[start - 1].value);
      if (!before && this.tokens[end + 1]?.value !== "*") continue;
      const places = Array.from({ length: end - start + 2 }, (_, index) => start + index - Number(before));
      const factor = this.tokens
        .slice(start, end + 1)
        .map(({ value }) => value)
        .join("");
      yield { text: this.with(places.map((at) => [at, ""])), change: { kind: "extra", factor } };
    }
  }

  /** Multiplies by each factor in turn: only the last term of an update, but the whole of any other formula. */
  *moreFactors(factors: readonly string[], isUpdate: boolean): Generator<Edit> {
    const start = isUpdate ? this.with([]) : `=${this.asFactor()}`;
    for (const factor of factors) yield { text: `${start}*${factor}`, change: { kind: "missing", factor } };
  }

  private references(): Map<string, number[]> {
    return this.placesOf(isReference);
  }

  private placesOf(isWanted: (token: Token) => boolean): Map<string, number[]> {
    const places = new Map<string, number[]>();
    for (const [at, token] of this.tokens.entries())
      if (isWanted(token)) places.set(token.value, [...(places.get(token.value) ?? []), at]);
    return places;
  }

  private isBinary(at: number): boolean {
    const { type, value } = this.tokens[at - 1];
    return value === ")" || value === "%" || (type !== tokenTypes.OPERATOR && type !== tokenTypes.FX_PREFIX);
  }

  private asFactor(): string {
    const isSum = this.tokens.some(
      ({ value }, at) => this.depths[at] === 0 && ["+", "-"].includes(value) && this.isBinary(at),
    );
    const body = this.with([]).slice(1);
    return isSum ? `(${body})` : body;
  }

  private wrapped(start: number, end: number, opening: string): string {
    return this.tokens.map(({ value }, at) => (at === start ? opening : "") + value + (at === end ? ")" : "")).join("");
  }

  private with(changes: [at: number, text: string][]): string {
    const texts = new Map(changes);
    return this.tokens.map(({ value }, at) => texts.get(at) ?? value).join("");
  }
}
