// Number formats for a report's amounts, which may be of any size.
import type { Area } from "../../core/cells";
import type { Region, SheetPlan } from "../../core/sheet/plan";
import { DATE_FORMATS } from "../../data/parse/date-serial";
import type { TargetCoding } from "../../data/prepare/target";

const SIGNIFICANT_DIGITS = 4;
export const PERCENTAGE = "0.00%";
const SCIENTIFIC = "0.00E+00";

function withDecimals(decimals: number): string {
  return decimals > 0 ? `#,##0.${"0".repeat(decimals)}` : "#,##0";
}

/** Shows about four digits of the largest and two of the smallest, within a column's width. */
export function amountFormat(values: readonly number[]): string {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (largest >= 1e8 || (largest > 0 && largest < 1e-4)) return SCIENTIFIC;
  if (values.every(Number.isInteger)) return withDecimals(0);
  const smallest = values.reduce((least, value) => Math.min(least, Math.abs(value) || least), largest);
  const [most, least] = [largest, smallest].map((value) => Math.floor(Math.log10(value)) + 1);
  const room = Math.min(7 - most, Math.max(4, SIGNIFICANT_DIGITS - most));
  return withDecimals(Math.min(room, Math.max(SIGNIFICANT_DIGITS - most, 2 - least)));
}

/** For a column of the target's values. A date with its time would be wider than the column. */
export function targetFormat(values: readonly number[], dates: TargetCoding["dates"] | null): string {
  return dates ? DATE_FORMATS[dates === "time" ? dates : "date"] : amountFormat(values);
}

/** Undefined is General. */
export function predictionFormat(target: TargetCoding): string | undefined {
  if (target.dates) return DATE_FORMATS[target.dates];
  if (target.task !== "regression") return undefined;
  if (target.conventions?.percent) return PERCENTAGE;
  // The fractions keep a round centre and scale from passing for whole numbers.
  return amountFormat([Math.abs(target.centre) + Math.PI * target.scale, target.scale / Math.PI]);
}

/** Just enough decimals to tell apart the ticks of an axis that spans these values. */
export function axisFormat([low, high]: [number, number]): string {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return SCIENTIFIC;
  return withDecimals(Math.min(6, -Math.floor(Math.log10((high - low || size || 10) / 10))));
}

export function dateAxisFormat(days: number): string {
  return days > 2500 ? "yyyy" : days > 250 ? "yyyy-mm" : days > 8 ? "mmm d" : days > 1 ? "d hh:mm" : "hh:mm";
}

/** Gives each row of a block of formulas a format of its own. */
export function withRowFormats(plan: SheetPlan, block: Area, formats: string[]): SheetPlan {
  const regions = plan.regions.flatMap((region): Region[] => {
    const { area, content } = region;
    if (area.row !== block.row || area.column !== block.column || !content || !("formulas" in content)) return [region];
    return content.formulas.map((formulas, i) => ({
      ...region,
      area: { ...area, row: area.row + i, rows: 1 },
      numberFormat: formats[i],
      content: { formulas: [formulas] },
    }));
  });
  return { ...plan, regions };
}
