// A network spec, as users write it in JSON, and its checks.
import * as v from "valibot";
import { messageOf, UserError } from "../core/errors";
import { MAX_SEED } from "../core/random";
import { FieldError, fieldError, fieldProblem, FIELDS, oneOf, wholeNumberField } from "./fields";
import { INITIALISATIONS } from "./initialise";
import { layerSchema, type LayerSpec } from "./layers/kinds";
import { LOSS_NAMES, REDUCTIONS } from "./network";
import { OPTIMIZER_NAMES } from "./optimizers";

export const MAX_HIDDEN_LAYERS = 8;
export const DEFAULT_LEARNING_RATE = 0.1;
export const DEFAULT_SEED = 1;

export const LONGEST_TITLE = 120;
export const LONGEST_LABEL = 40;

export { FieldError, fieldError };

const SHAPE = "must be [height, width], [height, width, channels] or [steps, features]";

function lineOfText(longest: number): v.GenericSchema<string> {
  const message = `must be one line of text, of 1 to ${longest} characters`;
  return v.pipe(v.string(message), v.trim(), v.regex(/^\P{Cc}+$/u, message), v.maxLength(longest, message));
}

const specSchema = v.strictObject(
  {
    input: v.optional(FIELDS.matrix),
    inputShape: v.optional(v.pipe(v.array(FIELDS.count, SHAPE), v.minLength(2, SHAPE), v.maxLength(3, SHAPE))),
    target: v.optional(FIELDS.matrix),
    layers: v.pipe(
      v.array(layerSchema, "must be a list of layers"),
      v.nonEmpty("needs at least an output layer"),
      v.maxLength(MAX_HIDDEN_LAYERS + 1, `can have at most ${MAX_HIDDEN_LAYERS} hidden layers and an output layer`),
    ),
    loss: v.optional(oneOf(LOSS_NAMES)),
    reduction: v.optional(oneOf(REDUCTIONS)),
    learningRate: v.optional(FIELDS.nonNegative),
    optimizer: v.optional(oneOf(OPTIMIZER_NAMES)),
    weightDecay: v.optional(FIELDS.nonNegative),
    batchSize: v.optional(FIELDS.count),
    trainBias: v.optional(FIELDS.flag),
    seed: v.optional(wholeNumberField(0, MAX_SEED)),
    initialisation: v.optional(oneOf(INITIALISATIONS)),
    title: v.optional(lineOfText(LONGEST_TITLE)),
    labels: v.optional(v.record(v.string(), lineOfText(LONGEST_LABEL), "must map blocks' names to their labels")),
  },
  fieldProblem("a spec"),
);

/** `input` and `target` may be left out when a table supplies the rows. */
export type Spec = v.InferOutput<typeof specSchema>;
export type { LayerSpec };

export function parseSpec(candidate: unknown): Spec {
  const result = v.safeParse(specSchema, candidate, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  throw fieldError(path.join("").replace(/^\./, "") || "The spec", issue.message);
}

export function parseSpecText(text: string): Spec {
  let candidate: unknown;
  try {
    candidate = JSON.parse(text);
  } catch (error) {
    throw new UserError("invalid-spec", `The spec is not valid JSON: ${messageOf(error)}`);
  }
  return parseSpec(candidate);
}
