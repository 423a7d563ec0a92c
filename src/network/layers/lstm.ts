// Long short-term memory (Hochreiter and Schmidhuber), with its gates in PyTorch's order.
import type { Labelled } from "../graph/node";
import { add, apply, multiply } from "../graph/operations/elementwise";
import { type Gate, gateAxis, gateBlock, gateColumns } from "./gates";
import type { LayerKind } from "./layer-kind";
import { unitSizes } from "./units";
import { RECURRENT_FIELDS, stateSentence, unroll } from "./unroll";

const GATES: readonly Gate[] = [
  {
    stem: "input_gate",
    word: "input",
    activation: "sigmoid",
    caption: "How much to write",
    reason: "The input gate says how much of the candidate enters the cell, from 0 to 1.",
  },
  {
    stem: "forget_gate",
    word: "forget",
    activation: "sigmoid",
    caption: "How much to keep",
    reason: "The forget gate says how much of the cell survives this step, from 0 to 1.",
  },
  {
    stem: "candidate",
    word: "candidate",
    activation: "tanh",
    caption: "What to write",
    reason: "The candidate is what this step would add to the cell.",
  },
  {
    stem: "output_gate",
    word: "output",
    activation: "sigmoid",
    caption: "How much to show",
    reason: "The output gate says how much of the cell shows in the state.",
  },
];

export const lstm: LayerKind<"units" | "hasBias"> = {
  label: "LSTM",
  noun: "an LSTM layer",
  fields: RECURRENT_FIELDS,
  sizes: (layer, field) => unitSizes(layer, field, GATES.length),
  forward(layer, sequence, { units: count, hasBias, eachStep }) {
    const [units, gates] = [layer.units(count, "unit"), gateAxis(layer, GATES, count)];
    let cell: Labelled | undefined;
    return unroll(layer, sequence, { units, gates, drawnFor: "tanh", hasBias, eachStep }, (step) => {
      const sums = step.sums();
      const [input, forget, candidate, output] = GATES.map((gate, k) =>
        gateBlock(step, gate, gateColumns(sums, k, units)),
      );
      const written = multiply(input, candidate);
      cell = step.block("cell", cell ? add(multiply(forget, cell), written) : written, {
        caption: "The memory",
        sentence: ({ unit, example }) => `What ${unit} holds in its memory after step ${step.index + 1} of ${example}.`,
        reason:
          "The cell keeps what the forget gate lets through, and gains what the input gate lets in. No weights lie on that path, so its error fades slowly.",
      });
      return [
        multiply(output, apply("tanh", cell)),
        { sentence: stateSentence(step), reason: "The state is the part of the cell that the output gate shows." },
      ];
    });
  },
};
