// From predictions of rows that a model did not learn from, to its scores, warnings and verdict.
import { sum } from "../../core/matrix";
import { indices, mean, thinned } from "../../core/statistics";
import { rowNumber } from "../../data/detect/row-numbers";
import { type ClassCoding, type Target, type TargetCoding, valuesAt } from "../../data/prepare/target";
import { chooseDecisionRule, costsFor, describeDecision } from "../decision/decision-rule";
import { calibrationCurve, gainsCurve } from "../decision/ranking";
import { roundedProbability } from "../decision/threshold";
import type { Model } from "../model";
import { decisionRuleOf, predictedClass } from "../outputs";
import { type ClassMetrics, type HeldOut, type Report, WARNING_KINDS } from "../report/report";
import { judge } from "../report/verdict";
import { columnWarnings, testWarnings } from "../report/warnings";
import type { Run, Step } from "../search/progress";
import { seriesInputOf } from "../series/horizon";
import { classCounts, enoughScoredRows } from "../validation/class-counts";
import { MAX_TESTED_ROWS, testedDesign, type Validation } from "../validation/plan";
import type { Fold } from "../validation/splitter";
import { permutationImportance } from "./importance";
import {
  areaUnderCurve,
  countedScores,
  joined,
  logLosses,
  meanRocCurve,
  numberMetrics,
  type Outputs,
  outputsAt,
  probabilityOf,
  rankedClasses,
  scoresFor,
} from "./metrics";
import { decisions } from "./scores";
import { guesses, naiveForecasts } from "./yardsticks";

const IMBALANCE = 2;

/** The outputs are for the validation rows, in order. Nothing about them was fitted or chosen on those rows' targets. */
export interface TestedFold extends Fold {
  outputs: Outputs;
  linear?: Outputs;
}

export interface Tested {
  /** No row is tested twice. */
  folds: TestedFold[];
  /** A model that did not learn from the first fold's validation rows. */
  model: Model;
}

/** Every fold's tested rows and their outputs, fold after fold. */
export interface OutOfFold {
  rows: Uint32Array;
  outputs: Outputs;
}

export function pooled(folds: readonly TestedFold[]): OutOfFold {
  const rows = Uint32Array.from(folds.flatMap((fold) => [...fold.validation]));
  return { rows, outputs: joined(folds.map((fold) => fold.outputs)) };
}

export type Evaluation = Pick<
  Report,
  "verdict" | "heldOut" | "metrics" | "decision" | "importance" | "importanceMeasure" | "warnings"
>;

/**
 * A threshold for imbalanced classes. A calibrated model's balanced accuracy peaks at the positive class's share of the
 * rows, so none is searched for.
 */
function suggestion(
  counts: number[],
  coding: ClassCoding,
  actual: Float64Array,
  outputs: Outputs,
): ClassMetrics["suggestion"] {
  const threshold = roundedProbability(counts[decisionRuleOf(coding).positive] / sum(counts), 2);
  const { precision, recall, balancedAccuracy } = countedScores(
    actual,
    decisions({ ...coding, threshold }, outputs),
    coding.positive,
  );
  return { threshold, precision, recall, balancedAccuracy };
}

function* classMetrics(run: Run, coding: ClassCoding, actual: Float64Array, outputs: Outputs): Step<ClassMetrics> {
  const { target, settings } = run;
  const counts = classCounts(target, target.rows);
  const { perClass, ...counted } = countedScores(actual, decisions(coding, outputs), coding.positive);
  const scores = rankedClasses(actual, outputs.width).map((label) => scoresFor(actual, outputs, label));
  yield;
  const areas = scores.map(areaUnderCurve).filter((area) => area !== null);
  yield;
  const imbalanced = Math.max(...counts) >= IMBALANCE * Math.min(...counts);
  const isBinary = target.task === "binary";
  const { positive, threshold } = decisionRuleOf(coding);
  const isUnchosen = threshold === 0.5 && !settings.classWeights && !costsFor(run);
  return {
    kind: "classes",
    classes: target.labels.map((label, i) => ({ label, rows: counts[i], ...perClass[i] })),
    ...counted,
    auc: areas.length > 0 ? mean(areas) : null,
    logLoss: mean(logLosses(actual, outputs)),
    roc: meanRocCurve(scores),
    imbalanced,
    gains: isBinary ? gainsCurve(actual, outputs, positive) : [],
    calibration: calibrationCurve(actual, outputs, isBinary ? positive : undefined),
    suggestion: isBinary && imbalanced && isUnchosen ? suggestion(counts, coding, actual, outputs) : null,
  };
}

function heldOutRows(
  { table, target }: Run,
  coding: TargetCoding,
  rows: Uint32Array,
  actual: Float64Array,
  outputs: Outputs,
): HeldOut {
  const shared = { rowNumbers: Array.from(rows, (row) => rowNumber(table, row)), actual: [...actual] };
  if (coding.task === "regression") return { ...shared, predicted: Array.from(outputs.values), probability: [] };
  const predicted = Array.from(indices(rows.length), (row) => predictedClass(coding, outputs, row));
  const probability = predicted.map((label, row) => probabilityOf(outputs, row, target.task === "binary" ? 1 : label));
  return { ...shared, predicted, probability };
}

/** The folds that the verdict rests on, thinned to the report's limit. */
function scoredFolds(folds: TestedFold[], { summary }: Validation, target: Target): TestedFold[] {
  const enough = enoughScoredRows(target);
  const rowsIn = (some: TestedFold[]): number => sum(some.map(({ validation }) => validation.length));
  const kept = summary.kind === "random" ? folds.filter((_, i) => rowsIn(folds.slice(0, i)) < enough) : folds;
  const share = Math.min(1, MAX_TESTED_ROWS / rowsIn(kept));
  return kept.map(({ training, validation, outputs, linear }) => {
    const positions = thinned(indices(validation.length), Math.max(1, Math.floor(share * validation.length)));
    return {
      training,
      validation: positions.map((position) => validation[position]),
      outputs: outputsAt(outputs, positions),
      linear: linear && outputsAt(linear, positions),
    };
  });
}

export function* evaluateModel(run: Run, validation: Validation, tested: Tested): Step<Evaluation> {
  const { table, target } = run;
  const { timeline } = validation.splitter;
  const folds = scoredFolds(tested.folds, validation, target);
  const { rows: byFold, outputs: byFoldOutputs } = pooled(folds);
  const order = indices(byFold.length).sort((a, b) => byFold[a] - byFold[b]);
  const inTableOrder = (outputs: Outputs): Outputs => outputsAt(outputs, order);
  const rows = order.map((position) => byFold[position]);
  const actual = valuesAt(target.values, rows);
  const outputs = inTableOrder(byFoldOutputs);
  const linears = folds.map((fold) => fold.linear);
  yield;

  const fitted = tested.model.target;
  const coding = fitted.task === "binary" ? { ...fitted, ...chooseDecisionRule(run, actual, outputs) } : fitted;
  const regression = coding.task === "regression";
  const measured = regression
    ? numberMetrics(actual, outputs.values)
    : yield* classMetrics(run, coding, actual, outputs);
  const ofColumns = yield* columnWarnings(run, validation, folds[0], run.random);
  const forecasts = timeline ? naiveForecasts(table, target, timeline, folds) : [];
  const verdict = yield* judge({
    ...{ target, validation, actual, outputs, metrics: measured, warnings: ofColumns },
    design: testedDesign(validation, rows),
    linear: linears.every((one) => one !== undefined) ? inTableOrder(joined(linears)) : undefined,
    isForecast: !!seriesInputOf(tested.model.preparation),
    coding,
    folds: folds.length,
    guess: inTableOrder(guesses(target, folds)),
    forecasts: forecasts.map((one) => ({ ...one, outputs: inTableOrder(one.outputs) })),
  });
  // What the best threshold gains for a model that has learned nothing is luck.
  const isLuck = measured.kind === "classes" && verdict.versusBaseline !== "better";
  const metrics = isLuck ? { ...measured, suggestion: null } : measured;
  const warnings = [...ofColumns, ...testWarnings(validation, target, rows.length, metrics)].sort(
    (a, b) => WARNING_KINDS.indexOf(a.kind) - WARNING_KINDS.indexOf(b.kind),
  );
  return {
    verdict,
    warnings,
    heldOut: heldOutRows(run, coding, rows, actual, outputs),
    metrics,
    decision: coding.task === "binary" ? describeDecision(costsFor(run), coding, actual, outputs) : null,
    importance: yield* permutationImportance(run, tested.model, folds[0].validation),
    importanceMeasure: regression ? "RMSE" : "log loss",
  };
}
