// Finds the updates that a slip has disguised, by their likeness to the others.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { type CellTape } from "../cells/cell-tape";
import { groupedBy } from "../cells/collections";
import { distance, NEIGHBOURS, offsetBetween, placeKey, shifted } from "../cells/geometry";
import { cellLabelOf, isCalledRate, LABELS } from "../cells/labels";
import { type Network } from "./network";
import { commonOffset, firstCellIn, type Updates } from "./update-finder";

/** 0 for the nodes and all that is made from them, and −1 for the rest. */
function dependentsOf(tape: CellTape, nodes: Iterable<number>): Int32Array {
  return tape.propagate(new Map([...nodes].map((node) => [node, 0])));
}

/** Whether a cell's label, such as "new w1", takes in that of the cell `offset` before it. Undefined if either has none. */
function isNamedAfter({ graph }: CellTape, cell: SheetCell, offset: SheetCell): boolean | undefined {
  const [own, old] = [cell, shifted(cell, offset, -1)].map((place) => cellLabelOf(graph, place)?.toLowerCase());
  return own && old ? own.includes(old) : undefined;
}

/** A slip can hide an update's form, but not its place beside the others. Returns the places that hold typed numbers. */
export function addByPlace(
  tape: CellTape,
  updates: Updates,
  taken: Set<number>,
): Pick<Network, "unmatched" | "typedOver"> {
  const feeds = tape.upstreamOf([...updates.values()].flatMap((update) => tape.operands(update)));
  const varies = dependentsOf(tape, updates.keys());
  const offsetOf = ([weight, update]: number[]): SheetCell => offsetBetween(tape.cellOf(weight), tape.cellOf(update));
  const lines = [...groupedBy(updates, (pair) => placeKey(offsetOf(pair))).values()].sort(
    (a, b) => b.length - a.length,
  );
  const pairs = lines.filter((line, rank) => rank === 0 || line.length > 1).flat();
  const offsets = new Map(pairs.map((pair) => [pair[1], offsetOf(pair)]));
  const sampled = pairs.slice(0, 8).map(([, update]) => tape.upstreamOf([update]));
  const isShared = (node: number): boolean =>
    sampled.filter((flags) => flags[node]).length >= Math.min(2, sampled.length);
  const shapeAt = (node: number): string => tape.shapeOf(node);
  const gradientShapes = new Set(pairs.slice(0, 50).flatMap(([, update]) => tape.cellsRead(update).map(shapeAt)));
  const isLikeGradient = (node: number): boolean =>
    gradientShapes.has(shapeAt(node)) || /^=[_*\d]+$/.test(shapeAt(node));
  const isData = (node: number): boolean =>
    [...tape.ancestors(updates.values())].some((user) => {
      const sources = tape.operands(user).map((operand) => tape.source(operand));
      const isProduct = tape.operation(user) === "*" && sources.some((source) => updates.has(source));
      return sources.includes(node) && (isProduct || ["-", "=", "<>"].includes(tape.operation(user)));
    });
  const later = dependentsOf(tape, updates.values());
  const rates = ratesOf(tape, updates, varies);
  // One slip leaves an update its old weight, its rate or its own step. Without them, it may be any result that is shown.
  const keepsPart = (update: number, weight: number): boolean =>
    tape
      .cellsRead(update)
      .map((read) => tape.source(read))
      .some(
        (read) => read === weight || rates.has(read) || (varies[read] >= 0 && !feeds[read] && isLikeGradient(read)),
      ) ||
    (rates.size === 0 && !LABELS.loss.test(cellLabelOf(tape.graph, tape.cellOf(update)) ?? ""));
  const unmatched: number[] = [];
  const typedOver: Network["typedOver"] = [];
  for (const [, beside] of pairs) {
    const offset = offsets.get(beside) as SheetCell;
    for (const step of NEIGHBOURS) {
      const place = shifted(tape.cellOf(beside), step);
      const [update, read] = [tape.nodeAt(place), tape.nodeAt(shifted(place, offset, -1))];
      if (read === undefined || !tape.exists(place)) continue;
      const weight = tape.source(read);
      if (taken.has(weight) || !tape.isTyped(weight) || (update !== undefined && (taken.has(update) || feeds[update])))
        continue;
      // The neighbour's formula, filled in here, would find a gradient that nothing else uses.
      const filled = tape.record(tape.formulaOf(beside)?.textAt(place) ?? "=0", tape.areaAt(place))?.[0];
      const hasGradient =
        filled !== undefined &&
        isShared(weight) &&
        tape.cellsRead(filled).some((cell) => varies[cell] >= 0 && !tape.isRead(cell) && isLikeGradient(cell));
      const isBetween = offsets.has(tape.nodeAt(shifted(place, step)) ?? -1);
      if (update === undefined || tape.isTyped(update)) {
        const value = tape.graph.shown(place);
        const isEntered = typeof value === "number" || !!tape.formulaAt(place);
        const isOtherwiseNamed =
          isCalledRate(tape.graph, place) ||
          (isNamedAfter(tape, tape.cellOf(beside), offset) && isNamedAfter(tape, place, offset) === false);
        const isNewValue =
          value !== tape.value(weight) && !tape.isRead(update ?? -1) && isShared(weight) && !isOtherwiseNamed;
        if (!isEntered || !(hasGradient || isNewValue) || isData(weight)) continue;
        unmatched.push(weight);
        // After the last update, beside a frozen bias, may stand any number of the user's.
        const isEvident = hasGradient || isBetween || isNamedAfter(tape, place, offset);
        if (isEvident && value !== tape.value(weight)) typedOver.push({ place, model: tape.cellOf(beside), weight });
        continue;
      }
      if (isData(weight) && tape.source(update) === weight) continue;
      const isAlike = shapeAt(update) === shapeAt(beside);
      const isOwn = isAlike && tape.cellsRead(update).includes(read);
      // The loss may stand beside the new weights, as the rate does beside the old.
      const mayBeWeight = (): boolean =>
        later[update] < 0 &&
        !rates.has(weight) &&
        isShared(weight) &&
        !isData(weight) &&
        (isBetween || keepsPart(update, weight));
      if (!hasGradient && !isOwn && !(varies[update] >= 0 && (isAlike || mayBeWeight()))) continue;
      updates.set(weight, update);
      pairs.push([weight, update]);
      offsets.set(update, offset);
      taken.add(weight).add(update);
    }
  }
  return { unmatched, typedOver };
}

/** The given cells that most updates read, in their own formulas or in those of their steps. */
function ratesOf(tape: CellTape, updates: Updates, varies: Int32Array): Set<number> {
  const sampled = [...updates.values()].slice(0, 50);
  const givenIn = (cells: number[]): number[] =>
    cells.filter((cell) => varies[cell] < 0).map((cell) => tape.source(cell));
  const reads = sampled.flatMap((update) => {
    const own = tape.cellsRead(update);
    return [...new Set(givenIn(givenIn(own).length > 0 ? own : own.flatMap((read) => tape.cellsRead(read))))];
  });
  const counts = [...groupedBy(reads, (node) => node)];
  const most = Math.max(sampled.length / 2, ...counts.map(([, { length }]) => length));
  return new Set(counts.flatMap(([node, { length }]) => (length === most ? [node] : [])));
}

/**
 * Adds the formulas that make a new value from a typed one as the updates do, in their form or with their rate, though
 * a slip keeps them from reading that weight twice.
 */
export function addCutOff(
  tape: CellTape,
  updates: Updates,
  taken: Set<number>,
  copies: ReadonlyMap<number, number>,
): void {
  const [offset, rates] = [commonOffset(tape, updates), ratesOf(tape, updates, dependentsOf(tape, updates.keys()))];
  const shapes = new Set([...updates.values()].map((update) => tape.shapeOf(update)));
  const sheets = new Set([...updates.values()].map((update) => tape.cellOf(update).sheet));
  const working = tape.upstreamOf(updates.values());
  const later = dependentsOf(tape, updates.values());
  const usesRate = (cell: number): boolean =>
    tape
      .cellsRead(cell)
      .some(
        (read) =>
          rates.has(tape.source(read)) ||
          (!working[read] && tape.cellsRead(read).some((own) => rates.has(tape.source(own)))),
      );
  for (const cell of tape.cells) {
    if (
      working[cell] ||
      later[cell] === 0 ||
      tape.isTyped(tape.source(cell)) ||
      taken.has(cell) ||
      !sheets.has(tape.cellOf(cell).sheet)
    )
      continue;
    const old = firstCellIn(tape, cell);
    if (old < 0 || !tape.isTyped(old) || taken.has(old) || copies.has(old) || rates.has(old)) continue;
    const isAlike = shapes.has(tape.shapeOf(cell));
    const isInLine = !!offset && distance(shifted(tape.cellOf(old), offset), tape.cellOf(cell)) === 0;
    if (!(isAlike && isInLine && !tape.isRead(cell)) && !(usesRate(cell) && (isAlike || isInLine || working[old])))
      continue;
    updates.set(old, cell);
    taken.add(old).add(cell);
  }
}
