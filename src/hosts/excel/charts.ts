import { type Area, type Cell, cellAddress, contains, lastCell, singleCell } from "../../core/cells";
import { type ChartPlan, hasLegend, type SheetPlan } from "../../core/sheet/plan";
import { DRAWING } from "../sizes";
import { rangeOf } from "./ranges";

function typeOf({ kind, series }: ChartPlan): `${Excel.ChartType}` {
  if (kind !== "scatter") return kind === "bar" ? "BarClustered" : "ColumnClustered";
  return series.every(({ mark }) => mark === "points") ? "XYScatter" : "XYScatterLinesNoMarkers";
}

function isBlank({ regions }: SheetPlan, cell: Cell): boolean {
  const { area, content } = regions.find((region) => contains(region.area, cell)) ?? {};
  if (!area || !content) return true;
  if ("arrayFormula" in content) return false;
  const rows = "values" in content ? content.values : content.formulas;
  return (rows[cell.row - area.row]?.[cell.column - area.column] ?? "") === "";
}

/** The first cell of each series that starts blank, as a loss curve does before training. */
export function blankSeriesCells(sheet: SheetPlan, { series }: ChartPlan): Area[] {
  return series.flatMap(({ x, y }) => [singleCell(x), singleCell(y)]).filter((cell) => isBlank(sheet, cell));
}

export interface AddedChart {
  object: Excel.Chart;
  /** How many series Excel made of its own accord. */
  guessedSeries: OfficeExtension.ClientResult<number>;
}

/** Hosts guess differently at the series in a range, so ours are added by name. */
export function addChart(sheet: Excel.Worksheet, sheetPlan: SheetPlan, plan: ChartPlan): AddedChart {
  // Excel may refuse a series with no number in it, so a temporary 0 is written while the chart is made.
  const placeholders = blankSeriesCells(sheetPlan, plan).map((cell) => rangeOf(sheet, cell));
  for (const cell of placeholders) cell.formulas = [[0]];
  const chart = sheet.charts.add(typeOf(plan) as Excel.ChartType, rangeOf(sheet, plan.series[0].y), "Columns");
  const guessedSeries = chart.series.getCount();
  for (const { name, x, y } of plan.series) {
    const series = chart.series.add(name);
    series.setValues(rangeOf(sheet, y));
    series.setXAxisValues(rangeOf(sheet, x));
  }
  chart.setPosition(cellAddress(plan.area), cellAddress(lastCell(plan.area)));
  chart.title.text = plan.title;
  for (const cell of placeholders) cell.clear("Contents");
  return { object: chart.load("id"), guessedSeries };
}

export function dropGuessedSeries(chart: Excel.Chart, count: number): void {
  for (let index = count - 1; index >= 0; index--) chart.series.getItemAt(index).delete();
}

/** Separate from `addChart`, because some versions of Excel refuse some of these settings. */
export function styleChart(chart: Excel.Chart, plan: ChartPlan): void {
  chart.legend.visible = hasLegend(plan);
  if (hasLegend(plan)) chart.legend.position = "Bottom";
  if (plan.xTitle) chart.axes.categoryAxis.title.text = plan.xTitle;
  if (plan.yTitle) chart.axes.valueAxis.title.text = plan.yTitle;
  chart.axes.categoryAxis.tickLabelPosition = chart.axes.valueAxis.tickLabelPosition = "Low";
  if (plan.kind === "bar") chart.axes.categoryAxis.reversePlotOrder = true;
  const { categoryAxis, valueAxis } = chart.axes;
  if (plan.xFormat) categoryAxis.numberFormat = plan.xFormat;
  if (plan.yFormat) valueAxis.numberFormat = plan.yFormat;
  if (plan.limits) for (const axis of [categoryAxis, valueAxis]) [axis.minimum, axis.maximum] = plan.limits;
  if (plan.yLimits) [valueAxis.minimum, valueAxis.maximum] = plan.yLimits;
  chart.title.format.font.size = 12;
  plan.series.forEach(({ color, mark }, index) => {
    const series = chart.series.getItemAt(index);
    if (plan.kind !== "scatter") {
      series.format.fill.setSolidColor(color);
    } else if (mark === "points") {
      series.chartType = "XYScatter";
      series.markerStyle = "Circle";
      series.markerSize = plan.isDrawing ? DRAWING.point : 5;
      series.markerBackgroundColor = series.markerForegroundColor = color;
      if (plan.labelsPoints) {
        series.hasDataLabels = true;
        series.dataLabels.showSeriesName = true;
        series.dataLabels.showValue = false;
      }
    } else {
      series.format.line.color = color;
      if (plan.isDrawing) series.format.line.weight = DRAWING.line;
    }
  });
  if (!plan.isDrawing) return;
  chart.title.visible = false;
  for (const axis of [categoryAxis, valueAxis]) axis.visible = axis.majorGridlines.visible = false;
  chart.format.border.lineStyle = "None";
}
