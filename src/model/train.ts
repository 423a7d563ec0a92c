// The whole procedure: cross-validate the candidates, choose a blend of them, fit it on every row, and evaluate it.
import { UserError } from "../core/errors";
import { seededRandom } from "../core/random";
import { inTurn, type Task, type Workers } from "../core/task";
import { counted } from "../core/wording";
import { isTransformed } from "../data/prepare/preparation";
import { readTarget } from "../data/prepare/target";
import { fitRanges } from "./decision/fit-ranges";
import { secondLook } from "./decision/second-look";
import type { DataShape } from "./estimators/estimator";
import { evaluateModel, type Evaluation, type OutOfFold, pooled, type Tested } from "./evaluate/evaluate";
import { compareWithSaved, furtherSentences, furtherWarnings } from "./further/compare";
import { planContinuation, testable, unlessForecast, withSavedDecay } from "./further/continuation";
import { withRetained } from "./further/retain";
import type { Model, ModelJob, ModelProgress } from "./model";
import { decisionRuleOf, outputsOf } from "./outputs";
import { makeRecord } from "./record/make-record";
import {
  describeColumns,
  describeSteps,
  describeTrials,
  type FinishedRun,
  reportedRecipe,
  summarise,
} from "./report/describe";
import type { LossCurves, Report, Warning } from "./report/report";
import { stopWarnings } from "./report/stop-warning";
import type { BlendChoice } from "./search/blend";
import { drawFolds, type Option, sampledFolds } from "./search/cross-validate";
import { learnEncoding, type LearningProblem, shapeOfRows } from "./search/datasets";
import { firstFoldModel, planFit, rowsFor, type Trained } from "./search/fit-model";
import { linearCoefficients } from "./search/linear-model";
import { planLossCurves } from "./search/loss-curves";
import { evidenceOf, outOfFoldOutputs } from "./search/out-of-fold";
import { beginStage, type Run, type Step, watched } from "./search/progress";
import { NOTHING_PLANNED, type Planned, runPlanned } from "./search/run-trials";
import { isLinear, selectModel } from "./search/select";
import { chooseForecaster, FORECAST_RECIPE } from "./series/forecaster";
import { lastValueWarnings, overTime } from "./series/over-time";
import { checkSettings } from "./settings";
import { planValidation, type Validation } from "./validation/plan";
import type { Fold } from "./validation/splitter";

const MAX_INPUTS = 2500;
/** Rows × (inputs + outputs), after each category has become one for each of its labels. */
const MAX_VALUES = 60_000_000;

export interface ModelResult {
  model: Model;
  report: Report;
}

function assertWithinLimits({ table, target }: LearningProblem, { inputs, outputs }: DataShape): void {
  if (inputs <= MAX_INPUTS && (inputs + outputs) * target.rows.length <= MAX_VALUES) return;
  throw new UserError(
    "over-limit",
    `${table.source} makes ${counted(inputs, "input")} and ${counted(outputs, "output")} (one for each label) for each of ` +
      `${counted(target.rows.length, "row")}. The limits are ${counted(MAX_INPUTS, "input")} and ` +
      `${MAX_VALUES / 1e6} million values. Ignore some columns, or use fewer rows.`,
  );
}

/** The table's size, and the ways of preparing it that are worth trying. */
function* survey(problem: LearningProblem, rows: Uint32Array): Step<{ shape: DataShape; transforms: boolean[] }> {
  const { settings, from } = problem;
  const encoding = yield* learnEncoding(problem, rows, settings.transform ?? true);
  const shape = shapeOfRows(encoding, rows.length);
  assertWithinLimits(problem, shape);
  const transform = settings.transform ?? isTransformed(encoding.preparation);
  return { shape, transforms: transform && settings.transform === undefined && !from ? [true, false] : [transform] };
}

/** Fits the choice on one fold's training rows, and scores it on the rest. After a stop, there is no test. */
function* testOn(
  run: Run,
  problem: LearningProblem,
  choice: BlendChoice<Option>,
  fold: Fold,
  plannedCurves: Planned<LossCurves>,
): Step<{ curves: LossCurves; tested?: Tested & { trained: Trained } }> {
  const [{ option: main }] = choice.members;
  const yardstick = isLinear(choice) ? undefined : choice.linear;
  const rows = yield* rowsFor(run, problem, main, fold.training);
  const takesSameRows = !yardstick || yardstick.candidate.transform === main.candidate.transform;
  const linearRows = takesSameRows ? rows : yield* rowsFor(run, problem, yardstick, fold.training);
  const [fitted, ofYardstick, curves] = yield* runPlanned(run, [
    planFit(run, choice.members, rows),
    yardstick ? planFit(run, [{ option: yardstick, share: 1 }], linearRows) : NOTHING_PLANNED,
    plannedCurves,
  ]);
  if (!fitted) return { curves };
  const trained = { ...fitted, model: withRetained(fitted.model, choice.retained) };
  const linear = isLinear(choice) ? trained : ofYardstick;
  const outputs = yield* outputsOf(trained.model, run.table.columns, fold.validation);
  const ofLinear = linear && (yield* outputsOf(linear.model, run.table.columns, fold.validation));
  return { curves, tested: { folds: [{ ...fold, outputs, linear: ofLinear }], model: trained.model, trained } };
}

function withDecision(model: Model, { decision }: Evaluation): Model {
  const { target, record } = model;
  if (!decision || target.task === "regression") return model;
  const costs = decision.costs && record && { record: { ...record, costs: decision.costs } };
  return { ...model, target: { ...target, ...decisionRuleOf(decision) }, ...costs };
}

/** Adds what the test found and predictions need: the threshold or the ranges, and the inputs' importance. */
function* withFindings(
  run: Run,
  fitted: Model,
  evaluation: Evaluation,
  outOfFold: OutOfFold,
  validation: Validation,
): Step<Model> {
  const { preparation, target } = fitted;
  const model = { ...withDecision(fitted, evaluation) };
  if (target.task === "regression")
    model.ranges ??= yield* fitRanges(run, { preparation, target }, outOfFold, validation);
  const increases = new Map(evaluation.importance.map(({ column, increase }) => [column, increase]));
  if (increases.size > 0) model.importance = preparation.inputs.map(({ name }) => increases.get(name) ?? 0);
  return model;
}

function* procedure(run: Run, seed: number): Step<ModelResult> {
  const { target, settings, from } = run;
  const validation = yield* planValidation(run, run.random);
  const { table, rows, heldOut, timeColumn } = validation;
  run.table = table;
  const problem: LearningProblem = { table, targetIndex: run.targetIndex, target, settings, from, timeColumn };
  const { shape, transforms } = yield* survey(problem, rows);
  const continuation = from && (yield* planContinuation(from, run));
  const wholeFolds = testable(yield* drawFolds(run, validation), continuation);
  const folds = sampledFolds(wholeFolds, shape);
  // A search on a sample of the rows would understate the final model, so that case gets a test of its own too.
  const isSampled = folds.length === 1 && folds[0].training.length < wholeFolds[0].training.length;
  const test = heldOut
    ? testable([{ training: rows, validation: heldOut }], continuation)[0]
    : isSampled
      ? { ...folds[0], training: wholeFolds[0].training }
      : undefined;

  const selection = yield* selectModel(run, problem, folds, {
    shape,
    transforms,
    continuation,
    upTo: test ? 0.5 : 0.8,
  });
  const { search, choice, goal, keptShare } = selection;
  const forecaster = yield* chooseForecaster(run, problem, validation, selection);
  const firstFit = firstFoldModel(search, choice.members);
  const soFar = { ...firstFit, model: withRetained(firstFit.model, choice.retained) };
  const main = choice.members[0].option;
  const plannedCurves = planLossCurves(run, search, main);
  search.firstFold.clear();

  if (test) beginStage(run, "training", `Training on ${counted(test.training.length, "row")}`, 0.7);
  const separate = test && (yield* testOn(run, problem, choice, test, plannedCurves));
  const all = validation.refit ? target.rows : rows;
  const refits = (validation.refit || from !== undefined) && keptShare < 1;
  function* assess(): Step<{ tested: Tested; evaluation: Evaluation }> {
    const ofBlend: Tested = separate?.tested ?? {
      folds:
        heldOut && test
          ? [
              {
                training: folds[0].training,
                validation: test.validation,
                outputs: yield* outputsOf(soFar.model, table.columns, test.validation),
              },
            ]
          : yield* outOfFoldOutputs(target, search, selection.chooseFrom),
      model: soFar.model,
    };
    const tested = forecaster ? yield* forecaster.retest(ofBlend.folds) : ofBlend;
    const evaluation = yield* evaluateModel(run, validation, tested);
    if (refits) beginStage(run, "refitting", `Training on all ${counted(all.length, "row")}`, 1);
    return { tested, evaluation };
  }
  beginStage(run, "assessing", "Testing on rows that were left out", run.stretch.to + 0.03);
  const lastFit = planFit(
    run,
    choice.members,
    refits && !forecaster ? yield* rowsFor(run, problem, main, all) : undefined,
    from,
  );
  // The last fit does not depend on the assessment, so other workers start on it in the meantime.
  const [refitted, curves, { tested, evaluation }] = yield* runPlanned(
    run,
    [lastFit, separate ? { jobs: [], finish: () => separate.curves } : plannedCurves],
    assess(),
  );
  if (continuation?.hasOwnRows && run.stoppedWhile)
    throw new UserError("stopped", "Stopped. The saved model is still the best so far, so no other was made.");
  const blend = refitted
    ? { ...refitted, model: withRetained(refitted.model, choice.retained) }
    : (separate?.tested?.trained ?? soFar);
  const final = forecaster
    ? { model: yield* forecaster.fit(all, tested.folds), recipes: [FORECAST_RECIPE], rows: all.length }
    : blend;

  const outOfFold = pooled(tested.folds);
  const kept = keptShare === 1 ? from : undefined;
  const model = kept
    ? withDecision(kept, evaluation)
    : yield* withFindings(run, final.model, evaluation, outOfFold, validation);
  if (!kept)
    model.record = yield* makeRecord(run, model, evaluation, { rows: all, hasOwnRows: !!continuation?.hasOwnRows });
  const { verdict } = evaluation;
  const further = continuation
    ? yield* compareWithSaved(run, continuation, { model, keptShare }, outOfFold, verdict)
    : null;
  const coefficients = forecaster
    ? null
    : yield* linearCoefficients(run, problem, selection, { model, rows: all, verdict });
  const counts = {
    usable: target.rows.length,
    training: tested.folds[0].training.length,
    heldOut: evaluation.heldOut.rowNumbers.length,
    final: final.rows,
  };
  const finished: FinishedRun = {
    run,
    validation,
    seed,
    rows: counts,
    final,
    search,
    goal,
    keptShare,
    method: forecaster?.method,
  };
  const { stoppedWhile } = run;
  const series = overTime(run, model, outOfFold);
  const report: Report = {
    source: table.source,
    target: target.name,
    task: target.task,
    dates: target.dates,
    ...evaluation,
    verdict: { ...verdict, sentences: [...verdict.sentences, ...(further ? furtherSentences(further, verdict) : [])] },
    further,
    coefficients,
    warnings: [
      ...stopWarnings(stoppedWhile),
      ...furtherWarnings(continuation),
      ...lastValueWarnings(series, target.name),
      ...evaluation.warnings,
    ],
    // To disagree with a model that has learned nothing is no cause for doubt.
    secondLook:
      evaluation.verdict.versusBaseline === "better"
        ? yield* secondLook(run, model, outOfFold, validation.splitter.timeline)
        : { examined: 0, rows: [] },
    overTime: series,
    curves: forecaster ? { ...curves, epochs: [], training: [], validation: [] } : curves,
    rows: counts,
    dropped: target.dropped,
    columns: yield* describeColumns(run, final.model),
    steps: describeSteps(finished),
    seed,
    settings,
    recipe: reportedRecipe(final),
    members: model.networks.length + Number(!!model.trees),
    summary: summarise(finished),
    trials: [
      ...(forecaster?.trials ?? []),
      ...(yield* describeTrials(search.options, evidenceOf(target, search.folds))),
    ].sort((a, b) => a.validationLoss - b.validationLoss),
    stoppedWhile,
  };
  return { model, report };
}

/** Throws a UserError for a table or settings that cannot be trained on. When stopped, it gives the best so far. */
export function* trainModel(job: ModelJob, workers: Workers = inTurn): Task<ModelProgress, ModelResult> {
  workers.warmUp?.();
  const { table, target: targetIndex, task, seed, notes = [] } = job;
  const target = readTarget(table, targetIndex, task);
  const from = job.from && (yield* unlessForecast(job.from, { table, targetIndex, target }));
  const settings = withSavedDecay(job.settings ?? {}, from);
  checkSettings(settings, seed, target);
  if (from && (settings.hidden ?? settings.transform) !== undefined) {
    throw new UserError(
      "invalid-option",
      "Training further keeps the model's layers and preparation. To change them, train a new model.",
      { field: settings.hidden ? "hidden" : "transform" },
    );
  }
  const stoppedWhile = (yield) ? "preparing" : null;
  const run: Run = {
    ...{ table, targetIndex, target, settings, from, workers, random: seededRandom(seed) },
    ...{ stage: "preparing", message: "Preparing the rows", stoppedWhile },
    ...{ spent: 0, stretch: { from: 0, to: 0, start: 0, work: 1 } },
  };
  const { model, report } = yield* watched(run, procedure(run, seed));
  const matching = notes.map((message): Warning => ({ kind: "by position", columns: [], message }));
  return { model, report: { ...report, warnings: [...matching, ...report.warnings] } };
}
