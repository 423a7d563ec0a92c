// A gated layer's weights have a run of rows for each gate, and its sums a run of columns.
import type { Axis } from "../graph/axis";
import type { FunctionName } from "../graph/functions";
import type { Labelled, Node } from "../graph/node";
import { apply } from "../graph/operations/elementwise";
import { columnsOf } from "../graph/operations/slice";
import type { LayerBuilder } from "./builder";
import type { Step } from "./unroll";

export interface Gate {
  /** Starts its blocks' names. */
  stem: string;
  /** Labels its rows of the weights. */
  word: string;
  activation: FunctionName;
  caption: string;
  reason: string;
}

/** "forget 2" is the second unit's forget gate. */
export function gateAxis(layer: LayerBuilder, gates: readonly Gate[], units: number): Axis {
  const label = (index: number): string => `${gates[Math.floor(index / units)].word} ${(index % units) + 1}`;
  const phrase = (index: number): string =>
    `unit ${(index % units) + 1}'s ${gates[Math.floor(index / units)].stem.replace("_", " ")}`;
  return { ...layer.units(gates.length * units), label, phrase };
}

/** The columns of `sums` that belong to gate number `index`, from 0. */
export function gateColumns(sums: Node, index: number, units: Axis): Node {
  return columnsOf(sums, index * units.size, units);
}

/** A gate's block. Its error and derivative are written out in its delta, which keeps each step's backward pass short. */
export function gateBlock(step: Step, { stem, activation, caption, reason }: Gate, sums: Node): Labelled {
  const name = step.name(stem);
  const delta = { name: `delta_${name}`, role: "delta", caption: "The blame for its sum" } as const;
  return step.block(stem, apply(activation, step.withError(sums, delta)), {
    kind: "gate",
    caption,
    reason,
    error: false,
  });
}
