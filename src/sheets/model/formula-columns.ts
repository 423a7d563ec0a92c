// The columns of a prediction sheet, each one formula filled down.
import { absoluteAddress, type Area, columnLetters, quotedSheet } from "../../core/cells";
import type { SheetPlan, Span } from "../../core/sheet/plan";
import { requireArea, type SheetOutline } from "../../core/sheet/reading";
import type { Stored } from "../../model/graph/nodes";

/** A cell, range or expression, for a row as the sheet numbers it. */
export type RowReference = (row: number) => string;

export interface FormulaColumn {
  header: string;
  /** Without its "=". */
  formula: RowReference;
  /** Filling the first row down would not give the others. */
  differsByRow?: boolean;
}

/** The address of a block of the model sheet, or of a part that counts from its first cell. */
export type Saved = (name: string, part?: Area) => string;

export function savedOn(modelSheet: SheetOutline): Saved {
  return (name, part) => {
    const block = requireArea(modelSheet, name);
    const area = part ? { ...part, row: block.row + part.row, column: block.column + part.column } : block;
    return `${quotedSheet(modelSheet.name)}!${absoluteAddress(area)}`;
  };
}

export function storedAddress(saved: Saved, { block, at = { row: 0, column: 0 } }: Stored, part: Area): string {
  return saved(block, { ...part, row: at.row + part.row, column: at.column + part.column });
}

/** A sheet that is yet to be added, for other sheets' formulas to refer to. */
export function outlineOf({ name, names }: SheetPlan): SheetOutline {
  return { name, names: new Map(names.map((defined) => [defined.name.toLowerCase(), defined.area])) };
}

export function along({ first, count }: Span): RowReference {
  const [left, right] = [first, first + count - 1].map(columnLetters);
  return count === 1 ? (row) => `${left}${row}` : (row) => `${left}${row}:${right}${row}`;
}

export function cellInColumn(column: number): RowReference {
  return along({ first: column, count: 1 });
}
