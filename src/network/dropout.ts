// Inverted dropout: what is kept is scaled up, so that prediction needs no mask.
import { build, type Matrix } from "../core/matrix";
import { seededRandom } from "../core/random";
import type { Mask } from "./forward-graph";

/** An odd constant (2³² over the golden ratio), which keeps neighbouring seeds' runs of masks far apart. */
const SPREAD = 0x9e3779b1;
/** More than a network's layers, so that every layer and iteration has its own stream. */
const STREAMS_PER_ITERATION = 16;

/** 0 or 1 / (1 − share) in each cell, drawn along the rows. */
export function dropoutMask(seed: number, iteration: number, { node, share, path: [layer, ...inner] }: Mask): Matrix {
  // A layer inside a residual draws as if from another seed.
  const own = inner.reduce((mixed, index) => Math.imul(mixed, SPREAD) + index + 1, seed);
  const random = seededRandom((Math.imul(own, SPREAD) + iteration * STREAMS_PER_ITERATION + layer) | 0);
  return build(node.rows.size, node.columns.size, () => (random() < share ? 0 : 1 / (1 - share)));
}
