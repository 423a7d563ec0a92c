// Neural networks as estimators. A linear model is the network with no hidden layer.
import { build, dot, sum } from "../../core/matrix";
import { MAX_SEED, type Random } from "../../core/random";
import type { Task } from "../../core/task";
import { type LayerShape, randomWeights } from "../../network/initialise";
import { type Layer, parameterCount } from "../../network/network";
import { fit, predictFlat } from "../../training/fit";
import type { FitOptimizer, FitResult, TrainingRows } from "../../training/fit-options";
import { type Dataset, type DataShape, type Estimator, OUTPUT_ACTIVATIONS, subsample } from "./estimator";
import { encodePieces, learnPieces, type Piece } from "./pieces";
import { relevance, withInputsScaled } from "./relevance";

/** The cost of one activation, in multiply-adds. */
const UNIT_WORK = 10;
const REWEIGHTING_ROUNDS = 4;
/** The limit on rows × pieces. */
const MOST_PIECE_VALUES = 24_000_000;
const VALUES_BETWEEN_PAUSES = 200_000;

export interface FittedNetwork {
  /** The last has its task's output activation. Every layer has a bias. */
  layers: Layer[];
  /** A piecewise-linear encoding of the inputs. If present, the first layer takes it in their place. */
  pieces?: Piece[];
}

export interface NetworkRecipe {
  kind: "network";
  hidden: LayerShape[];
  /** How many pieces to cut each number into, if any. */
  pieces?: number;
  /** Whether to shift the weight decay, in rounds, onto the inputs that the network finds least useful. */
  adaptiveDecay?: boolean;
  optimizer: FitOptimizer;
  learningRate?: number;
  /** By default, the rate decays to 0 over the fit. */
  constantRate?: boolean;
  batchSize?: number;
  epochs: number;
  weightDecay: number;
  /** A network to continue from, in place of random weights. */
  start?: FittedNetwork;
  /** With no `start`: recipes of the same shape to train by first, in order. */
  before?: NetworkRecipe[];
}

/** The cost of one row's forward pass, in multiply-adds. */
export function passWork(shape: DataShape, { hidden, pieces }: Pick<NetworkRecipe, "hidden" | "pieces">): number {
  const labels = sum(shape.categories.map(({ count }) => count));
  const widths = [labels + (shape.inputs - labels) * (pieces ?? 1), ...hidden.map(({ units }) => units), shape.outputs];
  return widths.slice(1).reduce((total, units, i) => total + units * (widths[i] + UNIT_WORK), UNIT_WORK);
}

function* freshLayers(
  { task, inputs, outputs }: DataShape,
  hidden: LayerShape[],
  random: Random,
): Task<never, Layer[]> {
  const layers: Layer[] = [];
  for (const shape of [...hidden, { activation: OUTPUT_ACTIVATIONS[task], units: outputs }]) {
    const incoming = layers.at(-1)?.weights.length ?? inputs;
    const weights =
      hidden.length > 0 ? randomWeights(shape, incoming, "xavier", random) : build(shape.units, incoming, () => 0);
    layers.push({ activation: shape.activation, weights, bias: weights.map(() => 0) });
    yield;
  }
  return layers;
}

/** One run of the trainer. With validation rows, it also measures the loss on them after each epoch. */
export function* fitLayers(
  data: Dataset,
  recipe: NetworkRecipe,
  random: Random,
  { start, validation }: { start?: Layer[]; validation?: TrainingRows } = {},
): Task<number, FitResult> {
  const { optimizer, epochs, weightDecay, learningRate, batchSize } = recipe;
  const task = fit({
    layers: start ?? (yield* freshLayers(data, recipe.hidden, random)),
    loss: data.task === "regression" ? "squared" : "cross-entropy",
    training: { input: data.input, target: data.target },
    ...{ validation, optimizer, epochs, weightDecay, learningRate, batchSize },
    schedule: recipe.constantRate ? "constant" : "linear",
    tolerance: 1e-6,
    precision: "float32",
    seed: Math.floor(random() * MAX_SEED),
  });
  let step = task.next();
  while (!step.done) step = task.next(yield step.value && step.value.epochs / epochs);
  return step.value;
}

function* fitWithAdaptiveDecay(data: Dataset, recipe: NetworkRecipe, random: Random): Task<number, FitResult> {
  const round = { ...recipe, epochs: Math.ceil(recipe.epochs / REWEIGHTING_ROUNDS) };
  let result = yield* fitLayers(data, round, random, { start: recipe.start?.layers });
  for (let done = 1; done < REWEIGHTING_ROUNDS && !["stopped", "diverged"].includes(result.outcome); done++) {
    const scales = relevance(result.layers);
    const inverses = scales.map((scale) => 1 / scale);
    const input = new Float32Array(data.input.length);
    for (let row = 0; row < input.length; row += data.inputs) {
      for (let i = 0; i < data.inputs; i++) input[row + i] = data.input[row + i] * scales[i];
    }
    result = yield* fitLayers({ ...data, input }, round, random, { start: withInputsScaled(result.layers, inverses) });
    result.layers = withInputsScaled(result.layers, scales);
  }
  return result;
}

/** Folds a shift of the inputs into the first layer's biases: W(x + offsets) + b = Wx + (b + W · offsets). */
function withInputsShifted([first, ...rest]: Layer[], offsets: number[]): Layer[] {
  return [{ ...first, bias: first.weights.map((row, unit) => (first.bias?.[unit] ?? 0) + dot(row, offsets)) }, ...rest];
}

/** The pieces are centred for training, and the centring is then folded into the first layer's biases. */
function* fitOnPieces(whole: Dataset, pieces: Piece[], recipe: NetworkRecipe, random: Random): Task<number, FitResult> {
  const width = pieces.length;
  const data = subsample(whole, Math.floor(MOST_PIECE_VALUES / width));
  const input = new Float32Array(data.rows * width);
  const step = Math.ceil(VALUES_BETWEEN_PAUSES / width);
  const means = new Array<number>(width).fill(0);
  for (let row = 0; row < data.rows; row += step) {
    const some = data.input.subarray(row * data.inputs, (row + step) * data.inputs);
    const encoded = encodePieces(pieces, some, data.inputs, input.subarray(row * width, (row + step) * width));
    for (let at = 0; at < encoded.length; at += width) {
      for (let i = 0; i < width; i++) means[i] += encoded[at + i] / data.rows;
    }
    yield;
  }
  for (let row = 0; row < data.rows; row++) {
    for (let i = 0; i < width; i++) input[row * width + i] -= means[i];
    if (row % step === 0) yield;
  }
  const start = recipe.start && withInputsShifted(recipe.start.layers, means);
  const result = yield* fitLayers({ ...data, input, inputs: width }, recipe, random, { start });
  const offsets = means.map((mean) => -mean);
  return { ...result, layers: withInputsShifted(result.layers, offsets) };
}

export function describeLayers(hidden: readonly LayerShape[]): string {
  return hidden.map(({ units, activation }) => `${units} ${activation}`).join(", then ");
}

/** The network that a recipe goes on from, if any. */
export function* startOf(
  data: Dataset,
  { start, before = [] }: NetworkRecipe,
  random: Random,
): Task<number, FittedNetwork | undefined> {
  for (const recipe of start ? [] : before) start = yield* NETWORK.fit(data, { ...recipe, start }, random);
  return start;
}

export const NETWORK: Estimator<NetworkRecipe, FittedNetwork> = {
  *fit(data, given, random) {
    const start = yield* startOf(data, given, random);
    const recipe = { ...given, start };
    const pieces = start?.pieces ?? (recipe.pieces ? yield* learnPieces(data, recipe.pieces) : undefined);
    const { layers, outcome } = yield* pieces
      ? fitOnPieces(data, pieces, recipe, random)
      : recipe.adaptiveDecay
        ? fitWithAdaptiveDecay(data, recipe, random)
        : fitLayers(data, recipe, random, { start: start?.layers });
    return outcome === "diverged" ? undefined : { layers, ...(pieces && { pieces }) };
  },

  predict({ layers, pieces }, input, inputs) {
    const rows = input.length / inputs;
    const encoded = pieces ? encodePieces(pieces, input, inputs, new Float64Array(rows * pieces.length)) : input;
    return predictFlat(layers.with(-1, { ...layers[layers.length - 1], activation: "linear" }), encoded);
  },

  fitWork(shape, recipe) {
    const runs = [recipe, ...((!recipe.start && recipe.before) || [])];
    return sum(runs.map(({ epochs }) => epochs)) * shape.rows * passWork(shape, recipe);
  },

  rowWork: ({ layers, pieces = [] }) => sum(layers.map(parameterCount)) + UNIT_WORK * pieces.length,

  describe({ hidden, pieces, weightDecay, adaptiveDecay }) {
    const shape = hidden.length > 0 ? `${describeLayers(hidden)} units` : "a linear model";
    const decay = `${adaptiveDecay ? "adaptive " : ""}weight decay ${Number(weightDecay.toPrecision(2))}`;
    return `${shape}${pieces ? " on piecewise-linear inputs" : ""}, ${decay}`;
  },
};
