// From the prepared inputs to each kind of member's output sums, as its estimator's `predict` calculates them.
import { asColumn, transpose } from "../../core/matrix";
import { inputNames, type Preparation } from "../../data/prepare/preparation";
import type { Node } from "../../network/graph/node";
import { add, apply } from "../../network/graph/operations/elementwise";
import { weighed } from "../../network/graph/operations/product";
import { transposed } from "../../network/graph/operations/reshape";
import { columnsOf } from "../../network/graph/operations/slice";
import type { FittedNetwork } from "../estimators/network";
import type { Trees } from "../estimators/trees";
import { networkBlockName } from "./blocks";
import { leafTotals, pick } from "./lookups";
import { type LoweredInputs, sideBySide } from "./lower-inputs";
import { step, type Stored, stored, width } from "./nodes";
import { scalar } from "./scalars";

export interface LoweredMember {
  sums: Node;
  /** What an export's `fit` trains. Only weights decay. */
  weights?: Node<Stored>[];
  biases?: Node<Stored>[];
}

/** `network` counts from 0. */
export function lowerNetwork(
  { layers, pieces }: FittedNetwork,
  network: number,
  { inputs }: LoweredInputs,
): LoweredMember {
  const working = (name: string, of: Node): Node => step(`network_${network + 1}_${name}`, of, { isWorking: true });
  let x: Node = inputs;
  if (pieces) {
    const [places, starts, ends] = transpose(pieces.map(({ input, from, to }) => [input + 1, from, to])).map(
      (values, row) => stored(networkBlockName(network, "pieces"), [values], { row, column: 0 }),
    );
    x = working("pieces", scalar("ramp", pick(inputs, places), starts, ends));
  }
  const [weights, biases]: Node<Stored>[][] = [[], []];
  for (const [depth, layer] of layers.entries()) {
    const isLast = depth === layers.length - 1;
    const suffix = isLast ? "o" : depth === 0 ? "h" : `h_${depth + 1}`;
    weights.push(stored(networkBlockName(network, `W_${suffix}`), layer.weights));
    x = weighed(x, weights[depth]);
    if (layer.bias) {
      biases.push(stored(networkBlockName(network, `b_${suffix}`), asColumn(layer.bias)));
      x = add(x, transposed(biases[biases.length - 1]));
    }
    x = { ...x, error: { name: `network_${network + 1}_delta_${depth + 1}`, role: "delta", layer: depth } };
    if (isLast) break;
    if (layer.activation === "softmax") throw new Error("Softmax suits only an output layer.");
    x = working(`layer_${depth + 1}`, apply(layer.activation, working(`sums_${depth + 1}`, x)));
  }
  return { sums: x, weights, biases };
}

/** The name of what trees test: the inputs, and after them each category's score. */
export function featureNames(preparation: Preparation, trees?: Trees): string[] {
  const names = inputNames(preparation);
  return [...names, ...(trees?.categoryScores ?? []).map(({ first }) => `score of ${names[first].split(" = ")[0]}`)];
}

export function lowerTrees(trees: Trees, preparation: Preparation, { inputs }: LoweredInputs): LoweredMember {
  const scores = trees.categoryScores.map(({ first, scores }) =>
    weighed(
      columnsOf(inputs, first, width(scores.length)),
      stored("label_scores", [scores], { row: 0, column: first }),
    ),
  );
  const names = featureNames(preparation, trees);
  const heading = (column: number): string => names[column];
  const features = scores.length > 0 ? step("features", sideBySide([inputs, ...scores]), { heading }) : inputs;
  return { sums: leafTotals(features, trees) };
}
