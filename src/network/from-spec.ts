// From a spec to its examples and its network.
import type { Matrix } from "../core/matrix";
import { type Random, seededRandom } from "../core/random";
import { fieldError } from "./fields";
import { parametersIn, shapesOf } from "./forward-graph";
import { defaultInitialisation, type Initialisation, initialValues } from "./initialise";
import type { Parameter } from "./layers/builder";
import {
  allLayers,
  type AnyLayer,
  configOf,
  isVector,
  type LayerConfig,
  layerFrom,
  outputLayer,
  type ParameterEntry,
  parametersOf,
} from "./layers/kinds";
import { dimensionsText, type Shape, sizeOf } from "./layers/shape";
import { hasTokenTargets, targetColumns } from "./loss-graph";
import type { AnyNetwork, Examples } from "./network";
import { assertLayersFit, inputProblem, targetProblem } from "./rules";
import { DEFAULT_LEARNING_RATE, DEFAULT_SEED, type Spec } from "./spec";

function assertWidth(field: string, rows: Matrix, width: number, reason: string): void {
  const row = rows.findIndex((values) => values.length !== width);
  if (row >= 0) throw fieldError(`${field}[${row}]`, `has ${rows[row].length} values, but ${reason} ${width}`);
}

export function layerConfigs({ layers }: Spec): LayerConfig[] {
  return layers.map(configOf);
}

export function initialisationOf(spec: Spec): Initialisation {
  return spec.initialisation ?? defaultInitialisation(layerConfigs(spec));
}

export function examplesOf({ input, target }: Spec): Examples {
  if (!input) throw fieldError("input", "is missing");
  if (!target) throw fieldError("target", "is missing");
  assertWidth("input", input, input[0].length, "the first row has");
  if (target.length !== input.length) {
    throw fieldError("target", `has ${target.length} rows, but input has ${input.length}`);
  }
  return { input, target };
}

/** The shape of a row of this many inputs, then of each layer's output. */
export function specShapes(spec: Spec, inputs: number): Shape[] {
  const { inputShape = [inputs] } = spec;
  if (sizeOf(inputShape) !== inputs) {
    const values = `${dimensionsText(inputShape)} = ${sizeOf(inputShape)} values`;
    throw fieldError("inputShape", `is ${values}, but a row of input has ${inputs}`);
  }
  return shapesOf(layerConfigs(spec), inputShape);
}

function assertShape(values: Matrix, { node, key, counts }: Parameter): void {
  const field = `layers[${node.label.layer}].${key.replace(/\.(\d+)/g, "[$1]")}`;
  if (values.length !== node.rows.size) {
    const found = `has ${values.length} ${isVector(key) ? "values" : "rows"}`;
    throw fieldError(field, `${found}, but the number of ${counts[0]} is ${node.rows.size}`);
  }
  assertWidth(field, values, node.columns.size, `the number of ${counts[1]} is`);
}

/** Keeps the numbers that `given` has for each layer, and draws the rest. */
export function drawnLayers(
  configs: readonly LayerConfig[],
  inputShape: Shape,
  scheme: Initialisation,
  random: Random,
  given: readonly ParameterEntry[][] = [],
): AnyLayer[] {
  const entries: ParameterEntry[][] = configs.map(() => []);
  for (const parameter of parametersIn(configs, inputShape)) {
    const { layer } = parameter.node.label;
    const values = given[layer]?.find(([key]) => key === parameter.key)?.[1];
    if (values) assertShape(values, parameter);
    entries[layer].push([parameter.key, values ?? initialValues(parameter, scheme, random)]);
  }
  return configs.map((config, layer) => layerFrom(config, entries[layer]));
}

/** The spec's network, with any missing weights drawn from its seed, checked against the rows that it will run on. */
export function networkOf(spec: Spec, { input, target }: Examples): AnyNetwork {
  const { loss = "squared", reduction = "sum", learningRate = DEFAULT_LEARNING_RATE, trainBias = true } = spec;
  const { inputShape, optimizer, weightDecay, batchSize, seed = DEFAULT_SEED } = spec;
  const configs = layerConfigs(spec);
  assertLayersFit(configs, loss);
  const shapes = specShapes(spec, input[0].length);

  const width = targetColumns(configs, { shape: shapes[configs.length] }).size;
  const perStep = outputLayer(configs).eachStep && (hasTokenTargets(configs) ? "steps" : "steps times output units");
  assertWidth("target", target, width, `the number of ${perStep || "output units"} is`);
  for (const [field, misfit] of Object.entries({
    input: inputProblem(input, configs),
    target: targetProblem(target, { layers: configs, loss }),
  }))
    if (misfit) throw fieldError(`${field}[${misfit.row}][${misfit.column}]`, misfit.problem);

  const layers = drawnLayers(
    configs,
    shapes[0],
    initialisationOf(spec),
    seededRandom(seed),
    spec.layers.map(parametersOf),
  );
  const masks = allLayers(configs).some(({ dropout }) => dropout) ? { seed } : {};
  return { layers, inputShape, loss, reduction, learningRate, trainBias, optimizer, weightDecay, batchSize, ...masks };
}
