// Tells the rows that a model learned from, which cannot test it, by a 31-bit hash of each row's inputs and target.
// A large table keeps only its smallest hashes, which are a random sample that any other table can draw alike.
import { extent } from "../../core/statistics";
import type { Task } from "../../core/task";
import { keyOf } from "../../data/parse/labels";
import type { Model } from "../model";
import { keysOf } from "../validation/column-keys";
import type { LabelledTable } from "../validation/splitter";

const MOST_KEPT = 20_000;
const [RADIX, DIGITS] = [36, 6];
/** In a table of few different rows, new ones match old ones by chance. This share more than that is no chance. */
const BEYOND_CHANCE = 0.1;

function mixed(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return Math.imul(product ^ (product >>> 15), 0x85ebca6b) ^ (product >>> 13);
}

function textHash(text: string): number {
  return [...keyOf(text)].reduce((hash, letter) => mixed(hash, letter.codePointAt(0) ?? 0), 1);
}

/** Numbers go by their single-precision bits, so that a file saved with fewer digits still matches. */
function cellHashes(values: Float64Array, labels: readonly string[]): Int32Array {
  if (labels.length === 0)
    return new Int32Array(new Float32Array(values).map((value) => (Number.isNaN(value) ? Infinity : value + 0)).buffer);
  const hashes = labels.map(textHash);
  return new Int32Array(values.length).map((_, row) => hashes[values[row]] ?? 0);
}

function* rowHashes({ preparation }: Model, { table, target }: LabelledTable): Task<never, Uint32Array> {
  const hashes = cellHashes(target.values, target.labels).map((hash) => mixed(1, hash));
  for (const { index } of preparation.inputs) {
    const column = table.columns[index];
    const cells = cellHashes(keysOf(column), column.role === "category" ? column.labels : []);
    for (let row = 0; row < hashes.length; row++) hashes[row] = mixed(hashes[row], cells[row]);
    yield;
  }
  return new Uint32Array(hashes.buffer).map((hash) => hash >>> 1);
}

function parsed(text: string): number[] {
  return Array.from({ length: text.length / DIGITS }, (_, i) =>
    parseInt(text.slice(i * DIGITS, (i + 1) * DIGITS), RADIX),
  );
}

/** Those of the rows, and any earlier ones. */
export function* fingerprintsOf(
  model: Model,
  data: LabelledTable,
  rows: Uint32Array,
  earlier = "",
): Task<never, string> {
  const hashes = yield* rowHashes(model, data);
  const own = rows
    .map((row) => hashes[row])
    .sort()
    .subarray(0, MOST_KEPT);
  const ownSet = new Set(own);
  const all = Uint32Array.from([...own, ...parsed(earlier).filter((hash) => !ownSet.has(hash))]).sort();
  return Array.from(all.subarray(0, MOST_KEPT), (hash) => hash.toString(RADIX).padStart(DIGITS, "0")).join("");
}

export interface Overlap {
  /** The labelled rows that are known to be new to the model. */
  unseen: Uint32Array;
  /** The share of the model's training rows that the table has. */
  coverage: number;
}

/** With no fingerprints, all that shows is whether the table spans every training range, as the training table would. */
function guessedOverlap({ preparation }: Model, { table, target }: LabelledTable): Overlap {
  const spansAll = preparation.inputs.every((input) => {
    const [low, high] = extent(keysOf(table.columns[input.index]));
    return input.role === "category" || (low <= input.min && high >= input.max);
  });
  return spansAll ? { unseen: new Uint32Array(), coverage: 1 } : { unseen: target.rows, coverage: 0 };
}

/** The table's columns must be at the model's indices. */
export function* overlapWith(model: Model, data: LabelledTable): Task<never, Overlap> {
  if (!model.record) return guessedOverlap(model, data);
  const { rows } = data.target;
  const saved = parsed(model.record.fingerprints);
  const largest = saved.length < MOST_KEPT ? Infinity : saved[saved.length - 1];
  const [hashes, known] = [yield* rowHashes(model, data), new Set(saved)];
  const judged = rows.filter((row) => hashes[row] <= largest);
  const matches = judged.filter((row) => known.has(hashes[row]));
  const found = new Set(matches.map((row) => hashes[row]));
  const coverage = Math.min(matches.length, saved.filter((hash) => found.has(hash)).length) / saved.length;
  const byChance = saved.filter((hash, i) => hash === saved[i - 1] || hash === saved[i + 1]).length / saved.length;
  // Where only a sample can be judged, one stray match must not cost all the other rows.
  const collisions = largest === Infinity ? 0 : 0.01;
  const isChance =
    matches.length <= (byChance > BEYOND_CHANCE / 2 ? byChance + BEYOND_CHANCE : collisions) * judged.length;
  return { coverage, unseen: isChance ? rows : judged.filter((row) => !known.has(hashes[row])) };
}
