// Carries a fix from the pass that was diagnosed to every iteration that has the faulty formula.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { type Agreement } from "../agreement/agreement";
import { type Entry, filledInto, formulaIn, isSameFormula } from "../cells/edited-graph";
import { distance, shifted } from "../cells/geometry";
import { hasSameSlip, sameEdit } from "../diagnosis/copies";
import { type Fix } from "../diagnosis/trials";
import { offsetOfPass } from "../discovery/network";
import { type Patch } from "./patch";

/** Whether the reference that a fix replaces is to a cell with a part of its own in the network. */
function misreadsPart({ program, forward, claims }: Agreement, { change, suspect }: Fix): boolean {
  const area = change.kind === "reference" && program.cellTape.areaOfReference(change.from, suspect.areas[0]);
  const node = (area ? program.indexOf(program.cellTape.nodeAt(area) ?? -1) : undefined) ?? -1;
  const isRate = claims.some(({ status, rates }) => status === "right" && rates.includes(node));
  return !!forward[node] || program.kinds[node] === "weight" || isRate;
}

export function patchesOf(agreement: Agreement, fix: Fix): Patch[] {
  const { program } = agreement;
  const { pass, cellTape: tape, owners } = program;
  const { network } = pass;
  // A slip can end the chain of updates before the formulas end.
  const isFilledInto = (index: number): boolean => {
    const [area] = fix.suspect.areas;
    return (
      !!network.stride &&
      !!tape.formulaAt(area) &&
      tape.formulaAt(shifted(area, offsetOfPass(network, pass.index, index))) === tape.formulaAt(area)
    );
  };
  let count = network.kind === "update" ? network.passes.length + 1 : 0;
  while (isFilledInto(count)) count++;
  const offsets = Array.from({ length: count }, (_, index) => offsetOfPass(network, pass.index, index));
  // Weights that start at 0 leave the first row out of the chain.
  if (network.stride && offsets.length > 0) offsets.push(shifted(offsets[0], network.stride, -1));
  const groups = new Map<string, object>();
  const misreads = misreadsPart(agreement, fix);
  return fix.suspect.areas.flatMap((area, at) => {
    const [edit, wrong] = [fix.edits[at], tape.formulaAt(area)];
    const right = formulaIn(edit.text, area);
    const claim = fix.claims.length === 1 ? fix.claims[0] : owners[program.indexOf(tape.nodeAt(area) ?? -1) ?? -1];
    const weight = claim >= 0 && area.rows * area.columns === 1 ? tape.areaOf(pass.weights[claim]) : undefined;
    const key = `${wrong?.key} ${claim}`;
    if (!groups.has(key)) groups.set(key, {});
    const patchAt = (cell: SheetCell, entry: Entry, { change } = edit): Patch => ({
      area: { ...area, ...cell },
      entry,
      cause: "fix",
      change,
      group: groups.get(key),
      weight,
      isForward: fix.isForward,
      misreadsPart: misreads,
    });
    const copies = offsets.flatMap((offset, index): Patch[] => {
      const cell = shifted(area, offset);
      if (distance(cell, area) === 0 || !tape.exists(cell)) return [];
      if (wrong && tape.formulaAt(cell) === wrong && offset.sheet === 0) return [patchAt(cell, right)];
      // An earlier iteration was sound, so it has the slip only if the formula was filled from it.
      const isFilled = (): boolean =>
        !!wrong && isSameFormula(tape.formulaAt(cell), filledInto(tape.graph, wrong, area, cell));
      const isCopy = wrong
        ? isFilled() || (index > pass.index && index < count && hasSameSlip(network, edit, area, cell, index))
        : index < count && !tape.formulaAt(cell) && tape.graph.shown(cell) === tape.graph.shown(area);
      const own = isCopy && sameEdit(network, edit, area, cell);
      return own ? [patchAt(cell, formulaIn(own.text, cell), own)] : [];
    });
    return [patchAt(area, right), ...copies];
  });
}
