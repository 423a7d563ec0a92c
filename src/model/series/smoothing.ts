// Additive exponential smoothing (Holt–Winters), in its error-correction form. A value of NaN is a step with no row.
import { mean } from "../../core/statistics";

/** The weights are chosen on the latest steps. */
const MOST_FITTED_STEPS = 1000;
const DAMPING = 0.98;
const GRIDS = {
  level: [0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1],
  slope: [0, 0.01, 0.03, 0.1, 0.2],
  season: [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7],
};

type Weights = Record<keyof typeof GRIDS, number>;

interface Start {
  level: number;
  /** The long-run change in a step. The smoothed slope is a departure from it, which dies away. */
  drift: number;
  seasonal: number[];
}

/** The steps' forecasts, each from the step before, and then `ahead` more. `damping` wears the drift away. */
export type Smoother = (ahead: number, damping: number) => Float64Array;

export function known(values: Float64Array): Float64Array {
  return values.filter((value) => !Number.isNaN(value));
}

/** Each value less the mean of a season around it, by its place in the season. */
export function detrended(values: Float64Array, season: number): number[][] {
  const places = Array.from({ length: season }, (): number[] => []);
  const half = Math.floor(season / 2);
  for (let t = half; t < values.length - half; t++) {
    let [total, weight] = [0, 0];
    for (let k = -half; k <= half; k++) {
      const share = Number.isNaN(values[t + k]) ? 0 : 2 * Math.abs(k) === season ? 0.5 : 1;
      if (share > 0) [total, weight] = [total + share * values[t + k], weight + share];
    }
    if (!Number.isNaN(values[t])) places[t % season].push(values[t] - total / weight);
  }
  return places;
}

function startOf(values: Float64Array, season: number, seasons: number): Start {
  const seasonal = detrended(values, season).map((gaps) => (gaps.length > 0 ? mean(gaps.slice(0, seasons)) : 0));
  const steps = [...values.keys()].filter((t) => !Number.isNaN(values[t]));
  const count = Math.min(Math.max(season, 4, Math.floor(steps.length / 10)), Math.ceil(steps.length / 2));
  const [early, late] = [steps.slice(0, count), steps.slice(-count)];
  const levelOf = (some: number[]): number => mean(some.map((t) => values[t] - seasonal[t % season]));
  const drift = (levelOf(late) - levelOf(early)) / (mean(late) - mean(early)) || 0;
  const first = early.slice(0, Math.max(season, 4));
  return { level: levelOf(first) - drift * (mean(first) + 1), drift, seasonal };
}

function smooth(values: Float64Array, start: Start, weights: Weights, into: Float64Array, damping = 1): number {
  const seasonal = [...start.seasonal];
  let { level, drift } = start;
  let [slope, loss] = [0, 0];
  for (let t = 0; t < into.length; t++) {
    const place = t % seasonal.length;
    if (t >= values.length) drift *= damping;
    slope *= DAMPING;
    level += drift + slope;
    into[t] = level + seasonal[place];
    if (t >= values.length || Number.isNaN(values[t])) continue;
    const error = values[t] - into[t];
    level += weights.level * error;
    slope += weights.level * weights.slope * error;
    seasonal[place] += (1 - weights.level) * weights.season * error;
    loss += error * error;
  }
  return loss;
}

/** Chooses the weights one at a time, for the least squared error one step ahead. */
export function fitSmoother(values: Float64Array, season: number): Smoother {
  const recent = values.subarray(-Math.max(MOST_FITTED_STEPS, 4 * season));
  const scratch = new Float64Array(recent.length);
  // A fixed pattern is best taken from every season, and a changing one from the first few.
  const [{ weights, seasons }] = [Infinity, 3]
    .map((seasons) => {
      const start = startOf(recent, season, seasons);
      let best = { weights: { level: 0.3, slope: 0, season: 0.1 }, seasons, loss: Infinity };
      for (const name of ["level", "season", "slope", "level", "season", "slope"] as const) {
        for (const weight of name === "season" && season === 1 ? [0] : GRIDS[name]) {
          const tried = { ...best.weights, [name]: weight };
          const loss = smooth(recent, start, tried, scratch);
          if (loss < best.loss) best = { weights: tried, seasons, loss };
        }
      }
      return best;
    })
    .sort((a, b) => a.loss - b.loss);
  const start = startOf(values, season, seasons);
  return (ahead, damping) => {
    const path = new Float64Array(values.length + ahead);
    smooth(values, start, weights, path, damping);
    return path;
  };
}
