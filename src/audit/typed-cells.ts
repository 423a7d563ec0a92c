// Finds numbers that were typed over filled formulas. Comparing slopes misses them, as later cells take them as givens.
import type { FilledFormula } from "../formulas/formula";
import { areaOfCell, type SheetCell } from "../formulas/workbook-snapshot";
import { placeKey, shifted } from "./cell-tape";
import { type Correction, type Corrections, loneCopy } from "./corrections";
import type { Pass } from "./passes";
import { SIDES } from "./updates";

/** The most consecutive typed cells that still count as a gap in one filled range. */
const LONGEST_GAP = 3;

export function typedOverFormulas(corrections: Corrections): Correction[] {
  const { passes, training } = corrections.network;
  const { tape, varies, isWeight } = training;
  const stride = corrections.stride();

  /** Only a formula that depends on the weights counts: anyone may change an input or the rate part-way. */
  const formulaAt = (cell: SheetCell): FilledFormula | undefined => {
    const node = tape.nodeAt(cell);
    return node !== undefined && varies(node) ? tape.graph.formulaAt(cell) : undefined;
  };
  const isTyped = (node: number | undefined): boolean => node !== undefined && !tape.formulaOf(node);
  const nearest = (cell: SheetCell, step: SheetCell, way: number): { formula?: FilledFormula; isLong: boolean } => {
    let times = 1;
    while (times < LONGEST_GAP && isTyped(tape.nodeAt(shifted(cell, step, way * times)))) times++;
    const [formula, next] = [times, times + 1].map((far) => formulaAt(shifted(cell, step, way * far)));
    return { formula, isLong: !!formula && formula === next };
  };
  const filledAround = (cell: SheetCell): FilledFormula | undefined => {
    // A frozen bias may stand among the updates, but then it is typed in every iteration.
    const isAlwaysTyped = [-1, 1].some((way) => stride && isTyped(tape.nodeAt(shifted(cell, stride, way))));
    for (const step of [...(stride ? [stride] : []), ...(isAlwaysTyped ? [] : SIDES)]) {
      const [before, after] = [-1, 1].map((way) => nearest(cell, step, way));
      if (before.formula && before.formula === after.formula && (step === stride || before.isLong || after.isLong))
        return before.formula;
    }
    return undefined;
  };

  const found = new Map<string, Correction>();
  const look = (node: number, pass: Pass, expected?: FilledFormula): void => {
    const cell = tape.cellOf(node);
    if (!tape.isTyped(node) || tape.graph.formulaAt(cell) || found.has(placeKey(cell))) return;
    const formula = filledAround(cell) ?? expected;
    if (!formula || !tape.record(formula, areaOfCell(cell))) return;
    found.set(placeKey(cell), {
      pass,
      cell: node,
      claims: [],
      copies: loneCopy(cell),
      formula,
      changes: [{ kind: "typed", at: cell }],
    });
  };
  const typed: [number, Pass][] = [];
  for (const pass of passes) {
    const isOutside = (node: number): boolean => isWeight(node) || !varies(node) || training.owners.get(node) !== pass;
    const roots = [...pass.forward, ...pass.claims.flatMap(({ result }) => [result, ...tape.operands(result)])];
    for (const node of tape.ancestors(roots, (other) => isOutside(other) && (tape.isCell(other) || varies(other))))
      typed.push([node, pass]);
  }
  for (const [node, pass] of typed) look(tape.source(node), pass);
  // The last pass's new weights have no later copy to compare with, so expect the formulas of the pass before.
  const [before, last] = [passes.at(-2), passes[passes.length - 1]];
  for (const { result } of before && stride ? before.claims : []) {
    const node = tape.nodeAt(shifted(tape.cellOf(result), stride as SheetCell));
    if (node !== undefined) look(node, last, tape.formulaOf(result));
  }
  return [...found.values()];
}
