// The blocks in calculation order, each with the reason that it comes when it does.
import { type Block, isCalculated, isLessonStep, operandsOf } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { labelledProse } from "../blocks/labels";
import { layerPhrase } from "../blocks/names";
import type { Design } from "../design";

export interface WalkStep {
  block: string;
  why: string;
}

export function reasonFor(block: Block, design: Design): string | undefined {
  const inResidual = block.node?.label.suffix
    ?.match(/_\d+_.*/)?.[0]
    .slice(1)
    .replaceAll("_", ".");
  const layer = inResidual ? `layer ${inResidual}` : layerPhrase(design, block.layer);
  const reason = block.reason ?? block.kind.reason?.({ block, design, layer });
  return reason && labelledProse(reason, design);
}

/** The givens, the steps, and the supporting blocks that the forward pass rests on. */
export function walkThrough(design: Design): WalkStep[] {
  const blocks = blocksOf(design);
  const needed = new Set<string>();
  for (const block of blocks.filter(isCalculated).reverse())
    if (["forward", "batch"].includes(block.section) || needed.has(block.name))
      for (const name of operandsOf(block)) needed.add(name);
  return blocks
    .filter(
      (block) =>
        block.section === "given" || isLessonStep(block) || block.section === "batch" || needed.has(block.name),
    )
    .map((block) => ({ block: block.name, why: reasonFor(block, design) ?? "" }));
}
