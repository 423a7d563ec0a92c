// Rolling-origin splits: each fold trains on the past and validates on the stretch that follows it.
import { UserError } from "../../core/errors";
import { runToEnd } from "../../core/task";
import { quoted } from "../../core/wording";
import type { Target } from "../../data/prepare/target";
import { findTimeColumn, timelineOf } from "./find-time";
import { sortedRows } from "./sort-rows";
import { type Fold, FOLDS, type SplitMethod, type Splitter, type Timeline, usableFolds } from "./splitter";

/** Of all rows, for each fold. The earliest fold then still trains on 3/8 of them. */
const VALIDATION_SHARE = 1 / 8;

function rollingOrigin(timeline: Timeline, target: Target): Omit<Splitter, "label"> {
  // A row with no time counts as earliest, so it is never tested.
  const times = timeline.times.map((time) => (Number.isNaN(time) ? -Number.MAX_VALUE : time));

  /** The position that leaves about this share after it, moved back so that it parts no rows of the same time. */
  const cut = (ordered: Uint32Array, share: number): number => {
    let at = Math.round(ordered.length * (1 - share));
    while (at > 0 && at < ordered.length && times[ordered[at - 1]] === times[ordered[at]]) at--;
    return at;
  };
  const between = (ordered: Uint32Array, start: number, end: number): Fold => ({
    training: ordered.slice(0, start),
    validation: ordered.slice(start, end),
  });
  return {
    timeline,
    clusters(tested) {
      const ordered = runToEnd(sortedRows(tested, times));
      const starts = Array.from({ length: FOLDS }, (_, i) => times[ordered[cut(ordered, 1 - i / FOLDS)]]);
      return Float64Array.from(tested, (row) => starts.findLastIndex((start) => start <= times[row]));
    },
    *folds(rows, count) {
      const ordered = yield* sortedRows(rows, times);
      const cuts = Array.from({ length: FOLDS + 1 }, (_, fold) => cut(ordered, fold * VALIDATION_SHARE));
      const folds = cuts.slice(1).map((start, fold) => between(ordered, start, cuts[fold]));
      return usableFolds(folds, ordered, target).slice(0, count);
    },
    *holdOut(rows, share) {
      const ordered = yield* sortedRows(rows, times);
      return between(ordered, cut(ordered, share), ordered.length);
    },
  };
}

export const byTime: SplitMethod = {
  find: findTimeColumn,
  caution: (name) =>
    `${quoted(name)} orders the rows in time, and this split lets the model learn from later rows. The scores may be far too good for the future: to find out, split by that column.`,
  create({ table, target }, column) {
    const { name } = table.columns[column];
    const timeline = timelineOf(table, column);
    if (!timeline) {
      const message = `${quoted(name)} holds neither dates nor numbers, so it cannot order the rows in time.`;
      throw new UserError("invalid-option", message, { column: name, field: "split" });
    }
    return {
      ...rollingOrigin(timeline, target),
      label: `in order of ${quoted(name)}`,
      explanation: `Split in time, by ${quoted(name)}: each test was of rows later than all that the model had learned from, so the scores are for the near future.`,
    };
  },
};

export const ROW_ORDER_CAUTION =
  "The target drifts down the rows, and this split lets the model learn from a row's neighbours. The scores may be far too good for later rows.";

export function rowOrderSplitter(target: Target): Splitter {
  return {
    ...rollingOrigin({ times: target.values.map((_, row) => row), inDays: false }, target),
    label: "in the order of the rows",
    explanation:
      "Split in the order of the rows, as the target drifts down them like a series in time: each test was of rows below all that the model had learned from, so the scores are for the rows that come next.",
  };
}
