// The choices that differ from book to book, which a question must state to have one answer.
import { isCalculated } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { equationOf } from "../blocks/captions";
import type { Design } from "../design";

/** Undefined for a forward pass alone, which has none. */
export function conventionsOf(design: Design): string | undefined {
  const blocks = blocksOf(design).filter(isCalculated);
  const [error, loss] = ["error_output", "loss"].map((name) => blocks.find((block) => block.name === name));
  const steps = blocks.filter(({ operands }) => operands.old && operands.rate);
  const step = steps.some(({ operands }) => operands.delta) ? "each step is added" : "each gradient is subtracted";
  const half = design.loss === "squared" ? "half the squared error" : "the cross-entropy";
  const reduction = design.reduction === "sum" ? "summed over the rows" : "as a mean over the rows";
  const sentences = [
    error && `The error is ${equationOf(error, design)}${steps.length > 0 ? `, and ${step}` : ""}.`,
    loss && `The loss is ${half}, ${reduction}.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}
