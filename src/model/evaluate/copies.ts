// Rows that were entered twice, as opposed to separate cases that happen to agree.
import type { Random } from "../../core/random";
import type { Task } from "../../core/task";
import { keysOf } from "../validation/column-keys";
import type { Fold, LabelledTable } from "../validation/splitter";

/**
 * The share of the tested rows that match a training row in all these columns. Rows are hashed by a weighted sum.
 * `isScrambled` draws each cell from a random row, which leaves only the matches that chance gives.
 */
function* matchedShare(columns: Float64Array[], fold: Fold, random: Random, isScrambled: boolean): Task<never, number> {
  const { training, validation } = fold;
  const sums = new Float64Array(columns[0].length);
  for (const values of columns) {
    const weight = 1 + random();
    for (let row = 0; row < sums.length; row++) {
      const value = values[isScrambled ? Math.floor(random() * sums.length) : row];
      sums[row] += weight * (Number.isNaN(value) ? Math.PI : value);
    }
    yield;
  }
  const unmatched = new Set(Array.from(validation, (row) => sums[row]));
  for (let i = 0; i < training.length; i++) {
    unmatched.delete(sums[training[i]]);
    if (i % 100_000 === 0) yield;
  }
  return validation.filter((row) => !unmatched.has(sums[row])).length / validation.length;
}

/** The share of a fold's tested rows that repeat a training row in every column, used or not. 0 if chance explains it. */
export function* copiedShare({ table, targetIndex }: LabelledTable, fold: Fold, random: Random): Task<never, number> {
  // An identifier's values are not kept if they do not repeat.
  const neverRepeats = table.columns.some(
    (column) => column.role === "ignored" && column.reason === "identifier" && !column.content,
  );
  if (neverRepeats) return 0;
  const others = table.columns
    .toSpliced(targetIndex, 1)
    .map(keysOf)
    .filter((keys) => keys.length > 0);
  const share = yield* matchedShare([...others, keysOf(table.columns[targetIndex])], fold, random, false);
  // Rows that agree on the rest by chance often agree on the target too, so chance is measured without it.
  return share > 0 && share > 2 * (yield* matchedShare(others, fold, random, true)) ? share : 0;
}
