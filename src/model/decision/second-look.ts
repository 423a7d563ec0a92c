// The labelled rows that most disagree with their prediction. Some of them may be mistyped.
import { indices, quantile, thinned } from "../../core/statistics";
import { rowNumber } from "../../data/detect/row-numbers";
import type { OutOfFold } from "../evaluate/evaluate";
import { joined, likeliestClass, probabilityOf } from "../evaluate/metrics";
import type { Model } from "../model";
import { rowWork } from "../outputs";
import type { DoubtfulRow, SecondLook } from "../report/report";
import type { Run, Step } from "../search/progress";
import { sharedOutputs } from "../search/shared-outputs";
import type { Timeline } from "../validation/splitter";
import { additiveOutlierTest } from "./additive-outliers";

const MOST_LISTED = 20;
/** Times the median error: about four standard deviations. */
const OUTLYING = 6;
/** The limit on the multiply-adds for rows that were never held out. */
const MOST_WORK = 5e9;

/**
 * A row that was never held out is judged by the saved model. That has learned from it, and so understates its
 * disagreement, but the first rows in time and most of a large table would otherwise go unexamined.
 */
export function* secondLook(run: Run, model: Model, outOfFold: OutOfFold, timeline?: Timeline): Step<SecondLook> {
  const { table, target } = run;
  const wasHeldOut = new Uint8Array(table.rows);
  for (const row of outOfFold.rows) wasHeldOut[row] = 1;
  const affordable = run.stoppedWhile ? 0 : Math.floor(MOST_WORK / rowWork(model));
  const others = thinned(
    target.rows.filter((row) => !wasHeldOut[row]),
    affordable,
  );
  const outputs = joined([outOfFold.outputs, yield* sharedOutputs(run, model, others)]);
  const rowAt = (place: number): number => outOfFold.rows[place] ?? others[place - outOfFold.rows.length];

  const isNumber = target.task === "regression";
  const predictedAt = (place: number): number => (isNumber ? outputs.values[place] : likeliestClass(outputs, place));
  const disagreements = new Float64Array(outputs.values.length / outputs.width).map((_, place) => {
    const [actual, predicted] = [target.values[rowAt(place)], predictedAt(place)];
    if (isNumber) return Math.abs(actual - predicted);
    return actual === predicted ? 0 : 1 - probabilityOf(outputs, place, actual);
  });
  yield;
  const sorted = disagreements.toSorted();
  const cutOff = sorted.at(-MOST_LISTED) ?? 0;
  const worst = indices(disagreements.length)
    .filter((place) => disagreements[place] >= cutOff && disagreements[place] > 0)
    .sort((a, b) => disagreements[b] - disagreements[a] || rowAt(a) - rowAt(b));
  let listed = worst.subarray(0, MOST_LISTED);
  if (timeline && isNumber) {
    const isOutlier = yield* additiveOutlierTest(timeline, target);
    const least = OUTLYING * quantile(sorted, 0.5);
    const errorAt = (place: number): number => target.values[rowAt(place)] - predictedAt(place);
    listed = listed.filter((place) => disagreements[place] > least && isOutlier(rowAt(place), errorAt(place)));
  }
  const rows = Array.from(listed, (place): DoubtfulRow => {
    const row = rowAt(place);
    const actual = target.values[row];
    const probability = isNumber ? null : probabilityOf(outputs, place, actual);
    return {
      rowNumber: rowNumber(table, row),
      actual,
      predicted: predictedAt(place),
      probability,
      heldOut: wasHeldOut[row] === 1,
    };
  });
  return { examined: disagreements.length, rows };
}
