// A chart for each curve of a What if sheet.
import type { Area } from "../../core/cells";
import type { ChartPlan, Series } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import type { RangeChoice } from "../../model/decision/ranges";
import type { Model } from "../../model/model";
import { decisionRuleOf } from "../../model/outputs";
import type { LineSweep } from "../../model/what-if/sweep";
import { RANGE_HEADERS } from "../model/prediction-formulas";
import { axisFormat, dateAxisFormat, predictionFormat } from "../model/report-formats";
import { nameWithUnit } from "./wording";
import { BAR_MARK, type Curve, type Working } from "./working";

/** Orange is kept for the record. With more classes than these, a chart follows one. */
const CLASS_COLORS = [PALETTE.blue, PALETTE.green, "#8E44AD", "#C0392B", PALETTE.muted];
/** The most bars that a chart draws to show every class. */
const MOST_BARS = 40;
export const CHART_ROWS = 15;
/** For a bar chart's titles and axis. */
const FRAME_ROWS = 7;

/** A column of the working that a chart draws. */
export interface Plotted extends Pick<Series, "name" | "color"> {
  column: number;
  /** An end of the range, on which the record gets no point. */
  isBound?: boolean;
}

export function plottedFor({ sweep }: Curve, { target }: Model, { columns }: Working, range?: RangeChoice): Plotted[] {
  const color = PALETTE.blue;
  if (target.task === "regression") {
    const bounds = range && sweep.kind === "line" ? RANGE_HEADERS : [];
    return [
      { name: "prediction", column: columns.prediction, color },
      ...bounds.map((name, i) => ({ name, column: columns.flags + 1 + i, color: PALETTE.rule, isBound: true })),
    ];
  }
  const classes = target.labels.map((label, i) => ({ name: label, column: columns.prediction + 1 + i }));
  if (target.task === "binary") {
    const { name, column } = classes[decisionRuleOf(target).positive];
    return [{ name: `p(${name})`, column, color }];
  }
  const bars = sweep.kind === "bars" ? sweep.values.length * classes.length : 0;
  if (classes.length > CLASS_COLORS.length || bars > MOST_BARS)
    return [{ name: "the record's likeliest class", column: columns.likeliest, color }];
  return classes.map((one, i) => ({ ...one, color: CLASS_COLORS[i] }));
}

export function chartRows({ sweep }: Curve, plotted: readonly Plotted[]): number {
  const perLabel = Math.max(1, 0.6 * plotted.length);
  return Math.max(CHART_ROWS, sweep.kind === "bars" ? FRAME_ROWS + Math.ceil(perLabel * sweep.values.length) : 0);
}

/** As short as tells the ticks apart, since a chart has room for only a few long labels. */
function lineAxis({ input }: Curve, { values, cycle, isTrimmed }: LineSweep): Pick<ChartPlan, "xTitle" | "xFormat"> {
  const [low, high] = [values[0], values[values.length - 1]];
  const xTitle = cycle ? `On the record's ${cycle.shared}` : isTrimmed ? "Rare extremes are left out" : "";
  if (input.role === "date") return { xTitle, xFormat: dateAxisFormat(high - low) };
  if (input.conventions?.percent) return { xTitle, xFormat: `${axisFormat([100 * low, 100 * high])}%` };
  // General, so that a year has no thousands mark.
  return { xTitle, xFormat: Math.max(-low, high) >= 10_000 ? axisFormat([low, high]) : "General" };
}

/** `values` are the curve's cells in the working. `marks` has the x and the y of the record's points on a line. */
export function curveChart(
  curve: Curve,
  { target }: Model,
  plotted: readonly Plotted[],
  values: Area,
  marks?: Area,
): Omit<ChartPlan, "area"> {
  const series = plotted.map(({ name, color, column }) => ({ name, color, x: values, y: { ...values, column } }));
  // A lone series of bars has no legend to name it.
  const barTitle = target.task === "binary" ? plotted[0].name : "p(the record's likeliest class)";
  const yAxis: Pick<ChartPlan, "yTitle" | "yFormat" | "yLimits"> =
    target.task === "regression"
      ? { yTitle: nameWithUnit(target), yFormat: predictionFormat(target) }
      : { yTitle: plotted.length > 1 || marks ? "Probability" : barTitle, yFormat: "0%", yLimits: [0, 1] };
  const title = nameWithUnit(curve.input);
  if (curve.sweep.kind === "bars" || !marks)
    return { kind: "bar", title, xTitle: `${BAR_MARK} the record`, ...yAxis, series };
  const [x, y] = [0, 1].map((offset) => ({ ...marks, column: marks.column + offset, columns: 1 }));
  return {
    kind: "scatter",
    title,
    ...lineAxis(curve, curve.sweep),
    ...yAxis,
    series: [
      ...series.map((one): Series => ({ ...one, mark: "line" })),
      { name: "the record", x, y, color: PALETTE.orange, mark: "points" },
    ],
  };
}
