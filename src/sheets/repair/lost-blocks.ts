// Finds a place for a block whose name was deleted, alone or with its cells, and puts the labels around a block right.
import { type Area, type Cell, contains } from "../../core/cells";
import { cellIn, cellsIn, findCell, requireArea } from "../../core/sheet/reading";
import { SETTINGS_NAMES } from "../../core/sheet/settings";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { type Block, blockShape, isCalculated } from "../../lesson/blocks/block";
import { captionOf } from "../../lesson/blocks/captions";
import { labelOf } from "../../lesson/blocks/labels";
import {
  ACROSS,
  DIRECTIONS,
  EXTENT,
  hasEntry,
  isLabel,
  type PlacedBlock,
  placedBlocks,
  properLabels,
} from "../../lesson/check/reshaped";
import { VOCABULARY } from "../../lesson/text/vocabulary";
import { styleOn } from "./contents";
import type { RepairDraft } from "./draft";

/** Where a block's corner label, such as "3 × 5", can be from its title. */
const BELOW_TITLE = { row: 0, column: -1, rows: 10, columns: 8 };
/** A title, an equation and column labels. */
const HEAD_ROWS = 3;
const CORNER = /^\d+ × \d+$/;

function cornerText(block: Block): string {
  return `${block.rows.size} × ${block.columns.size}`;
}

function isUnclaimed({ sheet, design }: RepairDraft, area: Area, block: Block): boolean {
  const others = placedBlocks(sheet, design).filter((other) => other.block.name !== block.name);
  const claimed = [...others.map((other) => other.area), requireArea(sheet, SETTINGS_NAMES.iteration)];
  return !findCell(area, (cell) => claimed.some((other) => contains(other, cell)));
}

/** Whether the block could take these cells without covering anything but itself. */
export function isVacant(draft: RepairDraft, area: Area, own: PlacedBlock): boolean {
  const isOccupied = (cell: Cell): boolean => !contains(own.area, cell) && hasEntry(draft.sheet, cell);
  return isUnclaimed(draft, area, own.block) && !findCell(area, isOccupied);
}

/** Gives the block a title below all else, and returns the cells under it. */
export function placeAtFoot(draft: RepairDraft, block: Block): Area {
  const row = draft.foot + 1;
  const heading = { row, column: 1, rows: 1, columns: 1 };
  draft.apply({ kind: "write", area: heading, style: "blockName", content: { values: [[block.name]] } });
  draft.notes.add(`${block.name} is now at the foot of the sheet.`);
  return { row: row + 1, column: 1, ...blockShape(block) };
}

/** The first row of numbers or formulas under a title. A page's copy of a long block has its title too, but is no block. */
function startUnder(sheet: SheetSnapshot, block: Block, title: Cell): Cell | undefined {
  // A formula that reads the vocabulary is a label.
  const isFilled = (cell: Cell): boolean =>
    typeof sheet.value(cell) === "number" || sheet.formula(cell)?.includes(VOCABULARY) === false;
  for (let row = title.row + 1; row <= title.row + HEAD_ROWS; row++) {
    const start = { row, column: title.column };
    if (sheet.formula(start) === `=INDEX(${block.name},1,1)`) return undefined;
    if (findCell({ ...start, rows: 1, columns: block.columns.size }, isFilled)) return start;
  }
  return undefined;
}

/** The cell at which the block's title, and in older formats its corner label, say that it starts. */
function labelledStart(sheet: SheetSnapshot, block: Block, title: string, isOlderFormat: boolean): Cell | undefined {
  let start: Cell | undefined;
  const isItsTitle = (cell: Cell): boolean => {
    // A headline's label may be broken into lines.
    const text = sheet.value(cell);
    if (typeof text !== "string" || text.replaceAll("\n", " ") !== title) return false;
    const near = { ...BELOW_TITLE, ...cellIn({ ...BELOW_TITLE, ...cell }, BELOW_TITLE.row, BELOW_TITLE.column) };
    const corner = findCell(near, (other) => other.column >= 0 && sheet.value(other) === cornerText(block));
    if (block.section === "headline") start = { ...cell, row: cell.row + 1 };
    else if (isOlderFormat) start = corner && { row: corner.row + 1, column: corner.column + 1 };
    else start = startUnder(sheet, block, cell);
    return start !== undefined;
  };
  if (sheet.used) findCell(sheet.used, isItsTitle);
  return start;
}

/** `labelled` is the block as its labels describe it, from before any change to the number of rows. */
export function restoreName(draft: RepairDraft, block: Block, labelled: Block): void {
  const { sheet, design } = draft;
  const start = labelledStart(
    sheet,
    labelled,
    block.section === "headline" ? captionOf(block, design) : labelOf(block.name, design),
    !!design.olderFormat,
  );
  const area = start && { ...start, ...blockShape(block) };
  // Text there is another block's title or label, which has moved up into the deleted cells' place.
  const isText = (cell: Cell): boolean => typeof sheet.value(cell) === "string" && sheet.formula(cell) === undefined;
  const isStillThere = area && isUnclaimed(draft, area, block) && !findCell(area, isText);
  const place = isStillThere ? area : placeAtFoot(draft, block);
  const isEmpty = !findCell(place, (cell) => hasEntry(sheet, cell));
  if (isEmpty) draft.apply({ kind: "write", area: place, style: styleOn(draft, block) });
  draft.apply({ kind: "name", name: block.name, area: place });
  if (!isEmpty || isCalculated(block)) draft.notes.add(`The name ${block.name} is defined again.`);
}

/** Brings the corner label, and any row and column labels, into line with the block's shape. */
export function relabel(draft: RepairDraft, block: Block): void {
  const { sheet, design } = draft;
  const area = requireArea(sheet, block.name);
  if (block.section === "headline") return;
  const corner = cellIn(area, -1, -1);
  const shown = corner.column >= 0 ? String(sheet.value(corner)) : "";
  if (CORNER.test(shown) && shown !== cornerText(block)) draft.writeCell(corner, cornerText(block));
  for (const direction of DIRECTIONS) {
    const across = ACROSS[direction];
    const strip = { ...area, [across]: area[across] - 1, [EXTENT[across]]: 1 };
    const proper = properLabels(sheet, design, block, direction);
    const beside = strip[across] < 0 ? [] : [...cellsIn(strip)].map((cell) => sheet.value(cell)).filter(isLabel);
    // Where a block has no column labels, the one text over it is its title or its equation.
    const isHead = direction === "column" && beside.length === 1 && !proper.includes(beside[0]);
    if (beside.length === 0 || isHead) continue;
    const axis = block[EXTENT[direction]].of;
    // Examples are numbered afresh. Other labels may be the table's own, so only the gaps among them are filled.
    const isNumbered = (text: unknown): boolean => /^(row |held out |hidden |h)[\d.]+$/.test(String(text));
    const present = proper.map((_, line) =>
      sheet.value(direction === "row" ? cellIn(strip, line, 0) : cellIn(strip, 0, line)),
    );
    const isShifted = axis === "units" && present.includes(null);
    const labels = present.map((label, line) =>
      label === null || isNumbered(label) || (isShifted && proper.includes(String(label))) ? proper[line] : label,
    );
    const holdsMore = findCell(
      strip,
      (cell) => hasEntry(sheet, cell) && (sheet.formula(cell) !== undefined || typeof sheet.value(cell) !== "string"),
    );
    if (holdsMore || labels.every((label, line) => label === (present[line] ?? ""))) continue;
    const texts = labels.map(String);
    const values = direction === "row" ? texts.map((text) => [text]) : [texts];
    draft.apply({ kind: "write", area: strip, style: `${direction}Heading`, content: { values } });
  }
}
