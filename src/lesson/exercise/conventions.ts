// The choices that differ from book to book, which a question must state to have one answer.
import { type CalculatedBlock, isCalculated } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { equationOf } from "../blocks/captions";
import { labelledEquation, labelOf } from "../blocks/labels";
import type { Design } from "../design";

/** The fixed numbers in the blank blocks' equations, such as momentum's 0.9, each with the first block that uses it. */
function constantsIn(blanks: readonly CalculatedBlock[], design: Design): string | undefined {
  const firstUses = new Map<string, string>();
  for (const block of blanks) {
    const numbers = [...new Set(equationOf(block, design).match(/(?<![\w.])\d+(\.\d+(e[-−]\d+)?|e[-−]\d+)/g))].join(
      " and ",
    );
    if (numbers && !firstUses.has(numbers)) firstUses.set(numbers, block.name);
  }
  const uses = [...firstUses].map(([numbers, name]) => `${numbers} in ${labelOf(name, design)}`);
  return uses.length > 0 ? `Use ${uses.join("; ")}, and likewise in blocks of the same kind.` : undefined;
}

/** Undefined where there are none, as in most forward passes. */
export function conventionsOf(design: Design): string | undefined {
  const blocks = blocksOf(design).filter(isCalculated);
  const [error, loss] = ["error_output", "loss"].map((name) => blocks.find((block) => block.name === name));
  const steps = blocks.filter(({ operands }) => operands.old && operands.rate);
  const step = steps.some(({ operands }) => operands.delta) ? "each step is added" : "each gradient is subtracted";
  const half = design.loss === "squared" ? "half the squared error" : "the cross-entropy";
  const reduction = design.reduction === "sum" ? "summed over the rows" : "as a mean over the rows";
  const sentences = [
    error &&
      `The error is ${labelledEquation(equationOf(error, design), design)}${steps.length > 0 ? `, and ${step}` : ""}.`,
    loss && `The loss is ${half}, ${reduction}.`,
    constantsIn(
      blocks.filter(({ name }) => design.exercise?.blanks.includes(name)),
      design,
    ),
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}
