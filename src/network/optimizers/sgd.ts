// Plain gradient descent.
import type { Optimizer } from "./optimizer";

export const sgd: Optimizer = {
  label: "Gradient descent",
  phrase: "gradient descent",
  lead: "Each gradient is the slope of the loss along one weight. The weight moves against it, by the learning rate times it.",
  slots: [],
  torch: { name: "SGD" },
  direction: ({ gradient }) => gradient,
};
