// A model's networks and trees, read back from its sheet.
import { cellAddress } from "../../core/cells";
import { UserError } from "../../core/errors";
import { transpose } from "../../core/matrix";
import { cellIn, findArea, requireArea, requireNumbers, valuesIn } from "../../core/sheet/reading";
import type { SheetSettings } from "../../core/sheet/settings";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { type Input, inputWidth } from "../../data/prepare/preparation";
import type { Architecture } from "../../lesson/design";
import { readLayers } from "../../lesson/state";
import type { FittedNetwork } from "../../model/estimators/network";
import type { Piece } from "../../model/estimators/pieces";
import type { CategoryScores, Trees } from "../../model/estimators/trees";
import { networkBlockName } from "../../model/graph/blocks";
import type { Model } from "../../model/model";
import { ACTIVATION_NAMES } from "../../network/activations";

/** Reads a block, and refuses the first number that `obeys` rejects. */
function readChecked(
  sheet: SheetSnapshot,
  name: string,
  size: { rows: number; columns: number },
  obeys: (value: number, row: number, column: number, values: number[][]) => boolean,
): number[][] {
  const values = requireNumbers(sheet, name, size);
  values.forEach((line, row) => {
    const column = line.findIndex((value, at) => !obeys(value, row, at, values));
    if (column < 0) return;
    const cell = cellAddress(cellIn(requireArea(sheet, name), row, column));
    const message = `${cell} in ${name} cannot be ${line[column]}. Undo the change to it, or train again.`;
    throw new UserError("broken-sheet", message, { sheet: sheet.name, cell, block: name });
  });
  return values;
}

function isCounted(value: number, count: number): boolean {
  return Number.isInteger(value) && value >= 1 && value <= count;
}

/** "64 relu, then 32 relu", or "none". */
function parseHiddenLayers(text: string): Architecture["layers"] | undefined {
  const layers = (text === "none" ? [] : text.split(", then ")).map((part) => {
    const [, units, name] = /^([1-9]\d*) (.+)$/.exec(part) ?? [];
    const activation = ACTIVATION_NAMES.find((known) => known === name);
    return activation && { units: Number(units), activation, hasBias: true };
  });
  return layers.every((layer) => layer !== undefined) ? layers : undefined;
}

function readPieces(sheet: SheetSnapshot, name: string, inputs: number): Piece[] | undefined {
  const area = findArea(sheet, name);
  if (!area) return undefined;
  const values = readChecked(sheet, name, { rows: 3, columns: area.columns }, (value, row, column, all) =>
    row === 0 ? isCounted(value, inputs) : row === 1 || value > all[1][column],
  );
  return transpose(values).map(([input, from, to]) => ({ input: input - 1, from, to }));
}

function readCategoryScores(sheet: SheetSnapshot, inputs: Input[], count: number): CategoryScores[] {
  if (!findArea(sheet, "label_scores")) return [];
  const [values] = valuesIn(sheet, requireArea(sheet, "label_scores", { rows: 1, columns: count }));
  let end = 0;
  return inputs.flatMap((input) => {
    const [first, scores] = [end, values.slice(end, (end += inputWidth(input)))];
    if (scores.every((score) => score === null)) return [];
    if (scores.every((score) => typeof score === "number")) return [{ first, scores }];
    const message = `label_scores must have a number for each label of "${input.name}". Undo the change, or train again.`;
    throw new UserError("broken-sheet", message, { sheet: sheet.name, block: "label_scores" });
  });
}

function readTrees(sheet: SheetSnapshot, settings: SheetSettings, inputs: Input[], main: Architecture): Trees {
  const [count, depth] = [settings.number("trees", 1), settings.number("tree depth", 1)];
  const outputs = main.layers[main.layers.length - 1].units;
  const categoryScores = readCategoryScores(sheet, inputs, main.inputs);
  const featureCount = main.inputs + categoryScores.length;
  const tests = { rows: count, columns: depth };
  readChecked(sheet, "input_numbers", { rows: 1, columns: featureCount }, (value, _, column) => value === column + 1);
  readChecked(sheet, "tree_first_leaves", { rows: count, columns: 1 }, (value, tree) => value === (tree << depth) + 1);
  const features = readChecked(sheet, "tree_inputs", tests, (value) => isCounted(value, featureCount));
  const leaves = readChecked(
    sheet,
    "tree_leaves",
    { rows: count << depth, columns: 1 + outputs },
    (value, leaf, column) => column > 0 || value === leaf + 1,
  );
  return {
    ...{ depth, outputs, categoryScores },
    features: features.flat().map((number) => number - 1),
    thresholds: requireNumbers(sheet, "tree_thresholds", tests).flat(),
    leaves: leaves.flatMap((leaf) => leaf.slice(1)),
  };
}

export function readMembers(
  sheet: SheetSnapshot,
  settings: SheetSettings,
  inputs: Input[],
  main: Architecture,
): Pick<Model, "networks" | "trees"> {
  const networks: FittedNetwork[] = [{ layers: readLayers(sheet, main) }];
  for (let network = 1; settings.has(`network ${network + 1}`); network++) {
    const hidden = settings.parsed(`network ${network + 1}`, 'like "8 tanh"', parseHiddenLayers);
    const pieces = readPieces(sheet, networkBlockName(network, "pieces"), main.inputs);
    const architecture = { inputs: pieces?.length ?? main.inputs, layers: [...hidden, ...main.layers.slice(-1)] };
    const layers = readLayers(sheet, architecture, (name) => networkBlockName(network, name));
    networks.push({ layers, ...(pieces && { pieces }) });
  }
  const trees = settings.has("trees") ? readTrees(sheet, settings, inputs, main) : undefined;
  const count = networks.length + (trees ? 1 : 0);
  const isBlend = count > 1 || findArea(sheet, "shares");
  const shares = isBlend ? requireNumbers(sheet, "shares", { rows: count, columns: 1 }).flat() : [1];
  return {
    networks: networks.map((network, i) => ({ ...network, share: shares[i] })),
    ...(trees && { trees: { ...trees, share: shares[count - 1] } }),
  };
}
