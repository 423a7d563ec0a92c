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

const LAYER_LABELS: Partial<Record<string, string>> = {
  size: "Window",
  padding: "Padding",
  stride: "Stride",
  heads: "Heads",
  layers: "The layers in residual",
};

/** "layers[1].layers[0].size" is in layer "2.1". The form does not count an embedding. */
function layerNumber(field: string, { start, rowKind }: NewValues): string {
  const skipped = Number(rowKind === "tokens" && (start === "own" || start === "table"));
  return [...field.matchAll(/layers\[(\d+)]/g)]
    .map(([, index], depth) => Number(index) + 1 - (depth === 0 ? skipped : 0))
    .join(".");
}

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
  const layer = layerNumber(field, values);
  if (!layer) return `The network ${problem}.`;
  const label = LAYER_LABELS[name];
  if (label) return `${label} ${layer} ${problem}.`;
  return `${parseInt(layer) > hidden.length ? "Output" : layer === "0" ? "The embedding" : `Hidden layer ${layer}`} ${problem}.`;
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
          /layers\[\d+](?:\.\w+(?:\[\d+])?)*/g,
          (field, at: number) => `${at === 0 ? "Layer" : "layer"} ${layerNumber(field, values)}`,
        );
  return message === error.message
    ? error
    : new UserError(isField ? "invalid-option" : error.code, message, { cause: error });
}
