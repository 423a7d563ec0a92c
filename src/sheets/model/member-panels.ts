// The blocks of the model sheet that hold its networks and its trees.
import { build, type Matrix, transpose } from "../../core/matrix";
import { inputNames } from "../../data/prepare/preparation";
import { axisLabel } from "../../lesson/blocks/axis-labels";
import { layerPhrase } from "../../lesson/blocks/names";
import { parameterBlocks } from "../../lesson/blocks/parameter-blocks";
import { architectureOf } from "../../lesson/design";
import { parameterValues } from "../../lesson/lesson";
import { labelsOf } from "../../lesson/presets/table-rows";
import { treeCount } from "../../model/estimators/trees";
import { networkBlockName, transposedName } from "../../model/graph/blocks";
import { featureNames } from "../../model/graph/lower-members";
import type { Model, TreesMember } from "../../model/model";
import { formatFor } from "../number-formats";
import type { Panel } from "../page";

export function numbersPanel(
  name: string,
  caption: string,
  values: (number | null)[][],
  more: Partial<Panel> = {},
): Panel {
  const size = { rows: values.length, columns: values[0].length };
  return { name, title: name, caption, ...size, style: "record", content: { values }, ...more };
}

/** TRANSPOSE works only in an array formula, and a prediction is an ordinary one. */
export function transposedPanel({ title, rows, columns, rowLabel, columnLabel, numberFormat }: Panel): Panel {
  const turned = { rows: columns, columns: rows, rowLabel: columnLabel, columnLabel: rowLabel };
  const name = transposedName(title);
  return {
    ...turned,
    name,
    title: name,
    style: "calculated",
    numberFormat,
    content: { arrayFormula: `=TRANSPOSE(${title})` },
  };
}

export function weightPanels(model: Model, network: number): Panel[] {
  const { layers, pieces } = model.networks[network];
  const architecture = architectureOf(layers);
  const labels = labelsOf(model.preparation, model.target);
  if (pieces) labels.inputs = pieces.map((_, i) => `piece ${i + 1}`);
  const parameters = parameterValues(layers);
  return parameterBlocks(architecture).map((block) => {
    const values: Matrix = parameters.get(block.name) ?? [];
    const caption = `The ${block.name.startsWith("b_") ? "biases" : "weights"} of ${layerPhrase(architecture, block.layer)}`;
    return numbersPanel(networkBlockName(network, block.name), caption, values, {
      rowLabel: axisLabel(block.rows, architecture, labels),
      columnLabel: axisLabel(block.columns, architecture, labels),
      numberFormat: formatFor(values),
    });
  });
}

export function piecePanels({ networks }: Model, network: number): Panel[] {
  const { pieces } = networks[network];
  if (!pieces) return [];
  const values = transpose(pieces.map(({ input, from, to }) => [input + 1, from, to]));
  return [
    numbersPanel(networkBlockName(network, "pieces"), "Each rises from −0.5 to 0.5 along one input", values, {
      rowLabel: (row) => ["input", "from", "to"][row],
      columnLabel: (column) => `piece ${column + 1}`,
    }),
  ];
}

/** The keys by which LOOKUP picks one of a row's inputs, or of the category scores that follow them. */
export function inputNumbersPanel({ preparation, trees }: Model): Panel {
  const all = featureNames(preparation, trees);
  return numbersPanel("input_numbers", "How pieces and trees refer to the inputs", [all.map((_, i) => i + 1)], {
    columnLabel: (column) => all[column],
  });
}

export function labelScorePanels({ preparation }: Model, { categoryScores }: TreesMember): Panel[] {
  if (categoryScores.length === 0) return [];
  const names = inputNames(preparation);
  const values = names.map((): number | null => null);
  for (const { first, scores } of categoryScores) values.splice(first, scores.length, ...scores);
  const caption = "The trees test a category by its label's score";
  return [numbersPanel("label_scores", caption, [values], { columnLabel: (column) => names[column] })];
}

export function treePanels({ target }: Model, trees: TreesMember): Panel[] {
  const { depth, outputs, features, thresholds, leaves } = trees;
  const count = treeCount(trees);
  const rowLabel = (row: number): string => `tree ${row + 1}`;
  const byLevel = { rowLabel, columnLabel: (level: number) => `adds ${2 ** level}` };
  const headers = ["leaf", ...(target.task === "multiclass" ? target.labels : [target.name])];
  return [
    numbersPanel(
      "tree_inputs",
      "The input that each level tests",
      build(count, depth, (tree, level) => features[tree * depth + level] + 1),
      byLevel,
    ),
    numbersPanel(
      "tree_thresholds",
      "What that input must be above",
      build(count, depth, (tree, level) => thresholds[tree * depth + level]),
      byLevel,
    ),
    numbersPanel(
      "tree_first_leaves",
      "Where the count starts",
      build(count, 1, (tree) => (tree << depth) + 1),
      { rowLabel },
    ),
    numbersPanel(
      "tree_leaves",
      "What each leaf adds to the sums",
      build(count << depth, 1 + outputs, (leaf, column) =>
        column === 0 ? leaf + 1 : leaves[leaf * outputs + column - 1],
      ),
      { columnLabel: (column) => headers[column] },
    ),
  ];
}
