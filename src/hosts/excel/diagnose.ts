// Tells whether a call failed because another workbook or a chart sheet is active. Office.js has no call for that, and
// its error codes for it are ambiguous.
import { chartSheetInFront, codeOf, explain, otherWorkbookInFront } from "./errors";

const AMBIGUOUS_CODES = ["GeneralException", "InvalidSelection", "ItemNotFound"];

/** The code that a read fails with, if it fails. */
function failureOf(queue: (worksheets: Excel.WorksheetCollection) => unknown): Promise<string | undefined> {
  return Excel.run(async (context) => {
    queue(context.workbook.worksheets);
    await context.sync();
  }).then(() => undefined, codeOf);
}

/** Like `explain`, but for an ambiguous code it makes test reads to find the cause. */
export async function diagnose(error: unknown, { needsActiveSheet = false } = {}): Promise<unknown> {
  if (!AMBIGUOUS_CODES.includes(codeOf(error) ?? "")) return explain(error);
  // While another workbook is active, even loading a sheet's names fails with InvalidSelection.
  const namesFailure = await failureOf((worksheets) => worksheets.getFirst().names.load("items/name"));
  if (namesFailure === "InvalidSelection") return otherWorkbookInFront(error);
  if (needsActiveSheet && !namesFailure) {
    const activeFailure = await failureOf((worksheets) => worksheets.getActiveWorksheet().load("id"));
    if (activeFailure && AMBIGUOUS_CODES.includes(activeFailure)) return chartSheetInFront(error);
  }
  return explain(error);
}
