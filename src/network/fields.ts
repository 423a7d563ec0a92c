// The kinds of value that a spec's fields hold, and the error for a faulty one.
import * as v from "valibot";
import { UserError } from "../core/errors";
import { ACTIVATION_NAMES } from "./activations";

/** A fault in one field of a spec. The field and the problem are kept apart, so that a form can use its own name for it. */
export class FieldError extends UserError {
  constructor(
    readonly field: string,
    readonly problem: string,
  ) {
    super("invalid-spec", `${field} ${problem}.`, { field });
  }
}

export function fieldError(field: string, problem: string): FieldError {
  return new FieldError(field, problem);
}

export function oneOf<const Names extends readonly string[]>(names: Names): v.GenericSchema<Names[number]> {
  return v.picklist(names, (issue) => `must be one of ${names.join(", ")}, not ${issue.received}`);
}

export function wholeNumberField(least: number, most: number): v.GenericSchema<number> {
  const message = `must be a whole number from ${least} to ${most}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
}

/** The message for a missing or unknown field of `owner`. */
export function fieldProblem(owner: string): (issue: v.StrictObjectIssue) => string {
  return (issue) => {
    if (issue.expected === "never") return `is not a field of ${owner}`;
    return issue.received === "undefined" ? "is missing" : "must be an object";
  };
}

const number = v.pipe(
  v.number((issue) => `must be a number, not ${issue.received}`),
  v.finite("must be a finite number"),
);
const numbers = v.pipe(v.array(number, "must be a list of numbers"), v.nonEmpty("is empty"));
const count = wholeNumberField(1, 1_000_000);
const SHARE = "must be at least 0 and below 1";
const SIZE = "must be [height, width]";

export const FIELDS = {
  count,
  numbers,
  nonNegative: v.pipe(number, v.minValue(0, "must not be negative")),
  flag: v.boolean("must be true or false"),
  matrix: v.pipe(v.array(numbers, "must be a list of rows"), v.nonEmpty("has no rows")),
  activation: oneOf(ACTIVATION_NAMES),
  bias: v.union([v.boolean(), numbers], "must be a list of numbers, or false for no bias"),
  dropout: v.pipe(number, v.minValue(0, SHARE), v.ltValue(1, SHARE)),
  size: v.pipe(v.array(count, SIZE), v.length(2, SIZE)),
};
