// Chooses a blend from out-of-fold output sums, by greedy forward selection with replacement (ensemble selection).
import type { TaskKind } from "../../data/prepare/target";
import type { Model } from "../model";
import type { Candidate } from "./candidates";
import type { Step } from "./progress";

/** Shares are multiples of one over this. */
const STEPS = 12;
/** A blend's loss is optimistic on the rows that chose it, by about as much as fitting this many parameters. */
const FITTED_PARAMETERS = 1.5;

export interface Scored {
  candidate: Pick<Candidate, "family" | "role" | "transform">;
  /** For the out-of-fold rows. A number is in the user's units. */
  sums: Float64Array;
}

/** The rows to choose by, as places among the out-of-fold rows. */
export interface BlendEvidence {
  task: TaskKind;
  width: number;
  /** For every out-of-fold row, its number or its class's index. */
  actual: Float64Array;
  places: Uint32Array;
}

export interface BlendChoice<Option> {
  /** The main network first. */
  members: { option: Option; share: number }[];
  linear?: Option;
  /** In training further: the saved model and its share. The members' shares are of the rest. */
  retained?: { model: Model; sums: Float64Array; share: number };
}

/** The mean log loss or squared error of the sums a × `first` + b × `second`. */
export function meanLoss(evidence: BlendEvidence, first: Float64Array, a = 1, second = first, b = 0): number {
  const { task, width, actual, places } = evidence;
  let total = 0;
  for (let i = 0; i < places.length; i++) {
    const start = places[i] * width;
    const y = actual[places[i]];
    const at = task === "multiclass" ? start + y : start;
    const z = a * first[at] + b * second[at];
    if (task === "regression") total += (z - y) ** 2;
    else if (task === "binary") total += Math.log(1 + Math.exp(Math.min(y === 1 ? -z : z, 700)));
    else {
      let odds = 0;
      for (let k = start; k < start + width; k++) odds += Math.exp(Math.min(a * first[k] + b * second[k] - z, 700));
      total += Math.log(odds);
    }
  }
  return Number.isNaN(total) ? Infinity : total / places.length;
}

interface Ranked<Option> {
  option: Option;
  loss: number;
}

function* greedyBlend<Option extends Scored>(
  main: Option,
  others: Option[],
  evidence: BlendEvidence,
): Step<Pick<BlendChoice<Option>, "members"> & { loss: number }> {
  const picks = new Map([[main, 1]]);
  const total = main.sums.slice();
  let loss = Infinity;
  for (let count = 2; count <= STEPS; count++) {
    const losses = others.map(({ sums }) => meanLoss(evidence, total, 1 / count, sums, 1 / count));
    loss = Math.min(...losses);
    const pick = others[losses.indexOf(loss)];
    picks.set(pick, (picks.get(pick) ?? 0) + 1);
    for (let i = 0; i < total.length; i++) total[i] += pick.sums[i];
    yield;
  }
  return { members: [...picks].map(([option, count]) => ({ option, share: count / STEPS })), loss };
}

/** What may be saved: the main network alone; a linear model; a blend; or the better of those two. */
export type BlendGoal = "network" | "linear" | "blend" | "best";

/** A blend starts from the best main network, so that every model has a network to show as a lesson. */
export function* chooseBlend<Option extends Scored>(
  options: readonly Option[],
  evidence: BlendEvidence,
  goal: BlendGoal,
): Step<BlendChoice<Option>> {
  const ranked: Ranked<Option>[] = [];
  for (const option of options) {
    ranked.push({ option, loss: meanLoss(evidence, option.sums) });
    yield;
  }
  ranked.sort((a, b) => a.loss - b.loss || 0);
  const [main, linear] = ["main", "yardstick"].map((role) =>
    ranked.find(({ option }) => option.candidate.role === role),
  );
  const alone = ({ option }: Ranked<Option>): BlendChoice<Option> => ({
    members: [{ option, share: 1 }],
    linear: linear?.option,
  });
  if (linear && goal === "linear") return alone(linear);
  if (!main || goal === "network") return alone(main ?? linear ?? ranked[0]);

  const bestOfFamily = new Map<string, Option>();
  for (const { option } of ranked) {
    const { family, role, transform } = option.candidate;
    const fits = role !== "guess" && transform === main.option.candidate.transform;
    if (fits && !bestOfFamily.has(family)) bestOfFamily.set(family, option);
  }
  const { members, loss } = yield* greedyBlend(main.option, [...bestOfFamily.values()], evidence);
  // Akaike's correction: a parameter lowers the log loss by 1/n, and the squared error by 2/n of itself.
  const optimism = ((evidence.task === "regression" ? 2 * loss : 1) * FITTED_PARAMETERS) / evidence.places.length;
  return goal === "best" && linear && linear.loss <= loss + optimism
    ? alone(linear)
    : { members, linear: linear?.option };
}
