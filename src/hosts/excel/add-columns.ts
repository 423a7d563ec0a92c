// Adds columns of formulas to the user's table: to an Excel table as calculated columns, and otherwise beside the cells.
import { type Area, contains, lastCell, singleCell } from "../../core/cells";
import { UserError } from "../../core/errors";
import {
  areaAfter,
  callFormula,
  callInRow,
  cellsOf,
  movedSince,
  type NewColumns,
  noRoom,
  ownRows,
} from "../new-columns";
import { sameName } from "../rules";
import { Batch, COMMAND_BYTES, entryFor } from "./batch";
import { sheetProtected, withFailedRollback } from "./errors";
import { fillDown } from "./fill-sheet";
import { AREA_PROPERTIES, areaIfAny, areaOfRange, CELLS_PER_SYNC, rangeOf } from "./ranges";

/** Where the columns go. */
export interface Placement {
  firstColumn: number;
  tableId?: string;
}

/** Office.js gives a lone value to every cell of a range, though its types ask for a grid. */
const toEveryCell = (value: string): string[][] => value as unknown as string[][];

const inThisRow = (header: string): string => `[@[${header.replace(/['[\]#@]/g, "'$&")}]]`;

async function fillTable(table: Excel.Table, cells: string[], { columns }: NewColumns): Promise<void> {
  for (const column of columns) {
    const body = table.columns.add(undefined, undefined, column.header).getDataBodyRange();
    // A new column takes its neighbour's format, and under Text a formula would stay as it was typed.
    body.numberFormat = toEveryCell(column.numberFormat ?? "General");
    body.formulas = toEveryCell(callFormula(column, cells));
  }
  await table.context.sync();
}

async function fillBeside(sheet: Excel.Worksheet, first: number, request: NewColumns): Promise<void> {
  const { headerRow, dataRows, inputs, columns } = request;
  const batch = new Batch(sheet.context);
  const areas: Area[] = [];
  for (const [i, column] of columns.entries()) {
    if (headerRow !== undefined)
      rangeOf(sheet, singleCell({ row: headerRow, column: first + i })).formulas = [[entryFor(column.header)]];
    for (const span of dataRows) {
      const formula = callInRow(column, inputs, span.first);
      await batch.makeRoom(2 * COMMAND_BYTES + formula.length);
      areas.push(cellsOf(span, first + i));
      rangeOf(sheet, cellsOf(span, first + i)).numberFormat = toEveryCell(column.numberFormat ?? "General");
      rangeOf(sheet, singleCell(cellsOf(span, first + i))).formulas = [[formula]];
    }
  }
  await fillDown(batch, sheet, areas);
  await batch.send();
}

/** The Excel table that holds the inputs, if one does, with its cells. */
async function tableOf(
  sheet: Excel.Worksheet,
  { dataRows, inputs }: NewColumns,
): Promise<{ table: Excel.Table; area: Area } | undefined> {
  const tables = sheet.tables.load("items/id");
  sheet.load("name").protection.load("protected");
  await sheet.context.sync();
  if (sheet.protection.protected) throw sheetProtected(sheet.name);
  if (tables.items.length === 0) return undefined;
  const ranges = tables.items.map((table) => table.getRange().load(AREA_PROPERTIES));
  await sheet.context.sync();
  const lastRow = lastCell(cellsOf(dataRows[dataRows.length - 1], 0)).row;
  const holdsInputs = (area: Area): boolean =>
    inputs.every((column) => [dataRows[0].first, lastRow].every((row) => contains(area, { row, column })));
  return tables.items
    .map((table, i) => ({ table, area: areaOfRange(ranges[i]) }))
    .find(({ area }) => holdsInputs(area));
}

export async function addColumns(context: Excel.RequestContext, request: NewColumns): Promise<Placement> {
  const sheet = context.workbook.worksheets.getItem(request.sheetId);
  const { table, area = request.beside } = (await tableOf(sheet, request)) ?? {};
  const wanted = areaAfter(area, request);
  const inUse = rangeOf(sheet, wanted).getUsedRangeOrNullObject(true);
  const filter = (table ?? sheet).autoFilter.load("isDataFiltered");
  table?.columns.load("items/name");
  await context.sync();
  if (!inUse.isNullObject) throw noRoom(wanted);
  // A rollback goes by these names.
  const taken = table?.columns.items.find(({ name }) => request.columns.some(({ header }) => sameName(name, header)));
  if (taken)
    throw new UserError("not-allowed", `The table already has a column "${taken.name}". Rename it, then try again.`);
  // Excel passes over hidden rows, or misplaces what is written across them.
  if (filter.isDataFiltered)
    throw new UserError("not-allowed", "The table is filtered. Choose Data > Clear to show every row, then try again.");

  const placement = { firstColumn: wanted.column, tableId: table?.id };
  try {
    if (table) {
      const cells = request.inputs.map((input) => inThisRow(table.columns.items[input - area.column].name));
      await fillTable(table, cells, request);
    } else await fillBeside(sheet, wanted.column, request);
    sheet.calculate(false);
    await context.sync();
    return placement;
  } catch (error) {
    await removeColumns(context, request, placement, { mustBeThere: false }).catch(() => {
      throw withFailedRollback(error, `The column "${request.columns[0].header}" may be half made. If so, delete it.`);
    });
    throw error;
  }
}

async function formulasDown(sheet: Excel.Worksheet, column: number, rows: number): Promise<unknown[]> {
  let entries: unknown[] = [];
  for (let first = 0; first < rows; first += CELLS_PER_SYNC / 10) {
    const count = Math.min(CELLS_PER_SYNC / 10, rows - first);
    const range = rangeOf(sheet, cellsOf({ first, count }, column)).load("formulas");
    await sheet.context.sync();
    entries = entries.concat(range.formulas.flat());
  }
  return entries;
}

export async function removeColumns(
  context: Excel.RequestContext,
  request: NewColumns,
  { firstColumn, tableId }: Placement,
  { mustBeThere = true } = {},
): Promise<void> {
  const { sheetId, columns } = request;
  const sheet = context.workbook.worksheets.getItem(sheetId);
  const batch = new Batch(context);
  if (tableId !== undefined) {
    const ofTable = context.workbook.tables.getItem(tableId).columns;
    const found = columns.map(({ header }) => ofTable.getItemOrNullObject(header).load("name"));
    await context.sync();
    const lost = found.findIndex(({ isNullObject }) => isNullObject);
    if (lost >= 0 && mustBeThere) throw movedSince(columns[lost]);
    for (const column of found.toReversed()) if (!column.isNullObject) column.delete();
    return batch.send();
  }
  const used = sheet.getUsedRangeOrNullObject(true).load(AREA_PROPERTIES);
  await context.sync();
  const { row = 0, rows = 0 } = areaIfAny(used) ?? {};
  const areas: Area[] = [];
  for (const [i, column] of columns.entries()) {
    const spans = ownRows(await formulasDown(sheet, firstColumn + i, row + rows), column, request);
    if (spans.length === 0 && mustBeThere) throw movedSince(column);
    areas.push(...spans.map((span) => cellsOf(span, firstColumn + i)));
  }
  for (const area of areas) {
    await batch.makeRoom(2 * COMMAND_BYTES);
    rangeOf(sheet, area).clear("Contents");
    rangeOf(sheet, area).numberFormat = toEveryCell("General");
  }
  await batch.send();
}
