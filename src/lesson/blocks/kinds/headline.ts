// The figures that are repeated at the top of a sheet.
import { type Design, hasDataSheet, hasHeldOutCurve } from "../../design";
import { calculated, type CalculatedKind } from "../block";
import { STATUS_FORMAT } from "./records";

/** Each one's label, in order. A sheet shows those whose blocks it has. */
export function headlinesOf(design: Design): Record<string, string> {
  const loss = hasDataSheet(design) ? "Batch loss" : "Loss";
  return {
    loss: `${loss} before the update`,
    loss_new: `${loss} after the update`,
    iteration: "Iterations so far",
    ...(design.olderFormat
      ? { test_squared_error: "Held-out squared error" }
      : (hasDataSheet(design) || hasHeldOutCurve(design)) && {
          scores_status: "Scored at iteration",
          training_loss: "Training loss",
          test_loss: "Held-out loss",
        }),
    test_bigram_loss: "Held-out, by bigram count",
    accuracy: "Training rows right",
    test_accuracy: "Held-out rows right",
    test_baseline_accuracy: "Held-out, by majority class",
  };
}

const COPY: Omit<CalculatedKind<"figure">, "role"> = {
  caption: ({ block, design }) => headlinesOf(design)[block.operands.figure],
  equation: ({ figure }) => figure,
  formula:
    ({ figure }) =>
    () =>
      figure,
  expected: ({ figure }) => figure,
  substitute: (read) => read.cell("figure"),
};

export const headlineFigure = calculated(COPY);
export const headlineStatus = calculated({ ...COPY, format: STATUS_FORMAT });
