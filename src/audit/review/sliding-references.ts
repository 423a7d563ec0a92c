// References that lack their $: right in a formula's first copy, and on to empty cells and headings in the next.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { type CellTape } from "../cells/cell-tape";
import { formulaIn } from "../cells/edited-graph";
import { Editor } from "../cells/editor";
import { anchored } from "../cells/edits";
import { distance, shifted, STILL } from "../cells/geometry";
import { isCalledRate } from "../cells/labels";
import { isRange } from "../diagnosis/references";
import { type Network } from "../discovery/network";
import { type Patch } from "./patch";

function patchesAt(tape: CellTape, first: SheetCell, stride: SheetCell): Patch[] {
  const formula = tape.formulaAt(first);
  const isCopy = (times: number): boolean => tape.formulaAt(shifted(first, stride, times)) === formula;
  if (!formula || isCopy(-1) || !isCopy(1) || !isCopy(2) || /""|IS[BN]/i.test(formula.key)) return [];
  const [axis, editor] = [stride.row ? ("row" as const) : ("column" as const), new Editor(formula.textAt(first))];
  const slides = (reference: string): boolean => {
    const area =
      (axis === "row" ? /[A-Z]\d+$/ : /(^|!)[A-Z]+\$?\d+$/).test(reference) && tape.areaOfReference(reference, first);
    if (!area || isRange(area) || !tape.isTyped(tape.nodeAt(area) ?? -1)) return false;
    const [own, ...later] = [0, 1, 2].map((times) => tape.graph.shown(shifted(area, stride, times)));
    const isInTable = area.sheet === first.sheet && area[axis] >= first[axis] - 1;
    // A rate may slide over other settings first.
    const isRate = (): boolean =>
      isCalledRate(tape.graph, area) &&
      [1, 2, 3, 4].some((times) => isCopy(times) && typeof tape.graph.shown(shifted(area, stride, times)) !== "number");
    return (
      typeof own === "number" &&
      !isInTable &&
      (isRate() || later.some((value) => typeof value === "string") || later.every((value) => value === null))
    );
  };
  const sliding = [...editor.references.keys()].filter(slides);
  if (sliding.length === 0) return [];
  const entry = formulaIn(
    editor.renamed((own) => (sliding.includes(own) ? anchored(own, "$$") : own)),
    first,
  );
  const change = { kind: "anchor", from: sliding[0], to: anchored(sliding[0], "$$") } as const;
  const patches: Patch[] = [];
  for (let times = 0; isCopy(times); times++)
    patches.push({ area: tape.areaAt(shifted(first, stride, times)), entry, cause: "sliding", change, group: patches });
  return patches;
}

/** Such a slip in a target or an input leaves a network that is sound, though for other data. */
export function slidingReferences({ tape, stride, passes }: Network): Patch[] {
  if (!stride || passes.length < 3 || distance(stride, STILL) !== 1) return [];
  const working = tape.upstreamOf(passes.slice(0, 2).flatMap(({ results }) => results));
  const cells = new Set(passes.slice(0, 2).flatMap(({ cells: own, results }) => [...own, ...results]));
  return [...cells].filter((cell) => working[cell]).flatMap((cell) => patchesAt(tape, tape.cellOf(cell), stride));
}
