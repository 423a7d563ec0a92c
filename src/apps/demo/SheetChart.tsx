import { format } from "numfmt";
import { memo, type ReactElement, useId } from "react";
import type { Area, CellValue } from "../../core/cells";
import { type ChartPlan, hasLegend, type Series } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { forEachCell } from "../../hosts/areas";
import { DRAWING, POINTS_PER_PIXEL } from "../../hosts/sizes";
import { type StoredSheet, storedValueAt } from "../../hosts/stored/sheet";
import { Axes, isNumber, type PlotArea, type Range, scaleOver, type Tick, ticksOf } from "../taskpane/charts/axes";
import { LineChart, Marks } from "../taskpane/charts/LineChart";
import { plainText, rulerFor } from "./cell-display";
import { fittedText } from "./text-fitting";

type SeriesValues = Omit<Series, "x" | "y"> & Record<"x" | "y", CellValue[]>;

const TEXT = { fontSize: 9 };
const TITLE = { fontSize: 11, bold: true };
const LINE = 16;
const WIDEST_LABEL = 130;
const GRID_COLOR = "#D9D9D9";

function valuesIn(sheet: StoredSheet, area: Area): CellValue[] {
  const values: CellValue[] = [];
  forEachCell(area, (row, column) => values.push(storedValueAt(sheet, row, column)));
  return values;
}

const formatter = (pattern?: string): ((value: number) => string) | undefined =>
  pattern ? (value) => format(pattern, value, { throws: false }) : undefined;
const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, rulerFor(TEXT)(text)), 0);
const leftOf = (ticks: Tick[]): number => LINE + 10 + widest(ticks.map(({ label }) => label));

/** As many of the categories' labels as have `room` pixels each. */
function categoryTicks(labels: string[], [start, end]: Range, room: number): Tick[] {
  const band = (end - start) / labels.length;
  const every = Math.ceil(room / band);
  return labels
    .map((label, index) => ({ at: start + band * (index + 0.5), label }))
    .filter((_, index) => index % every === 0);
}

interface BarsProps {
  plan: ChartPlan;
  all: SeriesValues[];
  area: Omit<PlotArea, "left">;
}

function BarChart({ plan, all, area: { top, bottom, right } }: BarsProps): ReactElement {
  const clipId = useId();
  const isHorizontal = plan.kind === "bar";
  const amounts = [0, ...all.flatMap(({ y }) => y)];
  const categories = all[0].x.map((value) => fittedText(plainText(value), WIDEST_LABEL, rulerFor(TEXT)));
  const amountTicks = (range: Range): Tick[] =>
    ticksOf(scaleOver(amounts, range, plan.yLimits), formatter(plan.yFormat));
  const yTicks = isHorizontal ? categoryTicks(categories, [top, bottom], LINE - 4) : amountTicks([bottom, top]);
  const left = leftOf(yTicks);
  const xTicks = isHorizontal
    ? amountTicks([left, right])
    : categoryTicks(categories, [left, right], widest(categories) + 6);
  const [xTitle, yTitle] = isHorizontal ? [plan.yTitle, plan.xTitle] : [plan.xTitle, plan.yTitle];

  const scale = scaleOver(amounts, isHorizontal ? [left, right] : [bottom, top], plan.yLimits);
  const [start, end] = isHorizontal ? [top, bottom] : [left, right];
  const band = (end - start) / categories.length;
  const thickness = (band * 0.7) / all.length;
  const bar = (value: CellValue, index: number, order: number): string => {
    if (!isNumber(value)) return "";
    const at = start + band * (index + 0.15) + thickness * (order + 0.5);
    return isHorizontal ? `M${scale(0)} ${at}H${scale(value)}` : `M${at} ${scale(0)}V${scale(value)}`;
  };
  return (
    <>
      <Axes
        area={{ left, right, top, bottom }}
        {...{ xTicks, yTicks, xTitle, yTitle }}
        gridColor={GRID_COLOR}
        gridAxis={isHorizontal ? "x" : "y"}
      />
      <clipPath id={clipId}>
        <rect x={left} y={top} width={right - left} height={bottom - top} />
      </clipPath>
      <g clipPath={`url(#${clipId})`}>
        {all.map(({ y, color }, order) => (
          <path
            key={order}
            d={y.map((value, index) => bar(value, index, order)).join("")}
            stroke={color}
            strokeWidth={thickness}
          />
        ))}
      </g>
    </>
  );
}

function Legend({ all, width, y }: { all: SeriesValues[]; width: number; y: number }): ReactElement {
  return (
    <text x={width / 2} y={y} textAnchor="middle">
      {all.map(({ name, color }, index) => (
        <tspan key={index} dx={index > 0 ? 10 : 0}>
          <tspan fill={color}>■</tspan> {fittedText(name, width / all.length - 24, rulerFor(TEXT))}
        </tspan>
      ))}
    </text>
  );
}

interface Props {
  plan: ChartPlan;
  sheet: StoredSheet;
  width: number;
  height: number;
}

function valuesOf(plan: ChartPlan, sheet: StoredSheet): SeriesValues[] {
  return plan.series.map((series) => ({ ...series, x: valuesIn(sheet, series.x), y: valuesIn(sheet, series.y) }));
}

/** A chart that is only its marks. */
export function SheetDrawing({ plan, sheet, width, height }: Props): ReactElement {
  const [x, y] = [scaleOver([], [0, width], plan.limits), scaleOver([], [height, 0], plan.limits)];
  const sizes = { line: DRAWING.line, point: DRAWING.point / POINTS_PER_PIXEL };
  return (
    <svg width={width} height={height} role="img" aria-label={plan.title}>
      {valuesOf(plan, sheet).map((series, index) => (
        <Marks key={index} series={series} x={x} y={y} sizes={sizes} />
      ))}
    </svg>
  );
}

/** A sheet's chart, drawn from its cells as they are now. */
export const SheetChart = memo(function SheetChart({ plan, sheet, width, height }: Props): ReactElement {
  const all = valuesOf(plan, sheet);
  const area = { top: 2 * LINE, bottom: height - LINE * (hasLegend(plan) ? 3.5 : 2.5), right: width - 20 };
  const { xTitle, yTitle, limits, yLimits } = plan;
  return (
    <svg
      className="demo-chart"
      width={width}
      height={height}
      role="img"
      aria-label={`Chart: ${plan.title}`}
      fill={PALETTE.muted}
    >
      <text x={width / 2} y={LINE + 2} textAnchor="middle" className="demo-chart-title">
        {fittedText(plan.title, width - 8, rulerFor(TITLE))}
      </text>
      {plan.kind === "scatter" ? (
        <LineChart
          series={plan.labelsPoints ? all.map((one) => ({ ...one, label: one.name })) : all}
          {...{ area, leftOf, xTitle, yTitle, limits, yLimits }}
          gridColor={GRID_COLOR}
          formatX={formatter(plan.xFormat)}
          formatY={formatter(plan.yFormat)}
        />
      ) : (
        <BarChart plan={plan} all={all} area={area} />
      )}
      {hasLegend(plan) && <Legend all={all} width={width} y={height - 7} />}
    </svg>
  );
});
