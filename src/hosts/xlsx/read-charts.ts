import type { Area } from "../../core/cells";
import type { ChartPlan, Series } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { areaBetween } from "../areas";
import type { Package } from "./package";
import { child, descendants, type XmlElement } from "./xml";

/** Gives the area that a reference means, if it is on the chart's own sheet. */
type Locate = (reference: string) => Area | undefined;

function titleOf(owner: XmlElement | undefined): string {
  return descendants(child(owner, "title"), "t")
    .map(({ text }) => text)
    .join("");
}

function readSeries(series: XmlElement, locate: Locate): Series[] {
  const areaIn = (scatter: string, bars: string): Area | undefined =>
    locate(descendants(child(series, scatter) ?? child(series, bars), "f")[0]?.text ?? "");
  const [x, y] = [areaIn("xVal", "cat"), areaIn("yVal", "val")];
  if (!x || !y) return [];
  const rgb = descendants(series, "srgbClr")[0]?.attributes.val;
  const name = descendants(child(series, "tx"), "v")[0]?.text ?? "";
  const mark = child(series, "spPr", "ln", "noFill") ? "points" : "line";
  return [{ name, x, y, color: rgb ? `#${rgb}` : PALETTE.blue, ...(child(series, "xVal") && { mark }) }];
}

function limitsOf(axis: XmlElement | undefined): ChartPlan["limits"] {
  const [low, high] = ["min", "max"].map((end) => Number(child(axis, "scaling", end)?.attributes.val));
  return low < high ? [low, high] : undefined;
}

function formatOf(axis: XmlElement | undefined): string | undefined {
  const { formatCode } = child(axis, "numFmt")?.attributes ?? {};
  return formatCode === "General" ? undefined : formatCode;
}

function axesOf(xAxis?: XmlElement, yAxis?: XmlElement): Pick<ChartPlan, "limits" | "yLimits" | "xFormat" | "yFormat"> {
  const [xLimits, yLimits] = [limitsOf(xAxis), limitsOf(yAxis)];
  const limits = String(xLimits) === String(yLimits) ? { limits: yLimits } : { yLimits };
  return { ...limits, xFormat: formatOf(xAxis), yFormat: formatOf(yAxis) };
}

function readChart(chart: XmlElement | undefined, area: Area, locate: Locate): ChartPlan[] {
  const plot = child(chart, "plotArea");
  const bars = child(plot, "barChart");
  const series = descendants(bars ?? child(plot, "scatterChart"), "ser").flatMap((item) => readSeries(item, locate));
  if (series.length === 0) return [];
  const [xAxis, yAxis] = [...descendants(plot, "catAx"), ...descendants(plot, "valAx")];
  const kind = !bars ? "scatter" : child(bars, "barDir")?.attributes.val === "bar" ? "bar" : "column";
  const titles = { title: titleOf(chart), xTitle: titleOf(xAxis), yTitle: titleOf(yAxis) };
  return [{ kind, ...titles, ...axesOf(xAxis, yAxis), area, series }];
}

export interface Drawing {
  /** The charts that a ChartPlan can describe. */
  charts: ChartPlan[];
  /** What saving them would leave out. */
  unsupported: string[];
}

function readAnchor(file: Package, anchor: XmlElement, chartPath: string | undefined, locate: Locate): Drawing {
  if (!chartPath)
    return {
      charts: [],
      unsupported: [descendants(anchor, "chart").length > 0 ? "some charts" : "pictures and shapes"],
    };
  const space = file.tree(chartPath);
  const at = (corner: string, axis: string): number => Number(child(anchor, corner, axis)?.text);
  const last = (axis: string): number => at("to", axis) - (at("to", `${axis}Off`) > 0 ? 0 : 1);
  // A chart anchored by only one corner gets about the size that Excel gives a new chart.
  const [row, column] = [at("from", "row") || 0, at("from", "col") || 0];
  const area = child(anchor, "to")
    ? areaBetween(row, column, last("row"), last("col"))
    : { row, column, rows: 15, columns: 8 };
  const charts = readChart(child(space, "chart"), area, locate);
  const description = descendants(anchor, "cNvPr")[0]?.attributes.descr;
  const axes = descendants(space, "valAx");
  if (charts[0] && axes.length === 2 && axes.every((axis) => child(axis, "delete")?.attributes.val === "1"))
    Object.assign(charts[0], { isDrawing: true, title: description ?? "" });
  const isWhole = charts[0]?.series.length === descendants(space, "ser").length;
  if (!isWhole || /stacked/i.test(descendants(space, "grouping")[0]?.attributes.val ?? ""))
    return { charts: [], unsupported: [`the chart "${titleOf(child(space, "chart")) || "untitled"}"`] };
  // Gridprop's charts have their title as their alternative text, and no AlternateContent until Excel saves them.
  const isOurs = description === charts[0].title && !child(space, "AlternateContent");
  return {
    charts,
    unsupported: isOurs ? [] : ["the formatting of charts, and their axis limits, labels and trendlines"],
  };
}

export function readDrawing(file: Package, drawingPath: string, locate: Locate): Drawing {
  const parts = file.related(drawingPath).filter(({ kind }) => kind === "chart");
  const anchors = file.tree(drawingPath).children.map((anchor) => {
    const part = parts.find(({ id }) => id === descendants(anchor, "chart")[0]?.attributes.id);
    return readAnchor(file, anchor, part?.path, locate);
  });
  return {
    charts: anchors.flatMap(({ charts }) => charts),
    unsupported: anchors.flatMap(({ unsupported }) => unsupported),
  };
}
