import type { Series, SheetPlan } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { extent } from "../../core/statistics";
import type { NumberColumn } from "../../data/detect/table";
import type { Model } from "../../model/model";
import type { Predictions } from "../../model/predict";
import { RANGE_HEADERS } from "./prediction-formulas";
import { dateAxisFormat } from "./report-formats";

const CHART_ROWS = 18;

/** Draws the forecast and any range against the time, which is the first of the `printed` columns, in the last. */
export function withHorizonChart(
  plan: SheetPlan,
  { table: { rows }, inputs }: Predictions,
  { target }: Model,
  printed: readonly { header: string }[],
): SheetPlan {
  const time = inputs[0] as NumberColumn;
  const down = (column: number): Series["x"] => ({ row: 1, column, rows, columns: 1 });
  const series = printed.flatMap(({ header: name }, column): Series[] => {
    if (column !== 1 && (column === 0 || !RANGE_HEADERS.includes(name))) return [];
    const color = column === 1 ? PALETTE.blue : PALETTE.muted;
    return [{ name, x: down(0), y: down(column), color, mark: rows > 1 ? "line" : "points" }];
  });
  const [first, last] = extent(time.values);
  const xFormat = time.role === "date" ? dateAxisFormat(last - first || 30) : "General";
  const area = { row: 1, column: printed.length - 1, rows: CHART_ROWS, columns: 1 };
  const paper = { row: 0, column: 0, rows: 1 + Math.max(rows, CHART_ROWS), columns: printed.length };
  return {
    ...plan,
    print: { ...plan.print, area: paper },
    charts: [{ kind: "scatter", title: "Forecast", xTitle: time.name, yTitle: target.name, area, series, xFormat }],
  };
}
