// Free text as inputs: one for each of its telling words, which is 1 if the text has that word.
import { indices, thinned } from "../../core/statistics";
import type { Task } from "../../core/task";
import type { CategoryColumn } from "../detect/table";
import { type Target, valuesAt } from "./target";

/** Besides a space. A formula replaces each in turn, so they are listed rather than defined by what they are not. */
export const WORD_BREAKS = [..."\t\n\r\u00a0.,;:!?\"'()[]{}<>/\\-_*&+=#@%$£€|~‘’“”«»–—…¿¡"];
export const BREAK_PATTERN = `[ ${WORD_BREAKS.map((mark) => mark.replace(/[\\[\]-]/, "\\$&")).join("")}]`;
const BREAK = new RegExp(BREAK_PATTERN);
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}]{1,30}$/u;

const SAMPLE_ROWS = 20_000;
const ROWS_BETWEEN_PAUSES = 2000;
const FEWEST_ROWS = 3;
const MOST_WORDS = 200;
/** A chi-squared that chance passes about once in seventy times. */
const TELLING = 6;
/** What the best word must pass, beyond the 2 ln(words) that the best of them reaches by chance. */
const BEYOND_CHANCE = 6;
const WORDS_AT_LEAST = 10;

/** In lower case, each once. */
export function wordsIn(text: string): string[] {
  return [...new Set(text.toLowerCase().split(BREAK))].filter((word) => word !== "");
}

/** The places among `words` of those that a text has. */
export function wordFinder(words: readonly string[]): (text: string) => number[] {
  const slots = new Map(words.map((word, slot) => [word, slot]));
  return (text) => wordsIn(text).flatMap((word) => slots.get(word) ?? []);
}

/** A chi-squared for how far the target differs in some of the rows, given by their places: a G test, or a rank test. */
function associationTest({ task, labels, values }: Target, rows: Uint32Array): (places: number[]) => number {
  const [actual, count] = [valuesAt(values, rows), rows.length];
  if (task === "regression") {
    const sorted = actual.toSorted();
    const [firsts, lasts] = [new Map<number, number>(), new Map<number, number>()];
    sorted.forEach((value, i) => [lasts.set(value, i), firsts.has(value) || firsts.set(value, i)]);
    const ranks = actual.map((value) => (Number(firsts.get(value)) + Number(lasts.get(value)) - count + 1) / 2);
    const variance = ranks.reduce((total, rank) => total + rank * rank, 0) / count;
    return (places) =>
      places.reduce((total, i) => total + ranks[i], 0) ** 2 / (variance * places.length * (1 - places.length / count));
  }
  const countsIn = (places: Iterable<number>): number[] => {
    const counts = labels.map(() => 0);
    for (const i of places) counts[actual[i]]++;
    return counts;
  };
  const totals = countsIn(indices(count));
  const term = (found: number, expected: number): number => (found > 0 ? 2 * found * Math.log(found / expected) : 0);
  return (places) => {
    const share = places.length / count;
    const oneAgainstRest = (found: number, label: number): number =>
      [
        [found, totals[label]],
        [places.length - found, count - totals[label]],
      ].reduce((total, [own, all]) => total + term(own, share * all) + term(all - own, (1 - share) * all), 0);
    return Math.max(...countsIn(places).map(oneAgainstRest));
  };
}

/**
 * Chooses the words from the given rows alone, the most telling first. None if none tells more than chance would,
 * unless the column `isNeeded`, as the table has no other.
 */
export function* learnWords(
  { labels, codes }: CategoryColumn,
  target: Target,
  given: Uint32Array,
  isNeeded: boolean,
): Task<never, string[]> {
  const rows = thinned(given, SAMPLE_ROWS);
  const placesOf = new Map<string, number[]>();
  for (const [i, row] of rows.entries()) {
    for (const word of wordsIn(labels[codes[row]] ?? "")) if (!placesOf.get(word)?.push(i)) placesOf.set(word, [i]);
    if (i % ROWS_BETWEEN_PAUSES === 0) yield;
  }
  const test = associationTest(target, rows);
  const ranked = [...placesOf]
    .filter(([word, { length }]) => length >= FEWEST_ROWS && length < rows.length && PLAIN_WORD.test(word))
    .map(([word, places]) => ({ word, strength: test(places) || 0 }))
    .sort((a, b) => b.strength - a.strength);
  const tests = ranked.length * Math.max(1, target.labels.length - 1);
  const tells = ranked[0]?.strength > 2 * Math.log(tests) + BEYOND_CHANCE;
  const kept = tells
    ? ranked.filter(({ strength }) => strength > TELLING)
    : ranked.slice(0, isNeeded ? WORDS_AT_LEAST : 0);
  return kept.slice(0, MOST_WORDS).map(({ word }) => word);
}
