/**
 * The walkthrough's error is target − output, and its step is added. The textbook's is output − target, so that every
 * backward block is a gradient, and each parameter has a block for its own.
 */
export const NOTATIONS = ["walkthrough", "textbook"] as const;
export type NotationName = (typeof NOTATIONS)[number];

export interface Notated {
  /** By default, the walkthrough's. */
  notation?: NotationName;
}

export function isTextbook({ notation }: Notated): boolean {
  return notation === "textbook";
}
