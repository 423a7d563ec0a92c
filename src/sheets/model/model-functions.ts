// The functions that a model's workbook defines: PREDICT_<target>, and its siblings.
import { quotedSheet } from "../../core/cells";
import { hasCode } from "../../core/errors";
import type { NamedFunction, SheetPlan } from "../../core/sheet/plan";
import type { SheetOutline } from "../../core/sheet/reading";
import { quoted } from "../../core/wording";
import { chooseRange, type RangeChoice, sharePercent } from "../../model/decision/ranges";
import { lowerModel } from "../../model/graph/lower";
import type { Model } from "../../model/model";
import { decisionRuleOf } from "../../model/outputs";
import type { Node } from "../../network/graph/node";
import { inWorkbookDates } from "./cell-formulas";
import { outlineOf, savedOn } from "./formula-columns";
import { flagText } from "./formula-templates";
import { asName, FunctionLibrary, Scope } from "./lambda-printer";

/** Excel's limits. */
export const MOST_PARAMETERS = 253;
const LONGEST_FORMULA = 8192;
const LONGEST_STEM = 60;
const USUAL_SHARE = 0.9;

export interface ModelFunctions {
  /** The name of each. A model has those of the siblings that suit it. */
  calls: { prediction: string; flags: string; probability?: string; low?: string; high?: string };
  /** Those of them, and of their helpers, that the workbook does not have yet. */
  missing: NamedFunction[];
}

function usualRange(model: Model): RangeChoice | undefined {
  try {
    return chooseRange(model, USUAL_SHARE);
  } catch (error) {
    if (hasCode(error, "invalid-option")) return undefined;
    throw error;
  }
}

function printed(
  model: Model,
  sheet: SheetOutline,
  stem: string,
  range?: RangeChoice,
): { calls: ModelFunctions["calls"]; functions: NamedFunction[] } {
  const { target, preparation } = model;
  const graph = lowerModel(model, range);
  const cells = graph.columns.map(({ cell }) => cell);
  const library = new FunctionLibrary(`STEP_${stem}__`, savedOn(sheet), cells);
  const functions: NamedFunction[] = [];
  const define = (suffix: string, comment: string, result: (scope: Scope) => string): string => {
    const scope = new Scope(library);
    const formula = `=LAMBDA(${[...library.parameters.values(), scope.body(result(scope))].join()})`;
    functions.push({ name: `PREDICT_${stem}${suffix}`, formula, comment });
    return `PREDICT_${stem}${suffix}`;
  };
  const inUnits = (node: Node) => (scope: Scope) => inWorkbookDates(target, scope.text(node));
  const flags = graph.flags.map(({ when, place, words }) => (scope: Scope) => {
    const name = place === undefined ? undefined : [...preparation.inputs[place].name].slice(0, 100).join("");
    return flagText(
      scope.text(when),
      words,
      name && `"${name.replace(/[\p{Cc}\p{Co}]/gu, " ").replaceAll('"', '""')}"`,
    );
  });

  const calls: ModelFunctions["calls"] = {
    prediction: define("", `Predicts ${quoted(target.name)}.`, inUnits(graph.prediction)),
    flags: define("_flags", "Says what is unusual in a row, if anything.", (scope) =>
      scope.inHelpers("flags", flags, (texts) => texts.join("&")),
    ),
  };
  const { probability } = graph;
  if (probability && target.task !== "regression") {
    const of =
      target.task === "binary" ? quoted(target.labels[decisionRuleOf(target).positive]) : "the predicted class";
    calls.probability = define("_probability", `The probability of ${of}.`, (scope) => scope.text(probability));
  }
  for (const [i, end] of range ? (["low", "high"] as const).entries() : []) {
    const share = sharePercent(range!.share);
    const suffix = range!.share === USUAL_SHARE ? `_${end}` : `_${end}_${asName(share, LONGEST_STEM)}`;
    calls[end] = define(suffix, `The ${end} end of a ${share} range.`, inUnits(graph.bounds[i]));
  }
  return { calls, functions: [...library.helpers, ...functions] };
}

/** Whether a name's formula, which may be in any language, reads this sheet. */
function readsSheet({ formula }: NamedFunction, sheetName: string): boolean {
  const prefixes = formula.match(/'(?:[^']|'')+'(?=!)|[\p{L}\d_.]+(?=!)/gu) ?? [];
  return prefixes.some((prefix) => prefix === sheetName || prefix === quotedSheet(sheetName));
}

/**
 * `defined` are the workbook's names. One that belongs to another model, or to a deleted one, is never taken over, as
 * cells may call it: this model's gets a number. Undefined if the model is past Excel's limits for a function.
 */
export function modelFunctions(
  model: Model,
  sheet: SheetOutline,
  defined: readonly NamedFunction[],
  range = usualRange(model),
): ModelFunctions | undefined {
  if (model.preparation.inputs.length > MOST_PARAMETERS) return undefined;
  const byName = new Map(defined.map((entry) => [entry.name.toLowerCase(), entry]));
  const isDefined = ({ name }: NamedFunction): boolean => byName.has(name.toLowerCase());
  const first = asName(model.target.name, LONGEST_STEM) || "target";
  const stemAt = (count: number): string => (count === 1 ? first : `${first}_${count}`);
  const mainOf = (stem: string): NamedFunction | undefined => byName.get(`PREDICT_${stem}`.toLowerCase());
  const stems = Array.from({ length: defined.length + 1 }, (_, i) => stemAt(i + 1));
  const own = stems.filter((stem) => readsSheet(mainOf(stem) ?? { name: "", formula: "" }, sheet.name));
  for (const stem of [...own, ...stems.filter((stem) => !mainOf(stem))]) {
    const { calls, functions } = printed(model, sheet, stem, range);
    if (!own.includes(stem) && functions.some(isDefined)) continue;
    if (functions.some(({ formula }) => formula.length > LONGEST_FORMULA)) return undefined;
    return { calls, missing: functions.filter((one) => !isDefined(one)) };
  }
  return undefined;
}

/** A new model sheet, with its functions. */
export function withFunctions(plan: SheetPlan, model: Model, defined: readonly NamedFunction[] = []): SheetPlan {
  return { ...plan, functions: modelFunctions(model, outlineOf(plan), defined)?.missing };
}
