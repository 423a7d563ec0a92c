// Reading a prompt, and writing on from it.
import { maximum, sum } from "../../core/matrix";
import type { Random } from "../../core/random";
import type { AnyLayer } from "../../network/layers/kinds";
import { networkOutput } from "../../network/reference";
import {
  BOUNDARY_NUMBER,
  breaksOf,
  keyOf,
  longestToken,
  normalized,
  SPACE,
  UNSPACED,
  type Vocabulary,
} from "./vocabulary";

/** A lower temperature, 0 included, counts as this, which all but always takes the likeliest token. */
export const LEAST_TEMPERATURE = 0.001;

export interface LanguageModel {
  vocabulary: Vocabulary;
  layers: readonly AnyLayer[];
  /** The tokens that it reads, with the boundary that starts them. */
  steps: number;
}

export interface Prompt {
  /** 0 stands for an unknown token. */
  numbers: number[];
  unknown: string[];
  /** Whether there is more before these tokens than the model can read. */
  isCut: boolean;
}

/**
 * The prompt's last tokens, by backward maximum matching against the vocabulary. Unlike Intl.Segmenter, that can be
 * written in formulas, and the sheet reads its prompt in the same way.
 */
export function readPrompt(prompt: string, vocabulary: Vocabulary, most: number): Prompt {
  const [keys, breaks] = [vocabulary.tokens.map(keyOf), breaksOf(vocabulary)];
  const lengths = Array.from({ length: longestToken(vocabulary) }, (_, i) => i + 1);
  const spaced = keyOf(normalized(prompt)).replace(/\s+/g, " ").trimStart();
  let rest = [...(vocabulary.unit === "letters" ? spaced.replaceAll(" ", SPACE) : spaced.trimEnd())];
  const tokens: string[] = [];
  while (rest.length > 0 && tokens.length < most) {
    const isBreak = (at: number): boolean => at === 0 || breaks.includes(rest[at - 1]) || breaks.includes(rest[at]);
    const ending = (length: number): string => rest.slice(-length).join("");
    const endings = lengths.filter((length) => length <= rest.length && isBreak(rest.length - length)).map(ending);
    const token = endings.findLast((text) => keys.includes(text)) ?? endings[0] ?? ending(lengths.length);
    tokens.unshift(token);
    rest = [...rest.join("").slice(0, -token.length).trimEnd()];
  }
  return {
    numbers: tokens.map((token) => keys.indexOf(token) + 1),
    unknown: tokens.filter((token) => !keys.includes(token)),
    isCut: rest.length > 0,
  };
}

/** Each token's probability of coming after these. */
export function nextProbabilities(model: LanguageModel, numbers: number[], temperature = 1): number[] {
  const { layers, steps, vocabulary } = model;
  const read = [BOUNDARY_NUMBER, ...numbers.slice(Math.max(0, numbers.length - steps + 1))];
  const input = Array.from({ length: steps }, (_, step) => read[step] ?? 0);
  const size = vocabulary.tokens.length;
  const shares = networkOutput(layers, [input])[0].slice((read.length - 1) * size, read.length * size);
  const largest = maximum(shares);
  const weights = shares.map((share) => (share / largest) ** (1 / Math.max(temperature, LEAST_TEMPERATURE)));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

function drawn(probabilities: readonly number[], random: Random): number {
  let left = random();
  const index = probabilities.findIndex((probability) => (left -= probability) < 0);
  return 1 + (index < 0 ? probabilities.indexOf(maximum(probabilities)) : index);
}

/** `text` and then these tokens, with spaces where people write them. */
export function writtenOut(text: string, numbers: readonly number[], { unit, tokens }: Vocabulary): string {
  return numbers.reduce((before, number) => {
    const token = tokens[number - 1];
    if (unit === "letters") return before + token.replace(SPACE, " ");
    const isJoined = /(^|[\s(“])$/.test(before) || /^[.,;:!?)”]$/.test(token);
    return before + (isJoined || (UNSPACED.test(token) && UNSPACED.test(before.slice(-2))) ? "" : " ") + token;
  }, text);
}

/** The prompt, and tokens drawn one by one until the model ends the sentence or has written `steps` of them. */
export function writeOn(model: LanguageModel, prompt: string, temperature: number, random: Random): string {
  const { vocabulary, steps } = model;
  const { numbers } = readPrompt(prompt, vocabulary, steps - 1);
  const written: number[] = [];
  while (written.length < steps) {
    const next = drawn(nextProbabilities(model, [...numbers, ...written], temperature), random);
    if (next === BOUNDARY_NUMBER) return writtenOut(prompt, written, vocabulary);
    written.push(next);
  }
  return `${writtenOut(prompt, written, vocabulary)}…`;
}
