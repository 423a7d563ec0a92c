// The records that ../dense-passes.ts and ../engine.ts write. Every field is 32 bits, and their order matters.
//
// Rows go through the fused dense kernels in chunks. A chunk is stored transposed, as one run of rows for each unit, so that a
// vector's lanes are rows. `stride` is always the length of such a run, in bytes.
import { Activation } from "./activations";

/** A dense layer: x ↦ f(Wx + b). */
// @unmanaged
export class Layer {
  previous: Layer;
  next: Layer;
  inputs: usize;
  units: usize;
  activation: Activation;
  /** A row for each unit, padded with zeros to a multiple of four. */
  weights: usize;
  /** 0 if the layer has none. */
  bias: usize;
  trainBias: i32;
  /** The previous layer's `values`, or wherever the chunk's inputs now are. */
  input: usize;
  /** The chunk's weighted sums, which the activation then replaces. */
  values: usize;
  /** Minus the loss's derivative by each weighted sum. */
  deltas: usize;
  /** A copy of the weighted sums, if the derivative needs them. Otherwise 0. */
  sums: usize;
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
  /** Row numbers, in the order of their turns. 0 if the rows go in order. */
  order: usize;
  /** Whether the pack pass has turned the matrices into a run of chunks. */
  packed: i32;
}

// @unmanaged
export class Model {
  first: Layer;
  last: Layer;
  crossEntropy: i32;
  chunkRows: usize;
  /** Room for a chunk of each. */
  inputs: usize;
  targets: usize;
  rowWeights: usize;
  /** `chunkRows` ones, and then zeros. */
  ones: usize;
  vectors: ParameterVectors;
}

// @unmanaged
export class ParameterVectors {
  /** All the weights, then all the biases. Each slot of the optimizer's state follows, laid out likewise. */
  parameters: usize;
  /** Summed over the rows since the last step, and laid out like the parameters. */
  negativeGradient: usize;
  bytes: usize;
  /** Weight decay applies to this many bytes at the start of the parameters. */
  decayedBytes: usize;
}
