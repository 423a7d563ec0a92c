// From a text, with a sentence on each line, to a vocabulary and rows of token numbers.
import { UserError } from "../../core/errors";
import { seededRandom, shuffled } from "../../core/random";
import { shortened } from "../../core/wording";
import type { Examples } from "../../network/network";
import { MAX_LAYER_WIDTH } from "../limits";
import { BOUNDARY, BOUNDARY_NUMBER, keyOf, normalized, SPACE, type TokenUnit, type Vocabulary } from "./vocabulary";

export const TEXT_LIMITS = {
  /** Different tokens. */
  vocabulary: 250,
  /** Tokens in a sentence. */
  length: 30,
  sentences: 5000,
  /** Sentences × the longest one's tokens × the vocabulary: the probabilities that scoring the text takes. */
  probabilities: 3_000_000,
};
/** Segmenting takes time that grows faster than a line's length. */
const LONGEST_LINE = 10_000;
const LONGEST_TOKEN = 60;
const HELD_OUT = { share: 0.1, most: 100 };

export interface Corpus {
  vocabulary: Vocabulary;
  examples: Examples;
  heldOut?: Examples;
}

const count = (value: number): string => value.toLocaleString("en");

/** Yields each sentence's tokens. A line that is too long for one is taken as several, if its punctuation says so. */
function* sentencesIn(text: string, unit: TokenUnit): Generator<string[]> {
  // The locale is fixed, so that a text gives the same sheet on every machine.
  const [bySentence, byToken] = (["sentence", unit === "words" ? "word" : "grapheme"] as const).map(
    (granularity) => new Intl.Segmenter("en", { granularity }),
  );
  const tokensOf = (sentence: string): string[] =>
    Array.from(byToken.segment(sentence.trim()), ({ segment }) => segment).flatMap((token) =>
      unit === "letters" ? token.replace(" ", SPACE) : token.trim() || [],
    );
  for (const [index, typed] of text.split(/\r\n?|[\n\u2028\u2029]/).entries()) {
    const refusal = (problem: string): UserError =>
      new UserError("over-limit", `Line ${count(index + 1)}, "${shortened(typed.trim(), 30)}", ${problem}`, {
        field: "text",
      });
    if (typed.length > LONGEST_LINE) throw refusal("is too long. Put each sentence on a line of its own.");
    const line = normalized(typed.replace(/[\u00AD\u200E\u200F\uFEFF]/g, "")).replace(/[\s\p{Cc}\u200B¶]+/gu, " ");
    const whole = tokensOf(line);
    const parts =
      whole.length > TEXT_LIMITS.length
        ? Array.from(bySentence.segment(line), ({ segment }) => tokensOf(segment))
        : [whole];
    for (const tokens of parts.filter(({ length }) => length > 0)) {
      if (tokens.length > TEXT_LIMITS.length)
        throw refusal(
          `has a sentence of ${tokens.length} ${unit} and marks. ${TEXT_LIMITS.length} fit, so shorten it.`,
        );
      if (tokens.some(({ length }) => length > LONGEST_TOKEN))
        throw refusal(`has a word of more than the ${LONGEST_TOKEN} characters that fit.`);
      yield tokens;
    }
  }
}

/** Stops at the first sentence that passes a limit, however much text follows. */
function sentencesThatFit(text: string, unit: TokenUnit): string[][] {
  const [sentences, keys]: [string[][], Set<string>] = [[], new Set()];
  let longest = 0;
  for (const tokens of sentencesIn(text, unit)) {
    for (const token of tokens) keys.add(keyOf(token));
    longest = Math.max(longest, tokens.length);
    const most = Math.min(TEXT_LIMITS.sentences, TEXT_LIMITS.probabilities / (longest * keys.size));
    // The output has a number for each step and token, the boundary included.
    const mostTokens = Math.min(TEXT_LIMITS.vocabulary, Math.floor(MAX_LAYER_WIDTH / (longest + 1)) - 1);
    const problem =
      keys.size > mostTokens
        ? `more than the ${mostTokens} different ${unit} that a sheet takes with sentences of ${longest}`
        : sentences.length + 1 > most && "more sentences than a sheet takes at this length and vocabulary";
    if (problem)
      throw new UserError(
        "over-limit",
        `The text has ${problem}. Its first ${count(sentences.length)} sentences fit.`,
        {
          field: "text",
        },
      );
    sentences.push(tokens);
  }
  if (sentences.length > 0) return sentences;
  throw new UserError("invalid-option", "The text is empty. Put a sentence on each line.", { field: "text" });
}

/** The commonest come first. Each is spelled as it first is inside a sentence, where a capital means something. */
function vocabularyOf(sentences: readonly string[][], unit: TokenUnit): Vocabulary {
  const counts = new Map<string, number>();
  for (const key of sentences.flat().map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const byPreference = [...sentences.flatMap((tokens) => tokens.slice(1)), ...sentences.map(([first]) => first)];
  const spellings = new Map(byPreference.toReversed().map((token) => [keyOf(token), token]));
  const spelled = (key: string): string => (unit === "letters" ? key : (spellings.get(key) ?? key));
  return { unit, tokens: [BOUNDARY, ...[...counts].sort(([, a], [, b]) => b - a).map(([key]) => spelled(key))] };
}

/**
 * A tenth of the different sentences, each with all its repeats. None takes a token's last use with it, as training
 * could then never learn that token.
 */
function heldOutOf(rows: readonly number[][]): Set<string> {
  const distinct = new Map(rows.map((row) => [String(row), new Set(row)]));
  const uses: number[] = [];
  for (const tokens of distinct.values()) for (const token of tokens) uses[token] = (uses[token] ?? 0) + 1;
  const wanted = Math.min(HELD_OUT.most, Math.floor(HELD_OUT.share * distinct.size));
  const held = new Set<string>();
  for (const [sentence, tokens] of distinct) {
    if (held.size === wanted || [...tokens].some((token) => uses[token] === 1)) continue;
    for (const token of tokens) uses[token]--;
    held.add(sentence);
  }
  return held;
}

/** The sentences are shuffled, as training takes them in turn. Each step's target is the next token, and 0 pads. */
export function readCorpus(text: string, unit: TokenUnit, seed: number): Corpus {
  const sentences = sentencesThatFit(text, unit);
  const vocabulary = vocabularyOf(sentences, unit);
  const numbers = new Map(vocabulary.tokens.map((token, index) => [keyOf(token), index + 1]));
  const rows = shuffled(sentences, seededRandom(seed)).map((tokens) =>
    tokens.map((token) => numbers.get(keyOf(token)) ?? 0),
  );
  const steps = 1 + Math.max(...rows.map(({ length }) => length));
  const padded = (row: number[]): number[] => Array.from({ length: steps }, (_, step) => row[step] ?? 0);
  const examplesOf = (some: number[][]): Examples => ({
    input: some.map((row) => padded([BOUNDARY_NUMBER, ...row])),
    target: some.map((row) => padded([...row, BOUNDARY_NUMBER])),
  });
  const held = heldOutOf(rows);
  const [training, heldOut] = [false, true].map((isHeld) => rows.filter((row) => held.has(String(row)) === isHeld));
  return { vocabulary, examples: examplesOf(training), ...(held.size > 0 && { heldOut: examplesOf(heldOut) }) };
}
