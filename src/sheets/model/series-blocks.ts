// A forecast's blocks on the model sheet.
import { UserError } from "../../core/errors";
import { findArea, requireArea, requireNumbers } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { counted, quoted } from "../../core/wording";
import type { Input } from "../../data/prepare/preparation";
import { SERIES_FIELDS } from "../../model/graph/blocks";
import type { SeriesInput } from "../../model/series/horizon";
import type { Page } from "../page";
import { numbersPanel } from "./member-panels";

/** From a serial date's remainder of 0. */
const WEEKDAYS = ["Saturday", "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
const LABELS = [...SERIES_FIELDS, "position", ...WEEKDAYS.map((day) => `skips ${day}`)];

export function addSeries(page: Page, { name, index, series }: SeriesInput): void {
  const skipped = WEEKDAYS.map((_, day) => Number(series.closedDays.includes(day)));
  const values = [...SERIES_FIELDS.map((field) => series[field]), index + 1, ...skipped].map((value) => [value]);
  page.heading("Forecast");
  const step = series.months
    ? `counts calendar periods of ${counted(series.months, "month")}, with the origin's as 1`
    : "is 1 + (time − origin) / interval, rounded";
  page.paragraph(
    `The step of ${quoted(name)} ${step}, and its x is that step's value in ` +
      "series_path. Past the path's end, the last season repeats. A range's spread is multiplied by " +
      "SQRT(1 + widening × the steps past the last).",
  );
  page.panels([
    numbersPanel("series", "How times become steps", values, { rowLabel: (row) => LABELS[row] }),
    numbersPanel(
      "series_path",
      "The trend and the season",
      series.path.map((value, i) => [i + 1, value]),
      { columnLabel: (column) => ["step", "value"][column] },
    ),
  ]);
}

export function withSavedSeries(sheet: SheetSnapshot, inputs: Input[]): Input[] {
  if (!findArea(sheet, "series") && !findArea(sheet, "series_path")) return inputs;
  const [origin, interval, months, last, season, tested, widening, position, ...skipped] = requireNumbers(
    sheet,
    "series",
    {
      rows: LABELS.length,
      columns: 1,
    },
  ).flat();
  const rows = requireNumbers(sheet, "series_path", { ...requireArea(sheet, "series_path"), columns: 2 });
  const time = inputs.find(({ index }) => index === position - 1);
  const areSteps = [last, season].every((steps) => Number.isInteger(steps) && steps >= 1 && steps <= rows.length);
  const isWhole = areSteps && interval > 0 && months >= 0 && widening >= 0 && rows.every(([step], i) => step === i + 1);
  if (!time || time.role === "category" || !isWhole) {
    const message = `series or series_path on the sheet ${sheet.name} has been changed. Undo the change, or train again.`;
    throw new UserError("broken-sheet", message, { sheet: sheet.name, block: "series" });
  }
  const [path, closedDays] = [rows.map(([, value]) => value), [...skipped.keys()].filter((day) => skipped[day])];
  const series = { origin, interval, months, last, season, tested, widening, path, closedDays };
  return inputs.map((input) => (input === time ? { ...time, series } : input));
}
