import { trainingSettingsOf } from "../further/continuation";
import type { Model } from "../model";
import type { Report } from "../report/report";
import type { Run, Step } from "../search/progress";
import { fingerprintsOf } from "./fingerprints";
import { profilesOf } from "./profiles";
import type { TrainingRecord } from "./record";

const MOST_RUNS = 6;

interface Origin {
  /** Those that the model was fitted to. */
  rows: Uint32Array;
  /** Whether those include the rows of the model that it was trained further from. */
  hasOwnRows: boolean;
}

export function* makeRecord(
  run: Run,
  model: Model,
  { verdict, decision }: Pick<Report, "verdict" | "decision">,
  { rows, hasOwnRows }: Origin,
): Step<TrainingRecord> {
  const earlier = run.from?.record;
  const runs = [
    ...(earlier?.runs ?? (run.from ? [{}] : [])),
    ...(hasOwnRows || !run.from ? [trainingSettingsOf(run.settings)] : []),
  ];
  return {
    score: { metric: verdict.metric, ...verdict.network },
    rows: rows.length,
    ...(decision?.costs && { costs: decision.costs }),
    runs: runs.length > MOST_RUNS ? runs.toSpliced(1, 1) : runs,
    profiles: profilesOf(model, run, rows),
    fingerprints: yield* fingerprintsOf(model, run, rows, earlier?.fingerprints),
  };
}
