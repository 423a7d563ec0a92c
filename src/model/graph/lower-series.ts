// From a time to its forecast, as `pathAt` looks it up.
import type { Series } from "../../data/prepare/series";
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

export function lowerSeries(series: Series, time: Node): LoweredSeries {
  const [origin, interval, last, season, tested, widening] = SERIES_FIELDS.map((field, row) =>
    storedNumber("series", series[field], row, 0),
  );
  const { path } = series;
  const at = step("time_step", scalar("floor", add(divide(subtract(time, origin), interval), 1.5)));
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
