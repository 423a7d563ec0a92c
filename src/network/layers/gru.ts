// A gated recurrent unit (Cho and others), as PyTorch has it but with no bias on the state's sums.
import type { Node } from "../graph/node";
import { add, multiply, subtract } from "../graph/operations/elementwise";
import { type Gate, gateAxis, gateBlock, gateColumns } from "./gates";
import type { LayerKind } from "./layer-kind";
import { unitSizes } from "./units";
import { RECURRENT_FIELDS, stateSentence, unroll } from "./unroll";

const GATES: readonly Gate[] = [
  {
    stem: "reset_gate",
    word: "reset",
    activation: "sigmoid",
    caption: "How much state to read",
    reason: "The reset gate says how much of the state before goes into the candidate, from 0 to 1.",
  },
  {
    stem: "update_gate",
    word: "update",
    activation: "sigmoid",
    caption: "How much state to keep",
    reason: "The update gate says how much of the state before survives this step, from 0 to 1.",
  },
  {
    stem: "candidate",
    word: "candidate",
    activation: "tanh",
    caption: "What to write",
    reason: "The candidate is what this step would put in place of the state.",
  },
];

export const gru: LayerKind<"units" | "hasBias"> = {
  label: "GRU",
  noun: "a GRU layer",
  fields: RECURRENT_FIELDS,
  sizes: (layer, field) => unitSizes(layer, field, GATES.length),
  forward(layer, sequence, { units: count, hasBias, eachStep }) {
    const [units, gates] = [layer.units(count, "unit"), gateAxis(layer, GATES, count)];
    return unroll(layer, sequence, { units, gates, drawnFor: "tanh", hasBias, eachStep }, (step) => {
      const byGate = (sums: Node): Node[] => GATES.map((_, k) => gateColumns(sums, k, units));
      const [x, fromState] = [byGate(step.sums(false)), step.stateSums()];
      const h = fromState && byGate(fromState);
      const [reset, update] = [0, 1].map((k) => gateBlock(step, GATES[k], h ? add(x[k], h[k]) : x[k]));
      const candidate = gateBlock(step, GATES[2], h ? add(x[2], multiply(reset, h[2])) : x[2]);
      const written = multiply(subtract(1, update), candidate);
      const reason =
        "The update gate mixes the state before with the candidate. What it keeps passes through no weights, so its error fades slowly.";
      return [
        step.before ? add(multiply(update, step.before), written) : written,
        { sentence: stateSentence(step), reason },
      ];
    });
  },
};
