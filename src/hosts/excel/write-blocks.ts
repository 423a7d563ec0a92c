import type { Area } from "../../data/cells";
import { blockToWrite, sameName } from "../rules";
import type { StoredSheet } from "../stored/sheet";
import type { BlockWrite } from "../workbook";
import { Batch, COMMAND_BYTES, entriesOf, type Entry, entryFor } from "./batch";
import { codeOf, sheetProtected, withAftermath } from "./errors";
import { AREA_PROPERTIES } from "./ranges";
import { areaOn } from "./read";
import { CellCopy } from "./read-cells";

interface Filling {
  name: string;
  entries: Entry[][];
}

/** What would put a block back as it is. Spilled cells come back by themselves. */
function entriesIn({ constants, formulas }: StoredSheet, { row, column, rows, columns }: Area): Entry[][] {
  const entryAt = (down: number, across: number): Entry =>
    formulas.get(down, across)?.text ?? entryFor(constants.get(down, across) ?? null);
  return Array.from({ length: rows }, (_row, down) =>
    Array.from({ length: columns }, (_cell, across) => entryAt(row + down, column + across)),
  );
}

/** Blocks are found by name again, so that a row inserted since they were measured misplaces nothing. */
async function fill(batch: Batch, sheet: Excel.Worksheet, fillings: Filling[]): Promise<void> {
  for (const { name, entries } of fillings) {
    await batch.makeRoom(COMMAND_BYTES * 3);
    const block = sheet.names.getItem(name).getRange();
    block.clear("Contents");
    await batch.write(
      (first, rows, columns) => block.getCell(first, 0).getAbsoluteResizedRange(rows, columns),
      entries,
    );
  }
  sheet.calculate(false);
  await batch.send();
}

async function locateBlocks(sheet: Excel.Worksheet, writes: BlockWrite[]): Promise<Area[]> {
  const { context } = sheet;
  sheet.load("id,name").protection.load("protected");
  const ranges = writes.map(({ name }) =>
    sheet.names.getItem(name).getRangeOrNullObject().load(`address,${AREA_PROPERTIES}`),
  );
  try {
    await context.sync();
  } catch (error) {
    if (codeOf(error) !== "ItemNotFound") throw error;
    // Either a name has gone, or the sheet has, and then this fails too.
    sheet.load("name").names.load("items/name");
    await context.sync();
    const missing = writes.find((write) => !sheet.names.items.some(({ name }) => sameName(name, write.name)));
    if (missing) blockToWrite(missing, undefined, sheet.name);
    throw error;
  }
  if (sheet.protection.protected) throw sheetProtected(sheet.name);
  return writes.map((write, index) => blockToWrite(write, areaOn(sheet, ranges[index]), sheet.name));
}

export async function writeBlocks(context: Excel.RequestContext, sheetId: string, writes: BlockWrite[]): Promise<void> {
  const sheet = context.workbook.worksheets.getItem(sheetId);
  const areas = await locateBlocks(sheet, writes);
  // Excel's own undo doesn't reach an add-in's writes, so the way back is ours to keep.
  const before = new CellCopy(sheet, "formulas");
  await before.read(areas);
  await before.settleSpills(areas);

  const batch = new Batch(context);
  try {
    await fill(
      batch,
      sheet,
      writes.map(({ name, content }) => ({ name, entries: entriesOf(content) })),
    );
  } catch (error) {
    const originals = writes.map(({ name }, index) => ({ name, entries: entriesIn(before.sheet, areas[index]) }));
    await Excel.run((fresh) => fill(new Batch(fresh), fresh.workbook.worksheets.getItem(sheetId), originals)).catch(
      () => {
        // While a cell is being edited, Excel refuses a batch as a whole.
        const untouched = batch.syncs === 0 && codeOf(error) === "InvalidOperationInCellEditMode";
        if (untouched || codeOf(error) === "ItemNotFound") throw error;
        throw withAftermath(
          error,
          `Until then, these blocks may be partly written: ${writes.map(({ name }) => name).join(", ")}.`,
        );
      },
    );
    throw error;
  }
}
