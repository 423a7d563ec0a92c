// Layer normalization (Ba, Kiros and Hinton), over the last axis.
import { ONE } from "../graph/axis";
import { multiply } from "../graph/operations/elementwise";
import { transposed } from "../graph/operations/reshape";
import { standardize } from "../graph/standardize";
import type { LayerKind } from "./layer-kind";
import { biasFor } from "./units";

export const normalization: LayerKind<"hasBias"> = {
  label: "Normalization",
  noun: "a normalization layer",
  takesFlatList: true,
  fields: ["gain", "bias"],
  sizes: ({ bias = true }) => ({ hasBias: !!bias }),
  forward(layer, input, { hasBias }) {
    const x = layer.alongLastAxis(input);
    const features = layer.units(x.columns.size, "feature");
    const gain = layer.parameter(
      "gain",
      layer.name("gain"),
      { rows: features, columns: ONE },
      {
        start: { fill: 1 },
        caption: "Each feature's scale",
        sentence: ({ unit }) => `What ${unit} is multiplied by, once it is normalized.`,
        reason: "Normalizing fixes every row's spread at 1. The gain lets training choose another for each feature.",
      },
    );
    const withBias = biasFor(layer, features, hasBias, {
      caption: "Each feature's shift",
      sentence: ({ unit }) => `What is added to ${unit}, once it is normalized and scaled.`,
      reason: "Normalizing fixes every row's mean at 0. The bias lets training shift each feature from there.",
    });
    const normalized = layer.block(layer.name("normalized"), standardize(x, layer.place), {
      kind: "normalized",
      columns: features,
      caption: "Mean 0 and spread 1 in each row",
      sentence: ({ example, unit }) => `How many standard deviations ${unit} lies above the mean of ${example}.`,
      reason: "Divided by its spread, each row has the same size, however large the weights before it have grown.",
    });
    return layer.output(withBias(multiply(normalized, transposed(gain))), input.shape, {
      kind: "scaled",
      caption: "Scaled by the gain, and shifted",
      reason: "Last, each feature gets the scale and the shift that training has chosen for it.",
    });
  },
};
