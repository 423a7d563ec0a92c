// A variant's weights: short numbers, sized to the rows so that no unit saturates.
import { dot, largestSize, map, type Matrix, maximum, transpose } from "../../core/matrix";
import type { Random } from "../../core/random";
import { type AnyLayer, isDense, mapParameters, parametersOf } from "../../network/layers/kinds";
import type { AnyNetwork, Layer } from "../../network/network";
import { networkOutput } from "../../network/reference";
import { SATURATION } from "../../network/saturation";

/** Inputs as small as Mazur's would otherwise call for weights in the tens. */
const LARGEST_WEIGHT = 3;
const SHRINK = 0.85;
const FAN_IN_GAIN = 2;

/** Two digits, either sign, and from a fifth of `size` up to it: leaving out a number near 0 would go unnoticed. */
function shortNumber(size: number, random: Random): number {
  const exponent = Math.ceil(Math.log10(size)) - 2;
  const digits = Math.round((size / 10 ** exponent) * (0.2 + 0.8 * random()));
  return Number(`${random() < 0.5 ? "-" : ""}${digits}e${exponent}`);
}

/** The root mean square, or more where a few rows lie far out. */
function typicalSize(column: number[]): number {
  const largest = maximum(column.map(Math.abs));
  const shares = column.map((value) => value / largest);
  return largest && largest * Math.max(Math.sqrt(dot(shares, shares) / column.length), 1 / 3);
}

/** Each unit is drawn again, a little smaller, until its weighted sums are within `limit` on every row. */
function layerWithin(limit: number, layer: Layer, input: Matrix, random: Random): Layer {
  const { weights, bias } = layer;
  const share = limit / Math.sqrt(input[0].length + 1);
  const sizes = transpose(input).map((column) => Math.min(LARGEST_WEIGHT, share / typicalSize(column)));
  const units = weights.map(() => {
    for (let scale = 1; ; scale *= SHRINK) {
      const own = sizes.map((size) => shortNumber(scale * size, random));
      const offset = bias ? shortNumber(scale * Math.min(1, limit / 3), random) : 0;
      if (!input.some((row) => Math.abs(dot(row, own) + offset) > limit)) return { own, offset };
    }
  });
  return { ...layer, weights: units.map(({ own }) => own), bias: bias && units.map(({ offset }) => offset) };
}

function layerOfSameSize(layer: AnyLayer, random: Random): AnyLayer {
  const weights = parametersOf(layer).filter(([name]) => name !== "bias");
  const size = Math.max(1, ...weights.map(([, values]) => largestSize(values)));
  return mapParameters(layer, (values) => map(values, () => shortNumber(size, random)));
}

/** For a layer whose inputs are not the rows' own columns: each parameter is sized to the number of terms in its sums. */
function layerByFanIn(layer: AnyLayer, random: Random): AnyLayer {
  return mapParameters(layer, (values) => {
    const size = Math.min(1, FAN_IN_GAIN / Math.sqrt(values[0].length));
    return map(values, () => shortNumber(size, random));
  });
}

/** An image or a sequence has several rows for each example, which a dense layer takes as one. */
function byExample(values: Matrix, examples: number): Matrix {
  const depth = values.length / examples;
  return Array.from({ length: examples }, (_, i) => values.slice(i * depth, (i + 1) * depth).flat());
}

/** Dense layers after the last one that can saturate keep the size of the lesson's own weights. */
export function drawLayers({ layers, inputShape }: AnyNetwork, rows: Matrix, random: Random): AnyLayer[] {
  const drawn: AnyLayer[] = [];
  for (const [index, layer] of layers.entries()) {
    const limit = layers
      .slice(index)
      .map((later) => later.activation && SATURATION[later.activation])
      .find(Boolean);
    if (!isDense(layer)) drawn.push(layerByFanIn(layer, random));
    else if (!limit) drawn.push(layerOfSameSize(layer, random));
    else
      drawn.push(
        layerWithin(
          limit,
          layer,
          index === 0 ? rows : byExample(networkOutput(drawn, rows, inputShape), rows.length),
          random,
        ),
      );
  }
  return drawn;
}
