// Weights that start equal may stay equal, and then a formula that reads the wrong one gives the right number.
import { type CellTape } from "../cells/cell-tape";
import { firstDifference, type Patch } from "./patch";

/** Marks the odd cells that match their run's formula as the weights stand, but not when `starts` are moved apart. */
export function withMisreadsMarked(tape: CellTape, odd: Patch[], starts: ReadonlySet<number>): Patch[] {
  const pairs = odd.flatMap((patch) => {
    const { area, entry, isReversible } = patch;
    const formula = tape.formulaAt(area);
    if (!formula || isReversible || typeof entry === "number") return [];
    const [own, usual] = [formula, entry].map((either) => tape.record(either.textAt(area), area));
    return own && usual ? { patch, own, usual } : [];
  });
  const differs = (values: Float64Array, { own, usual }: (typeof pairs)[number]): boolean => {
    const [found, expected] = [own, usual].map((nodes) => nodes.map((node) => values[node]));
    return expected.every(Number.isFinite) && firstDifference(found, expected) >= 0;
  };
  const numbers = tape.recording.tape;
  const matching = pairs.filter((pair) => !differs(numbers.values, pair));
  if (matching.length === 0) return odd;
  const [values, weights] = [numbers.values.slice(), [...starts]];
  weights.forEach((weight, index) => (values[weight] += (0.01 * (index + 1)) / weights.length));
  const outputs = matching.flatMap(({ own, usual }) => [...own, ...usual]);
  numbers.forward(values, numbers.between(weights, outputs));
  const misreads = new Set(matching.filter((pair) => differs(values, pair)).map(({ patch }) => patch));
  return odd.map((patch) => (misreads.has(patch) ? { ...patch, misreadsPart: true } : patch));
}
