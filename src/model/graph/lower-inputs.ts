// From a record's cells to the model's prepared inputs, as `encodeInputs` calculates them.
import { sum } from "../../core/matrix";
import { CALENDAR, type CalendarFeature } from "../../data/prepare/calendar";
import {
  type CategoryInput,
  type Gap,
  inputNames,
  inputWidth,
  type NumberInput,
  type Preparation,
  unseenWording,
} from "../../data/prepare/preparation";
import { PAST_HORIZON } from "../../data/prepare/series";
import type { Labelled, Node } from "../../network/graph/node";
import { add, apply, divide, multiply, subtract } from "../../network/graph/operations/elementwise";
import { rowTotals } from "../../network/graph/operations/reduce";
import { concatenate } from "../../network/graph/operations/slice";
import { PREPARATION_FIELDS, type PreparationField, rareLabelsName } from "./blocks";
import { oneHot, unseen } from "./labels";
import { lowerSeries } from "./lower-series";
import {
  type ColumnOf,
  NUMBER_CELL,
  recordNode,
  RECORDS,
  step,
  type Stored,
  storedNumber,
  storedTexts,
  TEXT_CELL,
  width,
  widthOf,
} from "./nodes";
import { scalar } from "./scalars";
import { isFilled, splitIntoWords, wordsFound } from "./words";

/** A formula shows "column: words. " where `when` is 1. */
export interface Flag {
  when: Node;
  /** The column's place among the preparation's inputs. Absent if it is about the whole record. */
  place?: number;
  words: string;
}

export interface LoweredColumn {
  cell: Node<ColumnOf>;
  /** Of a number or a date: its value, or its fill if it is blank. */
  filled?: Node;
  /** Of a forecast's time: how much wider a range is by then. */
  growth?: Node;
  /** Of a category: where the model's sheet has its labels. */
  labels?: Node<Stored>;
  /** Its prepared inputs, in order. */
  parts: Node[];
  flags: Flag[];
  /** 1 unless its cell is blank, unreadable or a label that has no input. */
  isUsable: Node;
}

export interface LoweredInputs {
  /** One for each of the preparation's inputs. */
  columns: LoweredColumn[];
  inputs: Labelled;
}

export function sideBySide(parts: readonly Node[]): Node {
  return concatenate("columns", parts, { rows: RECORDS, columns: width(sum(parts.map(widthOf))) });
}

function calendarInput(feature: CalendarFeature, serial: Node): Node {
  const rule = CALENDAR[feature];
  if ("remainder" in rule) return scalar("equal", scalar("modulo", scalar("floor", serial), 7), rule.remainder);
  return scalar(rule.wave, divide(multiply(2 * Math.PI, scalar("modulo", serial, rule.period)), rule.period));
}

/** `row` is that of its first input, in the model's blocks. */
function lowerNumber(input: NumberInput, place: number, row: number): LoweredColumn {
  const { name, transform } = input;
  const field = (which: PreparationField, value: number): Node =>
    storedNumber("preparation", value, row, PREPARATION_FIELDS.indexOf(which));
  const own = (suffix: string, of: Node): Node =>
    step(`column_${place + 1}_${suffix}`, of, { caption: `${name} ${suffix}`, isWorking: true });
  const [min, max] = [field("min", input.min), field("max", input.max)];
  const cell = recordNode(NUMBER_CELL, [], 1, { place, input });
  const filled = own("filled", scalar("fill", cell, field("fill", input.fill)));
  const series = input.series && lowerSeries(input.series, filled);
  let x = series?.forecast ?? (input.clamped ? scalar("clamp", filled, min, max) : filled);
  if (transform) {
    const u = own("shifted", divide(subtract(x, field("origin", transform.origin)), field("width", transform.width)));
    x = multiply(scalar("sign", u), apply("log", add(1, scalar("abs", u))));
  }
  const scaled = own("scaled", divide(subtract(x, field("centre", input.centre)), field("scale", input.scale)));
  const isFarOut = scalar("above", scalar("abs", subtract(filled, divide(add(min, max), 2))), subtract(max, min));
  return {
    cell,
    filled,
    growth: series?.growth,
    isUsable: scalar("atLeast", scalar("fill", scalar("abs", cell), -1), 0),
    parts: [scaled, ...(input.calendar ?? []).map((feature) => calendarInput(feature, filled))],
    flags: [
      ...(series ? [{ when: series.isPastHorizon, place, words: PAST_HORIZON }] : []),
      { when: isFarOut, place, words: "far outside the training range" },
      { when: scalar("unreadable", cell), place, words: `not a ${input.role}` },
    ],
  };
}

function gapInput(gap: Gap, own: Node, other: Node, row: number): Node {
  const [fill, centre, scale] = (["fill", "centre", "scale"] as const).map((field) =>
    storedNumber("preparation", gap[field], row, PREPARATION_FIELDS.indexOf(field)),
  );
  const scaled = divide(subtract(scalar("fill", subtract(own, other), fill), centre), scale);
  return step(`gap_${row + 1}`, scaled, { caption: "gap scaled", isWorking: true });
}

function lowerCategory(input: CategoryInput, place: number, row: number): LoweredColumn {
  const { name, labels, rareLabels, index } = input;
  const cell = recordNode(TEXT_CELL, [], 1, { place, input });
  const saved = storedTexts("input_labels", labels.length, row);
  const matches = oneHot(cell, saved, { input, place });
  const part = step(`column_${place + 1}_labels`, matches, { caption: `${name} labels` });
  const rare = rareLabels && storedTexts(rareLabelsName(index), rareLabels.length);
  const flag = { when: unseen(input, cell, rowTotals(part), rare), place, words: unseenWording(input) };
  return { cell, labels: saved, parts: [part], flags: [flag], isUsable: rowTotals(part) };
}

function lowerText(input: CategoryInput, place: number, row: number): LoweredColumn {
  const cell = recordNode(TEXT_CELL, [], 1, { place, input });
  const saved = storedTexts("input_labels", input.labels.length, row);
  const own = (suffix: string, of: Node): Node =>
    step(`column_${place + 1}_${suffix}`, of, { caption: `${input.name} ${suffix}` });
  const part = own("words", wordsFound(own("split", splitIntoWords(cell)), saved, { input, place }));
  return { cell, labels: saved, parts: [part], flags: [], isUsable: isFilled(cell) };
}

export function lowerInputs(preparation: Preparation): LoweredInputs {
  let end = 0;
  const columns = preparation.inputs.map((input, place) => {
    const row = end;
    end += inputWidth(input);
    if (input.role !== "category") return lowerNumber(input, place, row);
    return (input.isText ? lowerText : lowerCategory)(input, place, row);
  });
  end = 0;
  preparation.inputs.forEach((input, place) => {
    end += inputWidth(input);
    if (input.role === "category") return;
    input.gaps?.forEach((gap, k, gaps) =>
      columns[place].parts.push(gapInput(gap, columns[place].cell, columns[gap.place].cell, end - gaps.length + k)),
    );
  });
  const names = inputNames(preparation);
  const all = sideBySide(columns.flatMap(({ parts }) => parts));
  return { columns, inputs: step("inputs", all, { heading: (column) => `input: ${names[column]}` }) };
}
