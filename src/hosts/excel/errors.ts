// Excel's codes are fixed and its messages are translated, so only codes are matched.
import { messageOf, UserError } from "../../core/errors";
import { sheetGone } from "../rules";

const BACK_TO_THIS_WORKBOOK = "click in the workbook that this pane belongs to";
const NEEDS = "Microsoft 365, Excel 2021 or later, or Excel on the web";

/** Messages for temporary states, in which the same call will work later. */
const BUSY: Record<string, string> = {
  InvalidOperationInCellEditMode:
    "Excel is waiting for you to finish editing a cell. Press Enter or Esc, then try again.",
  InvalidOperation: "Excel can't do that just now. If you are typing in a cell, press Enter or Esc, then try again.",
  InactiveWorkbook: `Another workbook is in front, so ${BACK_TO_THIS_WORKBOOK}, then try again.`,
};

const MESSAGES: Record<string, string> = {
  InvalidSelection: "Select one block of cells in this workbook, not several areas or a chart, then try again.",
  AccessDenied:
    "Excel refused the change, because the workbook or sheet is protected or read-only. Allow editing, then try again.",
  ItemAlreadyExists: "The workbook already has a sheet of that name. Try again, and another name will be chosen.",
  ApiNotFound: `This Excel is too old for Gridprop, which needs ${NEEDS}.`,
  UndoNotSupported: "Excel could not make that a single undo step. Try again, and it will be done in several.",
};

export function codeOf(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : undefined;
}

export const isFromExcel = (error: unknown): boolean => codeOf(error) !== undefined && !(error instanceof UserError);

/** While a cell is being edited, Excel refuses a batch as a whole. After any other failure, part of it may have run. */
export function ranNothing(error: unknown): boolean {
  return codeOf(error) === "InvalidOperationInCellEditMode";
}

export const refusedToMerge = (error: unknown): boolean => codeOf(error) === "UndoNotSupported";

/** An error from Excel becomes a message for the user. Any other is ours, and stays as it is. */
export function explain(cause: unknown): unknown {
  const code = codeOf(cause);
  if (code === undefined || cause instanceof UserError) return cause;
  if (code === "ItemNotFound") return sheetGone();
  if (code in BUSY) return new UserError("workbook-busy", BUSY[code], { cause });
  // Some builds give a GeneralException, and no other sign, for a write to a workbook that isn't in front.
  const advice =
    code === "GeneralException" ? `If another workbook is in front, ${BACK_TO_THIS_WORKBOOK}, then try` : "Try";
  const detail = messageOf((cause as Error).message);
  return new UserError(
    "host-failure",
    MESSAGES[code] ?? `Excel reported a problem (${code}): ${detail} ${advice} again.`,
    { cause },
  );
}

export const otherWorkbookInFront = (cause: unknown): UserError =>
  new UserError("workbook-busy", BUSY.InactiveWorkbook, { cause });

export const chartSheetInFront = (cause: unknown): UserError =>
  new UserError(
    "host-failure",
    "A chart sheet is in front, and it has no cells. Click a worksheet's tab, then try again.",
    { cause },
  );

export const workbookProtected = (): UserError =>
  new UserError(
    "not-allowed",
    "The workbook's structure is protected, so no sheet can be added. Choose Review > Protect Workbook to lift that, then try again.",
  );

export const sheetProtected = (name: string): UserError =>
  new UserError("not-allowed", `The sheet "${name}" is protected. Choose Review > Unprotect Sheet, then try again.`, {
    sheet: name,
  });

export const cannotSpill = (): UserError =>
  new UserError(
    "host-failure",
    "In this Excel a formula does not spill over a block of cells, so the sheet can't be made. " +
      `It needs dynamic arrays: ${NEEDS}. Excel 2016 and 2019 don't have them.`,
  );

/** For a failure whose rollback failed too. `state` tells the user how the workbook is left. */
export function withFailedRollback(error: unknown, state: string): UserError {
  return new UserError("host-failure", `${messageOf(explain(error))} ${state}`, { cause: error });
}
