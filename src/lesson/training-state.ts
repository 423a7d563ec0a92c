// The blocks that change from one iteration to the next, and their values where a network stands.
import { build, type Matrix } from "../core/matrix";
import { dropoutMask } from "../network/dropout";
import { parametersOf } from "../network/layers/kinds";
import type { AnyNetwork } from "../network/network";
import { DEFAULT_SEED } from "../network/spec";
import { graphOf } from "./blocks/iteration-blocks";
import { parameterBlocks, stateBlocks } from "./blocks/parameter-blocks";
import type { Design } from "./design";

/** The parameters and the optimizer's state, by the names of their blocks. */
export function carriedValues(
  design: Design,
  { layers, state }: Pick<AnyNetwork, "layers" | "state">,
): Map<string, Matrix> {
  const parameters = layers.map((layer) => Object.fromEntries(parametersOf(layer)));
  return new Map([
    ...parameterBlocks(design).map(({ name, layer, key }) => [name, parameters[layer][key]] as const),
    ...stateBlocks(design).map(({ name, layer, key, slot, rows, columns }) => {
      return [name, state?.slots[layer]?.[key]?.[slot] ?? build(rows.size, columns.size, () => 0)] as const;
    }),
  ]);
}

/** What the seed draws for each mask at an iteration, by the name of its block. */
export function drawnMasks(design: Design, iteration: number): Map<string, Matrix> {
  const { masks } = graphOf(design).forward;
  return new Map(
    masks.map((mask) => [mask.node.label.name, dropoutMask(design.seed ?? DEFAULT_SEED, iteration, mask)]),
  );
}
