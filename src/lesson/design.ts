// The design of an iteration sheet: all that decides which blocks it has, and their shapes.
import { UserError } from "../core/errors";
import { findArea } from "../core/sheet/reading";
import { type Setting, SETTINGS_NAMES, SheetSettings } from "../core/sheet/settings";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import type { ActivationName } from "../network/activations";
import { shapesOf } from "../network/forward-graph";
import { type Initialisation, INITIALISATIONS } from "../network/initialise";
import { configText, parseConfig } from "../network/layers/config-text";
import type { DenseConfig } from "../network/layers/dense";
import { allLayers, configOf, isDense, type LayerConfig, type LayerSpec, outputLayer } from "../network/layers/kinds";
import { type Shape, sizeOf } from "../network/layers/shape";
import { type Layer, LOSS_NAMES, type LossName, type Reduction, REDUCTIONS } from "../network/network";
import { OPTIMIZER_NAMES, type OptimizerName } from "../network/optimizers";
import { assertLayersFit } from "../network/rules";
import { DEFAULT_SEED, MAX_HIDDEN_LAYERS } from "../network/spec";
import { type Presentation, presentationSettings, readPresentation, withOvertypedHeadings } from "./presentation";
import { TOKEN_UNITS, type TokenUnit } from "./text/vocabulary";

export const SCORINGS = ["none", "numbers", "classes"] as const;
export type Scoring = (typeof SCORINGS)[number];

export const EXERCISE_MODES = ["practice", "assessed"] as const;
export type ExerciseMode = (typeof EXERCISE_MODES)[number];

/** The setting from which Repair restores a lost learning rate. Format 1 lacks it. */
export const STARTING_RATE = "first rate";

export interface ExerciseTerms {
  mode: ExerciseMode;
  /** The blocks that the student fills in. */
  blanks: string[];
  /** Above 0, typed answers this close to the right ones are accepted. */
  tolerance: number;
  /** Finds this sheet in the lecturer's key. */
  variant: string;
}

export interface Architecture<Config extends LayerConfig = DenseConfig> {
  /** The length of a row of input. */
  inputs: number;
  /** Where that row is an image or a sequence. */
  inputShape?: Shape;
  layers: Config[];
}

export type AnyArchitecture = Architecture<LayerConfig>;

export interface Design extends AnyArchitecture, Presentation {
  rows: number;
  heldOutRows: number;
  loss: LossName;
  reduction: Reduction;
  trainBias: boolean;
  /** Absent for plain gradient descent. */
  optimizer?: OptimizerName;
  /** The decay that the sheet was made with, if any. Its present one is in its own block. */
  weightDecay?: number;
  batchSize?: number;
  /** The seed of the dropout masks, if there are any. */
  seed?: number;
  /** Of a sheet from an earlier release. Format 1 has no held-out loss, and neither has a data sheet. */
  olderFormat?: 1 | 2;
  scoring: Scoring;
  /** Set if the sheet has a vocabulary, which its token numbers stand for. */
  tokens?: TokenUnit;
  /** How "New random weights" draws. */
  initialisation: Initialisation;
  exercise?: ExerciseTerms;
}

export function rowsPerStep({ batchSize, rows }: Design): number {
  return batchSize ?? rows;
}

/** With batches, `input` and `target` are the batch, and all the rows lie on a sheet of their own. */
export function hasDataSheet({ batchSize, olderFormat }: Design): boolean {
  return !!batchSize && !olderFormat;
}

/** The blocks that hold the rows of one step. In older formats, a batch is a copy beside all the rows. */
export function stepNames(design: Design): Record<"input" | "target" | "ones", string> {
  const prefix = design.batchSize && !hasDataSheet(design) ? "batch_" : "";
  return { input: `${prefix}input`, target: `${prefix}target`, ones: `${prefix}ones` };
}

export function hasDropout({ layers }: AnyArchitecture): boolean {
  return allLayers(layers).some(({ dropout }) => dropout);
}

/** Whether an iteration depends on those before it by more than its weights. */
export function isStateful(design: Design): boolean {
  return !!design.optimizer || !!design.batchSize || hasDropout(design);
}

export function hasHeldOutCurve({ heldOutRows, scoring, olderFormat, exercise }: Design): boolean {
  return heldOutRows > 0 && scoring !== "none" && olderFormat !== 1 && !exercise;
}

type TrainingRules = Pick<Design, "optimizer" | "weightDecay" | "batchSize" | "seed">;

/** The training rules of a spec or a network, keeping only what differs from plain full-batch gradient descent. */
export function trainingRulesOf(from: TrainingRules & { layers: readonly LayerSpec[] }): TrainingRules {
  const { optimizer, weightDecay, batchSize, seed = DEFAULT_SEED, layers } = from;
  return {
    ...(optimizer && optimizer !== "sgd" && { optimizer }),
    ...(!!weightDecay && { weightDecay }),
    ...(!!batchSize && { batchSize }),
    ...(allLayers(layers).some(({ dropout }) => dropout) && { seed }),
  };
}

const RULE_SETTINGS = {
  optimizer: "optimizer",
  weightDecay: "first decay",
  batchSize: "batch size",
  seed: "mask seed",
} as const;

function ruleSettings(design: Design): Setting[] {
  return Object.entries(RULE_SETTINGS).flatMap(([field, key]): Setting[] => {
    const value = design[field as keyof TrainingRules];
    return value === undefined ? [] : [[key, value]];
  });
}

function readRules(settings: SheetSettings, { layers }: AnyArchitecture): TrainingRules {
  const { optimizer, weightDecay, batchSize, seed } = RULE_SETTINGS;
  const wholeNumber = (key: string, least: number): number =>
    settings.parsed(key, `a whole number from ${least}`, (text) =>
      /^\d+$/.test(text) && Number(text) >= least ? Number(text) : undefined,
    );
  return trainingRulesOf({
    layers,
    optimizer: settings.has(optimizer) ? settings.choice(optimizer, OPTIMIZER_NAMES) : undefined,
    weightDecay: settings.has(weightDecay) ? settings.number(weightDecay) : undefined,
    batchSize: settings.has(batchSize) ? wholeNumber(batchSize, 1) : undefined,
    seed: settings.has(seed) ? wholeNumber(seed, 0) : undefined,
  });
}

export function architectureOf(layers: readonly Layer[]): Architecture {
  return { inputs: layers[0].weights[0].length, layers: layers.map(configOf).filter(isDense) };
}

export function inputShapeOf({ inputs, inputShape }: AnyArchitecture): Shape {
  return inputShape ?? [inputs];
}

const shapes = new WeakMap<AnyArchitecture, Shape[]>();

/** The input's shape, then each layer's output's. Cached, as an architecture never changes once it is made. */
export function layerShapes(architecture: AnyArchitecture): Shape[] {
  const all = shapes.get(architecture) ?? shapesOf(architecture.layers, inputShapeOf(architecture));
  shapes.set(architecture, all);
  return all;
}

/** A layer's activation. A kind of layer that has none counts as linear. */
export function activationOf({ layers }: AnyArchitecture, layer: number): ActivationName {
  return layers[layer].activation ?? "linear";
}

/** The most numbers that one example has at the input or in any layer. */
export function widestLayer(architecture: AnyArchitecture): number {
  return Math.max(...layerShapes(architecture).map(sizeOf));
}

/** With one output the classes are its 0 and 1; with several, they are the outputs' numbers. */
export function firstClassNumber({ layers }: AnyArchitecture): number {
  return outputLayer(layers).units === 1 ? 0 : 1;
}

/** "4-3-1", "6×6 → 4×4×2 → 1" */
export function architectureText(architecture: AnyArchitecture): string {
  return layerShapes(architecture)
    .map((shape) => shape.join("×"))
    .join(architecture.inputShape || !architecture.layers.every(isDense) ? " → " : "-");
}

export function architectureSettings({ inputs, inputShape, layers }: AnyArchitecture): Setting[] {
  return [
    ["inputs", inputs],
    ...(inputShape ? [["input shape", inputShape.join(" by ")] satisfies Setting] : []),
    ...layers.map((config, i): Setting => [`layer ${i + 1}`, configText(config)]),
  ];
}

function readLayerConfigs<Config>(settings: SheetSettings, parse: (text: string) => Config | undefined): Config[] {
  const layers: Config[] = [];
  do {
    layers.push(settings.parsed(`layer ${layers.length + 1}`, 'like "3 sigmoid"', parse));
  } while (layers.length <= MAX_HIDDEN_LAYERS && settings.has(`layer ${layers.length + 1}`));
  return layers;
}

/** Reads an architecture whose layers must all be dense. */
export function readArchitecture(settings: SheetSettings): Architecture {
  const parseDense = (text: string): DenseConfig | undefined => [parseConfig(text) ?? []].flat().find(isDense);
  return { layers: readLayerConfigs(settings, parseDense), inputs: settings.number("inputs", 1) };
}

function readAnyArchitecture(settings: SheetSettings): AnyArchitecture {
  const [layers, inputs] = [readLayerConfigs(settings, parseConfig), settings.number("inputs", 1)];
  if (!settings.has("input shape")) return { inputs, layers };
  const inputShape = settings.parsed("input shape", `like "4 by 5", with ${inputs} values in all`, (text) => {
    const shape = text.split(" by ").map(Number);
    return /^\d+( by \d+){0,2}$/.test(text) && sizeOf(shape) === inputs ? shape : undefined;
  });
  return { inputs, inputShape, layers };
}

/** A data sheet may gain or lose rows, so the settings can say only how many it began with. */
function rowCountKeys(onDataSheet: boolean): [training: string, heldOut: string] {
  return onDataSheet ? ["first rows", "first held out"] : ["rows", "held out"];
}

export function designSettings(design: Design): Setting[] {
  const { exercise } = design;
  const [rows, heldOut] = rowCountKeys(hasDataSheet(design));
  const exerciseSettings: Setting[] = exercise
    ? [
        ["exercise", exercise.mode],
        ["variant", exercise.variant],
        ["tolerance", exercise.tolerance],
        ...exercise.blanks.map((name): Setting => ["blank", name]),
      ]
    : [];
  return [
    [rows, design.rows],
    [heldOut, design.heldOutRows],
    ...architectureSettings(design),
    ["loss", design.loss],
    ["reduction", design.reduction],
    ["biases", design.trainBias ? "trained" : "frozen"],
    ...ruleSettings(design),
    ["scores", design.scoring],
    ["new weights", design.initialisation],
    ...(design.tokens ? [["tokens", design.tokens] satisfies Setting] : []),
    ...presentationSettings(design),
    ...exerciseSettings,
  ];
}

export function designFrom(settings: SheetSettings): Design {
  const architecture = readAnyArchitecture(settings);
  const { format } = settings;
  const [rows, heldOut] = rowCountKeys(format > 2 && settings.has(RULE_SETTINGS.batchSize));
  const design: Design = {
    ...architecture,
    ...readRules(settings, architecture),
    ...readPresentation(settings),
    ...((format === 1 || format === 2) && { olderFormat: format }),
    rows: settings.number(rows, 1),
    heldOutRows: settings.number(heldOut),
    loss: settings.choice("loss", LOSS_NAMES),
    reduction: settings.choice("reduction", REDUCTIONS),
    trainBias: settings.choice("biases", ["trained", "frozen"]) === "trained",
    scoring: settings.choice("scores", SCORINGS),
    initialisation: settings.choice("new weights", INITIALISATIONS),
    ...(settings.has("tokens") && { tokens: settings.choice("tokens", TOKEN_UNITS) }),
  };
  assertLayersFit(design.layers, design.loss);
  if (!settings.has("exercise")) return design;
  const exercise = {
    mode: settings.choice("exercise", EXERCISE_MODES),
    variant: settings.text("variant"),
    tolerance: settings.number("tolerance"),
    blanks: settings.list("blank"),
  };
  return { ...design, exercise };
}

/**
 * Also true if the settings' name is lost, so that the user is told of that, and not that this is no iteration sheet.
 */
export function isIterationSheet(names: readonly string[]): boolean {
  return names.includes(SETTINGS_NAMES.iteration) || (names.includes("delta_output") && names.includes("w_o_new"));
}

/** An iteration sheet, with its data sheet if it has one and that was read. */
export interface LessonSheet extends SheetSnapshot {
  data?: SheetSnapshot;
}

export function readDesign(sheet: LessonSheet): Design {
  if (!findArea(sheet, SETTINGS_NAMES.iteration) && !isIterationSheet([...sheet.names.keys()])) {
    throw new UserError("broken-sheet", `${sheet.name} is not an iteration sheet. Go to one, or make one first.`, {
      sheet: sheet.name,
    });
  }
  const design = designFrom(new SheetSettings(sheet, "iteration"));
  const rowsOf = (name: string, first: number): number =>
    (first > 0 && sheet.data && findArea(sheet.data, name)?.rows) || first;
  return {
    ...design,
    ...withOvertypedHeadings(design, sheet),
    rows: rowsOf("input", design.rows),
    heldOutRows: rowsOf("test_input", design.heldOutRows),
  };
}
