// A residual connection (He and others): its input, plus the output of the layers that it holds.
import { fieldError } from "../fields";
import { add } from "../graph/operations/elementwise";
import { reshape } from "../graph/operations/reshape";
import type { LayerKind } from "./layer-kind";
import { dimensionsText, type Shape } from "./shape";

/** An image of one channel has the same shape with or without that axis. */
function significant(shape: Shape): string {
  return dimensionsText(shape[2] === 1 ? shape.slice(0, 2) : shape);
}

export const residual: LayerKind = {
  label: "Residual",
  noun: "a residual",
  takesFlatList: true,
  fields: ["layers"],
  forward(layer, input) {
    const { node: change, shape } = layer.at.inner(input);
    if (significant(shape) !== significant(input.shape)) {
      const problem = `give ${dimensionsText(shape)}, which can't be added to their input, ${dimensionsText(input.shape)}`;
      throw fieldError(`${layer.field}.layers`, problem);
    }
    const shortcut = input.node.columns.size === change.columns.size ? input.node : reshape(input.node, change);
    return layer.output(add(shortcut, change), shape, {
      kind: "residual",
      rows: change.rows,
      columns: layer.units(change.columns.size, "feature"),
      caption: "The input, plus what its layers add",
      sentence: ({ example, unit }) =>
        `The value of ${unit} for ${example}: what came in, plus the change that the layers inside made.`,
      reason:
        "The input also takes a shortcut round these layers. Its error will come back the same way, undiminished.",
    });
  },
};
