// Scales and axes, for the pane's figures and for a sheet's charts in the demo.
import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { ReactElement } from "react";
import type { CellValue } from "../../../core/cells";
import { extent } from "../../../core/statistics";

export type Scale = ScaleLinear<number, number>;
export type Range = [number, number];
/** A mark along an axis, at so many pixels. */
export type Tick = { at: number; label: string };
/** The edges of the area inside the axes, in pixels. */
export type PlotArea = Record<"left" | "right" | "top" | "bottom", number>;

export const LINE_HEIGHT = 14;
export const isNumber = (value: CellValue): value is number => typeof value === "number" && Number.isFinite(value);

export function scaleOver(values: readonly CellValue[], range: Range, limits?: Range): Scale {
  if (limits) return scaleLinear(limits, range);
  const numbers = values.filter(isNumber);
  const [low, high] = numbers.length > 0 ? extent(numbers) : [0, 0];
  return scaleLinear(low < high ? [low, high] : [Math.min(low, 0), Math.max(high, 0) || 1], range).nice(4);
}

function tickLabel(value: number): string {
  const size = Math.abs(value);
  return size >= 1e7 || (size > 0 && size < 1e-3) ? value.toExponential().replace("e+", "e") : String(value);
}

export function ticksOf(scale: Scale, format = tickLabel): Tick[] {
  // Ticks are round numbers, so twelve digits only remove binary noise.
  return scale.ticks(4).map((value) => ({ at: scale(value), label: format(Number(value.toPrecision(12))) }));
}

interface Props {
  area: PlotArea;
  xTicks: Tick[];
  yTicks: Tick[];
  xTitle: string;
  yTitle?: string;
  gridColor: string;
  /** The axis whose ticks have gridlines. */
  gridAxis?: "x" | "y";
}

export function Axes({ area, xTicks, yTicks, xTitle, yTitle, gridColor, gridAxis = "y" }: Props): ReactElement {
  const { left, right, top, bottom } = area;
  const gridlines =
    gridAxis === "x"
      ? xTicks.map(({ at }) => `M${at} ${top}V${bottom}`)
      : yTicks.map(({ at }) => `M${left} ${at}H${right}`);
  return (
    <g textAnchor="middle">
      <path d={gridlines.join("")} stroke={gridColor} />
      {yTicks.map(({ at, label }) => (
        <text key={at} x={left - 5} y={at + 4} textAnchor="end">
          {label}
        </text>
      ))}
      {xTicks.map(({ at, label }) => (
        <text key={at} x={at} y={bottom + LINE_HEIGHT}>
          {label}
        </text>
      ))}
      <text x={(left + right) / 2} y={bottom + 2 * LINE_HEIGHT}>
        {xTitle}
      </text>
      {yTitle && <text transform={`translate(${LINE_HEIGHT} ${(top + bottom) / 2}) rotate(-90)`}>{yTitle}</text>}
    </g>
  );
}
