import { asColumn } from "../../src/core/matrix";
import { iterate, lossOf } from "../../src/network/reference";
import oracle from "../fixtures/one-step.json";
import { expectClose } from "../support/close";

describe.each(oracle.cases)("the reference against PyTorch: $name", ({ spec, expected }) => {
  test("one step gives every block", () => {
    const network = { ...spec, layers: spec.layers.map((layer) => ({ ...layer, bias: layer.bias || null })) };
    const { graph, valuesOf, loss, updated } = iterate(network, spec);
    const blocks = { loss: [[loss]], loss_new: [[lossOf(updated, spec)]] };
    updated.layers.forEach(({ weights, bias }, i) => {
      const n = i === 0 ? "" : `_${i + 1}`;
      const [sums, activations, parameter] =
        i === updated.layers.length - 1
          ? ["w_output", "output", "o"]
          : [`hidden_input${n}`, `hidden_activations${n}`, `h${n}`];
      const layer = graph.forward.layers[i];
      blocks[sums] = valuesOf(layer.sums);
      blocks[activations] = valuesOf(layer.node);
      blocks[`delta_${activations}`] = valuesOf(graph.backward.errors.get(layer.sums));
      blocks[`W_${parameter}_new`] = weights;
      if (bias) blocks[`b_${parameter}_new`] = asColumn(bias);
    });
    for (const [name, values] of Object.entries(expected)) expectClose(blocks[name], values, 1e-12, name);
  });
});
