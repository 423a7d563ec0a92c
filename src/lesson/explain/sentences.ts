import type { Axis } from "../../network/graph/axis";
import type { Block, CalculatedBlock } from "../blocks/block";
import { captionOf, equationOf } from "../blocks/captions";
import { labelledEquation, labelledProse, labelOf } from "../blocks/labels";
import { unitPhrase } from "../blocks/names";
import type { Design } from "../design";

/** What one cell of a block is. */
export function sentenceFor(block: Block, design: Design, row: number, column: number): string {
  const { rows, columns, layer } = block;
  const phrase = (axis: Axis, layer: number, index: number): string =>
    axis.phrase?.(index) ?? axis.label?.(index) ?? unitPhrase(design, axis.of === "units" ? axis.layer : layer, index);
  const sentence = block.sentence ?? block.kind.sentence;
  const text =
    sentence?.({
      block,
      design,
      row,
      column,
      example: rows.label?.(row) ?? `${rows.of === "heldOutRows" ? "held-out " : ""}row ${row + 1}`,
      unit: rows.of === "units" ? phrase(rows, layer, row) : phrase(columns, layer, column),
      from: phrase(columns, -1, column),
    }) ?? `${captionOf(block, design)}.`;
  return labelledProse(text, design);
}

export function wholeEquation(block: CalculatedBlock, design: Design): string {
  return `${labelOf(block.name, design)} = ${labelledEquation(equationOf(block, design), design)}`;
}
