// Gradient descent with momentum (Polyak's heavy ball).
import { add, multiply } from "../graph/operations/elementwise";
import type { Optimizer, Slot } from "./optimizer";

export const MOMENTUM = 0.9;

const VELOCITY: Slot = {
  name: "velocity",
  stem: "velocity",
  torch: "momentum_buffer",
  wording: (parameter) => ({
    caption: "Earlier gradients, fading",
    sentence: () =>
      `The velocity of one value of ${parameter}: its earlier gradients added up, with the older ones counting less.`,
    reason: "Momentum remembers the earlier gradients. It starts at 0, and each iteration carries it forward.",
  }),
};

export const momentum: Optimizer = {
  label: "Momentum",
  phrase: "momentum",
  lead: `Each weight has a velocity, which keeps ${MOMENTUM} of itself and gains the gradient: the slope of the loss along that weight. The weight then moves against its velocity.`,
  slots: [VELOCITY],
  torch: { name: "SGD", options: `momentum=${MOMENTUM}` },
  direction: ({ parameter, gradient, carry }) =>
    carry(VELOCITY, (velocity) => add(multiply(MOMENTUM, velocity), gradient), {
      kind: "velocity",
      caption: "With this gradient added",
      sentence: () =>
        `The new velocity of one value of ${parameter}. Gradients that agree build up in it, and those that alternate cancel.`,
      reason: `The velocity keeps ${MOMENTUM} of itself, as a rolling ball keeps its speed, and gains the new gradient.`,
    }),
};
