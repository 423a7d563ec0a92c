import type { Axis } from "../../network/graph/axis";
import type { Block } from "../blocks/block";
import { captionOf } from "../blocks/captions";
import { unitPhrase } from "../blocks/names";
import type { Design } from "../design";

/** What one cell of a block is. */
export function sentenceFor(block: Block, design: Design, row: number, column: number): string {
  const { rows, columns, layer } = block;
  const phrase = (axis: Axis, layer: number, index: number): string =>
    axis.label?.(index) ?? unitPhrase(design, layer, index);
  const sentence = block.sentence ?? block.kind.sentence;
  return (
    sentence?.({
      block,
      design,
      row,
      column,
      example: rows.label?.(row) ?? `${rows.of === "heldOutRows" ? "held-out " : ""}row ${row + 1}`,
      unit: rows.of === "units" ? phrase(rows, layer, row) : phrase(columns, layer, column),
      from: phrase(columns, columns.of === "units" ? columns.layer : -1, column),
    }) ?? `${captionOf(block, design)}.`
  );
}
