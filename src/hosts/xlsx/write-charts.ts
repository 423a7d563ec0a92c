import * as xlsx from "wasm-xlsxwriter/web";
import { type Area, lastCell } from "../../data/cells";
import type { ChartPlan, Series } from "../../sheets/plan";
import { forEachCell } from "../areas";
import { columnPixels, rowPixels } from "../sizes";
import { type StoredSheet, valueAt } from "../stored/sheet";

/** The library reads a name such as "a!b1" as a reference; a zero-width space after the "!" keeps it text. */
const asText = (name: string): string => name.replaceAll("!", "!\u200B");

function total(first: number, count: number, sizeOf: (index: number) => number): number {
  return Array.from({ length: count }, (_, offset) => sizeOf(first + offset)).reduce((sum, size) => sum + size, 0);
}

function seriesFor(plan: Series, kind: ChartPlan["kind"], rangeOf: (area: Area) => xlsx.ChartRange): xlsx.ChartSeries {
  const series = new xlsx.ChartSeries()
    .setName(asText(plan.name))
    .setCategories(rangeOf(plan.x))
    .setValues(rangeOf(plan.y));
  const color = (): xlsx.Color => xlsx.Color.parse(plan.color);
  const filled = (): xlsx.ChartFormat =>
    new xlsx.ChartFormat().setSolidFill(new xlsx.ChartSolidFill().setColor(color())).setNoBorder();
  if (kind !== "scatter") return series.setFormat(filled());
  if (plan.mark === "points") {
    const marker = new xlsx.ChartMarker().setType(xlsx.ChartMarkerType.Circle).setSize(5).setFormat(filled());
    return series.setFormat(new xlsx.ChartFormat().setNoLine()).setMarker(marker);
  }
  return series.setFormat(new xlsx.ChartFormat().setLine(new xlsx.ChartLine().setColor(color()).setWidth(1.75)));
}

export function writeChart(worksheet: xlsx.Worksheet, sheet: StoredSheet, plan: ChartPlan): void {
  const rangeOf = (area: Area): xlsx.ChartRange => {
    // The library fills the chart's own copy of its data from the cells that it has been given.
    forEachCell(area, (row, column) => {
      const value = valueAt(sheet, row, column);
      if (typeof value === "number" || typeof value === "string") worksheet.write(row, column, value).free();
    });
    return xlsx.ChartRange.newFromRange(sheet.name, area.row, area.column, lastCell(area).row, lastCell(area).column);
  };
  const types = { scatter: xlsx.ChartType.ScatterStraight, column: xlsx.ChartType.Column, bar: xlsx.ChartType.Bar };
  const chart = new xlsx.Chart(types[plan.kind]);
  for (const series of plan.series) chart.pushSeries(seriesFor(series, plan.kind, rangeOf));
  chart.title().setName(asText(plan.title)).setFont(new xlsx.ChartFont().setSize(12).setBold());
  if (plan.xTitle) chart.xAxis().setName(asText(plan.xTitle));
  if (plan.yTitle) chart.yAxis().setName(asText(plan.yTitle));
  for (const axis of [chart.xAxis(), chart.yAxis()]) axis.setNumFormat("General");
  if (plan.series.length > 1) chart.legend().setPosition(xlsx.ChartLegendPosition.Bottom);
  else chart.legend().setHidden();
  const { row, column, rows, columns } = plan.area;
  chart.setAltText(plan.title);
  chart.setWidth(total(column, columns, (index) => columnPixels(sheet.columnWidths[index])));
  chart.setHeight(total(row, rows, (index) => rowPixels(sheet.rowHeights[index])));
  worksheet.insertChart(row, column, chart);
}
