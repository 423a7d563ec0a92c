// The times that follow a forecasting model's last row, as a table for it to predict.
import type { CellGrid } from "../../core/cells";
import { UserError } from "../../core/errors";
import { counted, quoted } from "../../core/wording";
import { SERIAL_OF_1970 } from "../../data/parse/date-serial";
import type { NumberInput, Preparation } from "../../data/prepare/preparation";
import { type Series, stepAt } from "../../data/prepare/series";
import { listedColumns } from "../match-columns";
import { DAYS_IN_A_MONTH } from "./time-grid";

export const HORIZON_SOURCE = "the forecast's horizon";
const MILLISECONDS_IN_A_DAY = 86_400_000;

export type SeriesInput = NumberInput & { series: Series };

export function seriesInputOf({ inputs }: Preparation): SeriesInput | undefined {
  return inputs.find((input): input is SeriesInput => input.role !== "category" && !!input.series);
}

/** The last day of a month goes to the last day of another. */
function monthsAfter(serial: number, months: number): number {
  const date = new Date((Math.floor(serial) - SERIAL_OF_1970) * MILLISECONDS_IN_A_DAY);
  const endOf = (later: number): Date => new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later + 1, 0));
  const [day, end] = [date.getUTCDate(), endOf(months)];
  const daysBeforeEnd = day === endOf(0).getUTCDate() ? 0 : Math.max(0, end.getUTCDate() - day);
  return end.getTime() / MILLISECONDS_IN_A_DAY + SERIAL_OF_1970 - daysBeforeEnd + (serial - Math.floor(serial));
}

/** Every time after the last that the model has a forecast for. */
export function laterTimes({ role, max, series }: SeriesInput): number[] {
  const { interval, path, last, closedDays } = series;
  const months = role === "date" ? interval / DAYS_IN_A_MONTH : NaN;
  const isMonthly = Math.abs(months - Math.round(months)) < 1e-9;
  return Array.from({ length: path.length - last }, (_, i) =>
    isMonthly ? monthsAfter(max, (i + 1) * Math.round(months)) : Number((max + (i + 1) * interval).toPrecision(13)),
  ).filter((time) => !closedDays.includes(Math.floor(time) % 7) && stepAt(series, time) <= path.length);
}

export function horizonGrid(preparation: Preparation, horizon: number): CellGrid {
  const refuse = (message: string): never => {
    throw new UserError("invalid-option", message, { field: "horizon" });
  };
  const input = seriesInputOf(preparation);
  if (!input) {
    return refuse(
      "A horizon is for a forecast, which is trained on a number at even steps in time, with one column of dates. " +
        "Give this model a table of rows to predict.",
    );
  }
  const others = preparation.inputs.filter((other) => other !== input).map(({ name }) => quoted(name));
  if (others.length > 0) {
    refuse(
      `This model also needs ${listedColumns(others)} for each ${quoted(input.name)}. Give it a table of the rows to come, or train it on just the target and one column of whole dates.`,
    );
  }
  const times = laterTimes(input);
  if (!Number.isInteger(horizon) || horizon < 1 || horizon > times.length)
    refuse(`The horizon must be a whole number from 1 to ${counted(times.length, "step")}, not ${horizon}.`);
  return {
    ...{ source: HORIZON_SOURCE, origin: { row: 0, column: 0 }, rows: horizon + 1, columns: 1, hasHeader: true },
    value: (row) => (row === 0 ? input.name : times[row - 1]),
    numberKind: (row) => (row > 0 && input.role === "date" ? "date" : "plain"),
  };
}
