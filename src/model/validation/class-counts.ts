import type { Target } from "../../data/prepare/target";

/** How many of the rows are in each class. Empty for a regression. */
export function classCounts({ labels, values }: Target, rows: Uint32Array): number[] {
  const counts = labels.map(() => 0);
  if (labels.length > 0) for (let i = 0; i < rows.length; i++) counts[values[rows[i]]]++;
  return counts;
}

const ENOUGH_ROWS = 2500;
const ENOUGH_OF_A_CLASS = 200;

/** A random split stops adding folds at this many. Of two classes, a score is only as sure as the rarer allows. */
export function enoughScoredRows(target: Target): number {
  if (target.task !== "binary") return ENOUGH_ROWS;
  const rarer = Math.min(...classCounts(target, target.rows));
  return Math.max(ENOUGH_ROWS, (ENOUGH_OF_A_CLASS * target.rows.length) / rarer);
}
