import { scaleLinear } from "d3-scale";
import { memo, type ReactElement } from "react";
import { networkOutput, parameterCount } from "../../../actions/overview";
import { maximum, sum } from "../../../core/matrix";
import { extent } from "../../../core/statistics";
import { counted } from "../../../core/wording";
import type { Examples, Layer } from "../../../network/network";
import { Hint } from "../components/layout";
import { Axes, ticksOf } from "./axes";
import { axisRange, type PlottedPoint, pointsToPlot } from "./boundary-points";
import { FAINT, Figure, INK, PAPER, WIDTH } from "./figure";
import { CLASS_COLORS, gridPoints, Shading } from "./shading";
import { UnitPictures } from "./UnitPictures";

const HEIGHT = 220;
const [LEFT, RIGHT, TOP, BOTTOM] = [36, WIDTH - 8, 6, HEIGHT - 32];
/** A cap on grid points × parameters, as the plot is drawn on the main thread many times a second. */
const WORK_BUDGET = 600_000;
const [COARSEST, FINEST] = [12, 56];

function isWithin(value: number, [low, high]: number[]): boolean {
  return value >= low && value <= high;
}

interface Props {
  layers: readonly Layer[];
  examples: Examples;
  heldOut?: Examples;
}

/** Shades the plane of the two inputs by the network's output, and plots the rows on top. */
export const DecisionBoundary = memo(function DecisionBoundary({
  layers,
  examples,
  heldOut,
}: Props): ReactElement | undefined {
  const { target } = examples;
  const input = examples.input.concat(heldOut?.input ?? []);
  // A boundary runs between rows, so a lone point has none to show.
  if (input.every(([across, up]) => across === input[0][0] && up === input[0][1])) return undefined;
  const side = Math.min(FINEST, Math.floor(Math.sqrt(WORK_BUDGET / sum(layers.map(parameterCount)))));
  if (side < COARSEST) return <Hint>This network is too large to draw its decision boundary.</Hint>;
  const x = scaleLinear(axisRange(input.map((row) => row[0])), [LEFT, RIGHT]);
  const y = scaleLinear(axisRange(input.map((row) => row[1])), [BOTTOM, TOP]);
  const [low, high] = extent(target.flat());
  const middle = low >= 0 && high <= 1 ? 0.5 : (low + high) / 2;
  const classOf = (values: number[]): number =>
    values.length === 1 ? Number(values[0] >= middle) : values.indexOf(maximum(values));
  const sureness = (values: number[]): number =>
    Math.min(
      1,
      Math.abs(maximum(values) - (values.length === 1 ? middle : 0)) / (values.length === 1 ? high - middle || 0.5 : 1),
    );

  const cells = networkOutput(layers, gridPoints(side, x.domain(), y.domain())).map((output) => ({
    color: classOf(output),
    strength: sureness(output),
  }));
  const [trained, tested] = [examples, heldOut].map((rows) =>
    (rows?.input ?? [])
      .map(([across, up], row) => ({ x: across, y: up, label: classOf(rows?.target[row] ?? []) }))
      .filter((point) => isWithin(point.x, x.domain()) && isWithin(point.y, y.domain())),
  );
  const size = trained.length + tested.length > 30 ? 6 : 11;
  const marks = (points: PlottedPoint[], isHeldOut: boolean): ReactElement[] =>
    pointsToPlot(points).map((point, i) => {
      const color = CLASS_COLORS[point.label % CLASS_COLORS.length];
      const place = { x: x(point.x) - size / 2, y: y(point.y) - size / 2, width: size, height: size };
      const look = isHeldOut
        ? { fill: PAPER, stroke: color, strokeWidth: 1.5 }
        : { fill: color, stroke: INK, strokeWidth: 0.8 };
      return <rect key={i} {...place} {...look} rx={point.label % 2 === 1 ? size : 0} />;
    });
  const outliers = input.length - trained.length - tested.length;
  const caption = [
    "The network's answer over the two inputs, under the rows.",
    target[0].length === 1 ? "Blue and round is high, and orange and square is low;" : "Each class has a colour;",
    "pale is unsure.",
    heldOut && "Hollow marks are held out.",
    outliers > 0 && `Off the plot: ${counted(outliers, "row")}.`,
  ];
  return (
    <>
      <Figure label="Decision boundary" caption={caption.filter(Boolean).join(" ")} height={HEIGHT}>
        <Axes
          area={{ left: LEFT, right: RIGHT, top: TOP, bottom: BOTTOM }}
          xTicks={ticksOf(x)}
          yTicks={ticksOf(y)}
          gridColor={FAINT}
          xTitle="input 1 (across) and input 2 (up)"
        />
        <Shading cells={cells} left={LEFT} top={TOP} width={RIGHT - LEFT} height={BOTTOM - TOP} />
        <g>{marks(tested, true)}</g>
        {marks(trained, false)}
      </Figure>
      <UnitPictures layers={layers} xRange={x.domain()} yRange={y.domain()} />
    </>
  );
});
