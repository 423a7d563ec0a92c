// The model sheet, which is the saved model: its preparation and weights in labelled cells.
import { cellAddress } from "../../data/cells";
import type { Input } from "../../data/preparation";
import { TASK_KINDS, type TargetCoding } from "../../data/target";
import { labelOf } from "../../data/text";
import { UserError } from "../../errors";
import type { Model } from "../../model/model";
import { assertLayersFit } from "../../network/rules";
import { parameterBlocks } from "../iteration/blocks";
import {
  type Architecture,
  architectureOf,
  architectureSettings,
  readArchitecture,
  shapeText,
} from "../iteration/design";
import { parameterValues } from "../iteration/lesson";
import { axisLabel } from "../iteration/panels";
import { readLayers } from "../iteration/state";
import { layerPhrase } from "../iteration/names";
import { labelsOf } from "../lessons/table-rows";
import { formatFor } from "../number-formats";
import { columnsFor, overhangFor, Page, type Panel } from "../page";
import type { Constant, SheetPlan } from "../plan";
import { cellIn, describeContent, notANumberMessage, requireArea, requireNumbers, valuesIn } from "../reading";
import { Settings, settingsPanel } from "../settings";
import type { SheetSnapshot } from "../snapshot";

/** The columns of the block `preparation`, which has a row for each of the network's inputs. */
export const PREPARATION_FIELDS = [
  "role",
  "position",
  "fill",
  "origin",
  "width",
  "centre",
  "scale",
  "min",
  "max",
] as const;
export type PreparationField = (typeof PREPARATION_FIELDS)[number];

const OUTPUT_OF = { binary: "sigmoid", multiclass: "softmax", regression: "linear" } as const;

function preparationRows(input: Input): { name: string; label: Constant; fields: Constant[] }[] {
  const row = (
    label: Constant,
    fields: Partial<Record<PreparationField, Constant>>,
  ): ReturnType<typeof preparationRows>[number] => {
    const all = { ...fields, role: input.role, position: input.index + 1 };
    return { name: input.name, label, fields: PREPARATION_FIELDS.map((field) => all[field] ?? null) };
  };
  if (input.role === "category") return input.labels.map((label) => row(label, {}));
  const { fill, transform, centre, scale, min, max } = input;
  return [row(null, { fill, ...transform, centre, scale, min, max })];
}

function textPanel(name: string, caption: string, texts: Constant[]): Panel {
  const content = { values: texts.map((text) => [text]) };
  return {
    name,
    title: name,
    caption,
    rows: texts.length,
    columns: 1,
    style: "setting",
    content,
    overhang: overhangFor(texts),
  };
}

function targetPanel(target: TargetCoding): Panel {
  if (target.task !== "regression") {
    const caption = target.task === "binary" ? "The output is the second's probability" : "One for each output";
    return textPanel("classes", caption, target.numeric ? target.labels.map(Number) : target.labels);
  }
  return {
    name: "target_scaling",
    title: "target_scaling",
    caption: "prediction = output × scale + centre",
    rows: 1,
    columns: 2,
    columnLabel: (column) => ["centre", "scale"][column],
    style: "record",
    content: { values: [[target.centre, target.scale]] },
  };
}

export function modelPlan({ preparation, target, layers, weightDecay }: Model, name: string): SheetPlan {
  const architecture = architectureOf(layers);
  const rows = preparation.inputs.flatMap(preparationRows);
  const inputPanels: Panel[] = [
    {
      ...textPanel(
        "input_columns",
        "The column that each comes from",
        rows.map((row) => row.name),
      ),
      rowLabel: (row) => `input ${row + 1}`,
    },
    textPanel(
      "input_labels",
      "The label that makes it 1",
      rows.map((row) => row.label),
    ),
    {
      name: "preparation",
      title: "preparation",
      caption: "Learned from the training rows",
      rows: rows.length,
      columns: PREPARATION_FIELDS.length,
      columnLabel: (column) => PREPARATION_FIELDS[column],
      style: "record",
      content: { values: rows.map((row) => row.fields) },
    },
  ];
  const labels = labelsOf(preparation, target);
  const values = parameterValues(layers);
  const weightPanels = parameterBlocks(architecture).map((block): Panel => ({
    name: block.name,
    title: block.name,
    caption: `The ${block.kind === "bias" ? "biases" : "weights"} of ${layerPhrase(architecture, block.layer)}`,
    rows: block.rows.size,
    columns: block.columns.size,
    rowLabel: axisLabel(block.rows, architecture, labels),
    columnLabel: axisLabel(block.columns, architecture, labels),
    style: "record",
    numberFormat: formatFor(values.get(block.name) ?? []),
    content: { values: values.get(block.name) ?? [] },
  }));
  const settings = settingsPanel("model", [
    ["predicts", target.name],
    ["task", target.task],
    ...architectureSettings(architecture),
    ["header", preparation.hasHeader ? "yes" : "no"],
    ["columns", preparation.tableColumns],
    ["target at", preparation.targetIndex + 1],
    ["decay", weightDecay],
  ]);

  const page = new Page(name, columnsFor([...inputPanels, ...weightPanels, settings], 20));
  page.title("Model");
  page.paragraph(
    `A ${shapeText(architecture)} network that predicts ${target.name}. This sheet is the saved model: keep it to ` +
      "predict, export or train further. Prediction sheets read these cells, so leave them as they are.",
  );
  page.gap();
  page.panels([settings, targetPanel(target)]);
  page.heading("Preparation");
  page.paragraph(
    "A blank number takes its fill. Where there is an origin and a width, u = (x − origin) / width, and x becomes " +
      "SIGN(u) × LN(1 + ABS(u)). The input is then (x − centre) / scale. A category gives one input for each label.",
  );
  page.panels(inputPanels);
  page.heading("Weights");
  page.panels(weightPanels);
  return page.plan();
}

function readTexts(sheet: SheetSnapshot, name: string, rows: number): string[] {
  return valuesIn(sheet, requireArea(sheet, name, { rows, columns: 1 })).map(([value]) => labelOf(value));
}

function readInputs(sheet: SheetSnapshot, count: number): Input[] {
  const [names, labels] = ["input_columns", "input_labels"].map((name) => readTexts(sheet, name, count));
  const area = requireArea(sheet, "preparation", { rows: count, columns: PREPARATION_FIELDS.length });
  const inputs: Input[] = [];
  names.forEach((name, row) => {
    const cellOf = (field: PreparationField): ReturnType<typeof cellIn> =>
      cellIn(area, row, PREPARATION_FIELDS.indexOf(field));
    const refuse = (field: PreparationField, wanted: string): never => {
      throw new UserError(
        `${cellAddress(cellOf(field))} in preparation ${describeContent(sheet.value(cellOf(field)))}, but it must be ${wanted}.`,
      );
    };
    const number = (field: PreparationField): number => {
      const value = sheet.value(cellOf(field));
      if (typeof value !== "number") throw new UserError(notANumberMessage(sheet, "preparation", cellOf(field)));
      return (field === "scale" || field === "width" || field === "position") && value <= 0
        ? refuse(field, "above 0")
        : value;
    };
    const [role, index, last] = [sheet.value(cellOf("role")), number("position") - 1, inputs.at(-1)];
    if (role === "category") {
      if (last?.role === "category" && last.index === index) last.labels.push(labels[row]);
      else inputs.push({ role, name, index, labels: [labels[row]] });
    } else if (role === "number" || role === "date") {
      const transform =
        sheet.value(cellOf("width")) === null ? null : { origin: number("origin"), width: number("width") };
      const [fill, centre, scale, min, max] = (["fill", "centre", "scale", "min", "max"] as const).map(number);
      inputs.push({ role, name, index, fill, transform, centre, scale, min, max });
    } else {
      refuse("role", "number, date or category");
    }
  });
  return inputs;
}

function readCoding(sheet: SheetSnapshot, settings: Settings, { layers }: Architecture): TargetCoding {
  const [name, task] = [settings.text("predicts"), settings.choice("task", TASK_KINDS)];
  const { units, activation } = layers[layers.length - 1];
  if (activation !== OUTPUT_OF[task] || units > 1 !== (task === "multiclass")) {
    throw new UserError(
      `The settings on the sheet ${sheet.name} have been changed: its last layer does not suit the task ${task}.`,
    );
  }
  if (task === "regression") {
    const [[centre, scale]] = requireNumbers(sheet, "target_scaling", { rows: 1, columns: 2 });
    return { task, name, centre, scale };
  }
  const labels = readTexts(sheet, "classes", Math.max(units, 2));
  const numeric = valuesIn(sheet, requireArea(sheet, "classes")).every(([value]) => typeof value === "number");
  return { task, name, labels, numeric };
}

export function readModel(sheet: SheetSnapshot): Model {
  const settings = new Settings(sheet, "model");
  const architecture = readArchitecture(settings);
  const target = readCoding(sheet, settings, architecture);
  assertLayersFit(architecture.layers, target.task === "regression" ? "squared" : "cross-entropy");
  return {
    preparation: {
      inputs: readInputs(sheet, architecture.inputs),
      hasHeader: settings.choice("header", ["yes", "no"]) === "yes",
      tableColumns: settings.number("columns", 2),
      targetIndex: settings.number("target at", 1) - 1,
    },
    target,
    layers: readLayers(sheet, architecture),
    weightDecay: settings.number("decay"),
  };
}
