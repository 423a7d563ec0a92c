// An embedding: each token looks up its own row of the weights, which is a product with a one-hot row.
import { fieldError } from "../fields";
import { type Axis, numbered, ONE } from "../graph/axis";
import type { Node } from "../graph/node";
import { add } from "../graph/operations/elementwise";
import { pattern } from "../graph/operations/leaves";
import { oneHot } from "../graph/operations/one-hot";
import { product } from "../graph/operations/product";
import { reshape } from "../graph/operations/reshape";
import type { LayerBuilder } from "./builder";
import type { LayerKind } from "./layer-kind";

/** Each step's own vector, for every example. */
function positionVectors(layer: LayerBuilder, steps: number, columns: Axis): Node {
  const rows = numbered("step", steps);
  const positions = layer.parameter(
    "positions",
    layer.name("P"),
    { rows, columns },
    {
      start: { drawnFor: "linear" },
      counts: ["steps", "units"],
      caption: "One row for each place in the sequence",
      sentence: ({ row, from }) => `What is added to ${from} of whichever token is at step ${row + 1}.`,
      reason: "A lookup knows nothing of order, so each place has a vector of its own too.",
    },
  );
  if (layer.examples.size === 1) return positions;
  const places = layer.block(layer.name("places"), pattern("diagonal", { rows: layer.steps(steps), columns: rows }), {
    caption: "1 at each row's own step",
    reason: "Each row needs the vector of its own place, which is a lookup too.",
    isWorking: true,
  });
  return product(places, positions);
}

export const embedding: LayerKind<"units" | "vocabulary"> = {
  label: "Embedding",
  noun: "an embedding",
  fields: ["vocabulary", "units", "weights", "positions"],
  sizes({ weights, positions, units = weights?.[0].length, vocabulary = weights?.length }, field) {
    if (!units || !vocabulary) throw fieldError(field, "needs either weights, or both vocabulary and units");
    return { units, vocabulary, ...(!!positions && { hasPositions: true }) };
  },
  forward(layer, input, { units, vocabulary, hasPositions }) {
    if (layer.field !== "layers[0]")
      throw fieldError(layer.field, "is an embedding, which only the first layer can be");
    if (input.shape.length > 1)
      throw fieldError("inputShape", "must be left out, as an embedding reads a row of token numbers");
    const [steps] = input.shape;
    const axes = { rows: numbered("token", vocabulary), columns: layer.units(units, "feature") };
    const weights = layer.parameter("weights", layer.names.weights, axes, {
      start: { drawnFor: "linear" },
      counts: ["tokens in the vocabulary", "units"],
      caption: "One row for each token",
      sentence: ({ example, from }) => `The value of ${from} in the vector that stands for ${example}.`,
      reason: "Each token has a vector of its own. Training moves tokens that are used alike towards each other.",
    });
    const tokens = layer.block(layer.name("tokens"), reshape(input.node, { rows: layer.steps(steps), columns: ONE }), {
      kind: "copy",
      caption: "One row for each token",
    });
    const picks = layer.block(layer.name("one_hot"), oneHot(tokens, axes.rows), {
      kind: "oneHot",
      reason: "A token's number is only a label. As a row with a single 1, it can pick its vector out of the weights.",
    });
    const vectors = product(picks, weights);
    return layer.output(
      hasPositions ? add(vectors, positionVectors(layer, steps, axes.columns)) : vectors,
      [steps, units],
      {
        kind: "lookup",
        caption: hasPositions ? "Each token's vector, plus its place's" : "Each token's vector",
        sentence: ({ example, unit }) => `The value of ${unit} in the vector of the token at ${example}.`,
        reason: "Multiplying by a one-hot row copies one row of the weights. That is all that a lookup is.",
      },
    );
  },
};
