// A convolution, with no flip. It is a dense layer applied to every patch of the image (im2col).
import { UserError } from "../../core/errors";
import { gridPlaces, placesOfEach } from "../graph/axis";
import { gather } from "../graph/operations/gather";
import { weighed } from "../graph/operations/product";
import type { LayerKind } from "./layer-kind";
import { sizeOf } from "./shape";
import { activations, biasFor, UNIT_FIELDS, unitSizes, weightedSums } from "./units";
import { windows } from "./windows";

/** The most patches that may share a pixel. Its error's formula has a term for each, and Excel limits a formula's length. */
const MOST_OVERLAP = 100;

export const convolution: LayerKind<"activation" | "units" | "hasBias" | "size"> = {
  label: "Convolution",
  noun: "a convolution",
  fields: ["size", "activation", ...UNIT_FIELDS, "padding", "stride"],
  sizes: unitSizes,
  forward(layer, input, { activation, units, hasBias, size, padding = 0, stride = 1 }) {
    const window = { size, stride: [stride, stride], padding, byChannel: false, noun: "patches" };
    const { grid, channels, gathering } = windows(layer, input.shape, window);
    const overlap = sizeOf(size.map((length, axis) => Math.min(Math.ceil(length / stride), grid[axis])));
    if (input.node.label.kind !== "given" && overlap > MOST_OVERLAP) {
      const field = `${layer.field}.size`;
      const problem = `puts a cell in ${overlap} patches, but after the first layer a sheet adds up at most ${MOST_OVERLAP}`;
      throw new UserError("over-limit", `${field} ${problem}. Use a smaller filter.`, { field });
    }
    const [filters, cells] = [layer.units(units, "filter"), gridPlaces([...size, channels])];
    const weights = layer.parameter(
      "weights",
      layer.names.weights,
      { rows: filters, columns: cells },
      {
        start: { drawnFor: activation },
        counts: ["units", "cells in a patch"],
        caption: `Weights: one row for each ${size.join(" × ")} filter`,
        sentence: ({ unit, from }) =>
          `The weight that ${unit} gives to cell ${from} of a patch, the same all over the image.`,
      },
    );
    const withBias = biasFor(layer, filters, hasBias, { caption: "Each filter's bias" });
    const axes = { rows: placesOfEach(layer.examples, gridPlaces(grid)), columns: cells };
    const patches = layer.block(layer.name("patches"), gather(input.node, axes, gathering), {
      kind: "patches",
      caption: `One row for each ${size.join(" × ")} patch`,
      reason:
        "A filter is laid on every patch of the image in turn. With each patch written out as a row, all of that is one matrix product.",
      error: { caption: "Each patch cell's share of the blame" },
    });
    const sums = weightedSums(layer, withBias(weighed(patches, weights)), {
      caption: "The convolution: each filter on each patch",
      reason: "Each filter weighs each patch, and adds it up. That one matrix product is the whole convolution.",
    });
    return activations(layer, activation, sums, [...grid, units]);
  },
};
