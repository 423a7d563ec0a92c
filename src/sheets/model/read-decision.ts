// A model's threshold, ranges and importance, read back from its sheet. One saved in format 1 has none of them.
import { cellAddress } from "../../core/cells";
import { UserError } from "../../core/errors";
import { describeContent, findArea, requireArea, requireNumbers } from "../../core/sheet/reading";
import type { SheetSettings } from "../../core/sheet/settings";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import type { Ranges } from "../../model/decision/ranges";
import { isThreshold } from "../../model/decision/threshold";
import type { DecisionRule } from "../../model/outputs";

export function readDecisionRule(sheet: SheetSnapshot, settings: SheetSettings): DecisionRule | undefined {
  if (settings.format === 1) return undefined;
  const area = requireArea(sheet, "threshold", { rows: 1, columns: 1 });
  const threshold = sheet.value(area);
  if (isThreshold(threshold)) return { positive: Number(settings.choice("acts on class", ["1", "2"])) - 1, threshold };
  const cell = cellAddress(area);
  throw new UserError(
    "broken-sheet",
    `The threshold in ${sheet.name}!${cell} ${describeContent(threshold)}, but it must be a probability from 0 to 1.`,
    { sheet: sheet.name, cell, block: "threshold" },
  );
}

export function readRanges(sheet: SheetSnapshot, settings: SheetSettings, inputs: number): Ranges | undefined {
  if (!settings.has("below 0")) return undefined;
  const [[intercept, low, high]] = requireNumbers(sheet, "spread_limits", { rows: 1, columns: 3 });
  const [slopes, bends] = requireNumbers(sheet, "spread_weights", { rows: 2, columns: inputs });
  const [from, to, rises] = requireNumbers(sheet, "spread_pieces", { ...requireArea(sheet, "spread_pieces"), rows: 3 });
  const pieces = from.map((start, i) => ({ input: 0, from: start, to: to[i] }));
  return {
    spread: { intercept, slopes, bends, pieces, rises, limits: [low, high] },
    errors: requireNumbers(sheet, "range_errors", { ...requireArea(sheet, "range_errors"), columns: 1 }).flat(),
    nonNegative: settings.choice("below 0", ["never", "possible"]) === "never",
  };
}

export function readImportance(sheet: SheetSnapshot, columns: number): number[] | undefined {
  return findArea(sheet, "importance") && requireNumbers(sheet, "importance", { rows: columns, columns: 1 }).flat();
}
