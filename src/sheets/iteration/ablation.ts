// The same weights and rows through the network without its shortcuts, or without its normalization, for comparison.
import type { ChartPlan } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import { type Block, isCalculated, isCarried, operandsOf } from "../../lesson/blocks/block";
import { blocksOf } from "../../lesson/blocks/blocks";
import { formulaContent } from "../../lesson/blocks/formulas";
import type { Design } from "../../lesson/design";
import { blockPanel } from "./block-panel";
import type { Canvas } from "./canvas";
import { type Panel, plainPanel } from "./panels";

const DELTA_SIZES = "delta_sizes";

export interface Comparison {
  table: Panel;
  working: Panel[];
}

const plainName = (name: string): string => `plain_${name}`;

/**
 * The blocks of `plain` that lead to those wanted, reading the sheet's own weights. `keeps` says which of the sheet's
 * layers still have theirs.
 */
function workingOf(design: Design, plain: Design, wanted: string[], keeps: (layer: number) => boolean): Panel[] {
  const isOfLayer = (block: Block): boolean => isCarried(block) || block.kind.role === "mask";
  const own = blocksOf(design).filter((block) => isOfLayer(block) && keeps(block.layer));
  const blocks = blocksOf(plain);
  const names = new Map([
    ...blocks.filter(isOfLayer).map(({ name }, i) => [name, own[i].name] as const),
    ...blocks.filter(isCalculated).map(({ name }) => [name, plainName(name)] as const),
  ]);
  const needed = new Set(wanted);
  for (const block of blocks.toReversed())
    if (needed.has(block.name)) for (const name of operandsOf(block)) needed.add(name);
  return blocks
    .filter(isCalculated)
    .filter(({ name }) => needed.has(name))
    .map((block) => {
      const operands = Object.entries(block.operands).map(([part, name]) => [part, names.get(name) ?? name] as const);
      const renamed = { ...block, name: plainName(block.name), operands: Object.fromEntries(operands) };
      return blockPanel({ ...renamed, section: "support" }, plain, {}, formulaContent(renamed, plain));
    });
}

/** The delta of each hidden layer, from the first. */
function hiddenDeltas(design: Design): string[] {
  return blocksOf(design)
    .map(({ name }) => name)
    .filter((name) => /^delta_hidden_activations(_\d+)*$/.test(name))
    .reverse();
}

export function withoutShortcuts(design: Design): Comparison {
  const layers = design.layers.flatMap(({ layers: inner, ...layer }) =>
    inner ? inner.with(-1, { ...inner[inner.length - 1], dropout: layer.dropout }) : layer,
  );
  const plain = { ...design, layers };
  const [kept, faded] = [design, plain].map(hiddenDeltas);
  return {
    table: plainPanel({
      name: DELTA_SIZES,
      title: "The size of each layer's delta",
      equations: ["The root of its sum of squares"],
      rows: kept.length,
      columns: 2,
      rowLabel: (row) => `layer ${row + 1}`,
      columnLabel: (column) => ["with", "without"][column],
      pass: "backward",
      style: "backwardCells",
      numberFormat: ".00000",
      cellWidth: 49,
      content: { formulas: kept.map((name, i) => [name, plainName(faded[i])].map((one) => `=SQRT(SUMSQ(${one}))`)) },
    }),
    working: workingOf(design, plain, faded, () => true),
  };
}

export function shortcutsChart(canvas: Canvas): Omit<ChartPlan, "area"> {
  const [x, kept, faded] = [-1, 0, 1].map((column) => canvas.columnOf(DELTA_SIZES, column));
  const series = [
    { name: "With shortcuts", x, y: kept, color: PALETTE.orange },
    { name: "Without", x, y: faded, color: PALETTE.blue },
  ];
  return { kind: "column", title: "The error travels from right to left", xTitle: "", yTitle: "Delta's size", series };
}

export function withoutNormalization(design: Design): Comparison {
  const keeps = (layer: number): boolean => design.layers[layer].kind !== "normalization";
  const plain = { ...design, layers: design.layers.filter((_, layer) => keeps(layer)) };
  const losses = ["loss", "loss_new"];
  return {
    table: plainPanel({
      name: "losses_compared",
      title: "The loss, around this step",
      rows: 2,
      columns: 2,
      rowLabel: (row) => ["normalized", "without"][row],
      columnLabel: (column) => ["before", "after"][column],
      pass: "update",
      style: "pixels",
      numberFormat: "[<100]0.000;[<1000000]#,##0;0E+00",
      cellWidth: 56,
      content: { formulas: [losses, losses.map(plainName)].map((names) => names.map((name) => `=${name}`)) },
    }),
    working: workingOf(design, plain, losses, keeps),
  };
}
