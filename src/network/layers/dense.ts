// A dense layer: every unit sees every input, or with `eachStep`, every feature of one step.
import type { Matrix } from "../../core/matrix";
import type { ActivationName } from "../activations";
import { weighed } from "../graph/operations/product";
import { softmax } from "../graph/softmax";
import type { LayerKind } from "./layer-kind";
import { activations, biasFor, UNIT_FIELDS, unitSizes, weightedSums } from "./units";

interface Dense {
  kind?: "dense";
  activation: ActivationName;
  eachStep?: boolean;
  dropout?: number;
}

export interface DenseConfig extends Dense {
  units: number;
  hasBias: boolean;
}

export interface DenseLayer extends Dense {
  /** One row for each unit, one column for each of its inputs. */
  weights: Matrix;
  bias: number[] | null;
}

export interface DenseSpec extends Dense {
  units?: number;
  weights?: Matrix;
  bias?: boolean | number[];
}

export const dense: LayerKind<"activation" | "units" | "hasBias"> = {
  label: "Dense",
  noun: "a dense layer",
  takesFlatList: true,
  fields: ["activation", ...UNIT_FIELDS, "eachStep"],
  sizes: unitSizes,
  forward(layer, input, { activation, units, hasBias, eachStep }) {
    const isOutput = layer.names.suffix === "o";
    const x = eachStep ? layer.sequence(input) : layer.flattened(input);
    const [rows, shape] = eachStep ? [x.rows, [input.shape[0], units]] : [layer.examples, [units]];
    const own = layer.units(units, eachStep && !isOutput ? "unit" : undefined);
    const axes = { rows: own, columns: eachStep ? x.columns : layer.inputsOf(input) };
    const weights = layer.parameter("weights", layer.names.weights, axes, {
      start: { drawnFor: activation },
      counts: ["units", eachStep ? "features in a step" : "inputs to that layer"],
    });
    const affine = biasFor(layer, own, hasBias)(weighed(x, weights));
    // Between a sequence's steps, a copy of the sums and a slope of 1 would only fill the page.
    if (eachStep && activation === "linear" && !isOutput) return layer.output(affine, shape, { kind: "sums" });
    const sums = weightedSums(layer, affine, { rows });
    if (activation !== "softmax") return activations(layer, activation, sums, shape);
    const working = softmax(sums);
    return { ...layer.output(working.shares, shape, { kind: "softmax" }), sums, softmax: working };
  },
};
