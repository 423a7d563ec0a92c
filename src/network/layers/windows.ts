// The places of a window that moves over an image.
import { fieldError } from "../fields";
import type { Gathering } from "../graph/operations/gather";
import type { LayerBuilder } from "./builder";
import { dimensionsText, type Shape } from "./shape";

export interface Windows {
  /** How many places the window has, down and across. */
  grid: number[];
  channels: number;
  gathering: Gathering;
}

interface Window {
  size: Shape;
  stride: Shape;
  /** Zeros, on every side. */
  padding: number;
  /** Whether each channel has a row of its own. Otherwise a row runs over (height, width, channel). */
  byChannel: boolean;
  noun: string;
}

export function windows(
  layer: LayerBuilder,
  image: Shape,
  { size, stride, padding, byChannel, noun }: Window,
): Windows {
  if (image.length === 1) throw layer.misfit("an image", image);
  const [height, width, channels = 1] = image;
  const grid = size.map((length, axis) => Math.floor((image[axis] + 2 * padding - length) / stride[axis]) + 1);
  if (grid.some((places) => places < 1)) {
    const problem = `does not fit in the ${dimensionsText([height, width])} image that it is given`;
    throw fieldError(`${layer.field}.size`, `is ${dimensionsText(size)}, which ${problem}`);
  }
  const cells = size[0] * size[1];
  const sourceOf = (copy: number): number => {
    const [place, within] = [Math.floor(copy / (cells * channels)), copy % (cells * channels)];
    const [cell, channel] = byChannel
      ? [within % cells, Math.floor(within / cells)]
      : [Math.floor(within / channels), within % channels];
    const y = Math.floor(place / grid[1]) * stride[0] + Math.floor(cell / size[1]) - padding;
    const x = (place % grid[1]) * stride[1] + (cell % size[1]) - padding;
    return y < 0 || y >= height || x < 0 || x >= width ? -1 : (y * width + x) * channels + channel;
  };
  let indices: number[] | undefined;
  const call = `windows((${height}, ${width}, ${channels}), (${size.join(", ")}), (${stride.join(", ")}), ${padding})`;
  const gathering: Gathering = {
    examples: layer.examples.size,
    indices: () =>
      (indices ??= Array.from({ length: grid[0] * grid[1] * cells * channels }, (_, copy) => sourceOf(copy))),
    python: byChannel ? `${call}.swapaxes(1, 2)` : call,
    channels: byChannel ? 1 : channels,
    noun,
  };
  return { grid, channels, gathering };
}
