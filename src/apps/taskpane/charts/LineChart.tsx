import { type ReactElement, useId } from "react";
import type { CellValue } from "../../../core/cells";
import type { ChartPlan, Series } from "../../../core/sheet/plan";
import { Axes, isNumber, type PlotArea, type Scale, scaleOver, type Tick, ticksOf } from "./axes";

/** In pixels. */
const SIZES = { line: 1.75, point: 5 };

export interface PlottedSeries extends Pick<Series, "color" | "mark"> {
  /** A point is left out unless both are numbers. */
  x: readonly CellValue[];
  y: readonly CellValue[];
  /** Written beside its first point. */
  label?: string;
  dashed?: boolean;
  pointOpacity?: number;
}

interface MarksProps {
  series: PlottedSeries;
  x: Scale;
  y: Scale;
  sizes?: typeof SIZES;
}

export function Marks({ series, x, y, sizes = SIZES }: MarksProps): ReactElement {
  const points = series.y.flatMap((up, index) => {
    const across = series.x[index];
    return isNumber(across) && isNumber(up) ? [`${x(across).toFixed(1)} ${y(up).toFixed(1)}`] : [];
  });
  const look =
    series.mark !== "points" && points.length > 1
      ? { d: `M${points.join("L")}`, strokeWidth: sizes.line, strokeDasharray: series.dashed ? "5 4" : undefined }
      : { d: points.map((point) => `M${point}h0`).join(""), strokeWidth: sizes.point, opacity: series.pointOpacity };
  return <path {...look} fill="none" stroke={series.color} strokeLinecap="round" strokeLinejoin="round" />;
}

interface Props extends Pick<ChartPlan, "xTitle" | "limits" | "yLimits"> {
  series: PlottedSeries[];
  area: Omit<PlotArea, "left">;
  /** The plot's left edge, which must leave room for these labels. */
  leftOf(yTicks: Tick[]): number;
  yTitle?: string;
  gridColor: string;
  formatX?(value: number): string;
  formatY?(value: number): string;
}

/** Lines and points on two numeric axes, to go inside an `svg`. */
export function LineChart({ series, area, leftOf, limits, yLimits, formatX, formatY, ...labels }: Props): ReactElement {
  const clipId = useId();
  const { right, top, bottom } = area;
  const [xValues, yValues] = [series.flatMap(({ x }) => x), series.flatMap(({ y }) => y)];
  const y = scaleOver(yValues, [bottom, top], yLimits ?? limits);
  const yTicks = ticksOf(y, formatY);
  const left = leftOf(yTicks);
  const x = scaleOver(xValues, [left, right], limits);
  const margin = SIZES.point / 2;
  return (
    <>
      <Axes area={{ ...area, left }} xTicks={ticksOf(x, formatX)} yTicks={yTicks} {...labels} />
      <clipPath id={clipId}>
        <rect x={left - margin} y={top - margin} width={right - left + 2 * margin} height={bottom - top + 2 * margin} />
      </clipPath>
      <g clipPath={`url(#${clipId})`}>
        {series.map((one, index) => (
          <Marks key={index} series={one} x={x} y={y} />
        ))}
      </g>
      {series.flatMap(({ label, x: [across], y: [up] }, index) => {
        if (label === undefined || !isNumber(across) || !isNumber(up)) return [];
        // Towards the middle, so that it stays inside the chart.
        const isRight = x(across) > (left + right) / 2;
        return (
          <text key={index} x={x(across)} y={y(up)} dx={isRight ? -5 : 5} dy={3} textAnchor={isRight ? "end" : "start"}>
            {label}
          </text>
        );
      })}
    </>
  );
}
