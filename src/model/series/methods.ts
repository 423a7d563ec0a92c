// The ways to carry a series forward. A value of NaN is a step with no row.
import { deviation, mean } from "../../core/statistics";
import { ridge } from "./ridge";
import { detrended, fitSmoother, known, type Smoother } from "./smoothing";

/** The first is kept unless the test clearly prefers another. */
export const METHODS = {
  damped: "a trend that slowly levels off",
  straight: "a trend that goes on",
  level: "a level with no lasting trend",
  repeat: "a repeat of the last value or season",
};
export type Method = keyof typeof METHODS;

/** A trend is trusted for about as long as it has been seen, or for this many steps. */
const SHORTEST_TREND = 50;
const AUTOREGRESSION_SHARE = 0.3;
/** The power of the ratio of two squared errors that gives the ratio of their shares. */
const PREFERENCE = 10;
const LAG_PENALTY = 0.3;
const SHORT_LAGS = 3;
const MOST_LAGGED_STEPS = 2000;
/** An F ratio that a season must pass. */
const CLEAR_SEASON = 2;

/** Of the lengths that the steps allow, the one whose places differ most clearly. 1 if none does. */
export function findSeason(values: Float64Array, lengths: readonly number[]): number {
  const recent = values.subarray(-MOST_LAGGED_STEPS);
  let best = { season: 1, share: 0 };
  for (const season of lengths.filter((length) => 2 * length <= recent.length)) {
    const places = detrended(recent, season).filter(({ length }) => length > 0);
    const all = places.flat();
    const within = places.reduce((total, gaps) => total + gaps.length * deviation(gaps) ** 2, 0);
    const between = all.length * deviation(all) ** 2 - within;
    const ratio = between / (places.length - 1) / (within / (all.length - places.length));
    const share = (between * (1 - CLEAR_SEASON / ratio)) / all.length;
    if (share > 1.1 * best.share) best = { season, share };
  }
  return best.season;
}

/** A ridge regression of each change over a season on the changes before it. */
function autoregression(filled: Float64Array, season: number, ahead: number, hasDrift: boolean): Float64Array {
  const changes = filled.subarray(season).map((value, t) => value - filled[t]);
  const drift = hasDrift ? mean(changes) : 0;
  const wanted = new Set([...Array.from({ length: SHORT_LAGS }, (_, i) => i + 1), season, season + 1]);
  const lags = [...wanted].filter((lag) => 2 * lag < changes.length);
  const recent = changes.subarray(-MOST_LAGGED_STEPS).map((change) => change - drift);
  const first = Math.max(0, ...lags);
  const columns = lags.map((lag) => recent.subarray(first - lag, recent.length - lag));
  const fitted = ridge(columns, recent.subarray(first), LAG_PENALTY);
  const values = new Float64Array(filled.length + ahead);
  values.set(filled);
  const path = values.slice();
  const reach = Math.max(...recent.map(Math.abs));
  for (let t = season; t < path.length; t++) {
    const departure = (at: number): number => (at < season ? 0 : values[at] - values[at - season] - drift);
    const expected = lags.reduce((total, lag, i) => total + fitted[i] * departure(t - lag), 0);
    // Held to what has been seen, in case the recursion is unstable.
    path[t] = values[t - season] + drift + Math.max(-reach, Math.min(reach, expected));
    if (t >= filled.length) values[t] = path[t];
  }
  return path;
}

function repeated(filled: Float64Array, season: number, ahead: number): Float64Array {
  const path = new Float64Array(filled.length + ahead);
  for (let t = 0; t < path.length; t++) path[t] = t < season ? filled[t] : (filled[t - season] ?? path[t - season]);
  return path;
}

function mixed(first: Float64Array, second: Float64Array, shareOfSecond: number): Float64Array {
  return first.map((value, t) => value + shareOfSecond * (second[t] - value));
}

/** Smooths the values and their logarithms, on which seasons grow with the level. The closer fit counts for more. */
function onBothScales(values: Float64Array, season: number, plain: Smoother): Smoother {
  if (known(values).some((value) => value <= 0)) return plain;
  const ofLogs = fitSmoother(values.map(Math.log), season);
  const scaled: Smoother = (ahead, damping) => ofLogs(ahead, damping).map(Math.exp);
  const [plainError, scaledError] = [plain, scaled].map((smoother) => {
    const squares = smoother(0, 1).map((value, t) => (value - values[t]) ** 2);
    return mean(known(squares.subarray(Math.floor(values.length / 3))));
  });
  const share = 1 / (1 + (scaledError / plainError) ** PREFERENCE);
  return share > 0.01 ? (ahead, damping) => mixed(plain(ahead, damping), scaled(ahead, damping), share) : plain;
}

/** For each method: the steps' forecasts, each from the step before, and then `ahead` more. */
export function forecasts(values: Float64Array, season: number, ahead: number): Record<Method, Float64Array> {
  const plain = fitSmoother(values, season);
  const smoothed = onBothScales(values, season, plain);
  const straight = plain(ahead, 1);
  const filled = values.map((value, t) => (Number.isNaN(value) ? straight[t] : value));
  const [drifting, still] = [true, false].map((hasDrift) => autoregression(filled, season, ahead, hasDrift));
  const fading = 1 - 1 / Math.max(SHORTEST_TREND, values.length);
  return {
    damped: mixed(smoothed(ahead, fading), drifting, AUTOREGRESSION_SHARE),
    straight: mixed(straight, drifting, AUTOREGRESSION_SHARE),
    level: mixed(smoothed(ahead, 0), still, AUTOREGRESSION_SHARE),
    repeat: repeated(filled, season, ahead),
  };
}
