// Places a network in the kernels' memory. The records' fields are explained, in this order, in kernels/records.ts.
import { type Matrix, sum } from "../core/matrix";
import { ACTIVATION_NAMES, type ActivationName, suitsHiddenLayer } from "../network/activations";
import { parametersIn, shapesOf } from "../network/forward-graph";
import { type AnyLayer, configOf, isDense, mapParameters, outputLayer, parametersOf } from "../network/layers/kinds";
import { type Shape, sizeOf } from "../network/layers/shape";
import type { LossName } from "../network/network";
import { type Arena, padded, roundUp } from "./arena";
import type { Address } from "./kernel-pool";
import { type Fields, LAYER_RECORDS, recordOf } from "./layer-records";
import { ParameterPlaces } from "./parameters";

export interface ModelOptions<Kind extends AnyLayer> {
  layers: readonly Kind[];
  inputShape?: Shape;
  /** Without one, the model only predicts. */
  loss?: LossName;
  trainBias?: boolean;
  decayBias?: boolean;
  /** How many vectors of optimizer state follow the parameters. */
  slots?: number;
  /** The rows in a dropout mask. With none, there is no dropout. */
  maskRows?: number;
}

export interface MaskPlace {
  layer: number;
  units: number;
  rate: number;
  address: Address;
}

export interface MemoryLayout<Kind extends AnyLayer> {
  model: Address;
  parameters: Address;
  negativeGradient: Address;
  /** The size of the parameters, and so of their gradient and of each slot. */
  bytes: number;
  decayedBytes: number;
  places: ParameterPlaces;
  masks: MaskPlace[];
  /** The numbers in a row of input, then in a row of each layer's output. */
  widths: number[];
  tileRows: number;
  /** A row's multiply-adds in the forward pass. */
  forwardCost: number;
  /** The layers that a copy of the parameters stands for. */
  readLayers(parameters: Address): Kind[];
}

const KINDS = Object.keys(LAYER_RECORDS);
const DROPOUT_KIND = KINDS.length;
const LINEAR = "linear";
const TILE_BYTES = 32_768;

function activationOf(layer: AnyLayer): ActivationName {
  return layer.activation ?? LINEAR;
}

export function modelInputShape({ layers: [first], inputShape }: ModelOptions<AnyLayer>): Shape {
  if (inputShape) return inputShape;
  if (!isDense(first)) throw new Error(`A first ${first.kind} layer needs an input shape.`);
  return [first.weights[0].length];
}

/** The kernels check nothing, and would give a wrong answer where the reference throws. */
function checkedShapes(options: ModelOptions<AnyLayer>, matrices: readonly [string, Matrix][][]): Shape[] {
  const { layers, loss } = options;
  const configs = layers.map(configOf);
  const shapes = shapesOf(configs, modelInputShape(options));
  layers.forEach((layer, i) => {
    const given = Object.fromEntries(matrices[i]);
    const fits = parametersIn(configs, shapes[0]).every(
      ({ key, node: { rows, columns, label } }) =>
        label.layer !== i ||
        (rows.size && columns.size && given[key].length === rows.size && given[key][0].length === columns.size),
    );
    if (!fits) throw new Error(`Layer ${i + 1} has the wrong shape.`);
    const activation = activationOf(layer);
    if (i < layers.length - 1 && !suitsHiddenLayer(activation)) throw new Error(`${activation} cannot be hidden.`);
  });
  const { activation, dropout } = outputLayer(layers);
  if (dropout) throw new Error("The output layer cannot have dropout.");
  const suits = loss === "squared" ? activation !== "softmax" : activation === "softmax" || activation === "sigmoid";
  if (loss && !suits) throw new Error(`A ${activation} output does not go with the ${loss} loss.`);
  return shapes;
}

/** As many rows as keep a tile near the fastest cache, yet enough to repay reading the weights. The kernels take 256 at most. */
function tileRowsFor(widths: readonly number[], size: number): number {
  const rows = TILE_BYTES / (2 * sum(widths) * size);
  return Math.min(roundUp(Math.max(rows, 64), 16), 256);
}

interface KernelLayer {
  kind: number;
  units: number;
  activation: ActivationName;
  fields: Fields;
}

/** Writes the layers' records as a doubly linked list, and gives their addresses. */
function linkLayers(
  arena: Arena,
  layers: readonly KernelLayer[],
  input: { units: number; values: Address },
  tile: (units: number) => Address,
): Address[] {
  const commonFields = 10;
  const addresses = layers.map(({ fields }) => arena.reserve(4 * (commonFields + Object.keys(fields).length)));
  let before = { ...input, deltas: 0 };
  layers.forEach(({ kind, units, activation, fields }, i) => {
    const own = { units, values: tile(units), deltas: tile(units) };
    const record = Object.values({
      kind,
      previous: addresses[i - 1] ?? 0,
      next: addresses[i + 1] ?? 0,
      inputs: before.units,
      units,
      activation: ACTIVATION_NAMES.indexOf(activation),
      input: before.values,
      inputErrors: before.deltas,
      values: own.values,
      deltas: own.deltas,
    }).concat(Object.values(fields));
    arena.integers(addresses[i], record.length).set(record);
    before = own;
  });
  return addresses;
}

export function layOut<Kind extends AnyLayer>(arena: Arena, options: ModelOptions<Kind>): MemoryLayout<Kind> {
  const { layers, loss, trainBias = true, decayBias = false, slots = 0, maskRows = 0 } = options;
  const { size } = arena;
  const matrices = layers.map(parametersOf);
  const shapes = checkedShapes(options, matrices);
  const widths = shapes.map(sizeOf);
  const tileRows = tileRowsFor(widths, size);
  const tile = (units: number): Address => arena.zeros(padded(units) * tileRows * size);
  const record = (fields: Fields): Address => arena.record(fields);

  const places = new ParameterPlaces(arena, matrices);
  const { bytes } = places;
  const decayedBytes = decayBias ? bytes : places.weightBytes;
  const parameters = arena.zeros((1 + slots) * bytes);
  const negativeGradient = arena.zeros(bytes);

  const masks: MaskPlace[] = [];
  const kernelLayers: KernelLayer[] = [];
  layers.forEach((layer, i) => {
    for (const [name, values] of matrices[i]) places.write(parameters, i, name, values);
    const affine = (name: string): Address => {
      const { offset, rows, columns } = places.byLayer[i][name]!;
      const bias = name === "weights" ? places.byLayer[i].bias : undefined;
      return record({
        inputs: columns,
        units: rows,
        weights: parameters + offset * size,
        bias: bias ? parameters + bias.offset * size : 0,
        trainBias: Number(trainBias && bias !== undefined),
      });
    };
    const units = widths[i + 1];
    const fields = recordOf(layer).fields(layer, { input: shapes[i], output: shapes[i + 1], affine, tile, record });
    kernelLayers.push({ kind: KINDS.indexOf(layer.kind ?? "dense"), units, activation: activationOf(layer), fields });
    if (!layer.dropout || !maskRows) return;
    const mask = arena.reserve(maskRows * units * size);
    masks.push({ layer: i, units, rate: layer.dropout, address: mask });
    kernelLayers.push({ kind: DROPOUT_KIND, units, activation: LINEAR, fields: { mask, maskTile: tile(units) } });
  });

  const inputs = tile(widths[0]);
  const addresses = linkLayers(arena, kernelLayers, { units: widths[0], values: inputs }, tile);
  const ones = arena.zeros((tileRows + 4) * size);
  arena.numbers(ones, tileRows).fill(1);
  const model = record({
    first: addresses[0],
    last: addresses[addresses.length - 1],
    denseOnly: Number(layers.every(isDense) && masks.length === 0),
    crossEntropy: Number(loss === "cross-entropy"),
    tileRows,
    inputs,
    targets: tile(widths[layers.length]),
    rowWeights: tile(1),
    ones,
    parameters,
    negativeGradient,
    bytes,
    decayedBytes,
    maskedFrom: -1,
    tileStart: 0,
    tileCount: 0,
  });

  const forwardCost = sum(layers.map((layer, i) => recordOf(layer).cost(layer, shapes[i], shapes[i + 1])));
  const readLayers = (address: Address): Kind[] =>
    layers.map((layer, i) => mapParameters(layer, (_, name) => places.read(address, i, name)));
  return {
    model,
    parameters,
    negativeGradient,
    bytes,
    decayedBytes,
    places,
    masks,
    widths,
    tileRows,
    forwardCost,
    readLayers,
  };
}
