// The corrections made so far to one network. They exist only on the tape: the workbook is never touched.
import type { FilledFormula } from "../formulas/formula";
import { areaOfCell, cellsOf, type SheetArea, type SheetCell } from "../formulas/workbook-snapshot";
import { inReadingOrder, offsetBetween, placeKey, shifted } from "./cell-tape";
import type { Change } from "./edits";
import type { LabelAxis } from "./labels";
import type { Claim, HandBuiltNetwork, Pass } from "./passes";
import type { Replacements } from "./replay";

/** One place that a filled formula occupies. Copies beyond the last pass that updates anything have no `pass`. */
export interface Copy {
  area: SheetArea;
  pass?: Pass;
}

export interface Correction {
  /** The pass in which the fault first shows, and the cell that shows it. */
  pass: Pass;
  cell: number;
  /** The gradients or updates of that pass that the fault makes wrong. */
  claims: Claim[];
  /** In reading order. */
  copies: Copy[];
  /** Absent if no formula was found that puts it right. */
  formula?: FilledFormula;
  /** The edits made. `at` is the cell that an edit's relative references are written for. */
  changes: (Change & { at: SheetCell })[];
}

const NONE: Replacements = new Map();

export class Corrections {
  readonly list: Correction[] = [];
  private readonly replacements = new Map<Pass, Replacements>();
  private readonly formulas = new Map<string, FilledFormula>();

  constructor(readonly network: HandBuiltNetwork) {}

  readonly replacementsOf = (pass: Pass): Replacements => this.replacements.get(pass) ?? NONE;

  /** A cell's formula, with the corrections so far applied. */
  formulaAt(area: SheetArea): FilledFormula | undefined {
    return this.formulas.get(placeKey(area)) ?? this.network.training.tape.graph.formulaAt(area);
  }

  /** A pass's replacements with one more formula in these areas, or undefined if it can't be calculated. */
  trying(formula: FilledFormula, areas: readonly SheetArea[], pass: Pass): Replacements | undefined {
    const { tape } = this.network.training;
    const replacements = new Map(this.replacementsOf(pass));
    for (const area of areas) {
      const nodes = tape.record(formula, area);
      if (!nodes) return undefined;
      for (const [index, cell] of cellsOf(area).entries()) {
        const old = tape.nodeAt(cell);
        if (old !== undefined) replacements.set(old, nodes[index]);
      }
    }
    return replacements;
  }

  /** How far it is from one pass's cells to the same cells of another. */
  offset(from: Pass, to: Pass): SheetCell {
    const { tape } = this.network.training;
    return offsetBetween(tape.cellOf(from.terms[0].node), tape.cellOf(to.terms[0].node));
  }

  /** The offset from the last pass's cells to where the next pass's would be. */
  stride(): SheetCell | undefined {
    const { passes, training } = this.network;
    if (passes.length > 1) return this.offset(passes[passes.length - 2], passes[passes.length - 1]);
    const [{ kind, weight, result }] = passes[0].claims;
    return kind === "update" ? offsetBetween(training.tape.cellOf(weight), training.tape.cellOf(result)) : undefined;
  }

  /** These areas of the pass `home`, and the matching areas of every other pass that hold the same formula. */
  copiesOf(areas: readonly SheetArea[], home: Pass): Copy[] {
    const { passes, training } = this.network;
    const { tape, owners, isWeight } = training;
    const key = this.formulaAt(areas[0])?.key;
    const moved = (offset: SheetCell): SheetArea[] =>
      areas
        .map((area) => ({ ...area, ...shifted(area, offset) }))
        .filter((area) => tape.exists(area) && this.formulaAt(area)?.key === key);
    const copies: Copy[] = passes.flatMap((pass) =>
      (pass === home ? areas : moved(this.offset(home, pass))).map((area) => ({ area, pass })),
    );
    const stride = this.stride();
    const isSpare = (area: SheetArea): boolean => {
      const node = tape.nodeAt(area);
      return node === undefined || !(owners.has(node) || isWeight(node));
    };
    const last = this.offset(home, passes[passes.length - 1]);
    for (let times = 1; key !== undefined && stride && placeKey(stride) !== "0,0,0"; times++) {
      const further = moved(shifted(last, stride, times)).filter(isSpare);
      if (further.length === 0) break;
      copies.push(...further.map((area) => ({ area })));
    }
    return copies.sort((a, b) => inReadingOrder(a.area, b.area));
  }

  add(correction: Correction): void {
    const { formula, copies } = correction;
    const earlier = this.list.find(
      (other) => other.formula && placeKey(other.copies[0].area) === placeKey(copies[0].area),
    );
    if (earlier && formula) {
      Object.assign(earlier, { formula, changes: [...earlier.changes, ...correction.changes] });
      earlier.claims.push(...correction.claims);
    } else this.list.push(correction);
    if (!formula) return;
    const { tape, corrected } = this.network.training;
    for (const { area, pass } of copies) {
      const replacements = pass && this.trying(formula, [area], pass);
      if (pass && replacements) this.replacements.set(pass, replacements);
      this.formulas.set(placeKey(area), formula);
      for (const cell of cellsOf(area)) corrected.add(tape.nodeAt(cell) ?? -1);
    }
  }
}

/** The way that the iterations run, where each is one row or one column. */
export function axisOf(corrections: Corrections): LabelAxis | undefined {
  const { sheet, row, column } = corrections.stride() ?? { sheet: 1, row: 0, column: 0 };
  if (sheet !== 0 || Math.abs(row) + Math.abs(column) !== 1) return undefined;
  return row === 0 ? "column" : "row";
}

export function loneCopy(cell: SheetCell, pass?: Pass): Copy[] {
  return [{ area: areaOfCell(cell), pass }];
}
