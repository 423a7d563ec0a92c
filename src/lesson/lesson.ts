import type { Matrix } from "../core/matrix";
import { batchOf } from "../network/batches";
import type { Initialisation } from "../network/initialise";
import { configOf, parametersOf } from "../network/layers/kinds";
import type { AnyNetwork, Examples, Layer } from "../network/network";
import type { Labels } from "./blocks/axis-labels";
import { parameterBlocks } from "./blocks/parameter-blocks";
import { architectureOf, type Design, type ExerciseTerms, type Scoring, trainingRulesOf } from "./design";
import type { Exhibit } from "./point";
import { type Presentation, presentationOf } from "./presentation";
import { recordedScores } from "./recorded-scores";
import { carriedValues, drawnMasks } from "./training-state";

export type { Labels };

export interface Scaling {
  mean: number[];
  deviation: number[];
}

/** All that an iteration sheet is made from. */
export interface Lesson {
  sheetName: string;
  title: string;
  /** One paragraph each. */
  introduction: string[];
  /** What an example shows under its explanation. Only examples have it. */
  point?: Exhibit[];
  network: AnyNetwork;
  examples: Examples;
  heldOut?: Examples;
  labels: Labels;
  presentation?: Presentation;
  scoring: Scoring;
  initialisation: Initialisation;
  /** How the rows were standardised, to be shown for reference. */
  scaling?: { input?: Scaling; target?: Scaling };
  exercise?: ExerciseTerms;
  /** The exercise's blanks are filled in. */
  isSolved?: boolean;
  /** With batches, the name of the sheet that holds the rows. It is chosen when the sheets are planned. */
  dataSheet?: string;
}

export function designOf(lesson: Lesson): Design {
  const { network, examples, heldOut, labels, scoring, initialisation, exercise, presentation = {} } = lesson;
  const { layers, inputShape, loss, reduction, trainBias } = network;
  return {
    inputs: examples.input[0].length,
    ...(inputShape && { inputShape }),
    layers: layers.map(configOf),
    rows: examples.input.length,
    heldOutRows: heldOut?.input.length ?? 0,
    loss,
    reduction,
    trainBias,
    ...trainingRulesOf(network),
    ...presentationOf(presentation),
    scoring,
    ...(labels.vocabulary && { tokens: labels.vocabulary.unit }),
    initialisation,
    exercise,
  };
}

/** Each layer's weights and bias, by the name of its block. */
export function parameterValues(layers: readonly Layer[]): Map<string, Matrix> {
  const byLayer = layers.map((layer) => Object.fromEntries(parametersOf(layer)));
  return new Map(parameterBlocks(architectureOf(layers)).map(({ name, layer, key }) => [name, byLayer[layer][key]]));
}

/** The lesson on the rows of its present batch alone. */
export function onItsBatch(lesson: Lesson): Lesson {
  const { batchSize, state } = lesson.network;
  const examples = batchOf(lesson.examples, state?.iteration ?? 0, batchSize);
  return { ...lesson, examples, network: { ...lesson.network, batchSize: undefined } };
}

export function givenValues(lesson: Lesson): Map<string, Matrix> {
  const { network, heldOut } = lesson;
  const { examples } = onItsBatch(lesson);
  const [design, iteration] = [designOf(lesson), network.state?.iteration ?? 0];
  const values = new Map([...carriedValues(design, network), ...drawnMasks(design, iteration)]);
  if (network.weightDecay) values.set("weight_decay", [[network.weightDecay]]);
  if (network.batchSize) values.set("data_rows", [[design.rows]]);
  for (const [name, score] of recordedScores(design, lesson)) values.set(name, score);
  values
    .set("input", examples.input)
    .set("iteration", [[iteration]])
    .set("target", examples.target)
    .set("learning_rate", [[network.learningRate]]);
  return heldOut ? values.set("test_input", heldOut.input).set("test_target", heldOut.target) : values;
}
