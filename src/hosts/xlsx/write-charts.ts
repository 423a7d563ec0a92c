// A sheet's drawing and its charts. Programs disagree on what a missing chart element means, so flags are spelled out.
import { absoluteAddress, type Area, type CellValue, quotedSheet } from "../../core/cells";
import { type ChartPlan, hasLegend, type Series } from "../../core/sheet/plan";
import { forEachCell } from "../areas";
import { DRAWING } from "../sizes";
import { type StoredSheet, storedValueAt } from "../stored/sheet";
import { NAMESPACES, type Part, relationshipId } from "./write-package";
import { escapeXml, tag } from "./xml";

const GRIDLINE_COLOR = "#D9D9D9";
const UNITS_PER_POINT = 12_700;
const NO_LINE = "<a:ln><a:noFill/></a:ln>";
const AXIS_IDS = { x: 1, y: 2 };

const group = (name: string, ...children: (string | false | undefined)[]): string =>
  tag(`c:${name}`, {}, children.filter(Boolean).join(""));

/** One element for each setting that has a value, in the order given. */
const settings = (values: Record<string, string | number | undefined>): string =>
  Object.entries(values)
    .map(([name, val]) => (val === undefined ? "" : tag(`c:${name}`, { val })))
    .join("");

/** XML can't hold control characters. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");
const textXml = (text: string): string => escapeXml(printable(text));
const solidFill = (color: string): string => tag("a:solidFill", {}, tag("a:srgbClr", { val: color.slice(1) }));

function titleXml(text: string, points: number, isUpright = false): string {
  const body = tag("a:bodyPr", isUpright ? { rot: -90 * 60_000, vert: "horz" } : {});
  const run = tag("a:r", {}, tag("a:rPr", { sz: points * 100, b: 1 }) + tag("a:t", {}, textXml(text)));
  return text && group("title", group("tx", group("rich", body, tag("a:p", {}, run))), settings({ overlay: 0 }));
}

/** A reference to cells, with a copy of their values for programs that draw without calculating. */
function dataXml(sheet: StoredSheet, area: Area, { mayBeText = false } = {}): string {
  const values: CellValue[] = [];
  forEachCell(area, (row, column) => values.push(storedValueAt(sheet, row, column)));
  const isText = mayBeText && values.some((value) => typeof value === "string");
  const points = values.map((value, idx) =>
    typeof value === "number" || (isText && typeof value === "string")
      ? tag("c:pt", { idx }, group("v", textXml(String(value))))
      : "",
  );
  const reference = group("f", textXml(`${quotedSheet(sheet.name)}!${absoluteAddress(area)}`));
  const cache = settings({ ptCount: values.length }) + points.join("");
  return isText
    ? group("strRef", reference, group("strCache", cache))
    : group("numRef", reference, group("numCache", group("formatCode", "General"), cache));
}

function seriesXml(
  sheet: StoredSheet,
  { kind, isDrawing, labelsPoints }: ChartPlan,
  series: Series,
  index: number,
): string {
  const identity = settings({ idx: index, order: index }) + group("tx", group("v", textXml(series.name)));
  const filled = group("spPr", solidFill(series.color), NO_LINE);
  const [x, y] = [dataXml(sheet, series.x, { mayBeText: kind !== "scatter" }), dataXml(sheet, series.y)];
  if (kind !== "scatter")
    return group("ser", identity, filled, settings({ invertIfNegative: 0 }), group("cat", x), group("val", y));
  const [line, marker] =
    series.mark === "points"
      ? [NO_LINE, settings({ symbol: "circle", size: isDrawing ? DRAWING.point : 5 }) + filled]
      : [
          tag("a:ln", { w: (isDrawing ? DRAWING.line : 1.75) * UNITS_PER_POINT }, solidFill(series.color)),
          settings({ symbol: "none" }),
        ];
  const look = group("spPr", line) + group("marker", marker);
  const shows = { showLegendKey: 0, showVal: 0, showCatName: 0, showSerName: 1, showPercent: 0, showBubbleSize: 0 };
  const labels = labelsPoints && group("dLbls", settings({ dLblPos: "r", ...shows }));
  return group("ser", identity, look, labels, group("xVal", x), group("yVal", y), settings({ smooth: 0 }));
}

function axisXml(plan: ChartPlan, axis: "x" | "y"): string {
  const isCategories = axis === "x" && plan.kind !== "scatter";
  const isUpright = (axis === "x") === (plan.kind === "bar");
  const [min, max] = (axis === "y" ? (plan.yLimits ?? plan.limits) : plan.limits) ?? [];
  // Horizontal bars read from the top, as their rows do.
  const orientation = isCategories && isUpright ? "maxMin" : "minMax";
  return group(
    isCategories ? "catAx" : "valAx",
    settings({ axId: AXIS_IDS[axis] }),
    group("scaling", settings({ orientation, max, min })),
    settings({ delete: plan.isDrawing ? 1 : 0, axPos: isUpright ? "l" : "b" }),
    axis === "y" &&
      !plan.isDrawing &&
      group("majorGridlines", group("spPr", tag("a:ln", {}, solidFill(GRIDLINE_COLOR)))),
    titleXml(plan[`${axis}Title`], 10, isUpright),
    tag("c:numFmt", { formatCode: plan[`${axis}Format`] ?? "General", sourceLinked: 0 }),
    settings({ majorTickMark: "out", minorTickMark: "none", tickLblPos: "low" }),
    settings({ crossAx: AXIS_IDS[axis === "x" ? "y" : "x"], crosses: "autoZero" }),
    isCategories
      ? settings({ auto: 1, lblAlgn: "ctr", lblOffset: 100, noMultiLvlLbl: 0 })
      : settings({ crossBetween: plan.kind === "scatter" ? "midCat" : "between" }),
  );
}

/** A plot that fills its chart, but for room for the marks at its edges. */
function wholeChart(): string {
  const box = { x: 0.02, y: 0.02, w: 0.96, h: 0.96 };
  return group("manualLayout", settings({ layoutTarget: "inner", xMode: "edge", yMode: "edge", ...box }));
}

function chartXml(sheet: StoredSheet, plan: ChartPlan): string {
  const { kind, series, isDrawing } = plan;
  const title = isDrawing ? "" : plan.title;
  const plotted =
    settings({ varyColors: 0 }) +
    series.map((one, index) => seriesXml(sheet, plan, one, index)).join("") +
    settings({ axId: AXIS_IDS.x }) +
    settings({ axId: AXIS_IDS.y });
  const plot =
    kind === "scatter"
      ? group("scatterChart", settings({ scatterStyle: "lineMarker" }), plotted)
      : group("barChart", settings({ barDir: kind === "bar" ? "bar" : "col", grouping: "clustered" }), plotted);
  const chart = group(
    "chart",
    titleXml(title, 12),
    settings({ autoTitleDeleted: title ? 0 : 1 }),
    group("plotArea", group("layout", isDrawing && wholeChart()), plot, axisXml(plan, "x"), axisXml(plan, "y")),
    hasLegend(plan) && group("legend", settings({ legendPos: "b", overlay: 0 })),
    settings({ plotVisOnly: 1, dispBlanksAs: "gap" }),
  );
  const frame = isDrawing
    ? group("spPr", "<a:noFill/>", NO_LINE)
    : group("spPr", solidFill("#FFFFFF"), tag("a:ln", {}, solidFill(GRIDLINE_COLOR)));
  const namespaces = { "xmlns:c": NAMESPACES.chart, "xmlns:a": NAMESPACES.drawing };
  return tag("c:chartSpace", namespaces, settings({ roundedCorners: 0 }) + chart + frame);
}

function anchorXml({ area: { row, column, rows, columns }, title }: ChartPlan, index: number): string {
  const corner = (name: string, down: number, across: number): string =>
    `<xdr:${name}><xdr:col>${across}</xdr:col><xdr:colOff>0</xdr:colOff>` +
    `<xdr:row>${down}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:${name}>`;
  const identity = tag("xdr:cNvPr", { id: index + 2, name: `Chart ${index + 1}`, descr: printable(title) });
  const chart = tag("c:chart", { "xmlns:c": NAMESPACES.chart, "r:id": relationshipId(index) });
  const frame =
    tag("xdr:nvGraphicFramePr", {}, `${identity}<xdr:cNvGraphicFramePr/>`) +
    '<xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>' +
    tag("a:graphic", {}, tag("a:graphicData", { uri: NAMESPACES.chart }, chart));
  const corners = corner("from", row, column) + corner("to", row + rows, column + columns);
  return tag("xdr:twoCellAnchor", {}, `${corners}${tag("xdr:graphicFrame", { macro: "" }, frame)}<xdr:clientData/>`);
}

/** `nextPath` gives an unused path for a kind of part. */
export function drawingPart(sheet: StoredSheet, nextPath: (kind: "drawing" | "chart") => string): Part {
  const { sheetDrawing, drawing, relationships } = NAMESPACES;
  const namespaces = { "xmlns:xdr": sheetDrawing, "xmlns:a": drawing, "xmlns:r": relationships };
  return {
    kind: "drawing",
    path: nextPath("drawing"),
    xml: () => [tag("xdr:wsDr", namespaces, sheet.charts.map(anchorXml).join(""))],
    related: sheet.charts.map((plan) => ({
      kind: "chart",
      path: nextPath("chart"),
      xml: () => [chartXml(sheet, plan)],
    })),
  };
}
