import { UserError } from "../errors";
import { isCalculated, operandsOf } from "../sheets/iteration/block";
import { blocksOf } from "../sheets/iteration/blocks";
import { captionOf, equationOf } from "../sheets/iteration/captions";
import type { Design } from "../sheets/iteration/design";
import { formulaText } from "../sheets/iteration/formulas";
import { reasonFor } from "./walk";

export function assertHelpAllowed({ exercise }: Design): void {
  if (exercise?.mode === "assessed") throw new UserError("This exercise is assessed, so it gives no hints or repairs.");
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
      .map(({ rows, columns }) => `${wanted} (${rows.size} × ${columns.size})`)
      .join();
  return [
    reasonFor(block, design) ?? `${captionOf(block, design)}.`,
    `To make ${sized(name)}, you need ${operandsOf(block).map(sized).join(", ")}.`,
    `${name} = ${equationOf(block, design)}`,
    `In its first cell, type ${formulaText(block, design)}`,
  ];
}
