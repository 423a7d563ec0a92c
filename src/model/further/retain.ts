// Keeps the saved model in the blend, and gives up a share of it only to what does clearly better on new rows.
import { deviation, mean } from "../../core/statistics";
import type { Model } from "../model";
import { encoded, inTargetUnits, outputSums, rowsBetweenPauses, rowWork } from "../outputs";
import {
  type BlendChoice,
  type BlendEvidence,
  type BlendGoal,
  chooseBlend,
  meanLoss,
  type Scored,
} from "../search/blend";
import type { Run, Step } from "../search/progress";

const SHARES = [0.75, 0.5, 0.25, 0];
/** Past this many, the saved model is kept whole or replaced, so that it cannot grow without end. */
const MOST_NETWORKS = 12;
/** In standard errors. */
const CLEAR_GAIN = 2;

/** The saved model's output sums for the rows, with a number in the user's units. */
export function* savedSums({ table }: Run, saved: Model, rows: Uint32Array): Step<Float64Array> {
  const parts: number[][] = [];
  const step = rowsBetweenPauses(rowWork(saved));
  for (let start = 0; start < rows.length; start += step) {
    const input = yield* encoded(saved, table.columns, rows.subarray(start, start + step));
    parts.push([...inTargetUnits(saved.target, outputSums(saved, input))]);
  }
  return Float64Array.from(parts.flat());
}

export function blendedSums({ members }: BlendChoice<Scored>): Float64Array {
  return members[0].option.sums.map((_, i) =>
    members.reduce((total, { option, share }) => total + share * option.sums[i], 0),
  );
}

/** The mean fall in loss from `before` to share × `before` + (1 − share) × `after`, and its standard error. */
export function gainOver(
  evidence: BlendEvidence,
  before: Float64Array,
  after: Float64Array,
  share = 0,
): { gain: number; error: number } {
  const gains = Float64Array.from(evidence.places, (_, i) => {
    const row = { ...evidence, places: evidence.places.subarray(i, i + 1) };
    return meanLoss(row, before) - meanLoss(row, before, share, after, 1 - share);
  });
  return { gain: mean(gains), error: deviation(gains) / Math.sqrt(gains.length) };
}

export function* chooseBeside<Option extends Scored>(
  saved: { model: Model; sums: Float64Array },
  options: readonly Option[],
  evidence: BlendEvidence,
  goal: BlendGoal,
): Step<BlendChoice<Option>> {
  const free = yield* chooseBlend(options, evidence, goal);
  // A model has room for one set of trees.
  const networks = options.filter(({ candidate }) => candidate.family !== "trees");
  const beside = saved.model.trees ? yield* chooseBlend(networks, evidence, goal) : free;
  const hasRoom = saved.model.networks.length + beside.members.length <= MOST_NETWORKS;
  let best = { choice: free, share: 1, sureGain: 0 };
  for (const share of hasRoom ? SHARES : [0]) {
    const choice = share > 0 ? beside : free;
    const { gain, error } = gainOver(evidence, saved.sums, blendedSums(choice), share);
    if (gain > CLEAR_GAIN * error && gain - error > best.sureGain) best = { choice, share, sureGain: gain - error };
    yield;
  }
  return { ...best.choice, retained: { ...saved, share: best.share } };
}

/** Both have the same preparation and target. */
export function withRetained(fitted: Model, retained: BlendChoice<Scored>["retained"]): Model {
  if (!retained || retained.share === 0) return fitted;
  const { model, share } = retained;
  if (share === 1) return model;
  const scaled = <Member extends { share: number }>(member: Member, by: number): Member => ({
    ...member,
    share: by * member.share,
  });
  const networks = [
    ...model.networks.map((one) => scaled(one, share)),
    ...fitted.networks.map((one) => scaled(one, 1 - share)),
  ];
  const trees = model.trees ? scaled(model.trees, share) : fitted.trees && scaled(fitted.trees, 1 - share);
  return { ...fitted, networks, ...(trees && { trees }), weightDecay: 0 };
}
