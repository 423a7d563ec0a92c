// Judges one network, and corrects it a formula at a time until nothing is wrong or nothing more can be put right.
import type { Task } from "../core/task";
import { type Correction, Corrections } from "./corrections";
import { type Convention, conventionOf, isFault, judged, type Outcome, replayOf } from "./judge";
import type { Claim, HandBuiltNetwork, Pass } from "./passes";
import type { Replay } from "./replay";
import { Search } from "./search";
import { totalCorrections } from "./totals";
import { typedOverFormulas } from "./typed-cells";

export const MOST_CORRECTIONS = 60;

export interface Review {
  corrections: Corrections;
  convention: Convention;
  /** Each pass's outcomes before any correction. A pass that can't be judged has no entry. */
  outcomes: Map<Pass, Outcome[]>;
  /** Whether every fault is accounted for by a correction in the list. */
  isComplete: boolean;
}

/**
 * `corrects` decides from the first outcomes whether to search for corrections, which is wasted on a sheet that is no
 * network.
 */
export function* review(
  network: HandBuiltNetwork,
  corrects: (outcomes: Review["outcomes"]) => boolean,
): Task<never, Review> {
  const corrections = new Corrections(network);
  const { tape } = network.training;
  const typed = typedOverFormulas(corrections);
  // A typed weight just restarts training, but any other typed number cuts the chain rule, so its pass can't be judged.
  const spoiled = new Set(typed.filter(({ cell }) => !network.training.isWeight(cell)).map(({ pass }) => pass));
  const passes = network.passes.filter((pass) => !spoiled.has(pass));
  const sound = { ...network, passes: passes.length > 0 ? passes : network.passes };
  for (const correction of typed) corrections.list.push(correction);
  for (const correction of totalCorrections(corrections)) corrections.add(correction);

  let convention = conventionOf(sound, corrections.replacementsOf);
  const replay = (pass: Pass): Replay =>
    replayOf(network, pass, convention.objective, corrections.replacementsOf(pass));
  const outcomes: Review["outcomes"] = new Map();
  for (const pass of passes) {
    const own = judged(replay(pass), convention);
    if (own) outcomes.set(pass, own);
    yield;
  }
  const hasFault = [...outcomes.values()].some((own) => own.some(isFault));
  if (!hasFault || !corrects(outcomes)) return { corrections, convention, outcomes, isComplete: !hasFault };

  /** Faults that no correction was found for. */
  const reported = new Set<Claim>();
  let looksForward = true;
  for (let place = 0, attempts = 0; place < passes.length;) {
    const current = replay(passes[place]);
    const { claims } = current.pass;
    const own = judged(current, convention);
    const fault = own?.findIndex((outcome, index) => isFault(outcome) && !reported.has(claims[index])) ?? -1;
    yield;
    if (!own || fault < 0) {
      place++;
      continue;
    }
    if (attempts++ >= MOST_CORRECTIONS) return { corrections, convention, outcomes, isComplete: false };
    const correction: Correction = yield* new Search(corrections, convention, current, own, fault).run(looksForward);
    looksForward &&= current.forwardNodes.has(correction.cell);
    corrections.add(correction);
    if (correction.formula) {
      convention = conventionOf(sound, corrections.replacementsOf);
      // Start again from the first pass, which also verifies the correction on all of them.
      place = 0;
      continue;
    }
    for (const { area, pass } of correction.copies) {
      const cell = tape.nodeAt(area);
      const other = pass && replay(pass);
      for (const claim of pass?.claims ?? [])
        if (other?.cellsBehind(claim.result).includes(cell as number)) reported.add(claim);
    }
    reported.add(claims[fault]);
  }
  return { corrections, convention, outcomes, isComplete: true };
}
