// How a What if sheet names and shows its inputs and its target.
import { format } from "numfmt";
import { counted } from "../../core/wording";
import type { ColumnConventions } from "../../data/parse/column-conventions";
import { DATE_FORMATS, dateStyleOf } from "../../data/parse/date-serial";
import type { Input, NumberInput } from "../../data/prepare/preparation";
import { choicesOf, isWhole } from "../../model/what-if/sweep";
import { PERCENTAGE } from "../model/report-formats";

export function nameWithUnit({ name, conventions }: { name: string; conventions?: ColumnConventions }): string {
  const unit = conventions?.unit;
  return unit && !name.includes(`(${unit})`) ? `${name} (${unit})` : name;
}

/** Undefined is General. */
export function valueFormat(input: Input): string | undefined {
  if (input.role === "category") return undefined;
  // So that a typed 1 or 0 reads as what it means.
  if (input.conventions?.boolean) return '"TRUE";"TRUE";"FALSE"';
  if (input.role === "number") return input.conventions?.percent && PERCENTAGE;
  const style = dateStyleOf([input.min, input.max]);
  return DATE_FORMATS[style === "date" && !isWhole(input) ? "date and time" : style];
}

function shownEnd(input: NumberInput, value: number): string {
  const pattern = valueFormat(input)?.replace(":ss", "");
  return pattern
    ? format(pattern, value, { throws: false })
    : value.toLocaleString("en", { maximumSignificantDigits: 7, useGrouping: Math.abs(value) >= 10_000 });
}

/** What the input was in training. */
export function trainingNote(input: Input): string {
  if (input.role === "category") {
    if (input.isText) return `any text; it heeds ${counted(input.labels.length, "word")}`;
    if (input.rareLabels) return `${input.labels.length} labels; rarer ones count as blank`;
    return input.labels.length > 1 ? counted(input.labels.length, "label") : "this label, or blank";
  }
  if (input.conventions?.boolean) return "TRUE or FALSE";
  return [input.min, input.max].map((end) => shownEnd(input, end)).join(choicesOf(input) ? " or " : " to ");
}
