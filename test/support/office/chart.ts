import { cellCount } from "../../../src/hosts/areas";
import type { ExcelState, MadeChart } from "./excel-state";
import type { Range } from "./range";
import { CHART, SERIES, settable } from "./settings";

function seriesObject(excel: ExcelState, chart: MadeChart, series: MadeChart["series"][number]) {
  excel.require(series, "InvalidArgument");
  const styled = settable(SERIES, "", (path, value) => {
    excel.require(!excel.refusesChartStyling, "UnsupportedOperation");
    series.settings[path] = value;
  });
  return Object.assign(styled, {
    SetValues: (range: Range) => void (series.y = range.area),
    SetXAxisValues: (range: Range) => void (series.x = range.area),
    Delete: () => void chart.series.splice(chart.series.indexOf(series), 1),
  });
}

function chartObject(excel: ExcelState, chart: MadeChart) {
  excel.require(chart, "InvalidArgument");
  return Object.assign(
    settable(CHART, "", (path, value) => (chart.settings[path] = value)),
    {
      Id: `chart-${excel.charts.indexOf(chart)}`,
      SetPosition: (first: string, last: string) => void (chart.position = `${first}:${last}`),
      Series: {
        GetCount: () => chart.series.length,
        GetItemAt: (index: number) => seriesObject(excel, chart, chart.series[index]),
        Add: (name: string) => seriesObject(excel, chart, chart.series[chart.series.push({ name, settings: {} }) - 1]),
      },
    },
  );
}

export function chartCollection(excel: ExcelState, sheetId: string) {
  return {
    item: (id: string) => chartObject(excel, excel.charts[Number(id.replace("chart-", ""))]),
    GetItemAt: (index: number) => chartObject(excel, excel.charts.filter((chart) => chart.sheetId === sheetId)[index]),
    Add(type: string, { area }: Range, seriesBy: string) {
      excel.require(/^(XYScatter(LinesNoMarkers)?|(Bar|Column)Clustered)$/.test(type), "InvalidArgument");
      // Left to guess, hosts differ; this one guesses the worse way.
      const count = seriesBy === "Columns" ? area.columns : cellCount(area);
      const series = Array.from({ length: count }, (_, index) => ({
        name: `Series${index + 1}`,
        y: area,
        settings: {},
      }));
      return chartObject(excel, excel.charts[excel.charts.push({ sheetId, type, series, settings: {} }) - 1]);
    },
  };
}
