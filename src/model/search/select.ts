// The search, and the choice that it leads to: for a new model, or for one that is trained further.
import { type Continuation, runsToRepeat } from "../further/continuation";
import { blendedSums, chooseBeside, gainOver, savedSums } from "../further/retain";
import type { Fold } from "../validation/splitter";
import { type BlendChoice, type BlendEvidence, type BlendGoal, chooseBlend } from "./blend";
import { type CandidateJob, candidatesFor, chosenLayers } from "./candidates";
import { crossValidate, type CrossValidation, type Option } from "./cross-validate";
import type { LearningProblem } from "./datasets";
import { evidenceOf, testedRows } from "./out-of-fold";
import { beginStage, type Run, type Step } from "./progress";

export interface Selection {
  search: CrossValidation;
  goal: BlendGoal;
  choice: BlendChoice<Option>;
  /** Makes the choice again from only some of the rows, so that the others can test it. */
  chooseFrom(evidence: BlendEvidence): Step<BlendChoice<Option>>;
  /** The share of the saved model that stays as it is. */
  keptShare: number;
}

/** Whether the linear model was chosen, and nothing else. */
export function isLinear({ members, linear, retained }: BlendChoice<Option>): boolean {
  return members[0].option === linear && !retained?.share;
}

function* selectFrom(run: Run, search: CrossValidation, continuation?: Continuation): Step<Selection> {
  const { options, folds } = search;
  const goal: BlendGoal = chosenLayers(run) ? "network" : continuation ? "blend" : "best";
  const model = continuation?.hasOwnRows === false ? continuation.saved : undefined;
  const saved = model && { model, sums: yield* savedSums(run, model, testedRows(folds)) };
  const choose = (evidence: BlendEvidence): Step<BlendChoice<Option>> =>
    saved ? chooseBeside(saved, options, evidence, goal) : chooseBlend(options, evidence, goal);
  const choice = yield* choose(evidenceOf(run.target, folds));
  const keptShare = choice.retained?.share ?? 0;
  // The verdict is of what is saved: a linear or an unchanged model, even if some folds would have chosen otherwise.
  function* chooseFrom(evidence: BlendEvidence): Step<BlendChoice<Option>> {
    if (keptShare === 1) return choice;
    return yield* isLinear(choice) ? chooseBlend(options, evidence, "linear") : choose(evidence);
  }
  return { search, goal, choice, chooseFrom, keptShare };
}

/** It fills the progress bar `upTo` that fraction. */
export function* selectModel(
  run: Run,
  problem: LearningProblem,
  folds: Fold[],
  {
    upTo,
    continuation,
    ...job
  }: Pick<CandidateJob, "shape" | "transforms"> & { upTo: number; continuation?: Continuation },
): Step<Selection> {
  const { settings, from, target } = run;
  function* searched(more: Partial<CandidateJob>, fraction: number): Step<Selection> {
    beginStage(run, "searching", "Preparing the folds", fraction);
    const candidates = candidatesFor({ ...job, settings, from, ...more });
    return yield* selectFrom(run, yield* crossValidate(run, problem, folds, candidates), continuation);
  }
  const earlier = runsToRepeat(continuation, settings);
  if (earlier.length === 0) return yield* searched({ startsFromSaved: continuation?.hasOwnRows === false }, upTo);

  // The earlier runs alone stand for the saved model, which is kept if one more run does worse.
  const before = yield* searched({ earlier: earlier.slice(0, -1), settings: earlier[earlier.length - 1] }, upTo / 3);
  const after = yield* searched({ earlier }, upTo);
  if (run.stoppedWhile) return after;
  const { gain, error } = gainOver(evidenceOf(target, folds), blendedSums(before.choice), blendedSums(after.choice));
  return gain > -error ? after : { ...before, keptShare: 1 };
}
