import { singleCell } from "../../../core/cells";
import type { ChartReading, Inspector } from "../../application";
import { codeOf, explain } from "../errors";
import { rangeOf } from "../ranges";

/** Well past the latest ExcelApi set. */
const SETS_TO_ASK_ABOUT = 40;

function run<Result>(work: (context: Excel.RequestContext) => Promise<Result>): Promise<Result> {
  return Excel.run(work).catch((error: unknown) => {
    throw explain(error);
  });
}

/** Excel.run sends whatever `work` leaves queued. */
function onSheet<Result>(sheetId: string, work: (sheet: Excel.Worksheet) => Result | Promise<Result>): Promise<Result> {
  return run(async (context) => work(context.workbook.worksheets.getItem(sheetId)));
}

async function describe(context: Excel.RequestContext): Promise<string> {
  const { diagnostics, requirements } = Office.context;
  const application = context.application.load("calculationMode");
  await context.sync();
  const sets = Array.from({ length: SETS_TO_ASK_ABOUT }, (_, index) => `1.${index + 1}`);
  const latest = sets.findLast((set) => requirements.isSetSupported("ExcelApi", set));
  return `Excel ${diagnostics.version} on ${diagnostics.platform}, ExcelApi ${latest}, calculation ${application.calculationMode}`;
}

async function charts(sheet: Excel.Worksheet): Promise<ChartReading[]> {
  const count = sheet.charts.getCount();
  await sheet.context.sync();
  const loaded = Array.from({ length: count.value }, (_, index) => {
    const { series, axes } = sheet.charts.getItemAt(index);
    const titles = [axes.categoryAxis, axes.valueAxis].map(({ title }) => title.load("text"));
    return { series: series.load("items/name"), titles };
  });
  await sheet.context.sync();
  return loaded.map(({ series, titles }) => ({
    series: series.items.map(({ name }) => name),
    axisTitles: titles.map(({ text }) => text ?? ""),
  }));
}

async function isLandscape(sheet: Excel.Worksheet): Promise<boolean> {
  const layout = sheet.pageLayout.load("orientation");
  await sheet.context.sync();
  return layout.orientation === "Landscape";
}

function errorCode(error: unknown): string | undefined {
  return codeOf(error) ?? (error instanceof Error && error.cause ? errorCode(error.cause) : undefined);
}

export const excelInspector: Inspector = {
  describe: () => run(describe),
  type: (sheetId, cell, entry) =>
    onSheet(sheetId, (sheet) => {
      rangeOf(sheet, singleCell(cell)).formulas = [[entry]];
      sheet.calculate(false);
    }),
  rename: (sheetId, name) => onSheet(sheetId, (sheet) => void (sheet.name = name)),
  insertRow: (sheetId, row) =>
    onSheet(
      sheetId,
      (sheet) =>
        void rangeOf(sheet, singleCell({ row, column: 0 }))
          .getEntireRow()
          .insert("Down"),
    ),
  protect: (sheetId) => onSheet(sheetId, (sheet) => sheet.protection.protect()),
  charts: (sheetId) => onSheet(sheetId, charts),
  isLandscape: (sheetId) => onSheet(sheetId, isLandscape),
  deleteSheets: (sheetIds) =>
    run(async ({ workbook }) => sheetIds.forEach((id) => workbook.worksheets.getItemOrNullObject(id).delete())),
  deleteNames: (names) =>
    run(async ({ workbook }) => names.forEach((name) => workbook.names.getItemOrNullObject(name).delete())),
  makeTable: (sheetId, area) => onSheet(sheetId, (sheet) => void sheet.tables.add(rangeOf(sheet, area), true)),
  activate: (sheetId) => onSheet(sheetId, (sheet) => sheet.activate()),
  errorCode,
};
