// From a chosen blend to a model: out of the search's own fits, or by fitting its members again on more rows.
import { sum } from "../../core/matrix";
import type { Fitted, Recipe } from "../estimators";
import type { NetworkRecipe } from "../estimators/network";
import { sliceTrees } from "../estimators/trees";
import type { Model } from "../model";
import type { BlendChoice } from "./blend";
import { continued } from "./candidates";
import { type CrossValidation, drawSeed, type EncodedFold, type Option } from "./cross-validate";
import { type EncodedRows, encodeRows, type Encoding, learnEncoding, type LearningProblem } from "./datasets";
import type { Run, Step } from "./progress";
import { NOTHING_PLANNED, type Planned, type TrialResults } from "./run-trials";

type Members = BlendChoice<Option>["members"];

export interface Trained {
  model: Model;
  /** Each member's, the main network's first. */
  recipes: { recipe: Recipe; share: number }[];
  rows: number;
}

function assemble(
  { preparation, target }: Encoding,
  members: { recipe: Recipe; fitted: Fitted; share: number }[],
  rows: number,
): Trained {
  const [{ recipe: main }] = members;
  const weightDecay = members.length === 1 && main.kind === "network" ? main.weightDecay : 0;
  const model: Model = { preparation, target, networks: [], weightDecay };
  for (const { recipe, fitted, share } of members) {
    if (recipe.kind === "network" && "layers" in fitted) model.networks.push({ ...fitted, share });
    if (recipe.kind === "trees" && "leaves" in fitted) model.trees = { ...sliceTrees(fitted, 0, recipe.trees), share };
  }
  return { model, recipes: members.map(({ recipe, share }) => ({ recipe, share })), rows };
}

export function firstFoldOf({ firstFold }: CrossValidation, { candidate }: Option): EncodedFold {
  return firstFold.get(candidate.transform) as EncodedFold;
}

/** The blend of the search's own fits on the first fold, so it has not seen that fold's validation rows. */
export function firstFoldModel(search: CrossValidation, members: Members): Trained {
  const fold = firstFoldOf(search, members[0].option);
  return assemble(
    fold,
    members.map(({ option, share }) => ({ ...option, share })),
    fold.data.rows,
  );
}

/** The rows as this option takes them. Nothing if the run is stopped. */
export function* rowsFor(
  run: Run,
  problem: LearningProblem,
  { candidate }: Option,
  rows: Uint32Array,
): Step<EncodedRows | undefined> {
  if (run.stoppedWhile) return undefined;
  const encoding = yield* learnEncoding(problem, rows, candidate.transform);
  return run.stoppedWhile ? undefined : yield* encodeRows(problem, encoding, rows);
}

/** It gives nothing if the run is stopped, or if the main network diverges. Another member that diverges is left out. */
export function planFit(run: Run, members: Members, rows?: EncodedRows, from?: Model): Planned<Trained | undefined> {
  if (!rows || run.stoppedWhile) return NOTHING_PLANNED;
  const { data } = rows;
  const jobs = members.map(({ option }) => {
    const recipe =
      option.recipe.kind === "network"
        ? continued(option.candidate.recipe(data) as NetworkRecipe, from)
        : option.recipe;
    return { data, recipe, seed: drawSeed(run) };
  });
  const finish = (results: TrialResults): Trained | undefined => {
    if (run.stoppedWhile || !results[0]?.fitted) return undefined;
    const fits = members.flatMap(({ share }, i) => {
      const fitted = results[i]?.fitted;
      return fitted ? [{ recipe: jobs[i].recipe, fitted, share }] : [];
    });
    const total = fits.length < members.length ? sum(fits.map(({ share }) => share)) : 1;
    return assemble(
      rows,
      fits.map((fit) => ({ ...fit, share: fit.share / total })),
      data.rows,
    );
  };
  return { jobs, finish };
}
