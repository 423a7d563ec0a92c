// Adam (Kingma and Ba): each step comes from bias-corrected running means of the gradient and of its square.
import type { Labelled, Node } from "../graph/node";
import { add, apply, divide, multiply, power, subtract } from "../graph/operations/elementwise";
import type { Optimizer, Slot } from "./optimizer";

export const ADAM = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 } as const;

/** 1 − β, without the noise of binary rounding. */
export function complement(beta: number): number {
  return Number((1 - beta).toPrecision(12));
}

const FIRST: Slot = {
  name: "firstMoment",
  stem: "moment1",
  torch: "exp_avg",
  wording: (parameter) => ({
    caption: "Running mean of the gradient",
    sentence: () => `Adam's first moment for one value of ${parameter}: a running mean of its gradient.`,
    reason: "Adam remembers which way the gradient has lately pointed. That starts at 0, and is carried forward.",
  }),
};

const SECOND: Slot = {
  name: "secondMoment",
  stem: "moment2",
  torch: "exp_avg_sq",
  isSquared: true,
  wording: (parameter) => ({
    caption: "Running mean of its square",
    sentence: () => `Adam's second moment for one value of ${parameter}: a running mean of its squared gradient.`,
    reason: "Adam also remembers how large the gradient has been, whatever its sign.",
  }),
};

function runningMean(beta: number, value: Node): (old: Node) => Node {
  return (old) => add(multiply(beta, old), multiply(complement(beta), value));
}

export const adam: Optimizer = {
  label: "Adam",
  phrase: "Adam",
  lead: "Adam keeps running means of each weight's gradient and of its square. The first over the root of the second gives a direction of about ±1, so every weight moves by about the learning rate.",
  slots: [FIRST, SECOND],
  usualRate: 0.01,
  torch: { name: "Adam", countsSteps: true },
  direction({ parameter, gradient, iteration, block, carry }) {
    const first = carry(FIRST, runningMean(ADAM.beta1, gradient), {
      kind: "firstMoment",
      caption: "With this gradient mixed in",
      sentence: () => `The running mean of the gradient for one value of ${parameter}, brought up to date.`,
      reason: "The running mean moves a little towards the new gradient, which smooths out its noise.",
    });
    const second = carry(SECOND, runningMean(ADAM.beta2, apply("square", gradient)), {
      kind: "secondMoment",
      caption: "With its square mixed in",
      sentence: () => `The running mean of the squared gradient for one value of ${parameter}, brought up to date.`,
      reason: "The same for the gradient's square, but with a longer memory. It measures the gradient's usual size.",
    });
    const corrected = (stem: string, moment: Labelled, beta: number): Node =>
      block(stem, divide(moment, subtract(1, power(beta, add(iteration, 1)))), {
        kind: "correction",
        caption: "Corrected for its start at 0",
        sentence: () =>
          "A running mean that starts at 0 is too small at first. This scales it up, by less and less as training goes on.",
        reason: `${moment.label.name} started at 0, so it is divided by the share that the real gradients have in it so far.`,
      });
    const [mean, square] = [corrected("corrected1", first, ADAM.beta1), corrected("corrected2", second, ADAM.beta2)];
    return block("direction", divide(mean, add(apply("sqrt", square), ADAM.epsilon)), {
      kind: "direction",
      caption: "The gradient over its usual size",
      sentence: () =>
        `Which way one value of ${parameter} goes uphill. It is near ±1 while the gradient is steady, however small that is.`,
      reason:
        "Dividing by the gradient's usual size gives every weight a step of about the same length. The small constant prevents division by 0.",
    });
  },
};
