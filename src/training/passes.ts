// What the fused dense kernels and a compiled graph both do: take rows through a network.
import type { Address } from "./kernel-pool";

/**
 * `pack` rearranges rows that will never be shuffled, once, for speed. Each of the others does what the one before
 * does, and more: the outputs, the loss, the gradient, a step after each batch.
 */
export const KernelPass = { pack: 0, predict: 1, measure: 2, gradient: 3, train: 4 } as const;

export interface PlacedRows {
  record: Address;
  count: number;
  input: Address;
  target: Address;
  /** Whether they are laid out as chunks, and so always taken in order. */
  packed: boolean;
  /** Whether they are taken in an order of their own. */
  shuffled: boolean;
}

export interface Passes {
  /** Only the fused kernels can pack, train and weigh rows. */
  isFused: boolean;
  /** The most rows that go through the network together. */
  chunkRows: number;
  /** Takes whole chunks from `start` until it reaches `end` or has done `quota` rows. Gives the position reached. */
  advance(rows: PlacedRows, pass: number, start: number, end: number, quota: number): number;
  /** Where later passes add their negative gradient. */
  setGradient(address: Address): void;
}
