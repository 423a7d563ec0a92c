// Iterations that are typed or copied one by one, held to one another by the cells that they read.
import { mostCommon } from "../../../core/statistics";
import { type Agreement } from "../../agreement/agreement";
import { distance, offsetBetween, placeKey, shifted } from "../../cells/geometry";
import { isRange } from "../../diagnosis/references";
import { offsetOfPass } from "../../discovery/network";
import { type LooseEnd } from "../../result";
import { type Naming } from "../naming";

const FEWEST_PASSES = 4;

/**
 * From each iteration to the next, a reference to data moves by one step. Here it leaves its course in one iteration.
 * Data that start again after an epoch leave it for good, or go back to a cell that was read before.
 */
export function strayReferences({ program: { pass } }: Agreement, naming: Naming): LooseEnd[] {
  const { network } = pass;
  const { tape, passes, generations } = network;
  if (passes.length < FEWEST_PASSES) return [];
  const offsets = passes.map(({ index }) => offsetOfPass(network, pass.index, index));
  const working = tape.upstreamOf(pass.results);
  for (const cell of pass.cells.filter((own) => working[own] && !tape.isTyped(own))) {
    const places = offsets.map((offset) => shifted(tape.cellOf(cell), offset));
    if (places.every((place) => tape.formulaAt(place) === tape.formulaOf(cell))) continue;
    if (places.some((place) => !tape.exists(place) || tape.shapeAt(place) !== tape.shapeOf(cell))) continue;
    const reads = places.map((place) => tape.graph.precedents(place));
    for (const [at, own] of reads[pass.index].entries()) {
      const course = reads.map((areas) => areas[at]);
      if (generations[tape.nodeAt(own) ?? -1] >= 0 || course.some((area) => !area)) continue;
      const steps = course.slice(1).map((area, index) => offsetBetween(course[index], area));
      const keys = steps.map(placeKey);
      const start = keys.indexOf(mostCommon(keys) ?? keys[0]);
      const usual = steps[start];
      const strays = [...course.keys()].filter(
        (index) => placeKey(course[index]) !== placeKey(shifted(course[start], usual, index - start)),
      );
      const [stray] = strays;
      const startsAgain = stray === course.length - 1 && placeKey(course[stray]) === placeKey(course[0]);
      if (strays.length !== 1 || stray === 0 || startsAgain) continue;
      const expected = naming.address(shifted(course[start], usual, stray - start));
      const reason = `reads ${naming.address(course[stray])}, where the other iterations would have it read ${expected}`;
      return [{ cell: places[stray], reason, isFault: false }];
    }
  }
  return [];
}

/** After the last update that was followed, another like it. A slip in that iteration has cut it off. */
export function laterUpdates({ program: { pass } }: Agreement): LooseEnd[] {
  const { network } = pass;
  const { tape, passes, kind } = network;
  const { results } = passes[passes.length - 1];
  const step = offsetOfPass(network, passes.length - 1, passes.length);
  // An array formula that fails has only its first cell.
  const later = results.map((result) => shifted(tape.areaOf(result), step));
  const goOn = later.every((cell, claim) => tape.exists(cell) && tape.shapeAt(cell) === tape.shapeOf(results[claim]));
  return kind === "update" && goOn
    ? [{ cell: later[0], reason: "looks like an update, but does not follow on from the others", isFault: false }]
    : [];
}

/** A formula that nothing reads, though an update is made from its like in the next iteration, or the one before. */
export function leftOut({ program: { pass } }: Agreement, naming: Naming): LooseEnd[] {
  const { network } = pass;
  const { tape, passes } = network;
  const working = tape.upstreamOf(passes.flatMap(({ results }) => results));
  // The last iteration has no next one to hand its state to.
  for (const { index, cells } of passes.slice(0, -1)) {
    const steps = [index + 1, index - 1]
      .filter((other) => other >= 0)
      .map((other) => offsetOfPass(network, index, other));
    for (const cell of cells.filter((own) => !tape.isRead(own) && !tape.isTyped(own))) {
      const likes = steps.map((step) => tape.nodeAt(shifted(tape.cellOf(cell), step)) ?? -1);
      if (!likes.every((like) => working[like] && tape.shapeOf(like) === tape.shapeOf(cell))) continue;
      const reason = `is read by no formula, though an update is made from ${naming.node(likes[0])}`;
      return [{ cell: tape.cellOf(cell), reason, isFault: false }];
    }
  }
  return [];
}

/** A formula that reads a cell of its own iteration, while its like in the next reads some other cell than the next one. */
export function strayReads({ program: { pass } }: Agreement, naming: Naming): LooseEnd[] {
  const { network } = pass;
  const { tape, passes, generations, kind } = network;
  const working = tape.upstreamOf(passes.flatMap(({ results }) => results));
  for (const { index, cells, weights } of kind === "update" && passes.length > 1 ? passes : []) {
    const step = offsetOfPass(network, index, index + 1);
    for (const cell of cells) {
      const [place, next] = [0, 1].map((times) => shifted(tape.cellOf(cell), step, times));
      const isFilled = index + 1 < passes.length && tape.formulaAt(next) === tape.formulaAt(place);
      if (isFilled || !tape.formulaAt(next) || tape.shapeAt(next) !== tape.shapeAt(place)) continue;
      // Two formulas may be alike by chance.
      const isSeries = [-1, 2].some((times) => {
        const other = shifted(place, step, times);
        return tape.exists(other) && tape.shapeAt(other) === tape.shapeAt(place);
      });
      if (!isSeries || tape.source(cell) !== cell) continue;
      const [reads, later] = [place, next].map((own) => tape.graph.precedents(own));
      for (const [at, read] of reads.length === later.length ? reads.entries() : []) {
        const expected = shifted(read, step);
        const node = tape.nodeAt(read) ?? -1;
        if (isRange(read) || generations[node] !== index || weights.includes(node) || !tape.formulaAt(expected))
          continue;
        // A loss may be shown as a share of the first one.
        const mayStay = !working[cell] && distance(later[at], read) === 0;
        const isRead = later.some((own) => distance(own, expected) === 0);
        if (isRead || mayStay || tape.shapeAt(expected) !== tape.shapeAt(read)) continue;
        const reason = `reads ${naming.address(later[at])}, where the iteration before would have it read ${naming.address(expected)}`;
        return [{ cell: next, reason, isFault: false }];
      }
    }
  }
  return [];
}
