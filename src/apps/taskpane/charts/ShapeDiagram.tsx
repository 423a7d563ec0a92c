import type { ReactElement } from "react";
import { configOf, configText, kindOf, shapesOf } from "../../../actions/new-sheet";
import type { AnyLayer } from "../../../network/layers/kinds";
import type { Shape } from "../../../network/layers/shape";
import { Figure, INK, PAPER, POSITIVE } from "./figure";

const ROW_HEIGHT = 54;
const [CENTRE, TEXT_LEFT] = [34, 76];
const CELL = 5;
const [MOST_CELLS, MOST_CHANNELS] = [6, 3];

/** One example's array: a row of circles if it is flat, and otherwise a grid, with one behind it for each channel. */
function ArrayGlyph({ shape, fill }: { shape: Shape; fill: string }): ReactElement {
  const count = (size: number, most: number): number[] => Array.from({ length: Math.min(size, most) }, (_, i) => i);
  if (shape.length === 1) {
    const units = count(shape[0], MOST_CELLS);
    const x = (unit: number): number => CENTRE + 10 * (unit - (units.length - 1) / 2);
    return (
      <>
        {units.map((unit) => (
          <circle key={unit} cx={x(unit)} r={4} fill={fill} stroke={INK} />
        ))}
      </>
    );
  }
  const [rows, columns] = [count(shape[0], MOST_CELLS), count(shape[1], MOST_CELLS)];
  const cells = rows.flatMap((row) =>
    columns.map((column) => `M${column * CELL} ${row * CELL}h${CELL}v${CELL}h-${CELL}z`),
  );
  const [left, top] = [CENTRE - (columns.length * CELL) / 2, (-rows.length * CELL) / 2];
  return (
    <>
      {count(shape[2] ?? 1, MOST_CHANNELS)
        .reverse()
        .map((channel) => (
          <path
            key={channel}
            d={cells.join("")}
            transform={`translate(${left + 3 * channel} ${top - 3 * channel})`}
            fill={fill}
            stroke={INK}
            strokeWidth={0.6}
          />
        ))}
    </>
  );
}

interface Props {
  layers: readonly AnyLayer[];
  inputShape: Shape;
  /** The layer to highlight. −1 is the input. */
  highlighted?: number;
}

/** Draws each layer's output shape. Used for layers that share weights, where an edge for each weight would mislead. */
export function ShapeDiagram({ layers, inputShape, highlighted }: Props): ReactElement {
  const configs = layers.map(configOf);
  const shapes = shapesOf(configs, inputShape);
  const titles = ["Input", ...configs.map((config, i) => (i === layers.length - 1 ? "Output" : kindOf(config).label))];
  const sizes = shapes.map((shape) => shape.join(" × "));
  return (
    <Figure
      label={`Diagram of the network: ${titles.map((title, i) => `${title} ${sizes[i]}`).join(", then ")}`}
      caption="What one example becomes in each layer."
      height={shapes.length * ROW_HEIGHT - 10}
    >
      {shapes.map((shape, i) => (
        <g key={i} transform={`translate(0 ${22 + i * ROW_HEIGHT})`}>
          {i > 0 && <path d={`M${CENTRE} -35v11m-3 -4l3 4l3 -4`} fill="none" stroke={INK} />}
          <ArrayGlyph shape={shape} fill={highlighted === i - 1 ? POSITIVE : PAPER} />
          <text x={TEXT_LEFT} y={i > 0 ? -2 : 4} style={{ fontWeight: 600, fontSize: 12 }}>
            {titles[i]}: {sizes[i]}
          </text>
          {i > 0 && (
            <text x={TEXT_LEFT} y={12}>
              {configText(configs[i - 1])}
            </text>
          )}
        </g>
      ))}
    </Figure>
  );
}
