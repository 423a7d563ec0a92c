// An additive outlier is one value of a series that is out of line with its neighbours.
// A peak that lasts, or that comes round each week or year, is no slip in the data.
import { quantile } from "../../core/statistics";
import type { Target } from "../../data/prepare/target";
import { usualStep } from "../evaluate/yardsticks";
import type { Step } from "../search/progress";
import { DAYS_IN_A_YEAR } from "../validation/find-time";
import { sortedRows } from "../validation/sort-rows";
import type { Timeline } from "../validation/splitter";

/** The rows on each side whose median is a row's local level. */
const NEIGHBOURS = 3;

/** Gives a test of whether a row stands out from its neighbours by half its error, and no related moment does too. */
export function* additiveOutlierTest(
  timeline: Timeline,
  target: Target,
): Step<(row: number, error: number) => boolean> {
  const { times, inDays } = timeline;
  const ordered = yield* sortedRows(
    target.rows.filter((row) => !Number.isNaN(times[row])),
    times,
  );
  const step = usualStep(timeline, target);
  const spikeAt = (place: number): number => {
    const around = ordered.subarray(Math.max(0, place - NEIGHBOURS), place + NEIGHBOURS + 1);
    return target.values[ordered[place]] - quantile(Float64Array.from(around, (row) => target.values[row]).sort(), 0.5);
  };
  const isRelated = (apart: number): boolean => {
    const years = Math.round(apart / DAYS_IN_A_YEAR);
    const isAnniversary =
      years > 0 && Math.abs(apart - years * DAYS_IN_A_YEAR) <= Math.max(step / 2, Math.min(step, 7), 2);
    return apart <= 1.5 * step || (inDays && (isAnniversary || apart === 7));
  };
  return (row, error) => {
    const place = ordered.indexOf(row);
    const spike = place < 0 ? error : spikeAt(place);
    const echoes = (other: number, at: number): boolean =>
      other !== row && isRelated(Math.abs(times[other] - times[row])) && spikeAt(at) / spike >= 0.4;
    return spike / error >= 0.5 && !ordered.some(echoes);
  };
}
