// A model, read back from its sheet.
import * as v from "valibot";
import { cellAddress } from "../../core/cells";
import { UserError } from "../../core/errors";
import {
  cellIn,
  describeContent,
  findArea,
  notANumberMessage,
  requireArea,
  requireNumbers,
  valuesIn,
} from "../../core/sheet/reading";
import { SheetSettings } from "../../core/sheet/settings";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { COLUMN_CONVENTIONS, type ColumnConventions } from "../../data/parse/column-conventions";
import { DATE_STYLES } from "../../data/parse/date-serial";
import { labelOf } from "../../data/parse/labels";
import { CALENDAR_FEATURES } from "../../data/prepare/calendar";
import type { CategoryInput, Input } from "../../data/prepare/preparation";
import { type TargetCoding, TASK_KINDS } from "../../data/prepare/target";
import { type Architecture, readArchitecture } from "../../lesson/design";
import { PREPARATION_FIELDS, type PreparationField, rareLabelsName, transposedName } from "../../model/graph/blocks";
import { type Model, OUTPUT_ACTIVATIONS } from "../../model/model";
import { assertLayersFit } from "../../network/rules";
import { COMMONEST } from "./model-sheet";
import { readDecisionRule, readImportance, readRanges } from "./read-decision";
import { readMembers } from "./read-members";
import { readRecord } from "./record-block";
import { withSavedSeries } from "./series-blocks";

/** Whether `readModel` needs the cells of the block with this name. */
export function isSavedBlock(name: string): boolean {
  return !name.endsWith(transposedName(""));
}

function readTexts(sheet: SheetSnapshot, name: string, rows: number): string[] {
  return valuesIn(sheet, requireArea(sheet, name, { rows, columns: 1 })).map(([value]) => labelOf(value));
}

function readRareLabels(sheet: SheetSnapshot, index: number): string[] | undefined {
  const area = findArea(sheet, rareLabelsName(index));
  return area && readTexts(sheet, rareLabelsName(index), area.rows);
}

const SAVED_CONVENTIONS = v.pipe(v.string(), v.parseJson(), COLUMN_CONVENTIONS);

/**
 * How each column was written. A blank cell marks a column that came from a format 1 model, which did not record that.
 */
function readConventions(sheet: SheetSnapshot, rows: number): (ColumnConventions | undefined)[] {
  const area = requireArea(sheet, "conventions", { rows, columns: 1 });
  return valuesIn(sheet, area).map(([value], row) => {
    if (value === null) return undefined;
    const parsed = v.safeParse(SAVED_CONVENTIONS, value);
    if (parsed.success) return parsed.output;
    const cell = cellAddress(cellIn(area, row, 0));
    throw new UserError(
      "broken-sheet",
      `${cell} in conventions ${describeContent(value)}. Undo the change to it, or train again.`,
      { sheet: sheet.name, cell, block: "conventions" },
    );
  });
}

function readInputs(sheet: SheetSnapshot, count: number, format: number): Input[] {
  const [names, labels] = ["input_columns", "input_labels"].map((name) => readTexts(sheet, name, count));
  const area = requireArea(sheet, "preparation", {
    rows: count,
    columns: PREPARATION_FIELDS.length - (format > 1 ? 0 : 1),
  });
  const inputs: Input[] = [];
  const columnNames = [...new Set(names)];
  names.forEach((name, row) => {
    const cellOf = (field: PreparationField): ReturnType<typeof cellIn> =>
      cellIn(area, row, PREPARATION_FIELDS.indexOf(field));
    const refuse = (field: PreparationField, wanted: string): never => {
      throw new UserError(
        "broken-sheet",
        `${cellAddress(cellOf(field))} in preparation ${describeContent(sheet.value(cellOf(field)))}, but it must be ${wanted}.`,
        { sheet: sheet.name, cell: cellAddress(cellOf(field)), block: "preparation" },
      );
    };
    const number = (field: PreparationField): number => {
      const value = sheet.value(cellOf(field));
      if (typeof value !== "number")
        throw new UserError("broken-sheet", notANumberMessage(sheet, "preparation", cellOf(field)), {
          sheet: sheet.name,
          cell: cellAddress(cellOf(field)),
          block: "preparation",
        });
      return (field === "scale" || field === "width" || field === "position") && value <= 0
        ? refuse(field, "above 0")
        : value;
    };
    const [role, index, last] = [sheet.value(cellOf("role")), number("position") - 1, inputs.at(-1)];
    if (role === "category" || role === "word") {
      const isNew = last?.role !== "category" || last.index !== index;
      const input: CategoryInput = isNew
        ? {
            role: "category",
            name,
            index,
            labels: [],
            rareLabels: readRareLabels(sheet, index),
            ...(role === "word" && { isText: true }),
          }
        : last;
      if (isNew) inputs.push(input);
      if (sheet.value(cellOf("fill")) === COMMONEST) input.commonest = input.labels.length;
      input.labels.push(labels[row]);
    } else if (role === "number" || role === "date") {
      const transform =
        sheet.value(cellOf("width")) === null ? null : { origin: number("origin"), width: number("width") };
      const [fill, centre, scale, min, max] = (["fill", "centre", "scale", "min", "max"] as const).map(number);
      const clamped = format > 1 && sheet.value(cellOf("clamped")) === "yes";
      inputs.push({ role, name, index, fill, transform, centre, scale, min, max, ...(clamped && { clamped }) });
    } else if (role === "calendar" && last?.role === "date") {
      const feature = CALENDAR_FEATURES.find((known) => known === labels[row]);
      (last.calendar ??= []).push(feature ?? refuse("role", "beside a weekday, or a sine or cosine, in input_labels"));
    } else if (role === "gap" && last && last.role !== "category") {
      const place = columnNames.indexOf(labels[row]);
      const other = sheet.value(cellIn(area, Math.max(0, names.indexOf(labels[row])), 0));
      if (place < 0 || other !== last.role) refuse("role", "beside a like column's name in input_labels");
      (last.gaps ??= []).push({ place, fill: number("fill"), centre: number("centre"), scale: number("scale") });
    } else {
      refuse("role", "number, date or category");
    }
  });
  return inputs;
}

function readCoding(sheet: SheetSnapshot, settings: SheetSettings, { layers }: Architecture): TargetCoding {
  const [name, task] = [settings.text("predicts"), settings.choice("task", TASK_KINDS)];
  const { units, activation } = layers[layers.length - 1];
  if (activation !== OUTPUT_ACTIVATIONS[task] || units > 1 !== (task === "multiclass")) {
    throw new UserError(
      "broken-sheet",
      `The settings on the sheet ${sheet.name} have been changed: its last layer does not suit the task ${task}.`,
      { sheet: sheet.name },
    );
  }
  const dates = settings.has("shown as") ? settings.choice("shown as", DATE_STYLES) : undefined;
  if (task === "regression") {
    const [[centre, scale]] = requireNumbers(sheet, "target_scaling", { rows: 1, columns: 2 });
    const [least, most] = ["at least", "at most"].map((key) =>
      settings.has(key) ? settings.number(key, -Infinity) : undefined,
    );
    return { task, name, centre, scale, dates, least, most };
  }
  const labels = readTexts(sheet, "classes", Math.max(units, 2));
  const classes = valuesIn(sheet, requireArea(sheet, "classes"));
  const [numeric, boolean] = ["number", "boolean"].map((type) => classes.every(([value]) => typeof value === type));
  const [classWeights] = findArea(sheet, "class_weights")
    ? requireNumbers(sheet, "class_weights", { rows: 1, columns: labels.length })
    : [];
  const rule = task === "binary" ? readDecisionRule(sheet, settings) : classWeights && { classWeights };
  return { task, name, labels, numeric, boolean: boolean || undefined, dates, ...rule };
}

export function readModel(sheet: SheetSnapshot): Model {
  const settings = new SheetSettings(sheet, "model");
  const architecture = readArchitecture(settings);
  const target = readCoding(sheet, settings, architecture);
  assertLayersFit(architecture.layers, target.task === "regression" ? "squared" : "cross-entropy");
  const inputs = withSavedSeries(sheet, readInputs(sheet, architecture.inputs, settings.format));
  const conventions = settings.format > 1 ? readConventions(sheet, inputs.length + 1) : [];
  return {
    preparation: {
      inputs: inputs.map((input, i) => ({ ...input, conventions: conventions[i] })),
      hasHeader: settings.choice("header", ["yes", "no"]) === "yes",
      tableColumns: settings.number("columns", 2),
      targetIndex: settings.number("target at", 1) - 1,
    },
    target: { ...target, conventions: conventions.at(-1) },
    ...readMembers(sheet, settings, inputs, architecture),
    weightDecay: settings.number("decay"),
    ranges: readRanges(sheet, settings, architecture.inputs),
    importance: readImportance(sheet, inputs.length),
    record: readRecord(sheet),
  };
}
