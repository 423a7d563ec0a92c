// From a time to its forecast, as `pathAt` looks it up.
import { MARCH_1900, type Series } from "../../data/prepare/series";
import type { Node } from "../../network/graph/node";
import { add, apply, divide, multiply, subtract } from "../../network/graph/operations/elementwise";
import { SERIES_FIELDS } from "./blocks";
import { entryAt } from "./lookups";
import { step, stored, storedNumber } from "./nodes";
import { scalar } from "./scalars";

export interface LoweredSeries {
  forecast: Node;
  /** `rangeGrowth`. */
  growth: Node;
  isPastHorizon: Node;
}

/** As in `stepAt`. */
function monthOf(serial: Node, name: string): Node {
  const day = step(`${name}_day`, subtract(scalar("floor", serial), MARCH_1900), { isWorking: true });
  const year = step(`${name}_year`, scalar("floor", divide(add(multiply(4, day), 3), 1461)), { isWorking: true });
  const dayOfYear = subtract(day, scalar("floor", multiply(365.25, year)));
  return add(multiply(12, year), scalar("floor", divide(add(multiply(5, dayOfYear), 308), 153)));
}

export function lowerSeries(series: Series, time: Node): LoweredSeries {
  const [origin, interval, months, last, season, tested, widening] = SERIES_FIELDS.map((field, row) =>
    storedNumber("series", series[field], row, 0),
  );
  const { path } = series;
  const period = (serial: Node, name: string): Node => scalar("floor", divide(monthOf(serial, name), months));
  const at = step(
    "time_step",
    series.months > 0
      ? add(subtract(period(time, "time"), period(origin, "origin")), 1)
      : scalar("floor", add(divide(subtract(time, origin), interval), 1.5)),
  );
  const seasonsPast = scalar("max", 0, add(scalar("floor", divide(subtract(at, path.length + 1), season)), 1));
  const row = step("path_row", scalar("max", 1, subtract(at, multiply(seasonsPast, season))), { isWorking: true });
  const [steps, values] = [path.map((_, i) => [i + 1]), path.map((value) => [value])].map((numbers, column) =>
    stored("series_path", numbers, { row: 0, column }),
  );
  const ahead = subtract(at, last);
  return {
    forecast: step("trend_and_season", entryAt(row, steps, values)),
    growth: apply("sqrt", add(1, multiply(widening, scalar("max", 0, ahead)))),
    isPastHorizon: scalar("above", ahead, tested),
  };
}
