// The first example's image, the first filters and the maps that they make, as grids of square cells.
import { unitsOf } from "../../lesson/blocks/axis-labels";
import { layerNames } from "../../lesson/blocks/names";
import { type Design, inputShapeOf } from "../../lesson/design";
import { shapesOf } from "../../network/forward-graph";
import { type Shape, sizeOf } from "../../network/layers/shape";
import { type Panel, plainPanel } from "./panels";

/** Pictures help only while they fit on a screen. */
const MOST = { channels: 3, side: 16 };
const IMAGE = "image";

export interface Pictures {
  panels: Panel[];
  /** Where the image is typed in its picture: the formulas by which `input` reads it. */
  inputFormulas?: string[][];
}

function gridOf<Entry>([height, width]: Shape, entry: (pixel: number) => Entry): Entry[][] {
  return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => entry(y * width + x)));
}

function isPicturable([height, width]: Shape): boolean {
  return height * width > 1 && Math.max(height, width) <= MOST.side;
}

/** Read row by row, `source` holds the picture's pixel p at `indexOf(p)`. */
export function pictureOf(source: Panel, shape: Shape, title: string, indexOf: (pixel: number) => number): Panel {
  const formulas = gridOf(shape, (pixel) => {
    const index = indexOf(pixel);
    return `=INDEX(${source.name},${Math.floor(index / source.columns) + 1},${(index % source.columns) + 1})`;
  });
  const { pass, numberFormat } = source;
  return plainPanel({
    title,
    rows: shape[0],
    columns: shape[1],
    pass,
    numberFormat,
    style: "pixels",
    content: { formulas },
  });
}

function numbered(count: number, noun: string, make: (title: string, index: number) => Panel): Panel[] {
  return Array.from({ length: Math.min(count, MOST.channels) }, (_, i) =>
    make(count > 1 ? `${noun} ${i + 1}` : noun, i),
  );
}

export function channelsOf(source: Panel | undefined, shape: Shape, noun: string): Panel[] {
  const [, , channels = 1] = shape;
  if (!source || !isPicturable(shape)) return [];
  return numbered(channels, noun, (title, channel) =>
    pictureOf(source, shape, title, (pixel) => pixel * channels + channel),
  );
}

/** A layer works on images if its output has a height, a width and channels. */
export function picturesOf(design: Design, panelOf: (name: string) => Panel | undefined): Pictures {
  const [inputShape, ...shapes] = shapesOf(design.layers, inputShapeOf(design));
  const input = panelOf("input");
  if (shapes[0].length < 3 || !input || !isPicturable(inputShape)) return { panels: [] };
  const maps = design.layers.slice(0, 2).flatMap((config, layer) => {
    const names = layerNames(design, layer);
    if (shapes[layer].length < 3) return [];
    const [weights, size] = [panelOf(names.weights), config.size ?? [1, 1]];
    const filters =
      weights?.columns === sizeOf(size) && isPicturable(size)
        ? numbered(weights.rows, "filter", (title, i) =>
            pictureOf(weights, size, title, (pixel) => i * weights.columns + pixel),
          )
        : [];
    const made = channelsOf(panelOf(names.activations), shapes[layer], weights ? "map" : "pooled map");
    // Each filter stands beside the map that it makes.
    return made.length > 0 ? made.flatMap((map, i) => [...filters.slice(i, i + 1), map]) : filters;
  });
  const [pixels] = input.content && "values" in input.content && input.rows === 1 ? input.content.values : [];
  const [height, width] = inputShape;
  if (!pixels || unitsOf(design, -1).size !== height * width)
    return { panels: [...channelsOf(input, inputShape, input.rows > 1 ? "row 1's image" : "image"), ...maps] };
  const values = gridOf(inputShape, (pixel) => pixels[pixel]);
  const typed = plainPanel({
    name: IMAGE,
    title: IMAGE,
    rows: height,
    columns: width,
    pass: "given",
    style: "givenPixels",
    content: { values },
  });
  const formulas = gridOf(
    inputShape,
    (pixel) => `=INDEX(${IMAGE},${Math.floor(pixel / width) + 1},${(pixel % width) + 1})`,
  );
  return { panels: [typed, ...maps], inputFormulas: [formulas.flat()] };
}
