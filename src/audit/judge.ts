// Compares each gradient and update with the true slope, allowing for conventions that the whole network shares.
import { mostCommon } from "../core/statistics";
import type { HandBuiltNetwork, Pass } from "./passes";
import { type Numbers, type Replacements, Replay } from "./replay";
import type { AuditedStep } from "./step";

/** How a network's gradients relate to its loss. */
export interface Convention {
  /** An index into each pass's `objectives`. */
  objective: number;
  /** What every slope is multiplied by, such as ½ for a dropped 2. Undefined if no gradient shows it. */
  factor?: number;
  /** Whether each update's own rate could be told apart from that factor. */
  usesRates: boolean;
}

/** "reversed" is right but for its sign. "untested" is 0 where the slope is 0, which shows nothing. */
export type Outcome = "right" | "wrong" | "reversed" | "untested";

export type ReplacementsOf = (pass: Pass) => Replacements;

/** Far below the smallest slip, and far above the error of the arithmetic. */
const TOLERANCE = 1e-6;

export function isFault(outcome: Outcome | undefined): boolean {
  return outcome === "wrong" || outcome === "reversed";
}

export function areClose(a: number, b: number, tolerance = TOLERANCE): boolean {
  return Math.abs(a - b) <= tolerance * Math.abs(b);
}

export function replayOf(
  { training }: HandBuiltNetwork,
  pass: Pass,
  objective: number,
  replacements: Replacements,
): Replay {
  return new Replay(training, pass, pass.objectives[objective] ?? pass.objectives[0], replacements);
}

/**
 * Widens the tolerance for constants retyped to a few digits in the backward pass, by the relative rounding error of
 * each.
 */
function toleranceOf(replay: Replay): number {
  const { tape, varies } = replay.training;
  let tolerance = TOLERANCE;
  for (const node of replay.held) {
    const value = Math.abs(tape.value(node));
    if (Number.isInteger(value * 100) || varies(node) || replay.forwardNodes.has(node) || replay.meantAsE.has(node))
      continue;
    const digits = value.toExponential().replace(/\.|e.*/g, "");
    if (digits.length >= 3 && !replay.steps.some(({ rate }) => rate === value)) tolerance += 0.5 / Number(digits);
  }
  return tolerance;
}

export function usualRate(all: readonly AuditedStep[]): number | undefined {
  const steps = all.filter(({ rate }) => rate > 0);
  return mostCommon(
    [...steps.filter(({ hasRate }) => hasRate), ...steps.filter(({ hasRate }) => !hasRate)].map(({ rate }) => rate),
  );
}

/**
 * The conventional ratios of gradient to true slope: a ½ or a 2 dropped, a mean for a sum or the reverse, and, for a
 * bare gradient, a flipped sign.
 */
export function usualFactors({ terms, claims }: Pass): number[] {
  const outputs = new Set(terms.map(({ output }) => output)).size;
  const counts = [1, outputs, outputs / 2, outputs / 3].filter(Number.isInteger);
  const factors = [...new Set(counts.flatMap((count) => [1, 0.5, 2].flatMap((half) => [half * count, half / count])))];
  return claims[0].kind === "gradient" ? [...factors, ...factors.map((factor) => -factor)] : factors;
}

/**
 * Each update's momentum coefficient: its carried-over term ÷ the weight's previous change. Undefined where that can't
 * be told.
 */
export function momentumShares(replay: Replay): (number | undefined)[] {
  const { tape, previous, corrected } = replay.training;
  const canTell = !replay.rounds && replay.steps.every(({ decay }) => decay === 0);
  return replay.pass.claims.map(({ weight }, index) => {
    const [{ momentum }, before] = [replay.steps[index], previous(weight)];
    const move = before === undefined || corrected.has(weight) ? 0 : tape.value(weight) - tape.value(before);
    const isClear = Math.abs(move) > 1e-7 * Math.abs(tape.value(weight));
    return canTell && momentum !== 0 && isClear ? Number((momentum / move).toPrecision(5)) : undefined;
  });
}

/** Undefined if the pass can't be judged on those numbers. */
export function outcomesOf(replay: Replay, convention: Convention, numbers: Numbers): Outcome[] | undefined {
  const measurements = replay.measure(numbers);
  if (!measurements) return undefined;
  const tolerance = toleranceOf(replay);
  const factors = convention.factor === undefined ? usualFactors(replay.pass) : [convention.factor];
  const usual = usualRate(replay.steps);
  const steepest = measurements.reduce((most, { slope }) => Math.max(most, Math.abs(slope)), 0);
  const shares = momentumShares(replay);
  const carried = shares.filter((share) => share !== undefined);
  const usualShare = mostCommon(carried);
  const isShareCommon = 2 * carried.filter((share) => share === usualShare).length > carried.length;

  return measurements.map(({ step, slope, amount, noise }, index) => {
    if (isShareCommon && !areClose(shares[index] ?? (usualShare as number), usualShare as number, 1e-3)) return "wrong";
    // A layer may have a rate of its own, but a number that only one update has is a slip.
    const isOwnRate =
      step.rate !== usual &&
      step.hasRate &&
      step.rate > 0 &&
      (step.rateCell !== undefined || measurements.filter((other) => other.step.rate === step.rate).length > 1);
    const rates = !convention.usesRates
      ? [1]
      : [...(usual === undefined ? [] : [usual]), ...(isOwnRate ? [step.rate] : [])];
    let outcome: Outcome = "wrong";
    for (const scale of rates.flatMap((rate) => factors.map((factor) => rate * factor))) {
      const floor = noise + 1e-11 * steepest * Math.abs(scale);
      const allowed = floor + tolerance * Math.abs(scale * slope);
      if (Math.abs(amount - scale * slope) <= allowed)
        return Math.abs(scale * slope) > 1e3 * floor ? "right" : "untested";
      if (Math.abs(amount + scale * slope) <= allowed) outcome = "reversed";
    }
    return outcome;
  });
}

/** On the pass's own numbers, or on other weights where its own leave the slope unclear. */
export function judged(replay: Replay, convention: Convention): Outcome[] | undefined {
  const isFinite = [...replay.pass.weights].every((weight) => Number.isFinite(replay.training.tape.value(weight)));
  return isFinite
    ? (outcomesOf(replay, convention, "own") ?? outcomesOf(replay, convention, "other weights"))
    : undefined;
}

interface Vote {
  factor: number;
  weight: number;
  count: number;
  /** Whether every claim that voted for it gave another ratio on other data. */
  restsOnData: boolean;
  tolerance: number;
}

/**
 * Each claim votes for its ratio of gradient to true slope. A ratio that survives perturbed weights and data counts
 * most: a convention's does, and a slip's seldom.
 */
function addVotes(votes: Vote[], replay: Replay, usesRates: boolean): void {
  const tolerance = toleranceOf(replay);
  const [own, otherWeights, otherData] = (["own", "other weights", "other weights and data"] as const).map((numbers) =>
    replay.measure(numbers)?.map(({ step, slope, amount, noise }) => {
      const ratio = amount / slope / (usesRates ? step.rate : 1);
      return Math.abs(amount) > 1e7 * noise && Number.isFinite(ratio) ? ratio : undefined;
    }),
  );
  const usual = usualFactors(replay.pass);
  replay.pass.claims.forEach(({ kind }, index) => {
    const [ratio, ...others] = [own, otherWeights, otherData].flatMap((ratios) => ratios?.[index] ?? []);
    if (ratio === undefined) return;
    const signed = kind === "update" ? Math.abs(ratio) : ratio;
    const exact = usual.find((factor) => areClose(signed, factor, tolerance));
    const repeats = others.filter((other) => areClose(other, ratio, tolerance)).length;
    const weight = repeats === 2 ? 1 : exact !== undefined ? 0.5 : 0.3 * repeats;
    if (weight === 0) return;
    const factor = exact ?? signed;
    const vote = votes.find((other) => areClose(factor, other.factor, Math.max(tolerance, other.tolerance)));
    const restsOnData = otherData?.[index] !== undefined && !areClose(otherData[index], ratio, tolerance);
    if (!vote) return void votes.push({ factor, weight, count: 1, restsOnData, tolerance });
    [vote.weight, vote.count] = [vote.weight + weight, vote.count + 1];
    vote.restsOnData &&= restsOnData;
  });
}

export function conventionOf(network: HandBuiltNetwork, replacementsOf: ReplacementsOf): Convention {
  const { passes } = network;
  const sample = [...new Set([0, 1, passes.length >> 1])].flatMap((index) => passes[index] ?? []);
  const usual = usualFactors(passes[0]);
  let best: Convention & { score: number } = { objective: 0, usesRates: true, score: 0 };
  for (const objective of passes[0].objectives.keys()) {
    const replays = sample.map((pass) => replayOf(network, pass, objective, replacementsOf(pass)));
    for (const usesRates of [true, false]) {
      const votes: Vote[] = [];
      for (const replay of replays) addVotes(votes, replay, usesRates);
      for (const { factor, weight, count, restsOnData } of votes) {
        // A coincidence: with equal targets, say, a loss that reads one output twice doubles that output's slopes.
        if (restsOnData && 2 * count <= sample.length * passes[0].claims.length) continue;
        const isShared = count > sample.length || passes[0].claims.length === 1;
        if (!isShared && !usual.includes(factor)) continue;
        // A factor of 1 wins unless another has over twice its votes. A positive factor and separable rates are
        // preferred too.
        const score = weight * (factor === 1 ? 2.01 : factor > 0 ? 1 : 0.99) * (usesRates ? 1 : 0.49);
        if (score > best.score) best = { objective, factor, usesRates, score };
      }
    }
  }
  return { objective: best.objective, factor: best.factor, usesRates: best.usesRates };
}
