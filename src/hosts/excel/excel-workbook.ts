import type { Selection, Workbook } from "../workbook";
import { addSheets, type Attempt } from "./add-sheets";
import { explain } from "./errors";
import { AREA_PROPERTIES, areaOf, rangeOf } from "./ranges";
import { listSheets, readSheet, readTable } from "./read";
import { writeBlocks } from "./write-blocks";

async function select(context: Excel.RequestContext, { sheetId, area }: Selection): Promise<void> {
  const sheet = context.workbook.worksheets.getItem(sheetId);
  sheet.activate();
  rangeOf(sheet, area).select();
  await context.sync();
}

async function selection(context: Excel.RequestContext): Promise<Selection> {
  const sheet = context.workbook.worksheets.getActiveWorksheet().load("id");
  const range = context.workbook.getSelectedRange().load(AREA_PROPERTIES);
  await context.sync();
  return { sheetId: sheet.id, area: areaOf(range) };
}

/** The open workbook, through Office.js at ExcelApi 1.12. */
export function createExcelWorkbook(): Workbook {
  const listeners = new Set<() => void>();
  const unfinished = new Set<Attempt>();
  let listening = false;
  let queue: Promise<unknown> = Promise.resolve();

  async function notify(): Promise<void> {
    for (const listener of [...listeners]) listener();
  }

  /** Excel refuses this while a cell is being edited, so it is tried again after each later call until it works. */
  async function listen(): Promise<void> {
    if (listening || listeners.size === 0) return;
    listening = await Excel.run(async (context) => {
      context.workbook.worksheets.onSelectionChanged.add(notify);
      context.workbook.worksheets.onActivated.add(notify);
      await context.sync();
      return true;
    }).catch(() => false);
  }

  /** One call at a time, so that none sees another's work half done. */
  function run<Result>(work: (context: Excel.RequestContext) => Promise<Result>): Promise<Result> {
    const result = queue
      .then(() => Excel.run(work))
      .catch((error: unknown) => {
        throw explain(error);
      });
    queue = result.then(listen, () => undefined);
    return result;
  }

  return {
    listSheets: () => run(listSheets),
    readSheet: (sheetId, options) => run((context) => readSheet(context, sheetId, options)),
    readTable: (source) => run((context) => readTable(context, source)),
    addSheets: (plan) => run((context) => addSheets(context, plan, unfinished)),
    writeBlocks: (sheetId, writes) => run((context) => writeBlocks(context, sheetId, writes)),
    select: (target) => run((context) => select(context, target)),
    selection: () => run(selection),
    onSelectionChange(listener) {
      listeners.add(listener);
      queue = queue.then(listen);
      return () => listeners.delete(listener);
    },
  };
}
