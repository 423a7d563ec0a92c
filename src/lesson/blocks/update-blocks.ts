// The blocks that update each weight and bias, from the last layer to the first.
import type { ByParameter } from "../../network/layers/layer-kind";
import type { SlotName } from "../../network/optimizers/optimizer";
import { type Design, stepNames } from "../design";
import { parameterBlocks } from "../layers";
import type { GradientSource, ParameterBlock } from "../layers/sheet-layer";
import { updateRuleOf } from "../rules";
import { stateName } from "../rules/update-rule";
import { type Block, type BlockPlacement, constant, inOwnBand, ONE } from "./block";
import { newBias, newWeights } from "./kinds/delta-rule";
import { frozenBias } from "./kinds/frozen-bias";
import { gradientBlock } from "./kinds/gradient";
import { onesBlock } from "./kinds/ones";
import { decayedGradient } from "./kinds/weight-decay";
import { layerNames, newName } from "./names";

/** For a block that has the parameter's shape, and belongs to it. */
export function placedLike(parameter: Block, name: string, section: BlockPlacement["section"]): BlockPlacement {
  const { layer, rows, columns } = parameter;
  return { name, section, layer, rows, columns, parameter: parameter.name };
}

/** A layer's own column of ones, where its delta has several rows for each example. Other layers share `ones`. */
function ownOnes(design: Design, { rows, layer }: Block, forward: readonly Block[]): Block | undefined {
  const source = forward.find((block) => block.layer === layer && block.rows.size === rows.size);
  if (rows.of !== "positions" || !source) return undefined;
  const name = `ones_${layerNames(design, layer).suffix}`;
  return onesBlock({ name, section: "support", layer, rows, columns: ONE }, { input: source.name });
}

export interface StateBlock extends ParameterBlock {
  slot: SlotName;
}

function isTrained({ key }: ParameterBlock, design: Design): boolean {
  return key !== "bias" || design.trainBias;
}

/** What the update rule remembers of each trained parameter. */
export function stateBlocks(design: Design): StateBlock[] {
  return parameterBlocks(design)
    .filter((parameter) => isTrained(parameter, design))
    .flatMap((parameter) =>
      updateRuleOf(design).state.map((state) => {
        const make = constant({ ...state.kind, role: "state", chainedCaption: "From the previous sheet" });
        const block = make(placedLike(parameter, stateName(state, parameter.name), "given"));
        return { ...block, key: parameter.key, slot: state.slot };
      }),
    );
}

/** Whether each update is the walkthrough's single formula, with no block for the gradient. */
export function usesDeltaRule({ optimizer, weightDecay }: Design): boolean {
  return !optimizer && !weightDecay;
}

export function gradientName(parameter: string): string {
  return `gradient_${parameter}`;
}

export function updateBlocks(
  design: Design,
  forward: readonly Block[],
  sources: readonly ByParameter<GradientSource>[],
): Block[] {
  const update = (parameter: ParameterBlock): Block[] => {
    const old = parameter.name;
    const at = (name: string): BlockPlacement => placedLike(parameter, name, "update");
    if (!isTrained(parameter, design)) return [frozenBias(at(newName(old)), { bias: old })];
    const source = sources[parameter.layer][parameter.key];
    if (!source) throw new Error(`No gradient reaches ${old}.`);
    const delta = source.delta.name;
    const ones = source.input ? [] : [ownOnes(design, source.delta, forward) ?? []].flat();
    const input = source.input ?? ones.at(0)?.name ?? stepNames(design).ones;
    if (usesDeltaRule(design)) {
      const operands = { old, rate: "learning_rate", delta };
      if (source.input) return [newWeights(at(newName(old)), { ...operands, input })];
      return [...ones, newBias(at(newName(old)), { ...operands, ones: input })];
    }
    const gradient = gradientName(old);
    const gradients =
      design.weightDecay && parameter.key !== "bias"
        ? [
            gradientBlock(
              { ...at(`data_${gradient}`), caption: `The slope of data_loss along ${old}` },
              { delta, input },
            ),
            decayedGradient(at(gradient), { gradient: `data_${gradient}`, decay: "weight_decay", weights: old }),
          ]
        : [gradientBlock(at(gradient), { delta, input })];
    return [...ones, ...inOwnBand(gradients), ...updateRuleOf(design).blocks({ old, gradient, at })];
  };
  return parameterBlocks(design)
    .sort((a, b) => b.layer - a.layer)
    .flatMap(update);
}
