// A repair as it is being planned: the edits so far, and the sheet as they would leave it. Planning on a copy lets the
// whole repair reach the workbook in one call, as one step for Undo.
import { type Area, type Cell, cellAddress, type CellValue, contains, singleCell } from "../../core/cells";
import type { Constant, Content, SheetEdit } from "../../core/sheet/plan";
import { cellIn } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { labelOf } from "../../data/parse/labels";
import { previousSheet } from "../../lesson/chain";
import { EXTENT, hasEntry } from "../../lesson/check/reshaped";
import { type Design, type LessonSheet, readDesign } from "../../lesson/design";

/** The defined name of the latest list of what a repair replaced. */
export const REPLACED_NAME = "replaced_by_repair";

type LineEdit = Extract<SheetEdit, { span: unknown }>;

function afterLineEdit(sheet: SheetSnapshot, { kind, axis, span: { first, count } }: LineEdit): SheetSnapshot {
  const shift = kind === "insert" ? count : -count;
  const moved = (area: Area): Area => {
    const [start, end] = [area[axis], area[axis] + area[EXTENT[axis]]];
    const newStart = start < first ? start : Math.max(first, start + shift);
    const newEnd = end <= first ? end : Math.max(first, end + shift);
    return { ...area, [axis]: newStart, [EXTENT[axis]]: newEnd - newStart };
  };
  const isNew = (cell: Cell): boolean => cell[axis] >= first && cell[axis] < first + shift;
  const before = (cell: Cell): Cell => (cell[axis] < first ? cell : { ...cell, [axis]: cell[axis] - shift });
  const names = [...sheet.names].map(([name, area]) => [name, moved(area)] as const);
  return {
    ...sheet,
    names: new Map(names.filter(([, { rows, columns }]) => rows * columns > 0)),
    used: sheet.used && moved(sheet.used),
    value: (cell) => (isNew(cell) ? null : sheet.value(before(cell))),
    formula: (cell) => (isNew(cell) ? undefined : sheet.formula(before(cell))),
    isSpilled: (cell) => !isNew(cell) && sheet.isSpilled(before(cell)),
  };
}

function afterWrite(sheet: SheetSnapshot, area: Area, content: Content = { values: [] }): SheetSnapshot {
  const at = <Entry>(entries: Entry[][], cell: Cell): Entry | undefined =>
    entries[cell.row - area.row]?.[cell.column - area.column];
  const values = "values" in content ? content.values : [];
  const formulas = "formulas" in content ? content.formulas : "arrayFormula" in content ? [[content.arrayFormula]] : [];
  return {
    ...sheet,
    value: (cell): CellValue => (contains(area, cell) ? (at(values, cell) ?? null) : sheet.value(cell)),
    formula: (cell) => (contains(area, cell) ? at(formulas, cell) : sheet.formula(cell)),
    isSpilled: (cell) => !contains(area, cell) && sheet.isSpilled(cell),
  };
}

/** The edits that give `area` the entries of other cells of the sheet, or its own again. */
export function copyingEdits(
  sheet: SheetSnapshot,
  area: Area,
  sourceOf: (cell: Cell) => Cell | undefined,
): SheetEdit[] {
  const formulas: SheetEdit[] = [];
  const values = Array.from({ length: area.rows }, (_, row) =>
    Array.from({ length: area.columns }, (_, column): Constant => {
      const cell = cellIn(area, row, column);
      const source = sourceOf(cell);
      if (!source || !hasEntry(sheet, source)) return null;
      const [formula, value] = [sheet.formula(source), sheet.value(source)];
      if (formula) formulas.push({ kind: "write", area: singleCell(cell), content: { formulas: [[formula]] } });
      return formula || typeof value === "object" ? null : value;
    }),
  );
  return [{ kind: "write", area, content: { values } }, ...formulas];
}

/** The row below everything on the sheet, blank blocks included. */
function footOf({ used, names }: SheetSnapshot): number {
  const blocks = [...names].flatMap(([name, area]) => (name === REPLACED_NAME ? [] : [area]));
  return Math.max(...[...blocks, ...(used ? [used] : [])].map(({ row, rows }) => row + rows));
}

export class RepairDraft {
  /** What was done, for the user, a sentence each. */
  readonly notes = new Set<string>();
  private readonly edits: SheetEdit[] = [];
  private readonly replaced: string[] = [];
  sheet: LessonSheet;
  design: Design;
  /** In a chain, the sheet before this one. */
  readonly previous: string | undefined;

  constructor(private readonly original: SheetSnapshot) {
    this.sheet = original;
    this.design = readDesign(original);
    this.previous = previousSheet(original, this.design);
  }

  get hasReplaced(): boolean {
    return this.replaced.length > 0;
  }

  /** The first free row at the foot of the sheet. */
  get foot(): number {
    return footOf(this.sheet);
  }

  apply(edit: SheetEdit): void {
    const { sheet } = this;
    this.edits.push(edit);
    if ("span" in edit) this.sheet = afterLineEdit(sheet, edit);
    else if (edit.kind === "write") this.sheet = afterWrite(sheet, edit.area, edit.content);
    else this.sheet = { ...sheet, names: new Map(sheet.names).set(edit.name.toLowerCase(), edit.area) };
  }

  writeCell(cell: Cell, value: number | string): void {
    this.apply({ kind: "write", area: singleCell(cell), content: { values: [[value]] } });
  }

  /** Lists what the cell holds, if anything, before it is overwritten or removed. */
  keepCopy(cell: Cell, blockName?: string): void {
    if (!hasEntry(this.sheet, cell)) return;
    const value = this.sheet.value(cell);
    const entry = this.sheet.formula(cell) ?? (typeof value === "object" ? labelOf(value) : String(value));
    this.replaced.push(`${cellAddress(cell)}${blockName ? ` in ${blockName}` : ""}: ${entry}`);
  }

  /** The list of what is replaced is written first, so that a failure part of the way through loses nothing. */
  finish(): SheetEdit[] {
    if (!this.hasReplaced) return this.edits;
    const values = [["Replaced by Repair"], ...this.replaced.map((line) => [line])];
    const area = { row: footOf(this.original) + 1, column: 0, rows: values.length, columns: 1 };
    // It also stays below any block that the repair puts at the foot.
    const rowsRemoved = this.edits.filter((edit) => edit.kind === "delete" && edit.axis === "row").length;
    area.row = Math.max(area.row, this.foot + rowsRemoved + 1);
    return [
      { kind: "write", area, style: "setting", content: { values } },
      { kind: "name", name: REPLACED_NAME, area },
      ...this.edits,
    ];
  }
}
