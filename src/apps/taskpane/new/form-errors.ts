// The New tab's form is turned into a spec, whose errors name JSON fields. These are the form's names for them.
import { FieldError, preset } from "../../../actions/new-sheet";
import { UserError } from "../../../core/errors";
import type { NewValues } from "./new-form";

const LABELS: Partial<Record<string, string>> = {
  optimizer: "Update rule",
  batchSize: "Rows in a batch",
  weightDecay: "Weight decay",
  dropout: "Dropout",
  inputShape: "A row's shape",
};

function reworded({ field, problem, message }: FieldError, values: NewValues): string {
  const { start, hidden } = values;
  const name = field.replace(/^.*\./, "");
  const isFromForm = start !== "spec" || !!values[field as keyof NewValues];
  if (!isFromForm) return message;
  if (LABELS[name]) return `${LABELS[name]} ${problem}.`;
  if (start !== "own" && start !== "table") {
    // The form's other fields are already validated, so with an example, the error must come from the table's rows.
    const subject = field.startsWith("target") ? "A target" : `The ${preset(start).sheetName} example`;
    return `${subject} ${problem}. Choose another table, or start from "A table in this workbook".`;
  }
  if (field === "loss") return `Loss ${problem}. Change it under "Loss, biases and weights".`;
  if (field.startsWith("target")) return `A target ${problem}. Choose another Output or Loss.`;
  const layer = Number(/^layers\[(\d+)]/.exec(field)?.[1] ?? NaN);
  if (Number.isNaN(layer)) return `The network ${problem}.`;
  if (field.endsWith(".size")) return `Window ${layer + 1} ${problem}.`;
  return `${layer < hidden.length ? `Hidden layer ${layer + 1}` : "Output"} ${problem}.`;
}

/** Rewords an error with the form's labels, unless the user wrote the spec that it is about. */
export function inFormWords(error: unknown, values: NewValues): unknown {
  if (!(error instanceof UserError)) return error;
  const isField = error instanceof FieldError;
  const text = isField ? reworded(error, values) : error.message;
  const message =
    values.start === "spec"
      ? text
      : text.replace(
          /layers\[(\d+)](\.\w+)?/g,
          (_, layer: string, _field, at: number) => `${at === 0 ? "Layer" : "layer"} ${Number(layer) + 1}`,
        );
  return message === error.message
    ? error
    : new UserError(isField ? "invalid-option" : error.code, message, { cause: error });
}
