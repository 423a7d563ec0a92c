// The linear model whose coefficients the report shows.
import { kindOfModel, type Model } from "../model";
import { coefficientsOf } from "../report/coefficients";
import type { Coefficients, Verdict } from "../report/report";
import type { LearningProblem } from "./datasets";
import { planFit, rowsFor } from "./fit-model";
import type { Run, Step } from "./progress";
import { runPlanned } from "./run-trials";
import type { Selection } from "./select";

/** The most that the linear model's error may be, in times the model's, if the difference is clear and if it is not. */
const ABOUT_AS_GOOD = { clear: 1.02, unclear: 1.15 };
/** Of an AUC or an accuracy, where errors near 0 make a ratio meaningless. */
const NEGLIGIBLE = 0.01;

function isLinearEnough({ metric, network, linear, versusLinear, versusBaseline }: Verdict): boolean {
  if (!linear || versusBaseline !== "better") return false;
  const [ours, theirs] = [network, linear].map(({ value }) => (metric === "RMSE" ? value : 1 - value));
  if (versusLinear === "better") return theirs <= ABOUT_AS_GOOD.clear * ours;
  return theirs <= ABOUT_AS_GOOD.unclear * ours + (metric === "RMSE" ? 0 : NEGLIGIBLE);
}

/** Of the saved model if it is linear. Otherwise a linear one is fitted to the same rows, if it is about as good. */
export function* linearCoefficients(
  run: Run,
  problem: LearningProblem,
  { choice: { linear } }: Selection,
  { model, rows, verdict }: { model: Model; rows: Uint32Array; verdict: Verdict },
): Step<Coefficients | null> {
  if (verdict.versusBaseline === "better" && kindOfModel(model) === "linear") return coefficientsOf(model, true);
  if (!linear || run.stoppedWhile || !isLinearEnough(verdict)) return null;
  const [fitted] = yield* runPlanned(run, [
    planFit(run, [{ option: linear, share: 1 }], yield* rowsFor(run, problem, linear, rows)),
  ]);
  const target = model.target.task === "regression" ? fitted?.model.target : model.target;
  return fitted && target ? coefficientsOf({ ...fitted.model, target }, false) : null;
}
