import { type ScaleLinear, scaleLinear } from "d3-scale";
import { format } from "numfmt";
import { memo, type ReactElement, useId } from "react";
import type { Area, CellValue } from "../../core/cells";
import type { ChartPlan, Series } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { extent } from "../../core/statistics";
import { forEachCell } from "../../hosts/areas";
import { DRAWING, POINTS_PER_PIXEL } from "../../hosts/sizes";
import { type StoredSheet, storedValueAt } from "../../hosts/stored/sheet";
import { plainText, rulerFor } from "./cell-display";
import { fittedText } from "./text-fitting";

type Scale = ScaleLinear<number, number>;
type Range = [number, number];
type SeriesValues = Omit<Series, "x" | "y"> & Record<"x" | "y", CellValue[]>;
/** A mark along an axis, at so many pixels. */
type Tick = { at: number; label: string };

const TEXT = { fontSize: 9 };
const TITLE = { fontSize: 11, bold: true };
const LINE = 16;
/** The radius of a point. */
const POINT = 3;
const WIDEST_LABEL = 130;
const isNumber = (value: CellValue): value is number => typeof value === "number";

function valuesIn(sheet: StoredSheet, area: Area): CellValue[] {
  const values: CellValue[] = [];
  forEachCell(area, (row, column) => values.push(storedValueAt(sheet, row, column)));
  return values;
}

function scaleOver(values: CellValue[], range: Range, limits?: Range): Scale {
  if (limits) return scaleLinear(limits, range);
  const numbers = values.filter(isNumber);
  const [low, high] = numbers.length > 0 ? extent(numbers) : [0, 0];
  return scaleLinear(low < high ? [low, high] : [Math.min(low, 0), Math.max(high, 0) || 1], range).nice(4);
}

function ticksOf(scale: Scale, pattern?: string): Tick[] {
  const size = Math.max(...scale.domain().map(Math.abs));
  // Ticks are round numbers, so twelve digits only remove binary noise.
  const spell = (value: number): string => {
    if (pattern) return format(pattern, value, { throws: false });
    return value !== 0 && (size >= 1e7 || size < 1e-3) ? value.toExponential() : String(value);
  };
  return scale.ticks(4).map((value) => ({ at: scale(value), label: spell(Number(value.toPrecision(12))) }));
}

interface MarksProps {
  series: SeriesValues;
  x: Scale;
  y: Scale;
  /** In pixels. */
  sizes?: { line: number; point: number };
}

function Marks({ series, x, y, sizes = { line: 2, point: 2 * POINT } }: MarksProps): ReactElement {
  const points = series.y.flatMap((up, index) => {
    const along = series.x[index];
    return isNumber(along) && isNumber(up) ? [`${x(along).toFixed(1)} ${y(up).toFixed(1)}`] : [];
  });
  const isLine = series.mark !== "points" && points.length > 1;
  const path = isLine ? `M${points.join("L")}` : points.map((point) => `M${point}h0`).join("");
  return (
    <path
      d={path}
      fill="none"
      stroke={series.color}
      strokeWidth={isLine ? sizes.line : sizes.point}
      strokeLinecap="round"
    />
  );
}

interface BarsProps {
  all: SeriesValues[];
  /** The pixels that the categories share. */
  range: Range;
  scale: Scale;
  lieFlat: boolean;
}

function Bars({ all, range: [start, end], scale, lieFlat }: BarsProps): ReactElement[] {
  const band = (end - start) / all[0].y.length;
  const thickness = (band * 0.7) / all.length;
  return all.map(({ y, color }, order) => {
    const bars = y.map((value, index) => {
      if (!isNumber(value)) return "";
      const at = start + band * (index + 0.15) + thickness * (order + 0.5);
      return lieFlat ? `M${scale(0)} ${at}H${scale(value)}` : `M${at} ${scale(0)}V${scale(value)}`;
    });
    return <path key={order} d={bars.join("")} stroke={color} strokeWidth={thickness} />;
  });
}

/** As many of the categories' labels as have `room` pixels each. */
function categoryTicks(labels: string[], [start, end]: Range, room: number): Tick[] {
  const band = (end - start) / labels.length;
  const every = Math.ceil(room / band);
  return labels
    .map((label, index) => ({ at: start + band * (index + 0.5), label }))
    .filter((_, index) => index % every === 0);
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
  const clipId = useId();
  const ruler = rulerFor(TEXT);
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, ruler(text)), 0);
  const all = valuesOf(plan, sheet);
  const [isScatter, lieFlat] = [plan.kind === "scatter", plan.kind === "bar"];
  const amounts = [...all.flatMap(({ y }) => y), isScatter ? null : 0];
  const categories = isScatter ? [] : all[0].x.map((value) => fittedText(plainText(value), WIDEST_LABEL, ruler));
  const [flatTitle, uprightTitle] = lieFlat ? [plan.yTitle, plan.xTitle] : [plan.xTitle, plan.yTitle];

  const [top, bottom] = [2 * LINE, height - LINE * (all.length > 1 ? 3.5 : 2.5)];
  const yLimits = plan.yLimits ?? plan.limits;
  const y = scaleOver(amounts, [bottom, top], yLimits);
  const uprightTicks = lieFlat ? categoryTicks(categories, [top, bottom], LINE - 4) : ticksOf(y, plan.yFormat);
  const [left, right] = [LINE + 10 + widest(uprightTicks.map(({ label }) => label)), width - 20];
  const flatValues = lieFlat ? amounts : all.flatMap((series) => series.x);
  const x = scaleOver(flatValues, [left, right], lieFlat ? yLimits : plan.limits);
  const flatTicks =
    plan.kind === "column"
      ? categoryTicks(categories, [left, right], widest(categories) + 6)
      : ticksOf(x, lieFlat ? plan.yFormat : plan.xFormat);
  const gridlines = lieFlat
    ? flatTicks.map(({ at }) => `M${at} ${top}V${bottom}`)
    : uprightTicks.map(({ at }) => `M${left} ${at}H${right}`);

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
      <path d={gridlines.join("")} stroke="#D9D9D9" />
      {uprightTicks.map(({ at, label }) => (
        <text key={at} x={left - 5} y={at + 4} textAnchor="end">
          {label}
        </text>
      ))}
      <g textAnchor="middle">
        {flatTicks.map(({ at, label }) => (
          <text key={at} x={at} y={bottom + LINE - 2}>
            {label}
          </text>
        ))}
        <text x={(left + right) / 2} y={bottom + 2 * LINE - 2}>
          {flatTitle}
        </text>
        <text transform={`translate(${LINE - 2} ${(top + bottom) / 2}) rotate(-90)`}>{uprightTitle}</text>
      </g>
      <clipPath id={clipId}>
        <rect x={left - POINT} y={top - POINT} width={right - left + 2 * POINT} height={bottom - top + 2 * POINT} />
      </clipPath>
      <g className="demo-chart-data" clipPath={`url(#${clipId})`}>
        {isScatter ? (
          all.map((series, index) => <Marks key={index} series={series} x={x} y={y} />)
        ) : (
          <Bars all={all} range={lieFlat ? [top, bottom] : [left, right]} scale={lieFlat ? x : y} lieFlat={lieFlat} />
        )}
      </g>
      {all.length > 1 && <Legend all={all} width={width} y={height - 7} />}
    </svg>
  );
});
