import { UserError } from "../../core/errors";
import { isCalculated, operandsOf } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { captionOf } from "../blocks/captions";
import { labelledProse, labelOf, labelsOf } from "../blocks/labels";
import type { Design } from "../design";
import { howToAnswer } from "../exercise/answer-formula";
import { wholeEquation } from "./sentences";
import { reasonFor } from "./walk";

export function assertHelpAllowed({ exercise }: Design): void {
  if (exercise?.mode === "assessed")
    throw new UserError("not-allowed", "This exercise is assessed, so it gives no hints or repairs.");
}

/** From the idea to the formula. */
export function hintsFor(name: string, design: Design): string[] {
  assertHelpAllowed(design);
  const blocks = blocksOf(design);
  const block = blocks.filter(isCalculated).find((candidate) => candidate.name === name);
  if (!block) return [];
  const sized = (wanted: string): string =>
    blocks
      .filter((other) => other.name === wanted)
      .map(
        ({ rows, columns }) =>
          `${labelOf(wanted, design)} (${labelsOf(design).has(wanted) ? `${wanted}, ` : ""}${rows.size} × ${columns.size})`,
      )
      .join();
  return [
    reasonFor(block, design) ?? labelledProse(`${captionOf(block, design)}.`, design),
    `To make ${sized(name)}, you need ${operandsOf(block).map(sized).join(", ") || "no other block"}.`,
    wholeEquation(block, design),
    howToAnswer(block, design),
  ];
}
