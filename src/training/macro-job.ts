import type { Examples, Layer, Network } from "../network/network";

/** Full-batch gradient descent in float64, exactly as the iteration sheet does it. */
export interface MacroJob {
  network: Network;
  examples: Examples;
  iterations: number;
}

export interface LossPoint {
  /** How many of this job's updates came before the loss was measured. */
  iteration: number;
  loss: number;
}

export interface MacroProgress {
  iterations: number;
  /** Always finite, and with a finite loss. */
  layers: Layer[];
  /** From iteration 0 to `iterations`, both included, thinned evenly to a few hundred points. */
  history: LossPoint[];
}

export interface MacroResult extends MacroProgress {
  /** After `diverged`, the rest describes the last good weights, from before the loss ran away. */
  outcome: "finished" | "stopped" | "diverged";
}
