// The report's charts as data, for the sheet and the pane to draw alike.
import type { ChartPlan, Series } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { extent } from "../../core/statistics";
import { quoted } from "../../core/wording";
import { isoText } from "../../data/parse/date-serial";
import type { ClassMetrics, Report } from "../../model/report/report";
import { axisFormat, dateAxisFormat } from "./report-formats";

const MOST_BARS = 12;
const MOST_COLUMNS = 6;
/** A percentage of the rows. A line to 100, where every lift is 1, would make a host run the axis to 120. */
const LAST_LIFT = 90;
/** How many characters of labels fit under a column chart. */
const LABEL_ROOM = 40;

export interface ChartSeries extends Pick<Series, "name" | "color" | "mark"> {
  /** The categories of a bar or column chart are text. */
  x: number[] | string[];
  y: number[];
}

export interface ChartData extends Pick<
  ChartPlan,
  "kind" | "title" | "xTitle" | "yTitle" | "limits" | "xFormat" | "yFormat"
> {
  series: ChartSeries[];
  /** It does not bear on the decision, so it is shown last and not printed. */
  isDetail?: boolean;
  /** Its x are serial dates. */
  hasDates?: boolean;
}

function diagonal(name: string, ends: number[]): ChartSeries {
  return { name, x: ends, y: ends, color: PALETTE.muted, mark: "line" };
}

/** An axis of serial numbers would tell a reader nothing, so dates are counted from the first, and times in hours. */
function readableAmounts({ heldOut: { actual, predicted }, dates }: Report): {
  x: number[];
  y: number[];
  unit: string;
} {
  if (!dates) return { x: actual, y: predicted, unit: "" };
  const start = Math.floor(extent(actual)[0]);
  const [x, y] = [actual, predicted].map((serials) =>
    serials.map((day) => (dates === "time" ? 24 * day : day - start)),
  );
  return { x, y, unit: dates === "time" ? " (hour)" : ` (days after ${isoText(start)})` };
}

function rankingCharts({ gains, calibration }: ClassMetrics, decision: Report["decision"]): ChartData[] {
  const model = { name: "The model", color: PALETTE.blue, mark: "line" } as const;
  const [x, y] = [calibration.map(({ predicted }) => predicted), calibration.map(({ observed }) => observed)];
  // A rare class's probabilities would all lie in one corner of the unit square.
  const limits: [number, number] = [0, Math.max(1, Math.ceil(10 * Math.max(...x, ...y))) / 10];
  const calibrated: ChartData = {
    kind: "scatter",
    title: "Calibration",
    isDetail: true,
    xTitle: `Predicted probability of ${decision ? quoted(decision.label) : "the likeliest class"}`,
    yTitle: "Share that were",
    series: [{ ...model, x, y, mark: "points" }, diagonal("Perfect", limits)],
    limits,
  };
  if (!decision || gains.length === 0) return [calibrated];
  const top = gains.map(({ share }) => 100 * share);
  const lifts = gains.filter((_, i) => top[i] <= LAST_LIFT).map(({ lift }) => lift);
  const common = { kind: "scatter", xTitle: "Rows acted on, likeliest first (%)" } as const;
  return [
    {
      ...common,
      title: "Gains",
      yTitle: `${quoted(decision.label)} caught (%)`,
      limits: [0, 100],
      series: [
        { ...model, x: [0, ...top], y: [0, ...gains.map(({ caught }) => 100 * caught)] },
        diagonal("At random", [0, 100]),
      ],
    },
    {
      ...common,
      title: "Lift",
      isDetail: true,
      yTitle: "Times as many caught as at random",
      series: [
        { ...model, x: top.slice(0, lifts.length), y: lifts },
        { ...diagonal("At random", [0, LAST_LIFT]), y: [1, 1] },
      ],
    },
    calibrated,
  ];
}

function timeCharts({ overTime, target }: Report): ChartData[] {
  if (!overTime) return [];
  const { column, isDate, actual, tested, forecast } = overTime;
  const series: ChartSeries[] = [
    { name: "Actual", ...actual, color: PALETTE.muted, mark: "line" },
    { name: "Tested forecasts", ...tested, color: PALETTE.orange, mark: "line" },
    { name: "Forecast", ...forecast, color: PALETTE.blue, mark: "line" },
  ];
  const axes = { xTitle: column, yTitle: target, hasDates: isDate };
  return [{ kind: "scatter", title: "Over time", ...axes, series: series.filter(({ y }) => y.length > 0) }];
}

function taskCharts(report: Report): ChartData[] {
  const { metrics } = report;
  if (metrics.kind === "number") {
    const { x, y, unit } = readableAmounts(report);
    const points: ChartSeries = { name: "Held-out rows", x, y, color: PALETTE.blue, mark: "points" };
    const series = [points, diagonal("Perfect", [...extent(x)])];
    const [xTitle, yTitle] = [`Actual${unit}`, `Predicted${unit}`];
    return [
      { kind: "scatter", title: "Predicted against actual", xTitle, yTitle, series, isDetail: !!report.overTime },
    ];
  }
  const { roc, classes } = metrics;
  const curve = { x: roc.map((point) => point.falsePositiveRate), y: roc.map((point) => point.truePositiveRate) };
  const counts = { x: classes.map(({ label }) => label), y: classes.map(({ rows }) => rows) };
  return [
    {
      kind: "scatter",
      title: classes.length > 2 ? "ROC curve, averaged over the classes" : "ROC curve",
      isDetail: metrics.gains.length > 0,
      xTitle: "False positive rate",
      yTitle: "True positive rate",
      limits: [0, 1],
      series: [{ name: "The model", ...curve, color: PALETTE.blue, mark: "line" }, diagonal("Chance", [0, 1])],
    },
    ...rankingCharts(metrics, report.decision),
    {
      // Upright columns have no room for many or long labels.
      kind: counts.x.join("").length > LABEL_ROOM || classes.length > MOST_COLUMNS ? "bar" : "column",
      title: "Rows in each class",
      isDetail: true,
      xTitle: "Class",
      yTitle: "Rows",
      series: [{ name: "Rows", ...counts, color: PALETTE.blue }],
    },
  ];
}

/** Adds the axes' number formats. A bar's axis always includes 0. */
function withFormats(chart: ChartData): ChartData {
  const [x, y] = [chart.series.flatMap((one) => one.x.map(Number)), chart.series.flatMap((one) => one.y)];
  return chart.kind === "scatter"
    ? {
        ...chart,
        xFormat: chart.hasDates ? dateAxisFormat(extent(x)[1] - extent(x)[0]) : axisFormat(extent(x)),
        yFormat: axisFormat(extent(y)),
      }
    : { ...chart, yFormat: axisFormat(extent([0, ...y])) };
}

export function reportCharts(report: Report): ChartData[] {
  const { curves, importance, importanceMeasure } = report;
  const top = importance.length > 1 ? importance.slice(0, MOST_BARS) : [];
  const charts: ChartData[] = [
    ...timeCharts(report),
    ...taskCharts(report),
    {
      kind: "scatter",
      title: "Loss during training",
      isDetail: true,
      xTitle: "Epoch",
      yTitle: curves.measure,
      series: [
        { name: "Training", x: curves.epochs, y: curves.training, color: PALETTE.blue, mark: "line" },
        { name: "Validation", x: curves.epochs, y: curves.validation, color: PALETTE.orange, mark: "line" },
      ],
    },
    {
      kind: "bar",
      title: "Permutation importance",
      xTitle: "Column",
      yTitle: `Rise in ${importanceMeasure} when shuffled`,
      series: [
        {
          name: "Importance",
          x: top.map(({ column }) => column),
          y: top.map(({ increase }) => increase),
          color: PALETTE.blue,
        },
      ],
    },
  ];
  return charts.filter(({ series }) => series.every(({ y }) => y.length > 0)).map(withFormats);
}
