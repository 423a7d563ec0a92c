// Multi-start L-BFGS with successive halving: many starts get a short run, and the best of them a long one.
import type { Task } from "../../core/task";
import { asymptoteFrom, ExtendedObjective } from "./asymptote";
import { Descent, type Monitor } from "./descent";
import { AugmentedLagrangian, Normalization } from "./lagrangian";
import { Objective, type Point, type SolveJob } from "./objective";
import { scalesOf } from "./scales";
import { randomStarts, validPoint } from "./starts";

export interface SearchProgress {
  evaluations: number;
  /** The best so far or, until the constraints are met, the latest. */
  loss: number;
  isFeasible: boolean;
  /** Of the work that it may do, from 0 to 1. */
  share: number;
}

export interface SearchResult {
  /** The start itself, unless something better was found. */
  weights: Float64Array;
  /** NaN if no feasible weights were found at which the loss is a number. */
  loss: number;
  /** If none were feasible, the constraints that the nearest broke. */
  violated: string[];
  violatedAtStart: string[];
  /** Larger weights would be better, but make the sheet show an error. */
  isBlocked: boolean;
  isUsed: boolean[];
  starts: number;
  evaluations: number;
  /**
   * "unfinished" was still improving when its work ran out. "unbounded" improves without limit as the weights grow, and
   * "no-finite-best" towards a limit.
   */
  outcome: "converged" | "unfinished" | "stopped" | "unbounded" | "no-finite-best";
}

/** Work is counted in operations of the tape, not in time, so that a seed gives the same weights on any machine. */
const WORK = { inAll: 4e8, betweenPauses: 200_000, forEachWeight: 20, forEachEvaluation: 500 };
const EVALUATIONS = { fewest: 1500, most: 40_000, forEachStart: 500 };
/** Constraints take a series of descents, each of which gets a limited share, so that there is time to meet them. */
const CONSTRAINED = { moreEvaluations: 4, shareOfRound: 1 / 100 };
const STARTS = { fewest: 3, most: 32 };
/** The share of the evaluations that has gone by the end of each stage, and the share of the starts that go on. */
const STAGES = [
  { until: 0.4, kept: 1 / 4 },
  { until: 0.7, kept: 0 },
  { until: 1, kept: 0 },
];
const PROGRESS_REPORTS = 200;
/** A restart that gains less than this share of the objective has converged. */
const TOLERANCE = 1e-10;
/** Shares of a random start's objective. Below the first, growing weights gain nothing; below the second, nothing does. */
const NEGLIGIBLE = { onAsymptote: 1e-9, anywhere: 1e-40 };
/** Times a weight's scale. Rounding hides a constraint's residual long before it hides the objective. */
const DIVERGENCE = { free: 1e15, constrained: 1e9 };
/** The weight of the violation in the exact penalty function that ranks the candidates. */
const RANKING_PENALTY = 100;

interface Candidate {
  point: Point;
  lagrangian: AugmentedLagrangian;
  restarts: number;
  hasConverged: boolean;
}

const clamp = (value: number, fewest: number, most: number): number =>
  Math.min(Math.max(Math.floor(value), fewest), most);

class Search implements Monitor {
  private readonly objective: Objective;
  private readonly extended: ExtendedObjective;
  private readonly scales: Float64Array;
  private readonly workOfEvaluation: number;
  private readonly startCount: number;
  private readonly budget: number;
  private readonly isConstrained: boolean;
  private normalization: Normalization;
  private typicalObjective = 0;
  private evaluations = 0;
  private workSincePause = 0;
  private reportedAt = -Infinity;
  private stopped = false;
  private isUnbounded = false;
  /** The best is on an asymptote to 0, and as near to it as matters. */
  private isOnAsymptote = false;
  /** The incumbent: the best feasible point. */
  private best: Point | undefined;

  constructor(job: SolveJob) {
    this.objective = new Objective(job);
    this.extended = new ExtendedObjective(job, this.objective);
    this.scales = scalesOf(this.objective);
    this.normalization = new Normalization(job, []);
    this.isConstrained = job.constraints.length > 0;
    const size = job.lower.length + job.constraints.length;
    this.workOfEvaluation = job.nodes.length + WORK.forEachWeight * size + WORK.forEachEvaluation;
    const budget = clamp(WORK.inAll / this.workOfEvaluation, EVALUATIONS.fewest, EVALUATIONS.most);
    this.startCount = clamp(budget / EVALUATIONS.forEachStart, STARTS.fewest, STARTS.most);
    this.budget = budget * (this.isConstrained ? CONSTRAINED.moreEvaluations : 1);
  }

  isStopped(): boolean {
    return this.stopped;
  }

  *evaluated(): Task<never, void> {
    this.evaluations++;
    this.workSincePause += this.workOfEvaluation;
    if (this.workSincePause < WORK.betweenPauses) return;
    this.workSincePause = 0;
    if (yield) this.stopped = true;
  }

  *run(): Task<SearchProgress, SearchResult> {
    const { objective, budget } = this;
    const { start, isUsed, job } = objective;
    const own = start.map((value, weight) => objective.projected(weight, value));
    const first = yield* validPoint(objective, own, this);
    const drawn = yield* randomStarts(objective, own, this.scales, this.startCount - 1, this);
    if (drawn.length > 0) this.typicalObjective = Math.min(...drawn.map((point) => Math.abs(point.objective)));
    const starts = first ? [first, ...drawn] : drawn;
    const normalization = (this.normalization = new Normalization(job, starts));
    // The start is on the sheet already, so it counts even if it is nearer to an error than the search may go.
    const given = objective.exactPoint(start);
    if (!Number.isNaN(given.objective) && own.every((value, weight) => value === start[weight])) this.offer(given);
    const initial = this.best;

    const merit = ({ point }: Candidate): number =>
      point.objective + RANKING_PENALTY * normalization.objectiveUnit * normalization.violation(point);
    let candidates = starts.map((point): Candidate => ({
      point,
      lagrangian: new AugmentedLagrangian(normalization),
      restarts: 0,
      hasConverged: false,
    }));
    for (const { until, kept } of STAGES) {
      for (const [index, candidate] of candidates.entries()) {
        const share = (until * budget - this.evaluations) / (candidates.length - index);
        yield* this.improve(candidate, this.evaluations + share);
      }
      candidates = candidates.sort((a, b) => merit(a) - merit(b)).slice(0, Math.max(1, kept * candidates.length));
    }

    const beyond = yield* this.beyondErrors();

    // Weights that differ only by rounding, or by leaning on the constraints' tolerance, are no reason to change the sheet.
    const slight = this.isConstrained ? 1e-8 : 1e-14;
    const isNoBetter =
      initial && this.best && initial.objective - this.best.objective <= slight * Math.abs(initial.objective);
    const best = isNoBetter ? initial : this.best;
    const [leader] = candidates;
    return {
      weights: best?.weights ?? start,
      loss: best ? objective.exactPoint(best.weights).loss : NaN,
      violated: best || !leader ? [] : normalization.violated(leader.point).map(({ text }) => text),
      violatedAtStart: normalization.violated(given).map(({ text }) => text),
      isUsed,
      starts: starts.length,
      evaluations: this.evaluations,
      outcome: this.outcomeAt(beyond ?? best, leader),
      isBlocked: !!beyond,
    };
  }

  /**
   * Where slightly larger weights would make an error, as LN(1-p) does once p rounds to 1, the descent goes on in the
   * extended reals. It gives the better point that this finds, if any, and offers it shrunk to what a sheet can hold.
   */
  private *beyondErrors(): Task<never, Point | undefined> {
    const { best, objective, extended, scales } = this;
    const scaled = ({ weights }: Point, factor: number): Float64Array =>
      weights.map((value, weight) => (objective.isUsed[weight] ? objective.projected(weight, factor * value) : value));
    if (!best || this.isConstrained || this.isOnAsymptote || this.stopped || this.isUnbounded) return undefined;
    if (!Number.isNaN(objective.at(scaled(best, 1.01)))) return undefined;
    const descent = new Descent(extended, new AugmentedLagrangian(this.normalization), best, scales, this);
    const until = this.evaluations + EVALUATIONS.forEachStart;
    const isOpen = (): boolean => asymptoteFrom(extended, descent.best.weights, scales) === undefined;
    yield* descent.evaluate();
    while (this.evaluations < until && (yield* descent.iterate()) && isOpen()) continue;
    if (best.objective - descent.lowest <= TOLERANCE * Math.abs(best.objective)) return undefined;
    for (let factor = 1; factor > 1e-3 && !this.stopped; factor *= 0.95) {
      const point = yield* validPoint(objective, scaled(descent.best, factor), this);
      if (!point) continue;
      this.offer(point);
      break;
    }
    return descent.best;
  }

  private outcomeAt(best: Point | undefined, leader: Candidate | undefined): SearchResult["outcome"] {
    if (this.isUnbounded) return "unbounded";
    if (this.stopped) return "stopped";
    if (best && asymptoteFrom(this.extended, best.weights, this.scales) !== undefined) return "no-finite-best";
    return leader?.hasConverged === false ? "unfinished" : "converged";
  }

  /** The largest weight, in units of its scale or of its start. */
  private sizeOf({ weights }: Point): number {
    const { scales, objective } = this;
    return weights.reduce(
      (most, value, i) => Math.max(most, Math.abs(value) / Math.max(scales[i], Math.abs(objective.start[i]))),
      0,
    );
  }

  private hasDiverged(point: Point): boolean {
    const limit = this.isConstrained ? DIVERGENCE.constrained : DIVERGENCE.free;
    return point.objective < -1e290 || (point.objective < 0 && this.sizeOf(point) > limit);
  }

  /** Keeps the point if it is the best. True if going on from it would gain nothing that matters. */
  private offer(point: Point): boolean {
    const isBelow = (share: number): boolean =>
      point.objective >= 0 && point.objective <= share * this.typicalObjective;
    const isNegligible = !this.isConstrained && isBelow(NEGLIGIBLE.onAsymptote);
    if (isNegligible && this.isOnAsymptote) return true;
    if (point.objective >= (this.best?.objective ?? Infinity) || this.normalization.violated(point).length > 0)
      return isNegligible && isBelow(NEGLIGIBLE.anywhere);
    this.best = point;
    this.isOnAsymptote = isNegligible && (asymptoteFrom(this.extended, point.weights, this.scales) ?? -1) >= 0;
    return this.isOnAsymptote || (isNegligible && isBelow(NEGLIGIBLE.anywhere));
  }

  /** Each restart forgets the curvature, frees the bounds that are no longer active, and updates the multipliers. */
  private *improve(candidate: Candidate, lastEvaluation: number): Task<SearchProgress, void> {
    const { lagrangian } = candidate;
    const mayGoOn = (until: number): boolean => !this.stopped && !this.isUnbounded && this.evaluations < until;
    while (!candidate.hasConverged && mayGoOn(lastEvaluation)) {
      const { point } = candidate;
      // Every other restart scales up the weights that have grown.
      const scales =
        candidate.restarts++ % 2 === 0
          ? this.scales
          : this.scales.map((scale, weight) => Math.max(scale, Math.abs(point.weights[weight])));
      const descent = new Descent(this.objective, lagrangian, point, scales, this);
      const before = descent.lowest;
      const round = this.isConstrained ? CONSTRAINED.shareOfRound * this.budget : Infinity;
      const until = Math.min(lastEvaluation, this.evaluations + round);
      yield* descent.evaluate();
      let isMoving = true;
      while (isMoving && mayGoOn(until) && !this.hasDiverged(descent.best)) {
        isMoving = yield* descent.iterate();
        candidate.hasConverged = this.offer(descent.best);
        isMoving &&= !candidate.hasConverged;
        yield* this.report(descent.best);
      }
      const hasStalled = !isMoving && before - descent.lowest <= TOLERANCE * Math.abs(before);
      this.endRound(candidate, descent.best, hasStalled);
    }
  }

  private endRound(candidate: Candidate, point: Point, hasStalled: boolean): void {
    const { lagrangian } = candidate;
    const violation = this.normalization.violation(point);
    if (this.hasDiverged(point) && violation <= 1e-6 * Math.min(this.sizeOf(point), DIVERGENCE.free)) {
      this.isUnbounded = true;
    } else if (violation > 10 * Math.max(1, this.normalization.violation(candidate.point))) {
      // The objective has outgrown the penalty, as a cubic does, so the round is taken back.
      lagrangian.raisePenalty();
    } else {
      candidate.point = point;
      const isSatisfied = lagrangian.update(point);
      candidate.hasConverged ||= isSatisfied && hasStalled && candidate.restarts > 1;
    }
    candidate.hasConverged ||= lagrangian.isExhausted;
  }

  private *report(latest: Point): Task<SearchProgress, void> {
    const { evaluations, budget } = this;
    if (evaluations - this.reportedAt < Math.min(budget / PROGRESS_REPORTS, 1 + evaluations / 4)) return;
    this.reportedAt = evaluations;
    const { loss } = this.best ?? latest;
    if (yield { evaluations, loss, isFeasible: !!this.best, share: Math.min(1, evaluations / budget) })
      this.stopped = true;
  }
}

export function searchWeights(job: SolveJob): Task<SearchProgress, SearchResult> {
  return new Search(job).run();
}
