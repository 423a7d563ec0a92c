// The blocks of one forward pass. The lesson, its second pass, held-out rows and the gradient check all use them.
import { type ForwardGraph, forwardGraph } from "../../network/forward-graph";
import { ONE } from "../../network/graph/axis";
import { inOrder, type Labelled, type Node } from "../../network/graph/node";
import { divide, multiply } from "../../network/graph/operations/elementwise";
import { GIVEN, given, rowCount } from "../../network/graph/operations/leaves";
import type { Naming } from "../../network/graph/print";
import { type LossGraph, lossGraph } from "../../network/loss-graph";
import { type Design, inputShapeOf, rowsPerStep, stepNames } from "../design";
import { unitsOf } from "./axis-labels";
import { batchBlocks } from "./batch-blocks";
import type { Block, BlockPlacement, SheetSection } from "./block";
import { blockFrom } from "./from-node";

/** One run of some rows through the network: the lesson's, or a later one with other weights or other rows. */
export interface NetworkPass {
  section: SheetSection;
  /** One row for each example. */
  input: BlockPlacement;
  target: string;
  /** This pass's name for one of the lesson's calculated blocks. */
  result(name: string): string;
  /** The block that this pass takes in place of one of the lesson's weights or biases. */
  parameter(name: string): string;
  /** Whether the masks apply, as they do only to the rows that are being trained on. */
  drops: boolean;
}

/** All the training rows, through the present weights, with nothing dropped. */
export function plainPass(design: Design): NetworkPass {
  const same = (name: string): string => name;
  const input: BlockPlacement = {
    name: "input",
    section: "given",
    layer: design.layers.length - 1,
    rows: { of: "rows", size: design.rows },
    columns: unitsOf(design, -1),
  };
  return { section: "forward", input, target: "target", result: same, parameter: same, drops: false };
}

/** The pass that the iteration learns from. Its blocks have their plain names. */
export function lessonPass(design: Design): NetworkPass {
  const [, input, target] = batchBlocks(design);
  return { ...plainPass(design), ...(input && { input, target: target.name }), drops: true };
}

interface PassGraph {
  forward: ForwardGraph;
  loss: LossGraph;
}

/** What each of a graph's blocks is called in this pass. */
export function namingIn(design: Design, pass: NetworkPass, { forward, loss }: PassGraph): Naming {
  const parameters = new Set<Node>(forward.parameters.map(({ node }) => node));
  return (node) => {
    const { name, stem = name } = node.label;
    if (node === forward.input) return pass.input.name;
    if (node === loss.target) return pass.target;
    if (name === "ones") return stepNames(design).ones;
    if (parameters.has(node)) return pass.parameter(name);
    return node.operation === GIVEN ? name : pass.result(stem) + name.slice(stem.length);
  };
}

/** In the lesson's own pass, working goes among the supporting blocks. */
export function sectionOf({ label }: Labelled, section: SheetSection): SheetSection {
  return label.isWorking && (section === "forward" || section === "backward") ? "support" : section;
}

function passGraph(design: Design, pass: NetworkPass): PassGraph & { block(node: Labelled): Block } {
  const forward = forwardGraph(design.layers, inputShapeOf(design), pass.input.rows, pass.drops);
  const graph = { forward, loss: lossGraph(forward, design) };
  const nameOf = namingIn(design, pass, graph);
  return {
    ...graph,
    block: (node) => ({ ...blockFrom(node, nameOf, sectionOf(node, pass.section)), shaded: false, adjoint: undefined }),
  };
}

export function forwardBlocks(design: Design, pass: NetworkPass): Block[] {
  const { forward, block } = passGraph(design, pass);
  return forward.blocks.map(block);
}

/** A whole extra pass, as far as the node that `end` picks. */
function blocksUpTo(design: Design, pass: NetworkPass, end: (loss: LossGraph) => Labelled): Block[] {
  const { forward, loss, block } = passGraph(design, pass);
  const needed = new Set(inOrder([end(loss)]));
  return [...forward.blocks, ...loss.blocks.filter((node) => needed.has(node))].map(block);
}

export function blocksBeforeLoss(design: Design, pass: NetworkPass): Block[] {
  return blocksUpTo(design, pass, ({ dataLoss }) => dataLoss).slice(0, -1);
}

export function blocksToLoss(design: Design, pass: NetworkPass): Block[] {
  return blocksUpTo(design, pass, ({ loss }) => loss);
}

/** The loss of the outputs alone. A sum over held-out rows is scaled to as many rows as `loss` has, to be comparable. */
export function dataLossBlock(design: Design, pass: NetworkPass, placement: BlockPlacement): Block {
  const { forward, loss, block } = passGraph(design, pass);
  if (design.reduction === "mean" || pass.input.rows.of !== "heldOutRows")
    return { ...block(loss.dataLoss), ...placement };
  const step = given(
    { name: stepNames(design).input, layer: 0 },
    { rows: { of: "rows", size: rowsPerStep(design) }, columns: ONE },
  );
  const scaled = multiply(divide(loss.summed, rowCount(forward.input, "held-out rows")), rowCount(step));
  const { equation, ...label } = loss.dataLoss.label;
  return {
    ...block({ ...scaled, label: { ...label, equation: equation && `${equation} / held-out rows × n` } }),
    ...placement,
  };
}
