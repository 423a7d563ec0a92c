// Some formulas of a workbook, calculated again after other cells have changed.
import type { CellValue } from "../core/cells";
import { CellMap } from "./cell-map";
import type { FormulaGraph } from "./graph";
import { TracingCalculator } from "./recording";
import { type Scalar, UnsupportedError } from "./values";
import type { SheetCell } from "./workbook-snapshot";

class Recalculation extends TracingCalculator {
  readonly failed = new CellMap<true>();

  constructor(
    graph: FormulaGraph,
    private readonly stale: CellMap<true>,
    private readonly given: (cell: SheetCell) => CellValue,
  ) {
    super(graph, false);
  }

  /** Undefined if its formula, or one behind it, can't be calculated. */
  resultAt(cell: SheetCell): CellValue | undefined {
    try {
      // No input is traced, so no result is.
      return this.run(() => this.valueAt(cell)) as CellValue;
    } catch (error) {
      if (error instanceof UnsupportedError) return undefined;
      throw error;
    }
  }

  protected find(cell: SheetCell): Scalar {
    const anchor = this.graph.anchorOf(cell);
    if (!anchor || !this.stale.get(anchor)) return this.given(cell);
    const value = this.failed.get(anchor) ? null : this.calculated(cell, anchor);
    if (this.failed.get(anchor)) throw new UnsupportedError("reads a cell that can't be calculated");
    return value;
  }

  protected finished(value: NonNullable<Scalar>): NonNullable<Scalar> {
    return value;
  }

  protected recover(_: UnsupportedError, anchor: SheetCell): void {
    this.failed.set(anchor, true);
  }
}

/**
 * The values of the cells that `formulas` fill, where `valueOf` gives those of all other cells. A formula has none
 * unless the graph also gets the value that it shows now, as do all those behind it.
 */
export function recalculate(
  graph: FormulaGraph,
  formulas: readonly SheetCell[],
  valueOf: (cell: SheetCell) => CellValue,
): CellMap<CellValue> {
  const stale = new CellMap<true>();
  for (const anchor of formulas) stale.set(anchor, true);
  const before = new Recalculation(graph, stale, (cell) => graph.shown(cell));
  const after = new Recalculation(graph, stale, valueOf);
  const unverified = formulas.filter((anchor) => before.resultAt(anchor) === undefined);
  for (const cell of [...unverified, ...before.finish().mismatches])
    after.failed.set(graph.anchorOf(cell) ?? cell, true);
  const values = new CellMap<CellValue>();
  for (const anchor of formulas) for (const cell of graph.filledBy(anchor)) values.set(cell, after.resultAt(cell));
  return values;
}
