import type { Selection, Workbook } from "../workbook";
import { SheetAdder } from "./add-sheets";
import { diagnose } from "./diagnose";
import { englishErrorNames } from "./error-values";
import { EventListeners, WorkbookEvents } from "./events";
import { AREA_PROPERTIES, areaOfRange, rangeOf } from "./ranges";
import { listSheets, readSheet } from "./read";
import { readTableCells } from "./read-table";
import { probeSpilling } from "./spilling";
import { UndoGroup } from "./undo";
import { writeBlocks } from "./write-blocks";

type Work<Result> = (context: Excel.RequestContext) => Promise<Result>;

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
  return { sheetId: sheet.id, area: areaOfRange(range) };
}

/** The open workbook, through Office.js. It needs ExcelApi 1.12, and uses later sets where Excel has them. */
export function createExcelWorkbook(): Workbook {
  const events = new WorkbookEvents();
  const warnings = new EventListeners<string>();
  const errorNames = englishErrorNames();
  const [adding, writing, editing] = [new UndoGroup(), new UndoGroup(), new UndoGroup()];
  const adder = new SheetAdder((message) => warnings.notify(message));
  const extending = new UndoGroup();
  let queue: Promise<unknown> = Promise.resolve();

  /** One call at a time, so that none sees another's work half done. */
  function inTurn<Result>(call: () => Promise<Result>, needs?: { needsActiveSheet: boolean }): Promise<Result> {
    const result = queue.then(call).catch(async (error: unknown) => {
      throw await diagnose(error, needs);
    });
    queue = result.then(
      () => events.register(),
      () => undefined,
    );
    return result;
  }

  function run<Result>(work: Work<Result>, needs?: { needsActiveSheet: boolean }): Promise<Result> {
    return inTurn(() => Excel.run(work), needs);
  }

  function changeTable<Result>(work: Work<Result>): Promise<Result> {
    return inTurn(() => extending.run((run) => run(work)));
  }

  function subscribe<Event>(listeners: EventListeners<Event>, listener: (event: Event) => void): () => void {
    queue = queue.then(() => events.register());
    return listeners.add(listener);
  }

  return {
    listSheets: () => run(listSheets),
    readSheet: (sheetId, options) =>
      run((context) => readSheet(context, errorNames, sheetId, options), { needsActiveSheet: sheetId === undefined }),
    async readWorkbook(options) {
      const { readWorkbook } = await import("./read-workbook");
      return run((context) => readWorkbook(context, errorNames, options));
    },
    readTable: (source, signal) =>
      run((context) => readTableCells(context, errorNames, source, signal), {
        needsActiveSheet: source.kind === "selection" && !source.at,
      }),
    addSheets: (plan, options) => inTurn(() => adding.run((run) => adder.add(run, plan, options))),
    writeBlocks(sheetId, writes, options) {
      const write: Work<void> = ({ workbook }) =>
        writeBlocks(workbook.worksheets.getItem(sheetId), errorNames, writes, options);
      return inTurn(() => writing.run((run) => run(write)));
    },
    editSheet(sheetId, edits) {
      return inTurn(async () => {
        const { editSheet } = await import("./edit-sheet");
        return editing.run((run) =>
          run(({ workbook }) => editSheet(workbook.worksheets.getItem(sheetId), errorNames, edits)),
        );
      });
    },
    listNames: async () => run((await import("./functions")).listNames),
    async defineFunctions(functions) {
      const { defineFunctions } = await import("./functions");
      return changeTable((context) => defineFunctions(context, functions));
    },
    async addColumns(request) {
      const { addColumns, removeColumns } = await import("./add-columns");
      const placement = await changeTable((context) => addColumns(context, request));
      return {
        firstColumn: placement.firstColumn,
        grows: placement.tableId !== undefined,
        remove: () => changeTable((context) => removeColumns(context, request, placement)),
      };
    },
    select: (target) => run((context) => select(context, target)),
    selection: () => run(selection, { needsActiveSheet: true }),
    onSelectionChange: (listener) => subscribe(events.selection, listener),
    onChange: (listener) => subscribe(events.changes, listener),
    onWarning: (listener) => warnings.add(listener),
    probeSpilling: () => run(probeSpilling),
  };
}
