// Max pooling: the largest value of each window, channel by channel. Rows and columns that fill no window are left out.
import { gridPlaces, placesOfEach } from "../graph/axis";
import { gather } from "../graph/operations/gather";
import { rowMaxima } from "../graph/operations/reduce";
import { reshape } from "../graph/operations/reshape";
import type { LayerKind } from "./layer-kind";
import { windows } from "./windows";

export const pooling: LayerKind<"size"> = {
  label: "Max pooling",
  noun: "a pooling layer",
  fields: ["size"],
  forward(layer, input, { size }) {
    const window = { size, stride: size, padding: 0, byChannel: true, noun: "tiles" };
    const { grid, channels, gathering } = windows(layer, input.shape, window);
    const hasLeftovers = size.some((length, axis) => input.shape[axis] % length > 0);
    const axes = { rows: placesOfEach(layer.examples, gridPlaces([...grid, channels])), columns: gridPlaces(size) };
    const cut = layer.block(layer.name("tiles"), gather(input.node, axes, gathering), {
      kind: "copy",
      caption: `One row for each ${size.join(" × ")} tile${hasLeftovers ? "; the rest is left out" : ""}`,
      reason: "Pooling cuts each map into tiles that do not overlap. Each tile is written out as a row.",
      error: false,
    });
    const winners = layer.block(`${cut.label.name}_winner`, rowMaxima(cut, { gives: "place" }), {
      kind: "winner",
      stem: cut.label.name,
    });
    const maps = { rows: placesOfEach(layer.examples, gridPlaces(grid)), columns: layer.units(channels, "map") };
    return layer.output(reshape(rowMaxima(cut, { winners }), maps), [...grid, ...input.shape.slice(2)], {
      kind: "pooling",
    });
  },
};
