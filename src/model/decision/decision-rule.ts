// How a run's settings and out-of-fold probabilities settle the rule by which one of two classes is predicted.
import { sum } from "../../core/matrix";
import type { ClassCoding } from "../../data/prepare/target";
import { type Outputs, scoresFor } from "../evaluate/metrics";
import type { Settings } from "../model";
import { type DecisionRule, decisionRuleOf } from "../outputs";
import type { Costs, Decision } from "../report/report";
import type { Run } from "../search/progress";
import { classCounts } from "../validation/class-counts";
import { defaultPositive, namedClass } from "./positive-class";
import { cheapestThreshold, expectedCosts, savesClearly } from "./threshold";

/** One cost alone is taken as a multiple of the other. */
export function costsOf({ costMissed, costFalseAlarm }: Settings): Costs | null {
  return (costMissed ?? costFalseAlarm) === undefined
    ? null
    : { missed: costMissed ?? 1, falseAlarm: costFalseAlarm ?? 1 };
}

/** The user's costs or, in training further, those that set the saved model's threshold. */
export function costsFor({ settings, from }: Run): Costs | null {
  const keepsRule = settings.classWeights === undefined && settings.positive === undefined;
  return costsOf(settings) ?? (keepsRule ? (from?.record?.costs ?? null) : null);
}

export function chooseDecisionRule(
  { target, settings, from }: Run,
  actual: Float64Array,
  outputs: Outputs,
): DecisionRule {
  const saved =
    from?.target.task === "binary" && from.target.threshold !== undefined ? decisionRuleOf(from.target) : undefined;
  const positive =
    settings.positive === undefined
      ? (saved?.positive ?? defaultPositive(target))
      : namedClass(target, settings.positive);
  const [costs, { classWeights }] = [costsOf(settings), settings];
  if (costs) return { positive, threshold: cheapestThreshold(scoresFor(actual, outputs, positive), costs) };
  if (classWeights) {
    const weights = classWeights === "balanced" ? classCounts(target, target.rows).toReversed() : classWeights;
    return { positive, threshold: weights[1 - positive] / sum(weights) };
  }
  if (!saved) return { positive, threshold: 0.5 };
  return { positive, threshold: positive === saved.positive ? saved.threshold : 1 - saved.threshold };
}

export function describeDecision(
  costs: Costs | null,
  coding: ClassCoding,
  actual: Float64Array,
  outputs: Outputs,
): Decision {
  const { positive, threshold } = decisionRuleOf(coding);
  const scores = scoresFor(actual, outputs, positive);
  return {
    ...{ positive, label: coding.labels[positive], threshold, costs },
    expectedCosts: costs && expectedCosts(scores, costs, threshold),
    savesClearly: costs && savesClearly(scores, costs, threshold),
  };
}
