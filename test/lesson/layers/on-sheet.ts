import { networkOf } from "../../../src/network/from-spec";
import { iterate, lossAfter } from "../../../src/network/reference";
import graphs from "../../fixtures/graphs.json";
import gru from "../../fixtures/gru.json";
import oracle from "../../fixtures/layers.json";
import { expectClose } from "../../support/close";

export const CASES = [
  ...oracle.cases.filter(({ spec }) => spec.layers.some((layer) => "kind" in layer)),
  ...graphs.cases,
  ...gru.cases,
];

const STEMS = {
  weights: "W",
  recurrentWeights: "U",
  query: "W_q",
  key: "W_k",
  value: "W_v",
  projection: "W_p",
  positions: "P",
  gain: "gain",
  bias: "b",
};

async function expectUpdated(valuesOf, layer, suffix) {
  for (const [key, stem] of Object.entries(STEMS)) {
    const name = `${stem}_${suffix}_new`;
    if (layer[key]) expectClose(await valuesOf(name), layer[key], 1e-9, name);
  }
  for (const [i, inner] of (layer.layers ?? []).entries())
    await expectUpdated(valuesOf, inner, `${suffix === "h" ? "h_1" : suffix}_${i + 1}`);
}

/** Holds a sheet, read by `valuesOf`, to one iteration's results as the oracle gives them. */
export async function expectIteration(valuesOf, { updatedLayers, ...figures }) {
  for (const [name, values] of Object.entries(figures)) expectClose(await valuesOf(name), values, 1e-9, name);
  for (const [i, layer] of updatedLayers.entries())
    await expectUpdated(valuesOf, layer, i === updatedLayers.length - 1 ? "o" : i === 0 ? "h" : `h_${i + 1}`);
}

/** The reference's first iteration, in the oracle's form. */
export function byReference(spec) {
  const network = networkOf(spec, spec);
  const { graph, valuesOf, loss, updated } = iterate(network, spec);
  return {
    output: valuesOf(graph.forward.output.node),
    loss,
    loss_new: lossAfter(network, updated, spec),
    updatedLayers: updated.layers,
  };
}
