// Finds the networks that update their weights: which cell updates which, and what belongs to each iteration.
import { isError } from "../core/cells";
import { mostCommon } from "../core/statistics";
import type { Recording } from "../formulas/recording";
import { MOST_OPERANDS } from "../formulas/tape";
import type { SheetCell } from "../formulas/workbook-snapshot";
import {
  ARITIES,
  type CellTape,
  distance,
  groupedBy,
  inReadingOrder,
  NEIGHBOURS,
  offsetBetween,
  placeKey,
  shifted,
} from "./cell-tape";
import { shapeOf } from "./edits";

export interface Network {
  tape: CellTape;
  /** What each pass gives for a weight: its next value, or only its gradient. */
  kind: "update" | "gradient";
  passes: Pass[];
  /** For each node, the latest pass whose weights it depends on, or −1. */
  generations: Int32Array;
  /** Typed copies of weights, each with the weight that it stands for. */
  copies: Map<number, number>;
  /** From one iteration's cells to the next one's, where there are several. */
  stride?: SheetCell;
  /** Cells that stand where an update or a gradient should, and that could not be tied to a weight. */
  unmatched: number[];
  /** Those of their places that hold a typed number, each with the formula beside it. */
  typedOver: { place: SheetCell; model: SheetCell; weight: number }[];
  /** If the user has named only some of the weights, their places among each pass's. */
  chosen?: Set<number>;
}

/** One iteration. */
export interface Pass {
  network: Network;
  index: number;
  weights: number[];
  /** For each weight, its update or its gradient. */
  results: number[];
  /** The cells that depend on these weights, and on no later ones. */
  cells: number[];
}

/** Each weight with its update. */
type Updates = Map<number, number>;

const MOST_FAILURES = 4;
const MOST_RIVALS = 3;
/** A value that more cells hold is no sign of a copy. */
const MOST_EQUAL = 8;

/** The first formula that can't be followed, and that reads the network and feeds its results or `losses`. */
export function opaqueFormulaOf(
  { tape, passes, generations }: Network,
  losses: readonly number[],
): Recording["unsupported"][0] | undefined {
  const { graph, recording } = tape;
  if (recording.unsupported.length === 0) return undefined;
  const behind = tape.upstreamOf([...passes.flatMap(({ results }) => results), ...losses]);
  return recording.unsupported.find(({ cell, reason }) => {
    const { areas, isOpen } = graph.readingOf(cell);
    const isNeeded = behind[tape.nodeAt(cell) ?? -1] === 1 || isError(graph.shown(cell)) || reason.includes("circular");
    if (reason.includes("circular") && (behind[tape.nodeAt(cell) ?? -1] || isError(graph.shown(cell)))) return true;
    return isNeeded && (isOpen || areas.some((area) => generations[tape.nodeAt(area) ?? -1] >= 0));
  });
}

function commonOffset(tape: CellTape, pairs: Iterable<[number, number]>): SheetCell | undefined {
  const offsets = [...pairs].map(([from, to]) => offsetBetween(tape.cellOf(from), tape.cellOf(to)));
  const key = mostCommon(offsets.map(placeKey));
  return offsets.find((offset) => placeKey(offset) === key);
}

/** For each cell, the formulas that add something to it or to a multiple of it, as `old - step` does. */
function sumsByTerm(tape: CellTape): Map<number, number[]> {
  const sums = new Map<number, number[]>();
  const isSetting = (node: number): boolean =>
    tape.isCell(node) ? tape.isTyped(tape.source(node)) : tape.operands(node).every(isSetting);
  const isShrinking = (node: number): boolean => tape.value(node) > 0.8 && tape.value(node) < 1 && isSetting(node);
  for (const cell of tape.cells) {
    if (tape.isTyped(cell) || tape.operation(cell) === "*") continue;
    const pending: [node: number, isTerm: boolean][] = [[cell, false]];
    for (const [node, isTerm] of pending) {
      const [operation, [first, second, third]] = [tape.operation(node), tape.operands(node)];
      if (node !== cell && tape.isCell(node)) {
        const own = isTerm && sums.get(tape.source(node));
        if (own) own.push(cell);
        else if (isTerm) sums.set(tape.source(node), [cell]);
        if (operation !== "*" || !isTerm) continue;
      }
      if (operation === "+") pending.push([first, true], [second, true]);
      else if (operation === "-") pending.push([first, true]);
      else if (operation === "IF") pending.push([second, isTerm], [third, isTerm]);
      else if (operation === "MAX" || operation === "MIN") pending.push([first, isTerm], [second, isTerm]);
      else if (operation === "copy" || operation === "ROUND" || operation === "IFERROR") pending.push([first, isTerm]);
      else if (operation === "*" && isTerm && isShrinking(second)) pending.push([first, true]);
      else if (operation === "*" && isTerm && isShrinking(first)) pending.push([second, true]);
    }
  }
  return sums;
}

class UpdateFinder {
  private readonly sums: Map<number, number[]>;
  private readonly weights = new Set<number>();
  private readonly failures = new Map<unknown, number>();
  private readonly seen: Int32Array;
  private walks = 0;
  readonly copies = new Map<number, number>();

  constructor(private readonly tape: CellTape) {
    this.sums = sumsByTerm(tape);
    this.seen = new Int32Array(tape.size);
  }

  /** The updates of the weights' starting values. */
  first(): Updates {
    const { tape } = this;
    const isTyped = (node: number): boolean => tape.isTyped(tape.source(node));
    // Such as =B1/10 beside a random number.
    const isScaled = (node: number): boolean =>
      ["*", "/"].includes(tape.operation(node)) &&
      tape.cellsRead(node).length === 1 &&
      tape.cellsRead(node).every(isTyped);
    const starts = [...this.sums.keys()].filter((node) => isTyped(node) || isScaled(node));
    const updates = this.chosen(starts.map((weight) => [weight, this.updatesOf(weight)]));
    // A sum that lies out of line, and that the others are made from, is a step of their working.
    const usual = commonOffset(tape, updates);
    const behind = tape.upstreamOf([...updates.values()].flatMap((update) => tape.operands(update)));
    for (const [weight, update] of updates) {
      const isInLine = !!usual && distance(shifted(tape.cellOf(weight), usual), tape.cellOf(update)) === 0;
      const isAlike = (other: number): boolean =>
        !behind[other] && shapeOf(tape.textOf(other) ?? "") === shapeOf(tape.textOf(update) ?? "");
      if (behind[update] && !isInLine && ![...updates.values()].some(isAlike)) updates.delete(weight);
    }
    this.addRetyped(updates, starts);
    return updates;
  }

  /** The next generation, or none if most of the weights stop here. */
  next(last: Updates): Updates {
    const { tape } = this;
    for (const [weight, update] of last) this.weights.add(weight).add(update);
    const previous = new Map([...last].map(([weight, update]) => [update, weight]));
    const updates = this.chosen(
      [...previous].map(([weight, before]) => {
        const formula = tape.formulaOf(weight);
        const filled = this.sums.get(weight)?.find((sum) => tape.formulaOf(sum) === formula);
        if (filled !== undefined) return [weight, [filled]];
        const found = this.updatesOf(weight);
        const below = tape.nodeAt(
          shifted(tape.cellOf(weight), offsetBetween(tape.cellOf(before), tape.cellOf(weight))),
        );
        const isFilled = below !== undefined && below !== weight && tape.formulaOf(below) === formula;
        return [weight, found.length === 0 && isFilled ? [below] : found];
      }),
    );
    const offset = commonOffset(tape, updates);
    if (!offset || 3 * updates.size < last.size) return new Map();
    const taken = new Set(updates.values());
    return new Map(
      [...previous.keys()].flatMap((weight): [number, number][] => {
        const inPlace = tape.nodeAt(shifted(tape.cellOf(weight), offset));
        const isFree = inPlace !== undefined && !taken.has(inPlace) && tape.formulaOf(inPlace);
        const update = updates.get(weight) ?? (isFree ? inPlace : undefined);
        return update === undefined || this.weights.has(update) ? [] : [[weight, update]];
      }),
    );
  }

  /** An update reads its weight twice: as the term that it adds to, and by way of the forward pass. */
  private updatesOf(weight: number): number[] {
    const found: number[] = [];
    const failed = new Set<unknown>();
    for (const sum of this.sums.get(weight) ?? []) {
      const formula = this.tape.formulaOf(sum);
      if (found.length >= MOST_RIVALS) break;
      if (failed.has(formula) || (this.failures.get(formula) ?? 0) >= MOST_FAILURES) continue;
      if (this.readsOf(sum, weight) > 1) {
        found.push(sum);
        this.failures.set(formula, -Infinity);
      } else this.failures.set(formula, (this.failures.get(formula) ?? 0) + 1);
      failed.add(formula);
    }
    return found;
  }

  /** How often the working behind `root` reads the weight, up to twice. */
  private readsOf(root: number, weight: number): number {
    const { tape, seen } = this;
    const { codes, operands } = tape.recording.tape.data;
    const [pending, walk] = [[root], ++this.walks];
    let reads = 0;
    for (let node = pending.pop(); node !== undefined && reads < 2; node = pending.pop()) {
      for (let index = 0; index < ARITIES[codes[node]]; index++) {
        const operand = operands[MOST_OPERANDS * node + index];
        if (tape.source(operand) === weight) reads++;
        else if (operand > weight && seen[operand] !== walk && !this.weights.has(operand)) pending.push(operand);
        seen[operand] = walk;
      }
    }
    return reads;
  }

  /** Of several updates of one weight, the real one is used again, and lies where the others' do. */
  private chosen(options: [weight: number, updates: number[]][]): Updates {
    const { tape } = this;
    const open = options.filter(([, updates]) => updates.length > 0);
    const usual = commonOffset(
      tape,
      open.flatMap(([weight, updates]) => updates.map((update): [number, number] => [weight, update])),
    );
    const taken = new Set<number>();
    return new Map(
      open.flatMap(([weight, updates]): [number, number][] => {
        const score = (update: number): number => {
          const offset = offsetBetween(tape.cellOf(weight), tape.cellOf(update));
          const [isUsual, isInLine] = [usual && distance(offset, usual) === 0, !offset.row || !offset.column];
          return (
            2 * Number(this.sums.has(update)) +
            Number(tape.isRead(update)) +
            0.6 * Number(isUsual) +
            0.3 * Number(isInLine)
          );
        };
        const free = updates.filter((update) => !taken.has(update));
        const [best] = free.length > 1 ? free.sort((a, b) => score(b) - score(a)) : free;
        taken.add(best);
        return best === undefined ? [] : [[weight, best]];
      }),
    );
  }

  /** `copy - step`, where nothing else reads the copy, and the step depends on a weight of the same value. */
  private addRetyped(updates: Updates, starts: readonly number[]): void {
    const { tape } = this;
    if (updates.size > 0 && [...updates.values()].some((update) => this.sums.has(update))) return;
    const typed = tape.cells
      .filter((node) => tape.isTyped(node))
      .sort((a, b) => inReadingOrder(tape.cellOf(a), tape.cellOf(b)));
    const byValue = groupedBy(typed, (node) => tape.value(node));
    const known = new Set(updates.values());
    const options = starts.flatMap((copy): [number, number][] => {
      const [sums = [], equal = []] = [this.sums.get(copy), byValue.get(tape.value(copy))];
      if (sums.length !== 1 || known.has(sums[0]) || updates.has(copy) || equal.length > MOST_EQUAL) return [];
      return equal
        .filter((other) => other !== copy && !updates.has(other) && this.readsOf(sums[0], other) > 0)
        .map((other) => [other, copy]);
    });
    const usual = commonOffset(tape, options);
    const isUsual = ([weight, copy]: number[]): number =>
      Number(!!usual && distance(shifted(tape.cellOf(weight), usual), tape.cellOf(copy)) === 0);
    const found: [copy: number, weight: number, update: number][] = [];
    for (const [weight, copy] of options.sort((a, b) => isUsual(b) - isUsual(a)))
      if (!found.some((own) => own[0] === copy || own[1] === weight))
        found.push([copy, weight, (this.sums.get(copy) as number[])[0]]);
    // A target or a bias that happens to equal an input is read on the way to other results.
    const behind = tape.upstreamOf(
      [...known, ...found.map(([, , update]) => update)].flatMap((node) => tape.operands(node)),
    );
    const last = found.filter(
      ([, , update]) => !behind[update] && tape.cellsRead(update).some((read) => !tape.isTyped(tape.source(read))),
    );
    const shapes = [...known, ...last.map(([, , update]) => update)].map((update) =>
      shapeOf(tape.textOf(update) ?? ""),
    );
    const hasFellow = (update: number): boolean =>
      shapes.filter((shape) => shape === shapeOf(tape.textOf(update) ?? "")).length > 1;
    for (const [copy, weight, update] of last.filter(([, , own]) => hasFellow(own))) {
      updates.set(weight, update);
      this.copies.set(copy, weight);
    }
  }
}

/** Weights belong together if an update reads both, or if their updates are alike and lie side by side or feed one total. */
function componentsOf(tape: CellTape, updates: Updates): Updates[] {
  const weights = [...updates.keys()];
  const parents = weights.map((_, index) => index);
  const rootOf = (index: number): number =>
    parents[index] === index ? index : (parents[index] = rootOf(parents[index]));
  const kinds = weights.map((weight) => {
    const update = updates.get(weight) as number;
    const text = tape.textOf(update) ?? "";
    return `${tape.cellOf(update).sheet} ${text.match(/\$[A-Z]+\$\d+/g) ?? shapeOf(text)}`;
  });
  const feeds = tape.upstreamOf(updates.values());
  const labels = new Int32Array(tape.size).fill(-1);
  weights.forEach((weight, index) => (labels[weight] = index));
  const { codes, operands } = tape.recording.tape.data;
  const isUpdate = new Set(updates.values());
  for (let node = 0; node < tape.size; node++) {
    for (let index = 0; index < ARITIES[codes[node]]; index++) {
      const operand = operands[MOST_OPERANDS * node + index];
      const label = labels[operand];
      if (label < 0 || (!feeds[node] && isUpdate.has(operand))) continue;
      if (labels[node] < 0) labels[node] = label;
      else if (feeds[node] || kinds[label] === kinds[labels[node]]) parents[rootOf(label)] = rootOf(labels[node]);
    }
  }
  const places = [...updates.values()]
    .map((update, index) => ({ index, cell: tape.cellOf(update) }))
    .sort((a, b) => inReadingOrder(a.cell, b.cell));
  for (const [at, { index, cell }] of places.slice(1).entries()) {
    const before = places[at];
    if (kinds[index] === kinds[before.index] && distance(cell, before.cell) === 1)
      parents[rootOf(index)] = rootOf(before.index);
  }
  const groups = groupedBy(weights.keys(), rootOf);
  return [...groups.values()].map(
    (own) => new Map(own.map((index) => [weights[index], updates.get(weights[index]) as number])),
  );
}

/** A slip can hide an update's form, but not its place beside the others. Returns the places that hold typed numbers. */
function addByPlace(tape: CellTape, updates: Updates, taken: Set<number>): Pick<Network, "unmatched" | "typedOver"> {
  const offset = commonOffset(tape, updates);
  if (!offset) return { unmatched: [], typedOver: [] };
  const feeds = tape.upstreamOf([...updates.values()].flatMap((update) => tape.operands(update)));
  const varies = tape.propagate(new Map([...updates.keys()].map((weight) => [weight, 0])));
  const pairs = [...updates].filter(
    ([weight, update]) => distance(shifted(tape.cellOf(weight), offset), tape.cellOf(update)) === 0,
  );
  const sampled = pairs.slice(0, 8).map(([, update]) => tape.upstreamOf([update]));
  const isShared = (node: number): boolean =>
    sampled.filter((flags) => flags[node]).length >= Math.min(2, sampled.length);
  const shapeAt = (node: number): string => shapeOf(tape.textOf(node) ?? "");
  const gradientShapes = new Set(pairs.slice(0, 50).flatMap(([, update]) => tape.cellsRead(update).map(shapeAt)));
  const isLikeGradient = (node: number): boolean =>
    gradientShapes.has(shapeAt(node)) || /^=[_*\d]+$/.test(shapeAt(node));
  const isData = (node: number): boolean =>
    [...tape.ancestors(updates.values())].some((user) => {
      const sources = tape.operands(user).map((operand) => tape.source(operand));
      const isProduct = tape.operation(user) === "*" && sources.some((source) => updates.has(source));
      return sources.includes(node) && (isProduct || ["-", "=", "<>"].includes(tape.operation(user)));
    });
  const unmatched: number[] = [];
  const typedOver: Network["typedOver"] = [];
  for (const [, beside] of pairs) {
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
      if (update === undefined || tape.isTyped(update)) {
        const value = tape.graph.shown(place);
        const isEntered = typeof value === "number" || !!tape.formulaAt(place);
        const isNewValue = value !== tape.value(weight) && !tape.isRead(update ?? -1) && isShared(weight);
        if (!isEntered || !(hasGradient || isNewValue) || isData(weight)) continue;
        unmatched.push(weight);
        if (value !== tape.value(weight)) typedOver.push({ place, model: tape.cellOf(beside), weight });
        continue;
      }
      if (isData(weight) && tape.source(update) === weight) continue;
      const isAlike = shapeAt(update) === shapeAt(beside);
      const isOwn = isAlike && tape.cellsRead(update).includes(read);
      if (!hasGradient && !isOwn && !(varies[update] >= 0 && (isAlike || isShared(weight)))) continue;
      updates.set(weight, update);
      pairs.push([weight, update]);
      taken.add(weight).add(update);
    }
  }
  return { unmatched, typedOver };
}

/** Adds the formulas that are like the updates and in line with them, though a slip has cut their weights off. */
function addCutOff(tape: CellTape, updates: Updates, taken: Set<number>, copies: ReadonlyMap<number, number>): void {
  const offset = commonOffset(tape, updates);
  const shapes = new Set([...updates.values()].map((update) => shapeOf(tape.textOf(update) ?? "")));
  const sheets = new Set([...updates.values()].map((update) => tape.cellOf(update).sheet));
  for (const old of offset ? tape.cells : []) {
    if (!tape.isTyped(old) || taken.has(old) || copies.has(old)) continue;
    const place = shifted(tape.cellOf(old), offset as SheetCell);
    const cell = sheets.has(place.sheet) ? tape.nodeAt(place) : undefined;
    if (cell === undefined || taken.has(cell) || tape.isRead(cell) || !tape.cellsRead(cell).includes(old)) continue;
    if (!shapes.has(shapeOf(tape.textOf(cell) ?? ""))) continue;
    updates.set(old, cell);
    taken.add(old).add(cell);
  }
}

export function trainedNetworks(tape: CellTape): Network[] {
  const finder = new UpdateFinder(tape);
  const first = finder.first();
  const taken = new Set([...first].flat());
  const chains = componentsOf(tape, first).map((updates) => {
    addCutOff(tape, updates, taken, finder.copies);
    const { unmatched, typedOver } = addByPlace(tape, updates, taken);
    const chain = [new Map([...updates].sort(([a], [b]) => inReadingOrder(tape.cellOf(a), tape.cellOf(b))))];
    for (let next = finder.next(chain[0]); next.size > 0; next = finder.next(next)) chain.push(next);
    // A sum that is never continued, and that the updates are made from, is a step of their working.
    const behind = tape.upstreamOf([...chain[0].values()].flatMap((update) => tape.operands(update)));
    for (const [weight, update] of chain[0])
      if (chain.length > 1 && !chain[1].has(update) && (behind[update] || (chain.length > 2 && !tape.isRead(update))))
        chain[0].delete(weight);
    for (const [index, own] of chain.slice(0, -2).entries())
      unmatched.push(...[...own.values()].filter((update) => !chain[index + 1].has(update)));
    // A later update that was typed over ends its weight's chain early.
    for (const [index, own] of chain.slice(0, -1).entries()) {
      const offset =
        [...own.values()].some((update) => !chain[index + 1].has(update)) && commonOffset(tape, chain[index + 1]);
      for (const update of offset ? own.values() : []) {
        const [model, place] = [tape.cellOf(update), shifted(tape.cellOf(update), offset as SheetCell)];
        if (
          chain[index + 1].has(update) ||
          !tape.exists(place) ||
          tape.formulaAt(place) ||
          tape.graph.shown(place) === null
        )
          continue;
        unmatched.push(update);
        typedOver.push({ place, model, weight: update });
      }
    }
    return { chain, unmatched, typedOver };
  });

  const [generationMarks, networkMarks] = [new Map<number, number>(), new Map<number, number>()];
  chains.forEach(({ chain }, network) =>
    chain.forEach((updates, index) => {
      for (const [weight, update] of updates) {
        generationMarks.set(weight, index).set(update, index + 1);
        networkMarks.set(weight, network).set(update, network);
      }
    }),
  );
  for (const [copy, weight] of finder.copies) {
    generationMarks.set(copy, 0);
    networkMarks.set(copy, networkMarks.get(weight) ?? -1);
  }
  const [generations, owners] = [tape.propagate(generationMarks), tape.propagate(networkMarks)];
  const networks = chains.map(({ chain, unmatched, typedOver }): Network => {
    const steps = chain.slice(1, 12).flatMap((updates) => [...updates]);
    const stride = commonOffset(tape, steps);
    const network: Network = {
      tape,
      kind: "update",
      passes: [],
      generations,
      copies: finder.copies,
      stride,
      unmatched,
      typedOver,
    };
    network.passes = chain.map((own, index) => ({
      network,
      index,
      weights: [...own.keys()],
      results: [...own.values()],
      cells: [],
    }));
    return network;
  });
  for (const cell of tape.cells) networks[owners[cell]]?.passes[generations[cell]]?.cells.push(cell);

  return networks.filter(({ passes }) => passes[0].weights.length > 0);
}
