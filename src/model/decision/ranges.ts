// Ranges for a predicted number, by normalised conformal prediction: a row's range is its prediction, plus its spread
// times a low and a high quantile of the out-of-fold errors, each of which was divided by its own row's spread.
import { UserError } from "../../core/errors";
import { quoted } from "../../core/wording";
import type { TargetCoding } from "../../data/prepare/target";
import { encodePieces, type Piece } from "../estimators/pieces";

/** How large a row's error tends to be, in the target's units. Its logarithm is a sum of these terms. */
export interface Spread {
  intercept: number;
  /** For each prepared input x, the weights of x and of |x|. */
  slopes: number[];
  bends: number[];
  /** Ramps along the model's output sum, and their weights. */
  pieces: Piece[];
  rises: number[];
  /** The logarithm is held between these, so that a row unlike any other gets no absurd range. */
  limits: [low: number, high: number];
}

export interface Ranges {
  spread: Spread;
  /** Actual less predicted, in spreads, in rising order. */
  errors: number[];
  /** No training row's target was below 0, so a range goes no lower, unless the prediction itself does. */
  nonNegative: boolean;
}

/** The two of `errors` that a range of this share runs between, by their places from 0. */
export interface RangeChoice {
  share: number;
  low: number;
  high: number;
}

/** For encoded rows and their output sums. */
export function logSpreads(spread: Spread, input: Float32Array | Float64Array, sums: Float64Array): Float64Array {
  const { intercept, slopes, bends, pieces, rises, limits } = spread;
  const ramps = encodePieces(pieces, sums, 1, new Float64Array(sums.length * pieces.length));
  return sums.map((_, row) => {
    let total = intercept;
    for (let i = 0, at = row * slopes.length; i < slopes.length; i++, at++)
      total += slopes[i] * input[at] + bends[i] * Math.abs(input[at]);
    for (let i = 0; i < rises.length; i++) total += rises[i] * ramps[row * rises.length + i];
    return Math.max(limits[0], Math.min(limits[1], total));
  });
}

/** A new error is as likely to fall in any of the n + 1 gaps that n others leave, so each tail gets whole gaps. */
export function chooseRange({ target, ranges }: { target: TargetCoding; ranges?: Ranges }, share: number): RangeChoice {
  const refuse = (message: string): never => {
    throw new UserError("invalid-option", message, { field: "range" });
  };
  if (target.task !== "regression")
    refuse(`A range is for a number, but this model predicts ${quoted(target.name)} as classes, with probabilities.`);
  if (typeof share !== "number" || !(share > 0 && share < 1))
    refuse(`A range's share must be between 0 and 1, such as 0.9 for 90%, not ${share}.`);
  if (!ranges) return refuse("This model was saved without the errors that ranges are made from. Train it again.");
  const gaps = ranges.errors.length + 1;
  const outside = Math.floor(gaps * (1 - share) + 1e-9);
  if (outside < 2) {
    const widest = Math.floor((1000 * (gaps - 2)) / gaps) / 10;
    refuse(`This model keeps ${gaps - 1} errors from its test, which allow a range of up to ${widest}%. Ask for less.`);
  }
  return { share, low: Math.ceil(outside / 2) - 1, high: gaps - 1 - Math.floor(outside / 2) };
}

/** "90%", "97.5%". */
export function sharePercent(share: number): string {
  return `${Number((100 * share).toPrecision(12))}%`;
}
