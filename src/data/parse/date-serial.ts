// Showing Excel's serial numbers as the dates that they stand for.

export const DATE_STYLES = ["date", "date and time", "time"] as const;
export type DateStyle = (typeof DATE_STYLES)[number];

export const DATE_FORMATS: Record<DateStyle, string> = {
  date: "yyyy-mm-dd",
  "date and time": "yyyy-mm-dd hh:mm:ss",
  time: "hh:mm:ss",
};

export const SERIAL_OF_1970 = 25_569;
const SECONDS_IN_A_DAY = 86_400;
/** 23:59:59. A later time of day would be shown as one in the early morning. */
export const LAST_TIME = 1 - 1 / SECONDS_IN_A_DAY;
/** The years 1000 to 9999. */
const [EARLIEST, LATEST] = [-328_716, 2_958_465];

/** The shortest style that hides nothing of these values. NaN is blank. */
export function dateStyleOf(serials: Iterable<number>): DateStyle {
  let [hasDays, hasTimes] = [false, false];
  for (const serial of serials) {
    hasDays ||= serial >= 1 || serial < 0;
    hasTimes ||= Math.abs(serial % 1) > 0;
  }
  return hasDays ? (hasTimes ? "date and time" : "date") : "time";
}

/** "2024-01-31", "2024-01-31 12:00:00" or "12:00:00". A number that is no date stays a number. */
export function isoText(serial: number, style: DateStyle = dateStyleOf([serial])): string {
  if (!(serial >= EARLIEST && serial <= LATEST)) return String(serial);
  const moment = new Date(1000 * Math.round((serial - SERIAL_OF_1970) * SECONDS_IN_A_DAY)).toISOString();
  const [day, time] = [moment.slice(0, 10), moment.slice(11, 19)];
  return { date: day, "date and time": `${day} ${time}`, time }[style];
}

/** A predicted value outside a workbook: ISO text if the target holds dates. */
export function withDateAsText<Value>(value: Value, dates: DateStyle | undefined): Value | string {
  return dates ? isoText(Number(value), dates) : value;
}
