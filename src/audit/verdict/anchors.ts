// A lost or an extra $ spoils only some cells of a fill. Put right in all of them, the formula can be filled again.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { type CellTape } from "../cells/cell-tape";
import { formulaIn, readSameCells } from "../cells/edited-graph";
import { Editor } from "../cells/editor";
import { inReadingOrder, NEIGHBOURS, placeKey, shifted } from "../cells/geometry";
import { type Patch } from "../review/patch";
import { type Review } from "../review/review";

/** The cells that have one formula and touch one another, in reading order. */
function fillAround(tape: CellTape, start: SheetCell): SheetCell[] {
  const cells = new Map([[placeKey(start), start]]);
  for (const cell of cells.values())
    for (const other of NEIGHBOURS.map((step) => shifted(cell, step)))
      if (tape.formulaAt(other) === tape.formulaAt(start)) cells.set(placeKey(other), other);
  return [...cells.values()].sort(inReadingOrder);
}

/** The whole fill's patches, if other $ signs make each of its cells read what it does when patched. */
function anchoredFill({ original, patched }: Review, cells: readonly SheetCell[], patch: Patch): Patch[] | undefined {
  const [first] = cells;
  if (cells.every((cell) => readSameCells(original.formulaAt(cell), patched.formulaAt(cell), cell))) return undefined;
  const editor = new Editor(original.formulaAt(first)?.textAt(first) ?? "");
  for (const { text, change } of editor.anchors([])) {
    const entry = formulaIn(text, first);
    if (cells.every((cell) => readSameCells(entry, patched.formulaAt(cell), cell)))
      return cells.map((cell) => ({
        ...patch,
        area: original.areaAt(cell),
        entry,
        change,
        group: entry,
        weight: undefined,
      }));
  }
  return undefined;
}

/** The same patches, with those that a $ would do for made into one formula. No cell's value changes. */
export function withAnchors(review: Review, patches: readonly Patch[]): Patch[] {
  const { original } = review;
  const all = new Map(patches.map((patch) => [placeKey(patch.area), patch]));
  const seen = new Set<string>();
  for (const patch of patches) {
    const { area, cause } = patch;
    if (cause !== "fix" || seen.has(placeKey(area))) continue;
    if (!original.formulaAt(area) || original.graph.arrayAt(area)) continue;
    const cells = fillAround(original, area);
    for (const cell of cells) seen.add(placeKey(cell));
    for (const own of anchoredFill(review, cells, patch) ?? []) all.set(placeKey(own.area), own);
  }
  return [...all.values()];
}
