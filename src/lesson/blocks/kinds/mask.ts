// Inverted dropout: one mask multiplies a layer's outputs on the way forward, and their error on the way back.
import { build } from "../../../core/matrix";
import { type BlockPlacement, constant, type ConstantBlock } from "../block";

export function dropoutMaskBlock(share: number): (placement: BlockPlacement) => ConstantBlock {
  return constant({
    role: "mask",
    caption: () => `0 drops; 1 / (1 − ${share}) keeps`,
    sentence: ({ example, unit }) =>
      `Whether ${unit} is dropped for ${example}. Those that are kept are scaled up, so that the layer's total stays the same on average.`,
    reason: ({ layer }) =>
      `Each iteration drops some outputs of ${layer} at random, so that the next layer can't rely on any one of them.`,
    format: { code: "0.00;-0.00;0" },
    trial: ({ block }, random) =>
      build(block.rows.size, block.columns.size, () => (random() < 0.3 ? 0 : 1 / (1 - share))),
  });
}
