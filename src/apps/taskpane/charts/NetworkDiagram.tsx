import { memo, type ReactElement } from "react";
import { isDense } from "../../../actions/new-sheet";
import { architectureOf, unitPhrase, widthsOf } from "../../../actions/overview";
import { maximum } from "../../../core/matrix";
import type { NetworkPart } from "../../../lesson/explain/explain";
import type { AnyLayer } from "../../../network/layers/kinds";
import type { Shape } from "../../../network/layers/shape";
import type { Layer } from "../../../network/network";
import { Figure, INK, NEGATIVE, PAPER, POSITIVE, WIDTH } from "./figure";
import { ShapeDiagram } from "./ShapeDiagram";

const MOST_UNITS = 8;
const UNIT_SPACING = 22;
const MARGIN = 20;

/** The first few units, and the one in focus if it is not among them. */
function unitsShown(width: number, focused?: number): number[] {
  const units = Array.from({ length: Math.min(width, MOST_UNITS) }, (_, unit) => unit);
  return focused !== undefined && focused >= MOST_UNITS ? units.with(-1, focused) : units;
}

function describe(layers: readonly Layer[], focus?: NetworkPart): string {
  const diagram = `Diagram of the ${widthsOf(layers).join("-")} network`;
  if (!focus) return diagram;
  const phrase = (layer: number, unit: number): string => unitPhrase(architectureOf(layers), layer, unit);
  const edge = focus.from === undefined ? "" : `the edge from ${phrase(focus.layer - 1, focus.from)} to `;
  return `${diagram}, highlighting ${edge}${phrase(focus.layer, focus.unit)}`;
}

function DenseDiagram({ layers, focus }: { layers: readonly Layer[]; focus?: NetworkPart }): ReactElement {
  const widths = widthsOf(layers);
  // Column 0 is the inputs.
  const focusedIn = (column: number): number | undefined =>
    focus?.layer === column - 1 ? focus.unit : focus?.layer === column ? focus.from : undefined;
  const columns = widths.map((width, column) => unitsShown(width, focusedIn(column)));
  const depth = Math.max(3, ...columns.map((units) => units.length)) * UNIT_SPACING;
  const x = (column: number): number => MARGIN + (column * (WIDTH - 2 * MARGIN)) / layers.length;
  const y = (column: number, place: number): number => ((place + 0.5) * depth) / columns[column].length;

  const edges = layers.flatMap(({ weights }, layer) =>
    columns[layer + 1].flatMap((unit, place) =>
      columns[layer].map((from, fromPlace) => ({
        ends: { x1: x(layer), y1: y(layer, fromPlace), x2: x(layer + 1), y2: y(layer + 1, place) },
        weight: weights[unit][from],
        isFocused: focus?.layer === layer && focus.unit === unit && focus.from === from,
      })),
    ),
  );
  const largest = maximum(edges.map(({ weight }) => Math.abs(weight))) || 1;
  const thickest = edges.length > 60 ? 2 : 4;
  const cut = widths.some((width) => width > MOST_UNITS) ? ` Only ${MOST_UNITS} units of a layer are drawn.` : "";
  return (
    <Figure
      label={describe(layers, focus)}
      caption={`Solid edges are positive weights, and dashed ones negative. Thicker is larger.${cut}`}
      height={depth + 16}
    >
      {edges.map(({ ends, weight, isFocused }, i) => (
        <g key={i} opacity={isFocused ? 1 : focus ? 0.3 : 0.8}>
          {isFocused && <line {...ends} stroke={INK} strokeWidth={10} opacity={0.25} />}
          <line
            {...ends}
            stroke={weight < 0 ? NEGATIVE : POSITIVE}
            strokeWidth={(isFocused ? 1.5 : 0.3) + (thickest * Math.abs(weight)) / largest}
            strokeDasharray={weight < 0 ? "5 3" : undefined}
          />
        </g>
      ))}
      {columns.map((units, column) => (
        <g key={column}>
          {units.map((unit, place) => {
            const isFocused = focusedIn(column) === unit;
            return (
              <circle
                key={unit}
                cx={x(column)}
                cy={y(column, place)}
                r={isFocused ? 9 : 7}
                fill={isFocused ? INK : PAPER}
                stroke={INK}
              />
            );
          })}
          <text x={x(column)} y={depth + 12} textAnchor="middle">
            {widths[column]}
            {column === 0 ? " in" : column === layers.length ? " out" : ""}
          </text>
        </g>
      ))}
    </Figure>
  );
}

interface Props {
  layers: readonly AnyLayer[];
  inputShape?: Shape;
  focus?: NetworkPart;
}

export const NetworkDiagram = memo(function NetworkDiagram({
  layers,
  inputShape,
  focus,
}: Props): ReactElement | undefined {
  if (layers.every(isDense)) return <DenseDiagram layers={layers} focus={focus} />;
  return inputShape && <ShapeDiagram layers={layers} inputShape={inputShape} highlighted={focus?.layer} />;
});
