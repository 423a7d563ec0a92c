// Finds updates by what they do: each adds to a weight a step that depends on that weight.
import { mostCommon } from "../../core/statistics";
import { MOST_OPERANDS } from "../../formulas/tape";
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { ARITIES, type CellTape } from "../cells/cell-tape";
import { groupedBy } from "../cells/collections";
import { distance, inReadingOrder, offsetBetween, placeKey, shifted } from "../cells/geometry";

/** Each weight with its update. */
export type Updates = Map<number, number>;

const MOST_FAILURES = 4;
const MOST_FORMULA_STARTS = 200;
const MOST_RIVALS = 3;
/** A value that more cells hold is no sign of a copy. */
const MOST_EQUAL = 8;

export function commonOffset(tape: CellTape, pairs: Iterable<[number, number]>): SheetCell | undefined {
  const offsets = [...pairs].map(([from, to]) => offsetBetween(tape.cellOf(from), tape.cellOf(to)));
  const key = mostCommon(offsets.map(placeKey));
  return offsets.find((offset) => placeKey(offset) === key);
}

/** The cell that a formula starts with, past any links, or −1. */
export function firstCellIn(tape: CellTape, cell: number): number {
  let first = cell;
  while (first >= 0 && (!tape.isCell(first) || first === cell)) first = tape.operands(first)[0] ?? -1;
  return first < 0 ? first : tape.source(first);
}

/** For each cell, the formulas that add something to it or to a multiple of it, as `old - step` does. */
export function sumsByTerm(tape: CellTape): Map<number, number[]> {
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
      else if ((operation === "MAX" || operation === "MIN") && !isTerm) pending.push([first, false], [second, false]);
      else if (operation === "copy" || operation === "ROUND" || operation === "IFERROR") pending.push([first, isTerm]);
      else if (operation === "*" && isTerm && isShrinking(second)) pending.push([first, true]);
      else if (operation === "*" && isTerm && isShrinking(first)) pending.push([second, true]);
    }
  }
  return sums;
}

export class UpdateFinder {
  private readonly weights = new Set<number>();
  private readonly failures = new Map<unknown, number>();
  private readonly seen: Int32Array;
  private walks = 0;
  readonly copies = new Map<number, number>();

  constructor(
    private readonly tape: CellTape,
    private readonly sums: ReadonlyMap<number, number[]>,
  ) {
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
    this.dropWorking(updates);
    // A slip can add the rate, or an input, in place of multiplying by it.
    const reads = groupedBy(
      [...updates.values()].slice(0, 50).flatMap((own) => tape.cellsRead(own)),
      (read) => read,
    );
    for (const [read, { length }] of reads)
      if (
        updates.size > 2 &&
        length >= Math.min(50, updates.size) &&
        tape.textOf(updates.get(read) ?? read)?.includes("$")
      )
        updates.delete(read);
    const [[only, update] = [], another] = updates;
    const isShared = (cell: number): boolean =>
      !tape.isTyped(cell) &&
      tape.cells.some((other) => other !== update && other > cell && tape.cellsRead(other).includes(cell));
    if (
      update !== undefined &&
      !another &&
      !this.sums.has(update) &&
      tape.operands(update).every((own) => tape.isCell(own)) &&
      tape.operands(update).some(isShared)
    )
      updates.delete(only as number);
    // A sum that lies out of line, and that the others are made from, is a step of their working.
    const usual = commonOffset(tape, updates);
    const behind = tape.upstreamOf([...updates.values()].flatMap((update) => tape.operands(update)));
    for (const [weight, update] of updates) {
      const isInLine = !!usual && distance(shifted(tape.cellOf(weight), usual), tape.cellOf(update)) === 0;
      const isAlike = (other: number): boolean => !behind[other] && tape.shapeOf(other) === tape.shapeOf(update);
      if (behind[update] && !isInLine && ![...updates.values()].some(isAlike)) updates.delete(weight);
    }
    this.dropSecondPass(updates);
    this.addRetyped(updates, starts);
    if (updates.size === 0) return this.fromFormulas();
    return updates;
  }

  /** Weights that start at 0 may be left out, so that the first to be seen are the first steps. */
  private fromFormulas(): Updates {
    const { tape, sums } = this;
    const made = new Set([...sums.values()].flat());
    const isContinued = (update: number): boolean =>
      !!sums.get(update)?.some((next) => tape.formulaOf(next) === tape.formulaOf(update));
    const starts = [...sums]
      .filter(([term, own]) => !made.has(term) && !tape.isTyped(term) && own.some(isContinued))
      .map(([term]) => term);
    const updates = this.chosen(
      starts.slice(0, MOST_FORMULA_STARTS).map((weight) => [weight, this.updatesOf(weight).filter(isContinued)]),
    );
    const later = tape.propagate(new Map([...updates.values()].map((update) => [update, 0])));
    return new Map([...updates].filter(([weight]) => later[weight] < 0));
  }

  /**
   * Other sums read their first term twice too, as target − output does once the weights have learned from that target.
   * Real updates don't read one another, and are updated in their turn.
   */
  private dropWorking(updates: Updates): void {
    const { tape, sums } = this;
    const continued = [...updates.values()].filter((update) =>
      sums.get(update)?.some((next) => tape.shapeOf(next) === tape.shapeOf(update)),
    );
    const before = tape.upstreamOf(continued);
    const after = tape.propagate(new Map(continued.map((update) => [update, 0])));
    const later = tape.propagate(new Map([...updates.values()].map((update) => [update, 0])));
    const isError = (weight: number, update: number): boolean =>
      tape.operands(update).some((operand) => later[operand] === 0) &&
      [...tape.ancestors(tape.operands(update))].some(
        (node) =>
          tape.operation(node) === "-" &&
          tape.source(tape.operands(node)[0]) === weight &&
          later[node] < 0 &&
          later[tape.operands(node)[1]] < 0,
      );
    const real = new Set(continued);
    for (const [weight, update] of updates)
      if (!real.has(update) && (before[update] || after[update] === 0 || isError(weight, update)))
        updates.delete(weight);
  }

  /** A weighted sum of the new weights reads a frozen bias twice, as an update would. It adds that last. */
  private dropSecondPass(updates: Updates): void {
    const { tape } = this;
    const later = tape.propagate(new Map([...updates.values()].map((update) => [update, 0])));
    const isSecond = (update: number): boolean => tape.operands(update).some((operand) => later[operand] === 0);
    const shapes = new Set([...updates.values()].flatMap((own) => (isSecond(own) ? [] : tape.shapeOf(own))));
    for (const [weight, update] of updates)
      if (isSecond(update) && !shapes.has(tape.shapeOf(update)) && firstCellIn(tape, update) !== weight)
        updates.delete(weight);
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
    const shape = mostCommon(open.flatMap(([, [only, other]]) => (other === undefined ? tape.shapeOf(only) : [])));
    const taken = new Set<number>();
    return new Map(
      open.flatMap(([weight, found]): [number, number][] => {
        // A filled update that reads the wrong row reaches its weight only in a later copy.
        const inPlace = usual && tape.nodeAt(shifted(tape.cellOf(weight), usual));
        const isFilled = inPlace !== undefined && tape.formulaOf(inPlace) === tape.formulaOf(found[0]);
        const isLater = (times: number): boolean =>
          !!usual && distance(shifted(tape.cellOf(weight), usual, times), tape.cellOf(found[0])) === 0;
        const updates = isFilled && [2, 3, 4].some(isLater) ? [inPlace] : found;
        const score = (update: number): number => {
          const offset = offsetBetween(tape.cellOf(weight), tape.cellOf(update));
          const [isUsual, isInLine] = [usual && distance(offset, usual) === 0, !offset.row || !offset.column];
          return (
            2 * Number(this.sums.has(update)) +
            1.5 * Number(tape.shapeOf(update) === shape) +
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
    const isError = (node: number): boolean =>
      tape.operation(node) === "-" && tape.operands(node).some((operand) => tape.isTyped(tape.source(operand)));
    const last = found.filter(
      ([, , update]) => !behind[update] && [...tape.ancestors(tape.operands(update))].some(isError),
    );
    const unsigned = (update: number): string => tape.shapeOf(update).replaceAll("-", "+");
    const shapes = [...known, ...last.map(([, , update]) => update)].map(unsigned);
    const hasFellow = (update: number): boolean => shapes.filter((shape) => shape === unsigned(update)).length > 1;
    for (const [copy, weight, update] of last.filter(([, , own]) => hasFellow(own))) {
      updates.set(weight, update);
      this.copies.set(copy, weight);
    }
  }
}
