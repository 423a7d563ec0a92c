// Shifts and scales each row to a mean of 0 and a variance of 1.
import type { Label, Labelled, Node, Place } from "./node";
import { add, apply, divide, multiply, subtract } from "./operations/elementwise";
import { rowTotals } from "./operations/reduce";

/** Keeps a row of equal values from being divided by 0. */
export const NORMALIZATION_EPSILON = 1e-5;

function rowMeans(x: Node): Node {
  return divide(rowTotals(x), x.columns.size);
}

/** The result is still to be labelled. Its working is named after `place`. */
export function standardize(x: Node, place: Place): Node {
  const block = (stem: string, node: Node, label: Partial<Label>): Labelled => {
    return { ...node, label: { ...place, name: `${stem}_${place.suffix}`, ...label } };
  };
  const mean = block("mean", rowMeans(x), {
    caption: "Each row's mean",
    sentence: ({ example }) => `The mean of the values in ${example}.`,
    reason: "Normalization treats each row by itself, and starts by finding its mean.",
  });
  const centred = block("centred", subtract(x, mean), {
    caption: "Less the mean",
    sentence: ({ example }) => `How far this value is above the mean of ${example}.`,
    reason: "With the mean taken off, each row adds up to 0.",
    isWorking: true,
  });
  const variance = rowMeans(apply("square", centred));
  const deviation = block("deviation", apply("sqrt", add(variance, NORMALIZATION_EPSILON)), {
    caption: "Each row's standard deviation",
    sentence: ({ example }) => `How far the values in ${example} spread round their mean.`,
    reason: "Next comes each row's spread. The small constant keeps a row of equal values from being divided by 0.",
  });

  // Every value in a row moves its mean and its deviation, so the error loses its part along each of the two.
  const gradient = (error: Node, normalized: Node): Node => {
    const backward = { kind: "error", adjoint: { of: normalized, role: "error" } } as const;
    const shift = block("mean_error", rowMeans(error), {
      ...backward,
      caption: "The part that only shifts the row",
      sentence: ({ example }) => `The mean of the errors in ${example}: the part that would move all its values alike.`,
      reason:
        "Raising a whole row changes nothing, as its mean is taken off. So that part of the error will be dropped.",
    });
    const stretch = block("stretch_error", rowMeans(multiply(error, normalized)), {
      ...backward,
      caption: "The part that only stretches the row",
      sentence: ({ example }) =>
        `The mean of each error times its normalized value, in ${example}: the part that would only change their spread.`,
      reason: "Stretching a whole row changes nothing either, as it is divided by its spread.",
    });
    return divide(subtract(subtract(error, shift), multiply(normalized, stretch)), deviation);
  };
  return { ...divide(centred, deviation), customGradient: { operand: x, gradient } };
}
