// Finds the weights by their updates: cells of the form "old ± step", where the step itself depends on old.
import { mostCommon } from "../core/statistics";
import type { SheetCell } from "../formulas/workbook-snapshot";
import { type CellTape, offsetBetween, placeKey, shifted } from "./cell-tape";

export interface Update {
  /** The cell that holds the new weight. */
  result: number;
  /** The old weight, at the far end of any links. */
  weight: number;
  /** The cell by which the formula reads the old weight. */
  read: number;
}

interface Candidate extends Update {
  /** The terms that are added to the old weight, where the formula is a sum. */
  step?: number[];
}

export const SIDES: readonly SheetCell[] = [
  { sheet: 0, row: 1, column: 0 },
  { sheet: 0, row: 0, column: 1 },
];

/** A formula without its addresses, by which the updates of different weights look alike. */
export function shapeOfFormula(tape: CellTape, node: number): string {
  return tape.formulaOf(node)?.key.replace(/[RC]\[-?\d+\]|\s/g, "") ?? "";
}

export class Updates {
  readonly byResult = new Map<number, Update>();
  private readonly weights = new Set<number>();
  private readonly formulas: number[] = [];
  /** A cache of the pairs of cell and formula that turned out to be ordinary sums, not updates. */
  private readonly plainSums = new Set<string>();

  constructor(private readonly tape: CellTape) {
    for (let node = 0; node < tape.size; node++)
      if (tape.isCell(node) && tape.source(node) === node && tape.hasProduct[node]) this.formulas.push(node);
    const candidates = [...this.formulas.flatMap((node) => this.bySum(node)), ...this.byUse()];
    candidates.sort((a, b) => tape.depths[a.result] - tape.depths[b.result]);
    // An update of unusual form hides those that follow it, so repeat until its neighbours reveal no more.
    do {
      const isPlain = ({ weight }: Candidate): boolean => this.has(weight) || !tape.hasProduct[weight];
      for (const candidate of candidates) if (isPlain(candidate)) this.consider(candidate);
    } while (this.addNeighbours());
    for (const candidate of candidates) this.consider(candidate);
    this.addNeighbours();
    this.realign();
  }

  /** Whether it is a weight, old or new. */
  has(node: number): boolean {
    return this.weights.has(node);
  }

  /** For each node, the most updates that lie behind any weight that it depends on, or −1 if it depends on none. */
  generations(): Int32Array {
    const generations = new Int32Array(this.tape.size).fill(-1);
    for (let node = 0; node < this.tape.size; node++) {
      const update = this.byResult.get(node);
      if (this.has(node)) generations[node] = update ? Math.max(0, generations[update.weight]) + 1 : 0;
      else generations[node] = Math.max(-1, ...this.tape.operands(node).map((operand) => generations[operand]));
    }
    return generations;
  }

  private candidate(result: number, read: number): Update {
    return { result, read, weight: this.tape.source(read) };
  }

  private add(update: Update): void {
    this.byResult.set(update.result, update);
    this.weights.add(update.result).add(update.weight);
  }

  /**
   * A weight is not calculated from other weights. This rules out a slope such as a − a², which has an update's form.
   */
  private canBeWeight(node: number): boolean {
    return this.has(node) || !this.tape.reaches([node], (other) => this.has(other));
  }

  /**
   * Whether the step depends on the old weight directly. A frozen bias or a target is also added to terms that depend
   * on it, but only through earlier updates.
   */
  private feedsItsStep({ result, weight, step }: Candidate): boolean {
    const use = `${weight} ${this.tape.formulaOf(result)?.key}`;
    if (!step || this.plainSums.has(use)) return !step;
    const isEnd = (node: number): boolean => node <= weight || this.byResult.has(node);
    const feeds = this.tape.ancestors(step, isEnd).has(weight);
    if (!feeds) this.plainSums.add(use);
    return feeds;
  }

  private consider(candidate: Candidate): void {
    const { result, weight, read } = candidate;
    if (!this.byResult.has(result) && this.feedsItsStep(candidate) && this.canBeWeight(weight))
      this.add({ result, weight, read });
  }

  private bySum(result: number): Candidate[] {
    const { tape } = this;
    const terms = tape.termsOf(result);
    const kept = terms.filter(({ node, sign }) => sign > 0 && tape.isCell(node));
    // A sum of many cells is a total, not an update, and trying each of its terms would be slow.
    return (kept.length > 4 ? [] : kept).flatMap((term) => {
      const step = terms.filter((other) => other !== term && tape.hasProduct[other.node]).map(({ node }) => node);
      return step.length > 0 ? [{ ...this.candidate(result, term.node), step }] : [];
    });
  }

  /**
   * Finds updates of any form from how they are used: where one copy of a filled formula reads a weight, the next copy
   * reads the updated weight.
   */
  private byUse(): Update[] {
    const { tape } = this;
    const latest = new Map<string | undefined, number>();
    return this.formulas.flatMap((user) => {
      const key = tape.formulaOf(user)?.key;
      const earlier = latest.get(key);
      latest.set(key, user);
      if (earlier === undefined) return [];
      const back = offsetBetween(tape.cellOf(user), tape.cellOf(earlier));
      return tape.cellsRead(user).flatMap((cell) => {
        const [result, read] = [tape.source(cell), tape.nodeAt(shifted(tape.cellOf(cell), back))];
        if (read === undefined || result < earlier || tape.formulaOf(result)?.key === key) return [];
        if (result === earlier || !tape.cellsRead(result).includes(read)) return [];
        // Rule out a momentum velocity. It fits the same pattern, but its reader is an update, which reads its own
        // earlier copy.
        if (tape.cellsRead(user).includes(earlier)) return [];
        return tape.reaches([result], (node) => node === earlier, earlier) ? [this.candidate(result, read)] : [];
      });
    });
  }

  /**
   * Adds the updates that stand beside known ones, and says whether there were any. One that takes the wrong gradient
   * may not depend on its own weight, and is found only this way.
   */
  private addNeighbours(): boolean {
    const { tape } = this;
    const count = this.byResult.size;
    for (const { result, read } of this.byResult.values()) {
      for (const [side, times] of SIDES.flatMap((side) => [[side, 1] as const, [side, -1] as const])) {
        const [next, old] = [result, read].map((node) => tape.nodeAt(shifted(tape.cellOf(node), side, times)));
        if (next === undefined || old === undefined || this.has(next) || tape.source(next) !== next) continue;
        const isAlike = shapeOfFormula(tape, next) === shapeOfFormula(tape, result);
        const isVelocity = tape.value(old) === 0 || this.isReadByAnUpdate(next);
        const isPlausible = isAlike || (tape.hasProduct[next] && !isVelocity);
        if (isPlausible && tape.cellsRead(next).includes(old)) this.consider(this.candidate(next, old));
      }
    }
    return this.byResult.size > count;
  }

  private isReadByAnUpdate(cell: number): boolean {
    const { tape } = this;
    const steps = tape.descendants([cell], (node) => !tape.isCell(node));
    return [...steps].some((step) =>
      tape.usersOf(step).some((user) => (this.byResult.get(user)?.read ?? cell) !== cell),
    );
  }

  /** An update that starts from the wrong cell still belongs to the weight in whose column or row it stands. */
  private realign(): void {
    const { tape } = this;
    const strideOf = ({ read, result }: Update): SheetCell => offsetBetween(tape.cellOf(read), tape.cellOf(result));
    const bySheet = new Map<number, Update[]>();
    for (const update of this.byResult.values()) {
      const { sheet } = tape.cellOf(update.result);
      bySheet
        .set(sheet, bySheet.get(sheet) ?? [])
        .get(sheet)
        ?.push(update);
    }
    for (const updates of bySheet.values()) {
      const usual = mostCommon(updates.map((update) => placeKey(strideOf(update))));
      const regular = updates.filter((update) => placeKey(strideOf(update)) === usual);
      if (2 * regular.length <= updates.length) continue;
      const uses = new Map<number, number>();
      for (const { weight } of updates) uses.set(weight, (uses.get(weight) ?? 0) + 1);
      for (const update of updates) {
        const read = tape.nodeAt(shifted(tape.cellOf(update.result), strideOf(regular[0]), -1));
        if (read === undefined || read === update.read) continue;
        const own = this.candidate(update.result, read);
        const isShared = (uses.get(update.weight) ?? 0) > 1;
        if (isShared && !uses.has(own.weight) && (this.has(own.weight) || tape.isTyped(own.weight))) this.add(own);
      }
    }
  }
}
