// A variant in small whole numbers, for pencil and paper.
import { largestSize, map, type Matrix } from "../../core/matrix";
import type { Random } from "../../core/random";
import { isDense, mapParameters, outputLayer } from "../../network/layers/kinds";
import type { AnyNetwork, Examples } from "../../network/network";
import { networkOutput } from "../../network/reference";
import type { Lesson } from "../lesson";

export const ROWS_BY_HAND = 4;
const ROUND_RATES = [0.5, 0.2, 0.1, 0.05, 0.01];
const LARGEST_DIGIT = 9;
/** The sizes of a drawn input, and of a drawn target's distance from the output. */
const [LARGEST_INPUT, LARGEST_ERROR] = [2, 4];

/** Never 0, as leaving out its term would go unnoticed. */
function wholeNumber(largest: number, random: Random): number {
  return (random() < 0.5 ? -1 : 1) * (1 + Math.floor(largest * random()));
}

const isWhole = (values: Matrix): boolean => values.every((row) => row.every(Number.isInteger));
const isShort = (values: Matrix): boolean => isWhole(values) && largestSize(values) <= LARGEST_DIGIT;

/** The lesson's own rows where they are whole and small, or stand for something, as pixels, tokens and classes do. */
function wholeRows({ input, target }: Examples, network: AnyNetwork, random: Random): Examples {
  const keepsInput = isDense(network.layers[0]) ? isShort(input) : isWhole(input);
  const rows = keepsInput ? input : map(input, () => wholeNumber(LARGEST_INPUT, random));
  const { activation } = outputLayer(network.layers);
  if (activation === "softmax" || (keepsInput && isShort(target))) return { input: rows, target };
  if (["sigmoid", "tanh", "step"].includes(activation))
    return { input: rows, target: map(target, (value) => Math.round(value) + 0) };
  const output = networkOutput(network.layers, rows, network.inputShape);
  return { input: rows, target: map(output, (value) => Math.round(value) + wholeNumber(LARGEST_ERROR, random)) };
}

/** Weights go up to `largest`. Each draw has a limit of its own up to that, as wide layers need the smallest. */
export function drawWholeNumbers(
  { network, examples }: Lesson,
  largest: number,
  random: Random,
): Pick<Lesson, "network" | "examples"> {
  const layers = network.layers.map((layer) => {
    const size = 1 + Math.floor(Math.min(largest, LARGEST_DIGIT) * Math.sqrt(random()));
    return mapParameters(layer, (values) => map(values, () => wholeNumber(size, random)));
  });
  const drawn = { ...network, layers };
  return { network: drawn, examples: wholeRows(examples, drawn, random) };
}

export function roundRate(rate: number): number {
  return ROUND_RATES.includes(rate) ? rate : 0.1;
}

/** At most `ROWS_BY_HAND` rows, spread evenly over the targets. */
export function withFewRows(lesson: Lesson): Lesson {
  const { input, target } = lesson.examples;
  if (input.length <= ROWS_BY_HAND) return lesson;
  const byTarget = [...target.keys()].sort((a, b) => target[a][0] - target[b][0]);
  const rows = Array.from(
    { length: ROWS_BY_HAND },
    (_, i) => byTarget[Math.round((i * (input.length - 1)) / (ROWS_BY_HAND - 1))],
  );
  rows.sort((a, b) => a - b);
  return { ...lesson, examples: { input: rows.map((row) => input[row]), target: rows.map((row) => target[row]) } };
}
