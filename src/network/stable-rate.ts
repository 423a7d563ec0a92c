import { dot, map, sum } from "../core/matrix";
import { seededRandom } from "../core/random";
import { type AnyLayer, isDense, mapParameters, outputLayer, parametersOf } from "./layers/kinds";
import { type AnyNetwork, type Examples, parameterCount } from "./network";
import { OPTIMIZERS } from "./optimizers";
import { iterate } from "./reference";

const POWER_ITERATIONS = 8;
const NUDGE = 1e-7;
/** Rows times parameters in one gradient. */
const WORK_BUDGET = 1_000_000;
/** Descent diverges above 2 ÷ curvature, and the curvature grows as a network learns. */
const SAFETY = 0.5;
/** It grows far more where weights are shared between steps or places, or their sums are normalized. */
const DEEP_SAFETY = SAFETY / 4;
const LARGEST_MEAN_RATE = 2;

function flatten(layers: readonly AnyLayer[]): number[] {
  return layers.flatMap((layer) => parametersOf(layer).flatMap(([, values]) => values.flat()));
}

function withParameters(layers: readonly AnyLayer[], parameters: number[]): AnyLayer[] {
  let next = 0;
  return layers.map((layer) => mapParameters(layer, (values) => map(values, () => parameters[next++])));
}

/** The mean loss's greatest curvature at the network's weights, by power iteration on differences of gradients. */
function curvature(network: AnyNetwork, examples: Examples): number {
  const descent: AnyNetwork = {
    ...network,
    reduction: "mean",
    learningRate: 1,
    optimizer: "sgd",
    batchSize: undefined,
  };
  const gradientAt = (parameters: number[]): number[] => {
    const { updated } = iterate({ ...descent, layers: withParameters(network.layers, parameters) }, examples);
    return flatten(updated.layers).map((value, i) => parameters[i] - value);
  };
  const start = flatten(network.layers);
  const gradient = gradientAt(start);
  const random = seededRandom(1);
  let direction = start.map(() => random() - 0.5);
  let length = Math.sqrt(dot(direction, direction));
  for (let round = 0; round < POWER_ITERATIONS && length > 0; round++) {
    const nudged = start.map((value, i) => value + (NUDGE * direction[i]) / length);
    direction = gradientAt(nudged).map((value, i) => (value - gradient[i]) / NUDGE);
    length = Math.sqrt(dot(direction, direction));
  }
  return length;
}

function roundedDown(value: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return Number(`${digits[0]}e${exponent}`);
}

/** A round learning rate at which this network trains on these rows without blowing up. */
export function stableRate(network: AnyNetwork, { input, target }: Examples): number {
  const { usualRate } = OPTIMIZERS[network.optimizer ?? "sgd"];
  if (usualRate) return usualRate;
  const summedRows = network.reduction === "mean" ? 1 : (network.batchSize ?? input.length);
  if (outputLayer(network.layers).activation === "step") return roundedDown(1 / summedRows);
  const stride = Math.ceil((input.length * sum(network.layers.map(parameterCount))) / WORK_BUDGET);
  const sampled = (_: unknown, row: number): boolean => row % stride === 0;
  const sharpest = curvature(network, { input: input.filter(sampled), target: target.filter(sampled) });
  const meanRate =
    Math.min(LARGEST_MEAN_RATE, (network.layers.every(isDense) ? SAFETY : DEEP_SAFETY) / sharpest) || Number.EPSILON;
  return roundedDown(meanRate / summedRows);
}
