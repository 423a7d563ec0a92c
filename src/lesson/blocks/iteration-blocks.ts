// The lesson's own iteration: a block for each labelled node of its graph.
import type { Labelled } from "../../network/graph/node";
import { type IterationGraph, iterationGraph } from "../../network/iteration-graph";
import { type Design, inputShapeOf } from "../design";
import type { Block, SheetSection } from "./block";
import { lessonPass, namingIn, sectionOf } from "./forward-blocks";
import { blockFrom, placementOf } from "./from-node";
import { dropoutMaskBlock } from "./kinds/mask";
import { onesBlock } from "./kinds/ones";

const graphs = new WeakMap<Design, IterationGraph>();

/** Cached, which is safe as a design never changes once it is made. */
export function graphOf(design: Design): IterationGraph {
  const graph = graphs.get(design) ?? iterationGraph(design, inputShapeOf(design), lessonPass(design).input.rows);
  graphs.set(design, graph);
  return graph;
}

export function maskBlocks(design: Design): Block[] {
  return graphOf(design).forward.masks.map(({ node, share }) =>
    dropoutMaskBlock(share)(placementOf(node, ({ label }) => label.name, "given")),
  );
}

/** Forward, the loss, backward and the update. The column of ones that all layers share is not among them. */
export function iterationBlocks(design: Design): Block[] {
  const graph = graphOf(design);
  const nameOf = namingIn(design, lessonPass(design), graph);
  const inSection =
    (section: SheetSection) =>
    (node: Labelled): Block[] => {
      if (node.label.kind !== "ones") return [blockFrom(node, nameOf, sectionOf(node, section))];
      if (node.label.name === "ones") return [];
      // Its formula takes its height from another block, so that it follows when a row is added.
      const like = graph.forward.blocks.find(({ rows }) => rows.size === node.rows.size)!;
      return [onesBlock(placementOf(node, nameOf, "support"), { input: nameOf(like) })];
    };
  const firstBack = graph.loss.blocks.indexOf(graph.loss.error);
  return [
    ...[...graph.forward.blocks, ...graph.loss.blocks.slice(0, firstBack)].flatMap(inSection("forward")),
    ...[...graph.loss.blocks.slice(firstBack), ...graph.backward.blocks].flatMap(inSection("backward")),
    ...graph.updateBlocks.flatMap(inSection("update")),
  ];
}
