// Out-of-fold predictions without selection bias: each fold's rows are predicted by the blend that the other folds
// chose.
import { indices, thinned } from "../../core/statistics";
import { limitsOf, type Target, valuesAt } from "../../data/prepare/target";
import type { TestedFold } from "../evaluate/evaluate";
import type { Outputs } from "../evaluate/metrics";
import { activated } from "../outputs";
import type { Fold } from "../validation/splitter";
import type { BlendChoice, BlendEvidence } from "./blend";
import type { CrossValidation, Option } from "./cross-validate";
import type { Step } from "./progress";

/** The limit on rows × outputs that a blend is chosen on. */
const MOST_EVIDENCE_VALUES = 20_000;
const FEWEST_EVIDENCE_ROWS = 1000;

export function testedRows(folds: Fold[]): Uint32Array {
  return Uint32Array.from(folds.flatMap(({ validation }) => [...validation]));
}

/** The out-of-fold rows, less those at the excluded places. */
export function evidenceOf(target: Target, folds: Fold[], excluded = new Set<number>()): BlendEvidence {
  const rows = testedRows(folds);
  const width = target.task === "multiclass" ? target.labels.length : 1;
  const places = indices(rows.length).filter((place) => !excluded.has(place));
  const most = Math.max(FEWEST_EVIDENCE_ROWS, Math.floor(MOST_EVIDENCE_VALUES / width));
  return { task: target.task, width, actual: valuesAt(target.values, rows), places: thinned(places, most) };
}

function blendInto(
  into: Float64Array,
  members: { option: Pick<Option, "sums">; share: number }[],
  places: Uint32Array,
  width: number,
): void {
  for (const { option, share } of members) {
    for (const place of places) {
      for (let i = place * width; i < (place + 1) * width; i++) into[i] += share * option.sums[i];
    }
  }
}

export function* outOfFoldOutputs(
  target: Target,
  { folds }: CrossValidation,
  choose: (evidence: BlendEvidence) => Step<BlendChoice<Option>>,
): Step<TestedFold[]> {
  const { width, actual } = evidenceOf(target, folds);
  const ends = folds.map((_, fold) =>
    folds.slice(0, fold + 1).reduce((end, { validation }) => end + validation.length, 0),
  );
  const all = indices(actual.length);
  // A lone fold is cut in two. Its rows may be in the order of their classes, so they are dealt out in turn.
  const parts =
    folds.length > 1
      ? ends.map((end, fold) => all.subarray(ends[fold - 1] ?? 0, end))
      : [0, 1].map((half) => all.filter((place) => place % 2 === half));
  const [sums, linearSums] = [0, 1].map(() => new Float64Array(actual.length * width));
  let hasLinear = false;
  for (const part of parts) {
    const own = new Set(part);
    const { members, linear, retained } = yield* choose(evidenceOf(target, folds, own));
    const rest = members.map(({ option, share }) => ({ option, share: share * (1 - (retained?.share ?? 0)) }));
    blendInto(sums, retained ? [...rest, { option: retained, share: retained.share }] : rest, part, width);
    if (linear) blendInto(linearSums, [{ option: linear, share: 1 }], part, width);
    hasLinear = linear !== undefined;
  }
  return folds.map((fold, index) => {
    const outputsOf = (values: Float64Array): Outputs => {
      const own = values.slice((ends[index - 1] ?? 0) * width, ends[index] * width);
      return { width, values: activated({ task: target.task, ...limitsOf(target, fold.training) }, own, width) };
    };
    return { ...fold, outputs: outputsOf(sums), linear: hasLinear ? outputsOf(linearSums) : undefined };
  });
}
