// The one list of a model's members. Nothing that predicts, prints or exports a model knows their kinds.
import { BOOSTED_TREES } from "./estimators/boosting";
import type { Estimator } from "./estimators/estimator";
import { NETWORK } from "./estimators/network";
import type { LoweredInputs } from "./graph/lower-inputs";
import { type LoweredMember, lowerNetwork, lowerTrees } from "./graph/lower-members";
import type { Model } from "./model";

export interface Member {
  name: string;
  share: number;
  /** About how many multiply-adds one row takes. */
  rowWork: number;
  /** Its output sums for encoded rows, from its estimator's kernel. */
  predict(input: Float64Array, inputs: number): Float64Array;
  /** The same sums as nodes of the model's graph. */
  lower(from: LoweredInputs): LoweredMember;
}

function member<Fitted>(
  name: string,
  estimator: Estimator<never, Fitted>,
  fitted: Fitted & { share: number },
  lower: Member["lower"],
): Member {
  const predict: Member["predict"] = (input, inputs) => estimator.predict(fitted, input, inputs);
  return { name, share: fitted.share, rowWork: estimator.rowWork(fitted), predict, lower };
}

/** In the order of the block `shares`. */
export function membersOf({ preparation, networks, trees }: Model): Member[] {
  return [
    ...networks.map((network, i) =>
      member(`network ${i + 1}`, NETWORK, network, (from) => lowerNetwork(network, i, from)),
    ),
    ...(trees ? [member("trees", BOOSTED_TREES, trees, (from) => lowerTrees(trees, preparation, from))] : []),
  ];
}
