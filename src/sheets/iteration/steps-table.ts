// The first example's way through a recurrent layer, with a row for each step.
import { type Design, inputShapeOf } from "../../lesson/design";
import type { Exhibit } from "../../lesson/point";
import { indexes } from "../../network/graph/text";
import { type Panel, plainPanel } from "./panels";

/** A state is the answer only once the output layer has scaled and shifted it. */
export function answerTable(): Panel {
  const names = ["target", "output"];
  return plainPanel({
    name: "its_answer",
    title: "At the end",
    rows: names.length,
    columns: 1,
    rowLabel: (row) => names[row],
    pass: "forward",
    style: "pixels",
    numberFormat: "0.00",
    content: { formulas: names.map((name) => [`=INDEX(${name},1,1)`]) },
  });
}

export function stepsTable(columns: Extract<Exhibit, { kind: "steps" }>["columns"], design: Design): Panel {
  const [steps] = inputShapeOf(design);
  // The last state is the layer's output, and has its name.
  const blockAt = (stem: string, step: number): string =>
    stem === "state" && step === steps - 1 ? "hidden_activations" : `${stem}_t${step + 1}_h`;
  const formulas = indexes(steps).map((step) =>
    columns.map(({ stem, column = 0 }) => `=INDEX(${blockAt(stem, step)},1,${column + 1})`),
  );
  return plainPanel({
    name: "each_step",
    title: "This sequence, step by step",
    rows: steps,
    columns: columns.length,
    rowLabel: (step) => `step ${step + 1}`,
    columnLabel: (column) => columns[column].label,
    pass: "forward",
    style: "pixels",
    numberFormat: "0.00",
    shaded: true,
    content: { formulas },
  });
}
