// An exercise that asks only for the forward pass, or the loss, stops there.
import { type Block, isCalculated, operandsOf } from "../blocks/block";
import type { Design } from "../design";

/** The forward pass, the loss, and all that the loss is calculated from. */
function upToLoss(blocks: readonly Block[]): Set<string> {
  const names = new Set(["loss"]);
  for (const block of blocks.toReversed())
    if (block.section === "forward" || names.has(block.name))
      for (const name of [block.name, ...operandsOf(block)]) names.add(name);
  return names;
}

/** The blocks that an exercise's sheet has, of those of a whole iteration. */
export function blocksShown({ exercise, olderFormat }: Design, blocks: readonly Block[]): readonly Block[] {
  if (!exercise || olderFormat) return blocks;
  const early = upToLoss(blocks);
  if (!exercise.blanks.every((name) => early.has(name))) return blocks;
  const shown = new Set(exercise.blanks);
  for (const block of blocks.toReversed())
    if (!isCalculated(block) || block.section === "forward" || shown.has(block.name))
      for (const name of [block.name, ...operandsOf(block)]) shown.add(name);
  return blocks.filter(({ name }) => shown.has(name));
}

export function hasUpdates(blocks: readonly Block[]): boolean {
  return blocks.some(({ section }) => section === "update");
}
