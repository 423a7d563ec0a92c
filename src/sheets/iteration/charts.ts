// The sheet's loss chart, and its diagram of the network. The diagram is a scatter chart too, which every host can draw.
import type { ChartPlan, Series } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { architectureText, type Design, inputShapeOf } from "../../lesson/design";
import { shapesOf } from "../../network/forward-graph";
import { isDense } from "../../network/layers/kinds";
import type { Canvas } from "./canvas";
import { type Panel, plainPanel } from "./panels";

type Chart = Omit<ChartPlan, "area">;
type Point = [x: number, y: number];

const DIAGRAM = "diagram_points";
/** With more units in a layer, the lines are a blur. */
const MOST_DRAWN_UNITS = 14;

export function lossChart(canvas: Canvas): Chart {
  const curve = (name: string, block: string, color: string): Series => {
    return { name, x: canvas.columnOf(block, 0), y: canvas.columnOf(block, 1), color, mark: "line" };
  };
  const curves = canvas.has("test_loss_history")
    ? [curve("Training", "loss_history", PALETTE.blue), curve("Held out", "test_loss_history", PALETTE.green)]
    : [curve("So far", "loss_history", PALETTE.blue)];
  const now = { x: canvas.areaOf("iteration"), y: canvas.areaOf("loss") };
  return {
    kind: "scatter",
    title: "Loss during training",
    xTitle: "Iteration",
    yTitle: "Loss",
    series: [...curves, { name: "Now", ...now, color: PALETTE.orange, mark: "points" }],
  };
}

export interface Diagram {
  /** The chart's data: each unit, and then one path along every connection. */
  points: Panel;
  /** The fewest rows that keep its units apart. */
  rows: number;
  chart: (canvas: Canvas) => Chart;
}

/** Only for a network in which every unit feeds every unit of the next layer, and that is small enough to draw whole. */
export function diagramOf(design: Design): Diagram | undefined {
  const sizes = shapesOf(design.layers, inputShapeOf(design)).map(([size]) => size);
  const most = Math.max(...sizes);
  if (design.inputShape || !design.layers.every(isDense) || most > MOST_DRAWN_UNITS) return undefined;
  const rounded = (value: number): number => Number(value.toFixed(3));
  const layers = sizes.map((size, layer) =>
    Array.from({ length: size }, (_, unit): Point => {
      const down = (unit - (size - 1) / 2) / Math.max(most, 3);
      return [rounded(0.06 + (0.88 * layer) / (sizes.length - 1)), rounded(0.5 - down)];
    }),
  );
  // From each unit out to every unit of the next layer and back, so that the path never leaves a connection.
  const path = layers
    .slice(1)
    .flatMap((next, layer) => [
      ...layers[layer].flatMap((unit) => [...next.flatMap((other) => [unit, other]), unit, next[0]]),
    ]);
  const values = [...layers.flat(), ...path];
  const units = layers.flat().length;
  return {
    points: plainPanel({ name: DIAGRAM, title: DIAGRAM, rows: values.length, columns: 2, content: { values } }),
    rows: most + 1,
    chart(canvas) {
      const series = (name: string, first: number, end: number, color: string, mark: Series["mark"]): Series => {
        const [x, y] = [0, 1].map((axis) => canvas.columnOf(DIAGRAM, axis));
        const rows = { row: x.row + first, rows: end - first };
        return { name, x: { ...x, ...rows }, y: { ...y, ...rows }, color, mark };
      };
      const nodes = [
        series("Inputs", 0, sizes[0], "#D9A521", "points"),
        series("Units", sizes[0], units, PALETTE.blue, "points"),
      ];
      return {
        kind: "scatter",
        isDrawing: true,
        title: `The ${architectureText(design)} network`,
        xTitle: "",
        yTitle: "",
        limits: [0, 1],
        // Excel draws the last series on top, and LibreOffice the first.
        series: [...nodes, series("Weights", units, values.length, "#A9B8D0", "line"), ...nodes],
      };
    },
  };
}
