// The model sheet, which is the saved model: its preparation and weights in labelled cells.
import type { Constant, SheetPlan } from "../../core/sheet/plan";
import type { Setting } from "../../core/sheet/settings";
import { counted, quoted } from "../../core/wording";
import type { Input } from "../../data/prepare/preparation";
import { classValue, type TargetCoding } from "../../data/prepare/target";
import { architectureOf, architectureSettings, architectureText } from "../../lesson/design";
import { describeLayers } from "../../model/estimators/network";
import { treeCount } from "../../model/estimators/trees";
import { PREPARATION_FIELDS, type PreparationField, rareLabelsName } from "../../model/graph/blocks";
import { membersOf } from "../../model/members";
import { hiddenLayersOf, kindOfModel, type Model, type TreesMember } from "../../model/model";
import { seriesInputOf } from "../../model/series/horizon";
import { overhangFor, Page, type Panel, PRINTED_COLUMNS, widthOf } from "../page";
import { settingsPanel } from "../settings-panel";
import { addRanges, decisionSettings, importancePanels, thresholdPanels } from "./decision-panels";
import {
  inputNumbersPanel,
  labelScorePanels,
  numbersPanel,
  piecePanels,
  transposedPanel,
  treePanels,
  weightPanels,
} from "./member-panels";
import { addRecord } from "./record-block";
import { addSeries } from "./series-blocks";

/** Marks a category's commonest label, in place of a fill. */
export const COMMONEST = "commonest";

function preparationRows(
  input: Input,
  _: number,
  inputs: Input[],
): { name: string; label: Constant; fields: Constant[] }[] {
  const row = (
    label: Constant,
    fields: Partial<Record<PreparationField, Constant>>,
  ): ReturnType<typeof preparationRows>[number] => {
    const all = { role: input.role, ...fields, position: input.index + 1 };
    return { name: input.name, label, fields: PREPARATION_FIELDS.map((field) => all[field] ?? null) };
  };
  if (input.role === "category")
    return input.labels.map((label, slot) =>
      row(label, { ...(input.isText && { role: "word" }), fill: slot === input.commonest ? COMMONEST : null }),
    );
  const { fill, transform, centre, scale, min, max } = input;
  return [
    row(null, { fill, ...transform, centre, scale, min, max, clamped: input.clamped ? "yes" : null }),
    ...(input.calendar ?? []).map((feature) => row(feature, { role: "calendar" })),
    ...(input.gaps ?? []).map(({ place, ...numbers }) => row(inputs[place].name, { role: "gap", ...numbers })),
  ];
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
    const classes = target.labels.map((label) => classValue(target, label));
    return textPanel("classes", caption, classes);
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

/** One row for each input column and then the target, each in JSON. */
function conventionsPanel({ preparation, target }: Model): Panel {
  const columns = [...preparation.inputs, target];
  const texts = columns.map(({ conventions }) => (conventions ? JSON.stringify(conventions) : null));
  const panel = textPanel("conventions", "How each column was written, so that new rows are read alike", texts);
  return { ...panel, rowLabel: (row) => columns[row].name };
}

function rareLabelPanels(input: Input): Panel[] {
  if (input.role !== "category" || !input.rareLabels) return [];
  return [textPanel(rareLabelsName(input.index), `Of ${quoted(input.name)}`, input.rareLabels)];
}

function classWeightPanels(target: TargetCoding): Panel[] {
  if (target.task === "regression" || !target.classWeights) return [];
  const caption = "The prediction has the greatest probability × weight";
  return [numbersPanel("class_weights", caption, [target.classWeights], { columnLabel: (i) => target.labels[i] })];
}

function limitSettings(target: TargetCoding): Setting[] {
  if (target.task !== "regression") return [];
  return Object.entries({ "at least": target.least, "at most": target.most }).filter(
    (entry): entry is [string, number] => entry[1] !== undefined,
  );
}

function memberSettings({ networks, trees }: Model): Setting[] {
  const others = networks.map((network, i): Setting => [
    `network ${i + 1}`,
    describeLayers(hiddenLayersOf(network)) || "none",
  ]);
  const ofTrees: Setting[] = trees
    ? [
        ["trees", treeCount(trees)],
        ["tree depth", trees.depth],
      ]
    : [];
  return [...architectureSettings(architectureOf(networks[0].layers)), ...others.slice(1), ...ofTrees];
}

function introduction(model: Model): string {
  const { networks, trees, target } = model;
  const kinds = {
    linear: seriesInputOf(model.preparation) ? "forecast" : "linear model",
    network: `${architectureText(architectureOf(networks[0].layers))} network`,
    blend: `blend of ${counted(networks.length, "network")}${trees ? ` and ${counted(treeCount(trees), "tree")}` : ""}`,
  };
  return (
    `This ${kinds[kindOfModel(model)]} predicts ${target.name}. This sheet is the saved model: keep it to ` +
    "predict, export or train further. Prediction sheets read these cells, so leave them as they are" +
    (target.task === "binary" ? ", except for the threshold." : ".")
  );
}

function addShares(page: Page, model: Model): void {
  const members = membersOf(model);
  const shares = members.map(({ share }) => [share]);
  page.heading("Blend");
  page.paragraph(
    "Each member gives a sum for each output. The model's sum is the total of those, each times its share.",
  );
  page.panels([
    numbersPanel("shares", "They add up to 1", shares, { rowLabel: (row) => members[row].name, numberFormat: "0.000" }),
  ]);
}

function addTrees(page: Page, model: Model, trees: TreesMember): void {
  page.heading("Trees");
  page.paragraph(
    "Each tree makes one test at each level. Start from its first leaf, and add the level's number wherever the input is " +
      "above the threshold: that is the row's leaf. The trees' sum is the total of the row's leaves.",
  );
  page.panels(labelScorePanels(model, trees));
  for (const panel of treePanels(model, trees)) page.panels([panel]);
}

export function modelPlan(model: Model, name: string): SheetPlan {
  const { preparation, target, networks, trees, weightDecay } = model;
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
      rowLabel: (row) => `input ${row + 1}`,
      columnLabel: (column) => PREPARATION_FIELDS[column],
      style: "record",
      content: { values: rows.map((row) => row.fields) },
    },
  ];
  const weights = networks.map((_, network) => weightPanels(model, network));
  const transposedPanels = weights
    .flat()
    .filter(({ title }) => !title.endsWith("_o"))
    .map(transposedPanel);
  const settings = settingsPanel("model", [
    ["predicts", target.name],
    ["task", target.task],
    ...(target.dates ? [["shown as", target.dates] satisfies Setting] : []),
    ...limitSettings(target),
    ...decisionSettings(model),
    ...memberSettings(model),
    ["header", preparation.hasHeader ? "yes" : "no"],
    ["columns", preparation.tableColumns],
    ["target at", preparation.targetIndex + 1],
    ["decay", weightDecay],
  ]);

  const conventions = conventionsPanel(model);
  const rarePanels = preparation.inputs.flatMap(rareLabelPanels);

  const page = new Page(name, PRINTED_COLUMNS);
  page.title("Model");
  page.paragraph(introduction(model));
  page.gap();
  page.panels([settings, targetPanel(target), ...thresholdPanels(target), ...classWeightPanels(target)]);
  page.heading("Preparation");
  page.paragraph(
    "A blank number takes its fill. Where there is an origin and a width, u = (x − origin) / width, and x becomes " +
      "SIGN(u) × LN(1 + ABS(u)). The input is then (x − centre) / scale. A category gives one input for each label.",
  );
  if (preparation.inputs.some((input) => input.role !== "category" && input.clamped)) {
    page.paragraph(
      "A clamped x is first held between its min and its max. A calendar input is 1 on its weekday, or the sine or " +
        "cosine of 2π × the share of the year (of 365.25 days) or of the day.",
    );
  }
  if (preparation.inputs.some((input) => input.role !== "category" && input.gaps))
    page.paragraph("A gap's x is its column less the column in input_labels, or its fill if either is blank.");
  if (preparation.inputs.some((input) => input.role === "category" && input.isText))
    page.paragraph("A word's input is 1 if the text has it between spaces or punctuation, in capitals or not.");
  page.panels(inputPanels);
  page.panels([conventions, ...importancePanels(model)]);
  const isBlend = kindOfModel(model) === "blend";
  if (isBlend) addShares(page, model);
  // One wide block would spread the whole sheet over dozens of pages, most of them empty.
  if (weights[0].some((panel) => widthOf(panel) > PRINTED_COLUMNS)) {
    page.paragraph("The weights below are too wide for a page, so the print area ends here.");
    page.endPrintArea();
  }
  page.heading(isBlend ? "Weights of network 1" : "Weights");
  page.panels(weights[0]);
  page.endPrintArea();
  for (let network = 1; network < networks.length; network++) {
    page.heading(`Weights of network ${network + 1}`);
    page.panels(piecePanels(model, network));
    page.panels(weights[network]);
  }
  if (trees || networks.some(({ pieces }) => pieces)) page.panels([inputNumbersPanel(model)]);
  if (transposedPanels.length > 0) page.heading("Transposed, for prediction formulas", "subheading");
  page.panels(transposedPanels);
  if (rarePanels.length > 0) page.heading("Labels seen in training, but too rare for an input", "subheading");
  page.panels(rarePanels);
  const time = seriesInputOf(preparation);
  if (time) addSeries(page, time);
  if (model.ranges) addRanges(page, model, model.ranges);
  if (trees) addTrees(page, model, trees);
  if (model.record) addRecord(page, model.record);
  return page.plan();
}
