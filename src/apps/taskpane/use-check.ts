// The latest check of each sheet, which is made again when cells change.
import { useCallback, useEffect, useState } from "react";
import { checkIteration } from "../../actions/iteration";
import { inBackground } from "../../actions/open-sheet";
import { hasCode } from "../../core/errors";
import type { Workbook } from "../../hosts/workbook";
import type { CheckResult } from "../../lesson/check/findings";
import type { SheetWatcher } from "./sheet-watcher";

/** A larger sheet takes too long to read after every edit, so it is checked only when the user asks. */
const MOST_CELLS_TO_RECHECK = 50_000;

interface DatedCheck {
  result: CheckResult;
  /** The watcher's `edits` when the sheet was read, to tell whether this is out of date. */
  edits: number;
  recheckFailed?: boolean;
}

export interface Checks {
  /** The active sheet's latest check, unless cells have changed since. */
  checked?: CheckResult;
  /** The latest check if cells have changed since, and whether a new one is on its way. */
  outdatedCheck?: { result: CheckResult; isRechecking: boolean };
  checkSheet(sheetId: string): Promise<CheckResult>;
  forgetCheck(sheetId: string): void;
}

export function useCheck(workbook: Workbook, watcher: SheetWatcher, mayRecheck: boolean): Checks {
  const { overview, edits, outdated } = watcher.current();
  const [checks, setChecks] = useState<Partial<Record<string, DatedCheck>>>({});
  const keep = useCallback((id: string, dated?: DatedCheck) => setChecks((all) => ({ ...all, [id]: dated })), []);
  const latest = overview && checks[overview.sheetId];
  const old = latest?.edits === edits ? undefined : latest;
  const isRechecking =
    !!old && !old.recheckFailed && old.result.cellsChecked <= MOST_CELLS_TO_RECHECK && !overview?.awaitsCalculation;

  useEffect(() => {
    // Waits for an up-to-date overview, which shows that the user has finished typing and the sheet is calculated.
    if (!old || !isRechecking || outdated || !mayRecheck) return undefined;
    let isWanted = true;
    const { sheetId } = old.result;
    checkIteration(inBackground(workbook), sheetId).then(
      (result) => isWanted && keep(sheetId, { result, edits }),
      (error: unknown) => {
        if (hasCode(error, "workbook-busy")) watcher.readSoon();
        else if (isWanted) keep(sheetId, { ...old, recheckFailed: true });
      },
    );
    return () => void (isWanted = false);
  }, [workbook, watcher, keep, overview, old, edits, isRechecking, outdated, mayRecheck]);

  return {
    checked: old ? undefined : latest?.result,
    outdatedCheck: old && { result: old.result, isRechecking },
    async checkSheet(sheetId) {
      // Excel's change events for our own writes arrive late. Wait a round trip for them, or they would mark this check
      // as out of date.
      await workbook.listSheets();
      const editsBefore = watcher.current().edits;
      const result = await checkIteration(workbook, sheetId);
      keep(sheetId, { result, edits: editsBefore });
      return result;
    },
    forgetCheck: (sheetId) => keep(sheetId, undefined),
  };
}
