// What makes a network, and its targets, well formed.
import { type Matrix, sum } from "../core/matrix";
import { suitsHiddenLayer } from "./activations";
import { fieldError } from "./fields";
import { type LayerConfig, outputLayer } from "./layers/kinds";
import { hasTokenTargets, type LossSettings } from "./loss-graph";
import type { LossName } from "./network";

function assertHidden(layers: readonly LayerConfig[], parent: string): void {
  layers.forEach(({ activation, layers: inner = [] }, i) => {
    const field = `${parent}layers[${i}]`;
    if (activation && !suitsHiddenLayer(activation))
      throw fieldError(`${field}.activation`, `is ${activation}, which only an output layer can use`);
    assertHidden(inner, `${field}.`);
  });
}

export function assertLayersFit(layers: readonly LayerConfig[], loss: LossName): void {
  const last = layers.length - 1;
  const { activation: output, units, dropout } = outputLayer(layers);
  if (dropout) throw fieldError(`layers[${last}].dropout`, "is for hidden layers, and this is the output layer");
  assertHidden(layers.slice(0, -1), "");
  const field = `layers[${last}].activation`;
  if (output === "step" && last > 0) {
    throw fieldError(field, "is step, whose perceptron rule cannot train a hidden layer: remove the hidden layers");
  }
  if (output === "softmax" && units < 2) throw fieldError(field, "is softmax, which needs at least 2 units");
  if (output === "softmax" && loss !== "cross-entropy") {
    throw fieldError("loss", `is ${loss}, but a softmax output needs cross-entropy`);
  }
  if (loss === "cross-entropy" && output !== "softmax" && output !== "sigmoid") {
    throw fieldError("loss", `is cross-entropy, which needs a sigmoid or softmax output, not ${output}`);
  }
}

export interface CellProblem {
  row: number;
  column: number;
  /** Follows the name of the cell or field. */
  problem: string;
}

const SHARE_TOLERANCE = 1e-9;

function tokenProblem(rows: Matrix, vocabulary: number): CellProblem | undefined {
  for (const [row, values] of rows.entries()) {
    const column = values.findIndex((value) => !Number.isInteger(value) || value < 0 || value > vocabulary);
    const wanted = `a token's number, from 1 to ${vocabulary}, or 0 for none`;
    if (column >= 0) return { row, column, problem: `is ${values[column]}, but must be ${wanted}` };
    if (!values.some(Boolean)) return { row, column: 0, problem: "is in a row of zeros, which has no token at all" };
  }
  return undefined;
}

export function inputProblem(input: Matrix, [{ vocabulary }]: readonly LayerConfig[]): CellProblem | undefined {
  return vocabulary ? tokenProblem(input, vocabulary) : undefined;
}

export function targetProblem(
  target: Matrix,
  { layers, loss }: Pick<LossSettings, "layers" | "loss">,
): CellProblem | undefined {
  const { activation: output, units } = outputLayer(layers);
  if (hasTokenTargets(layers)) return tokenProblem(target, units);
  for (const [row, values] of target.entries()) {
    for (const [column, value] of values.entries()) {
      if (loss === "cross-entropy" && (value < 0 || value > 1)) {
        return { row, column, problem: `is ${value}, but cross-entropy needs targets from 0 to 1` };
      }
      if (output === "step" && value !== 0 && value !== 1) {
        return { row, column, problem: `is ${value}, but a step unit needs targets of 0 or 1` };
      }
    }
    if (output === "softmax" && Math.abs(sum(values) - 1) > SHARE_TOLERANCE) {
      return { row, column: 0, problem: `is in a row that adds up to ${sum(values)}, but softmax targets add up to 1` };
    }
  }
  return undefined;
}
