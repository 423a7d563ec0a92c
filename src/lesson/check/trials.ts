// Other numbers to try a sheet's formulas on. None is 0 or 1, and all are small enough that nothing saturates.
import { type Matrix, sum } from "../../core/matrix";
import { seededRandom } from "../../core/random";
import { outputLayer } from "../../network/layers/kinds";
import { CORNERED } from "../../network/saturation";
import { type Block, blockCellCount, type CalculatedBlock, isCalculated } from "../blocks/block";
import { type ValuesOf, workedOut } from "../blocks/reference-values";
import { type Design, hasDropout } from "../design";

/** More trials are needed to test both sides of a corner, such as ReLU's, and counts, which often match by chance. */
const TRIALS = { smooth: 3, cornered: 16 };
/**
 * The limit on cells over all the trials. A large sheet needs fewer trials, as each of its rows is a test in itself.
 */
const MOST_CELLS = 20_000;

/** Each trial gives every block's values for seeded givens, worked out by the reference on demand. */
export function trialsFor(design: Design, blocks: readonly Block[], target: Matrix | undefined): ValuesOf[] {
  const hasCorners = (block: CalculatedBlock): boolean => !!block.kind.crossings?.(block, block);
  const isSmooth =
    !CORNERED.includes(outputLayer(design.layers).activation) && !blocks.filter(isCalculated).some(hasCorners);
  const wanted = isSmooth && design.scoring !== "classes" && !hasDropout(design) ? TRIALS.smooth : TRIALS.cornered;
  const count = Math.min(wanted, Math.ceil(MOST_CELLS / sum(blocks.map(blockCellCount))));
  return Array.from({ length: count }, (_, trial) =>
    workedOut(design, blocks, (block) => {
      const { kind } = block;
      if (kind.role === "calculated") return undefined;
      if (kind.role === "count") return [[trial + 2]];
      const random = seededRandom(trial * blocks.length + blocks.indexOf(block));
      return kind.trial?.({ block, design }, random, kind.role === "target" ? target : undefined);
    }),
  );
}
