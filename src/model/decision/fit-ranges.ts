// Learns from out-of-fold errors where they are larger, and how far they reach.
import { seededRandom } from "../../core/random";
import { extent, indices, mean, quantile, thinned } from "../../core/statistics";
import { inputCount } from "../../data/prepare/preparation";
import { type NumberCoding, valuesAt } from "../../data/prepare/target";
import type { Dataset } from "../estimators/estimator";
import { fitLayers } from "../estimators/network";
import { encodePieces, learnPieces, type Piece } from "../estimators/pieces";
import type { OutOfFold } from "../evaluate/evaluate";
import { type SamplingDesign, wideningForClusters } from "../evaluate/intervals";
import type { Model } from "../model";
import { encoded } from "../outputs";
import type { Run, Step } from "../search/progress";
import { testedDesign, type Validation } from "../validation/plan";
import { logSpreads, type Ranges, type Spread } from "./ranges";

const PARTS = 4;
const PIECES = 12;
const MOST_ROWS = 10_000;
const FEWEST_ROWS = 500;
/** The limit on rows × inputs. */
const MOST_VALUES = 500_000;
const MOST_KEPT_ERRORS = 999;
/** As a ridge penalty on the summed loss: a prior that each weight is about ±0.3. */
const PENALTY = 10;
/** The inputs are tried at each of these scales, which is a penalty from infinite to light. */
const INPUT_SCALES = [0, 0.15, 1];
/** A fit to logarithms heeds the smallest errors most, and a range depends on the largest. A power corrects for that. */
const POWERS = [0.25, 0.5, 0.75, 1, 1.25];
/** Of the mean error. It is added to each error's size, so that an error of 0 has a logarithm. */
const SIZE_FLOOR = 0.02;

interface Errors {
  inputs: number;
  input: Float64Array;
  sums: Float64Array;
  logSizes: Float64Array;
  pieces: Piece[];
}

function regressionData(input: Float32Array, target: Float32Array): Dataset {
  const rows = target.length;
  return { task: "regression", rows, inputs: input.length / rows, outputs: 1, categories: [], input, target };
}

/** A ridge regression of the logarithm of the error's size, on these of the rows. */
function* fitSpread({ inputs, input, sums, logSizes, pieces }: Errors, rows: Uint32Array, scale: number): Step<Spread> {
  const used = scale > 0 ? inputs : 0;
  const width = pieces.length + 2 * used;
  const ramps = encodePieces(pieces, valuesAt(sums, rows), 1, new Float32Array(rows.length * pieces.length));
  const terms = new Float32Array(rows.length * width);
  rows.forEach((row, i) => {
    terms.set(ramps.subarray(i * pieces.length, (i + 1) * pieces.length), i * width);
    for (let k = 0, at = i * width + pieces.length; k < used; k++, at++) {
      terms[at] = scale * input[row * inputs + k];
      terms[at + used] = Math.abs(terms[at]);
    }
  });
  const wanted = valuesAt(logSizes, rows);
  const centre = mean(wanted);
  const data = regressionData(terms, Float32Array.from(wanted.map((size) => size - centre)));
  const recipe = { hidden: [], optimizer: "l-bfgs" as const, epochs: 25, weightDecay: PENALTY / rows.length };
  const fitting = fitLayers(data, { kind: "network", ...recipe }, seededRandom(1));
  let step = fitting.next();
  while (!step.done) step = fitting.next(yield);
  const [{ weights, bias }] = step.value.layers;
  const ofInputs = (first: number): number[] =>
    Array.from({ length: inputs }, (_, i) => scale * (weights[0][first + i] ?? 0));
  const free: Spread = {
    intercept: centre + (bias?.[0] ?? 0),
    slopes: ofInputs(pieces.length),
    bends: ofInputs(pieces.length + inputs),
    pieces,
    rises: weights[0].slice(0, pieces.length),
    limits: [-Infinity, Infinity],
  };
  return { ...free, limits: extent(valuesAt(logSpreads(free, input, sums), rows)) };
}

/** Each row's log spread, from a fit that saw neither its error nor its group's or period's. */
function* crossFitted(errors: Errors, parts: Uint32Array, scale: number): Step<Float64Array> {
  const result = new Float64Array(parts.length);
  for (const part of new Set(parts)) {
    const others = indices(parts.length).filter((row) => parts[row] !== part);
    const fitted = logSpreads(yield* fitSpread(errors, others, scale), errors.input, errors.sums);
    parts.forEach((own, row) => own === part && (result[row] = fitted[row]));
  }
  return result;
}

/** The negative log likelihood of errors of these sizes, if they are Laplace with scales in proportion to the spreads. */
function laplaceLoss(logSizes: Float64Array, fitted: Float64Array): number {
  return Math.log(mean(fitted.map((log, row) => Math.exp(logSizes[row] - log)))) + mean(fitted);
}

/** The spread to this power, keeping its value where its logarithm is `middle`. */
function raised({ intercept, slopes, bends, pieces, rises, limits }: Spread, power: number, middle: number): Spread {
  const level = (log: number): number => middle + power * (log - middle);
  const [newSlopes, newBends, newRises] = [slopes, bends, rises].map((weights) =>
    weights.map((weight) => power * weight),
  );
  return {
    intercept: level(intercept),
    slopes: newSlopes,
    bends: newBends,
    pieces,
    rises: newRises,
    limits: [level(limits[0]), level(limits[1])],
  };
}

function partsOf({ clusters, clusterCount }: SamplingDesign): Uint32Array {
  return clusters.map((cluster, row) => (clusterCount > 1 ? cluster : row) % PARTS);
}

export function keptErrors(sorted: Float64Array): number[] {
  if (sorted.length <= MOST_KEPT_ERRORS) return [...sorted];
  const at = (i: number): number =>
    (((i + 1) * (sorted.length + 1)) / (MOST_KEPT_ERRORS + 1) - 1) / (sorted.length - 1);
  return Array.from({ length: MOST_KEPT_ERRORS }, (_, i) => quantile(sorted, at(i)));
}

/** `model` is the one to be saved: it gives the preparation and the target's scale, and is not asked to predict. */
export function* fitRanges(
  { table, target }: Run,
  model: Pick<Model, "preparation"> & { target: NumberCoding },
  outOfFold: OutOfFold,
  validation: Validation,
): Step<Ranges> {
  const inputs = inputCount(model.preparation);
  const most = Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, Math.floor(MOST_VALUES / inputs)));
  const places = thinned(indices(outOfFold.rows.length), most);
  const rows = places.map((place) => outOfFold.rows[place]);
  const predicted = Float64Array.from(places, (place) => outOfFold.outputs.values[place]);
  const residuals = valuesAt(target.values, rows).map((actual, i) => actual - predicted[i]);
  const { centre, scale } = model.target;
  const floor = SIZE_FLOOR * (mean(residuals.map(Math.abs)) || scale);
  const sums = predicted.map((amount) => (amount - centre) / scale);
  const errors: Errors = {
    inputs,
    input: yield* encoded(model, table.columns, rows),
    sums,
    logSizes: residuals.map((residual) => Math.log(Math.abs(residual) + floor)),
    pieces: yield* learnPieces(regressionData(Float32Array.from(sums), new Float32Array(rows.length)), PIECES),
  };

  const design = testedDesign(validation, rows);
  const parts = partsOf(design);
  const middle = mean(errors.logSizes);
  const trials: { inputScale: number; power: number; fitted: Float64Array; loss: number }[] = [];
  for (const inputScale of INPUT_SCALES) {
    const logs = yield* crossFitted(errors, parts, inputScale);
    for (const power of POWERS) {
      const fitted = logs.map((log) => middle + power * (log - middle));
      trials.push({ inputScale, power, fitted, loss: laplaceLoss(errors.logSizes, fitted) });
    }
  }
  const best = trials.reduce((a, b) => (b.loss < a.loss ? b : a));
  const normalised = residuals.map((residual, row) => residual / Math.exp(best.fitted[row]));
  const widening = wideningForClusters(normalised, design);
  return {
    spread: raised(yield* fitSpread(errors, indices(rows.length), best.inputScale), best.power, middle),
    errors: keptErrors(normalised.map((error) => widening * error).sort()),
    nonNegative: target.rows.every((row) => target.values[row] >= 0),
  };
}
