// Every small edit to a formula's text, a token at a time.
import { type Token, tokenTypes } from "@borgar/fx";
import { anchored, type Change, DERIVATIVES, type Edit, isReference, NO_DERIVATIVE, tokensOf } from "./edits";

const ARITHMETIC = ["-", "+", "*", "/", "^"];
const COMPARISONS = [">", "<", "=", "<>"];
const SIMILAR_FUNCTIONS = [
  ["SUM", "AVERAGE"],
  ["MAX", "MIN"],
  ["LN", "LOG", "LOG10"],
  ["EXP", "LN"],
  ["TANH", "SINH", "COSH"],
];

/** A formula's text, to be changed a token at a time. */
export class Editor {
  private readonly tokens: readonly Token[];
  /** For each token that starts a number, a reference, a call or a bracket, the token that ends it. */
  private readonly ends = new Map<number, number>();
  private readonly depths: number[] = [];
  /** Where each reference stands. */
  readonly references: Map<string, number[]>;

  constructor(text: string) {
    this.tokens = tokensOf(text);
    const open: number[] = [];
    this.tokens.forEach((token, index) => {
      if (token.value === ")") this.ends.set(open.pop() ?? 0, index);
      this.depths[index] = open.length;
      if (token.value === "(") open.push(this.tokens[index - 1].type === tokenTypes.FUNCTION ? index - 1 : index);
      else if (isReference(token) || token.type === tokenTypes.NUMBER) this.ends.set(index, index);
    });
    this.references = this.placesOf(isReference);
  }

  /** Every way to put a $ on one reference, or to take it off; then on all of `fixed` at once. */
  *anchors(fixed: readonly string[]): Generator<Edit> {
    const sets = [...[...this.references.keys()].map((from) => [from]), ...(fixed.length > 1 ? [fixed] : [])];
    for (const set of sets) {
      for (const form of ["$$", "__", "_$", "$_"]) {
        const from = set.find((reference) => anchored(reference, form) !== reference);
        if (from === undefined) continue;
        const text = this.renamed((reference) => (set.includes(reference) ? anchored(reference, form) : reference));
        yield { text, change: { kind: "anchor", from, to: anchored(from, form) } };
      }
    }
  }

  renamed(rename: (reference: string) => string): string {
    return this.tokens.map((token) => (isReference(token) ? rename(token.value) : token.value)).join("");
  }

  /** Replaces a reference or a number with each of its alternatives from `first` up to `end`, the likeliest first. */
  *substitutions(alternatives: (text: string) => readonly string[], first: number, end: number): Generator<Edit> {
    const numbers = [...this.placesOf(({ type }) => type === tokenTypes.NUMBER)];
    const lists = [...this.references, ...numbers].map(([from, places]) => ({
      from,
      places,
      others: alternatives(from),
    }));
    for (let rank = first; rank < end; rank++) {
      for (const { from, places, others } of lists) {
        if (rank >= others.length) continue;
        const change = { kind: "reference", from, to: others[rank] } as const;
        const pairs = places.length > 2 ? places.slice(1).map((at, index) => [places[index], at]) : [];
        const singly = places.map((at) => [at]);
        // A wrong cell tends to be wrong throughout, while equal numbers seldom have to do with each other.
        const sets = this.references.has(from) ? [places, ...singly, ...pairs] : [...singly, places];
        for (const some of sets) yield { text: this.with(some.map((at) => [at, change.to])), change };
      }
    }
  }

  *operators(): Generator<Edit> {
    for (const [at, { value: from, type }] of this.tokens.entries()) {
      const isFunction = type === tokenTypes.FUNCTION;
      const families = isFunction
        ? SIMILAR_FUNCTIONS
        : at > 0 && this.isBinary(at)
          ? [ARITHMETIC, COMPARISONS, [">=", "<="], [">", ">="], ["<", "<="]]
          : [];
      for (const to of families.filter((family) => family.includes(from.toUpperCase())).flat())
        if (to !== from && (to !== "^" || this.tokens[at + 1]?.type !== tokenTypes.REF_RANGE))
          yield { text: this.with([[at, to]]), change: { kind: isFunction ? "function" : "operator", from, to } };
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
      if (this.tokens[start].value !== "(") continue;
      yield { text: this.with([start, firstEnd].map((at) => [at, ""])), change };
      // A power may stand on the wrong side of the bracket: (1-a)^2 for (1-a^2), or the reverse.
      const valueAt = (at: number): string => this.tokens[at]?.value;
      const isPower = (at: number): boolean => valueAt(at) === "^" && this.tokens[at + 1].type === tokenTypes.NUMBER;
      if (isPower(firstEnd + 1))
        yield {
          text: this.with([
            [firstEnd, ""],
            [firstEnd + 2, `${valueAt(firstEnd + 2)})`],
          ]),
          change,
        };
      if (isPower(firstEnd - 2))
        yield {
          text: this.with([
            [firstEnd - 2, ")^"],
            [firstEnd, ""],
          ]),
          change,
        };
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

  /** Exchanges two references: in one place, across a "-", a "/" or a comma, or else wherever they stand. */
  *swaps(): Generator<Edit> {
    for (const [at, token] of this.tokens.entries()) {
      const other = this.tokens[at + 2];
      if (!isReference(token) || !other || !isReference(other) || !["-", "/", ","].includes(this.tokens[at + 1].value))
        continue;
      const [first, second] = [token.value, other.value];
      yield {
        text: this.with([
          [at, second],
          [at + 2, first],
        ]),
        change: { kind: "swap", first, second },
      };
    }
    const references = this.references.size <= 6 ? [...this.references.keys()] : [];
    for (const [index, first] of references.entries())
      for (const second of references.slice(index + 1))
        yield {
          text: this.renamed((own) => (own === first ? second : own === second ? first : own)),
          change: { kind: "swap", first, second },
        };
  }

  /** Replaces one activation's derivative with another's, or with none. */
  *derivatives(): Generator<Edit> {
    // Spaces round every token keep A1 from matching inside AA1 or A10.
    const spaced = (tokens: readonly Token[]): string => ` ${tokens.map(({ value }) => value).join("  ")} `;
    const whole = spaced(this.tokens);
    for (const unit of whole.includes(" 1 ") || whole.includes(" > ") ? this.references.keys() : []) {
      for (const [from, spellings] of Object.entries(DERIVATIVES)) {
        const found = spellings(unit)
          .map((text) => spaced(tokensOf(text)))
          .find((text) => whole.includes(text));
        if (found === undefined) continue;
        for (const to of [NO_DERIVATIVE, ...Object.keys(DERIVATIVES)].filter((name) => name !== from)) {
          const parts = whole.split(found).join(DERIVATIVES[to]?.(unit)[0] ?? "1");
          const text = tokensOf(parts.trim())
            .map(({ value }) => value)
            .join("");
          yield { text, change: { kind: "derivative", unit, from, to } };
        }
      }
    }
  }

  /** Takes a minus sign away, or puts one before the whole formula or a function's argument. */
  *signs(): Generator<Edit> {
    const change = { kind: "sign" } as const;
    for (const [at, { value }] of this.tokens.entries())
      if (value === "-" && !this.isBinary(at)) yield { text: this.with([[at, ""]]), change };
    const [, first, operator, second] = this.tokens.map(({ value }) => value);
    const isDifference = this.tokens.length === 4 && operator === "-";
    yield { text: isDifference ? `=${second}-${first}` : `=-${this.asFactor()}`, change };
    for (const [start, end] of this.ends) {
      const isCall = this.tokens[start].type === tokenTypes.FUNCTION;
      if (isCall && this.tokens[start + 2].value !== "-" && /^(exp|tanh)$/i.test(this.tokens[start].value))
        yield {
          text: this.with(
            this.ends.get(start + 2) === end - 1
              ? [[start + 1, "(-"]]
              : [
                  [start + 1, "(-("],
                  [end, "))"],
                ],
          ),
          change,
        };
      else if (["(", "^", "="].includes(this.tokens[start - 1].value))
        yield { text: this.with([[start, `-${this.tokens[start].value}`]]), change };
    }
  }

  /** Leaves out one factor, or one term of a sum. */
  *removals(): Generator<Edit> {
    for (const [start, end] of this.ends) {
      const [before, after] = [this.tokens[start - 1].value, this.tokens[end + 1]?.value];
      const isTerm = ["+", "-"].includes(before) && this.isBinary(start - 1) && !["*", "/", "^"].includes(after);
      const takesBefore = isTerm || ["*", "/", "^"].includes(before);
      if (!takesBefore && after !== "*") continue;
      const places = Array.from({ length: end - start + 2 }, (_, index) => start + index - Number(takesBefore));
      const text = this.tokens
        .slice(start, end + 1)
        .map(({ value }) => value)
        .join("");
      yield {
        text: this.with(places.map((at) => [at, ""])),
        change: { kind: "extra", part: isTerm ? "term" : "factor", text },
      };
    }
  }

  /** Adds each part, which starts with its operator, at the end of every term, the outermost first. */
  *additions(parts: readonly string[]): Generator<Edit> {
    const places = [...this.ends.values()]
      .filter((end) => [undefined, "+", "-", ")", ","].includes(this.tokens[end + 1]?.value))
      .sort((a, b) => this.depths[a] - this.depths[b] || b - a);
    const changeOf = (part: string): Change => ({
      kind: "missing",
      part: /^[+-]/.test(part) ? "term" : part[0] === "^" ? "power" : "factor",
      text: part.replace(/^[*+^]/, ""),
    });
    if (this.asFactor().length + 1 > this.with([]).length)
      for (const part of parts)
        if (part[0] === "*" || part[0] === "/") yield { text: `=${this.asFactor()}${part}`, change: changeOf(part) };
    for (const end of places) {
      const isLastTerm = !["+", "-"].includes(this.tokens[end + 1]?.value);
      for (const part of parts)
        if (isLastTerm || !/^[+-]/.test(part))
          yield { text: this.with([[end, this.tokens[end].value + part]]), change: changeOf(part) };
    }
  }

  /** Raises one bracket or reference to each power. */
  *powers(exponents: readonly string[]): Generator<Edit> {
    for (const exponent of exponents)
      for (const end of this.ends.values())
        if (this.tokens[end].type !== tokenTypes.NUMBER && this.tokens[end + 1]?.value !== "^")
          yield {
            text: this.with([[end, `${this.tokens[end].value}^${exponent}`]]),
            change: { kind: "missing", part: "power", text: exponent },
          };
  }

  /** Parts a product in two, where the second half has lost its "+" and its first factor. */
  *splits(factors: readonly string[]): Generator<Edit> {
    for (const text of factors)
      for (const end of this.ends.values())
        if (this.tokens[end + 1]?.value === "*")
          yield {
            text: this.with([[end, `${this.tokens[end].value}+${text}`]]),
            change: { kind: "missing", part: "term", text },
          };
  }

  /** Puts a missing first term, such as the old weight, before the rest. */
  *prefixes(terms: readonly string[]): Generator<Edit> {
    const body = this.with([]).slice(1);
    for (const text of terms)
      for (const sign of body[0] === "-" ? [""] : ["-", "+"])
        yield { text: `=${text}${sign}${body}`, change: { kind: "missing", part: "term", text } };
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
