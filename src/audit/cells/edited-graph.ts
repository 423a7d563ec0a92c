// A workbook as it would be with some cells changed. Corrections are tried on it, never on the user's own.
import { type CellValue } from "../../core/cells";
import { CellMap } from "../../formulas/cell-map";
import { type FilledFormula, formulaOf } from "../../formulas/formula";
import { FormulaGraph } from "../../formulas/graph";
import { type SheetArea, type SheetCell, type WholeSheet } from "../../formulas/workbook-snapshot";

export type Entry = FilledFormula | number;

export class EditedGraph extends FormulaGraph {
  private readonly entries = new CellMap<Entry>();

  constructor(
    private readonly original: FormulaGraph,
    entries: Iterable<[SheetCell, Entry]>,
  ) {
    super(original.workbook);
    for (const [cell, entry] of entries) this.entries.set(cell, entry);
  }

  override shown(cell: SheetCell): CellValue {
    const entry = this.entries.get(cell);
    return typeof entry === "number" ? entry : this.original.shown(cell);
  }

  override formulaAt(cell: SheetCell): FilledFormula | undefined {
    const entry = this.entries.get(cell);
    return typeof entry === "number" ? undefined : (entry ?? this.original.formulaAt(cell));
  }

  override arrayAt(cell: SheetCell): SheetArea | undefined {
    return this.original.arrayAt(cell);
  }
}

export function formulaIn(text: string, { row, column }: SheetCell): FilledFormula {
  return formulaOf(text, { row, column });
}

const RELATIVE_SHEET = /('(?:[^']|'')+'|[\w.]+)!(?!\$[A-Z]+\$)/g;

/** Whether two sheets could be iterations of one network: they are named alike, or are of one size. */
export function areAlike({ workbook: { sheets } }: FormulaGraph, a: number, b: number): boolean {
  const [first, second] = [a, b].map((sheet) => sheets[sheet] as WholeSheet | undefined);
  if (!first?.used || !second?.used) return false;
  const stem = ({ name }: WholeSheet): string => name.replace(/[\d\s()]/g, "");
  const isNumbered =
    stem(first) === stem(second) &&
    first.used.columns < 2 * second.used.columns &&
    second.used.columns < 2 * first.used.columns;
  return isNumbered || (first.used.rows === second.used.rows && first.used.columns === second.used.columns);
}

/** The formula of `from`, filled into `to`. Between sheets, its references to like sheets move too, unless fixed. */
export function filledInto(graph: FormulaGraph, formula: FilledFormula, from: SheetCell, to: SheetCell): FilledFormula {
  if (from.sheet === to.sheet) return formula;
  const text = formula.textAt(to).replace(RELATIVE_SHEET, (whole, name: string) => {
    const named = graph.sheetNumber(name.replace(/^'|'$/g, "").replaceAll("''", "'")) ?? NaN;
    const sheet = named + to.sheet - from.sheet;
    if (!(sheet in graph.workbook.sheets) || !areAlike(graph, named, from.sheet)) return whole;
    return graph.address({ sheet, row: 0, column: 0 }, to.sheet).replace(/A1$/, "");
  });
  return formulaIn(text, to);
}

/** Whether two formulas are one in R1C1 form. Hosts differ in where they quote a sheet's name. */
export function isSameFormula(a: FilledFormula | undefined, b: FilledFormula | undefined): boolean {
  if (!a || !b) return false;
  return a === b || a.key === b.key || (a.key.includes("!") && a.key.replaceAll("'", "") === b.key.replaceAll("'", ""));
}

/** Whether two formulas are the same in this cell but for their $ signs. */
export function readSameCells(a: FilledFormula | undefined, b: FilledFormula | undefined, cell: SheetCell): boolean {
  return a?.textAt(cell).replaceAll("$", "") === b?.textAt(cell).replaceAll("$", "");
}
