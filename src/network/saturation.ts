import type { ActivationName } from "./activations";

/** The weighted sum beyond which a unit counts as saturated: its derivative is down to about a tenth of its steepest. */
export const SATURATION: Partial<Record<ActivationName, number>> = { sigmoid: 3.5, tanh: 1.8, softmax: 3.5 };

/** The activations that follow one rule above 0 and another below. */
export const CORNERED: readonly ActivationName[] = ["relu", "leaky-relu", "step"];
