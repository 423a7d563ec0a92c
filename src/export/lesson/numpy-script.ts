// One iteration as NumPy code, block for block as the sheet does it.
import { graphOf } from "../../lesson/blocks/iteration-blocks";
import { labelsOf } from "../../lesson/blocks/labels";
import type { Labelled, Node } from "../../network/graph/node";
import type { Naming } from "../../network/graph/print";
import { newName } from "../../network/layers/names";
import { blockLines, helperLines, numberLines, ownName, printingLines, type SheetIteration } from "./script-parts";

export function numpyIteration(iteration: SheetIteration): string {
  const { forward, loss, backward, updateBlocks } = graphOf(iteration.design);
  const toLoss = [...forward.blocks, ...loss.blocks];
  const renewed = new Set<Node>([...toLoss, ...forward.parameters.map(({ node }) => node)]);
  const again: Naming = (block) => (renewed.has(block) ? newName(ownName(block)) : ownName(block));
  const lines = (blocks: Labelled[]): string[] =>
    blockLines(blocks, "numpy").map((line, i) => {
      const label = labelsOf(iteration.design).get(blocks[i].label.name);
      return label ? `${line}  # ${label}` : line;
    });
  const steps = [
    ...["# Forward", ...lines(toLoss), ""],
    ...["# Backward", ...lines(backward.blocks), ""],
    ...["# Update", ...lines(updateBlocks), ""],
    ...["# Forward again, through the updated weights", ...blockLines(toLoss, "numpy", again), ""],
  ];
  return [
    '"""One iteration of backpropagation, with the names of the sheet\'s blocks. It needs NumPy 1.20 or later."""',
    "import numpy as np",
    "",
    ...numberLines(iteration, (list) => `np.array(${list}, float)`),
    "",
    ...helperLines(steps, "numpy"),
    ...steps,
    "np.set_printoptions(precision=10)",
    ...printingLines(iteration, (name) => name),
    "",
  ].join("\n");
}
