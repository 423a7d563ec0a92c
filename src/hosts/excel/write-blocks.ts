import type { Area } from "../../core/cells";
import { cellCount, forEachCell } from "../areas";
import { assertUnchanged, blockToWrite, nameMissing, sameName } from "../rules";
import { snapshotOf } from "../stored/reading";
import { namedArea, type StoredSheet } from "../stored/sheet";
import type { BlockWrite, WriteOptions } from "../workbook";
import { Batch, COMMAND_BYTES, entriesOf, type Entry } from "./batch";
import type { ErrorNames } from "./error-values";
import { codeOf, ranNothing, sheetProtected } from "./errors";
import { AREA_PROPERTIES, CELLS_PER_SYNC } from "./ranges";
import { areaOn } from "./read";
import { CellCopy } from "./read-cells";
import { entriesIn, rollBack } from "./rollback";

interface Filling {
  name: string;
  entries: Entry[][];
}

/** Excel calculates after each write. For more blocks than this, that costs more than a sync of its own to calculate in. */
const MOST_CALCULATED_SINGLY = 24;

/** Runs of blocks that one request can both read and write. Reading a cell counts double. */
function inRequests(fillings: Filling[]): Filling[][] {
  const requests: Filling[][] = [];
  let room = -1;
  for (const filling of fillings) {
    const cells = 3 * filling.entries.length * (filling.entries[0]?.length ?? 0);
    if (cells > room) {
      requests.push([]);
      room = CELLS_PER_SYNC;
    }
    requests[requests.length - 1].push(filling);
    room -= cells;
  }
  return requests;
}

/** Blocks are found by name again, so that a row inserted since they were measured misplaces nothing. */
async function fill(
  batch: Batch,
  sheet: Excel.Worksheet,
  fillings: Filling[],
  beforeClearing?: (name: string) => Promise<void>,
): Promise<void> {
  const suspends = fillings.length > MOST_CALCULATED_SINGLY;
  const requests = inRequests(fillings);
  for (const request of requests) {
    // A read after a write would wait for Excel to calculate, so the reads go first.
    for (const { name } of request) await beforeClearing?.(name);
    batch.suspendsCalculation = suspends;
    for (const { name, entries } of request) {
      await batch.makeRoom(COMMAND_BYTES * 4);
      const block = sheet.names.getItem(name).getRange();
      block.clear("Contents");
      await batch.write(
        (first, rows, columns) => block.getCell(first, 0).getAbsoluteResizedRange(rows, columns),
        entries,
      );
    }
    if (suspends || request !== requests.at(-1)) await batch.send();
    batch.suspendsCalculation = false;
  }
  sheet.calculate(false);
  await batch.send();
}

/** Leaves out a name that no longer refers to a range of the sheet. */
async function locateBlocks(sheet: Excel.Worksheet, names: string[]): Promise<StoredSheet["names"]> {
  const { context } = sheet;
  sheet.load("id,name").protection.load("protected");
  const ranges = names.map((name) =>
    sheet.names.getItem(name).getRangeOrNullObject().load(`address,${AREA_PROPERTIES}`),
  );
  try {
    await context.sync();
  } catch (error) {
    if (codeOf(error) !== "ItemNotFound") throw error;
    // Finds which name is missing. If the sheet itself was deleted, this sync throws too.
    sheet.load("name").names.load("items/name");
    await context.sync();
    const missing = names.find((wanted) => !sheet.names.items.some(({ name }) => sameName(name, wanted)));
    throw missing ? nameMissing(missing, sheet.name) : error;
  }
  if (sheet.protection.protected) throw sheetProtected(sheet.name);
  return names.flatMap((name, index) => {
    const area = areaOn(sheet, ranges[index]);
    return area ? [{ name, area }] : [];
  });
}

function holdsOnlyConstants({ results }: CellCopy["sheet"], area: Area): boolean {
  let only = true;
  forEachCell(area, (row, column) => (only &&= results.values.get(row, column) === undefined));
  return only;
}

function restore(sheet: Excel.Worksheet, originals: Filling[], error: unknown): Promise<void> {
  const names = originals.map(({ name }) => name).join(", ");
  return rollBack(
    sheet,
    error,
    `these blocks could not be put back, and may be partly written: ${names}`,
    (batch, same) => fill(batch, same, originals),
  );
}

export async function writeBlocks(
  sheet: Excel.Worksheet,
  errorNames: ErrorNames,
  writes: BlockWrite[],
  { unchanged }: WriteOptions = {},
): Promise<void> {
  const guarded = unchanged?.blocks.filter((name) => unchanged.since.names.has(name.toLowerCase())) ?? [];
  const onlyRead = guarded.filter((name) => !writes.some((write) => sameName(write.name, name)));
  const names = await locateBlocks(sheet, [...writes.map(({ name }) => name), ...onlyRead]);
  const areas = writes.map((write) => blockToWrite(write, namedArea({ names }, write.name), sheet.name));
  // Excel doesn't roll back a batch that fails partway, so the old contents are saved for `restore`.
  const before = new CellCopy(sheet, "formulas", errorNames);
  await before.read(names.map(({ area }) => area));
  await before.settleSpills(names.map(({ area }) => area));
  await before.errors.translate(sheet);
  const snapshot = snapshotOf({ ...before.sheet, names });
  assertUnchanged(snapshot, { unchanged: unchanged && { ...unchanged, blocks: guarded } });

  // A co-author's edit may still arrive before the write does, so the write itself reads what it replaces.
  const batch = new Batch(sheet.context);
  const replaced = new CellCopy(sheet, "formulas", errorNames);
  const reads: { name: string; take(): Area }[] = [];
  const readReplaced = async (name: string): Promise<void> => {
    const area = namedArea({ names }, name);
    if (!area || !guarded.some((other) => sameName(other, name))) return;
    if (cellCount(area) > CELLS_PER_SYNC / 2 || !holdsOnlyConstants(before.sheet, area)) return;
    await batch.makeRoom(COMMAND_BYTES * 2, cellCount(area) * 2);
    reads.push({ name, take: replaced.queueRead(sheet.names.getItem(name).getRange()) });
  };
  const originals = writes.map(({ name }, index) => ({ name, entries: entriesIn(before.sheet, areas[index]) }));
  const fillings = writes.map(({ name, content }) => ({ name, entries: entriesOf(content) }));
  try {
    await fill(batch, sheet, fillings, readReplaced);
  } catch (error) {
    if (batch.syncs > 0 || !ranNothing(error)) await restore(sheet, originals, error);
    throw error;
  }

  const latest = reads.map(({ name, take }) => ({ name, area: take() }));
  try {
    const blocks = latest.map(({ name }) => name);
    assertUnchanged(snapshotOf({ ...replaced.sheet, names: latest }), { unchanged: { since: snapshot, blocks } });
  } catch (error) {
    const edited = originals.map((original) => {
      const area = namedArea({ names: latest }, original.name);
      return area ? { ...original, entries: entriesIn(replaced.sheet, area) } : original;
    });
    await restore(sheet, edited, error);
    throw error;
  }
}
