// Between the optimizer's state as the reference and the sheet hold it, and as kernels/optimizers.ts does.
import { map } from "../core/matrix";
import type { AnyLayer } from "../network/layers/kinds";
import type { AnyNetwork, TrainingState } from "../network/network";
import { OPTIMIZERS } from "../network/optimizers";
import { ADAM } from "../network/optimizers/adam";
import type { Address } from "./kernel-pool";
import type { MemoryLayout } from "./layout";

/** The kernels sum the negative gradient, and leave out Adam's factors of 1 − β. */
const SCALES: Record<string, number> = {
  velocity: -1,
  firstMoment: -(1 - ADAM.beta1),
  secondMoment: 1 - ADAM.beta2,
};

/** Under this is only what the kernels add to keep clear of subnormal numbers. */
const NEGLIGIBLE = 1e-290;

export function slotsOf({ optimizer = "sgd" }: AnyNetwork): readonly string[] {
  return OPTIMIZERS[optimizer].slots.map(({ name }) => name);
}

function trainedParameters({ trainBias }: AnyNetwork, { places }: MemoryLayout<AnyLayer>, layer: number): string[] {
  return (Object.keys(places.byLayer[layer]) as string[]).filter((name) => trainBias || name !== "bias");
}

export function writeState(network: AnyNetwork, layout: MemoryLayout<AnyLayer>): void {
  network.layers.forEach((_, layer) => {
    for (const name of trainedParameters(network, layout, layer)) {
      slotsOf(network).forEach((slot, i) => {
        const values = network.state?.slots[layer]?.[name]?.[slot];
        const scaled = values && map(values, (value) => value / SCALES[slot]);
        if (scaled) layout.places.write(layout.parameters + (1 + i) * layout.bytes, layer, name, scaled);
      });
    }
  });
}

/** From a copy of the parameters and the slots that follow them. */
export function readSlots(network: AnyNetwork, layout: MemoryLayout<AnyLayer>, copy: Address): TrainingState["slots"] {
  return network.layers.map((_, layer) =>
    Object.fromEntries(
      trainedParameters(network, layout, layer).map((name) => {
        const slots = slotsOf(network).map((slot, i) => {
          const values = layout.places.read(copy + (1 + i) * layout.bytes, layer, name);
          return [slot, map(values, (value) => (Math.abs(value) < NEGLIGIBLE ? 0 : value * SCALES[slot]))];
        });
        return [name, Object.fromEntries(slots)];
      }),
    ),
  );
}
