// Judges a block's formulas by random testing: they are calculated on trial numbers, and compared with the reference.
import { type Area, type Cell } from "../../core/cells";
import { largestSize, type Matrix } from "../../core/matrix";
import { cellIn, valuesIn } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { Calculation, type SubstitutedInput } from "../../formulas/calculation";
import { FormulaGraph } from "../../formulas/graph";
import { buildGrid, ERRORS, type Grid, isOverflow, type Overflow, UnsupportedError } from "../../formulas/values";
import { SATURATION } from "../../network/saturation";
import {
  type Block,
  blockCellCount,
  type CalculatedBlock,
  isCalculated,
  isCarried,
  isGiven,
  operandsOf,
} from "../blocks/block";
import { gatherOperands } from "../blocks/expected";
import { allNumbers, type ValuesOf, workedOut } from "../blocks/reference-values";
import { activationOf, type Design } from "../design";
import { type BlockComparison, compareBlock, suspectOf } from "./comparison";
import { formulaBehind } from "./judge";
import { locateBlock } from "./locate";
import { GIVEN_TYPED, nameMistake } from "./mistakes";
import { type Negated, signed, signedValues } from "./signs";
import { contributionOf } from "./tolerance";

export interface WrongFormula {
  kind: "wrong";
  cell: Cell;
  mistake?: string;
  /**
   * Set if, with the earlier wrong formulas left in, it gives the true values ("cancels") or what the right formula
   * would ("follows").
   */
  afterSlip?: "cancels" | "follows";
}

export type FormulaVerdict =
  | { kind: "right" }
  | WrongFormula
  /** `reason` completes "Its formula …". */
  | { kind: "unknown"; reason: string };

/** What a right formula gives on particular numbers. */
export type FormulaOutcome =
  | { kind: "agrees" }
  | { kind: "overflows"; cell: Cell; overflow: Overflow }
  /** An activation rounds to the end of its range, so a term such as 1 − a loses its digits. */
  | { kind: "saturates"; cell: Cell }
  | { kind: "differs"; cell: Cell };

/**
 * Beyond this multiple of SATURATION, 1 minus a sigmoid or a tanh starts to lose the digits that the check compares.
 */
const SATURATIONS_TO_LOSE_DIGITS = 3;

function numbersOf(grid: Grid): Matrix {
  return grid.map((row) => row.map((value) => (typeof value === "number" ? value : NaN)));
}

function attempt<Result>(calculate: () => Result): Result | UnsupportedError {
  try {
    return calculate();
  } catch (error) {
    if (error instanceof UnsupportedError) return error;
    throw error;
  }
}

export class FormulaJudge {
  private readonly graph: FormulaGraph;
  private readonly areas = new Map<Block, Area | undefined>();
  private readonly shown = new Map<Block, { values: Grid; areNumbers: boolean }>();
  private readonly slips = new Map<Block, Area>();

  /** Blocks must be judged in the order of `blocks`. */
  constructor(
    private readonly sheet: SheetSnapshot,
    private readonly design: Design,
    private readonly blocks: readonly Block[],
    private readonly trials: readonly ValuesOf[],
    private readonly negated: Negated,
  ) {
    this.graph = new FormulaGraph(sheet);
    for (const block of blocks) {
      const { area, finding } = locateBlock(sheet, block);
      this.areas.set(block, finding ? undefined : area);
    }
  }

  verdict(block: CalculatedBlock, area: Area): FormulaVerdict {
    const verdict = attempt((): FormulaVerdict => {
      if (this.reproduces(block, area)) return this.verdictOfTrials(block, area);
      return { kind: "unknown", reason: "does not give the values shown when it is calculated again" };
    });
    return verdict instanceof UnsupportedError ? { kind: "unknown", reason: verdict.message } : verdict;
  }

  /** For a block whose formula is right. Undefined if the reference has no answer from these numbers either. */
  outcomeOn(block: CalculatedBlock, area: Area, valuesOf: ValuesOf): FormulaOutcome | undefined {
    const operands = gatherOperands(block, (name) => allNumbers(valuesOf(name)));
    if (!operands || !allNumbers(valuesOf(block.name))) return undefined;
    const values = attempt(() => this.calculation(block, valuesOf).valuesIn(area));
    if (values instanceof UnsupportedError) return undefined;
    const [first] = compareBlock(
      block,
      this.design,
      signed(numbersOf(values), block.name, this.negated),
      operands,
    ).wrong;
    if (!first) return { kind: "agrees" };
    const [cell, value] = [cellIn(area, ...first), values[first[0]][first[1]]];
    if (isOverflow(value)) return { kind: "overflows", cell, overflow: value };
    return { kind: this.saturates(block, valuesOf) ? "saturates" : "differs", cell };
  }

  private saturates(block: Block, valuesOf: ValuesOf): boolean {
    const limit = SATURATION[activationOf(this.design, block.layer)] ?? Infinity;
    return this.blocks.some(({ layer, operands }) => {
      const sums = layer === block.layer && operands.sums && valuesOf(operands.sums);
      return sums && largestSize(sums) > SATURATIONS_TO_LOSE_DIGITS * limit;
    });
  }

  private shownIn(block: Block): { values: Grid; areNumbers: boolean } {
    const known = this.shown.get(block);
    if (known) return known;
    const area = this.areas.get(block);
    const values = area
      ? valuesIn(this.sheet, area)
      : buildGrid(block.rows.size, block.columns.size, () => ERRORS.reference);
    const shown = { values, areNumbers: values.every((row) => row.every((value) => typeof value === "number")) };
    this.shown.set(block, shown);
    return shown;
  }

  /**
   * The blocks whose values a trial replaces: the givens and earlier blocks. Were later ones replaced too, two blocks
   * that are each worked from the other would both pass.
   */
  private inputsOf(block: Block, valuesOf: (earlier: Block) => Grid): SubstitutedInput[] {
    const position = this.blocks.indexOf(block);
    return this.blocks
      .filter(
        (other, index) =>
          isGiven(other) ||
          ["count", "link", "score"].includes(other.kind.role) ||
          (isCalculated(other) && index < position),
      )
      .map((other) => ({ name: other.name, area: this.areas.get(other), values: () => valuesOf(other) }));
  }

  private calculation(block: Block, valuesOf: ValuesOf): Calculation {
    const onSheet = signedValues(valuesOf, this.negated);
    const inputs = this.inputsOf(block, (other) => onSheet(other.name) ?? this.shownIn(other).values);
    return new Calculation(this.graph, inputs);
  }

  /** What the block's formulas give from these values, with the reference's sign. */
  private calculated(block: Block, area: Area, valuesOf: ValuesOf): Matrix {
    return signed(numbersOf(this.calculation(block, valuesOf).valuesIn(area)), block.name, this.negated);
  }

  /**
   * Whether our calculator gives the values that the sheet shows. It is assumed to after a blank or an error, on which
   * spreadsheet engines differ.
   */
  private reproduces(block: Block, area: Area): boolean {
    let hasNumbers = this.sheet.value(area) !== null;
    const inputs = this.inputsOf(block, (other) => {
      const { values, areNumbers } = this.shownIn(other);
      hasNumbers &&= areNumbers;
      return values;
    });
    const values = new Calculation(this.graph, inputs).valuesIn(area);
    return !hasNumbers || this.graph.reproduces(area, values);
  }

  private tried(block: CalculatedBlock, area: Area, valuesOf: ValuesOf, against = valuesOf): BlockComparison {
    const found = this.calculated(block, area, valuesOf);
    // A block that takes no trial numbers, such as a recorded score, keeps the sheet's.
    const asShown = (name: string): Matrix[] =>
      this.blocks.filter((other) => other.name === name).map((other) => numbersOf(this.shownIn(other).values));
    const operands = gatherOperands(block, (name) => against(name) ?? asShown(name)[0]);
    return compareBlock(block, this.design, found, operands ?? {});
  }

  private verdictOfTrials(block: CalculatedBlock, area: Area): FormulaVerdict {
    const failures = this.trials
      .map((trial) => ({ trial, comparison: this.tried(block, area, trial) }))
      .filter(({ comparison }) => comparison.wrong.length > 0);
    if (failures.length === 0) return { kind: "right" };
    // A given that has lost its name can't take trial numbers, so a right formula that reads its cells would fail too.
    const lost = this.blocks.find((other) => isGiven(other) && !this.areas.get(other));
    if (lost) return { kind: "unknown", reason: `cannot be tried while ${lost.name} is missing or out of shape` };

    const cell = cellIn(area, ...failures[0].comparison.wrong[0]);
    const formula = formulaBehind({ sheet: this.sheet, area }, cell);
    const rateBlock = this.blocks.find(({ kind }) => kind.role === "rate");
    const rate = rateBlock && this.shownIn(rateBlock).values[0][0];
    const suspects = failures.map(({ trial, comparison }) => ({
      ...suspectOf(comparison, trial, formula),
      rateOnSheet: typeof rate === "number" ? rate : undefined,
    }));
    const mistake = nameMistake(suspects) ?? (this.hasTypedGiven(block, area) ? GIVEN_TYPED.name : undefined);
    const afterSlip = this.afterSlip(block, area);
    this.slips.set(block, area);
    return { kind: "wrong", cell, mistake, afterSlip };
  }

  /** Whether the formula is right so long as the single given numbers, such as the decay, stay as they are. */
  private hasTypedGiven(block: CalculatedBlock, area: Area): boolean {
    const singles = this.blocks.filter(
      (other) =>
        isGiven(other) && !isCarried(other) && blockCellCount(other) === 1 && operandsOf(block).includes(other.name),
    );
    const held = new Map(singles.map((other) => [other.name, numbersOf(this.shownIn(other).values)]));
    const isRight = (trial: ValuesOf): boolean =>
      this.tried(block, area, (name) => held.get(name) ?? trial(name)).wrong.length === 0;
    return held.size > 0 && this.trials.every(isRight);
  }

  /** A trial with the wrong formulas found so far left in. */
  private withSlips(trial: ValuesOf): ValuesOf {
    const valuesOf: ValuesOf = workedOut(this.design, this.blocks, (block) => {
      if (!isCalculated(block)) return trial(block.name);
      const area = this.slips.get(block);
      return area && allNumbers(this.calculated(block, area, valuesOf));
    });
    return valuesOf;
  }

  private afterSlip(block: CalculatedBlock, area: Area): WrongFormula["afterSlip"] {
    if (this.slips.size === 0) return undefined;
    const slipped = this.trials.map((trial) => this.withSlips(trial));
    if (slipped.every((own, index) => this.tried(block, area, own, this.trials[index]).wrong.length === 0))
      return "cancels";
    const comparisons = slipped.map((own) => this.tried(block, area, own));
    // The expected values must vary between trials: after a slip that gives only zeros, even =0 would seem to follow.
    const work = new Set(comparisons.map(({ expected, operands }) => String(contributionOf(expected, operands))));
    return work.size > 1 && comparisons.every(({ wrong }) => wrong.length === 0) ? "follows" : undefined;
  }
}
