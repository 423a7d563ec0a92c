// The values that one input takes along its curve.
import { dateStyleOf } from "../../data/parse/date-serial";
import { CALENDAR } from "../../data/prepare/calendar";
import type { Input, NumberInput } from "../../data/prepare/preparation";
import { type Transform, transformed } from "../../data/prepare/transform";

/** As a cell holds it: a date is its serial number, and null is blank. */
export type RecordValue = number | string | boolean | null;

export interface BarSweep {
  kind: "bars";
  /** Null stands for a blank, and for any label that has no input of its own. */
  values: RecordValue[];
}

export interface LineSweep {
  kind: "line";
  /** In rising order. */
  values: number[];
  /** Each value is to be moved on to the record's place in this cycle, which is too short for the points to follow. */
  cycle?: Cycle;
  /** The training range goes on much further, for a few rows. */
  isTrimmed: boolean;
}

export type Sweep = BarSweep | LineSweep;

export interface Cycle {
  days: number;
  /** What the points then have in common. */
  shared: string;
}

const POINTS = 25;
/** Whole numbers get a point each, up to this many. */
const MOST_WHOLE_POINTS = 41;
const MOST_CALENDAR_POINTS = 100;
/** Fewer points than this to a cycle would draw a wave that is not there. */
const POINTS_IN_A_CYCLE = 7;
/** A line through so few whole numbers would be mostly values that cannot occur. */
const MOST_WORD_BARS = 12;
const MOST_WHOLE_BARS = 5;

const WEEK: Cycle = { days: 7, shared: "weekday" };
const DAY: Cycle = { days: 1, shared: "time of day" };
const YEAR: Cycle = { days: CALENDAR["sine of the year"].period, shared: "time of year" };

/** Only a column of nothing but its two extremes has a variance this large. */
function hasTwoValues({ role, transform, centre, scale, min, max }: NumberInput): boolean {
  return role === "number" && !transform && Math.abs(((max - centre) * (centre - min)) / scale ** 2 - 1) < 1e-9;
}

/** All that the input was in training, if that is a list. */
export function choicesOf(input: Input): RecordValue[] | undefined {
  if (input.role === "category") return input.labels;
  if (input.conventions?.boolean) return [false, true];
  return hasTwoValues(input) ? [input.min, input.max] : undefined;
}

export function isWhole(input: NumberInput): boolean {
  const { role, conventions, min, max, fill } = input;
  if (role === "date") return dateStyleOf([min, max]) === "date" && !cyclesOf(input).includes(DAY);
  // Format 1 did not record it.
  return conventions ? !!conventions.whole : max - min > 1 && [min, max, 2 * fill].every(Number.isInteger);
}

function untransformed(y: number, transform: Transform | null): number {
  return transform ? transform.origin + transform.width * Math.sign(y) * Math.expm1(Math.abs(y)) : y;
}

/** Longest first. */
function cyclesOf({ calendar = [] }: NumberInput): Cycle[] {
  const lengths = calendar.map((feature) => CALENDAR[feature]).map((rule) => ("period" in rule ? rule.period : 7));
  return [YEAR, WEEK, DAY].filter(({ days }) => lengths.includes(days));
}

function roundedTo(value: number, step: number): number {
  const unit = 10 ** Math.floor(Math.log10(step));
  return Number((Math.round(value / unit) * unit).toPrecision(15));
}

/** Evenly spaced as the model sees them, so that a skewed input has most where its rows are. */
function spaced(input: NumberInput, [low, high]: [number, number], count: number): number[] {
  const [from, to] = [low, high].map((end) => transformed(end, input.transform));
  const at = (i: number): number => untransformed(from + ((to - from) * i) / (count - 1), input.transform);
  const values = Array.from({ length: count }, (_, i) => {
    if (i === 0 && low === input.min) return low;
    if (i === count - 1 && high === input.max) return high;
    const short = roundedTo(at(i), (at(i + 1) - at(i)) / 4) || 0;
    return Math.max(input.min, Math.min(input.max, isWhole(input) ? Math.round(short) : short));
  });
  return [...new Set(values)];
}

function lineSweep(input: NumberInput): LineSweep {
  const { min, max, conventions } = input;
  const isShort = isWhole(input) && max - min < MOST_WHOLE_POINTS;
  const [low, high] = (!isShort && conventions?.bulk) || [min, max];
  const span = high - low;
  const cycles = cyclesOf(input);
  const pointsFor = ({ days }: Cycle): number => Math.ceil((POINTS_IN_A_CYCLE * span) / days) + 1;
  const cycle = cycles.find((one) => pointsFor(one) > MOST_CALENDAR_POINTS);
  const followed = cycles.filter((one) => pointsFor(one) <= MOST_CALENDAR_POINTS);
  const count = Math.max(POINTS, ...followed.map((one) => Math.min(2 * pointsFor(one), MOST_CALENDAR_POINTS)));
  const isTrimmed = low > min || high < max;
  if (cycle) {
    // Whole cycles apart, and a cycle short of the end, so that moving them on keeps them in order and in range.
    const turns = Math.floor(span / cycle.days) - 1;
    const steps = Array.from({ length: count }, (_, i) => Math.round((turns * i) / (count - 1)));
    return { kind: "line", values: [...new Set(steps)].map((step) => low + step * cycle.days), cycle, isTrimmed };
  }
  if (isWhole(input) && span < Math.max(count, MOST_WHOLE_POINTS)) {
    const [first, last] = [Math.floor(low), Math.ceil(high)];
    return { kind: "line", values: Array.from({ length: last - first + 1 }, (_, i) => first + i), isTrimmed };
  }
  return { kind: "line", values: spaced(input, [low, high], count), isTrimmed };
}

export function sweepOf(input: Input): Sweep {
  if (input.role !== "category") {
    const values = choicesOf(input);
    if (values) return { kind: "bars", values };
    const line = lineSweep(input);
    const isFew = input.role === "number" && isWhole(input) && input.max - input.min < MOST_WHOLE_BARS;
    return isFew ? { kind: "bars", values: line.values } : line;
  }
  if (input.isText) return { kind: "bars", values: input.labels.slice(0, MOST_WORD_BARS) };
  const hadOthers = input.labels.length === 1 || input.rareLabels || input.conventions?.hasBlanks;
  return { kind: "bars", values: hadOthers ? [...input.labels, null] : input.labels };
}
