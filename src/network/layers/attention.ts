// Scaled dot-product self-attention, with no bias: softmax(Q · Kᵀ / √d) · V for each head, within each example.
import { fieldError } from "../fields";
import { numbered } from "../graph/axis";
import type { Labelled, Node } from "../graph/node";
import { apply, divide } from "../graph/operations/elementwise";
import { constant, pattern } from "../graph/operations/leaves";
import { product, weighed } from "../graph/operations/product";
import { columnsOf, concatenate } from "../graph/operations/slice";
import { softmax } from "../graph/softmax";
import { indexes } from "../graph/text";
import type { LayerBuilder } from "./builder";
import { type LayerKind, unitCount } from "./layer-kind";

const ROLES = {
  query: {
    plural: "queries",
    meaning: "What each step looks for",
    back: "A query went into a whole row of scores, so it takes the blame of each, times the key that it met there.",
  },
  key: {
    plural: "keys",
    meaning: "What each step is found by",
    back: "A key went into a whole column of scores, so it takes the blame of each, times the query that it met there.",
  },
  value: {
    plural: "values",
    meaning: "What each step passes on",
    back: "A value is blamed by every step that gathered it, in proportion to the attention that it got.",
  },
};

const MIXTURE = {
  kind: "mixture",
  caption: "The values, mixed by attention",
  sentence: ({ example }: { example: string }) =>
    `What ${example} gathers: every step's value, times the attention that it gives to that step.`,
  reason: "Each step takes a mixture of its example's values, with its attention as the shares.",
} as const;

function projected(layer: LayerBuilder, steps: Labelled, role: keyof typeof ROLES, size: number): Labelled {
  const { plural, meaning, back } = ROLES[role];
  const weights = layer.parameter(
    role,
    layer.name(`W_${role[0]}`),
    { rows: layer.units(size, role), columns: steps.columns },
    {
      start: { drawnFor: "linear" },
      counts: [role === "value" ? "units" : "outputs of query", "features in a step"],
      caption: `Weights that make the ${plural}`,
      reason: `These weights turn a step's features into its ${role}. Every step uses the same ones.`,
    },
  );
  return layer.block(layer.name(plural), weighed(steps, weights), {
    kind: "sums",
    caption: meaning,
    reason: `Each step's features are weighed to give its ${role}: ${meaning.toLowerCase()}.`,
    error: {
      name: layer.name(`delta_${plural}`),
      role: "delta",
      caption: `Each ${role}'s share of the blame`,
      reason: back,
    },
  });
}

/** One head's mixture of values. `tag` tells its blocks from the other heads'. */
function head(layer: LayerBuilder, tag: string, [queries, keys, values]: Node[], mask: Node | undefined): Node {
  const groups = layer.examples.size;
  const scaled = divide(
    product(queries, keys, { transposeRight: true, groups }),
    apply("sqrt", constant(keys.columns.size)),
  );
  const scores = layer.block(layer.name(`scores${tag}`), scaled, {
    kind: "scores",
    columns: numbered("at step", queries.rows.size / (groups || 1)),
    caption: "How well each query matches each key",
    sentence: ({ example, column }) =>
      `How well the query of ${example} matches the key of step ${column + 1} in the same example.`,
    reason:
      "Each query is compared with every key of its own example. Dividing by the root of their length keeps the scores moderate.",
    error: { name: layer.name(`delta_scores${tag}`), role: "delta" },
  });
  const attention = layer.block(layer.name(`attention${tag}`), softmax(scores, mask).shares, {
    kind: "softmax",
    shaded: true,
    caption: "Softmax: each row adds up to 1",
    sentence: ({ example, column }) => `The share of its attention that ${example} gives to step ${column + 1}.`,
    reason: "Softmax turns each row of scores into shares of attention.",
    error: {
      caption: "The blame for each share of attention",
      reason:
        "More attention to a step brings more of its value. So its blame is that value, weighed by the mixture's error.",
    },
  });
  return product(attention, values, { groups });
}

export const attention: LayerKind<"units" | "keyUnits"> = {
  label: "Attention",
  noun: "an attention layer",
  fields: ["units", "keyUnits", "query", "key", "value", "heads", "projection", "causal"],
  sizes({ units: given, keyUnits, query, key, value, projection }, field) {
    const units = unitCount(given, value, "value", field);
    const outputs = Array.isArray(projection) ? projection.length : projection === true ? units : projection;
    return {
      units,
      keyUnits: (query ?? key)?.length ?? keyUnits ?? unitCount(given, undefined, "query", field),
      ...(!!outputs && { projectionUnits: outputs }),
    };
  },
  forward(layer, input, { units, keyUnits, causal, heads = 1, projectionUnits }) {
    const [sequence, [steps]] = [layer.sequence(input), input.shape];
    const uneven = [keyUnits, units].find((size) => size % heads !== 0);
    if (uneven)
      throw fieldError(
        `${layer.field}.heads`,
        `is ${heads}, which does not divide the ${uneven} outputs into equal runs`,
      );
    const roles = (["query", "key", "value"] as const).map((role) =>
      projected(layer, sequence, role, role === "value" ? units : keyUnits),
    );
    const square = { rows: sequence.rows, columns: numbered("at step", steps) };
    const mask = causal
      ? layer.block(layer.name("causal_mask"), pattern("triangle", square), { kind: "causalMask", shaded: true })
      : undefined;
    const runs = (k: number): Node[] =>
      roles.map((x) => columnsOf(x, (k * x.columns.size) / heads, numbered("part", x.columns.size / heads)));
    const mixed =
      heads === 1
        ? head(layer, "", roles, mask)
        : concatenate(
            "columns",
            indexes(heads).map((k) => head(layer, `_head${k + 1}`, runs(k), mask)),
            roles[2],
          );
    if (!projectionUnits) return layer.output(mixed, [steps, units], MIXTURE);

    const joined = layer.block(layer.name("mixed"), mixed, MIXTURE);
    const projection = layer.parameter(
      "projection",
      layer.name("W_p"),
      { rows: layer.units(projectionUnits, "unit"), columns: joined.columns },
      {
        start: { drawnFor: "linear" },
        counts: ["outputs", "outputs of value"],
        caption: "Weights that combine the heads",
        reason: "These weights combine what the heads gathered into the layer's output.",
      },
    );
    return layer.output(weighed(joined, projection), [steps, projectionUnits], {
      kind: "sums",
      caption: "The heads, combined",
    });
  },
};
