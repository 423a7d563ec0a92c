// Every block of an iteration sheet, in the order in which they can be calculated.
import { ONE } from "../../network/graph/axis";
import { newName } from "../../network/layers/names";
import { type Design, hasDataSheet, hasHeldOutCurve, isStateful } from "../design";
import { blocksShown } from "../exercise/forward-only";
import { targetAxis, unitsOf } from "./axis-labels";
import { batchBlocks } from "./batch-blocks";
import { type Block, type BlockPlacement, operandsOf, type SheetSection } from "./block";
import { blocksToLoss, lessonPass, plainPass } from "./forward-blocks";
import { iterationBlocks, maskBlocks } from "./iteration-blocks";
import { batchMarks } from "./kinds/batch";
import { dataRowCount, inputData, targetData } from "./kinds/data";
import { headlineFigure, headlinesOf, headlineStatus } from "./kinds/headline";
import { onesBlock } from "./kinds/ones";
import { decayStrength, learningRate } from "./kinds/parameters";
import { iterationCount, lossHistory, startingValues } from "./kinds/records";
import { startName } from "./names";
import { parameterBlocks, placedLike, stateBlocks } from "./parameter-blocks";
import { scoreBlocks } from "./score-blocks";

export const HISTORY_POINTS = 200;

/** The iteration count. It is among the givens only when the iteration's formulas depend on it. */
function countBlock(section: SheetSection): Block {
  return iterationCount({ name: "iteration", section, layer: 0, rows: ONE, columns: ONE });
}

function exampleBlocks(design: Design): Block[] {
  const layer = design.layers.length - 1;
  if (hasDataSheet(design)) {
    const count = dataRowCount({ name: "data_rows", section: "support", layer, rows: ONE, columns: ONE });
    return [count, countBlock("given"), ...batchBlocks(design)];
  }
  const perRow = { section: "given", layer, rows: plainPass(design).input.rows } as const;
  return [
    inputData({ ...perRow, name: "input", columns: unitsOf(design, -1) }),
    targetData({ ...perRow, name: "target", columns: targetAxis(design) }),
    ...(design.batchSize
      ? [batchMarks({ ...perRow, name: "in_batch", columns: ONE }, { iteration: "iteration" })]
      : []),
  ];
}

function givenBlocks(design: Design): Block[] {
  const layer = design.layers.length - 1;
  const single = { section: "given", layer, rows: ONE, columns: ONE } as const;
  return [
    ...exampleBlocks(design),
    learningRate({ ...single, name: "learning_rate" }),
    ...(design.weightDecay ? [decayStrength({ ...single, name: "weight_decay" })] : []),
    ...(isStateful(design) && !hasDataSheet(design) ? [countBlock("given")] : []),
    ...parameterBlocks(design),
    ...stateBlocks(design),
    ...maskBlocks(design),
  ];
}

function recordBlocks(design: Design): Block[] {
  const curve = {
    section: "record",
    layer: 0,
    rows: { of: "points", size: HISTORY_POINTS },
    columns: { of: "history", size: 2 },
  } as const;
  const heldOut = lossHistory({ ...curve, name: "test_loss_history", caption: "The held-out loss, likewise" });
  return [
    ...parameterBlocks(design).map((block) => startingValues(placedLike(block, startName(block.name), "support"))),
    ...(isStateful(design) ? [] : [countBlock("support")]),
    lossHistory({ ...curve, name: "loss_history" }),
    ...(hasHeldOutCurve(design) ? [heldOut] : []),
  ];
}

function headlineBlocks(design: Design, blocks: readonly Block[]): Block[] {
  return Object.keys(headlinesOf(design))
    .flatMap((name) => blocks.filter((block) => block.name === name))
    .map(({ name, layer }) =>
      (name === "scores_status" ? headlineStatus : headlineFigure)(
        { name: `headline_${name}`, section: "headline", layer, rows: ONE, columns: ONE },
        { figure: name },
      ),
    );
}

function listBlocks(design: Design): Block[] {
  const lesson = lessonPass(design);
  const givens = givenBlocks(design);
  const steps = iterationBlocks(design);
  // An exercise has no second forward pass, as its formulas would give away the first one's.
  if (!design.exercise) {
    const second = blocksToLoss(design, { ...lesson, section: "support", result: newName, parameter: newName });
    steps.push(
      ...second.map((block): Block => (block.name === "loss_new" ? { ...block, section: "update" } : block)),
      ...scoreBlocks(design),
      ...recordBlocks(design),
    );
    steps.push(...headlineBlocks(design, [...givens, ...steps]));
  }
  const onesFor = (name: string, { name: input, rows }: BlockPlacement): Block[] =>
    steps.some((block) => operandsOf(block).includes(name))
      ? [onesBlock({ name, section: "support", layer: 0, rows, columns: ONE }, { input })]
      : [];
  if (hasDataSheet(design)) return [...givens, ...onesFor("ones", lesson.input), ...steps];
  return [
    ...givens,
    ...onesFor("ones", plainPass(design).input),
    ...batchBlocks(design),
    ...onesFor("batch_ones", lesson.input),
    ...steps,
  ];
}

const lists = new WeakMap<Design, readonly Block[]>();

/** Cached, which is safe as a design never changes once it is made. */
export function blocksOf(design: Design): readonly Block[] {
  const blocks = lists.get(design) ?? blocksShown(design, listBlocks(design));
  lists.set(design, blocks);
  return blocks;
}
