import { scaleLinear } from "d3-scale";
import { memo, type ReactElement } from "react";
import { isoText } from "../../../actions/train";
import type { CellValue } from "../../../core/cells";
import { shown } from "../../../core/number-display";
import { extent } from "../../../core/statistics";
import type { ChartData } from "../../../sheets/model/report-charts";
import { FAINT, Figure, INK, themed, WIDTH } from "./figure";
import { LineChart } from "./LineChart";

const HEIGHT = 175;
const AREA = { top: 22, right: WIDTH - 22, bottom: HEIGHT - 32 };
const DIGIT_WIDTH = 6;
const MOST_POINTS = 600;
const MOST_BARS = 12;
const BAR_HEIGHT = 26;

function Title({ text }: { text: string }): ReactElement {
  return (
    <text y={11} style={{ fontWeight: 600, fontSize: 12 }}>
      {text}
    </text>
  );
}

function thinned(values: readonly CellValue[]): CellValue[] {
  const stride = Math.ceil(values.length / MOST_POINTS);
  return values.filter((_, i) => i % stride === 0 || i === values.length - 1);
}

/** Whole dates would run into each other. */
function dateLabel(serials: number[]): (serial: number) => string {
  const [first, last] = extent(serials);
  const [from, to] = last - first > 250 ? [0, 7] : last - first > 4 ? [5, 10] : [8, 16];
  return (serial) => isoText(serial, "date and time").slice(from, to);
}

function Scatter({ title, xTitle, yTitle, series, limits, hasDates }: ChartData): ReactElement {
  const plotted = series.map(({ x, y, color, mark }, i) => ({
    x: thinned(x),
    y: thinned(y),
    color: themed(color),
    mark,
    dashed: i > 0,
    pointOpacity: 0.7,
  }));
  const key =
    series.length > 1
      ? ` ${series[0].name}: ${series[0].mark === "line" ? "solid" : "dots"}. ${series
          .slice(1)
          .map(({ name }) => name)
          .join(", then ")}: dashed.`
      : "";
  return (
    <Figure
      label={`${title}: ${yTitle} against ${xTitle}`}
      caption={key && `Upwards: ${yTitle}.${key}`}
      height={HEIGHT}
    >
      <Title text={title} />
      <LineChart
        series={plotted}
        area={AREA}
        leftOf={(ticks) => DIGIT_WIDTH * (1 + Math.max(3, ...ticks.map(({ label }) => label.length)))}
        xTitle={xTitle}
        limits={limits}
        formatX={hasDates ? dateLabel(series[0].x.map(Number)) : undefined}
        gridColor={FAINT}
      />
    </Figure>
  );
}

/** In a narrow pane, bars always lie down, with each label above its bar. */
function Bars({ title, yTitle, series: [{ x: labels, y: values, color }] }: ChartData): ReactElement {
  const bars = values.slice(0, MOST_BARS);
  const length = scaleLinear(extent([0, ...bars]), [0, WIDTH]);
  const more = values.length > bars.length ? ` The sheet has more.` : "";
  const label = `${title}: ${bars.map((value, i) => `${labels[i]} ${shown(value, 3)}`).join(", ")}`;
  return (
    <Figure label={label} caption={`${yTitle}.${more}`} height={18 + bars.length * BAR_HEIGHT}>
      <Title text={title} />
      {bars.map((value, i) => (
        <g key={i} transform={`translate(0 ${18 + i * BAR_HEIGHT})`}>
          <text y={9}>{String(labels[i]).slice(0, 42)}</text>
          <text x={WIDTH} y={9} textAnchor="end">
            {Number.isInteger(value) ? value : shown(value, 3)}
          </text>
          <rect
            x={length(Math.min(0, value))}
            y={12}
            width={Math.abs(length(value) - length(0))}
            height={8}
            fill={value < 0 ? INK : themed(color)}
          />
        </g>
      ))}
    </Figure>
  );
}

export const Chart = memo(function Chart({ data }: { data: ChartData }): ReactElement {
  return data.kind === "scatter" ? <Scatter {...data} /> : <Bars {...data} />;
});
