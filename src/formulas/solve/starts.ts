// The random starting points of a multi-start search.
import { seededRandom } from "../../core/random";
import type { Task } from "../../core/task";
import type { Monitor } from "./descent";
import type { Objective, Point } from "./objective";

/** Random weights reach this many times their scales. Small suits a unit with many inputs, and large one with few. */
const SPREADS = [1, 0.1, 3, 0.3];
const DRAWS_FOR_EACH_START = 8;

/** Undefined where the sheet would show an error. */
export function* validPoint(
  objective: Objective,
  weights: Float64Array,
  monitor: Monitor,
): Task<never, Point | undefined> {
  const point = objective.latestPoint(objective.at(weights));
  yield* monitor.evaluated();
  return Number.isNaN(point.objective) ? undefined : point;
}

/** At most `count` valid points. Some formulas take only positive weights, or ones near the user's `own`. */
export function* randomStarts(
  objective: Objective,
  own: Float64Array,
  scales: Float64Array,
  count: number,
  monitor: Monitor,
): Task<never, Point[]> {
  const { lower, upper, seed } = objective.job;
  const random = seededRandom(seed);
  const drawn = (spread: number, draw: number): Float64Array =>
    own.map((value, weight) => {
      if (!objective.isUsed[weight]) return value;
      const centre = draw < 2 ? objective.projected(weight, 0) : value;
      const reach =
        (spread * (draw < 2 ? scales[weight] : Math.abs(value) || scales[weight])) / 4 ** Math.max(0, draw - 2);
      const low = Math.max(lower[weight], draw % 2 === 1 ? centre : centre - reach);
      return low + random() * (Math.min(upper[weight], centre + reach) - low);
    });
  const starts: Point[] = [];
  for (let index = 0; index < count; index++) {
    let point: Point | undefined;
    for (let draw = 0; !point && draw < DRAWS_FOR_EACH_START && !monitor.isStopped(); draw++)
      point = yield* validPoint(objective, drawn(SPREADS[index % SPREADS.length], draw), monitor);
    if (point) starts.push(point);
  }
  return starts;
}
