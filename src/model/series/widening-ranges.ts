// A forecast's ranges: the tested errors, each measured against its fit's recent errors and how far ahead it was.
import { mean } from "../../core/statistics";
import { rangeGrowth } from "../../data/prepare/series";
import { keptErrors } from "../decision/fit-ranges";
import type { Ranges } from "../decision/ranges";

/** How much the variance has grown by the tested horizon. Never 0, as no level is known to last. */
const GROWTHS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128];

export interface ForecastError {
  /** In steps. */
  ahead: number;
  /** Actual less predicted, over the fit's recent error. */
  error: number;
}

export function wideningRanges(
  errors: ForecastError[],
  { tested, inputs, recentError }: { tested: number; inputs: number; recentError: number },
): Pick<Ranges, "spread" | "errors"> & { widening: number } {
  const [{ widening, scaled }] = GROWTHS.map((growth) => {
    const widening = growth / tested;
    const growths = errors.map(({ ahead }) => rangeGrowth(widening, ahead));
    const scaled = Float64Array.from(errors, ({ error }, i) => error / growths[i]);
    // The negative log likelihood, if the errors are Laplace.
    return { widening, scaled, loss: Math.log(mean(scaled.map(Math.abs))) + mean(growths.map(Math.log)) };
  }).sort((a, b) => a.loss - b.loss || 0);
  const [intercept, zeros] = [Math.log(recentError), new Array<number>(inputs).fill(0)];
  const pieces = [{ input: 0, from: 0, to: 1 }];
  return {
    widening,
    spread: { intercept, slopes: zeros, bends: zeros, pieces, rises: [0], limits: [intercept, intercept] },
    // A few folds' errors lean one way by chance, so each counts with both signs.
    errors: keptErrors(Float64Array.from([...scaled, ...scaled.map((error) => -error)]).sort()),
  };
}
