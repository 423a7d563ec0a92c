// The activations that a layer may have. Their maths is in graph/functions.ts.
import { FUNCTIONS } from "./graph/functions";

export const ACTIVATION_NAMES = ["sigmoid", "tanh", "relu", "leaky-relu", "linear", "softmax", "step", "gelu"] as const;
export type ActivationName = (typeof ACTIVATION_NAMES)[number];

export interface Activation {
  label: string;
  /** Completes "Each weighted sum, …". */
  effect: string;
  /** The values that it can reach or approach. */
  range: readonly [number, number];
  initialisation: "xavier" | "he";
}

export const ACTIVATIONS: Record<ActivationName, Activation> = {
  sigmoid: { label: "Sigmoid", effect: "squashed to between 0 and 1", range: [0, 1], initialisation: "xavier" },
  tanh: { label: "Tanh", effect: "squashed to between −1 and 1", range: [-1, 1], initialisation: "xavier" },
  relu: { label: "ReLU", effect: "with negatives cut to 0", range: [0, Infinity], initialisation: "he" },
  "leaky-relu": {
    label: "Leaky ReLU",
    effect: "with negatives shrunk",
    range: [-Infinity, Infinity],
    initialisation: "he",
  },
  linear: { label: "Linear", effect: "passed on unchanged", range: [-Infinity, Infinity], initialisation: "xavier" },
  softmax: { label: "Softmax", effect: "as a share of its row's total", range: [0, 1], initialisation: "xavier" },
  step: { label: "Step", effect: "as 1 if above 0, else 0", range: [0, 1], initialisation: "xavier" },
  gelu: { label: "GELU", effect: "with negatives faded towards 0", range: [-0.171, Infinity], initialisation: "he" },
};

/** A hidden unit needs a derivative of its own, for the error to go back through. */
export function suitsHiddenLayer(activation: ActivationName): boolean {
  return activation !== "softmax" && !!FUNCTIONS[activation].derivative;
}
