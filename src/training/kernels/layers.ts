import { Activation } from "./activations";

// ../layout.ts and ../engine.ts write these records. Every field is 32 bits, and their order matters.

// @unmanaged
export class Layer {
  inputs: usize;
  units: usize;
  activation: Activation;
  trainBias: i32;
  /** A row for each unit, padded with zeros to a multiple of four. */
  weights: usize;
  /** Zeros, if the layer has none. */
  bias: usize;
  /** The previous layer's `values`, or wherever the tile's inputs now are. */
  input: usize;
  /** The tile's sums, then its activations: a run of rows for each unit, so that a vector's lanes are rows. */
  values: usize;
  deltas: usize;
}

/** The matrices are row-major, with room for three more rows. */
// @unmanaged
export class Rows {
  count: usize;
  input: usize;
  /** Where a prediction is written, too. */
  target: usize;
  /** With a mean of 1. 0 if every row counts the same. */
  weights: usize;
  /** Row numbers, to be shuffled. 0 if the rows go in order. */
  order: usize;
  /** Whether `pack` has turned the matrices into a run of tiles. */
  packed: i32;
}

// @unmanaged
export class Model {
  first: Layer;
  last: Layer;
  crossEntropy: i32;
  tileRows: usize;
  /** Room for a tile of each. */
  inputs: usize;
  targets: usize;
  rowWeights: usize;
  ones: usize;
  /** All the weights, then all the biases. */
  parameters: usize;
  /** Minus the gradient, summed over the rows since the last step, laid out like the parameters. */
  pull: usize;
  bytes: usize;
  /** The start of the parameters that decay. */
  decayedBytes: usize;
}

// @inline
export function after(layer: Layer): Layer {
  return changetype<Layer>(changetype<usize>(layer) + offsetof<Layer>());
}

// @inline
export function before(layer: Layer): Layer {
  return changetype<Layer>(changetype<usize>(layer) - offsetof<Layer>());
}
