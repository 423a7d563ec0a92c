// Which rows or columns were inserted into a block, or deleted from it. Either is called a line here.
import type { Area, Cell, CellValue } from "../../core/cells";
import { findArea } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { axisLabel } from "../blocks/axis-labels";
import type { Block } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import type { Design } from "../design";
import { shortAxisLabel } from "../headings";

export const DIRECTIONS = ["row", "column"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export const EXTENT = { row: "rows", column: "columns" } as const;
export const ACROSS = { row: "column", column: "row" } as const;

export interface PlacedBlock {
  block: Block;
  area: Area;
}

/** The blocks whose names still refer to cells. */
export function placedBlocks(sheet: SheetSnapshot, design: Design): PlacedBlock[] {
  return blocksOf(design).flatMap((block) => {
    const area = findArea(sheet, block.name);
    return area ? [{ block, area }] : [];
  });
}

/** How many more lines the block has than it should. */
export function surplus({ block, area }: PlacedBlock, direction: Direction): number {
  return area[EXTENT[direction]] - block[EXTENT[direction]].size;
}

export function isReshaped(placed: PlacedBlock): boolean {
  return DIRECTIONS.some((direction) => surplus(placed, direction) !== 0);
}

export function cellOn(direction: Direction, line: number, across: number): Cell {
  return direction === "row" ? { row: line, column: across } : { row: across, column: line };
}

/** Whether the cell holds something of its own, which a cell that is only spilled into does not. */
export function hasEntry(sheet: SheetSnapshot, cell: Cell): boolean {
  return sheet.formula(cell) !== undefined || (sheet.value(cell) !== null && !sheet.isSpilled(cell));
}

/** The signs that stand between blocks are not labels. */
export function isLabel(value: CellValue): value is string {
  return typeof value === "string" && !/^[→←=×]$/.test(value);
}

/** The text beside each of the block's lines: "" where there is none, or the labels were not read. */
export function labelsBeside(sheet: SheetSnapshot, area: Area, direction: Direction): string[] {
  const beside = area[ACROSS[direction]] - 1;
  // A long column label may be merged over several rows, and is then in the first of them.
  const reach = direction === "column" ? 6 : 1;
  const labels = Array.from({ length: area[EXTENT[direction]] }, (_, line) => {
    let label: CellValue = null;
    for (let at = beside; sheet.used && label === null && at >= 0 && at > beside - reach; at--)
      label = sheet.value(cellOn(direction, area[direction] + line, at));
    return isLabel(label) ? label : "";
  });
  // Over a block that has no column labels stands its equation, in its first column alone.
  return direction === "column" && !labels.slice(1).some(Boolean) && labels.length > 2 ? labels.fill("") : labels;
}

/** The labels that the block should have: those of an undamaged block that counts the same things, else the usual ones. */
export function properLabels(sheet: SheetSnapshot, design: Design, block: Block, direction: Direction): string[] {
  const axis = block[EXTENT[direction]];
  if (axis.of === "units") {
    for (const other of placedBlocks(sheet, design)) {
      const side = DIRECTIONS.find((side) => JSON.stringify(other.block[EXTENT[side]]) === JSON.stringify(axis));
      const labels = side && surplus(other, side) === 0 ? labelsBeside(sheet, other.area, side) : [""];
      if (labels.every(Boolean)) return labels;
    }
  }
  const label = (design.olderFormat ? axisLabel : shortAxisLabel)(axis, design, {});
  return Array.from({ length: axis.size }, (_, line) => label?.(line) ?? "");
}

/** The lines that were inserted, counted from the block's first: those with no label of their own, emptiest first. */
export function insertedLines(sheet: SheetSnapshot, placed: PlacedBlock, direction: Direction): number[] {
  const { area } = placed;
  const across = ACROSS[direction];
  const extent = (direction === "row" && sheet.used) || area;
  const seen = new Set([""]);
  const lines = labelsBeside(sheet, area, direction).map((label, line) => {
    const isLabelled = !seen.has(label);
    seen.add(label);
    let entries = 0;
    for (let at = extent[across]; at < extent[across] + extent[EXTENT[across]]; at++)
      if (hasEntry(sheet, cellOn(direction, area[direction] + line, at))) entries++;
    // The history has no labels, but a line that starts with a number is one of its points.
    const start = sheet.value(cellOn(direction, area[direction] + line, area[across]));
    const isPoint = placed.block.kind.role === "history" && typeof start === "number";
    // Inserting before the first line or after the last one moves a name, and does not stretch it.
    const isEnd = line === 0 || line === area[EXTENT[direction]] - 1;
    return { line, belongs: Number(isLabelled) + Number(isPoint), entries: entries + Number(isEnd) / 2 };
  });
  return lines
    .sort((a, b) => a.belongs - b.belongs || (a.belongs ? b.line - a.line : a.entries - b.entries))
    .slice(0, Math.max(0, surplus(placed, direction)))
    .map(({ line }) => line)
    .sort((a, b) => a - b);
}

/** The lines that were deleted, counted in the whole block: those whose labels are gone, else the last ones. */
export function deletedLines(
  sheet: SheetSnapshot,
  design: Design,
  placed: PlacedBlock,
  direction: Direction,
): number[] {
  const count = -surplus(placed, direction);
  if (count <= 0) return [];
  const proper = properLabels(sheet, design, placed.block, direction);
  const present = new Set(labelsBeside(sheet, placed.area, direction));
  const lost = [...proper.keys()].filter((line) => !present.has(proper[line]));
  return lost.length === count ? lost : [...proper.keys()].slice(-count);
}
