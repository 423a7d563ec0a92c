// From what a user asks for to all that a sheet needs.
import { UserError } from "../../core/errors";
import { counted } from "../../core/wording";
import type { Table } from "../../data/detect/table";
import { readTarget, type Target, type TaskKind } from "../../data/prepare/target";
import { examplesOf, initialisationOf, layerConfigs, networkOf, specShapes } from "../../network/from-spec";
import { isDense, isVector, outputLayer, parametersOf } from "../../network/layers/kinds";
import { sizeOf } from "../../network/layers/shape";
import type { AnyNetwork } from "../../network/network";
import { type NotationName, NOTATIONS } from "../../network/notation";
import { assertLayersFit } from "../../network/rules";
import { DEFAULT_SEED, fieldError, type LayerSpec, parseSpec, type Spec } from "../../network/spec";
import { stableRate } from "../../network/stable-rate";
import { assertLabelsFit } from "../blocks/labels";
import { type Design, trainingRulesOf } from "../design";
import { designOf, type Lesson } from "../lesson";
import { assertWithinLimits, TooManyRowsError } from "../limits";
import { preset } from "./presets";
import { type LessonRecipe, recipeOf, suggestedOutput, suggestedSpec } from "./recipe";
import { sampled, splitRows, trainRowsInSample } from "./split-rows";
import { tableRows } from "./table-rows";
import { withRowsOfText } from "./text-recipe";
import { withDropout } from "./training-choices";

export interface TableChoice {
  table: Table;
  /** An index into the table's columns. */
  target: number;
  task?: TaskKind;
  /** The rest are held out. */
  trainRows?: number;
  /** Train on rows picked at random, not on the first ones. */
  shuffle?: boolean;
  raw?: boolean;
}

export interface LessonRequest {
  /** By default the tutorial, or with a table, a small network that suits it. */
  recipe?: LessonRecipe;
  data?: TableChoice;
  /** In place of the recipe's hidden layers. All the weights are then drawn anew. */
  hidden?: number[];
  learningRate?: number;
  seed?: number;
  /** Use only this many rows, picked at random. */
  sample?: number;
  chain?: number;
  notation?: NotationName;
}

function withoutWeights({ activation, units, weights, bias, dropout, eachStep }: LayerSpec): LayerSpec {
  return { activation, units: weights?.length ?? units, bias: bias !== false, dropout, eachStep };
}

/** The dense hidden layers are replaced. Layers of other kinds stay, ahead of them. */
function withHiddenLayers(layers: readonly LayerSpec[], hidden: readonly number[]): LayerSpec[] {
  const old = layers.slice(0, -1).filter(isDense).map(withoutWeights);
  const { eachStep } = outputLayer(layers);
  const like = (i: number): LayerSpec => old[Math.min(i, old.length - 1)] ?? { activation: "sigmoid", eachStep };
  return [
    ...layers.slice(0, -1).filter((layer) => !isDense(layer)),
    ...hidden.map((units, i) => ({ ...like(i), units })),
    withoutWeights(outputLayer(layers)),
  ];
}

function withChanges(spec: Spec, { recipe, hidden, learningRate, seed }: LessonRequest): Spec {
  const stack = hidden ? withHiddenLayers(spec.layers, hidden) : spec.layers;
  const layers = recipe?.dropout === undefined ? stack : withDropout(stack, recipe.dropout);
  return parseSpec({ ...spec, layers, learningRate: learningRate ?? spec.learningRate, seed: seed ?? spec.seed });
}

/** Refuses before any weights are drawn or rows encoded, since those are what a huge request would be slow at. */
function assertFits(spec: Spec, size: Pick<Design, "inputs" | "rows" | "heldOutRows" | "scoring">, sheets = 1): void {
  const { loss = "squared", reduction = "sum", trainBias = true } = spec;
  const layers = layerConfigs(spec);
  assertLayersFit(layers, loss);
  specShapes(spec, size.inputs);
  if ((spec.batchSize ?? 0) > size.rows)
    throw fieldError(
      "batchSize",
      `is ${spec.batchSize}, but that is more than the ${counted(size.rows, "training row")}`,
    );
  assertWithinLimits(
    {
      ...size,
      ...trainingRulesOf(spec),
      inputShape: spec.inputShape,
      layers,
      loss,
      reduction,
      trainBias,
      initialisation: "scaled",
    },
    sheets,
  );
}

function specForTable({ spec, isPreset, readsImages }: LessonRecipe, target: Target): Spec {
  const network = { ...spec, input: undefined, target: undefined };
  if (!isPreset) return network;
  if (spec.layers.some((layer) => parametersOf(layer).some(([name]) => !isVector(name))))
    return { ...network, learningRate: undefined };
  const { layer, loss } = suggestedOutput(target.task, target.labels.length);
  return {
    ...network,
    layers: [...spec.layers.slice(0, -1), layer],
    loss,
    learningRate: readsImages ? spec.learningRate : undefined,
  };
}

function lessonOnTable(request: LessonRequest, data: TableChoice): Lesson {
  if (request.recipe?.text)
    throw new UserError("invalid-option", "This example learns from a text, not from a table.", { field: "data" });
  const { table } = data;
  const target = readTarget(table, data.target, data.task);
  const recipe = request.recipe ?? recipeOf(suggestedSpec(target.task, target.labels.length));
  const spec = withChanges(specForTable(recipe, target), request);
  const { fittedTo, readsImages } = recipe;
  const [{ sample }, usable] = [request, target.rows.length];
  const ownRows = readsImages ? Math.round(0.8 * usable) : fittedTo && Math.min(fittedTo.trainRows, usable);
  const trainRows = data.trainRows ?? (ownRows && trainRowsInSample(ownRows, usable, sample));
  const shuffle = data.shuffle || (readsImages && data.trainRows === undefined);
  const split = splitRows(target.rows, { trainRows, shuffle, sample }, spec.seed ?? DEFAULT_SEED);
  const output = outputLayer(layerConfigs(spec));
  if (output.eachStep)
    throw fieldError(
      `layers[${spec.layers.length - 1}].eachStep`,
      "needs a target for each step, but a table has one for each row",
    );
  const readsTokens = !!layerConfigs(spec)[0].vocabulary;
  // Leaving out a pixel or a token that never varies would shift all those after it.
  const keepsPlaces = !!spec.inputShape || readsTokens;
  const scale = data.raw || fittedTo?.raw || readsTokens ? "raw" : readsImages ? "shared" : "standard";
  const rows = tableRows(table, data.target, target, split, output, { scale, keepsPlaces });

  const [first] = spec.layers;
  const fixedInputs = spec.inputShape ? sizeOf(spec.inputShape) : isDense(first) && first.weights?.[0].length;
  if (fixedInputs && fixedInputs !== rows.inputs) {
    const misfit = `is for ${counted(fixedInputs, "input")}, but ${table.source} gives ${rows.inputs}.`;
    throw fieldError(
      spec.inputShape ? "inputShape" : "layers[0].weights",
      [misfit, ...rows.leftOut].join(" ").replace(/\.$/, ""),
    );
  }
  const scoring = target.task === "regression" ? "numbers" : "classes";
  const size = {
    inputs: rows.inputs,
    rows: split.training.length,
    heldOutRows: split.heldOut.length,
    scoring,
  } as const;
  assertFits(spec, size, request.chain);

  const encoded = rows.encode();
  const network = networkOf(spec, encoded.examples);
  const isMeant = fittedTo || readsImages;
  return {
    sheetName: recipe.sheetName,
    title: isMeant || !recipe.isPreset ? recipe.title : recipeOf(spec).title,
    // A preset's explanation is about its own rows.
    introduction: [...(isMeant && recipe.explanation ? [recipe.explanation] : []), rows.notes.join(" ")],
    ...(readsImages && { point: recipe.point }),
    network: { ...network, learningRate: spec.learningRate ?? stableRate(network, encoded.examples) },
    ...encoded,
    labels: rows.labels,
    scoring,
    initialisation: initialisationOf(spec),
  };
}

function withOwnRows(recipe: LessonRecipe, seed: number): LessonRecipe {
  const rows = recipe.generateRows?.();
  return rows
    ? { ...recipe, spec: { ...recipe.spec, ...rows.examples }, heldOut: rows.heldOut }
    : withRowsOfText(recipe, seed);
}

function lessonOnOwnRows(request: LessonRequest, recipe: LessonRecipe): Lesson {
  const spec = withChanges(recipe.spec, request);
  const { input, target } = examplesOf(spec);
  const rows = sampled([...input.keys()], request.sample, spec.seed ?? DEFAULT_SEED);
  // One batch's loss says little about training, so a sheet with batches always scores all its rows.
  const scoring = recipe.scoring ?? (spec.batchSize ? "numbers" : "none");
  assertFits(
    spec,
    { inputs: input[0].length, rows: rows.length, heldOutRows: recipe.heldOut?.input.length ?? 0, scoring },
    request.chain,
  );
  const network = networkOf(spec, { input, target });
  const examples = { input: rows.map((row) => input[row]), target: rows.map((row) => target[row]) };
  const choosesRate = recipe.choosesRate && spec.learningRate === undefined;
  const changed = [
    request.hidden && " Here its hidden layers have been changed.",
    recipe.isPreset && spec.learningRate !== recipe.spec.learningRate && " Here it starts from another learning rate.",
    rows.length < input.length && " Here it has only a sample of its rows.",
  ]
    .filter(Boolean)
    .join("");
  return {
    sheetName: recipe.sheetName,
    title: recipe.title,
    introduction: recipe.explanation ? [recipe.explanation + changed] : [],
    ...(recipe.explanation && { point: recipe.point ?? [] }),
    network: choosesRate ? { ...network, learningRate: stableRate(network, examples) } : network,
    examples,
    heldOut: recipe.heldOut,
    labels: recipe.labels ?? {},
    scoring,
    initialisation: initialisationOf(spec),
  };
}

export function buildLesson(request: LessonRequest): Lesson {
  const { data, recipe, notation, hidden } = request;
  if (notation !== undefined && !NOTATIONS.includes(notation))
    throw new UserError("invalid-option", `\`notation\` must be ${NOTATIONS.join(" or ")}.`, { field: "notation" });
  const plain = data
    ? lessonOnTable(request, data)
    : lessonOnOwnRows(request, withOwnRows(recipe ?? preset("tutorial"), request.seed ?? DEFAULT_SEED));
  const { title, labels } = recipe?.spec ?? {};
  const lesson = { ...plain, title: title ?? plain.title, presentation: { notation, title, labels } };
  // Other hidden layers than the spec's may lack a block that it labels.
  if (!hidden) assertLabelsFit(designOf(lesson));
  return lesson;
}

/** The same request on a sample of its rows, with the same share of them held out. */
export function onSample(request: LessonRequest, sample: number): LessonRequest {
  const { data } = request;
  if (data?.trainRows === undefined) return { ...request, sample };
  const { rows } = readTarget(data.table, data.target, data.task);
  return { ...request, sample, data: { ...data, trainRows: trainRowsInSample(data.trainRows, rows.length, sample) } };
}

const PREVIEW_ROWS = 1000;

/** The network that a request gives, quickly: from a sample of its rows, and with no search for a rate. */
export function previewNetwork(request: LessonRequest, sample = PREVIEW_ROWS): AnyNetwork {
  // The batch may be larger than the sample, and has no part in the network's shape.
  const { recipe } = request;
  const small = recipe?.spec.batchSize ? { ...recipe, spec: { ...recipe.spec, batchSize: 1 } } : recipe;
  try {
    return buildLesson({ ...onSample(request, sample), recipe: small, chain: 1, learningRate: 0 }).network;
  } catch (error) {
    if (error instanceof TooManyRowsError && error.rowsThatFit < sample)
      return previewNetwork(request, error.rowsThatFit);
    throw error;
  }
}
