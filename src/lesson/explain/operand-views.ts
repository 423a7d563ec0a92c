// The parts of a cell's operands that go into it: as links, and as small pictures with those cells lit.
import type { Area, Cell } from "../../core/cells";
import type { Matrix } from "../../core/matrix";
import type { OperandUse } from "../blocks/operand-reader";

const MOST_SHOWN = { rows: 10, columns: 36 };

export interface OperandView {
  block: string;
  /** Of the whole block. */
  size: { rows: number; columns: number };
  /** Where in the block `cells` start. A large block is shown only round the cells that are used. */
  first: Cell;
  cells: { value: number; isUsed: boolean; isWinner: boolean }[][];
}

function isIn({ row, column }: Cell, use: Partial<Cell>): boolean {
  return (use.row ?? row) === row && (use.column ?? column) === column;
}

function joined(a: Area, b: Area): Area | undefined {
  if (a.row === b.row && a.rows === b.rows && b.column === a.column + a.columns)
    return { ...a, columns: a.columns + b.columns };
  const isBelow = a.column === b.column && a.columns === b.columns && b.row === a.row + a.rows;
  return isBelow ? { ...a, rows: a.rows + b.rows } : undefined;
}

function merged(areas: readonly Area[]): Area[] {
  const runs: Area[] = [];
  for (const area of areas) {
    const longer = runs.length > 0 && joined(runs[runs.length - 1], area);
    if (longer) runs[runs.length - 1] = longer;
    else runs.push(area);
  }
  return runs.length < areas.length ? merged(runs) : runs;
}

/** The used cells of a block that lies in `area`, with neighbours joined into rectangles. */
export function usedAreas(area: Area, uses: readonly OperandUse[]): Area[] {
  const areas = uses.map(({ row, column }) => ({
    row: area.row + (row ?? 0),
    column: area.column + (column ?? 0),
    rows: row === undefined ? area.rows : 1,
    columns: column === undefined ? area.columns : 1,
  }));
  return merged(areas.sort((a, b) => a.row - b.row || a.column - b.column));
}

/** The first of the largest used cells. */
export function winnerAmong(values: Matrix, uses: readonly OperandUse[]): Cell {
  const row = uses[0].row ?? 0;
  const seen = values[row].map((value, column) => (uses.some((use) => isIn({ row, column }, use)) ? value : -Infinity));
  return { row, column: seen.indexOf(Math.max(...seen)) };
}

export function operandView(block: string, values: Matrix, uses: readonly OperandUse[], winner?: Cell): OperandView {
  const size = { rows: values.length, columns: values[0].length };
  const start = (along: keyof Cell, extent: keyof typeof size): number => {
    const firstUsed = uses.reduce((least, use) => Math.min(least, use[along] ?? 0), Infinity);
    return Math.max(0, Math.min(firstUsed - 1, size[extent] - MOST_SHOWN[extent]));
  };
  const first = { row: start("row", "rows"), column: start("column", "columns") };
  const cells = values.slice(first.row, first.row + MOST_SHOWN.rows).map((line, i) =>
    line.slice(first.column, first.column + MOST_SHOWN.columns).map((value, j) => {
      const cell = { row: first.row + i, column: first.column + j };
      return { value, isUsed: uses.some((use) => isIn(cell, use)), isWinner: !!winner && isIn(cell, winner) };
    }),
  );
  return { block, size, first, cells };
}
