// Which of a block's rows and columns stand for tokens.
import type { Axis } from "../../network/graph/axis";
import { type Block, isParameter } from "../blocks/block";
import type { Design } from "../design";

/** A token of the vocabulary, or a place in `input`. All count from 0. */
export type TokenPlace = { token: number } | { example: number; step: number };

/** Undefined for an axis that stands for something else, and on a sheet with no vocabulary. */
export function tokensAlong(block: Block, axis: Axis, design: Design): ((index: number) => TokenPlace) | undefined {
  if (!design.tokens) return undefined;
  const isOutputs = axis.of === "units" && axis.layer === design.layers.length - 1;
  if (isOutputs || axis.noun === "token") return (token) => ({ token });
  // A position's weights serve whichever token is there.
  if (isParameter(block) || block.parameter) return undefined;
  const steps = design.inputs;
  if (axis.noun === "step" && axis.of === "positions" && axis.examples)
    return (index) => ({ example: Math.floor(index / steps), step: index % steps });
  return axis.noun === "at step" && block.rows.size === steps ? (step) => ({ example: 0, step }) : undefined;
}
