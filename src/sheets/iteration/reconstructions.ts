// What an autoencoder opens on: inputs beside their reconstructions, and a chart of the codes.
import type { ChartPlan } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { layerNames } from "../../lesson/blocks/names";
import type { Design } from "../../lesson/design";
import { indexes } from "../../network/graph/text";
import { type Shape, sizeOf } from "../../network/layers/shape";
import type { Canvas } from "./canvas";
import type { Panel } from "./panels";
import { pictureOf } from "./pictures";

const SHOWN_ROWS = 2;

export function reconstructionsOf(input: Panel, output: Panel, shape: Shape): Panel[] {
  return indexes(Math.min(SHOWN_ROWS, input.rows)).flatMap((row) => {
    const indexOf = (pixel: number): number => row * sizeOf(shape) + pixel;
    return [
      pictureOf(input, shape, `row ${row + 1}'s input`, indexOf),
      pictureOf({ ...output, numberFormat: "0.0" }, shape, "its output", indexOf),
    ];
  });
}

/** The activations of the first hidden layer that has two units. */
export function codeBlock(design: Design): string | undefined {
  const layer = design.layers.slice(0, -1).findIndex(({ units }) => units === 2);
  return layer < 0 ? undefined : layerNames(design, layer).activations;
}

/** Each row, at the first two columns of the block. */
export function codesChart(canvas: Canvas, block: string): Omit<ChartPlan, "area"> {
  const [x, y] = [0, 1].map((column) => canvas.columnOf(block, column));
  const series = indexes(x.rows).map((i) => {
    const cell = { row: x.row + i, rows: 1 };
    const at = { x: { ...x, ...cell }, y: { ...y, ...cell } };
    return { name: `row ${i + 1}`, ...at, color: PALETTE.blue, mark: "points" as const };
  });
  return { kind: "scatter", title: "Each row's code", xTitle: "h1", yTitle: "h2", series, labelsPoints: true };
}
