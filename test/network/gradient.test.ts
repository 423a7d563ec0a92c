import fc from "fast-check";
import { networkOf } from "../../src/network/from-spec";
import { iterate, lossOf } from "../../src/network/reference";
import { expectClose } from "../support/close";
import { anySpec } from "../support/sheets";

test("every update is the rate times the loss's slope, by finite differences", () => {
  const smooth = anySpec({ scales: [1, 1, 30] }).filter(({ layers }) => layers[0].activation !== "step");
  fc.assert(
    fc.property(smooth, (spec) => {
      const network = networkOf(spec, spec);
      const { updated, graph, valuesOf, loss } = iterate(network, spec);
      // A ReLU has no slope to measure at its corner.
      fc.pre(
        graph.forward.layers.every(
          ({ sums }, i) =>
            !/relu/.test(spec.layers[i].activation) ||
            valuesOf(sums)
              .flat()
              .every((z) => Math.abs(z) > 1e-3),
        ),
      );
      const measured = (values, index) => {
        const start = values[index];
        const [up, down] = [1e-6, -1e-6].map((nudge) => ((values[index] = start + nudge), lossOf(network, spec)));
        values[index] = start;
        return (up - down) / 2e-6;
      };
      network.layers.forEach(({ weights, bias }, i) => {
        const pairs = weights.map((row, unit) => [row, updated.layers[i].weights[unit]]);
        if (bias && spec.trainBias) pairs.push([bias, updated.layers[i].bias]);
        else expect(updated.layers[i].bias).toEqual(bias);
        for (const [before, after] of pairs) {
          const claimed = before.map((value, j) => (value - after[j]) / spec.learningRate);
          expectClose(
            claimed,
            before.map((_, j) => measured(before, j)),
            1e-6 * Math.max(1, loss),
          );
        }
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});
