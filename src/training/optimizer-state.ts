// Between an optimizer's state as the reference and the sheet hold it, and the vectors that follow the parameters.
import { map } from "../core/matrix";
import type { Update } from "../network/iteration-graph";
import type { TrainingState } from "../network/network";
import { ADAM } from "../network/optimizers/adam";
import type { Address } from "./kernel-pool";
import type { ParameterVectors } from "./parameters";

/** By slot: what a stored number is multiplied by to give the true one. By default, 1. */
export type Scales = Partial<Record<string, number>>;

/** kernels/optimizers.ts sums the negative gradient, and leaves out Adam's factors of 1 − β. */
export const FUSED_SCALES: Scales = { velocity: -1, firstMoment: -(1 - ADAM.beta1), secondMoment: 1 - ADAM.beta2 };

/** Under this is only what the kernels add to keep clear of subnormal numbers. */
const NEGLIGIBLE = 1e-290;

export function writeSlots(
  vectors: ParameterVectors,
  updates: readonly Update[],
  scales: Scales,
  slots: TrainingState["slots"],
): void {
  for (const { parameter, state } of updates) {
    state.forEach(({ slot: { name } }, i) => {
      const values = slots[parameter.node.label.layer]?.[parameter.key]?.[name];
      const stored = values && map(values, (value) => value / (scales[name] ?? 1));
      if (stored) vectors.write(vectors.slot(i), parameter.node, stored);
    });
  }
}

/** From a copy of the parameters and the slots that follow them. */
export function readSlots(
  vectors: ParameterVectors,
  updates: readonly Update[],
  scales: Scales,
  layers: number,
  copy: Address,
): TrainingState["slots"] {
  const slots: TrainingState["slots"] = Array.from({ length: layers }, () => ({}));
  for (const { parameter, gradient, state } of updates) {
    const values = state.map(({ slot: { name } }, i) => {
      const stored = vectors.read(vectors.slot(i, copy), parameter.node);
      return [name, map(stored, (value) => (Math.abs(value) < NEGLIGIBLE ? 0 : value * (scales[name] ?? 1)))];
    });
    if (gradient) slots[parameter.node.label.layer][parameter.key] = Object.fromEntries(values);
  }
  return slots;
}
