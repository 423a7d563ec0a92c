// The gap between two dates, or between two readings that move together, as an input of its own. Standardised apart,
// such columns differ by too little for a model to find it.
import { deviation, mean, quantile, thinned } from "../../core/statistics";
import type { Task } from "../../core/task";
import type { NumberColumn, Table } from "../detect/table";
import { tellsOfTarget } from "./association";
import type { Gap, NumberInput, Preparation } from "./preparation";
import { type Target, valuesAt } from "./target";

const SAMPLE_ROWS = 2000;
const MOST_GAPS = 6;
const MOST_COMPARED = 40;
/** Two numbers move together if their gap varies by less than this share of either's deviation. */
const CLOSE = 0.15;

function gapOf(differences: Float64Array, place: number): Gap | undefined {
  const known = differences.filter((value) => !Number.isNaN(value)).sort();
  const scale = deviation(known);
  return scale > 0 && Number.isFinite(scale)
    ? { place, fill: quantile(known, 0.5), centre: mean(known), scale }
    : undefined;
}

/** Adds the gaps that tell something about the target in these rows. */
export function* withGaps(
  preparation: Preparation,
  table: Table,
  target: Target,
  rows: Uint32Array,
): Task<never, Preparation> {
  const sample = thinned(rows, SAMPLE_ROWS);
  const inputs = [...preparation.inputs];
  const columns = inputs
    .flatMap(({ role, index }, place) => (role === "category" ? [] : { role, index, place }))
    .sort((a, b) => Number(b.role === "date") - Number(a.role === "date"))
    .slice(0, MOST_COMPARED)
    .map(({ role, index, place }) => {
      const values = valuesAt((table.columns[index] as NumberColumn).values, sample);
      const known = values.filter((value) => !Number.isNaN(value));
      return { role, place, values, centre: mean(known), spread: deviation(known) };
    });
  let count = 0;
  for (const [i, one] of columns.entries()) {
    for (const other of columns.slice(0, i)) {
      const isNear = Math.abs(one.spread - other.spread) < CLOSE * one.spread;
      if (one.role !== other.role || count === MOST_GAPS || (one.role === "number" && !isNear)) continue;
      const [later, earlier] = one.centre >= other.centre ? [one, other] : [other, one];
      const differences = later.values.map((value, row) => value - earlier.values[row]);
      const gap = gapOf(differences, earlier.place);
      const isUseful = gap && gap.scale > 1e-9 * one.spread && (one.role === "date" || gap.scale < CLOSE * one.spread);
      if (!isUseful || !tellsOfTarget(differences, target, sample)) continue;
      const input = inputs[later.place] as NumberInput;
      inputs[later.place] = { ...input, gaps: [...(input.gaps ?? []), gap] };
      count++;
    }
    yield;
  }
  return { ...preparation, inputs };
}
