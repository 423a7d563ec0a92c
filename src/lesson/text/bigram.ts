// The baseline for a language model: predicting each token from counts of what has followed the one before it.
import { sum } from "../../core/matrix";
import type { Examples } from "../../network/network";

function pairsIn({ input, target }: Examples): [previous: number, next: number][] {
  return input
    .flatMap((row, i) => row.map((previous, step): [number, number] => [previous, target[i][step]]))
    .filter(([, next]) => next > 0);
}

/**
 * The mean cross-entropy on `heldOut` of a bigram model of `training`. Witten–Bell smoothing, which has nothing to
 * tune, gives an unseen pair a share of its second token's frequency.
 */
export function bigramLoss(training: Examples, heldOut: Examples, vocabulary: number): number {
  const pairs = pairsIn(training);
  const frequencies = new Map<number, number>();
  const followers = new Map<number, Map<number, number>>();
  for (const [previous, next] of pairs) {
    const counts = followers.get(previous) ?? new Map<number, number>();
    followers.set(previous, counts.set(next, (counts.get(next) ?? 0) + 1));
    frequencies.set(next, (frequencies.get(next) ?? 0) + 1);
  }
  const losses = pairsIn(heldOut).map(([previous, next]) => {
    const unigram = ((frequencies.get(next) ?? 0) + 1) / (pairs.length + vocabulary);
    const counts = followers.get(previous);
    if (!counts) return -Math.log(unigram);
    return -Math.log(((counts.get(next) ?? 0) + counts.size * unigram) / (sum([...counts.values()]) + counts.size));
  });
  return sum(losses) / losses.length;
}
